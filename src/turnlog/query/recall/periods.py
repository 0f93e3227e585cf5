"""Finds the stretch of time that a query names, in English or Spanish or as a numeric date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = {
    name: number
    for names in (
        "january february march april may june july august september october november december",
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    )
    for number, name in enumerate(names.split(), 1)
} | {"sept": 9}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_LEAD = r"(?P<lead>\b(?:in|on|of|during|since|last|this|early|late|en|de|el) )?"
_WRITTEN = re.compile(
    rf"{_LEAD}(?:\b(?P<day>\d\d?)(?:st|nd|rd|th)? ?(?:of |de )?|\b)(?P<month>{'|'.join(_MONTHS)})\b"
    rf"(?: (?P<day_after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?:of |de )?{_YEAR}\b)?",
    re.IGNORECASE | re.ASCII,
)
_NUMERIC = re.compile(rf"(?<![\w-]){_YEAR}[-/年](?P<month>\d\d?)(?:[-/月](?:(?P<day>\d\d?)日?)?)(?![\w-])", re.ASCII)
_YEAR_ALONE = re.compile(rf"\b(?:in|of|during|summer|winter|spring|fall|autumn|en) {_YEAR}\b", re.IGNORECASE)

# How many days ago each begins and ends.
_RELATIVE = {
    "today|hoy|今天": (0, 0),
    "yesterday|last night|ayer|昨天": (1, 1),
    "this week|esta semana": (6, 0),
    "last week|la semana pasada|上周": (13, 3),
    "last month|el mes pasado|上个月": (60, 14),
}
_RELATIVES = {
    re.compile(rf"(?<!\w)(?:{names})(?!\w)", re.IGNORECASE | re.ASCII): days for names, days in _RELATIVE.items()
}


class Period(NamedTuple):
    """`spans` are first and last days, as ordinals: several if no year was given. `rest` is the query without it."""

    spans: list[tuple[int, int]]
    rest: str
    relative: bool = False


def find_period(query: str, today: date, years: range) -> Period | None:
    """`years` are those that a date without one may be in."""
    for match, month, day in _dates(query):
        spans = []
        for year in [int(match["year"])] if match["year"] else years:
            with suppress(ValueError):  # no such day
                spans.append(_span(year, month, day))
        if spans:
            return Period(spans, _without(match))
    for pattern, (first, last) in _RELATIVES.items():
        if relative := pattern.search(query):
            return Period([(today.toordinal() - first, today.toordinal() - last)], _without(relative), relative=True)
    return None


def _dates(query: str) -> Iterator[tuple[re.Match[str], int | None, str | None]]:
    for match in _NUMERIC.finditer(query):
        yield match, int(match["month"]), match["day"]
    for match in _WRITTEN.finditer(query):
        day = match["day"] or match["day_after"]
        if day or match["year"] or match["lead"]:  # alone, "may" and "April" are seldom months
            yield match, _MONTHS[match["month"].lower()], day
    for match in _YEAR_ALONE.finditer(query):
        yield match, None, None


def _span(year: int, month: int | None, day: str | None) -> tuple[int, int]:
    if month is None:
        first, last = date(year, 1, 1), date(year, 12, 31)
    elif day is None:
        first, last = date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(days=1)
    else:
        first = last = date(year, month, int(day))
    return first.toordinal(), last.toordinal()


def _without(match: re.Match[str]) -> str:
    return match.string[: match.start()] + match.string[match.end() :]
