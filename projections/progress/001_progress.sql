CREATE TABLE turnlog.checkpoints (
    partition integer PRIMARY KEY,
    log_id text NOT NULL,
    log_kind text NOT NULL,
    next_offset bigint NOT NULL DEFAULT 0,
    -- The offset of the last event that has a row in outcomes. It spares most writers a look there.
    last_outcome bigint NOT NULL DEFAULT -1,
    halted text
) WITH (fillfactor = 20);

-- Only for events that were refused, or whose writer needs to know more than that they were applied.
CREATE TABLE turnlog.outcomes (
    commit_id text COLLATE "C" PRIMARY KEY,
    partition integer NOT NULL,
    log_offset bigint NOT NULL,
    refusal text,
    detail text NOT NULL
);

CREATE TABLE turnlog.dead_letters (
    partition integer,
    log_offset bigint,
    cause text NOT NULL,
    PRIMARY KEY (partition, log_offset)
);

CREATE TABLE turnlog.purges (
    partition integer,
    log_offset bigint,
    body_key text COLLATE "C",
    PRIMARY KEY (partition, log_offset, body_key)
);
