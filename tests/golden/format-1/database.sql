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
	('67761bd7323a7eb57cd80bc60b3a5141', '5c4f643485e291617e504ee1b25e4378', '036111d7d8a2678610e3f9c5a5c06177', '10a34730e82b3daa59201ca9108a888a', '', '', '', '0349ac8a9e6de253def92930f7b99c84', 21, '2027-01-03 03:45:00.257+00', NULL, NULL, false, '2027-01-03 03:45:01.05+00', 1, 7125292242753264200, 6, '2027-01-03 03:45:00.257+00', false, '{10a34730e82b3daa59201ca9108a888a}', '"[2027-01-03]\n- Allergic to all nuts.\n- I moved to Porto.\n- My cat is called Replaced.\n- My cat is called Deleted.\n- I work as a nurse.\n- Memory kept."', 'local', '{472bcedc34664ec88680fbee2e8aa774,77e4841fec8a2d2eb7d096edb525e304,7d8673315f8b8039a7db5a390b6d6917,1b1c64816219f9e68b539efbc3322898,6ab295e27a705ce2c62455187d2004dd,kept}', '{9786a3c6447430c901267e1d12838bfd,9786a3c6447430c901267e1d12838bfd,59b255b54ebc1b2733cb7ea7dfdeb38d,57acd820509de17965bfde2cc21ff7ce,59b255b54ebc1b2733cb7ea7dfdeb38d,9839769a52f03e39a81b863b7378a594}', '{7582473a73759e578af50d96be3beeae,d7719cbdb7b1bfcfbb9477ef3b403089,0966df7611244d501485737a0a8282d9,1a26816b79b5949052c8d8f59eecbee6,8d98948ab05e150bc4cabc6167ae0258,9839769a52f03e39a81b863b7378a594}', '{8510a26992deefe02f45a7ea2fe43fb2,77e4841fec8a2d2eb7d096edb525e304,7d8673315f8b8039a7db5a390b6d6917,1b1c64816219f9e68b539efbc3322898,6ab295e27a705ce2c62455187d2004dd,5d2c4735de336c56b1ec36a1cded5863}');
INSERT INTO golden_schema.checkpoints VALUES
	(1, '75b7b21e5f49d511e35f26b1745e2c96', 'postgres', 28, -1, NULL),
	(0, '75b7b21e5f49d511e35f26b1745e2c96', 'postgres', 23, 19, NULL);
INSERT INTO golden_schema.drops VALUES
	('98fb47867b1dd2bec0b7d62aabc07b3f'),
	('3c2d7ae1871b9bef31ee0b14b651040e'),
	('7af83c170cd32236559a5953e5469f61'),
	('171f66db7566b0576e169328182fc822'),
	('007f53e4771e0f05e10eb9d07ae47313');
INSERT INTO golden_schema.idempotency_keys VALUES
	(2, 'bd3435169a701c641b24ace3f8c8bfdc', 'a2d9a972e806a46c6086902f98c1480b'),
	(2, '9857a3ea8be8c757aa4658161b511d14', '861cfa906e064c9d8107772a3c338068');
INSERT INTO golden_schema.memories VALUES
	('9839769a52f03e39a81b863b7378a594', '9839769a52f03e39a81b863b7378a594', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', '9894793398ff6c5e7ce69952f3df5916', '5d2c4735de336c56b1ec36a1cded5863', 20, '2027-01-03 03:45:00.257+00', '2027-01-03 03:45:00.257+00', NULL, '{}', NULL, NULL, 'kept', 'ana', NULL, NULL, 'Memory kept.', 'semantic', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('57acd820509de17965bfde2cc21ff7ce', '1a26816b79b5949052c8d8f59eecbee6', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '1b1c64816219f9e68b539efbc3322898', 13, '2027-01-03 03:44:59.383+00', '2027-01-03 03:44:59.383+00', NULL, '{7067217b814791bf8cd1e98572cc85e6}', 1, 1, '1b1c64816219f9e68b539efbc3322898', 'ana', 'deleted', NULL, 'My cat is called Deleted.', 'semantic', '{}', NULL, '2027-01-03 03:44:59.136+00', '2c979bb8e566c1e2d0ee80edeee5135e', NULL, NULL, '20270103034459136000.0000000000000000001.00000', 'dcb3b4b34d1fba7c2540d04ed0ba08a7', 'local', NULL, NULL, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '0966df7611244d501485737a0a8282d9', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '7d8673315f8b8039a7db5a390b6d6917', 1, '2027-01-03 03:44:59.383+00', '2027-01-03 03:44:59.383+00', NULL, '{b52fb46ce1eaa2c79d92f0bc7b088983}', 1, 1, '7d8673315f8b8039a7db5a390b6d6917', 'ana', 'replaced', NULL, 'My cat is called Replaced.', 'semantic', '{}', NULL, '2027-01-03 03:44:59.08+00', '82ba37e4b16c572a05c3d08f3c613377', NULL, NULL, '20270103034459080000.0000000000000000001.00000', 'f507278eb5dd638d31f05d7ff9e17e2d', 'local', NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', '8f131942f5765018ed3616359e9bb078', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, 'e940c477cb46a07b01680047d81202b7', 8, '2027-01-03 03:44:58.413+00', '2027-01-03 03:44:58.413+00', NULL, '{a2d9a972e806a46c6086902f98c1480b}', 2, 2, 'e940c477cb46a07b01680047d81202b7', 'ana', 'trip', NULL, 'I live in Lisbon.', 'semantic', '{}', NULL, '2024-05-06 00:00:00+00', '2927d6d8e4146e2eeba848f4ffbcf176', '81991801f671cec268fcc1f17ae3380e', NULL, '20270103034457878000.0000000000000000002.00000', 'e43708e764d435281c8af51e1d4ee8ea', 'local', NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', 'd7719cbdb7b1bfcfbb9477ef3b403089', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '77e4841fec8a2d2eb7d096edb525e304', 8, '2027-01-03 03:44:58.413+00', '2027-01-03 03:44:58.413+00', NULL, '{f994dd40c05c6dde8c84dd1e93167087}', 7, 7, '77e4841fec8a2d2eb7d096edb525e304', 'ana', 'trip', NULL, 'I moved to Porto.', 'semantic', '{}', NULL, '2027-01-03 03:44:58.168+00', 'cada7c9f22564dd00fbbacac3f1415b2', '81991801f671cec268fcc1f17ae3380e', NULL, '20270103034458168000.0000000000000000007.00002', '8c4a4f0b2521e4667acad49c02935900', 'local', NULL, NULL, NULL),
	('9786a3c6447430c901267e1d12838bfd', '7582473a73759e578af50d96be3beeae', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '8510a26992deefe02f45a7ea2fe43fb2', 19, '2027-01-03 03:44:58.413+00', '2027-01-03 03:45:00.115+00', NULL, '{9561e3daa61f73f29c60906d435f3416}', 6, 6, '472bcedc34664ec88680fbee2e8aa774', 'ana', 'trip', NULL, 'Allergic to all nuts.', 'semantic', '{}', NULL, '2027-01-03 03:44:58.168+00', 'f6901aeac492548deacfb15a0cfd143a', '3dd430f393bfc0e619e88164e3be2f56', NULL, '20270103034458168000.0000000000000000006.00001', NULL, NULL, '{"producer": "local", "sessionId": "trip"}', NULL, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '8d98948ab05e150bc4cabc6167ae0258', '5c4f643485e291617e504ee1b25e4378', '10a34730e82b3daa59201ca9108a888a', NULL, '6ab295e27a705ce2c62455187d2004dd', 4, '2027-01-03 03:44:59.835+00', '2027-01-03 03:44:59.835+00', NULL, '{861cfa906e064c9d8107772a3c338068}', 2, 2, '6ab295e27a705ce2c62455187d2004dd', 'ana', 'replaced', NULL, 'I work as a nurse.', 'semantic', '{}', NULL, '2027-01-03 03:44:59.503+00', '18eb5e54689b0da0e47c86c604bd2d09', '116bd7f8ace039652a47297800d1e004', NULL, '20270103034459503000.0000000000000000002.00000', 'f49c0f32a77d6a49cd7cab290a075c74', 'local', NULL, NULL, NULL);
INSERT INTO golden_schema.memory_changes VALUES
	('fad25793c717b9ce736f4ce13ba1fe1f', '9839769a52f03e39a81b863b7378a594', '5d2c4735de336c56b1ec36a1cded5863', true),
	('6fcf032e9ef47663810e87c8e8ee08e2', '852af00747f6ef48d77e54b5c8ffef9b', '000d147026c21227ca59c93bb1b7e194', true);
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
	('29abaa1d016e26de4dc50123bcc3e17b', '7e32e49946e5090817896f5fbbe5011a', '5c4f643485e291617e504ee1b25e4378', NULL, NULL, '{29abaa1d016e26de4dc50123bcc3e17b}', '4955e9e63b7075e319970365090dbe5b', false, 1, '2027-01-03 03:44:59.936+00', '2027-01-03 03:44:59.936+00', '29abaa1d016e26de4dc50123bcc3e17b', 5, 'team', NULL),
	('9894793398ff6c5e7ce69952f3df5916', '7e32e49946e5090817896f5fbbe5011a', '5c4f643485e291617e504ee1b25e4378', NULL, '29abaa1d016e26de4dc50123bcc3e17b', '{29abaa1d016e26de4dc50123bcc3e17b,9894793398ff6c5e7ce69952f3df5916}', 'e28407fda4925ecfe8aa9c16849b7989', false, 2, '2027-01-03 03:44:59.936+00', '2027-01-03 03:45:00.021+00', '5f65895347382f78aa4824c1f8065fa7', 6, 'trips', NULL);
INSERT INTO golden_schema.noted_requests VALUES
	('de2b9bb538b73ad34674558a83cc239d', '5c4f643485e291617e504ee1b25e4378', 'e414d9c13905652f6453a0f8cb1395b3', 9, '2027-01-04 03:45:00.203+00', '81d88b667539ac396a7b639e6634ea50');
INSERT INTO golden_schema.outcomes VALUES
	('e44df44db0e04246a49af89518652840', 0, 2, 'repeat', '{"97fbe9d2a8221e16cd13b5ed93cda8c6":["a2d9a972e806a46c6086902f98c1480b",2]}'),
	('8acf62a8f3edc0922412d7d487e27699', 0, 3, NULL, '{"ab4e0ab1b3b22bc76e9fd7f7a831f303":["a2d9a972e806a46c6086902f98c1480b",2]}'),
	('2931b85931bee2dc8ddc8f947d2f468f', 0, 4, 'owner', 'null'),
	('b0eb2978d776d870c5ea908e8d992fbe', 0, 9, NULL, '["43b4a059ffb8282801d563aa695b0a9b"]'),
	('8510a26992deefe02f45a7ea2fe43fb2', 0, 19, NULL, '"472bcedc34664ec88680fbee2e8aa774"');
INSERT INTO golden_schema.purges VALUES
	(0, 3, 'ab4e0ab1b3b22bc76e9fd7f7a831f303'),
	(1, 14, '87ccaa730a25a7ac4b9cece022f16458');
INSERT INTO golden_schema.sessions VALUES
	('270959fd328ceeaad593b1c9ad5c0395', 'a83d63fb2ceb8836b00ed92b55303e01', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('57acd820509de17965bfde2cc21ff7ce', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('8c10a90e9d5df289c793ef6a72700488', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('c237ce0eb28c875c3c2bebec9085d78d', '5c4f643485e291617e504ee1b25e4378', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, DEFAULT, true, 0, NULL),
	('9786a3c6447430c901267e1d12838bfd', '5c4f643485e291617e504ee1b25e4378', true, '10a34730e82b3daa59201ca9108a888a', NULL, 'default', 'trip', 'ana', NULL, 'b0eb2978d776d870c5ea908e8d992fbe', 9, '2027-01-03 03:44:57.878+00', '2027-01-03 03:44:58.168+00', '0940f5591a29fbd2b4a8297c908aadb9', 'b0eb2978d776d870c5ea908e8d992fbe', 8, 1, 7, NULL, NULL, NULL, 4, 2, 6, 6, 8, NULL, DEFAULT, true, 0, NULL),
	('59b255b54ebc1b2733cb7ea7dfdeb38d', '5c4f643485e291617e504ee1b25e4378', true, '10a34730e82b3daa59201ca9108a888a', NULL, 'default', 'replaced', 'ana', NULL, '007f53e4771e0f05e10eb9d07ae47313', 2, '2027-01-03 03:44:59.08+00', '2027-01-03 03:44:59.503+00', '007f53e4771e0f05e10eb9d07ae47313', '007f53e4771e0f05e10eb9d07ae47313', 2, NULL, 1, NULL, NULL, NULL, 4, 2, 0, 0, 2, NULL, DEFAULT, true, 0, NULL);
INSERT INTO golden_schema.stores VALUES
	('5c4f643485e291617e504ee1b25e4378', 'c1902051ced7be22cbf1f72a3a4793d9', 0, '2027-01-03 03:44:57.3+00', '2027-01-03 03:44:57.3+00', 'default', '{"sessionTtl":null,"memoryTtl":null,"summarize":true,"summaryThreshold":4,"summaryRetain":2,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}'),
	('a83d63fb2ceb8836b00ed92b55303e01', '726e1e55a1c18ae33156f3a25171361f', 24, '2027-01-03 03:45:01.448+00', '2027-01-03 03:45:01.448+00', 'brief', '{"sessionTtl":"PT1S","memoryTtl":"PT1S","summarize":true,"summaryThreshold":80,"summaryRetain":50,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}');
INSERT INTO golden_schema.summaries VALUES
	('9786a3c6447430c901267e1d12838bfd', '011bd9437213dd5ad21cae6dc90ae3ed', 7, 6, '9561e3daa61f73f29c60906d435f3416', '2027-01-03 03:44:58.412+00', '2027-01-03 03:44:58.412+00', '[2024-05-06]
user: I live in Lisbon.
[2027-01-03]
assistant: Noted: café ☕
user: I am allergic to peanuts.', 'local');
INSERT INTO golden_schema.turns VALUES
	(1, 1, '2027-01-03 03:44:57.878+00', '2027-01-03 03:44:57.878+00', '9786a3c6447430c901267e1d12838bfd', '6e14ec7951740eae6366086a415f702d', 'system', NULL, 'Be brief.', NULL, NULL),
	(2, 1, '2027-01-03 03:44:57.878+00', '2024-05-06 00:00:00+00', '9786a3c6447430c901267e1d12838bfd', 'a2d9a972e806a46c6086902f98c1480b', 'user', NULL, 'I live in Lisbon.', NULL, NULL),
	(3, 3, '2027-01-03 03:44:58.013+00', '2027-01-03 03:44:58.013+00', '9786a3c6447430c901267e1d12838bfd', '1d9b45d57cd93a553e65c85da58a7e7a', 'assistant', NULL, 'Noted: café ☕', NULL, '{"model":"m"}'),
	(4, 5, '2027-01-03 03:44:58.121+00', '2027-01-03 03:44:58.121+00', '9786a3c6447430c901267e1d12838bfd', '78a73657ea7127d439fdee2f9b2928db', 'assistant', NULL, '', '{"toolCalls":[{"id":"c1","name":"weather"}]}', NULL),
	(5, 5, '2027-01-03 03:44:58.121+00', '2027-01-03 03:44:58.121+00', '9786a3c6447430c901267e1d12838bfd', '3aae2e6c0f8a5a0e1498f0a44bafbd5e', 'tool', NULL, 'Sunny', '{"toolCallId":"c1"}', NULL),
	(6, 6, '2027-01-03 03:44:58.168+00', '2027-01-03 03:44:58.168+00', '9786a3c6447430c901267e1d12838bfd', '9561e3daa61f73f29c60906d435f3416', 'user', NULL, 'I am allergic to peanuts.', '{"parts":[{"text":"I am allergic to peanuts."},{"type":"image_url","image_url":{"url":"https://a.example"}}]}', NULL),
	(7, 6, '2027-01-03 03:44:58.168+00', '2027-01-03 03:44:58.168+00', '9786a3c6447430c901267e1d12838bfd', 'f994dd40c05c6dde8c84dd1e93167087', 'user', NULL, 'I moved to Porto.', NULL, NULL),
	(2, 2, '2027-01-03 03:44:59.503+00', '2027-01-03 03:44:59.503+00', '59b255b54ebc1b2733cb7ea7dfdeb38d', '861cfa906e064c9d8107772a3c338068', 'user', NULL, 'I work as a nurse.', NULL, NULL);
INSERT INTO golden_schema.view_changes VALUES
	('5c4f643485e291617e504ee1b25e4378', '036111d7d8a2678610e3f9c5a5c06177', '-infinity', '383f40db-92e7-4002-8092-936903dab34d'),
	('5c4f643485e291617e504ee1b25e4378', 'a52744952f349873ac87ea1a49d14189', '-infinity', '26bb608a-e186-47a0-8a93-4c553f2b173c'),
	('5c4f643485e291617e504ee1b25e4378', '57acd820509de17965bfde2cc21ff7ce', '-infinity', 'b11e349f-1227-4726-94f9-e6445d3133f2'),
	('5c4f643485e291617e504ee1b25e4378', '8c10a90e9d5df289c793ef6a72700488', '-infinity', 'fee0fc30-de92-4f99-bdbc-f0c17c857a74'),
	('5c4f643485e291617e504ee1b25e4378', 'c237ce0eb28c875c3c2bebec9085d78d', '-infinity', '6e66efc5-1964-42d5-93a1-7cd21f2687cf'),
	('5c4f643485e291617e504ee1b25e4378', '59b255b54ebc1b2733cb7ea7dfdeb38d', '-infinity', '14c18433-ecab-4aea-bdcc-a2d131764273'),
	('5c4f643485e291617e504ee1b25e4378', '852af00747f6ef48d77e54b5c8ffef9b', '-infinity', '5a4a95e0-7ea8-429f-8043-4c2bb05780f6'),
	('5c4f643485e291617e504ee1b25e4378', '036111d7d8a2678610e3f9c5a5c06177', '-infinity', '5e87c172-4e95-4b3f-903a-ed18adadf6b3'),
	('5c4f643485e291617e504ee1b25e4378', 'a52744952f349873ac87ea1a49d14189', '-infinity', '327127bb-3d4d-488f-87a3-ce2081c2b725'),
	('5c4f643485e291617e504ee1b25e4378', '67761bd7323a7eb57cd80bc60b3a5141', '-infinity', '6baa6815-e397-4b72-86ac-aa3bc0962883'),
	('5c4f643485e291617e504ee1b25e4378', '36304d339e0da31ca702a2dca9efb82a', '-infinity', '3706e1fe-8b00-40bf-bcc4-3c7482d9d30b'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', 'cc67e8d2-a160-429f-b477-698db7c86f20'),
	('5c4f643485e291617e504ee1b25e4378', '57acd820509de17965bfde2cc21ff7ce', '-infinity', '03162bb4-54b0-48ae-9a4c-e0753b15c882'),
	('5c4f643485e291617e504ee1b25e4378', '8c10a90e9d5df289c793ef6a72700488', '-infinity', 'fe5214b0-24d1-4030-b1a2-e1ac0a09793d'),
	('5c4f643485e291617e504ee1b25e4378', 'c237ce0eb28c875c3c2bebec9085d78d', '-infinity', 'b33ae04d-c8fb-4458-95c6-0796dc441c10'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', '36720b58-112e-4542-a71a-506ed69b013e'),
	('5c4f643485e291617e504ee1b25e4378', 'a52744952f349873ac87ea1a49d14189', '-infinity', '24ec5651-57dd-4223-b6a0-70eaf4b3ca11'),
	('5c4f643485e291617e504ee1b25e4378', '9786a3c6447430c901267e1d12838bfd', '-infinity', 'c92f3e49-0dd7-4ce3-a53e-445b92cd82f7'),
	('5c4f643485e291617e504ee1b25e4378', '59b255b54ebc1b2733cb7ea7dfdeb38d', '-infinity', '84b18ad7-ab3d-4de2-bf91-0d46d3a4d119');
INSERT INTO golden_schema.views VALUES
	('036111d7d8a2678610e3f9c5a5c06177', '5c4f643485e291617e504ee1b25e4378', '0364a9307b9219986caafaced1364d41', 13, 1, true, false, NULL, '2027-01-03 03:45:00.425+00', '2027-01-03 03:45:00.425+00', 'default', 'sv_962994aab6864e121b273ae8843caacc', '{"name":"kept","output":{"format":"TEXT"},"refreshPolicy":{"mode":"MANUAL"},"groupBy":["ownerId"]}'),
	('a52744952f349873ac87ea1a49d14189', '5c4f643485e291617e504ee1b25e4378', '87ccaa730a25a7ac4b9cece022f16458', 14, 1, false, true, NULL, '2027-01-03 03:45:00.461+00', '2027-01-03 03:45:00.461+00', NULL, NULL, NULL);
INSERT INTO golden_schema.withdrawn_facts VALUES
	('9786a3c6447430c901267e1d12838bfd', '7582473a73759e578af50d96be3beeae', '10a34730e82b3daa59201ca9108a888a', '{9561e3daa61f73f29c60906d435f3416}', 6, '85f457c8917986383e172f6b7ac2479a', 19, '550224852711cc66f2b2f63e01a4c028');
INSERT INTO golden_schema_log.events VALUES
	(0, 0, '{"type":"store.configured","version":1,"id":"c1902051ced7be22cbf1f72a3a4793d9","stream":"5c4f643485e291617e504ee1b25e4378","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:57.300000Z"}', '{"c1902051ced7be22cbf1f72a3a4793d9":{"kind":"store","storeId":"default","settings":{"sessionTtl":null,"memoryTtl":null,"summarize":true,"summaryThreshold":4,"summaryRetain":2,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}}}'),
	(1, 0, '{"type":"turns.appended","version":1,"id":"0a2189c641d93c97da19a6cc9f4cc43c","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:57.878000Z","turns":[{"id":"6e14ec7951740eae6366086a415f702d","role":"system","characters":9},{"id":"a2d9a972e806a46c6086902f98c1480b","role":"user","characters":17,"key":"bd3435169a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{"6e14ec7951740eae6366086a415f702d":{"kind":"turn","storeId":"default","sessionId":"trip","ownerId":"ana","eventId":"6e14ec7951740eae6366086a415f702d","role":"system","content":"Be brief.","createdAt":"2027-01-03T03:44:57.878000Z"},"a2d9a972e806a46c6086902f98c1480b":{"kind":"turn","storeId":"default","sessionId":"trip","ownerId":"ana","eventId":"a2d9a972e806a46c6086902f98c1480b","role":"user","content":"I live in Lisbon.","createdAt":"2024-05-06T00:00:00Z"}}'),
	(2, 0, '{"type":"turns.appended","version":1,"id":"e44df44db0e04246a49af89518652840","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:57.963000Z","turns":[{"id":"97fbe9d2a8221e16cd13b5ed93cda8c6","role":"user","characters":17,"key":"bd3435169a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{}'),
	(3, 0, '{"type":"turns.appended","version":1,"id":"8acf62a8f3edc0922412d7d487e27699","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.013000Z","turns":[{"id":"ab4e0ab1b3b22bc76e9fd7f7a831f303","role":"user","characters":17,"key":"bd3435169a701c641b24ace3f8c8bfdc","createdAt":"2024-05-06T00:00:00Z"},{"id":"1d9b45d57cd93a553e65c85da58a7e7a","role":"assistant","characters":13}],"policy":{"summarizeAt":4,"summaryRetains":2}}', '{"1d9b45d57cd93a553e65c85da58a7e7a":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"1d9b45d57cd93a553e65c85da58a7e7a","role":"assistant","content":"Noted: café ☕","createdAt":"2027-01-03T03:44:58.013000Z","metadata":{"model":"m"}}}'),
	(4, 0, '{"type":"turns.appended","version":1,"id":"2931b85931bee2dc8ddc8f947d2f468f","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.057000Z","turns":[{"id":"5dedf0d1903232c3adbc9b3c0a97af5b","role":"user","characters":8}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"491eb74f8bc16983402dfa2b7a61c550","ownerRequired":true,"allOrNone":true}', '{}'),
	(5, 0, '{"type":"turns.appended","version":1,"id":"d171667be87cb825657886a8dd2f9fa5","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.121000Z","turns":[{"id":"78a73657ea7127d439fdee2f9b2928db","role":"assistant","characters":0},{"id":"3aae2e6c0f8a5a0e1498f0a44bafbd5e","role":"tool","characters":5}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{"78a73657ea7127d439fdee2f9b2928db":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"78a73657ea7127d439fdee2f9b2928db","role":"assistant","content":"","createdAt":"2027-01-03T03:44:58.121000Z","toolCalls":[{"id":"c1","name":"weather"}]},"3aae2e6c0f8a5a0e1498f0a44bafbd5e":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"3aae2e6c0f8a5a0e1498f0a44bafbd5e","role":"tool","content":"Sunny","createdAt":"2027-01-03T03:44:58.121000Z","toolCallId":"c1"}}'),
	(6, 0, '{"type":"turns.appended","version":1,"id":"0940f5591a29fbd2b4a8297c908aadb9","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.168000Z","turns":[{"id":"9561e3daa61f73f29c60906d435f3416","role":"user","characters":25},{"id":"f994dd40c05c6dde8c84dd1e93167087","role":"user","characters":17},{"id":"43b4a059ffb8282801d563aa695b0a9b","role":"user","characters":7}],"policy":{"summarizeAt":4,"summaryRetains":2},"allOrNone":true}', '{"9561e3daa61f73f29c60906d435f3416":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"9561e3daa61f73f29c60906d435f3416","role":"user","content":[{"text":"I am allergic to peanuts."},{"type":"image_url","image_url":{"url":"https://a.example"}}],"createdAt":"2027-01-03T03:44:58.168000Z"},"f994dd40c05c6dde8c84dd1e93167087":{"kind":"turn","storeId":"default","sessionId":"trip","eventId":"f994dd40c05c6dde8c84dd1e93167087","role":"user","content":"I moved to Porto.","createdAt":"2027-01-03T03:44:58.168000Z"}}'),
	(7, 0, '{"type":"summary.written","version":1,"id":"011bd9437213dd5ad21cae6dc90ae3ed","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.412000Z","revision":"0a2189c641d93c97da19a6cc9f4cc43c","after":0,"through":6,"throughId":"9561e3daa61f73f29c60906d435f3416","turns":6}', '{"011bd9437213dd5ad21cae6dc90ae3ed":{"kind":"summary","storeId":"default","sessionId":"trip","text":"[2024-05-06]\nuser: I live in Lisbon.\n[2027-01-03]\nassistant: Noted: café ☕\nuser: I am allergic to peanuts.","producer":"local"}}'),
	(8, 0, '{"type":"facts.extracted","version":1,"id":"62cd4ea1d862b992019ccd8b9c714c25","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.413000Z","revision":"0a2189c641d93c97da19a6cc9f4cc43c","after":0,"through":8,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"e940c477cb46a07b01680047d81202b7","memory":"8f131942f5765018ed3616359e9bb078","cites":["a2d9a972e806a46c6086902f98c1480b"],"readFrom":2,"readThrough":2},{"id":"472bcedc34664ec88680fbee2e8aa774","memory":"7582473a73759e578af50d96be3beeae","cites":["9561e3daa61f73f29c60906d435f3416"],"readFrom":6,"readThrough":6},{"id":"77e4841fec8a2d2eb7d096edb525e304","memory":"d7719cbdb7b1bfcfbb9477ef3b403089","cites":["f994dd40c05c6dde8c84dd1e93167087"],"readFrom":7,"readThrough":7}]}', '{"e940c477cb46a07b01680047d81202b7":{"kind":"fact","storeId":"default","sessionId":"trip","ownerId":"ana","memoryId":"e940c477cb46a07b01680047d81202b7","text":"I live in Lisbon.","fingerprint":"2927d6d8e4146e2eeba848f4ffbcf176","saidAt":"2024-05-06T00:00:00Z","producer":"local","saidOrder":"20270103034457878000.0000000000000000002.00000","source":"e43708e764d435281c8af51e1d4ee8ea","slot":"81991801f671cec268fcc1f17ae3380e"},"77e4841fec8a2d2eb7d096edb525e304":{"kind":"fact","storeId":"default","sessionId":"trip","ownerId":"ana","memoryId":"77e4841fec8a2d2eb7d096edb525e304","text":"I moved to Porto.","fingerprint":"cada7c9f22564dd00fbbacac3f1415b2","saidAt":"2027-01-03T03:44:58.168000Z","producer":"local","saidOrder":"20270103034458168000.0000000000000000007.00002","source":"8c4a4f0b2521e4667acad49c02935900","slot":"81991801f671cec268fcc1f17ae3380e"}}'),
	(9, 0, '{"type":"turns.erased","version":1,"id":"b0eb2978d776d870c5ea908e8d992fbe","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:58.968000Z","owner":"10a34730e82b3daa59201ca9108a888a","last":1}', '{"b0eb2978d776d870c5ea908e8d992fbe":{"kind":"session","storeId":"default","sessionId":"trip","ownerId":"ana"}}'),
	(10, 0, '{"type":"turns.appended","version":1,"id":"b5bc8abc62bab53767452c1f3db2d421","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.136000Z","turns":[{"id":"7067217b814791bf8cd1e98572cc85e6","role":"user","characters":25}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(11, 0, '{"type":"turns.appended","version":1,"id":"261b0de7e7b7fcc11bba6787cb843aab","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.188000Z","turns":[{"id":"564258691d8964b198deba4297fbd52e","role":"user","characters":27}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(12, 0, '{"type":"turns.appended","version":1,"id":"58f33139838889b5ff819359998b4e8c","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.230000Z","turns":[{"id":"2ff5102eaf5876fbfc05b56a426be18c","role":"user","characters":24}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"491eb74f8bc16983402dfa2b7a61c550","ownerRequired":true,"allOrNone":true}', '{}'),
	(13, 0, '{"type":"facts.extracted","version":1,"id":"7767a21b805c03cfc8c8dac0b066ed9b","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.383000Z","revision":"b5bc8abc62bab53767452c1f3db2d421","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"1b1c64816219f9e68b539efbc3322898","memory":"1a26816b79b5949052c8d8f59eecbee6","cites":["7067217b814791bf8cd1e98572cc85e6"],"readFrom":1,"readThrough":1}]}', '{"1b1c64816219f9e68b539efbc3322898":{"kind":"fact","storeId":"default","sessionId":"deleted","ownerId":"ana","memoryId":"1b1c64816219f9e68b539efbc3322898","text":"My cat is called Deleted.","fingerprint":"2c979bb8e566c1e2d0ee80edeee5135e","saidAt":"2027-01-03T03:44:59.136000Z","producer":"local","saidOrder":"20270103034459136000.0000000000000000001.00000","source":"dcb3b4b34d1fba7c2540d04ed0ba08a7"}}'),
	(14, 0, '{"type":"facts.extracted","version":1,"id":"650aad01e667a1aab26ced8e2435de5d","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.383000Z","revision":"261b0de7e7b7fcc11bba6787cb843aab","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"1db9374ee6a2ed2f97ca9f2f48cb7fb3","memory":"ea03afe0196cfa793b166f33f5b44e8d","cites":["564258691d8964b198deba4297fbd52e"],"readFrom":1,"readThrough":1}]}', '{}'),
	(15, 0, '{"type":"facts.extracted","version":1,"id":"f45ef3b2f769581be9c0dfb602361c80","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.383000Z","revision":"58f33139838889b5ff819359998b4e8c","after":0,"through":1,"owner":"491eb74f8bc16983402dfa2b7a61c550","facts":[{"id":"8b590d6127b28824ddcaab7d84ca7da1","memory":"4f3fbd6ef99ed8ed3d56092c89aa7ba5","cites":["2ff5102eaf5876fbfc05b56a426be18c"],"readFrom":1,"readThrough":1}]}', '{}'),
	(16, 0, '{"type":"session.deleted","version":1,"id":"3c2d7ae1871b9bef31ee0b14b651040e","stream":"57acd820509de17965bfde2cc21ff7ce","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.542000Z"}', '{}'),
	(17, 0, '{"type":"session.deleted","version":1,"id":"7af83c170cd32236559a5953e5469f61","stream":"8c10a90e9d5df289c793ef6a72700488","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.594000Z","forget":true}', '{}'),
	(18, 0, '{"type":"owner.erased","version":1,"id":"171f66db7566b0576e169328182fc822","stream":"c237ce0eb28c875c3c2bebec9085d78d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.620000Z","owner":"491eb74f8bc16983402dfa2b7a61c550"}', '{}'),
	(19, 0, '{"type":"memory.written","version":1,"id":"8510a26992deefe02f45a7ea2fe43fb2","stream":"9786a3c6447430c901267e1d12838bfd","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.115000Z","memory":"7582473a73759e578af50d96be3beeae","owner":"10a34730e82b3daa59201ca9108a888a","previous":"472bcedc34664ec88680fbee2e8aa774"}', '{"8510a26992deefe02f45a7ea2fe43fb2":{"kind":"memory","storeId":"default","memoryId":"472bcedc34664ec88680fbee2e8aa774","ownerId":"ana","text":"Allergic to all nuts.","memoryType":"semantic","sessionId":"trip","origin":{"sessionId":"trip","producer":"local"},"fingerprint":"f6901aeac492548deacfb15a0cfd143a","slot":"3dd430f393bfc0e619e88164e3be2f56","saidAt":"2027-01-03T03:44:58.168000Z","saidOrder":"20270103034458168000.0000000000000000006.00001"},"85f457c8917986383e172f6b7ac2479a":{"kind":"withdrawal","source":"550224852711cc66f2b2f63e01a4c028"}}'),
	(20, 0, '{"type":"memory.written","version":1,"id":"5d2c4735de336c56b1ec36a1cded5863","stream":"9839769a52f03e39a81b863b7378a594","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.257000Z","memory":"9839769a52f03e39a81b863b7378a594","key":"fad25793c717b9ce736f4ce13ba1fe1f","owner":"10a34730e82b3daa59201ca9108a888a","namespace":"9894793398ff6c5e7ce69952f3df5916","mustBeNew":true}', '{"5d2c4735de336c56b1ec36a1cded5863":{"kind":"memory","storeId":"default","memoryId":"kept","ownerId":"ana","text":"Memory kept.","memoryType":"semantic"}}'),
	(21, 0, '{"type":"memory.written","version":1,"id":"aa1516aefba46dbc417935257ac03033","stream":"c228ab544890741b9f6d553c58b12f79","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T03:45:01.626000Z","memory":"c228ab544890741b9f6d553c58b12f79","owner":"93b4c610720bcd2de7491c1e4a6485c1","expiresAt":"2027-01-03T03:45:02.614000Z"}', '{}'),
	(22, 0, '{"type":"memories.expired","version":1,"id":"f345a360d93d3cccfb6c4bbde5056d9c","stream":"c228ab544890741b9f6d553c58b12f79","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T03:45:02.726000Z"}', '{}'),
	(0, 1, '{"type":"turns.appended","version":1,"id":"53795b47ae5a823830789252de58d213","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.080000Z","turns":[{"id":"b52fb46ce1eaa2c79d92f0bc7b088983","role":"user","characters":26}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","ownerRequired":true,"allOrNone":true}', '{}'),
	(1, 1, '{"type":"facts.extracted","version":1,"id":"e571ef383fc8a7c939ab406a0e03307f","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.383000Z","revision":"53795b47ae5a823830789252de58d213","after":0,"through":1,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"7d8673315f8b8039a7db5a390b6d6917","memory":"0966df7611244d501485737a0a8282d9","cites":["b52fb46ce1eaa2c79d92f0bc7b088983"],"readFrom":1,"readThrough":1}]}', '{"7d8673315f8b8039a7db5a390b6d6917":{"kind":"fact","storeId":"default","sessionId":"replaced","ownerId":"ana","memoryId":"7d8673315f8b8039a7db5a390b6d6917","text":"My cat is called Replaced.","fingerprint":"82ba37e4b16c572a05c3d08f3c613377","saidAt":"2027-01-03T03:44:59.080000Z","producer":"local","saidOrder":"20270103034459080000.0000000000000000001.00000","source":"f507278eb5dd638d31f05d7ff9e17e2d"}}'),
	(2, 1, '{"type":"turns.replaced","version":1,"id":"007f53e4771e0f05e10eb9d07ae47313","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.503000Z","turns":[{"id":"861cfa906e064c9d8107772a3c338068","role":"user","characters":18}],"policy":{"summarizeAt":4,"summaryRetains":2},"owner":"10a34730e82b3daa59201ca9108a888a","key":"9857a3ea8be8c757aa4658161b511d14"}', '{"861cfa906e064c9d8107772a3c338068":{"kind":"turn","storeId":"default","sessionId":"replaced","ownerId":"ana","eventId":"861cfa906e064c9d8107772a3c338068","role":"user","content":"I work as a nurse.","createdAt":"2027-01-03T03:44:59.503000Z"},"007f53e4771e0f05e10eb9d07ae47313":{"kind":"session","storeId":"default","sessionId":"replaced","ownerId":"ana"}}'),
	(3, 1, '{"type":"extraction.reset","version":1,"id":"f8c1c0cfa5c98cd99eb34bddd2b21b9f","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.685000Z"}', '{}'),
	(4, 1, '{"type":"facts.extracted","version":1,"id":"949e1ceb2026f00e4d4346734c9677c8","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.835000Z","revision":"007f53e4771e0f05e10eb9d07ae47313","after":0,"through":2,"owner":"10a34730e82b3daa59201ca9108a888a","facts":[{"id":"6ab295e27a705ce2c62455187d2004dd","memory":"8d98948ab05e150bc4cabc6167ae0258","cites":["861cfa906e064c9d8107772a3c338068"],"readFrom":2,"readThrough":2}]}', '{"6ab295e27a705ce2c62455187d2004dd":{"kind":"fact","storeId":"default","sessionId":"replaced","ownerId":"ana","memoryId":"6ab295e27a705ce2c62455187d2004dd","text":"I work as a nurse.","fingerprint":"18eb5e54689b0da0e47c86c604bd2d09","saidAt":"2027-01-03T03:44:59.503000Z","producer":"local","saidOrder":"20270103034459503000.0000000000000000002.00000","source":"f49c0f32a77d6a49cd7cab290a075c74","slot":"116bd7f8ace039652a47297800d1e004"}}'),
	(5, 1, '{"type":"namespaces.created","version":1,"id":"59e58d4cc125f642a4e3d6df5073dfb8","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:44:59.936000Z","chain":[{"id":"29abaa1d016e26de4dc50123bcc3e17b","name":"4955e9e63b7075e319970365090dbe5b"},{"id":"9894793398ff6c5e7ce69952f3df5916","name":"fc0cd8e18bd914e0897e877fea43f0b0"}]}', '{"29abaa1d016e26de4dc50123bcc3e17b":{"kind":"namespace","storeId":"default","namespaceId":"29abaa1d016e26de4dc50123bcc3e17b","name":"team"}}'),
	(6, 1, '{"type":"namespace.changed","version":1,"id":"5f65895347382f78aa4824c1f8065fa7","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.021000Z","namespace":"9894793398ff6c5e7ce69952f3df5916","name":"e28407fda4925ecfe8aa9c16849b7989"}', '{"5f65895347382f78aa4824c1f8065fa7":{"kind":"namespace","storeId":"default","namespaceId":"9894793398ff6c5e7ce69952f3df5916","name":"trips"}}'),
	(7, 1, '{"type":"namespaces.created","version":1,"id":"ab369b024b57cb21fee306c5d1af7e8e","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.042000Z","chain":[{"id":"6c9133b2625ec4de0fe77e3f1c292949","name":"fc8f25b764469287bb8532e66985d242"}]}', '{}'),
	(8, 1, '{"type":"namespace.deleted","version":1,"id":"7a9bf092ab62a1ff701ea7fda77544f7","stream":"7e32e49946e5090817896f5fbbe5011a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.078000Z","namespace":"6c9133b2625ec4de0fe77e3f1c292949"}', '{}'),
	(9, 1, '{"type":"request.noted","version":1,"id":"e414d9c13905652f6453a0f8cb1395b3","stream":"de2b9bb538b73ad34674558a83cc239d","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.203000Z","expiresAt":"2027-01-04T03:45:00.203000Z"}', '{"e414d9c13905652f6453a0f8cb1395b3":{"kind":"request","digest":"81d88b667539ac396a7b639e6634ea50"}}'),
	(10, 1, '{"type":"memory.written","version":1,"id":"000d147026c21227ca59c93bb1b7e194","stream":"852af00747f6ef48d77e54b5c8ffef9b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.257000Z","memory":"852af00747f6ef48d77e54b5c8ffef9b","key":"6fcf032e9ef47663810e87c8e8ee08e2","owner":"10a34730e82b3daa59201ca9108a888a","namespace":"9894793398ff6c5e7ce69952f3df5916","mustBeNew":true}', '{}'),
	(11, 1, '{"type":"memory.erased","version":1,"id":"b8643874749468e02e1a24fbf403070e","stream":"852af00747f6ef48d77e54b5c8ffef9b","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.297000Z","memory":"852af00747f6ef48d77e54b5c8ffef9b"}', '{}'),
	(12, 1, '{"type":"request.expired","version":1,"id":"ba595c5f8e7194ac449f621abab16703","stream":"a087e4bdf506077f0046356c26bf0bda","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.340000Z"}', '{}'),
	(13, 1, '{"type":"view.defined","version":1,"id":"0364a9307b9219986caafaced1364d41","stream":"036111d7d8a2678610e3f9c5a5c06177","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.425000Z","definitionVersion":1,"active":true}', '{"0364a9307b9219986caafaced1364d41":{"kind":"view","storeId":"default","viewId":"sv_962994aab6864e121b273ae8843caacc","definition":{"name":"kept","output":{"format":"TEXT"},"refreshPolicy":{"mode":"MANUAL"},"groupBy":["ownerId"]}}}'),
	(14, 1, '{"type":"view.defined","version":1,"id":"87ccaa730a25a7ac4b9cece022f16458","stream":"a52744952f349873ac87ea1a49d14189","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.461000Z","definitionVersion":1,"active":true}', '{}'),
	(15, 1, '{"type":"view.refresh-requested","version":1,"id":"7c58c597bfb6c5c6aa896691017a5edf","stream":"036111d7d8a2678610e3f9c5a5c06177","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.540000Z"}', '{}'),
	(16, 1, '{"type":"view.refresh-requested","version":1,"id":"764ca752f886c276a2e4ab774bbe26b6","stream":"a52744952f349873ac87ea1a49d14189","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.618000Z"}', '{}'),
	(17, 1, '{"type":"briefing.requested","version":1,"id":"3b227150eca8d09253491426cc29bcd6","stream":"67761bd7323a7eb57cd80bc60b3a5141","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.770000Z","view":"036111d7d8a2678610e3f9c5a5c06177","group":{"owner":"10a34730e82b3daa59201ca9108a888a"},"touchedAt":"2027-01-03T03:45:00.257000Z","asked":true}', '{}'),
	(18, 1, '{"type":"view.refresh-planned","version":1,"id":"d1f56052421827d19e8634cdfaf86ce3","stream":"036111d7d8a2678610e3f9c5a5c06177","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.825000Z","refresh":"7c58c597bfb6c5c6aa896691017a5edf"}', '{}'),
	(19, 1, '{"type":"briefing.requested","version":1,"id":"8712dccc8f72beab1774475dca49e87b","stream":"36304d339e0da31ca702a2dca9efb82a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:00.926000Z","view":"a52744952f349873ac87ea1a49d14189","group":{"owner":"10a34730e82b3daa59201ca9108a888a"},"touchedAt":"2027-01-03T03:45:00.257000Z","asked":true}', '{}'),
	(20, 1, '{"type":"view.refresh-planned","version":1,"id":"e197cbcb22f67059306126014eb9cfe2","stream":"a52744952f349873ac87ea1a49d14189","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:01Z","refresh":"764ca752f886c276a2e4ab774bbe26b6"}', '{}'),
	(21, 1, '{"type":"briefing.written","version":1,"id":"0349ac8a9e6de253def92930f7b99c84","stream":"67761bd7323a7eb57cd80bc60b3a5141","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:01.050000Z","revision":"3b227150eca8d09253491426cc29bcd6","request":"3b227150eca8d09253491426cc29bcd6","definitionVersion":1,"sourceCount":6,"sources":7125292242753264200,"sourceUpdatedAt":"2027-01-03T03:45:00.257000Z","owners":["10a34730e82b3daa59201ca9108a888a"]}', '{"0349ac8a9e6de253def92930f7b99c84":{"kind":"briefing","storeId":"default","viewId":"sv_962994aab6864e121b273ae8843caacc","value":"[2027-01-03]\n- Allergic to all nuts.\n- I moved to Porto.\n- My cat is called Replaced.\n- My cat is called Deleted.\n- I work as a nurse.\n- Memory kept.","inputs":[{"memoryId":"472bcedc34664ec88680fbee2e8aa774","stream":"9786a3c6447430c901267e1d12838bfd","revision":"8510a26992deefe02f45a7ea2fe43fb2"},{"memoryId":"77e4841fec8a2d2eb7d096edb525e304","stream":"9786a3c6447430c901267e1d12838bfd","revision":"77e4841fec8a2d2eb7d096edb525e304"},{"memoryId":"7d8673315f8b8039a7db5a390b6d6917","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","revision":"7d8673315f8b8039a7db5a390b6d6917"},{"memoryId":"1b1c64816219f9e68b539efbc3322898","stream":"57acd820509de17965bfde2cc21ff7ce","revision":"1b1c64816219f9e68b539efbc3322898"},{"memoryId":"6ab295e27a705ce2c62455187d2004dd","stream":"59b255b54ebc1b2733cb7ea7dfdeb38d","revision":"6ab295e27a705ce2c62455187d2004dd"},{"memoryId":"kept","stream":"9839769a52f03e39a81b863b7378a594","revision":"5d2c4735de336c56b1ec36a1cded5863"}],"producer":"local"}}'),
	(22, 1, '{"type":"briefing.written","version":1,"id":"371c26059e1a67b4874fcfdf0bd9012e","stream":"36304d339e0da31ca702a2dca9efb82a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:01.058000Z","revision":"8712dccc8f72beab1774475dca49e87b","request":"8712dccc8f72beab1774475dca49e87b","definitionVersion":1,"sourceCount":6,"sources":7125292242753264200,"sourceUpdatedAt":"2027-01-03T03:45:00.257000Z","owners":["10a34730e82b3daa59201ca9108a888a"]}', '{}'),
	(23, 1, '{"type":"view.deleted","version":1,"id":"4358427182be83b78c44def7da456487","stream":"a52744952f349873ac87ea1a49d14189","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:01.363000Z"}', '{}'),
	(24, 1, '{"type":"store.configured","version":1,"id":"726e1e55a1c18ae33156f3a25171361f","stream":"a83d63fb2ceb8836b00ed92b55303e01","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T03:45:01.448000Z"}', '{"726e1e55a1c18ae33156f3a25171361f":{"kind":"store","storeId":"brief","settings":{"sessionTtl":"PT1S","memoryTtl":"PT1S","summarize":true,"summaryThreshold":80,"summaryRetain":50,"memoryTypes":[],"exclusions":[],"exclusionPrompt":""}}}'),
	(25, 1, '{"type":"turns.appended","version":1,"id":"0cd00252f76e50b5891a552a1018c493","stream":"270959fd328ceeaad593b1c9ad5c0395","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T03:45:01.529000Z","turns":[{"id":"022663f33cbc75cc508df832c72e945e","role":"assistant","characters":8}],"policy":{"summarizeAt":80,"summaryRetains":50,"ttlMs":1000},"allOrNone":true}', '{}'),
	(26, 1, '{"type":"briefing.dropped","version":1,"id":"e891d4e29edfcfb3d3ffda7af3b21897","stream":"36304d339e0da31ca702a2dca9efb82a","store":"5c4f643485e291617e504ee1b25e4378","recordedAt":"2027-01-03T03:45:01.715000Z"}', '{}'),
	(27, 1, '{"type":"session.expired","version":1,"id":"98fb47867b1dd2bec0b7d62aabc07b3f","stream":"270959fd328ceeaad593b1c9ad5c0395","store":"a83d63fb2ceb8836b00ed92b55303e01","recordedAt":"2027-01-03T03:45:02.737000Z","lastAppend":"0cd00252f76e50b5891a552a1018c493"}', '{}');
INSERT INTO golden_schema_log.heads VALUES
	(0, 23),
	(1, 28);
INSERT INTO golden_schema_log.identity VALUES
	('75b7b21e5f49d511e35f26b1745e2c96', 2, true);
INSERT INTO golden_schema_log.migrations VALUES
	('turnlog.log.postgres', '001_log.sql');
INSERT INTO golden_schema_ops.keys VALUES
	('d6f6e771e576a5ae', 'default', 'Opens this test file only', 'read', '\x6c9f4e3d59405730e0b1dfe1e43928e9f7ce2382e25a7b82f75eee91f0b8f2b5', '2027-01-03 03:45:04.466+00');
INSERT INTO golden_schema_ops.keys_version VALUES
	('a4f49eb8a2765d5342dbbb4ab37ed41a');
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
