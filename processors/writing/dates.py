"""Pins relative dates to the day on which they were said: "yesterday" becomes "yesterday (2023-05-06)".

The speaker's words stay, so the sentence is never made ungrammatical. An expression that could mean two dates is
left as it is.
"""

import re
from collections.abc import Callable
from datetime import date, timedelta

from turnlog.processors.writing.text import word_set


def _numbered(*lists: str, start: int) -> dict[str, int]:
    return {name: n for names in lists for n, forms in enumerate(names.split(), start) for name in forms.split("/")}


_WEEKDAYS = _numbered(
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miércoles/miercoles jueves viernes sábado/sabado domingo",
    start=0,
)
NUMBER_WORDS = _numbered(
    "a/one two three four five six seven eight nine ten eleven twelve",
    "un/una dos tres cuatro cinco seis siete ocho nueve diez once doce",
    start=1,
)
_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "day after tomorrow": 2,
    "tomorrow": 1,
    "antes de ayer": -2,
    "anteayer": -2,
    "antier": -2,
    "ayer": -1,
    "anoche": -1,
    "hoy": 0,
    "esta mañana": 0,
    "esta tarde": 0,
    "esta noche": 0,
    "pasado mañana": 2,
    "mañana": 1,
}
_DIRECTIONS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1, "este": 0, "esta": 0}

_COUNT = rf"(?<![\d.,/–-])(?<!ty )(?<!half )(?<!\bto )(?<!\bor )(?P<count>[0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)})"
_UNIT = r"(?P<unit>day|week|month|year|d[ií]a|semana|mes|año)(?:e?s)?"
_PERIOD = rf"(?P<unit>weekend|week|month|year|fin de semana|finde|semana|mes|año|{'|'.join(_WEEKDAYS)})"
# "My last year of college" and "por la mañana" name no date.
_ALONE = "".join(rf"(?<!\b{word} )" for word in word_set("the my our his her their your its every la una cada"))

_FUTURE = re.compile(
    r"['’]ll\b|(?:['’]m|['’]re|\bam) \w+ing\b|\b(?:will|gonna|starts?|is|are|due|voy a|vamos a|empiezo|me mudo)\b"
)
_PINNED = re.compile(r" \([a-z ]*\d{4}\b")

_Resolver = Callable[[re.Match[str], date], str | None]


def pin_dates(text: str, said_on: date) -> str:
    lower = text.replace("İ", "i").lower()  # the one letter that would change the length
    if not _HINT.search(lower):
        return text
    pins: dict[int, str] = {}
    for needs, pattern, resolve in _EXPRESSIONS:
        for found in pattern.finditer(lower) if needs.search(lower) else ():
            if not _PINNED.match(text, found.end()) and (when := resolve(found, said_on)):
                pins.setdefault(found.end(), when)
    pieces, start = [], 0
    for end, when in sorted(pins.items()):
        pieces.append(f"{text[start:end]} ({when})")
        start = end
    return "".join(pieces) + text[start:]


def _shifted(day: date, unit: str, steps: int) -> str:
    """The period of that kind `steps` away from the one that holds `day`, no more exactly than it was said."""
    monday = day - timedelta(day.weekday())
    match unit:
        case "year" | "año":
            return f"{day.year + steps:04}"
        case "month" | "mes":
            year, month = divmod(day.year * 12 + day.month - 1 + steps, 12)
            return f"{year:04}-{month + 1:02}"
        case "week":
            return f"week of {monday + timedelta(weeks=steps)}"
        case "semana":
            return f"semana del {monday + timedelta(weeks=steps)}"
        case "weekend" | "finde" | "fin de semana":
            return str(monday + timedelta(days=5, weeks=steps))
        case name if name in _WEEKDAYS:
            return str(day + steps * timedelta((steps * (_WEEKDAYS[name] - day.weekday()) - 1) % 7 + 1))
        case _:
            return str(day + timedelta(steps))


def _named_day(found: re.Match[str], day: date) -> str:
    return _shifted(day, "day", _DAYS[found["name"]])


def _counted(direction: int) -> _Resolver:
    def resolve(found: re.Match[str], day: date) -> str:
        count = found["count"]
        return _shifted(day, found["unit"], direction * (NUMBER_WORDS.get(count) or int(count)))

    return resolve


def _stepped(steps: int) -> _Resolver:
    return lambda found, day: _shifted(day, found["unit"], steps)


def _directed(found: re.Match[str], day: date) -> str | None:
    steps, unit = _DIRECTIONS[found["direction"]], found["unit"]
    if steps or unit in ("week", "month", "year", "semana", "mes", "año"):
        return _shifted(day, unit, steps)
    # "This Friday" and "this weekend" may be the last or the next: only the tense tells.
    if not _looks_ahead(found) or _WEEKDAYS.get(unit) == day.weekday():
        return None
    return _shifted(day, unit, 1 if unit in _WEEKDAYS else 0)


def _ahead(found: re.Match[str], day: date) -> str | None:
    """Not for "I read it in two days"."""
    return _counted(1)(found, day) if _looks_ahead(found) else None


def _looks_ahead(found: re.Match[str]) -> bool:
    nearby = found.string[max(found.start() - 80, 0) : found.start()]
    return _FUTURE.search(re.split(r"[.!?] ", nearby)[-1]) is not None


# A quick test for words that the expression needs, the expression, and what it means.
_RULES: list[tuple[str, str, _Resolver]] = [
    ("|".join(_DAYS), rf"(?:(?=day )|{_ALONE})(?P<name>{'|'.join(_DAYS)})(?! en d[ií]a| of\b|['’]s)", _named_day),
    (" ago", rf"{_COUNT} {_UNIT} ago", _counted(-1)),
    ("hace ", rf"hace (?:unos |unas )?{_COUNT} {_UNIT}\b(?! y medi[oa])", _counted(-1)),
    (" from now", rf"{_COUNT} {_UNIT} from now", _counted(1)),
    ("dentro de ", rf"dentro de {_COUNT} {_UNIT}\b(?! y medi[oa])", _counted(1)),
    (rf"n \w+ {_UNIT}", rf"[ie]n {_COUNT} {_UNIT}\b(?! from| of\b|['’])", _ahead),
    (
        "last |this |next |est[ea] ",
        rf"{_ALONE}(?P<direction>{'|'.join(_DIRECTIONS)}) {_PERIOD}(?! of\b| pasad| que viene|['’]s)",
        _directed,
    ),
    (" pasad", rf"{_PERIOD} pasad[oa]", _stepped(-1)),
    ("pasad", rf"pasad[oa] {_PERIOD}", _stepped(-1)),
    (" que viene|xim", rf"{_PERIOD} (?:que viene|pr[oó]xim[oa])", _stepped(1)),
    ("xim", rf"pr[oó]xim[oa] {_PERIOD}", _stepped(1)),
]
_EXPRESSIONS = [(re.compile(needs), re.compile(rf"\b{pattern}\b"), resolve) for needs, pattern, resolve in _RULES]
_HINT = re.compile("|".join(needs for needs, _, _ in _RULES))
