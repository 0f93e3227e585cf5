"""Times as people and programs write them. Nothing that could mean two days is guessed."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo

from turnlog.errors import Invalid
from turnlog.producers.importers.source import DateOrder, ImportOptions

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NUMBER = re.compile(r"\d{1,19}(\.\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{6})?")
_DATE = re.compile(r"(\d{1,4})([/.-]) ?(\d{1,2})\2 ?(\d{1,4})(?!\d)[.,]?(.*)")
# dateutil reads GMT+2 as POSIX does, as two hours behind, which no log or browser means.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)([+-][\d:]+)(?: \(.*\))?$")
_LONGEST = 100


class Times:
    """Reads the times of one source. `find_order` searches the source for a date that shows its order."""

    def __init__(self, options: ImportOptions, notes: Counter[str], find_order: Callable[[], DateOrder | None]) -> None:
        self._zone = options.timezone
        self._notes = notes
        self._find_order = find_order
        self.order = options.date_order

    def read(self, value: object) -> datetime:
        try:
            moment = value if isinstance(value, datetime) else self._parse(str(value).strip())
        except (ValueError, ArithmeticError):
            raise Invalid(f"{str(value)[:40]!r} is not a date and time. Write it as 2024-05-31T14:30:00Z.") from None
        if moment.tzinfo is not None:
            return moment
        if self._zone is None:
            self._notes["Times without a zone were read as UTC (see --timezone)"] += 1
            return moment.replace(tzinfo=UTC)
        moment = moment.replace(tzinfo=self._zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            self._notes["Times within a change of the clocks were read by the clock before it"] += 1
        return moment

    def _parse(self, text: str) -> datetime:
        if len(text) > _LONGEST:
            raise ValueError
        if compact := _COMPACT.fullmatch(text):
            return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
        if _NUMBER.fullmatch(text):
            return _from_number(text)
        if date := _DATE.fullmatch(text):
            year, month, day = self._in_order(text, date[1], date[3], date[4])
            text = f"{year:04}-{month:02}-{day:02}{date[5]}"
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return self._from_words(text)

    def _in_order(self, text: str, first: str, second: str, third: str) -> tuple[int, int, int]:
        a, b, c = int(first), int(second), int(third)
        if len(first) == 4:
            return a, b, c
        if self.order is None and a != b:
            self.order = "dmy" if a > 12 else "mdy" if b > 12 else self._find_order()
            if self.order is None:
                raise Invalid(
                    f"The date {text!r} may have the day or the month first. Say which with --date-order dmy or mdy."
                )
        year, month, day = (a, b, c) if self.order == "ymd" else (c, b, a) if self.order == "dmy" else (c, a, b)
        if month > 12:
            raise Invalid(f"The date {text!r} does not fit the order {self.order}. Write all dates in one order.")
        return year + (0 if year > 99 else 1900 if year >= 69 else 2000), month, day

    def _from_words(self, text: str) -> datetime:
        from dateutil import parser

        def zone(name: str | None, offset: int | None) -> tzinfo | int | None:
            if offset is not None or name is None:
                return offset
            if self._zone is None:
                raise Invalid(f"The zone {name!r} in {text!r} is ambiguous. Name it, as in --timezone Europe/Paris.")
            return self._zone

        text = _NAMED_OFFSET.sub(r"\1", text)
        # What dateutil does not find it takes from the default, so two defaults show whether the date is whole.
        one, other = (parser.parse(text, default=datetime(2000 + 4 * n, n, n), tzinfos=zone) for n in (1, 3))
        if one != other:
            raise ValueError
        return one


def _from_number(text: str) -> datetime:
    """Unix time in any usual unit, or a spreadsheet's count of days. Since 1973 their ranges do not overlap."""
    number = float(text) if "." in text else int(text)
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**10:
            return _EPOCH + timedelta(microseconds=round(number * 10**6 / per_second))
    raise ValueError
