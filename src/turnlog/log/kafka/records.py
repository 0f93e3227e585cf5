"""The keys of the topic's records. Each is unique, so compaction removes only what was erased."""

BODY = b"body:"
COMMIT = b"commit:"
# The first such record in partition 0 names the log and fixes its partition count.
IDENTITY = b"log:"

BATCH_BYTES = 8 * 2**20
