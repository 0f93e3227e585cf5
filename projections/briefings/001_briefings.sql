-- A deleted view keeps its row, without the definition, until its briefings are gone and ever after.
CREATE TABLE turnlog.views (
    stream text COLLATE "C" PRIMARY KEY,
    store text COLLATE "C" NOT NULL,
    -- The last commit that defined the view, and so the key of its body.
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    definition_version integer NOT NULL,
    active boolean NOT NULL,
    deleted boolean NOT NULL DEFAULT false,
    -- The commit that asked for every group's briefing, until each has been requested.
    refresh text,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    -- From the body; NULL if that is gone from the log.
    store_id text,
    view_id text COLLATE "C",
    definition text
);

CREATE INDEX ON turnlog.views (store) WHERE NOT deleted;

CREATE TABLE turnlog.briefings (
    stream text COLLATE "C" PRIMARY KEY,
    store text COLLATE "C" NOT NULL,
    view text COLLATE "C" NOT NULL,
    -- The group; empty where the view does not group.
    owner text COLLATE "C" NOT NULL,
    session text COLLATE "C" NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    memory_type text COLLATE "C" NOT NULL,
    -- The commit that began the row, wrote its briefing (and so the key of that body), or erased an owner from it.
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    touched_at timestamptz,
    -- The last request that has not been answered.
    request text,
    due_at timestamptz,
    asked boolean NOT NULL,
    -- From the briefing's commit; `computed_at` is NULL if there is none, or it was withdrawn.
    computed_at timestamptz,
    definition_version integer,
    sources bigint,
    source_count integer NOT NULL,
    source_updated_at timestamptz,
    shortened boolean NOT NULL,
    owners text[] COLLATE "C" NOT NULL,
    -- From its body. `value` is JSON: a string or an object.
    value text,
    producer text,
    input_ids text[] NOT NULL,
    input_streams text[] COLLATE "C" NOT NULL,
    input_memories text[] COLLATE "C" NOT NULL,
    input_revisions text[] COLLATE "C" NOT NULL
);

CREATE INDEX ON turnlog.briefings (view, touched_at DESC NULLS LAST);
CREATE INDEX ON turnlog.briefings (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ON turnlog.briefings (owner);
CREATE INDEX ON turnlog.briefings USING gin (owners) WITH (fastupdate = off);
CREATE INDEX ON turnlog.briefings USING gin (input_streams) WITH (fastupdate = off);

-- Streams of memories, views and briefings that have changed since the views were last compared with the memories.
-- Folds only add rows and the review only deletes those it has read, so no change is missed and neither waits.
CREATE TABLE turnlog.view_changes (
    store text COLLATE "C" NOT NULL,
    stream text COLLATE "C" NOT NULL,
    due_at timestamptz NOT NULL DEFAULT '-infinity',
    id uuid PRIMARY KEY DEFAULT gen_random_uuid()
);

CREATE INDEX ON turnlog.view_changes (due_at);

-- For views grouped by session. The expression is the one in groups.py.
CREATE INDEX ON turnlog.memories
    (left(encode(sha256(decode(replace(session_id, '\', '\\'), 'escape')), 'hex'), 32) COLLATE "C")
WHERE session_id IS NOT NULL;
