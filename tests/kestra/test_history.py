import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kestra.plugin import ai, system, text_of, tool, user, windowed
from turnlog.producers.kestra.history import WIDEST_ROW, History, Version
from turnlog.producers.kestra.messages import read_messages


def new_in(history, saved):
    return [text_of(saved[index]) for index in history.take_save(read_messages(json.dumps(saved)))]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(seed=st.integers())
def test_overlapping_runs_log_each_message_once(seed):
    chance = random.Random(seed)
    limit, history, row, running = chance.randint(6, 14), History([Version()]), [], []
    for number in range(40):
        running.append((number, row))
        while running and chance.random() < 0.6:
            n, loaded = running.pop(chance.randrange(len(running)))
            tools = chance.choice([[], [ai(None, f"c{n}"), tool(f"c{n}", f"t{n}")]])
            added = chance.choice([[], [user(f"u{n}")], *[[user(f"u{n}"), *tools, ai(f"a{n}")]] * 4])
            row = windowed([*loaded, system("rule"), *added], limit)
            assert [text for text in new_in(history, row) if text != "rule"] == list(map(text_of, added))
    assert history.row_limit in (limit, limit - 1, WIDEST_ROW)


def test_a_conversation_that_repeats_itself_loses_nothing():
    history, row = History([Version()]), []
    for _ in range(9):
        row = windowed([*row, user("status?"), ai("fine")], 6)
        assert new_in(history, row) == ["status?", "fine"]


def test_a_system_message_is_new_only_when_it_changes():
    history, row, logged = History([Version()]), [], []
    for n, rule in enumerate(["one", "one", "two", "one"]):
        row = windowed([*row, system(rule), user(f"u{n}")], 4)
        logged += new_in(history, row)
    assert logged == ["one", "u0", "u1", "two", "u2", "one", "u3"]


def test_the_history_stays_small():
    history = History([Version()])
    for n in range(300):
        history.remember(Version(None, [b"%d" % n] * 100))
    assert 50 < len(history.versions) < 100
