-- Facts that a user has changed or erased. Extraction no longer touches the turns that they cite.
CREATE TABLE turnlog.withdrawn_facts (
    stream text COLLATE "C",
    memory text COLLATE "C",
    owner text COLLATE "C" NOT NULL,
    cites text[] NOT NULL,
    read_through bigint NOT NULL,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    source text COLLATE "C",
    PRIMARY KEY (stream, memory)
);

CREATE INDEX ON turnlog.withdrawn_facts (owner);

-- What each change that had a key did, so that a repeat gets the same answer.
CREATE TABLE turnlog.memory_changes (
    key text COLLATE "C",
    stream text COLLATE "C",
    revision text NOT NULL,
    created boolean NOT NULL,
    PRIMARY KEY (key, stream)
);

-- The request that an idempotency key stands for. Its digest is a hash of text, and so is not kept for long.
CREATE TABLE turnlog.noted_requests (
    stream text COLLATE "C" PRIMARY KEY,
    store text COLLATE "C" NOT NULL,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    expires_at timestamptz NOT NULL,
    digest text
);

CREATE INDEX ON turnlog.noted_requests (expires_at);
