"""Random writes of every kind, and what a store holds after them."""

import random
from contextlib import suppress

from turnlog import Turn
from turnlog.errors import Conflict, Forbidden, NotFound


async def churn(turnlog, seed, steps):
    chance = random.Random(seed)
    for step in range(steps):
        session, owner = f"s{chance.randrange(6)}", f"o{chance.randrange(2)}"
        keys = chance.sample(range(40), chance.randint(1, 4))
        turns = [Turn("user", f"See https://h{key % 3}.example/{key}.", idempotency_key=str(key)) for key in keys]
        plain = [Turn("assistant", f"https://plain.example/{seed}/{step}/{n}") for n in range(chance.choice([1, 50]))]
        with suppress(Conflict, Forbidden, NotFound):
            match chance.randrange(14):
                case 0:
                    await turnlog.delete_session(session, forget=chance.random() < 0.5)
                case 1 | 2:
                    await turnlog.delete_last(session, chance.randint(1, 3))
                case 3:
                    await turnlog.replace(session, plain)
                case 4 if step % 3 == 0:
                    await turnlog.delete_owner(owner)
                case 5 | 6:
                    if events := (await turnlog.get_session(session, include_summarised_events=True)).events:
                        await turnlog.delete_turn(session, chance.choice(events).event_id)
                case 7 | 8 | 9:
                    await turnlog.append(session, plain)
                case _:
                    await turnlog.append(session, turns, owner_id=owner, ack=chance.choice(["log", "fold"]))
    await turnlog.pipeline.catch_up()


async def held(turnlog):
    """Each session's turns, as IDs and texts."""
    listed = (await turnlog.list_sessions(include_all=True)).items
    sessions = [await turnlog.get_session(row.session_id, include_summarised_events=True) for row in listed]
    return {s.session_id: [(event.event_id, event.text) for event in s.events] for s in sessions if s.events}
