-- How far each named consumer of the clean stream has come. `store` is a store's hash, or empty for all stores.
CREATE TABLE turnlog_ops.consumers (
    name text,
    store text,
    position text NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (name, store)
);
