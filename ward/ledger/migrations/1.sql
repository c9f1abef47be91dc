CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- record is the exact JSON that hash covers; the other columns only index it.
CREATE TABLE events (
  seq    INTEGER PRIMARY KEY,
  type   TEXT NOT NULL,
  kind   TEXT NOT NULL,
  files  TEXT NOT NULL,
  undoes INTEGER,
  persons INTEGER NOT NULL,
  record TEXT NOT NULL,
  hash   TEXT NOT NULL
);
CREATE INDEX events_type ON events (type);
CREATE INDEX events_kind ON events (kind);
CREATE INDEX events_undoes ON events (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX events_persons ON events (seq) WHERE persons;
CREATE TRIGGER events_stay BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'events are never changed'); END;
CREATE TRIGGER events_remain BEFORE DELETE ON events
  BEGIN SELECT RAISE(ABORT, 'events are never deleted'); END;

-- What forget can erase: an event's words, and versions of files.
CREATE TABLE contents (
  seq       INTEGER PRIMARY KEY,
  label     TEXT NOT NULL,
  details   TEXT NOT NULL,
  forgotten INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
-- successor is the same version without the forgotten lines, or empty if nothing of it is left.
CREATE TABLE erased (hash TEXT PRIMARY KEY, event INTEGER NOT NULL, successor TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE committed (path TEXT PRIMARY KEY, hash TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sightings (path TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE items (
  seq     INTEGER PRIMARY KEY,
  key     TEXT NOT NULL,
  live    INTEGER NOT NULL,
  decided INTEGER,
  record  TEXT NOT NULL
);
CREATE INDEX items_key ON items (key);
CREATE INDEX items_live ON items (seq) WHERE live;
CREATE INDEX items_decided ON items (decided) WHERE decided IS NOT NULL;

CREATE TABLE sessions (id TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE marks (entry TEXT PRIMARY KEY, mark TEXT NOT NULL, event INTEGER) WITHOUT ROWID;
CREATE TABLE origins (note TEXT PRIMARY KEY, event INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX origins_event ON origins (event);

-- One row holds all the calls judged since the row before.
CREATE TABLE activity (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, calls TEXT NOT NULL);
CREATE INDEX activity_at ON activity (at);
