CREATE TABLE turnlog_log.identity (
    id text NOT NULL,
    partitions integer NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

-- A writer holds its partition's row until it commits, so offsets become visible in order and without gaps.
CREATE TABLE turnlog_log.heads (
    partition integer PRIMARY KEY,
    next_offset bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

CREATE TABLE turnlog_log.events (
    log_offset bigint NOT NULL,
    partition integer NOT NULL,
    commit text NOT NULL,
    -- A JSON object of bodies by key. As text, it is read back byte for byte.
    bodies text NOT NULL,
    PRIMARY KEY (partition, log_offset)
);

-- The default compression costs more than the rest of a write; lz4 does not, where the server has it.
DO $$
BEGIN
    ALTER TABLE turnlog_log.events ALTER commit SET COMPRESSION lz4, ALTER bodies SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    ALTER TABLE turnlog_log.events ALTER commit SET STORAGE EXTERNAL, ALTER bodies SET STORAGE EXTERNAL;
END $$;
