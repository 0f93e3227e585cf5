-- A row outlives its session, without clear IDs, so that a stream never uses a seq twice.
CREATE TABLE turnlog.sessions (
    stream text COLLATE "C" PRIMARY KEY,
    store text COLLATE "C" NOT NULL,
    live boolean NOT NULL,
    owner text COLLATE "C",
    namespace text COLLATE "C",
    store_id text,
    session_id text COLLATE "C",
    owner_id text,
    label text,
    -- The body that holds the four columns above, once it is no longer the first turn's.
    names_key text,
    names_offset bigint,
    created_at timestamptz,
    updated_at timestamptz,
    last_append text,
    -- The last commit that began the session or took turns out of it.
    revision text,
    last_seq bigint NOT NULL,
    last_system_seq bigint,
    turn_count bigint NOT NULL,
    ttl_ms bigint,
    expires_at timestamptz,
    max_messages integer,
    summarize_at integer,
    summary_retains integer NOT NULL,
    summarized_through bigint NOT NULL,
    summarized_turns bigint NOT NULL,
    extracted_through bigint NOT NULL,
    facts_due_at timestamptz,
    summary_due boolean GENERATED ALWAYS AS (turn_count - summarized_turns >= summarize_at) STORED,
    -- The search cache's progress. The fold only ever raises the flag.
    index_due boolean NOT NULL DEFAULT true,
    indexed_through bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);

-- No index covers a column that every append changes, so most appends update the row in place.
CREATE INDEX ON turnlog.sessions (owner) WHERE owner IS NOT NULL;
CREATE INDEX ON turnlog.sessions (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX ON turnlog.sessions (facts_due_at) WHERE facts_due_at IS NOT NULL;
CREATE INDEX ON turnlog.sessions (stream) WHERE summary_due;
CREATE INDEX ON turnlog.sessions (stream) WHERE index_due;

CREATE VIEW turnlog.live_sessions AS
SELECT * FROM turnlog.sessions WHERE live AND (expires_at IS NULL OR expires_at > now());

CREATE TABLE turnlog.turns (
    seq bigint NOT NULL,
    log_offset bigint NOT NULL,
    recorded_at timestamptz NOT NULL,
    created_at timestamptz NOT NULL,
    stream text COLLATE "C" NOT NULL,
    event_id text COLLATE "C" NOT NULL,
    role text COLLATE "C" NOT NULL,
    actor_id text,
    -- NULL if the body is gone from the log: the event that erased it will follow.
    text text,
    -- JSON with any of parts, toolCalls and toolCallId; NULL for plain text.
    rich text,
    metadata text,
    PRIMARY KEY (stream, seq)
);

-- Kept for good, so that a late retry cannot bring an erased turn back.
CREATE TABLE turnlog.idempotency_keys (
    seq bigint NOT NULL,
    key text COLLATE "C" PRIMARY KEY,
    event_id text NOT NULL
);
