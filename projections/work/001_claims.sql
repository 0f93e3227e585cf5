-- Losing a claim in a crash only means that its work is tried again.
CREATE UNLOGGED TABLE turnlog_ops.claims (
    kind text COLLATE "C",
    key text COLLATE "C",
    held_until timestamptz NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    failed boolean NOT NULL DEFAULT false,
    error text,
    PRIMARY KEY (kind, key)
);
