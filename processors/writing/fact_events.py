"""Makes an extraction's facts into the event that stores them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from turnlog.events.commits.derived import FactBody, FactRef, FactsExtracted
from turnlog.events.event import Event
from turnlog.events.keys import hashed, memory_key, new_id
from turnlog.events.store import Store, milliseconds
from turnlog.exclusions import exclusions_of
from turnlog.processors.writing.material import Fact, Said
from turnlog.processors.writing.screening import screened
from turnlog.processors.writing.text import fingerprint
from turnlog.projections.memories.replacing import Replaced
from turnlog.projections.window.state import SessionState


@dataclass
class Extracted:
    """The `facts` in `turns`, which are all that matter of the session up to the seq `through`."""

    store: Store
    session: SessionState
    turns: Sequence[Said]
    through: int
    facts: Sequence[Fact]
    producer: str

    @cached_property
    def stored(self) -> list[tuple[FactRef, FactBody]]:
        allowed = filter(None, (screened(fact, exclusions_of(self.store)) for fact in self.facts))
        stored = (self._stored(fact, ordinal) for ordinal, fact in enumerate(allowed))
        # Each turn keeps its own copy of a fact, so that erasing one turn leaves what another says.
        return list({(body.fingerprint, ref.cites[-1]): (ref, body) for ref, body in stored}.values())

    def event(self, replaces: list[Replaced]) -> Event:
        self._keep_ids(replaces)
        session = self.session
        commit = FactsExtracted(
            stream=session.stream,
            store=session.store,
            revision=session.revision or "",
            after=session.extracted_through,
            through=self.through,
            more=self.through < session.last_seq,
            owner=session.owner or "",
            namespace=session.namespace,
            facts=[ref for ref, _ in self.stored],
            replaces=[old.memory for old in replaces],
            ttl_ms=milliseconds(self.store.settings.memory_ttl),
        )
        return Event.of(commit, {ref.id: body for ref, body in self.stored})

    def _keep_ids(self, replaces: list[Replaced]) -> None:
        """A fact that is found again keeps its ID, by which a user may yet correct or erase it."""
        equals: defaultdict[str | None, list[Replaced]] = defaultdict(list)
        for old in replaces:
            equals[old.fingerprint].append(old)
        for ref, body in reversed(self.stored):
            if equals[body.fingerprint]:
                old = equals[body.fingerprint].pop()
                ref.memory, body.memory_id = old.memory, old.memory_id or ""

    def _stored(self, fact: Fact, ordinal: int) -> tuple[FactRef, FactBody]:
        memory_id, session, said = new_id(), self.session, fact.cites[-1]
        ref = FactRef(
            memory_id,
            memory_key(self.store.id, memory_id),
            [turn.event_id for turn in fact.cites],
            fact.read_from,
            fact.read_through,
        )
        # In a session with several people, "I" is whoever spoke.
        speaker = f"{said.speaker}: " if said.speaker else ""
        body = FactBody(
            store_id=self.store.id,
            session_id=session.session_id or "",
            owner_id=session.owner_id or "",
            namespace=session.label,
            memory_id=memory_id,
            memory_type=fact.memory_type,
            text=speaker + fact.text,
            attributes=fact.attributes,
            fingerprint=fingerprint(speaker + fact.text, fact.memory_type, session.label or ""),
            slot=hashed("slot", fact.slot, speaker, session.label or "") if fact.slot else None,
            ends=fact.ends,
            said_at=said.created_at,
            said_order=f"{said.recorded_at or said.created_at:%Y%m%d%H%M%S%f}.{said.seq:019}.{ordinal:05}",
            source=hashed("source", session.stream, fact.cites[0].text),
            producer=self.producer,
        )
        return ref, body
