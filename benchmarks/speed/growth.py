"""How a context's time grows with its session and with all that is stored."""

from benchmarks.speed import chats
from benchmarks.speed.contenders import WINDOW_TURNS
from benchmarks.speed.load import Figure, closed_loop
from benchmarks.speed.stage import Instance, Stage

_SESSION_TURNS = 200


async def growth(stage: Stage, log: str) -> dict[str, Figure]:
    """Embedding and summaries are off, or their backlog would be what is measured."""
    small, large = stage.sized(100_000), stage.sized(5_000_000)
    async with stage.fresh(log, embedding_model="off") as instance:
        async with instance.open() as turnlog:
            await turnlog.put_store(summarize=False)
        await _import(stage, instance, "first", small, _SESSION_TURNS)
        firsts = [f"first-{n}" for n in range(small // _SESSION_TURNS)]
        among_few = await _context_time(stage, instance, firsts)

        await _import(stage, instance, "long", small, small)
        short, long = [await _context_time(stage, instance, [session]) for session in ("first-0", "long-0")]

        more = max(large - 2 * small, _SESSION_TURNS)
        await _import(stage, instance, "more", more, _SESSION_TURNS)
        among_many = await _context_time(stage, instance, [f"more-{n}" for n in range(more // _SESSION_TURNS)])
    return {
        f"Context, session of {_SESSION_TURNS} turns": short,
        f"Context, session of {small:,} turns": long,
        f"Context, any session among {small:,} turns": among_few,
        f"Context, any session among {large:,} turns": among_many,
    }


async def _import(stage: Stage, instance: Instance, prefix: str, count: int, length: int) -> None:
    source = chats.write_history(stage.folder / "history.jsonl", count, prefix=prefix, length=length)
    await instance.command("import", source)
    source.unlink()
    async with stage.connected() as connection:
        await connection.execute("VACUUM ANALYZE")  # as autovacuum soon would, in the middle of the timing
        await connection.execute("CHECKPOINT")


async def _context_time(stage: Stage, instance: Instance, sessions: list[str]) -> Figure:
    async with instance.open(worker=False) as turnlog:

        async def read(number: int) -> None:
            context = await turnlog.context(sessions[number * 7919 % len(sessions)], window=WINDOW_TURNS // 2)
            assert context.shown_turns == WINDOW_TURNS

        return await closed_loop(read, stage.seconds / 2, clients=1)
