-- Versions of files, which take the place of blobs.
CREATE TABLE versions (
  id         INTEGER PRIMARY KEY,
  hash       TEXT NOT NULL UNIQUE,
  size       INTEGER NOT NULL,
  -- base is the version that this one is stored as a difference from; NULL if it stands alone.
  base       INTEGER,
  -- generation counts the changes that led to it, and decides the bases of later versions.
  generation INTEGER NOT NULL,
  -- holder is the one item that offers it; 0 if anything else needs it; NULL if nothing does yet.
  holder     INTEGER
);
CREATE INDEX versions_base ON versions (base) WHERE base IS NOT NULL;
CREATE INDEX versions_unnamed ON versions (hash) WHERE holder IS NULL;

-- A version has no row for a piece that is the same as its base's.
CREATE TABLE pieces (
  version    INTEGER NOT NULL,
  number     INTEGER NOT NULL,
  compressed INTEGER NOT NULL,
  data       BLOB NOT NULL,
  PRIMARY KEY (version, number)
);

-- The versions that a waiting item let go of when it got later ones.
CREATE TABLE superseded (hash TEXT PRIMARY KEY, item TEXT NOT NULL) WITHOUT ROWID;

-- Judged calls, which take the place of activity. Times are nanoseconds since 1970.
CREATE TABLE calls (
  seq     INTEGER PRIMARY KEY,
  at      INTEGER NOT NULL,
  session INTEGER NOT NULL,
  cwd     TEXT NOT NULL,
  tool    TEXT NOT NULL,
  kind    TEXT NOT NULL,
  text    TEXT NOT NULL,
  -- files is a JSON array, or empty.
  files   TEXT NOT NULL,
  effect  TEXT NOT NULL,
  layer   TEXT NOT NULL,
  rule    TEXT NOT NULL,
  item    TEXT NOT NULL
);
CREATE INDEX calls_session ON calls (session);
CREATE INDEX calls_stopped ON calls (session) WHERE effect <> 'allow';

CREATE TABLE call_sessions (
  id      INTEGER PRIMARY KEY,
  name    TEXT NOT NULL,
  harness TEXT NOT NULL,
  -- cwd is that of the first call that had one.
  cwd     TEXT NOT NULL,
  UNIQUE (name, harness)
);

-- What each session did in each quarter of an hour since 1970. A day in any time zone is whole quarters.
CREATE TABLE call_counts (
  quarter   INTEGER NOT NULL,
  session   INTEGER NOT NULL,
  calls     INTEGER NOT NULL,
  stops     INTEGER NOT NULL,
  first_at  INTEGER NOT NULL,
  last_at   INTEGER NOT NULL,
  first_seq INTEGER NOT NULL,
  last_seq  INTEGER NOT NULL,
  PRIMARY KEY (quarter, session)
) WITHOUT ROWID;

CREATE TABLE call_files (
  quarter INTEGER NOT NULL,
  session INTEGER NOT NULL,
  path    TEXT NOT NULL,
  PRIMARY KEY (quarter, session, path)
) WITHOUT ROWID;
