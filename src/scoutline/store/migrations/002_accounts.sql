CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    lookup TEXT NOT NULL UNIQUE,  -- The name without regard to case, in any script.
    role TEXT NOT NULL,
    password TEXT NOT NULL  -- An Argon2 hash.
);

-- Of a cookie or a token, only a digest is kept.
CREATE TABLE sign_ins (
    digest TEXT PRIMARY KEY,
    account INTEGER REFERENCES accounts ON DELETE CASCADE,  -- Null for someone who gave the server's token.
    expires REAL NOT NULL  -- Unix time.
);

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    made TEXT NOT NULL
);
