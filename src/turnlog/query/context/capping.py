"""`maxMessages`, by the rules of Kestra's message window."""

from turnlog.query.context.messages import Unit


def last_system(units: list[Unit]) -> Unit | None:
    return next((unit for unit in reversed(units) if unit[0].role == "system"), None)


def cap(units: list[Unit], max_messages: int) -> list[Unit]:
    """The last system message and no other, and the newest units that fit beside it."""
    system = last_system(units)
    kept = [system] if system else []
    room = all_room = max_messages - len(kept)
    for unit in reversed(units):
        if unit[0].role == "system":
            continue
        if len(unit) <= room:
            kept.append(unit)
            room -= len(unit)
        elif room < all_room:  # a last call with too many results is passed over, or nothing would be shown
            break
    return sorted(kept, key=lambda unit: unit[0].seq)
