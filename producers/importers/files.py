"""A file as a source of turns. Its first bytes tell its format; its name does not have to."""

import gzip
import io
import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import AsyncGenerator, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from turnlog.errors import Invalid
from turnlog.producers.importers.csv_files import read_csv
from turnlog.producers.importers.json_files import read_document, read_lines
from turnlog.producers.importers.parquet_files import read_parquet
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import DateOrder, Entry, ImportOptions, in_blocks
from turnlog.producers.importers.text import WRONG_ENCODING, check_decoded

_HEAD = 2**16
_CHATGPT_FILE = re.compile(r"conversations(-\d+)?\.json")


class FileSource:
    """`path` may be `-` for standard input."""

    sliding = False

    def __init__(self, path: str | os.PathLike[str], options: ImportOptions | None = None) -> None:
        self._path = Path(path)
        self._options = options or ImportOptions()
        self._piped: BinaryIO | None = None
        self._file: BinaryIO | None = None
        self._size = 0
        self.unit = "line"
        self.notes: Counter[str] = Counter()

    async def blocks(self) -> AsyncGenerator[list[Entry]]:
        with closing(self.entries()) as entries:
            for block in in_blocks(entries):
                yield block

    def entries(self) -> Generator[Entry]:
        records = Records(self._options, self._find_date_order)
        self.notes = records.notes
        with self._opened() as self._file:
            yield from self._read(self._file, records)

    def fraction_read(self) -> float:
        if self._file is None or self._file.closed:
            return float(self._file is not None)
        return self._file.tell() / max(self._size, 1)

    def _find_date_order(self) -> DateOrder | None:
        """Read ahead for a date, such as 25/03, that can be in one order only."""

        def assume() -> DateOrder:
            assumed.append(True)
            return "dmy"

        assumed: list[bool] = []
        records = Records(self._options, assume)
        with self._opened() as file, suppress(Invalid):
            for _ in self._read(file, records):
                if records.times.order and not assumed:
                    return records.times.order
                records.times.order = None
                assumed.clear()
        return None

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            path = self._path if self._path.is_file() else self._copy_of_pipe()
            self._size = path.stat().st_size
            with path.open("rb") as file:
                yield file
        except UnicodeError:
            raise Invalid(WRONG_ENCODING) from None
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise Invalid(f"Cannot read {self._path}: {getattr(error, 'strerror', None) or error}.") from None

    def _copy_of_pipe(self) -> Path:
        """A source may be read twice, which a pipe cannot."""
        if self._piped is None:
            with ExitStack() as stack:
                pipe = sys.stdin.buffer if str(self._path) == "-" else stack.enter_context(self._path.open("rb"))
                self._piped = cast(BinaryIO, tempfile.NamedTemporaryFile(prefix="turnlog-"))  # noqa: SIM115
                shutil.copyfileobj(pipe, self._piped)
                self._piped.flush()
        return Path(self._piped.name)

    def _read(self, file: BinaryIO, records: Records) -> Iterator[Entry]:
        magic = file.read(4)
        file.seek(0)
        if magic == b"PAR1":
            self.unit = "row"
            yield from read_parquet(file, records)
        elif magic == b"PK\x03\x04":
            yield from self._read_archive(file, records)
        elif magic.startswith(b"\x1f\x8b"):
            with gzip.open(file) as unpacked:
                yield from self._read_text(cast(BinaryIO, unpacked), records)
        else:
            yield from self._read_text(file, records)

    def _read_archive(self, file: BinaryIO, records: Records) -> Iterator[Entry]:
        with zipfile.ZipFile(file) as archive:
            names = sorted(name for name in archive.namelist() if _CHATGPT_FILE.fullmatch(PurePosixPath(name).name))
            if not names:
                raise Invalid(
                    f"{self._path} is not a ChatGPT export. Unpack it or, if it is a workbook, save it as CSV."
                )
            for name in names:
                yield from self._read_text(cast(BinaryIO, archive.open(name)), records)

    def _read_text(self, file: BinaryIO, records: Records) -> Iterator[Entry]:
        with io.TextIOWrapper(file, encoding=self._options.encoding, errors="surrogateescape") as text:
            head = text.read(_HEAD).lstrip("\ufeff \t\n")
            text.seek(0)
            if "\0" in head[:4]:
                raise Invalid(WRONG_ENCODING)
            check_decoded(head[:2])
            if not head:
                return
            if self._is_document(head):
                name = self._path.name.removesuffix(".gz").rsplit(".", 1)[0]
                yield from read_document(text, records, None if self._piped else name)
            elif head.startswith("{") or re.match(r"\[\s*\{", head):
                yield from read_lines(text, records)
            else:
                yield from read_csv(text, records)

    def _is_document(self, head: str) -> bool:
        """JSON is a document unless its first line is a whole value, with more lines to follow or a name to say so."""
        if not re.match(r"\{|\[\s*[\[{\]]", head):
            return False
        first, _, rest = head.partition("\n")
        says_lines = bool({".jsonl", ".ndjson"} & {*self._path.suffixes})
        try:
            json.loads(first)
        except (ValueError, RecursionError):
            return not says_lines or len(first.strip()) == 1
        return not (rest.strip() or says_lines)
