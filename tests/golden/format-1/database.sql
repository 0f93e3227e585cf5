CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE SCHEMA golden_schema;
CREATE SCHEMA golden_schema_log;
CREATE SCHEMA golden_schema_ops;
CREATE TABLE golden_schema.sessions (
    stream text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    live boolean NOT NULL,
    owner text COLLATE pg_catalog."C",
    namespace text COLLATE pg_catalog."C",
    store_id text,
    session_id text COLLATE pg_catalog."C",
    owner_id text,
    label text,
    names_key text,
    names_offset bigint,
    created_at timestamp with time zone,
    updated_at timestamp with time zone,
    last_append text,
    revision text,
    last_seq bigint NOT NULL,
    last_system_seq bigint,
    turn_count bigint NOT NULL,
    ttl_ms bigint,
    expires_at timestamp with time zone,
    max_messages integer,
    summarize_at integer,
    summary_retains integer NOT NULL,
    summarized_through bigint NOT NULL,
    summarized_turns bigint NOT NULL,
    extracted_through bigint NOT NULL,
    facts_due_at timestamp with time zone,
    summary_due boolean GENERATED ALWAYS AS (((turn_count - summarized_turns) >= summarize_at)) STORED,
    index_due boolean DEFAULT true NOT NULL,
    indexed_through bigint DEFAULT 0 NOT NULL,
    indexed_model bigint
)
WITH (fillfactor='70');
CREATE VIEW golden_schema.live_sessions AS
 SELECT stream,
    store,
    live,
    owner,
    namespace,
    store_id,
    session_id,
    owner_id,
    label,
    names_key,
    names_offset,
    created_at,
    updated_at,
    last_append,
    revision,
    last_seq,
    last_system_seq,
    turn_count,
    ttl_ms,
    expires_at,
    max_messages,
    summarize_at,
    summary_retains,
    summarized_through,
    summarized_turns,
    extracted_through,
    facts_due_at,
    summary_due,
    index_due,
    indexed_through
   FROM golden_schema.sessions
  WHERE (live AND ((expires_at IS NULL) OR (expires_at > now())));
CREATE TABLE golden_schema.turns (
    seq bigint NOT NULL,
    log_offset bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    actor_id text,
    text text,
    rich text,
    metadata text
);
CREATE VIEW golden_schema.analytics_turns AS
 SELECT session.store_id,
    session.session_id,
    session.owner_id,
    session.namespace AS namespace_id,
    turn.stream,
    turn.seq,
    turn.role,
    turn.created_at,
    turn.recorded_at,
    ((octet_length(turn.text) + 3) / 4) AS tokens
   FROM (golden_schema.turns turn
     JOIN golden_schema.live_sessions session USING (stream))
  WHERE (turn.text IS NOT NULL);
CREATE VIEW golden_schema.analytics_hourly AS
 SELECT store_id,
    date_trunc('hour'::text, created_at, 'UTC'::text) AS hour,
    count(*) AS turns,
    count(*) FILTER (WHERE (role = 'user'::text)) AS user_turns,
    count(*) FILTER (WHERE (role = 'assistant'::text)) AS assistant_turns,
    sum(tokens) AS tokens,
    count(DISTINCT stream) AS sessions,
    count(DISTINCT (owner_id COLLATE "C")) AS owners
   FROM golden_schema.analytics_turns
  GROUP BY store_id, (date_trunc('hour'::text, created_at, 'UTC'::text));
CREATE VIEW golden_schema.analytics_replies AS
 SELECT reply.store_id,
    reply.session_id,
    reply.owner_id,
    reply.namespace_id,
    reply.seq,
    reply.created_at,
    date_part('epoch'::text, (reply.created_at - asked.created_at)) AS seconds
   FROM (golden_schema.analytics_turns reply
     JOIN golden_schema.turns asked ON (((asked.stream = reply.stream) AND (asked.seq = (reply.seq - 1)))))
  WHERE ((reply.role = 'assistant'::text) AND (asked.role = 'user'::text) AND (reply.created_at > asked.created_at));
CREATE VIEW golden_schema.analytics_sessions AS
 SELECT store_id,
    session_id,
    owner_id,
    namespace_id,
    count(*) AS turns,
    sum(tokens) AS tokens,
    min(created_at) AS started_at,
    max(created_at) AS ended_at,
    date_part('epoch'::text, (max(created_at) - min(created_at))) AS seconds
   FROM golden_schema.analytics_turns
  GROUP BY store_id, session_id, owner_id, namespace_id;
CREATE TABLE golden_schema.briefings (
    stream text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    view text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    session text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    memory_type text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    touched_at timestamp with time zone,
    request text,
    due_at timestamp with time zone,
    asked boolean NOT NULL,
    computed_at timestamp with time zone,
    definition_version integer,
    sources bigint,
    source_count integer NOT NULL,
    source_updated_at timestamp with time zone,
    shortened boolean NOT NULL,
    owners text[] NOT NULL COLLATE pg_catalog."C",
    value text,
    producer text,
    input_ids text[] NOT NULL,
    input_streams text[] NOT NULL COLLATE pg_catalog."C",
    input_memories text[] NOT NULL COLLATE pg_catalog."C",
    input_revisions text[] NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE golden_schema.checkpoints (
    partition integer NOT NULL,
    log_id text NOT NULL,
    log_kind text NOT NULL,
    next_offset bigint DEFAULT 0 NOT NULL,
    last_outcome bigint DEFAULT '-1'::integer NOT NULL,
    halted text
)
WITH (fillfactor='20');
CREATE TABLE golden_schema.dead_letters (
    partition integer NOT NULL,
    log_offset bigint NOT NULL,
    cause text NOT NULL
);
CREATE TABLE golden_schema.drops (
    commit_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE golden_schema.idempotency_keys (
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL
);
CREATE TABLE golden_schema.memories (
    stream text NOT NULL COLLATE pg_catalog."C",
    memory text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    namespace text COLLATE pg_catalog."C",
    body_key text NOT NULL COLLATE pg_catalog."C",
    log_offset bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    cites text[] DEFAULT '{}'::text[] NOT NULL,
    read_from bigint,
    read_through bigint,
    memory_id text COLLATE pg_catalog."C",
    owner_id text,
    session_id text,
    label text,
    text text,
    memory_type text,
    topics text[],
    attributes jsonb,
    said_at timestamp with time zone,
    fingerprint text COLLATE pg_catalog."C",
    slot text COLLATE pg_catalog."C",
    ends text,
    said_order text COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C",
    producer text,
    origin jsonb,
    indexed_model bigint,
    indexed_key text COLLATE pg_catalog."C"
);
CREATE VIEW golden_schema.live_memories AS
 SELECT stream,
    memory,
    store,
    owner,
    namespace,
    body_key,
    log_offset,
    created_at,
    updated_at,
    expires_at,
    cites,
    read_from,
    read_through,
    memory_id,
    owner_id,
    session_id,
    label,
    text,
    memory_type,
    topics,
    attributes,
    said_at,
    fingerprint,
    slot,
    ends,
    said_order,
    source,
    producer,
    origin
   FROM golden_schema.memories
  WHERE ((text IS NOT NULL) AND ((expires_at IS NULL) OR (expires_at > now())));
CREATE TABLE golden_schema.memory_changes (
    key text NOT NULL COLLATE pg_catalog."C",
    stream text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL,
    created boolean NOT NULL
);
CREATE TABLE golden_schema.memory_vectors (
    model bigint NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    memory text NOT NULL COLLATE pg_catalog."C",
    body_key text NOT NULL COLLATE pg_catalog."C",
    vector public.halfvec NOT NULL
);
CREATE TABLE golden_schema.migrations (
    package text NOT NULL,
    name text NOT NULL
);
CREATE TABLE golden_schema.namespaces (
    id text NOT NULL COLLATE pg_catalog."C",
    stream text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    lineage text[] NOT NULL,
    name_key text NOT NULL COLLATE pg_catalog."C",
    archived boolean DEFAULT false NOT NULL,
    revision bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    owner_id text
);
CREATE TABLE golden_schema.noted_requests (
    stream text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    digest text
);
CREATE TABLE golden_schema.outcomes (
    commit_id text NOT NULL COLLATE pg_catalog."C",
    partition integer NOT NULL,
    log_offset bigint NOT NULL,
    refusal text,
    detail text NOT NULL
);
CREATE TABLE golden_schema.purges (
    partition integer NOT NULL,
    log_offset bigint NOT NULL,
    body_key text NOT NULL COLLATE pg_catalog."C"
);
CREATE VIEW golden_schema.resolved_memories AS
 SELECT stream,
    memory,
    store,
    owner,
    namespace,
    body_key,
    log_offset,
    created_at,
    updated_at,
    expires_at,
    cites,
    read_from,
    read_through,
    memory_id,
    owner_id,
    session_id,
    label,
    text,
    memory_type,
    topics,
    attributes,
    said_at,
    fingerprint,
    slot,
    ends,
    said_order,
    source,
    producer,
    origin,
    ( SELECT later.said_at
           FROM golden_schema.live_memories later
          WHERE ((later.owner = memory.owner) AND (later.slot = memory.slot) AND (later.fingerprint <> memory.fingerprint) AND (NOT (later.namespace IS DISTINCT FROM memory.namespace)) AND (ROW(later.said_at, later.said_order) > ROW(memory.said_at, memory.said_order)) AND ((later.ends IS NULL) OR (strpos(((' '::text || lower(translate(memory.text, '.,;:!?()"'::text, '         '::text))) || ' '::text), ((' '::text || lower(later.ends)) || ' '::text)) > 0)))
          ORDER BY later.said_at
         LIMIT 1) AS superseded_at
   FROM golden_schema.live_memories memory
  WHERE (NOT (EXISTS ( SELECT
           FROM golden_schema.live_memories copy
          WHERE ((copy.owner = memory.owner) AND (copy.fingerprint = memory.fingerprint) AND (NOT (copy.namespace IS DISTINCT FROM memory.namespace)) AND (ROW(copy.said_at, copy.said_order, copy.memory) > ROW(memory.said_at, memory.said_order, memory.memory))))));
CREATE TABLE golden_schema.stores (
    stream text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    store_id text COLLATE pg_catalog."C",
    settings text
);
CREATE TABLE golden_schema.summaries (
    stream text NOT NULL COLLATE pg_catalog."C",
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    through bigint NOT NULL,
    through_id text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    text text,
    producer text
);
CREATE TABLE golden_schema.turn_vectors (
    seq bigint NOT NULL,
    model bigint NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    vector public.halfvec NOT NULL
);
CREATE TABLE golden_schema.view_changes (
    store text NOT NULL COLLATE pg_catalog."C",
    stream text NOT NULL COLLATE pg_catalog."C",
    due_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL
);
CREATE TABLE golden_schema.views (
    stream text NOT NULL COLLATE pg_catalog."C",
    store text NOT NULL COLLATE pg_catalog."C",
    revision text NOT NULL,
    log_offset bigint NOT NULL,
    definition_version integer NOT NULL,
    active boolean NOT NULL,
    deleted boolean DEFAULT false NOT NULL,
    refresh text,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    store_id text,
    view_id text COLLATE pg_catalog."C",
    definition text
);
CREATE TABLE golden_schema.withdrawn_facts (
    stream text NOT NULL COLLATE pg_catalog."C",
    memory text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    cites text[] NOT NULL,
    read_through bigint NOT NULL,
    body_key text NOT NULL,
    log_offset bigint NOT NULL,
    source text COLLATE pg_catalog."C"
);
CREATE TABLE golden_schema_log.events (
    log_offset bigint NOT NULL,
    partition integer NOT NULL,
    commit text NOT NULL,
    bodies text NOT NULL
);
ALTER TABLE ONLY golden_schema_log.events ALTER COLUMN commit SET COMPRESSION lz4;
ALTER TABLE ONLY golden_schema_log.events ALTER COLUMN bodies SET COMPRESSION lz4;
CREATE TABLE golden_schema_log.heads (
    partition integer NOT NULL,
    next_offset bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE golden_schema_log.identity (
    id text NOT NULL,
    partitions integer NOT NULL,
    only_row boolean DEFAULT true NOT NULL,
    CONSTRAINT identity_only_row_check CHECK (only_row)
);
CREATE TABLE golden_schema_log.migrations (
    package text NOT NULL,
    name text NOT NULL
);
CREATE UNLOGGED TABLE golden_schema_ops.claims (
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    held_until timestamp with time zone NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    failed boolean DEFAULT false NOT NULL,
    error text
);
CREATE TABLE golden_schema_ops.consumers (
    name text NOT NULL,
    store text NOT NULL,
    "position" text NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE golden_schema_ops.keys (
    key_id text NOT NULL COLLATE pg_catalog."C",
    store_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    access text NOT NULL,
    hash bytea NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE golden_schema_ops.keys_version (
    version text NOT NULL
);
CREATE TABLE golden_schema_ops.llm_usage (
    model text NOT NULL,
    calls bigint NOT NULL,
    prompt_tokens numeric NOT NULL,
    completion_tokens numeric NOT NULL,
    unsupported_facts bigint NOT NULL
);
CREATE TABLE golden_schema_ops.migrations (
    package text NOT NULL,
    name text NOT NULL
);
INSERT INTO golden_schema.briefings VALUES
	('3797673cf61facdc861f4c88d790348b', '5c4f643485e291617e504ee1b25e4378', 'ccd70f8cdc46efdc0c6425f64ccd39b9', '10a34730e82b3daa59201ca9108a888a', '', '', '', '2f52ecbf795c439f91b22dc2275ea84b', 26, '2027-01-03 04:24:54.315+00', NULL, NULL, false, '2027-01-03 04:24:54.807+00', 1, -1584210967421113857, 6, '2027-01-03 04:24:54.315+00', false, '{10a34730e82b3daa59201ca9108a888a}', '"[2027-01-03]\n- Allergic to all nuts.\n- I moved to Porto.\n- My cat is called Replaced.\n- My cat is called Deleted.\n- I work as a nurse.\n- Memory kept."', 'local', '{0ddedab8844af0ac2ca643ebc0f22a84,1ced132ed81ba306c26fe4225b3cfaac,c034a6946fd9ef4ee320597e5089df7c,feafd909119c96f44b40c4d5f378b175,256e077f080e7b4013c30285f583851c,kept}', '{9786a3c6447430c901267e1d12838bfd,9786a3c6447430c901267e1d12838bfd,59b255b54ebc1b2733cb7ea7dfdeb38d,57acd820509de17965bfde2cc21ff7ce,59b255b54ebc1b2733cb7ea7dfdeb38d,9839769a52f03e39a81b863b7378a594}', '{a002a4f25882ad02b15cfa9468e470a4,b5a6ac6de51a6fd7ef5fc143b26c887f,7a050bd7d11e891854af526be001b9a0,16e3b1b6a4faaac939457f64d8619672,1d9779c12b9a7d810d72e3284760cfc9,9839769a52f03e39a81b863b7378a594}', '{60a39bc99566f739e58a2337784d322c,1ced132ed81ba306c26fe4225b3cfaac,c034a6946fd9ef4ee320597e5089df7c,feafd909119c96f44b40c4d5f378b175,256e077f080e7b4013c30285f583851c,94c581fe733968a9c9fab713efa7ac1f}');
INSERT INTO golden_schema.checkpoints VALUES
	(1, '39ff4335828b86271cfcb038c8ff8608', 'postgres', 21, 4, NULL),
	(0, '39ff4335828b86271cfcb038c8ff8608', 'postgres', 31, 19, NULL);
INSERT INTO golden_schema.drops VALUES
	('eac76ad952524c351be248e0812ec019'),
	('354b4f9591b2297c9eef19a1c71fadfb'),
	('b0c88c6c0d6df92c735a61099c48a44b'),
	('5357dbdf4e05df54f75cd1cc2beb9745'),
	('650149f830393c665a8f330bb478281c');
INSERT INTO golden_schema.idempotency_keys VALUES
	(2, '9786a3c69a701c641b24ace3f8c8bfdc', '7da7e8153153d4758c4396756486a278'),
	(2, '59b255b58be8c757aa4658161b511d14', '0fc1cd7c0a2b57690a993e55c5bad315');
INSERT INTO golden_schema.memories VALUES
	('9839769a52f03e39a81b863b7378a594', '9839769a52f03e39a81b863b7378a594', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', '9c12744d22f8acd74c76706c8ca7ebfb', '94c581fe733968a9c9fab713efa7ac1f', 20, '2027-01-03 04:24:54.315+00', '2027-01-03 04:24:54.315+00', NULL, '{}', NULL, NULL, 'kept', 'ana', NULL, NULL, 'Memory kept.', 'semantic', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', '9adb1d30c79b82b486e807b9a718d022', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '43aa0d7a94a9ae93f003283bd1c1a997', 7, '2027-01-03 04:24:53.559+00', '2027-01-03 04:24:53.559+00', NULL, '{7da7e8153153d4758c4396756486a278}', 2, 2, '43aa0d7a94a9ae93f003283bd1c1a997', 'ana', 'trip', NULL, 'I live in Lisbon.', 'semantic', '{}', NULL, '2024-05-06 00:00:00+00', '2927d6d8e4146e2eeba848f4ffbcf176', '81991801f671cec268fcc1f17ae3380e', NULL, '20270103042453480000.0000000000000000002.00000', 'e43708e764d435281c8af51e1d4ee8ea', 'local', NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', 'b5a6ac6de51a6fd7ef5fc143b26c887f', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '1ced132ed81ba306c26fe4225b3cfaac', 7, '2027-01-03 04:24:53.559+00', '2027-01-03 04:24:53.559+00', NULL, '{df51fee76e59a84f377e10252e8a9111}', 7, 7, '1ced132ed81ba306c26fe4225b3cfaac', 'ana', 'trip', NULL, 'I moved to Porto.', 'semantic', '{}', NULL, '2027-01-03 04:24:53.514+00', 'cada7c9f22564dd00fbbacac3f1415b2', '81991801f671cec268fcc1f17ae3380e', NULL, '20270103042453514000.0000000000000000007.00002', '8c4a4f0b2521e4667acad49c02935900', 'local', NULL, NULL, NULL),
	('57acd820509de17965bfde2cc21ff7ce', '16e3b1b6a4faaac939457f64d8619672', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, 'feafd909119c96f44b40c4d5f378b175', 13, '2027-01-03 04:24:53.828+00', '2027-01-03 04:24:53.828+00', NULL, '{d21ea6c30c0dc3d009d86baaed1b93ea}', 1, 1, 'feafd909119c96f44b40c4d5f378b175', 'ana', 'deleted', NULL, 'My cat is called Deleted.', 'semantic', '{}', NULL, '2027-01-03 04:24:53.769+00', '2c979bb8e566c1e2d0ee80edeee5135e', NULL, NULL, '20270103042453769000.0000000000000000001.00000', 'dcb3b4b34d1fba7c2540d04ed0ba08a7', 'local', NULL, NULL, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '7a050bd7d11e891854af526be001b9a0', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, 'c034a6946fd9ef4ee320597e5089df7c', 1, '2027-01-03 04:24:53.828+00', '2027-01-03 04:24:53.828+00', NULL, '{297f219016349df60eb96d4c4318d19d}', 1, 1, 'c034a6946fd9ef4ee320597e5089df7c', 'ana', 'replaced', NULL, 'My cat is called Replaced.', 'semantic', '{}', NULL, '2027-01-03 04:24:53.764+00', '82ba37e4b16c572a05c3d08f3c613377', NULL, NULL, '20270103042453764000.0000000000000000001.00000', 'f507278eb5dd638d31f05d7ff9e17e2d', 'local', NULL, NULL, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '1d9779c12b9a7d810d72e3284760cfc9', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '256e077f080e7b4013c30285f583851c', 5, '2027-01-03 04:24:54.188+00', '2027-01-03 04:24:54.188+00', NULL, '{0fc1cd7c0a2b57690a993e55c5bad315}', 2, 2, '256e077f080e7b4013c30285f583851c', 'ana', 'replaced', NULL, 'I work as a nurse.', 'semantic', '{}', NULL, '2027-01-03 04:24:54.037+00', '18eb5e54689b0da0e47c86c604bd2d09', '116bd7f8ace039652a47297800d1e004', NULL, '20270103042454037000.0000000000000000002.00000', 'f49c0f32a77d6a49cd7cab290a075c74', 'local', NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', 'a002a4f25882ad02b15cfa9468e470a4', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '60a39bc99566f739e58a2337784d322c', 19, '2027-01-03 04:24:53.559+00', '2027-01-03 04:24:54.293+00', NULL, '{6ba3da287b133b84386397ae2d3e89a9}', 6, 6, '0ddedab8844af0ac2ca643ebc0f22a84', 'ana', 'trip', NULL, 'Allergic to all nuts.', 'semantic', '{}', NULL, '2027-01-03 04:24:53.514+00', '90f974662e563283763d7d2b192add2d', '3dd430f393bfc0e619e88164e3be2f56', NULL, '20270103042453514000.0000000000000000006.00001', NULL, NULL, '{"producer": "local", "sessionId": "trip"}', NULL, NULL);
INSERT INTO golden_schema.memory_changes VALUES
	('9c370e70717987583147001ec8d4ff25', '9839769a52f03e39a81b863b7378a594', '94c581fe733968a9c9fab713efa7ac1f', true),
	('5e2f357d92f9a149b6acd9f581792693', '852af00747f6ef48d77e54b5c8ffef9b', '662cebd2c430341d6454dd1fb8f8f17e', true);
INSERT INTO golden_schema.migrations VALUES
	('turnlog.projections.window', '001_window.sql'),
	('turnlog.projections.namespaces', '001_namespaces.sql'),
	('turnlog.projections.progress', '001_progress.sql'),
	('turnlog.projections.stores', '001_stores.sql'),
	('turnlog.projections.analytics', '001_analytics.sql'),
	('turnlog.projections.memories', '001_memories.sql'),
	('turnlog.projections.memories', '002_resolved.sql'),
	('turnlog.projections.memories', '003_changes.sql'),
	('turnlog.projections.summaries', '001_summaries.sql'),
	('turnlog.projections.briefings', '001_briefings.sql'),
	('turnlog.projections.search', '001_search.sql');
INSERT INTO golden_schema.namespaces VALUES
	('677c44fb098fe4df363a4056444b742c', '7e32e49946e5090817896f5fbbe5011a', '5c4f643485e291617e504ee1b25e4378', NULL, NULL, '{677c44fb098fe4df363a4056444b742c}', '4955e9e63b7075e319970365090dbe5b', false, 1, '2027-01-03 04:24:54.265+00', '2027-01-03 04:24:54.265+00', '677c44fb098fe4df363a4056444b742c', 6, 'team', NULL),
	('9c12744d22f8acd74c76706c8ca7ebfb', '7e32e49946e5090817896f5fbbe5011a', '5c4f643485e291617e504ee1b25e4378', NULL, '677c44fb098fe4df363a4056444b742c', '{677c44fb098fe4df363a4056444b742c,9c12744d22f8acd74c76706c8ca7ebfb}', '6d0ce51f787b64c73e08cbf04c492e41', false, 2, '2027-01-03 04:24:54.265+00', '2027-01-03 04:24:54.272+00', '79152c2512dab5cf9a0c0912e7ba2662', 7, 'trips', NULL);
INSERT INTO golden_schema.noted_requests VALUES
	('de2b9bb538b73ad34674558a83cc239d', '5c4f643485e291617e504ee1b25e4378', '204982001e23356c75574b1f989452a9', 10, '2027-01-04 04:24:54.305+00', '0f696cafd6ca6c92743d6bc229eef62d');
INSERT INTO golden_schema.outcomes VALUES
	('d727ee02ad6ce69a91ed55e42b28b7a9', 1, 4, 'stale', 'null'),
	('2ed3c8a0a3d4b059c273ce7d210ead91', 0, 2, 'repeat', '{"e50f74c3a39c7aab4ae7bca295ea163c":["7da7e8153153d4758c4396756486a278",2]}'),
	('735329b8411e708eefa8ac7dacb2fdf8', 0, 3, NULL, '{"6d40d0bdf9cafcfd25cb1f7b638845b1":["7da7e8153153d4758c4396756486a278",2]}'),
	('64ead670fc3a1a50b9c3a942f3dbbc40', 0, 4, 'owner', 'null'),
	('712e24f01ede008cf0fca25a586b5687', 0, 9, NULL, '["bc43a64058178494891dd4916dbfda15"]'),
	('60a39bc99566f739e58a2337784d322c', 0, 19, NULL, '"0ddedab8844af0ac2ca643ebc0f22a84"');
INSERT INTO golden_schema.purges VALUES
	(1, 14, 'c3019a94c3c8da7ed9c020f883dcdc58'),
	(0, 3, '6d40d0bdf9cafcfd25cb1f7b638845b1');
INSERT INTO golden_schema.sessions VALUES
	('57acd820509de17965bfde2cc21ff7ce', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('8c10a90e9d5df289c793ef6a72700488', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('270959fd328ceeaad593b1c9ad5c0395', 'a83d63fb2ceb8836b00ed92b55303e01', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('c237ce0eb28c875c3c2bebec9085d78d', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('9786a3c6447430c901267e1d12838bfd', '5c4f643485e291617e504ee1b25e4378', true, '10a34730e82b3daa59201ca9108a888a', NULL, 'default', 'trip', 'ana', NULL, '712e24f01ede008cf0fca25a586b5687', 9, '2027-01-03 04:24:53.48+00', '2027-01-03 04:24:53.514+00', 'de5db2909e521df717fb52e94b4bc627', '712e24f01ede008cf0fca25a586b5687', 8, 1, 7, NULL, NULL, NULL, 4, 2, 6, 6, 8, NULL, DEFAULT, true, 0, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '5c4f643485e291617e504ee1b25e4378', true, '10a34730e82b3daa59201ca9108a888a', NULL, 'default', 'replaced', 'ana', NULL, '650149f830393c665a8f330bb478281c', 2, '2027-01-03 04:24:53.764+00', '2027-01-03 04:24:54.037+00', '650149f830393c665a8f330bb478281c', '650149f830393c665a8f330bb478281c', 2, NULL, 1, NULL, NULL, NULL, 4, 2, 0, 0, 2, NULL, DEFAULT, true, 0, NULL);
INSERT INTO golden_schema.stores VALUES
	('5c4f643485e291617e504ee1b25e4378', '6f44c787b0eb4cee9c592d670a2f92d9', 0, '2027-01-03 04:24:52.957+00', '2027-01-03 04:24:52.957+00', 'default', '{"sessionTtl":null,"memoryTtl":null,"summarize":true,"summaryThreshold":4,"summaryRetain":2,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}'),
	('a83d63fb2ceb8836b00ed92b55303e01', '6119c8c868c14a062468409b409db940', 18, '2027-01-03 04:24:55.129+00', '2027-01-03 04:24:55.129+00', 'brief', '{"sessionTtl":"PT1S","memoryTtl":"PT1S","summarize":true,"summaryThreshold":80,"summaryRetain":50,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}');
INSERT INTO golden_schema.summaries VALUES
	('9786a3c6447430c901267e1d12838bfd', 'd71b4001ab7e3ef7929e91f0c4aded6a', 8, 6, '6ba3da287b133b84386397ae2d3e89a9', '2027-01-03 04:24:53.561+00', '2027-01-03 04:24:53.561+00', '[2024-05-06]
user: I live in Lisbon.
[2027-01-03]
assistant: Noted: café ☕
user: I am allergic to peanuts.', 'local');
INSERT INTO golden_schema.turns VALUES
	(1, 1, '2027-01-03 04:24:53.48+00', '2027-01-03 04:24:53.48+00', '9786a3c6447430c901267e1d12838bfd', '412e87b457b4b4bea85f3bdf1ecd88b8', 'system', NULL, 'Be brief.', NULL, NULL),
	(2, 1, '2027-01-03 04:24:53.48+00', '2024-05-06 00:00:00+00', '9786a3c6447430c901267e1d12838bfd', '7da7e8153153d4758c4396756486a278', 'user', NULL, 'I live in Lisbon.', NULL, NULL),
	(3, 3, '2027-01-03 04:24:53.498+00', '2027-01-03 04:24:53.498+00', '9786a3c6447430c901267e1d12838bfd', 'dbb086b22976b6f62a63693c2014653a', 'assistant', NULL, 'Noted: café ☕', NULL, '{"model":"m"}'),
	(4, 5, '2027-01-03 04:24:53.509+00', '2027-01-03 04:24:53.509+00', '9786a3c6447430c901267e1d12838bfd', 'e2ce7dc320a1f9bce2cbecdf414a12a9', 'assistant', NULL, '', '{"toolCalls":[{"id":"c1","name":"weather"}]}', NULL),
	(5, 5, '2027-01-03 04:24:53.509+00', '2027-01-03 04:24:53.509+00', '9786a3c6447430c901267e1d12838bfd', 'ee35c2ff8b197fe9daaac54644c12a07', 'tool', NULL, 'Sunny', '{"toolCallId":"c1"}', NULL),
	(6, 6, '2027-01-03 04:24:53.514+00', '2027-01-03 04:24:53.514+00', '9786a3c6447430c901267e1d12838bfd', '6ba3da287b133b84386397ae2d3e89a9', 'user', NULL, 'I am allergic to peanuts.', '{"parts":[{"text":"I am allergic to peanuts."},{"type":"image_url","image_url":{"url":"https://a.example"}}]}', NULL),
	(7, 6, '2027-01-03 04:24:53.514+00', '2027-01-03 04:24:53.514+00', '9786a3c6447430c901267e1d12838bfd', 'df51fee76e59a84f377e10252e8a9111', 'user', NULL, 'I moved to Porto.', NULL, NULL),
	(2, 2, '2027-01-03 04:24:54.037+00', '2027-01-03 04:24:54.037+00', '59b255b54ebc1b2733cb7ea7dfdeb38d', '0fc1cd7c0a2b57690a993e55c5bad315', 'user', NULL, 'I work as a nurse.', NULL, NULL);
INSERT INTO golden_schema.view_changes VALUES
	('5c4f643485e291617e504ee1b25e4378', 'ccd70f8cdc46efdc0c6425f64ccd39b9', '-infinity', '220d3aea-951f-417b-a838-a563c6f4c49e'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', '27f73757-2435-455d-bc2a-aa0aedc10ffe'),
	('5c4f643485e291617e504ee1b25e4378', '57acd820509de17965bfde2cc21ff7ce', '-infinity', '261f8888-067c-410e-95ad-84f3a578d305'),
	('5c4f643485e291617e504ee1b25e4378', '8c10a90e9d5df289c793ef6a72700488', '-infinity', 'a3a0b80b-849e-42cc-8931-0527fd36d68e'),
	('5c4f643485e291617e504ee1b25e4378', 'c237ce0eb28c875c3c2bebec9085d78d', '-infinity', '9c721cdb-aba7-4581-8b7b-ac77dc05ecdb'),
	('5c4f643485e291617e504ee1b25e4378', 'ccd70f8cdc46efdc0c6425f64ccd39b9', '-infinity', '12be5990-2893-43c2-92cb-56d5110208d6'),
	('5c4f643485e291617e504ee1b25e4378', '3797673cf61facdc861f4c88d790348b', '-infinity', '07bace8a-bd2e-41c0-952c-7dc9bad7e849'),
	('5c4f643485e291617e504ee1b25e4378', 'ce312444dcf3348dad58698f05b74b70', '-infinity', '13f58fd1-cf1c-4649-898d-1d2cb3320474'),
	('5c4f643485e291617e504ee1b25e4378', 'a1a8dfb35f507dc53cb1f378a935ab02', '-infinity', '26cf85ff-200f-46f2-8bf9-8da4dc10cdfb'),
	('5c4f643485e291617e504ee1b25e4378', '59b255b54ebc1b2733cb7ea7dfdeb38d', '-infinity', 'fe0ad6d1-0f9d-411c-818b-df0e999e2f5f'),
	('5c4f643485e291617e504ee1b25e4378', '852af00747f6ef48d77e54b5c8ffef9b', '-infinity', 'f4847e3f-3b94-4870-8cb6-aff4a74ff675'),
	('5c4f643485e291617e504ee1b25e4378', 'a1a8dfb35f507dc53cb1f378a935ab02', '-infinity', '8e5e33a9-ca45-4278-ade8-8fea225db318'),
	('5c4f643485e291617e504ee1b25e4378', '57acd820509de17965bfde2cc21ff7ce', '-infinity', '347c47d3-cc05-4e01-bfd7-3bf509c88d5a'),
	('5c4f643485e291617e504ee1b25e4378', '8c10a90e9d5df289c793ef6a72700488', '-infinity', 'fa7d6e68-ff8e-4e8b-b88d-f4fd86d73f78'),
	('5c4f643485e291617e504ee1b25e4378', 'c237ce0eb28c875c3c2bebec9085d78d', '-infinity', '699311ce-fd7f-43a7-979c-0494a3d4f52c'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', '5282a17c-f87a-412a-bb75-754a4de3fc37'),
	('5c4f643485e291617e504ee1b25e4378', 'a1a8dfb35f507dc53cb1f378a935ab02', '-infinity', '40f9c6ad-8f36-4c6a-b700-ffa66a9b7671'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', '3781d6ec-dc35-4d4d-bfa1-ac6a9a675038');
INSERT INTO golden_schema.views VALUES
	('ccd70f8cdc46efdc0c6425f64ccd39b9', '5c4f643485e291617e504ee1b25e4378', 'ecf42d993a96773d47db9d8c4b84d030', 21, 1, true, false, NULL, '2027-01-03 04:24:54.333+00', '2027-01-03 04:24:54.333+00', 'default', 'sv_3d5e2120de03e7520e3085646d62cb31', '{"name":"kept","output":{"format":"TEXT"},"refreshPolicy":{"mode":"MANUAL"},"groupBy":["ownerId"]}'),
	('a1a8dfb35f507dc53cb1f378a935ab02', '5c4f643485e291617e504ee1b25e4378', 'c3019a94c3c8da7ed9c020f883dcdc58', 14, 1, false, true, NULL, '2027-01-03 04:24:54.338+00', '2027-01-03 04:24:54.338+00', NULL, NULL, NULL);
INSERT INTO golden_schema.withdrawn_facts VALUES
	('9786a3c6447430c901267e1d12838bfd', 'a002a4f25882ad02b15cfa9468e470a4', '10a34730e82b3daa59201ca9108a888a', '{6ba3da287b133b84386397ae2d3e89a9}', 6, '8ac0d66eba9491799b867784a3f6bd9d', 19, '550224852711cc66f2b2f63e01a4c028');
INSERT INTO golden_schema_log.events VALUES
	(0, 0, '{"type":"store.configured","version":1,"id":"6f44c787b0eb4cee9c592d670a2f92d9","stream":"5c4f643485e291617e504ee1b25e4378","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:52.957000Z"}', '{"6f44c787b0eb4cee9c592d670a2f92d9":{"kind":"store","storeId":"default","settings":{"sessionTtl":null,"memoryTtl":null,"summarize":true,"summaryThreshold":4,"summaryRetain":2,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}}}'),
	(1, 0, '{"type":"turns.appended","version":1,"id":"e4dec471843eabff60e6119694c7805c","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.480000Z","turns":[{"id":"412e87b457b4b4bea85f3bdf1ecd88b8","role":"system","characters":9},{"id":"7da7e8153153d4758c4396756486a278","role":"user","characters":17,"key":"9786a3c69a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{"412e87b457b4b4bea85f3bdf1ecd88b8":{"kind":"turn","storeId":"default","sessionId":"trip","ownerId":"ana","eventId":"412e87b457b4b4bea85f3bdf1ecd88b8","role":"system","content":"Be brief.","createdAt":"2027-01-03T04:24:53.480000Z"},"7da7e8153153d4758c4396756486a278":{"kind":"turn","storeId":"default","sessionId":"trip","ownerId":"ana","eventId":"7da7e8153153d4758c4396756486a278","role":"user","content":"I live in Lisbon.","createdAt":"2024-05-06T00:00:00Z"}}'),
	(2, 0, '{"type":"turns.appended","version":1,"id":"2ed3c8a0a3d4b059c273ce7d210ead91","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.487000Z","turns":[{"id":"e50f74c3a39c7aab4ae7bca295ea163c","role":"user","characters":17,"key":"9786a3c69a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{}'),
	(3, 0, '{"type":"turns.appended","version":1,"id":"735329b8411e708eefa8ac7dacb2fdf8","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.498000Z","turns":[{"id":"6d40d0bdf9cafcfd25cb1f7b638845b1","role":"user","characters":17,"key":"9786a3c69a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"},{"id":"dbb086b22976b6f62a63693c2014653a","role":"assistant","characters":13}],"policy":{"summarizeAt":4,"summaryRetains":2}}', '{"dbb086b22976b6f62a63693c2014653a":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"dbb086b22976b6f62a63693c2014653a","role":"assistant","content":"Noted: café ☕","createdAt":"2027-01-03T04:24:53.498000Z","metadata":{"model":"m"}}}'),
	(4, 0, '{"type":"turns.appended","version":1,"id":"64ead670fc3a1a50b9c3a942f3dbbc40","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.501000Z","turns":[{"id":"8a69927cfbe720e0166a91a74cc13ee3","role":"user","characters":8}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"491eb74f8bc16983402dfa2b7a61c550","ownerRequired":true,"allOrNone":true}', '{}'),
	(5, 0, '{"type":"turns.appended","version":1,"id":"e07a68529d58d49f26658c6d26352b7b","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.509000Z","turns":[{"id":"e2ce7dc320a1f9bce2cbecdf414a12a9","role":"assistant","characters":0},{"id":"ee35c2ff8b197fe9daaac54644c12a07","role":"tool","characters":5}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{"e2ce7dc320a1f9bce2cbecdf414a12a9":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"e2ce7dc320a1f9bce2cbecdf414a12a9","role":"assistant","content":"","createdAt":"2027-01-03T04:24:53.509000Z","toolCalls":[{"id":"c1","name":"weather"}]},"ee35c2ff8b197fe9daaac54644c12a07":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"ee35c2ff8b197fe9daaac54644c12a07","role":"tool","content":"Sunny","createdAt":"2027-01-03T04:24:53.509000Z","toolCallId":"c1"}}'),
	(6, 0, '{"type":"turns.appended","version":1,"id":"de5db2909e521df717fb52e94b4bc627","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.514000Z","turns":[{"id":"6ba3da287b133b84386397ae2d3e89a9","role":"user","characters":25},{"id":"df51fee76e59a84f377e10252e8a9111","role":"user","characters":17},{"id":"bc43a64058178494891dd4916dbfda15","role":"user","characters":7}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{"6ba3da287b133b84386397ae2d3e89a9":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"6ba3da287b133b84386397ae2d3e89a9","role":"user","content":[{"text":"I am allergic to peanuts."},{"type":"image_url","image_url":{"url":"https://a.example"}}],"createdAt":"2027-01-03T04:24:53.514000Z"},"df51fee76e59a84f377e10252e8a9111":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"df51fee76e59a84f377e10252e8a9111","role":"user","content":"I moved to Porto.","createdAt":"2027-01-03T04:24:53.514000Z"}}'),
	(7, 0, '{"type":"facts.extracted","version":1,"id":"0c9c46ee0e3594d51ae494c75c5f9998","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.559000Z","revision":"e4dec471843eabff60e6119694c7805c","after":0,"through":8,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"43aa0d7a94a9ae93f003283bd1c1a997","memory":"9adb1d30c79b82b486e807b9a718d022","cites":["7da7e8153153d4758c4396756486a278"],"readFrom":2,"readThrough":2},{"id":"0ddedab8844af0ac2ca643ebc0f22a84","memory":"a002a4f25882ad02b15cfa9468e470a4","cites":["6ba3da287b133b84386397ae2d3e89a9"],"readFrom":6,"readThrough":6},{"id":"1ced132ed81ba306c26fe4225b3cfaac","memory":"b5a6ac6de51a6fd7ef5fc143b26c887f","cites":["df51fee76e59a84f377e10252e8a9111"],"readFrom":7,"readThrough":7}]}', '{"43aa0d7a94a9ae93f003283bd1c1a997":{"kind":"fact","storeId":"default","sessionId":"trip","ownerId":"ana","memoryId":"43aa0d7a94a9ae93f003283bd1c1a997","text":"I live in Lisbon.","fingerprint":"2927d6d8e4146e2eeba848f4ffbcf176","saidAt":"2024-05-06T00:00:00Z","producer":"local","saidOrder":"20270103042453480000.0000000000000000002.00000","source":"e43708e764d435281c8af51e1d4ee8ea","slot":"81991801f671cec268fcc1f17ae3380e"},"1ced132ed81ba306c26fe4225b3cfaac":{"kind":"fact","storeId":"default","sessionId":"trip","ownerId":"ana","memoryId":"1ced132ed81ba306c26fe4225b3cfaac","text":"I moved to Porto.","fingerprint":"cada7c9f22564dd00fbbacac3f1415b2","saidAt":"2027-01-03T04:24:53.514000Z","producer":"local","saidOrder":"20270103042453514000.0000000000000000007.00002","source":"8c4a4f0b2521e4667acad49c02935900","slot":"81991801f671cec268fcc1f17ae3380e"}}'),
	(8, 0, '{"type":"summary.written","version":1,"id":"d71b4001ab7e3ef7929e91f0c4aded6a","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.561000Z","revision":"e4dec471843eabff60e6119694c7805c","after":0,"through":6,"throughId":"6ba3da287b133b84386397ae2d3e89a9","turns":6}', '{"d71b4001ab7e3ef7929e91f0c4aded6a":{"kind":"summary","storeId":"default","sessionId":"trip","text":"[2024-05-06]\nuser: I live in Lisbon.\n[2027-01-03]\nassistant: Noted: café ☕\nuser: I am allergic to peanuts.","producer":"local"}}'),
	(9, 0, '{"type":"turns.erased","version":1,"id":"712e24f01ede008cf0fca25a586b5687","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.754000Z","owner":"10a34730e82b3daa59201ca9108a888a","last":1}', '{"712e24f01ede008cf0fca25a586b5687":{"kind":"session","storeId":"default","sessionId":"trip","ownerId":"ana"}}'),
	(10, 0, '{"type":"turns.appended","version":1,"id":"8522d1efd27ce905d6d82d360b74b8d2","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.769000Z","turns":[{"id":"d21ea6c30c0dc3d009d86baaed1b93ea","role":"user","characters":25}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(11, 0, '{"type":"turns.appended","version":1,"id":"fbb41b2190daffe983664bc627bcdf26","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.773000Z","turns":[{"id":"64a284981f1c239f0f5d4577b759c50a","role":"user","characters":27}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(12, 0, '{"type":"turns.appended","version":1,"id":"1e31a41f5886c67af2535a69d9af8f1e","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.777000Z","turns":[{"id":"24c4fda1c159be77bcd10f3bd935e5e2","role":"user","characters":24}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"491eb74f8bc16983402dfa2b7a61c550","ownerRequired":true,"allOrNone":true}', '{}'),
	(13, 0, '{"type":"facts.extracted","version":1,"id":"72ccbff08ba019825271fc64cfec21ac","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.828000Z","revision":"8522d1efd27ce905d6d82d360b74b8d2","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"feafd909119c96f44b40c4d5f378b175","memory":"16e3b1b6a4faaac939457f64d8619672","cites":["d21ea6c30c0dc3d009d86baaed1b93ea"],"readFrom":1,"readThrough":1}]}', '{"feafd909119c96f44b40c4d5f378b175":{"kind":"fact","storeId":"default","sessionId":"deleted","ownerId":"ana","memoryId":"feafd909119c96f44b40c4d5f378b175","text":"My cat is called Deleted.","fingerprint":"2c979bb8e566c1e2d0ee80edeee5135e","saidAt":"2027-01-03T04:24:53.769000Z","producer":"local","saidOrder":"20270103042453769000.0000000000000000001.00000","source":"dcb3b4b34d1fba7c2540d04ed0ba08a7"}}'),
	(14, 0, '{"type":"facts.extracted","version":1,"id":"8ad5d221b234f74e3608d27cee9b200b","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.828000Z","revision":"fbb41b2190daffe983664bc627bcdf26","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"42c82ad2e467c1ef2af9a91f54b5d783","memory":"d94a12293ec2ee59a67dd9ec63878d24","cites":["64a284981f1c239f0f5d4577b759c50a"],"readFrom":1,"readThrough":1}]}', '{}'),
	(15, 0, '{"type":"facts.extracted","version":1,"id":"74fea3a3e01461ed5dabc9fc4f1c7113","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.828000Z","revision":"1e31a41f5886c67af2535a69d9af8f1e","after":0,"through":1,"owner":"491eb74f8bc16983402dfa2b7a61c550","facts":[{"id":"fa075e92127a124248bc67126c876a93","memory":"2c8c7925e7e3f783b59c0951fc9475a6","cites":["24c4fda1c159be77bcd10f3bd935e5e2"],"readFrom":1,"readThrough":1}]}', '{}'),
	(16, 0, '{"type":"session.deleted","version":1,"id":"eac76ad952524c351be248e0812ec019","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.061000Z"}', '{}'),
	(17, 0, '{"type":"session.deleted","version":1,"id":"354b4f9591b2297c9eef19a1c71fadfb","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.070000Z","forget":true}', '{}'),
	(18, 0, '{"type":"owner.erased","version":1,"id":"5357dbdf4e05df54f75cd1cc2beb9745","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.113000Z","owner":"491eb74f8bc16983402dfa2b7a61c550"}', '{}'),
	(19, 0, '{"type":"memory.written","version":1,"id":"60a39bc99566f739e58a2337784d322c","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.293000Z","memory":"a002a4f25882ad02b15cfa9468e470a4","owner":"10a34730e82b3daa59201ca9108a888a","previous":"0ddedab8844af0ac2ca643ebc0f22a84"}', '{"60a39bc99566f739e58a2337784d322c":{"kind":"memory","storeId":"default","memoryId":"0ddedab8844af0ac2ca643ebc0f22a84","ownerId":"ana","text":"Allergic to all nuts.","memoryType":"semantic","sessionId":"trip","origin":{"sessionId":"trip","producer":"local"},"fingerprint":"90f974662e563283763d7d2b192add2d","slot":"3dd430f393bfc0e619e88164e3be2f56","saidAt":"2027-01-03T04:24:53.514000Z","saidOrder":"20270103042453514000.0000000000000000006.00001"},"8ac0d66eba9491799b867784a3f6bd9d":{"kind":"withdrawal","source":"550224852711cc66f2b2f63e01a4c028"}}'),
	(20, 0, '{"type":"memory.written","version":1,"id":"94c581fe733968a9c9fab713efa7ac1f","stream":"9839769a52f03e39a81b863b7378a594","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.315000Z","memory":"9839769a52f03e39a81b863b7378a594","key":"9c370e70717987583147001ec8d4ff25","owner":"10a34730e82b3daa59201ca9108a888a","namespace":"9c12744d22f8acd74c76706c8ca7ebfb","mustBeNew":true}', '{"94c581fe733968a9c9fab713efa7ac1f":{"kind":"memory","storeId":"default","memoryId":"kept","ownerId":"ana","text":"Memory kept.","memoryType":"semantic"}}'),
	(21, 0, '{"type":"view.defined","version":1,"id":"ecf42d993a96773d47db9d8c4b84d030","stream":"ccd70f8cdc46efdc0c6425f64ccd39b9","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.333000Z","definitionVersion":1,"active":true}', '{"ecf42d993a96773d47db9d8c4b84d030":{"kind":"view","storeId":"default","viewId":"sv_3d5e2120de03e7520e3085646d62cb31","definition":{"name":"kept","output":{"format":"TEXT"},"refreshPolicy":{"mode":"MANUAL"},"groupBy":["ownerId"]}}}'),
	(22, 0, '{"type":"view.refresh-requested","version":1,"id":"97410d150d9e78288aeeb421c5b66140","stream":"ccd70f8cdc46efdc0c6425f64ccd39b9","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.342000Z"}', '{}'),
	(23, 0, '{"type":"briefing.requested","version":1,"id":"4b7d573c4d4cfb173b2e392f7840d6a2","stream":"3797673cf61facdc861f4c88d790348b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.557000Z","view":"ccd70f8cdc46efdc0c6425f64ccd39b9","group":{"owner":"10a34730e82b3daa59201ca9108a888a"},"touchedAt":"2027-01-03T04:24:54.315000Z","asked":true}', '{}'),
	(24, 0, '{"type":"view.refresh-planned","version":1,"id":"57dbc3601ac0945025b720c943f102ed","stream":"ccd70f8cdc46efdc0c6425f64ccd39b9","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.564000Z","refresh":"97410d150d9e78288aeeb421c5b66140"}', '{}'),
	(25, 0, '{"type":"briefing.requested","version":1,"id":"7cde2d9843930744c13387eee23224d5","stream":"ce312444dcf3348dad58698f05b74b70","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.572000Z","view":"a1a8dfb35f507dc53cb1f378a935ab02","group":{"owner":"10a34730e82b3daa59201ca9108a888a"},"touchedAt":"2027-01-03T04:24:54.315000Z","asked":true}', '{}'),
	(8, 1, '{"type":"namespaces.created","version":1,"id":"4ac3d611967c6f28167f605145a4fd27","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.278000Z","chain":[{"id":"0c85123e7049b6aa98a8bcdd3f4bdc50","name":"fc8f25b764469287bb8532e66985d242"}]}', '{}'),
	(26, 0, '{"type":"briefing.written","version":1,"id":"2f52ecbf795c439f91b22dc2275ea84b","stream":"3797673cf61facdc861f4c88d790348b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.807000Z","revision":"4b7d573c4d4cfb173b2e392f7840d6a2","request":"4b7d573c4d4cfb173b2e392f7840d6a2","definitionVersion":1,"sourceCount":6,"sources":-1584210967421113857,"sourceUpdatedAt":"2027-01-03T04:24:54.315000Z","owners":["10a34730e82b3daa59201ca9108a888a"]}', '{"2f52ecbf795c439f91b22dc2275ea84b":{"kind":"briefing","storeId":"default","viewId":"sv_3d5e2120de03e7520e3085646d62cb31","value":"[2027-01-03]\n- Allergic to all nuts.\n- I moved to Porto.\n- My cat is called Replaced.\n- My cat is called Deleted.\n- I work as a nurse.\n- Memory kept.","inputs":[{"memoryId":"0ddedab8844af0ac2ca643ebc0f22a84","stream":"9786a3c6447430c901267e1d12838bfd","revision":"60a39bc99566f739e58a2337784d322c"},{"memoryId":"1ced132ed81ba306c26fe4225b3cfaac","stream":"9786a3c6447430c901267e1d12838bfd","revision":"1ced132ed81ba306c26fe4225b3cfaac"},{"memoryId":"c034a6946fd9ef4ee320597e5089df7c","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","revision":"c034a6946fd9ef4ee320597e5089df7c"},{"memoryId":"feafd909119c96f44b40c4d5f378b175","stream":"57acd820509de17965bfde2cc21ff7ce","revision":"feafd909119c96f44b40c4d5f378b175"},{"memoryId":"256e077f080e7b4013c30285f583851c","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","revision":"256e077f080e7b4013c30285f583851c"},{"memoryId":"kept","stream":"9839769a52f03e39a81b863b7378a594","revision":"94c581fe733968a9c9fab713efa7ac1f"}],"producer":"local"}}'),
	(27, 0, '{"type":"briefing.written","version":1,"id":"7a9d644debb688ee29bafb719c40a120","stream":"ce312444dcf3348dad58698f05b74b70","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.808000Z","revision":"7cde2d9843930744c13387eee23224d5","request":"7cde2d9843930744c13387eee23224d5","definitionVersion":1,"sourceCount":6,"sources":-1584210967421113857,"sourceUpdatedAt":"2027-01-03T04:24:54.315000Z","owners":["10a34730e82b3daa59201ca9108a888a"]}', '{}'),
	(28, 0, '{"type":"memory.written","version":1,"id":"0ccf82b5c17dd2d4daa36e8cbb21cda8","stream":"c228ab544890741b9f6d553c58b12f79","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T04:24:55.140000Z","memory":"c228ab544890741b9f6d553c58b12f79","owner":"93b4c610720bcd2de7491c1e4a6485c1","expiresAt":"2027-01-03T04:24:56.138000Z"}', '{}'),
	(29, 0, '{"type":"briefing.dropped","version":1,"id":"6d0f9335ad17813cc997f573f0a81460","stream":"ce312444dcf3348dad58698f05b74b70","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:55.311000Z"}', '{}'),
	(30, 0, '{"type":"memories.expired","version":1,"id":"cc86a9d056c6bf7a71221c892bed0ed0","stream":"c228ab544890741b9f6d553c58b12f79","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T04:24:56.315000Z"}', '{}'),
	(0, 1, '{"type":"turns.appended","version":1,"id":"113355765d6e6df62dafd8ce0e24f905","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.764000Z","turns":[{"id":"297f219016349df60eb96d4c4318d19d","role":"user","characters":26}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(1, 1, '{"type":"facts.extracted","version":1,"id":"896a1627789728f38c10124258bcf73a","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:53.828000Z","revision":"113355765d6e6df62dafd8ce0e24f905","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"c034a6946fd9ef4ee320597e5089df7c","memory":"7a050bd7d11e891854af526be001b9a0","cites":["297f219016349df60eb96d4c4318d19d"],"readFrom":1,"readThrough":1}]}', '{"c034a6946fd9ef4ee320597e5089df7c":{"kind":"fact","storeId":"default","sessionId":"replaced","ownerId":"ana","memoryId":"c034a6946fd9ef4ee320597e5089df7c","text":"My cat is called Replaced.","fingerprint":"82ba37e4b16c572a05c3d08f3c613377","saidAt":"2027-01-03T04:24:53.764000Z","producer":"local","saidOrder":"20270103042453764000.0000000000000000001.00000","source":"f507278eb5dd638d31f05d7ff9e17e2d"}}'),
	(2, 1, '{"type":"turns.replaced","version":1,"id":"650149f830393c665a8f330bb478281c","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.037000Z","turns":[{"id":"0fc1cd7c0a2b57690a993e55c5bad315","role":"user","characters":18}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","key":"59b255b58be8c757aa4658161b511d14"}', '{"0fc1cd7c0a2b57690a993e55c5bad315":{"kind":"turn","storeId":"default","sessionId":"replaced","ownerId":"ana","eventId":"0fc1cd7c0a2b57690a993e55c5bad315","role":"user","content":"I work as a nurse.","createdAt":"2027-01-03T04:24:54.037000Z"},"650149f830393c665a8f330bb478281c":{"kind":"session","storeId":"default","sessionId":"replaced","ownerId":"ana"}}'),
	(3, 1, '{"type":"extraction.reset","version":1,"id":"fb0cf7ae6c057610d12d9b02db00ef86","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.132000Z"}', '{}'),
	(4, 1, '{"type":"facts.extracted","version":1,"id":"d727ee02ad6ce69a91ed55e42b28b7a9","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.179000Z","revision":"650149f830393c665a8f330bb478281c","after":1,"through":2,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"a7d1700ee2cd281badee3dbee488d1c4","memory":"7a18a551be72fdd9e3fb6e0af6ec5b9f","cites":["0fc1cd7c0a2b57690a993e55c5bad315"],"readFrom":2,"readThrough":2}]}', '{}'),
	(5, 1, '{"type":"facts.extracted","version":1,"id":"2649820d341d48dff6b05fc2a7699c60","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.188000Z","revision":"650149f830393c665a8f330bb478281c","after":0,"through":2,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"256e077f080e7b4013c30285f583851c","memory":"1d9779c12b9a7d810d72e3284760cfc9","cites":["0fc1cd7c0a2b57690a993e55c5bad315"],"readFrom":2,"readThrough":2}]}', '{"256e077f080e7b4013c30285f583851c":{"kind":"fact","storeId":"default","sessionId":"replaced","ownerId":"ana","memoryId":"256e077f080e7b4013c30285f583851c","text":"I work as a nurse.","fingerprint":"18eb5e54689b0da0e47c86c604bd2d09","saidAt":"2027-01-03T04:24:54.037000Z","producer":"local","saidOrder":"20270103042454037000.0000000000000000002.00000","source":"f49c0f32a77d6a49cd7cab290a075c74","slot":"116bd7f8ace039652a47297800d1e004"}}'),
	(6, 1, '{"type":"namespaces.created","version":1,"id":"deca080a757e58f1c5dd14135c9735e4","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.265000Z","chain":[{"id":"677c44fb098fe4df363a4056444b742c","name":"4955e9e63b7075e319970365090dbe5b"},{"id":"9c12744d22f8acd74c76706c8ca7ebfb","name":"603ffd04213f99d81f1bbc0e8f211503"}]}', '{"677c44fb098fe4df363a4056444b742c":{"kind":"namespace","storeId":"default","namespaceId":"677c44fb098fe4df363a4056444b742c","name":"team"}}'),
	(7, 1, '{"type":"namespace.changed","version":1,"id":"79152c2512dab5cf9a0c0912e7ba2662","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.272000Z","namespace":"9c12744d22f8acd74c76706c8ca7ebfb","name":"6d0ce51f787b64c73e08cbf04c492e41"}', '{"79152c2512dab5cf9a0c0912e7ba2662":{"kind":"namespace","storeId":"default","namespaceId":"9c12744d22f8acd74c76706c8ca7ebfb","name":"trips"}}'),
	(9, 1, '{"type":"namespace.deleted","version":1,"id":"06d71309653f7fe6b20393d2c087be04","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.283000Z","namespace":"0c85123e7049b6aa98a8bcdd3f4bdc50"}', '{}'),
	(10, 1, '{"type":"request.noted","version":1,"id":"204982001e23356c75574b1f989452a9","stream":"de2b9bb538b73ad34674558a83cc239d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.305000Z","expiresAt":"2027-01-04T04:24:54.305000Z"}', '{"204982001e23356c75574b1f989452a9":{"kind":"request","digest":"0f696cafd6ca6c92743d6bc229eef62d"}}'),
	(11, 1, '{"type":"memory.written","version":1,"id":"662cebd2c430341d6454dd1fb8f8f17e","stream":"852af00747f6ef48d77e54b5c8ffef9b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.315000Z","memory":"852af00747f6ef48d77e54b5c8ffef9b","key":"5e2f357d92f9a149b6acd9f581792693","owner":"10a34730e82b3daa59201ca9108a888a","namespace":"9c12744d22f8acd74c76706c8ca7ebfb","mustBeNew":true}', '{}'),
	(12, 1, '{"type":"memory.erased","version":1,"id":"65acdcbcb94fc6fb73595e009ffe0347","stream":"852af00747f6ef48d77e54b5c8ffef9b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.324000Z","memory":"852af00747f6ef48d77e54b5c8ffef9b"}', '{}'),
	(13, 1, '{"type":"request.expired","version":1,"id":"cc31046751655e1579446058ac8bef79","stream":"6368463b99eba5cb4343a944381390b0","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.329000Z"}', '{}'),
	(14, 1, '{"type":"view.defined","version":1,"id":"c3019a94c3c8da7ed9c020f883dcdc58","stream":"a1a8dfb35f507dc53cb1f378a935ab02","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.338000Z","definitionVersion":1,"active":true}', '{}'),
	(15, 1, '{"type":"view.refresh-requested","version":1,"id":"acc92d0206560dd21bc300de81ea5d7e","stream":"a1a8dfb35f507dc53cb1f378a935ab02","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.346000Z"}', '{}'),
	(16, 1, '{"type":"view.refresh-planned","version":1,"id":"ec3193650dba04f14a26de926a0e09ea","stream":"a1a8dfb35f507dc53cb1f378a935ab02","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:54.576000Z","refresh":"acc92d0206560dd21bc300de81ea5d7e"}', '{}'),
	(17, 1, '{"type":"view.deleted","version":1,"id":"f452f61cc9004981f215db3c7c25d83f","stream":"a1a8dfb35f507dc53cb1f378a935ab02","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T04:24:55.121000Z"}', '{}'),
	(18, 1, '{"type":"store.configured","version":1,"id":"6119c8c868c14a062468409b409db940","stream":"a83d63fb2ceb8836b00ed92b55303e01","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T04:24:55.129000Z"}', '{"6119c8c868c14a062468409b409db940":{"kind":"store","storeId":"brief","settings":{"sessionTtl":"PT1S","memoryTtl":"PT1S","summarize":true,"summaryThreshold":80,"summaryRetain":50,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}}}'),
	(19, 1, '{"type":"turns.appended","version":1,"id":"fde631cea5efd4327c309845de97d3ca","stream":"270959fd328ceeaad593b1c9ad5c0395","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T04:24:55.134000Z","turns":[{"id":"6563f8ec9fca530ebf44eea1514dc251","role":"assistant","characters":8}],"policy":{"summarizeAt":80,"summaryRetains":50,"ttlMs":1000},"allOrNone":true}', '{}'),
	(20, 1, '{"type":"session.expired","version":1,"id":"b0c88c6c0d6df92c735a61099c48a44b","stream":"270959fd328ceeaad593b1c9ad5c0395","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T04:24:56.321000Z","lastAppend":"fde631cea5efd4327c309845de97d3ca"}', '{}');
INSERT INTO golden_schema_log.heads VALUES
	(0, 31),
	(1, 21);
INSERT INTO golden_schema_log.identity VALUES
	('39ff4335828b86271cfcb038c8ff8608', 2, true);
INSERT INTO golden_schema_log.migrations VALUES
	('turnlog.log.postgres', '001_log.sql');
INSERT INTO golden_schema_ops.keys VALUES
	('3081e0250969c117', 'default', 'Opens this test file only', 'read', '\x157e2494b926320396df949b1bda37b8066853b4cfdd2af313e4c40e8400e8d4', '2027-01-03 04:24:56.842+00');
INSERT INTO golden_schema_ops.keys_version VALUES
	('7e2306350d9cd70a0faa40965089bcbe');
INSERT INTO golden_schema_ops.migrations VALUES
	('turnlog.projections.work', '001_claims.sql'),
	('turnlog.projections.work', '020_llm_usage.sql'),
	('turnlog.projections.work', '030_keys.sql'),
	('turnlog.projections.work', '040_consumers.sql');
ALTER TABLE ONLY golden_schema.briefings
    ADD CONSTRAINT briefings_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY golden_schema.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (partition, log_offset);
ALTER TABLE ONLY golden_schema.drops
    ADD CONSTRAINT drops_pkey PRIMARY KEY (commit_id);
ALTER TABLE ONLY golden_schema.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (key);
ALTER TABLE ONLY golden_schema.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (stream, memory);
ALTER TABLE ONLY golden_schema.memory_changes
    ADD CONSTRAINT memory_changes_pkey PRIMARY KEY (key, stream);
ALTER TABLE ONLY golden_schema.memory_vectors
    ADD CONSTRAINT memory_vectors_pkey PRIMARY KEY (stream, memory);
ALTER TABLE ONLY golden_schema.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (package, name);
ALTER TABLE ONLY golden_schema.namespaces
    ADD CONSTRAINT namespaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY golden_schema.namespaces
    ADD CONSTRAINT namespaces_stream_name_key_key UNIQUE (stream, name_key);
ALTER TABLE ONLY golden_schema.noted_requests
    ADD CONSTRAINT noted_requests_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.outcomes
    ADD CONSTRAINT outcomes_pkey PRIMARY KEY (commit_id);
ALTER TABLE ONLY golden_schema.purges
    ADD CONSTRAINT purges_pkey PRIMARY KEY (partition, log_offset, body_key);
ALTER TABLE ONLY golden_schema.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.stores
    ADD CONSTRAINT stores_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.summaries
    ADD CONSTRAINT summaries_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.turn_vectors
    ADD CONSTRAINT turn_vectors_pkey PRIMARY KEY (stream, seq);
ALTER TABLE ONLY golden_schema.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (stream, seq);
ALTER TABLE ONLY golden_schema.view_changes
    ADD CONSTRAINT view_changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY golden_schema.views
    ADD CONSTRAINT views_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY golden_schema.withdrawn_facts
    ADD CONSTRAINT withdrawn_facts_pkey PRIMARY KEY (stream, memory);
ALTER TABLE ONLY golden_schema_log.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (partition, log_offset);
ALTER TABLE ONLY golden_schema_log.heads
    ADD CONSTRAINT heads_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY golden_schema_log.identity
    ADD CONSTRAINT identity_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY golden_schema_log.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (package, name);
ALTER TABLE ONLY golden_schema_ops.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (kind, key);
ALTER TABLE ONLY golden_schema_ops.consumers
    ADD CONSTRAINT consumers_pkey PRIMARY KEY (name, store);
ALTER TABLE ONLY golden_schema_ops.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (key_id);
ALTER TABLE ONLY golden_schema_ops.llm_usage
    ADD CONSTRAINT llm_usage_pkey PRIMARY KEY (model);
ALTER TABLE ONLY golden_schema_ops.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (package, name);
CREATE INDEX briefings_due_at_idx ON golden_schema.briefings USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX briefings_input_streams_idx ON golden_schema.briefings USING gin (input_streams) WITH (fastupdate=off);
CREATE INDEX briefings_owner_idx ON golden_schema.briefings USING btree (owner);
CREATE INDEX briefings_owners_idx ON golden_schema.briefings USING gin (owners) WITH (fastupdate=off);
CREATE INDEX briefings_view_touched_at_idx ON golden_schema.briefings USING btree (view, touched_at DESC NULLS LAST);
CREATE INDEX memories_expires_at_idx ON golden_schema.memories USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX memories_indexed_model_idx ON golden_schema.memories USING btree (indexed_model) WHERE (indexed_model IS NOT NULL);
CREATE INDEX memories_left_idx ON golden_schema.memories USING btree ("left"(encode(sha256(decode(replace(session_id, '\'::text, '\\'::text), 'escape'::text)), 'hex'::text), 32) COLLATE "C") WHERE (session_id IS NOT NULL);
CREATE INDEX memories_memory_idx ON golden_schema.memories USING btree (memory);
CREATE INDEX memories_namespace_idx ON golden_schema.memories USING btree (namespace) WHERE (namespace IS NOT NULL);
CREATE INDEX memories_owner_created_at_memory_idx ON golden_schema.memories USING btree (owner, created_at, memory);
CREATE INDEX memories_owner_fingerprint_said_at_said_order_idx ON golden_schema.memories USING btree (owner, fingerprint, said_at, said_order) WHERE (fingerprint IS NOT NULL);
CREATE INDEX memories_owner_slot_said_at_said_order_idx ON golden_schema.memories USING btree (owner, slot, said_at, said_order) WHERE (slot IS NOT NULL);
CREATE INDEX memories_store_created_at_memory_idx ON golden_schema.memories USING btree (store, created_at, memory);
CREATE INDEX memories_stream_idx ON golden_schema.memories USING btree (stream) WHERE (indexed_key IS DISTINCT FROM body_key);
CREATE INDEX namespaces_owner_idx ON golden_schema.namespaces USING btree (owner) WHERE (owner IS NOT NULL);
CREATE INDEX namespaces_parent_idx ON golden_schema.namespaces USING btree (parent) WHERE (parent IS NOT NULL);
CREATE INDEX namespaces_store_id_idx ON golden_schema.namespaces USING btree (store, id) WHERE (parent IS NULL);
CREATE INDEX noted_requests_expires_at_idx ON golden_schema.noted_requests USING btree (expires_at);
CREATE INDEX sessions_expires_at_idx ON golden_schema.sessions USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX sessions_facts_due_at_idx ON golden_schema.sessions USING btree (facts_due_at) WHERE (facts_due_at IS NOT NULL);
CREATE INDEX sessions_indexed_model_idx ON golden_schema.sessions USING btree (indexed_model) WHERE (indexed_model IS NOT NULL);
CREATE INDEX sessions_owner_idx ON golden_schema.sessions USING btree (owner) WHERE (owner IS NOT NULL);
CREATE INDEX sessions_stream_idx ON golden_schema.sessions USING btree (stream) WHERE summary_due;
CREATE INDEX sessions_stream_idx1 ON golden_schema.sessions USING btree (stream) WHERE index_due;
CREATE INDEX stores_store_id_idx ON golden_schema.stores USING btree (store_id);
CREATE INDEX view_changes_due_at_idx ON golden_schema.view_changes USING btree (due_at);
CREATE INDEX views_store_idx ON golden_schema.views USING btree (store) WHERE (NOT deleted);
CREATE INDEX withdrawn_facts_owner_idx ON golden_schema.withdrawn_facts USING btree (owner);
CREATE INDEX keys_store_id_idx ON golden_schema_ops.keys USING btree (store_id);
ALTER TABLE ONLY golden_schema.memory_vectors
    ADD CONSTRAINT memory_vectors_stream_memory_fkey FOREIGN KEY (stream, memory) REFERENCES golden_schema.memories(stream, memory) ON DELETE CASCADE;
ALTER TABLE ONLY golden_schema.turn_vectors
    ADD CONSTRAINT turn_vectors_stream_seq_fkey FOREIGN KEY (stream, seq) REFERENCES golden_schema.turns(stream, seq) ON DELETE CASCADE;
