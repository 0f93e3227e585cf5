"""Finds the target of a move."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import msgspec

from turnlog.errors import Conflict, Invalid
from turnlog.service.servers import LOCAL, servers
from turnlog.settings import Settings

NO_KAFKA = "off"


@dataclass(frozen=True)
class Destination:
    """How a target's settings differ from those that a command was given."""

    data_dir: str | None = None
    postgres: str | None = None
    kafka: str | None = None
    schema: str | None = None
    topic: str | None = None
    partitions: int | None = None

    @asynccontextmanager
    async def reached(self, given: Settings, partitions: int) -> AsyncIterator[Settings]:
        """Start or find the target's servers. A new log gets `partitions`, unless the destination has its own count."""
        values = msgspec.structs.asdict(given) | {"partitions": partitions}
        if self.data_dir:
            values |= {"postgres": None, "kafka": None}
        values |= {name: value for name, value in vars(self).items() if value is not None}
        if self.kafka == NO_KAFKA:
            values["kafka"] = None
        try:
            wanted = msgspec.convert(values, Settings)
        except msgspec.ValidationError as error:
            raise Invalid(f"Bad setting for the target: {error}") from None
        async with servers(wanted) as found:
            kafka = None if self.kafka == NO_KAFKA else found.settings.kafka
            if kafka is None and wanted.kafka == LOCAL:
                raise Conflict("The data folder is in use without Kafka. Give the target its own, with --to-data-dir.")
            if kafka is None and self.topic:
                raise Invalid("--to-topic needs --to-kafka.")
            yield msgspec.structs.replace(found.settings, kafka=kafka, partitions=wanted.partitions)
