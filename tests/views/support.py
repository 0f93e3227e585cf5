"""What the tests of views share."""

from tests.deployment import idle
from turnlog.wire.memories import NewMemory

TEXT = {"format": "TEXT"}
MANUAL = {"mode": "MANUAL"}
CONTINUOUS = {"mode": "CONTINUOUS", "reconcileIntervalSeconds": 3600}


async def define(turnlog, *group_by, output=TEXT, policy=CONTINUOUS, **more):
    view = await turnlog.create_view(name="view", group_by=group_by, output=output, refresh_policy=policy, **more)
    return view.view_id


async def remember(turnlog, owner, *texts, **more):
    return (await turnlog.create_memories([NewMemory(text, owner_id=owner, **more) for text in texts])).created


async def settled(turnlog, view, **scope):
    await idle(turnlog)
    return await turnlog.view_result(view, **scope)


def lines(result):
    """The memories in a text briefing that was written without a model."""
    return {line[2:] for line in result.value.text.splitlines() if line.startswith("- ")} if result.value else set()
