-- All that people write moves into one table that keeps every version. records.py supplies `fold` and `lookup`.

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    version TEXT NOT NULL UNIQUE,  -- Random, so that another workspace's version is not taken for one of ours.
    time TEXT NOT NULL,  -- UTC.
    author TEXT,
    account TEXT,
    least_role TEXT,  -- To undo it. Null if it cannot be undone.
    undoes INTEGER,
    undone INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE records (
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    key TEXT COLLATE NOCASE,
    parent INTEGER,
    body TEXT NOT NULL,  -- JSON: a subclass of Record.
    since INTEGER NOT NULL DEFAULT 0,  -- The change that wrote this version.
    until INTEGER,  -- The change that replaced or deleted it.
    PRIMARY KEY (kind, id, since)
);
CREATE INDEX records_by_key ON records (kind, key, until);
CREATE INDEX records_by_parent ON records (kind, parent, until);

-- The changes in words.
CREATE TABLE log (number INTEGER NOT NULL, kind TEXT NOT NULL, player INTEGER, change TEXT NOT NULL, was TEXT, now TEXT);
CREATE INDEX log_by_player ON log (player);
INSERT INTO changes (id, version, time, author) SELECT id, 'v' || hex(randomblob(5)), time, author FROM history;
INSERT INTO log SELECT id, 'target', player, change, was, now FROM history ORDER BY id;
INSERT INTO changes (version, time) VALUES ('v' || hex(randomblob(5)), strftime('%Y-%m-%dT%H:%M:%SZ'));

-- Secrets stay out of the records, so that no undo brings back a password or a token.
CREATE TEMP VIEW uids AS SELECT *, id || ':' || lookup AS uid FROM accounts;
CREATE TABLE passwords (account TEXT PRIMARY KEY, hash TEXT NOT NULL);
INSERT INTO passwords SELECT uid, password FROM uids;
CREATE TABLE access_tokens (id INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL, purpose TEXT NOT NULL, digest TEXT NOT NULL UNIQUE, made TEXT NOT NULL);
INSERT INTO access_tokens SELECT tokens.id, uid, purpose, digest, made FROM tokens JOIN uids ON account = uids.id;
CREATE TABLE sessions (digest TEXT PRIMARY KEY, account TEXT, expires REAL NOT NULL);
INSERT INTO sessions SELECT digest, uid, expires FROM sign_ins LEFT JOIN uids ON account = id;

-- A text by someone whose account is already gone belongs to nobody, and not to a later namesake.
CREATE TEMP VIEW owners AS SELECT author, coalesce(uid, (SELECT 'nobody' FROM accounts)) AS uid
    FROM (SELECT author FROM reports UNION SELECT author FROM notes) LEFT JOIN uids ON lookup = lookup(coalesce(author, ''));

-- Amounts were kept in euros. One that is a round figure in the workspace's currency was typed in that.
CREATE TEMP VIEW amounts AS
    SELECT euros, iif(rate AND abs(euros - rate * round(euros / rate / 100) * 100) < 1,
        json_object('value', round(euros / rate / 100) * 100, 'currency', code), json_object('value', euros, 'currency', 'EUR')) AS amount
    FROM (SELECT asking_price AS euros FROM targets UNION SELECT wage FROM targets
        UNION SELECT json_extract(recommendation, '$.budget') FROM shortlists WHERE json_valid(recommendation))
    LEFT JOIN (SELECT json_extract(value, '$.code') AS code, json_extract(value, '$.rates.' || json_extract(value, '$.code')) AS rate
        FROM settings WHERE key = 'currency') ON 1;

INSERT INTO records (kind, id, key, parent, body)
SELECT 'account', id, lookup, NULL, json_object('name', name, 'role', role, 'uid', uid) FROM uids
UNION ALL SELECT 'setting', rowid, key, NULL, json_object('name', key, 'value', json(value)) FROM settings WHERE key = 'currency'
UNION ALL SELECT 'role', rowid, fold(json_extract(value, '$.name')), NULL, value FROM settings WHERE key GLOB 'role:*'
UNION ALL SELECT 'ourclub', 1, NULL, NULL, json_object('club', json_set(value, '$.dataset',
    coalesce((SELECT json_extract(value, '$') FROM settings WHERE key = 'dataset'), ''))) FROM settings WHERE key = 'club'
UNION ALL SELECT 'player', id, NULL, NULL, json_object('name', name, 'team', team,
    'linked', EXISTS (SELECT 1 FROM history WHERE player = players.id AND change = 'linked'),
    'identities', (SELECT json_group_array(json_object('dataset', dataset, 'person', json(person)))
        FROM (SELECT * FROM identities WHERE player = players.id ORDER BY id DESC))) FROM players
UNION ALL SELECT 'report', id, token, player, json_object('player', player, 'token', token, 'author', author,
    'account', (SELECT uid FROM owners WHERE author IS reports.author), 'date', date, 'match', "match", 'grade', grade,
    'recommendation', recommendation, 'text', text, 'links', json(links), 'removed', removed) FROM reports
UNION ALL SELECT 'stage', id, lookup(name), NULL, json_object('name', name, 'outcome', outcome, 'place', place) FROM stages
UNION ALL SELECT 'target', id, player, player, json_object('player', player, 'stage', stage, 'place', place, 'position', position,
    'owner', owner, 'asking_price', json((SELECT amount FROM amounts WHERE euros = asking_price)),
    'wage', json((SELECT amount FROM amounts WHERE euros = wage)), 'note', note, 'seen', json(seen), 'removed', removed) FROM targets
UNION ALL SELECT 'shortlist', id, name, NULL, iif(json_valid(outgoing) AND json_valid(options) AND json_valid(recommendation),
    json_object('name', name, 'dataset', dataset, 'player', player, 'outgoing', json(outgoing), 'options', json(options),
    'updated', updated, 'revision', revision, 'headline', json_extract(recommendation, '$.headline'),
    'pick', json_extract(recommendation, '$.pick'),
    'budget', json((SELECT amount FROM amounts WHERE euros = json_extract(recommendation, '$.budget'))),
    'role', (SELECT rowid FROM settings WHERE key = 'role:' || fold(coalesce(json_extract(options, '$.role'), ''))),
    'club', json((SELECT value FROM settings WHERE key = 'club' AND json_extract(options, '$.for_team') IS NULL))),
    json_array(player, outgoing, options, recommendation)) FROM shortlists
UNION ALL SELECT 'entry', id, NULL, shortlist, printf('{"shortlist":%d,"place":%d,"state":"%s","by_hand":%d,"person":%s,"figures":%s}',
    shortlist, place, state, by_hand, person, figures) FROM entries
UNION ALL SELECT 'note', id, entry || ':' || token, entry, json_object('entry', entry, 'token', token, 'author', author,
    'account', (SELECT uid FROM owners WHERE author IS notes.author), 'written', written, 'text', text, 'removed', cleared) FROM notes;

DROP VIEW amounts; DROP VIEW owners; DROP VIEW uids;
DROP TABLE history; DROP TABLE targets; DROP TABLE stages; DROP TABLE reports; DROP TABLE identities; DROP TABLE players;
DROP TABLE notes; DROP TABLE entries; DROP TABLE shortlists; DROP TABLE settings;
DROP TABLE tokens; DROP TABLE sign_ins; DROP TABLE accounts
