"""What an import has done so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

_REFUSALS_KEPT = 20


class Refusal(NamedTuple):
    """A session that was imported only up to the line or row `number`."""

    session_id: str
    number: int
    cause: str


@dataclass
class Report:
    """Each turn read ends up in one of `imported`, `repeated`, `left_out` and `refused`."""

    sessions: int = 0
    imported: int = 0
    repeated: int = 0
    left_out: int = 0
    refused: int = 0
    refused_sessions: int = 0
    first_refusals: list[Refusal] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)

    def refuse(self, refusal: Refusal) -> None:
        self.refused_sessions += 1
        if len(self.first_refusals) < _REFUSALS_KEPT:
            self.first_refusals.append(refusal)
