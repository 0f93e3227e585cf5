-- An extracted fact lives in its session's stream. A memory written directly is a stream of its own.
CREATE TABLE turnlog.memories (
    -- From the commit.
    stream text COLLATE "C" NOT NULL,
    memory text COLLATE "C" NOT NULL,
    store text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    namespace text COLLATE "C",
    -- The key of the body in force, new with each write, and so also the memory's revision.
    body_key text COLLATE "C" NOT NULL,
    log_offset bigint NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    expires_at timestamptz,
    -- For an extracted fact: the turns that support it, and the seqs of all that its writer read.
    cites text[] NOT NULL DEFAULT '{}',
    read_from bigint,
    read_through bigint,
    -- From the body; NULL if that is gone from the log.
    memory_id text COLLATE "C",
    owner_id text,
    session_id text,
    label text,
    text text,
    memory_type text,
    topics text[],
    attributes jsonb,
    said_at timestamptz,
    fingerprint text COLLATE "C",
    slot text COLLATE "C",
    ends text,
    said_order text COLLATE "C",
    source text COLLATE "C",
    -- What wrote the text; NULL if a user did.
    producer text,
    -- The session and producer that a changed fact came from.
    origin jsonb,
    PRIMARY KEY (stream, memory)
);

CREATE INDEX ON turnlog.memories (memory);
CREATE INDEX ON turnlog.memories (owner, created_at, memory);
CREATE INDEX ON turnlog.memories (store, created_at, memory);
CREATE INDEX ON turnlog.memories (namespace) WHERE namespace IS NOT NULL;
CREATE INDEX ON turnlog.memories (expires_at) WHERE expires_at IS NOT NULL;

CREATE VIEW turnlog.live_memories AS
SELECT * FROM turnlog.memories WHERE text IS NOT NULL AND (expires_at IS NULL OR expires_at > now());
