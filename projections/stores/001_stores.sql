CREATE TABLE turnlog.stores (
    stream text COLLATE "C" PRIMARY KEY,
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    store_id text COLLATE "C",
    settings text
);

CREATE INDEX ON turnlog.stores (store_id);
