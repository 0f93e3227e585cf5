"""Limits on what a request may hold. The API page lists them for users."""

ID_CHARACTERS = 255
REQUEST_BYTES = 4 * 2**20
TURN_BYTES = 2**20
METADATA_BYTES = 64 * 2**10
NESTING = 32
TURNS_PER_REQUEST = 1000

# The URL and the headers together. Below 64 KiB, past which the URL parser gives up.
HEAD_BYTES = 32 * 2**10
SENDING_SECONDS = 30.0
PIPELINED_REQUESTS = 100
# Of all the replies that one server holds for clients that read slowly.
UNREAD_BYTES = 128 * 2**20

# One reply to a read of a session. A cursor leads to the older turns.
PAGE_TURNS = 20_000
PAGE_BYTES = 8 * 2**20
# Reads of sessions and searches of memories that one process runs at once. More wait their turn.
LARGE_READS = 8

# A request grows by its IDs on the way into the log, and must still fit one Kafka batch.
EVENT_BYTES = 7 * 2**20

# Of all the requests that one server is working on. More get 429.
BYTES_UNDER_WAY = 64 * 2**20

# Below the five seconds after which common clients give up.
WRITE_SECONDS = 4.0
