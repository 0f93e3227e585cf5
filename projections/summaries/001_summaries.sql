-- The session's row says how many turns the summary covers.
CREATE TABLE turnlog.summaries (
    stream text COLLATE "C" PRIMARY KEY,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    through bigint NOT NULL,
    through_id text NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    text text,
    producer text
);
