-- The figures are views, so they cost an append nothing and cannot disagree with what is stored.
CREATE VIEW turnlog.analytics_turns AS
SELECT session.store_id, session.session_id, session.owner_id, session.namespace AS namespace_id,
    turn.stream, turn.seq, turn.role, turn.created_at, turn.recorded_at,
    -- octet_length reads a long text's size without fetching the text.
    (octet_length(turn.text) + 3) / 4 AS tokens
FROM turnlog.turns AS turn JOIN turnlog.live_sessions AS session USING (stream)
WHERE turn.text IS NOT NULL;

CREATE VIEW turnlog.analytics_hourly AS
SELECT store_id, date_trunc('hour', created_at, 'UTC') AS hour, count(*) AS turns,
    count(*) FILTER (WHERE role = 'user') AS user_turns,
    count(*) FILTER (WHERE role = 'assistant') AS assistant_turns,
    sum(tokens) AS tokens, count(DISTINCT stream) AS sessions, count(DISTINCT owner_id COLLATE "C") AS owners
FROM turnlog.analytics_turns GROUP BY 1, 2;

CREATE VIEW turnlog.analytics_sessions AS
SELECT store_id, session_id, owner_id, namespace_id, count(*) AS turns, sum(tokens) AS tokens,
    min(created_at) AS started_at, max(created_at) AS ended_at,
    date_part('epoch', max(created_at) - min(created_at)) AS seconds
FROM turnlog.analytics_turns GROUP BY 1, 2, 3, 4;

-- Turns that were appended together without times of their own share one time, which says nothing of the wait.
CREATE VIEW turnlog.analytics_replies AS
SELECT reply.store_id, reply.session_id, reply.owner_id, reply.namespace_id, reply.seq, reply.created_at,
    date_part('epoch', reply.created_at - asked.created_at) AS seconds
FROM turnlog.analytics_turns AS reply
JOIN turnlog.turns AS asked ON asked.stream = reply.stream AND asked.seq = reply.seq - 1
WHERE reply.role = 'assistant' AND asked.role = 'user' AND reply.created_at > asked.created_at;

-- The events that took all of a session's turns away. Their commits alone do not tell: an append does so after expiry.
CREATE TABLE turnlog.drops (commit_id text COLLATE "C" PRIMARY KEY);
