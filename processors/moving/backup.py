"""A log as JSON Lines: a header, an event a line, and a last line that vouches for all before it."""

import asyncio
import codecs
import hashlib
import os
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import IO, Annotated, Literal

import msgspec
from msgspec import Meta

from turnlog import limits
from turnlog.errors import Conflict, Invalid
from turnlog.events.catalog import Malformed, Unsupported, decode_commit
from turnlog.events.event import Event
from turnlog.files import private_file
from turnlog.processors.moving.source import Progress, Source

_LINE_BYTES = 2 * limits.EVENT_BYTES
_BATCH_BYTES = 2**20


class _Header(msgspec.Struct):
    format: Literal["turnlog-log"]
    version: Literal[1]
    partitions: Annotated[int, Meta(ge=1, le=4096)]


class _Event(msgspec.Struct, tag="event", tag_field="line", gc=False):
    commit: msgspec.Raw
    bodies: dict[str, msgspec.Raw]


class _End(msgspec.Struct, tag="end", tag_field="line"):
    """`sha256` covers the lines before this one, without their line ends."""

    sha256: str
    digest: str | None


_headers = msgspec.json.Decoder(_Header)
_lines: msgspec.json.Decoder[_Event | _End] = msgspec.json.Decoder(_Event | _End)


async def write_backup(source: Source, file: IO[bytes], progress: Progress) -> None:
    checksum = hashlib.sha256()

    async def write(lines: list[bytes]) -> None:
        checksum.update(b"".join(lines))
        await asyncio.to_thread(file.write, b"\n".join([*lines, b""]))  # a slow pipe must not hold up the fold

    await write([msgspec.json.encode(_Header("turnlog-log", 1, source.partitions))])
    async with aclosing(source.events(progress)) as batches:
        async for events in batches:
            await write([_as_line(event) for event in events])
    await write([msgspec.json.encode(_End(checksum.hexdigest(), source.digest))])
    file.flush()


def _as_line(event: Event) -> bytes:
    bodies = {key: msgspec.Raw(body) for key, body in event.bodies.items()}
    line = msgspec.json.encode(_Event(msgspec.Raw(msgspec.json.encode(event.commit)), bodies))
    return line.replace(b"\n", b" ")  # only ever white space, in a body that another producer wrote


@contextmanager
def new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Like `private_file`, but it overwrites nothing, and its name is on disk too."""
    _refuse_existing(path)
    with private_file(path, before_naming=_refuse_existing) as file:
        yield file
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def _refuse_existing(path: Path) -> None:
    if path.exists():
        raise Conflict(f"{path} exists already. Remove it, or choose another name.")


class FileSource:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self.digest: str | None = None
        self.junk = 0
        self._file, self._name = file, name
        self._size = None
        if file.seekable():
            self._size = file.seek(0, os.SEEK_END)
            file.seek(0)
        self._header = file.readline(_LINE_BYTES).removeprefix(codecs.BOM_UTF8).strip()
        try:
            self.partitions = _headers.decode(self._header).partitions
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Invalid(
                f"{name} does not begin like a backup that this release's `turnlog move --to-file` writes. "
                "Unpack it if it is packed. For chat history, use `turnlog import`."
            ) from None

    async def verify(self, progress: Progress) -> None:
        """Find any damage before a target is touched. A pipe can be read only once, and shows it during the copy."""
        if self._file.seekable():
            start = self._file.tell()
            async for _ in self.events(lambda step, done: progress("Checking", done)):
                pass
            self._file.seek(start)

    async def events(self, progress: Progress) -> AsyncGenerator[list[Event], None]:
        batch: list[Event] = []
        room = _BATCH_BYTES
        for event, size in self._read():
            batch.append(event)
            room -= size
            if room <= 0:
                yield batch
                batch, room = [], _BATCH_BYTES
                progress("Copying", self._file.tell() / self._size if self._size else None)
                await asyncio.sleep(0)
        yield batch

    async def check_copy(self, digest: str) -> None:
        """The checksum has vouched for the events. Another release may well fold them into other tables."""

    def _read(self) -> Iterator[tuple[Event, int]]:
        checksum = hashlib.sha256(self._header)
        numbered = enumerate(iter(lambda: self._file.readline(_LINE_BYTES), b""), 2)
        lines = ((number, stripped) for number, raw in numbered if (stripped := raw.strip()))
        for number, raw in lines:
            try:
                line = _lines.decode(raw)
                if isinstance(line, _End):
                    break
                event = Event(decode_commit(bytes(line.commit)), {k: bytes(v) for k, v in line.bodies.items()})
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, Malformed):
                raise Invalid(f"{self._name} is cut off or damaged: line {number} is not an event.") from None
            except Unsupported as error:
                raise Invalid(f"{self._name}, line {number}: {error}.") from None
            checksum.update(raw)
            yield event, len(raw)
        else:
            raise Invalid(f"{self._name} is cut off: its last line, which holds the checksum, is missing.")
        if line.sha256 != checksum.hexdigest():
            raise Invalid(f"{self._name} was changed after it was written: its checksum does not match.")
        if extra := next(lines, None):
            raise Invalid(f"{self._name} goes on after the backup's end, at line {extra[0]}.")
        self.digest = line.digest
