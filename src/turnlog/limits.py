"""Limits on what a request may hold. The API page lists them for users."""

ID_CHARACTERS = 255
REQUEST_BYTES = 4 * 2**20
TURN_BYTES = 2**20
METADATA_BYTES = 64 * 2**10
NESTING = 32
TURNS_PER_REQUEST = 1000

# A request grows by its IDs on the way into the log, and must still fit one Kafka batch.
EVENT_BYTES = 7 * 2**20

# Of all the requests that one server is working on. More get 429.
BYTES_UNDER_WAY = 64 * 2**20

# Below the five seconds after which common clients give up.
WRITE_SECONDS = 4.0
