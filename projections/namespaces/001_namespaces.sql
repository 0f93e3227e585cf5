CREATE TABLE turnlog.namespaces (
    id text COLLATE "C" PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    store text COLLATE "C" NOT NULL,
    -- NULL for a shared namespace.
    owner text COLLATE "C",
    parent text COLLATE "C",
    -- The IDs from the root down to this one.
    lineage text[] NOT NULL,
    name_key text COLLATE "C" NOT NULL,
    archived boolean NOT NULL DEFAULT false,
    revision bigint NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    -- From the body; NULL if that is gone from the log.
    name text COLLATE "C",
    owner_id text,
    UNIQUE (stream, name_key)
);

CREATE INDEX ON turnlog.namespaces (store, id) WHERE parent IS NULL;
CREATE INDEX ON turnlog.namespaces (parent) WHERE parent IS NOT NULL;
CREATE INDEX ON turnlog.namespaces (owner) WHERE owner IS NOT NULL;
