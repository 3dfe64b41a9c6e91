-- Columns that are said to hold JSON follow the classes in shortlists.py.

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON.
);

CREATE TABLE shortlists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    dataset TEXT NOT NULL,
    player TEXT NOT NULL,
    outgoing TEXT NOT NULL,  -- JSON: a Person for each player who is being replaced.
    options TEXT NOT NULL,  -- JSON.
    updated TEXT NOT NULL,
    revision TEXT NOT NULL
);

-- An entry is never deleted while its list exists, so a note always has its player.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    shortlist INTEGER NOT NULL REFERENCES shortlists ON DELETE CASCADE,
    place INTEGER NOT NULL,
    state TEXT NOT NULL,
    by_hand INTEGER NOT NULL,
    person TEXT NOT NULL,  -- JSON.
    figures TEXT NOT NULL  -- JSON.
);
CREATE INDEX entries_by_shortlist ON entries (shortlist, place);

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    token TEXT NOT NULL,  -- Chosen by the writer, so that a note that is sent twice is kept once.
    author TEXT,
    written TEXT NOT NULL,  -- UTC.
    text TEXT NOT NULL,
    cleared INTEGER NOT NULL DEFAULT 0,
    UNIQUE (entry, token)
);

-- The JSON shortlists of workspace format 1 that have been taken in.
CREATE TABLE migrated_files (name TEXT PRIMARY KEY);
