"""Checks a history against a simple model: a session is a list, and each request takes effect at one moment.

That moment lies between a request's first attempt and its acknowledgement. What overlaps may go either way.
"""

from collections import defaultdict

from tests.faults.history import NEVER

KINDS = ("lost", "doubled", "reordered", "torn", "leaked", "resurrected", "phantom")


def check(history):
    """Each kind of violation, with a line for each case of it."""
    found = defaultdict(dict)
    for session in history.sessions:
        last_whole = next((read for read in reversed(session.reads) if read.whole), None)
        places = {turn: place for place, turn in enumerate(last_whole.turns)} if last_whole else {}
        for read in session.reads:
            for kind, turn, why in _violations(history, session, read, places):
                found[kind].setdefault((session, turn), f"{session}: turn {turn} {why}, in a read at {read.began}")
    return {kind: list(cases.values()) for kind, cases in found.items()}


def _violations(history, session, read, places):
    if read.garbled:
        yield "phantom", None, "has a text or role that was never sent"
    yield from _strangers(history, session, read)
    own = [turn for turn in read.turns if turn < len(history.write_of) and history.write_of[turn].session is session]
    shown = set()
    for turn in own:
        if turn in shown:
            yield "doubled", turn, "is shown twice"
        shown.add(turn)
    writes = [history.write_of[turn] for turn in own]
    yield from _disorder(own, writes, places)
    yield from _missing(session, read, own, writes, shown)
    if read.event_ids and len(own) == len(read.turns):
        for turn, write, event_id in zip(own, writes, read.event_ids, strict=True):
            if write.event_ids and write.event_ids[turn - write.turns.start] != event_id:
                yield "doubled", turn, "has another ID than the one that was acknowledged"


def _strangers(history, session, read):
    """Turns that the read must not have shown or quoted."""
    for part in (read.turns, read.quoted, read.facts):
        for turn in part:
            write = history.write_of[turn] if turn < len(history.write_of) else None
            if write is None or write.refused or write.began > read.ended:
                yield "phantom", turn, "was refused, or had not been sent"
                continue
            home = write.session
            if home is not session and (
                part is read.turns or (home.store, home.owner) != (session.store, session.owner)
            ):
                yield "leaked", turn, f"belongs to {home}, of {home.owner}"
                continue
            for removal in home.removals:
                is_over = write.acknowledged < removal.began and removal.acknowledged < read.began
                if is_over and _covers(removal, write, turn) and (removal.erases or part is not read.facts):
                    yield "resurrected", turn, f"was removed at {removal.acknowledged}"


def _disorder(turns, writes, places):
    latest_begun, passed, furthest = -1, set(), -1
    for index, (turn, write) in enumerate(zip(turns, writes, strict=True)):
        if index and write is writes[index - 1]:
            if turn < turns[index - 1]:
                yield "reordered", turn, "comes after a later turn of its write"
        elif write in passed:
            yield "torn", turn, "is apart from the rest of its write"
        elif write.acknowledged < latest_begun:
            yield "reordered", turn, "comes after a turn that was sent once it had been acknowledged"
        passed.add(write)
        latest_begun = max(latest_begun, write.began)
        if turn in places:
            if places[turn] < furthest:
                yield "reordered", turn, "is in another place in a later read"
            furthest = max(furthest, places[turn])


def _missing(session, read, turns, writes, shown):
    if not (read.whole or turns):
        return
    begun = set(writes)
    for write in session.writes:
        # A window need only hold what is known to come after its first turn.
        is_owed = write.readable < read.began and (read.whole or write.began > writes[0].acknowledged)
        if not (is_owed or write in begun):
            continue
        for turn in write.turns:
            if turn in shown or (not read.whole and write is writes[0] and turn < turns[0]):
                continue
            if not any(_may_have_taken(removal, write, turn, read) for removal in session.removals):
                yield ("lost", turn, "was acknowledged") if is_owed else ("torn", turn, "is missing from its write")


def _covers(removal, write, turn):
    return removal.turn in (None, turn) and removal.spares is not write


def _may_have_taken(removal, write, turn, read):
    return _covers(removal, write, turn) and removal.began < read.ended and write.began < removal.settled


def surviving(history):
    """How many acknowledged turns no removal could have taken, all of which the last reads had to show."""
    return sum(
        not any(_covers(removal, write, turn) and write.began < removal.settled for removal in session.removals)
        for session in history.sessions
        for write in session.writes
        if write.acknowledged < NEVER
        for turn in write.turns
    )
