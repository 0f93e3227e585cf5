"""Summary views, and their briefings. Each view is a stream, and so is each group of a view."""

from typing import Annotated, Any

from msgspec import Meta

from turnlog.events.event import Body, Commit, Key, Milliseconds, Number, Record, Time


class ViewBody(Body, tag="view", kw_only=True):
    store_id: str
    view_id: str
    definition: dict[str, Any]


class ViewDefined(Commit, tag="view.defined", kw_only=True):
    """Refused unless `previous` is the view's last such commit. Its body has the commit's ID as key."""

    definition_version: Number
    active: bool
    previous: Key | None = None


class ViewDeleted(Commit, tag="view.deleted", kw_only=True):
    pass


class RefreshRequested(Commit, tag="view.refresh-requested", kw_only=True):
    """Asks for every group's briefing. Refused unless the view is active."""


class RefreshPlanned(Commit, tag="view.refresh-planned", kw_only=True):
    """Every group that the commit `refresh` asked for now has a request of its own."""

    refresh: Key


class Group(Record):
    """Hashes of what a group's memories have in common. What the view does not group by is left out."""

    owner: Key | None = None
    session: Key | None = None
    namespace: Key | None = None
    memory_type: Key | None = None


class BriefingRequested(Commit, tag="briefing.requested", kw_only=True):
    """Makes a briefing due. A user `asked` for it, or else its sources have changed.

    `withdraws` names a briefing, by its commit, that must not be kept because one of its inputs is gone. Of a view's
    groups, those with the oldest `touched_at` are evicted first.
    """

    view: Key
    group: Group
    touched_at: Time | None = None
    asked: bool = False
    delay_ms: Milliseconds | None = None
    withdraws: Key | None = None


class Citation(Record):
    """A memory as a briefing's writer read it."""

    memory_id: str
    stream: Key
    revision: Key


class BriefingBody(Body, tag="briefing", kw_only=True):
    """The inputs are here rather than in the commit, so that they leave the log with the text that they guard."""

    store_id: str
    view_id: str
    value: str | dict[str, Any]
    inputs: list[Citation]
    producer: str


class BriefingWritten(Commit, tag="briefing.written", kw_only=True):
    """Answers the commit `request`. Refused if anything has taken the place of the group's `revision` since.

    `sources` is a hash of all `source_count` memories in the group, and `owners` own those that were read. Unless
    the group is empty, there is a body with the commit's ID as key.
    """

    revision: Key
    request: Key
    definition_version: Number
    source_count: Number
    sources: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    source_updated_at: Time | None = None
    owners: list[Key] = []
    shortened: bool = False


class BriefingDropped(Commit, tag="briefing.dropped", kw_only=True):
    """The group was evicted, or its view is deleted or no longer has such groups."""
