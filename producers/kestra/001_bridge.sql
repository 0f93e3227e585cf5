-- These live in the database of Kestra's table, so that a save and its capture commit together.

-- What Kestra did, in order, until the bridge has logged it.
CREATE TABLE turnlog_ops.kestra_saves (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_name text NOT NULL,
    memory_id text NOT NULL,
    idempotency_key text NOT NULL DEFAULT gen_random_uuid(),
    -- NULL for a deletion.
    memory_json text,
    -- Kestra's `expires_at` as it wrote it, the moment that it means, and how far off that was.
    expires_local timestamp,
    expires_at timestamptz,
    ttl interval
);
CREATE INDEX ON turnlog_ops.kestra_saves (table_name, memory_id, id);

-- Each memory ID whose row follows its session.
CREATE TABLE turnlog_ops.kestra_memories (
    table_name text NOT NULL,
    memory_id text NOT NULL,
    stream text NOT NULL,
    -- Fingerprints of what the row has held lately. No text.
    history bytea NOT NULL,
    expires_local timestamp,
    expires_at timestamptz,
    ttl interval,
    -- Set, to the session's revision, while the row holds something that the log refused.
    held_at text,
    PRIMARY KEY (table_name, memory_id)
);
CREATE INDEX ON turnlog_ops.kestra_memories (stream);
CREATE INDEX ON turnlog_ops.kestra_memories (expires_at);

-- It runs with the bridge's rights, so Kestra's user needs none on the tables above.
CREATE FUNCTION turnlog_ops.kestra_capture() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source text := format('%I.%I', TG_TABLE_SCHEMA, TG_TABLE_NAME);
    expiry timestamp;
BEGIN
    IF current_setting('turnlog_bridge.writing', true) = 'on' THEN
        RETURN NULL;
    END IF;
    IF TG_OP = 'TRUNCATE' THEN
        EXECUTE format(
            'INSERT INTO turnlog_ops.kestra_saves (table_name, memory_id) SELECT $1, memory_id FROM %s', source
        ) USING source;
        RETURN NULL;
    END IF;
    IF TG_OP = 'DELETE' OR NEW.memory_id <> OLD.memory_id THEN
        INSERT INTO turnlog_ops.kestra_saves (table_name, memory_id) VALUES (source, OLD.memory_id);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        -- JDBC writes its JVM's local time and gives the connection that zone, so the cast finds the moment meant.
        expiry := CASE WHEN NEW.expires_at < '9000-01-01' THEN greatest(NEW.expires_at, '1970-01-01') END;
        INSERT INTO turnlog_ops.kestra_saves (table_name, memory_id, memory_json, expires_local, expires_at, ttl)
        VALUES (source, NEW.memory_id, NEW.memory_json, expiry, expiry, expiry::timestamptz - clock_timestamp());
    END IF;
    RETURN NULL;
END
$$;
REVOKE ALL ON FUNCTION turnlog_ops.kestra_capture() FROM PUBLIC;
