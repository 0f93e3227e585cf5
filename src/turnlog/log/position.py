"""A position: how far each of some partitions had come, as a string that names its log."""

import re
from collections.abc import Mapping

from turnlog.errors import Invalid
from turnlog.log.base import Log

_POSITION = re.compile(r"([0-9a-f]{12})((?:-[0-9]{1,4}\.[0-9]{1,18})*)")


def write_position(log: Log, offsets: Mapping[int, int]) -> str:
    return log.id[:12] + "".join([f"-{partition}.{offset}" for partition, offset in offsets.items()])


def is_position(text: str) -> bool:
    return _POSITION.fullmatch(text) is not None


def read_position(log: Log, position: str, field: str) -> dict[int, int]:
    """The position includes every event below these offsets."""
    found = _POSITION.fullmatch(position)
    if found is None:
        raise Invalid(f"`{field}` is not a position.")
    offsets = {int(partition): int(offset) for partition, offset in re.findall(r"(\d+)\.(\d+)", found[2])}
    if not log.id.startswith(found[1]) or any(partition >= log.partitions for partition in offsets):
        raise Invalid(f"`{field}` is a position in another log.")
    return offsets
