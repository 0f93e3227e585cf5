"""The built-in detectors of personal data. Each takes time in proportion to the text."""

import ipaddress
import re
from collections.abc import Callable, Iterator

Span = tuple[int, int]
Finder = Callable[[str], Iterator[Span]]

_GAP = r"[ \u00a0\u202f\u2010-\u2013-]"
_PHONE_GAP = rf"(?:{_GAP}|[./])"

_DIGITS = re.compile(r"\d+")
_DIGIT_GROUPS = re.compile(rf"(?<!\d)(?<!\b0\.)\d{{4,}}(?:(?:{_GAP}{{1,3}}|\.)\d+)*")
_CARD_DIGITS = range(13, 20)

_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]++@(?:[\w-]{1,63}\.){1,10}[^\W\d_][\w-]{1,62}")

_IPV4 = re.compile(r"(?<![0-9])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?!\.?[0-9])")
_IPV6 = re.compile(
    r"(?<!\w)(?:[0-9a-f]{0,4}:){2,7}(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9a-f]{1,4}|(?<=::))(?!\w)", re.I | re.A
)

_PHONE = re.compile(
    rf"""(?<![\dA-Za-z])(?<!\d[.-])(?:
        \+\d (?:(?:{_PHONE_GAP}|[()]){{0,2}}\d){{7,14}}                                       # +44 (0)20 7946 0958
        | (?:1{_PHONE_GAP}?)? (?:\(\d{{3}}\)|[2-9]\d\d) {_PHONE_GAP}? \d{{3}} {_PHONE_GAP}? \d{{4}}  # (415) 555-0132
        | (?!\d\d[./-]\d\d[./-]\d{{4}})                                                  # not a date
          (?:\(0\d{{1,4}}\)|0\d{{1,4}}) (?:{_PHONE_GAP}?\d){{7,9}}                            # 020 7946 0958
        | [6-9]\d\d {_GAP} (?:\d{{3}}{_GAP}\d{{3}} | \d\d{_GAP}\d\d{_GAP}\d\d)                # 612 345 678
        | 1[3-9]\d {_GAP}? \d{{4}} {_GAP}? \d{{4}}                                            # 138 0013 8000
        | [2-9]\d\d-\d{{4}}                                                                   # 555-0132
    )(?![\dA-Za-wyz])""",
    re.VERBOSE,
)

_SSN = re.compile(rf"(?<!\d)(?<!\d-)\d{{3}}({_GAP}|\.)\d\d\1\d{{4}}(?!-?\d)")
# Nine digits in a row could be anything, unless the text says what they are.
_NAMED_SSN = re.compile(r"(?:\bssn\b|social security)\D{0,30}(\d{9})(?!\d)", re.IGNORECASE)


def _cards(text: str) -> Iterator[Span]:
    """Any run of whole groups may be the card: a date or a security code often stands next to it."""
    for run in _DIGIT_GROUPS.finditer(text):
        groups = list(_DIGITS.finditer(text, *run.span()))
        for index, first in enumerate(groups):
            if len(first[0]) < 4 or int(first[0][0]) not in range(2, 7):
                continue
            digits = ""
            for last in groups[index : index + 5]:
                digits += last[0]
                if len(digits) in _CARD_DIGITS and _passes_luhn(digits):
                    yield first.start(), last.end()


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) << place % 2, 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0


def _emails(text: str) -> Iterator[Span]:
    return (match.span() for match in (_EMAIL.finditer(text) if "@" in text else ()))


def _ip_addresses(text: str) -> Iterator[Span]:
    for match in (*_IPV4.finditer(text), *(_IPV6.finditer(text) if ":" in text else ())):
        try:
            ipaddress.ip_address(match[0])
        except ValueError:
            continue
        if len(match[0]) > 4:  # not a slice such as [::2]
            yield match.span()


def _phones(text: str) -> Iterator[Span]:
    return (match.span() for match in _PHONE.finditer(text))


def _ssns(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _SSN.finditer(text))
    yield from (match.span(1) for match in _NAMED_SSN.finditer(text))


DETECTORS: dict[str, Finder] = {"card": _cards, "email": _emails, "ip": _ip_addresses, "phone": _phones, "ssn": _ssns}
