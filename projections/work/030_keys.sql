CREATE TABLE turnlog_ops.keys (
    key_id text COLLATE "C" PRIMARY KEY,
    store_id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    access text NOT NULL,
    hash bytea NOT NULL,
    created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE INDEX ON turnlog_ops.keys (store_id);

-- One row, which changes with every change to the keys: a server reads them again only then.
CREATE TABLE turnlog_ops.keys_version (version text NOT NULL);

INSERT INTO turnlog_ops.keys_version VALUES ('first');
