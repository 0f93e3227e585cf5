import pytest

from tests.deployment import idle
from turnlog.errors import Invalid


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_owners_are_listed_while_anything_is_theirs(turnlog):
    await turnlog.store("other").put_store()
    await turnlog.store("other").append_turn("s", "user", "ok", owner_id="stranger")
    await turnlog.append_turn("ownerless", "user", "ok")
    for session, owner in [("1", "ana"), ("2", "ana"), ("2", "ana"), ("3", "Zoë"), ("4", "a%"), ("5", "erased")]:
        await turnlog.append_turn(session, "user", "ok", owner_id=owner)
    for owner in ("ana", "bo"):
        await turnlog.upsert_memory(f"of-{owner}", "Likes tea.", owner_id=owner)
    await turnlog.delete_owner("erased")
    await idle(turnlog)

    first = await turnlog.list_owners(limit=3)
    rest = await turnlog.list_owners(limit=3, cursor=first.next_cursor)
    assert [(row.owner_id, row.sessions, row.turns, row.memories) for row in first.items + rest.items] == [
        ("Zoë", 1, 1, 0),
        ("a%", 1, 1, 0),
        ("ana", 2, 3, 1),
        ("bo", 0, 0, 1),
    ]
    assert rest.next_cursor is None
    assert [row.owner_id for row in (await turnlog.list_owners("a%")).items] == ["a%"]
    with pytest.raises(Invalid, match="cursor"):
        await turnlog.list_owners("a", cursor=first.next_cursor)
