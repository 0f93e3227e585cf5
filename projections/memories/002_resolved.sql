ALTER TABLE turnlog.memories ADD COLUMN IF NOT EXISTS source text COLLATE "C";

-- Equal facts are merged, and contradicted ones ended, when reading: the order of extraction never matters.
CREATE VIEW turnlog.resolved_memories AS
SELECT memory.*, (
    SELECT min(later.said_at) FROM turnlog.live_memories AS later
    WHERE later.owner = memory.owner AND later.slot = memory.slot AND later.fingerprint <> memory.fingerprint
        AND later.namespace IS NOT DISTINCT FROM memory.namespace
        AND (later.said_at, later.read_from) > (memory.said_at, memory.read_from)
) AS superseded_at
FROM turnlog.live_memories AS memory
WHERE NOT EXISTS (
    SELECT FROM turnlog.live_memories AS copy
    WHERE copy.owner = memory.owner AND copy.fingerprint = memory.fingerprint
        AND copy.namespace IS NOT DISTINCT FROM memory.namespace
        AND (copy.said_at, copy.read_from, copy.memory) > (memory.said_at, memory.read_from, memory.memory)
);
