"""The checker on small histories: what it must allow, and what it must not."""

import pytest

from tests.faults.checker import check
from tests.faults.history import History, Read, Removal


def verdict(shown, *, whole=True, quoted=(), facts=()):
    """Turns 0-1, then 2 and 3 at once, are acknowledged; 4-5 are in doubt, 6 was refused and 7 was erased."""
    history = History()
    session = history.new_session("default", "ann", "s")

    def acknowledge(*writes):
        for write in writes:
            write.acknowledged = write.readable = history.now()

    acknowledge(history.new_write(session, 2))
    acknowledge(history.new_write(session, 1), history.new_write(session, 1))
    history.new_write(session, 2)
    history.new_write(session, 1).refused = True
    acknowledge(history.new_write(session, 1))
    session.removals.append(Removal(history.now(), erases=True, turn=7, acknowledged=history.now()))
    for store, owner in (("default", "ann"), ("default", "bob"), ("twin", "ann")):  # turns 8, 9 and 10
        acknowledge(history.new_write(history.new_session(store, owner, "other"), 1))
    session.reads.append(Read(history.now(), history.now(), shown, whole, quoted=quoted, facts=facts))
    return set(check(history))


@pytest.mark.parametrize(
    ("shown", "violations"),
    [
        ([0, 1, 2, 3], set()),
        ([0, 1, 3, 2, 4, 5], set()),
        ([0, 1, 2], {"lost"}),
        ([], {"lost"}),
        ([0, 1, 2, 3, 3], {"doubled"}),
        ([1, 0, 2, 3], {"reordered"}),
        ([2, 3, 0, 1], {"reordered"}),
        ([0, 1, 2, 3, 4], {"torn"}),
        ([0, 2, 1, 3], {"torn"}),
        ([0, 1, 2, 3, 6], {"phantom"}),
        ([0, 1, 2, 3, 99], {"phantom"}),
        ([0, 1, 2, 3, 7], {"resurrected"}),
        ([0, 1, 2, 3, 8], {"leaked"}),
    ],
)
def test_a_whole_session(shown, violations):
    assert verdict(shown) == violations


@pytest.mark.parametrize(("shown", "violations"), [([1, 2, 3], set()), ([2], set()), ([0, 1], {"lost"})])
def test_a_window(shown, violations):
    assert verdict(shown, whole=False) == violations


@pytest.mark.parametrize("part", ["quoted", "facts"])
@pytest.mark.parametrize(("turn", "violations"), [(8, set()), (9, {"leaked"}), (10, {"leaked"}), (7, {"resurrected"})])
def test_derived_text(part, turn, violations):
    assert verdict([0, 1, 2, 3], **{part: [turn]}) == violations
