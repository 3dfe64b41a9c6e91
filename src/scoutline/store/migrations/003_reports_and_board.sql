-- Everyone who has a report or a place on the board. The facts are as a scout gave them, or as the data did.
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    team TEXT
);
CREATE INDEX players_by_name ON players (name);

-- Who he is in a dataset. A player who is in none has no row here.
CREATE TABLE identities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL REFERENCES players,
    dataset TEXT NOT NULL,
    person TEXT NOT NULL,  -- JSON: a Person.
    UNIQUE (player, dataset)
);

-- Reports and targets are never deleted, so a removal can be undone.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL REFERENCES players,
    token TEXT NOT NULL UNIQUE,  -- Chosen by the writer, so that a report that is sent twice is kept once.
    author TEXT,
    date TEXT,
    match TEXT,
    grade REAL,
    recommendation TEXT,
    text TEXT,
    links TEXT NOT NULL,  -- JSON.
    removed INTEGER NOT NULL
);

CREATE INDEX reports_by_player ON reports (player);

CREATE TABLE stages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- open, signed or rejected.
    place REAL NOT NULL
);
INSERT INTO stages (name, outcome, place) VALUES
    ('Longlist', 'open', 1), ('Watching', 'open', 2), ('Approach', 'open', 3),
    ('Signed', 'signed', 4), ('Rejected', 'rejected', 5);

CREATE TABLE targets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL UNIQUE REFERENCES players,
    stage INTEGER NOT NULL REFERENCES stages,
    place REAL NOT NULL,  -- Within the stage.
    position TEXT,
    owner TEXT,
    asking_price REAL,
    wage REAL,
    note TEXT,
    seen TEXT NOT NULL,  -- JSON: what the data said of him when the department last looked.
    removed INTEGER NOT NULL
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,  -- UTC.
    author TEXT,
    player INTEGER REFERENCES players,
    change TEXT NOT NULL,
    was TEXT,
    now TEXT
);

CREATE INDEX history_by_player ON history (player);

-- JSON.
ALTER TABLE shortlists ADD COLUMN recommendation TEXT NOT NULL DEFAULT '{}';
