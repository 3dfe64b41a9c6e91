ALTER TABLE records ADD COLUMN name TEXT AS (iif(json_valid(body), json_extract(body, '$.name'), NULL));
CREATE INDEX records_by_name ON records (kind, name, until)
