-- Equal facts are merged, and contradicted ones ended, when reading: the order of extraction never matters.
-- Of the copies of a fact, the one said last stands for all. It ends when the next fact in its slot was said.
CREATE VIEW turnlog.resolved_memories AS
SELECT memory.*, (
    SELECT later.said_at FROM turnlog.live_memories AS later
    WHERE later.owner = memory.owner AND later.slot = memory.slot AND later.fingerprint <> memory.fingerprint
        AND later.namespace IS NOT DISTINCT FROM memory.namespace
        AND (later.said_at, later.said_order) > (memory.said_at, memory.said_order)
        AND (later.ends IS NULL OR strpos(
            ' ' || lower(translate(memory.text, '.,;:!?()"', '         ')) || ' ', ' ' || lower(later.ends) || ' '
        ) > 0)
    ORDER BY later.said_at LIMIT 1
) AS superseded_at
FROM turnlog.live_memories AS memory
WHERE NOT EXISTS (
    SELECT FROM turnlog.live_memories AS copy
    WHERE copy.owner = memory.owner AND copy.fingerprint = memory.fingerprint
        AND copy.namespace IS NOT DISTINCT FROM memory.namespace
        AND (copy.said_at, copy.said_order, copy.memory) > (memory.said_at, memory.said_order, memory.memory)
);

-- Both look-ups stop at the first later row, however often an owner has said the same thing.
CREATE INDEX ON turnlog.memories (owner, fingerprint, said_at, said_order) WHERE fingerprint IS NOT NULL;
CREATE INDEX ON turnlog.memories (owner, slot, said_at, said_order) WHERE slot IS NOT NULL;
