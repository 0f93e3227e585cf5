"""CSV as spreadsheets and databases save it: any usual delimiter, titles above the header, empty rows."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import islice, zip_longest
from typing import TextIO

from turnlog.errors import Invalid, TooLarge
from turnlog.producers.importers.names import looks_like_header, plain
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import BadRecord, Entry
from turnlog.producers.importers.text import VALUE_CHARACTERS, check_decoded, too_long

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_HEADER_CHARACTERS = 2**16


def read_csv(text: TextIO, records: Records) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), VALUE_CHARACTERS))
    lines = _lines(text)
    header_line, delimiter, header = _find_header(lines, records)
    # A space after each delimiter belongs to the text, unless the header has it too.
    padded = all(cell.startswith(" ") for cell in header[1:] if cell)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
    number = header_line
    try:
        names = _names(header, records)
        columns = records.columns(tuple(names))
        needed = max(map(names.index, columns.exchange or [columns.fields.get("content", names[0])])) + 1
        number += 1
        for row in rows:
            if any(map(str.strip, row)) and not _repeats(row, header):
                check_decoded("".join(row))
                if len(row) < needed or any(map(str.strip, row[len(names) :])):
                    raise Invalid(
                        f"It has {len(row)} cells, and the header has {len(names)}. "
                        f"Text that holds {delimiter!r} or a line break must be in double quotes."
                    )
                cells = dict(zip_longest(names, row[: len(names)], fillvalue=""))
                yield from records.from_cells(cells, number)
            number = header_line + rows.line_num + 1
    except csv.Error as error:
        raise BadRecord(
            "line", number, f"A double quote is not closed, or not doubled inside a cell ({error})."
        ) from None
    except (Invalid, TooLarge) as error:
        raise BadRecord("line", number, error.detail) from None


def _lines(text: TextIO) -> Iterator[str]:
    for line in iter(partial(text.readline, VALUE_CHARACTERS), ""):
        if len(line) == VALUE_CHARACTERS:
            raise too_long()
        yield line


def _find_header(lines: Iterator[str], records: Records) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=delimiter), [])
            if looks_like_header(cells, records.options.columns):
                return number, delimiter, cells
    raise Invalid(
        "Line 1 is not JSON, and no line near the top is a CSV header such as session_id,role,content. "
        "If the columns have other names, give them with --column session=NAME --column role=NAME and so on."
    )


def _names(header: list[str], records: Records) -> list[str]:
    check_decoded("".join(header))
    while not header[-1].strip():
        header = header[:-1]
    names = [cell.strip().strip('"') or f"column {index}" for index, cell in enumerate(header, 1)]
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise Invalid(f"Two columns are called {name!r}. Rename one of them.")
        seen.add(name)
    for column in records.options.columns.values():
        if plain(column) not in map(plain, names):
            raise Invalid(f"There is no column {column!r}. The header has {', '.join(map(repr, names[:40]))}.")
    return names


def _repeats(row: list[str], header: list[str]) -> bool:
    """Files that were joined each bring their header."""
    return row[-1].strip() == header[-1].strip() and [*map(plain, row)] == [*map(plain, header)]
