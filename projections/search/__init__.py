"""What recall reads, and the embeddings of turns and memories. It has no fold: erasure reaches it by cascade."""

from turnlog.projections import memories, window
from turnlog.projections.base import Projection
from turnlog.projections.search.vectors import carry

PROJECTION = Projection(
    "search",
    tables={
        "sessions": [*window.PROJECTION.tables["sessions"], "indexed_model"],
        "memories": [*memories.PROJECTION.tables["memories"], "indexed_model", "indexed_key"],
    },
    after=["window", "memories"],
    carry=carry,
)
