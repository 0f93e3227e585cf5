"""A place in the clean stream."""

import re
from dataclasses import dataclass, field

from turnlog.log.base import Log
from turnlog.log.position import read_position, write_position

_WITHIN = re.compile(r"~([0-9]{1,4})\.([0-9]{1,9})")


@dataclass
class Cursor:
    """One event of the log may make many changes. `taken` counts those passed of the event at a partition's offset."""

    log: Log
    offsets: dict[int, int]
    taken: dict[int, int] = field(default_factory=dict)

    @classmethod
    def at(cls, log: Log, position: str | None) -> "Cursor":
        """A partition that the position does not name is read from its beginning."""
        offsets = dict.fromkeys(range(log.partitions), 0)
        if position is None:
            return cls(log, offsets)
        taken = {int(partition): int(count) for partition, count in _WITHIN.findall(position)}
        return cls(log, offsets | read_position(log, _WITHIN.sub("", position), "after"), taken)

    def move(self, partition: int, offset: int, taken: int = 0) -> None:
        self.offsets[partition] = offset
        if taken:
            self.taken[partition] = taken
        else:
            self.taken.pop(partition, None)

    def __str__(self) -> str:
        within = "".join([f"~{partition}.{count}" for partition, count in self.taken.items()])
        return write_position(self.log, self.offsets) + within
