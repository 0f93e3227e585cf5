import random

import pytest

from turnlog.errors import Invalid
from turnlog.events.commits.stores import Exclusion, StoreSettings
from turnlog.events.store import Store
from turnlog.exclusions import Exclusions, exclusions_of

FOUND = {
    "card": [
        "4111111111111111",
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111.1111.1111.1111",
        "4111\u00a01111\u00a01111\u00a01111",
        "3782 822463 10005",
        "4222222222222",
        "４１１１１１１１１１１１１１１１",
    ],
    "email": ["ann@example.com", "o'neil+tag@mail.example.co.uk", "josé@correo.example"],
    "ip": ["192.0.2.1", "2001:db8::8a2e:370:7334", "::ffff:192.0.2.1", "2001:DB8:0:0:0:0:0:1", "2001:db8::"],
    "phone": [
        "+1 415 555 0132",
        "(415) 555-0132",
        "415.555.0132",
        "1-415-555-0132",
        "4155550132",
        "+44 (0)20 7946 0958",
        "020 7946 0958",
        "06 39 98 12 34",
        "612 345 678",
        "555-0132",
    ],
    "ssn": ["078-05-1120", "078 05 1120"],
}
HARMLESS = [
    "4111 1111 1111 1112",
    "On 2024-03-15 at 10:30:45 and 01.02.2024 10:30",
    "From 1999-2004 it cost 1,234,567.89",
    "react@18.2.0 and @ann",
    "version 1.2.3.4.5 or 999.1.1.1",
    "std::vector and items[::2]",
    "p = 0.4111111111111111",
    "order 123456789 at 1700000000",
]
EVERY_DETECTOR = Exclusions([Exclusion(detector=name) for name in FOUND])


@pytest.mark.parametrize(("detector", "secret"), [(name, one) for name, found in FOUND.items() for one in found])
@pytest.mark.parametrize("sentence", ["It is {}.", "{}", "Use ({}), please", "号码：{}。"])
def test_a_detector_redacts_the_whole_match(detector, secret, sentence):
    assert Exclusions([Exclusion(detector=detector)]).screen(sentence.format(secret)) == sentence.format("[REDACTED]")


@pytest.mark.parametrize("text", HARMLESS)
def test_detectors_leave_other_numbers_alone(text):
    assert EVERY_DETECTOR.screen(text) == text


@pytest.mark.parametrize(
    ("text", "screened"),
    [
        ("2031 4111 1111 1111 1111 737", "2031 [REDACTED] 737"),
        ("卡号4111111111111111谢谢", "卡号[REDACTED]谢谢"),
        ("My SSN is 078051120", "My SSN is [REDACTED]"),
        ("192.0.2.1:8080", "[REDACTED]:8080"),
        ("4155550132,4155550133", "[REDACTED],[REDACTED]"),
    ],
)
def test_what_stands_beside_a_match_does_not_hide_it(text, screened):
    assert EVERY_DETECTOR.screen(text) == screened


def test_drop_wins_over_a_redaction_that_would_hide_its_match():
    rules = [Exclusion(detector="email"), Exclusion(pattern="@secret", action="drop")]
    for order in (rules, rules[::-1]):
        assert Exclusions(order).screen("ann@secret.example") is None
        assert Exclusions(order).screen("ann@open.example") == "[REDACTED]"


def test_longer_text_loses_only_the_sentences_that_are_dropped():
    exclusions = Exclusions([Exclusion(pattern=r"(?s)key\..end", action="drop"), Exclusion("email", action="drop")])
    text = "- Likes tea. Mail is a@b.example.\n- The key.\nend here.\n- Has a dog."
    assert exclusions.screen_sentences(text) == "- Likes tea. \n- Has a dog."


def test_data_is_screened_at_every_depth():
    exclusions = Exclusions([Exclusion(detector="card"), Exclusion(detector="email", action="drop")])
    data = {"a": [1, "x@y.example", None, {"card": 4111111111111111}], "x@y.example": 1, "b": "x@y.example", "c": True}
    assert exclusions.screen_data(data) == {"a": [1, None, {"card": "[REDACTED]"}], "c": True}


def test_no_secret_survives_and_a_second_pass_changes_nothing():
    chance = random.Random(7)
    exclusions = Exclusions([*(Exclusion(detector=name) for name in FOUND), Exclusion(pattern="[A-Z]{6,}")])
    secrets = [one for found in FOUND.values() for one in found] + ["CODENAME"]
    for _ in range(300):
        chosen = chance.sample(secrets, 4)
        text = "".join(secret + chance.choice([" and ", ", ", ".\n", " é "]) for secret in chosen)
        screened = exclusions.screen(text)
        assert not any(character.isdigit() or character == "@" for character in screened), text
        assert exclusions.screen(screened) == screened


@pytest.mark.parametrize("piece", ["1", "4111 ", "a", "a@", "a.", "1.", ":", "+1", ". ", "ssn "])
def test_a_long_run_of_near_matches_is_got_through(piece):
    exclusions = Exclusions([*(Exclusion(name, action="drop") for name in FOUND), Exclusion(pattern="(a+)+b")])
    assert exclusions.screen_sentences(f"x@y.example\n{piece * 30_000}\nkept").endswith("kept")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Exclusion(), "either `detector` or `pattern`"),
        (Exclusion(detector="ip", pattern="a"), "either `detector` or `pattern`"),
        (Exclusion(pattern="(?=a)"), "not RE2"),
        (Exclusion(pattern="a*"), "matches empty text"),
    ],
)
def test_an_unusable_rule_is_refused(rule, cause):
    with pytest.raises(Invalid, match=cause):
        Exclusions([rule])


def test_a_pattern_that_matches_too_often_takes_the_rest_of_the_text():
    rules = Exclusions([Exclusion(pattern="a(.*b)?")])
    assert rules.screen("a " * 1000 + "end") == "[REDACTED] " * 1000 + "end"
    assert rules.screen("a " * 500_000) == "[REDACTED] " * 101 + "[REDACTED]"


def test_rules_are_compiled_once():
    first, second = (Store(name, StoreSettings(exclusions=[Exclusion(pattern="x")])) for name in "ab")
    assert exclusions_of(first) is exclusions_of(second)
    assert not exclusions_of(Store("c"))
