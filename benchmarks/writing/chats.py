"""Reads a labelled set of chats, and hands it to the writers as the jobs would."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from turnlog.processors.writing.material import Said
from turnlog.processors.writing.prompts import CALL_BYTES, CALL_TURNS


@dataclass
class Owner:
    """A turn's `event_id` is its name in the set. `lasting` names the turns that are labelled so."""

    sessions: defaultdict[str, list[Said]] = field(default_factory=lambda: defaultdict(list))
    questions: list[dict[str, Any]] = field(default_factory=list)
    lasting: set[str] = field(default_factory=set)

    @property
    def turns(self) -> list[Said]:
        return list(itertools.chain.from_iterable(self.sessions.values()))


def read_lines(path: Path) -> list[dict[str, Any]]:
    return msgspec.json.Decoder(dict[str, Any]).decode_lines(path.read_text(encoding="utf-8-sig"))


def read_owners(folder: Path, *, named_speakers: bool) -> dict[str, Owner]:
    owners: defaultdict[str, Owner] = defaultdict(Owner)
    for seq, turn in enumerate(read_lines(folder / "turns.jsonl"), 1):
        owner, name = owners[turn["ownerId"]], turn["metadata"]["turn"]
        at, speaker = datetime.fromisoformat(turn["createdAt"]), turn["actorId"] if named_speakers else None
        owner.sessions[turn["sessionId"]].append(Said(seq, name, turn["role"], turn["content"], at, speaker))
        if turn["metadata"].get("lasting"):
            owner.lasting.add(name)
    for question in read_lines(folder / "questions.jsonl"):
        owners[question["ownerId"]].questions.append(question)
    return owners


def translated(owners: dict[str, Owner], path: Path) -> list[Owner]:
    """The owners with only the turns that `path` translates."""
    texts = {(line["ownerId"], line["turn"]): line["content"] for line in read_lines(path)}
    copies = {name: Owner(lasting=owner.lasting) for name, owner in owners.items()}
    for name, owner in owners.items():
        for session, turns in owner.sessions.items():
            known = (turn for turn in turns if (name, turn.event_id) in texts)
            copies[name].sessions[session] = [replace(turn, text=texts[name, turn.event_id]) for turn in known]
    return list(copies.values())


def in_calls(turns: Sequence[Said], most: int = CALL_TURNS) -> Iterator[list[Said]]:
    batch: list[Said] = []
    for turn in turns:
        batch.append(turn)
        if len(batch) == most or sum(len(said.text.encode()) for said in batch) >= CALL_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
