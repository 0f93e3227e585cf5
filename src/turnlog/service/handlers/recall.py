"""The recall operation."""

from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.query.recall import Recaller
from turnlog.service.registry import handles
from turnlog.wire.recall import Recall, Recalled, RecallOperations


@handles(RecallOperations.recall)
async def recall(pipeline: Pipeline, store: Store, request: Recall) -> Recalled:
    recaller = pipeline.part(Recaller)
    return Recalled(await recaller.recall(store, request.owner_id, request.query, request.limit, request.namespace_id))
