"""Model output, recorded in its session's stream so that a replay calls no model.

A result cites its input turns by `seq`, their number in the stream, and names the session's `revision`. Every
erasure and drop changes the revision, so a result whose inputs may be gone is refused.
"""

from typing import Any

from turnlog.events.event import Body, Commit, Key, Milliseconds, Number, Record, Seq, Time


class SummaryBody(Body, tag="summary", kw_only=True):
    store_id: str
    session_id: str
    text: str
    producer: str


class SummaryWritten(Commit, tag="summary.written", kw_only=True):
    """Folds `turns` turns, after `after` and up to `through`, into the summary. Its body has the commit's ID as key."""

    revision: Key
    after: Seq
    through: Seq
    through_id: Key
    turns: Number


class FactBody(Body, tag="fact", kw_only=True):
    """Facts with one `fingerprint` are one fact. Of those with one `slot`, the one said last is current.

    With `ends`, a fact supersedes only those that hold that word. `said_order` sorts facts said at one time. `source`
    is a hash of the text of the first turn cited, by which that turn is known again in a replaced session.
    """

    store_id: str
    session_id: str
    owner_id: str
    memory_id: str
    text: str
    fingerprint: str
    said_at: Time
    producer: str
    said_order: str = ""
    source: str | None = None
    slot: str | None = None
    ends: str | None = None
    memory_type: str = "semantic"
    namespace: str | None = None
    topics: list[str] = []
    attributes: dict[str, Any] | None = None


class FactRef(Record):
    """`id` is its body's key, and `memory` the key of its ID. Erasing any turn that its writer read erases the fact."""

    id: Key
    memory: Key
    cites: list[Key]
    read_from: Seq
    read_through: Seq


class FactsExtracted(Commit, tag="facts.extracted", kw_only=True):
    """The facts in the turns after `after` and up to `through`. They take the place of the memories in `replaces`.

    `more` says that the extractor saw turns after `through` and left them for its next run.
    """

    revision: Key
    after: Seq
    through: Seq
    owner: Key
    facts: list[FactRef]
    namespace: Key | None = None
    replaces: list[Key] = []
    ttl_ms: Milliseconds | None = None
    more: bool = False


class ExtractionReset(Commit, tag="extraction.reset", kw_only=True):
    """Makes all of a session's turns due for extraction again."""
