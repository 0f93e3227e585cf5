-- Embeddings are a cache: nothing here comes from the log. A `model` is the key of a vector space.
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;

CREATE TABLE turnlog.turn_vectors (
    seq bigint,
    model bigint NOT NULL,
    stream text COLLATE "C",
    vector halfvec NOT NULL,
    PRIMARY KEY (stream, seq),
    FOREIGN KEY (stream, seq) REFERENCES turnlog.turns ON DELETE CASCADE
);

-- A vector counts only while its `body_key` is the memory's.
CREATE TABLE turnlog.memory_vectors (
    model bigint NOT NULL,
    stream text COLLATE "C",
    memory text COLLATE "C",
    body_key text COLLATE "C" NOT NULL,
    vector halfvec NOT NULL,
    PRIMARY KEY (stream, memory),
    FOREIGN KEY (stream, memory) REFERENCES turnlog.memories ON DELETE CASCADE
);

-- Progress is kept on the rows themselves, so that due work is found by an index and never by a scan.
ALTER TABLE turnlog.sessions ADD COLUMN indexed_model bigint;
ALTER TABLE turnlog.memories ADD COLUMN indexed_model bigint, ADD COLUMN indexed_key text COLLATE "C";

CREATE INDEX ON turnlog.sessions (indexed_model) WHERE indexed_model IS NOT NULL;
CREATE INDEX ON turnlog.memories (indexed_model) WHERE indexed_model IS NOT NULL;
CREATE INDEX ON turnlog.memories (stream) WHERE indexed_key IS DISTINCT FROM body_key;
