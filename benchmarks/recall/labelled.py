"""A set of chats whose questions are labelled with the turns that answer them, and how a method is scored on it."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.writing.chats import read_lines

CHATS = Path(__file__).with_name("chats")
DEPTH = 10
LOCOMO_CATEGORIES = {1: "several turns", 2: "time", 3: "inference", 4: "one turn"}

Line = dict[str, Any]
# For each question, the names of the turns that a method returned, best first.
Answers = list[list[str]]


class LabelledSet(NamedTuple):
    name: str
    turns: list[Line]
    questions: list[Line]

    @classmethod
    def read(cls, name: str, folder: Path) -> "LabelledSet":
        return cls(name, read_lines(folder / "turns.jsonl"), read_lines(folder / "questions.jsonl"))

    def turns_by_owner(self) -> dict[str, list[Line]]:
        owners: dict[str, list[Line]] = {}
        for turn in self.turns:
            owners.setdefault(turn["ownerId"], []).append(turn)
        return owners


def name_of(turn: Line) -> str:
    return str(turn["metadata"]["turn"])


def with_speaker(turn: Line) -> str:
    return f"{turn.get('actorId', turn['role'])}: {turn['content']}"


def recall_at(depth: int, evidence: Sequence[str], returned: Sequence[str]) -> float:
    return len(set(evidence).intersection(list(dict.fromkeys(returned))[:depth])) / len(set(evidence))


def figures(questions: Sequence[Line], answers: Answers) -> dict[str, float]:
    """Percentages by row of the report. A row's name ends in its number of questions."""
    rows: dict[str, list[float]] = {}
    for question, returned in sorted(zip(questions, answers, strict=True), key=lambda pair: str(pair[0]["category"])):
        category = LOCOMO_CATEGORIES.get(question["category"], question["category"])
        if evidence := question["evidence"]:
            rows.setdefault(f"recall@{DEPTH}", []).append(recall_at(DEPTH, evidence, returned))
            rows.setdefault("recall@3", []).append(recall_at(3, evidence, returned))
            rows.setdefault(f"@{DEPTH}, {category}", []).append(recall_at(DEPTH, evidence, returned))
        else:
            rows.setdefault("empty if no answer", []).append(not returned)
    return {f"{row} ({len(values)})": 100 * fmean(values) for row, values in rows.items()}
