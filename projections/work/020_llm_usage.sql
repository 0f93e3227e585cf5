-- What the language models have cost. A replay calls none, so this is not a projection.
CREATE TABLE turnlog_ops.llm_usage (
    model text PRIMARY KEY,
    calls bigint NOT NULL,
    prompt_tokens numeric NOT NULL,
    completion_tokens numeric NOT NULL,
    unsupported_facts bigint NOT NULL
);
