-- A released migration never changes. SQLite and PostgreSQL both run this text.

-- +goose Up

-- Of two processes that apply one migration at once, this makes the second roll back.
CREATE UNIQUE INDEX flakesift_schema_once ON flakesift_schema (version_id);

-- Every test name, once. digest only speeds up the search for a name.
CREATE TABLE flakesift_tests (
    id     BIGINT PRIMARY KEY,
    digest BIGINT NOT NULL,
    class  TEXT NOT NULL,
    name   TEXT NOT NULL
);
CREATE INDEX flakesift_tests_digest ON flakesift_tests (digest);

-- body is the observation. The other columns repeat what queries need of it.
-- Times are milliseconds since 1970.
CREATE TABLE flakesift_observations (
    id      BYTEA PRIMARY KEY,
    repo    TEXT NOT NULL,
    job     TEXT NOT NULL,
    run     TEXT NOT NULL,
    sha     TEXT NOT NULL,
    branch  TEXT NOT NULL,
    pr      BIGINT NOT NULL,
    started BIGINT NOT NULL,
    tests   BIGINT NOT NULL,
    lost    BOOLEAN NOT NULL,
    body    BYTEA NOT NULL
);
CREATE INDEX flakesift_observations_repo ON flakesift_observations (repo, started);
CREATE INDEX flakesift_observations_job ON flakesift_observations (repo, job, started);
CREATE INDEX flakesift_observations_branch ON flakesift_observations (repo, job, branch, pr, started);
CREATE INDEX flakesift_observations_run ON flakesift_observations (repo, run, started);
CREATE INDEX flakesift_observations_sha ON flakesift_observations (repo, sha, started);

-- The runs that ingest has visited. problem is empty for one that was read whole.
CREATE TABLE flakesift_visits (
    ref     TEXT NOT NULL,
    attempt BIGINT NOT NULL,
    repo    TEXT NOT NULL,
    run     TEXT NOT NULL,
    started BIGINT NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (ref, attempt)
);

-- body is the mark as JSON.
CREATE TABLE flakesift_marks (
    id      TEXT PRIMARY KEY,
    repo    TEXT NOT NULL,
    made    BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    body    TEXT NOT NULL
);
