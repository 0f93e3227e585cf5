from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog.processors.writing.dates import pin_dates

SUNDAY = date(2023, 5, 7)
PIECES = "999 years months ago from now last next Friday hace años ayer pasado mañana"


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Yesterday", "2023-05-06"),
        ("the day before yesterday", "2023-05-05"),
        ("the day after tomorrow", "2023-05-09"),
        ("last night", "2023-05-06"),
        ("three days ago", "2023-05-04"),
        ("2 weeks ago", "week of 2023-04-17"),
        ("six months ago", "2022-11"),
        ("a year ago", "2022"),
        ("last week", "week of 2023-04-24"),
        ("last weekend", "2023-04-29"),
        ("last Friday", "2023-05-05"),
        ("last Sunday", "2023-04-30"),
        ("next Sunday", "2023-05-14"),
        ("next month", "2023-06"),
        ("My exam is this Tuesday", "2023-05-09"),
        ("I'm moving in two months", "2023-07"),
        ("ayer", "2023-05-06"),
        ("anteayer", "2023-05-05"),
        ("mañana", "2023-05-08"),
        ("pasado mañana", "2023-05-09"),
        ("esta mañana", "2023-05-07"),
        ("hace tres años", "2020"),
        ("hace 2 meses", "2023-03"),
        ("dentro de diez días", "2023-05-17"),
        ("la semana pasada", "semana del 2023-04-24"),
        ("el mes que viene", "2023-06"),
        ("el viernes pasado", "2023-05-05"),
        ("el próximo miércoles", "2023-05-10"),
        ("İİİ yesterday", "2023-05-06"),
    ],
)
def test_a_relative_date_is_pinned_to_the_day_it_was_said(said, meant):
    assert pin_dates(f"{said}, then.", SUNDAY) == f"{said} ({meant}), then."


@pytest.mark.parametrize(
    "text",
    [
        "my last year of college",
        "the last week of June",
        "I read it in two days",
        "I saw her this Tuesday",
        "twenty two years ago",
        "twenty-two years ago",
        "1.5 years ago",
        "2-3 weeks ago",
        "half a year ago",
        "corro por la mañana",
        "hoy en día",
        "hace dos años y medio",
    ],
)
def test_what_names_no_one_date_is_left_alone(text):
    assert pin_dates(text, SUNDAY) == text


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split())),
    st.dates(date(1000, 1, 1), date(8999, 12, 31)),
)
def test_pinning_twice_changes_nothing_more(words, day):
    once = pin_dates(" ".join(words), day)
    assert pin_dates(once, day) == once
