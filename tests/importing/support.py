import io
import json

from turnlog.producers.importers.files import FileSource
from turnlog.producers.importers.source import ImportOptions
from turnlog.service.exporting import export_turns
from turnlog.service.importing import import_turns


def turn(content, session="s", role="user", **fields):
    return {"sessionId": session, "role": role, "content": content, **fields}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def saved(folder, content, name="chats.jsonl"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, name="chats.jsonl", **options):
    return list(FileSource(saved(folder, content, name), ImportOptions(**options)).entries())


def said(entries):
    return [(entry.session_id, entry.turn.role, entry.turn.content) for entry in entries]


async def imported(turnlog, folder, content, name="chats.jsonl", **options):
    return await import_turns(turnlog, FileSource(saved(folder, content, name)), **options)


async def exported(turnlog, **filters):
    file = io.BytesIO()
    await export_turns(turnlog, file, **filters)
    return [json.loads(line) for line in file.getvalue().splitlines()]


async def texts(turnlog, session="s"):
    return [line["content"] for line in await exported(turnlog, session_ids=[session])]
