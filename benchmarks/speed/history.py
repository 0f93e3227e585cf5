"""A large history in and out: import, replay and export as whole commands, and what it takes on disk."""

from benchmarks.speed import chats
from benchmarks.speed.load import Figure, each, seconds_for
from benchmarks.speed.stage import Instance, Stage, peak_megabytes
from turnlog.processors.replay import replay

IMPORT = "`import`"
REPLAY = "`replay`"
REPLAY_SINGLES = "Replay of turns appended one by one"


async def history(stage: Stage, log: str) -> dict[str, Figure]:
    count = stage.sized(1_000_000)
    source, exported = chats.write_history(stage.folder / "history.jsonl", count), stage.folder / "exported.jsonl"
    async with stage.fresh(log) as instance:
        commands = {
            IMPORT: await instance.command("import", source),
            REPLAY: await instance.command("replay"),
            "`export`": await instance.command("export", "--output", exported),
        }
        with exported.open("rb") as lines:
            assert sum(1 for _ in lines) == count
        exported.unlink()
        in_log, in_projections = await _bytes_stored(stage, instance)
    return {
        **{work: Figure(count / finished.seconds) for work, finished in commands.items()},
        **{f"Memory of {work}": Figure(finished.megabytes, " MB") for work, finished in commands.items()},
        "Stored per turn, log": Figure(in_log / count, " B"),
        "Stored per turn, projections": Figure(in_projections / count, " B"),
    }


async def replay_singles(stage: Stage, log: str) -> dict[str, Figure]:
    """The hardest log to replay: each turn is an event of its own."""
    count = stage.sized(100_000)
    async with stage.fresh(log, embedding_model="off") as instance:
        async with instance.open() as turnlog:
            await each(
                lambda n: turnlog.append_turn(chats.session(n), *chats.turns(n, 1)[0], owner_id=chats.owner(n)),
                range(count),
            )
        async with instance.open(worker=False) as turnlog:
            return {
                REPLAY_SINGLES: Figure(count / await seconds_for(replay(turnlog.pipeline.db, turnlog.pipeline.log)))
            }


async def footprint(stage: Stage, log: str) -> dict[str, Figure]:
    """An API and a worker, both with their models loaded, while a history is imported and replayed."""
    source = chats.write_history(stage.folder / "history.jsonl", stage.sized(300_000))
    async with stage.fresh(log) as instance, instance.running("worker") as worker, instance.serve("--no-worker") as api:
        await instance.command("import", source)
        await instance.command("replay")
        body = {"recall": True, "maxTokens": 4000}
        await each(lambda n: api.http.send("POST", f"{api.store}/sessions/imported-{n}/context", body), range(500))
        return {
            "Memory of the API": Figure(peak_megabytes(api.pid), " MB"),
            "Memory of a worker": Figure(peak_megabytes(worker.pid), " MB"),
        }


async def _bytes_stored(stage: Stage, instance: Instance) -> tuple[int, int]:
    schema = instance.settings["schema"]
    size = (
        "SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class "
        "WHERE relkind = 'r' AND relnamespace::regnamespace::text = $1"
    )
    async with stage.connected() as connection:
        in_log, in_projections = [int(await connection.fetchval(size, name)) for name in (f"{schema}_log", schema)]
    segments = stage.folder.glob(f"kafka/data/log/{schema}-*/*.log")
    return in_log + sum(segment.stat().st_size for segment in segments), in_projections
