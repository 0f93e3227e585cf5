"""A store as writers and readers know it."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property

from turnlog.events.commits.sessions import Policy
from turnlog.events.commits.stores import StoreSettings
from turnlog.events.keys import store_key

DEFAULT_STORE = "default"


@dataclass(frozen=True)
class Store:
    """`revision` is the commit that brought `settings`; None for the default store as long as it has had none."""

    id: str
    settings: StoreSettings = field(default_factory=StoreSettings)
    revision: str | None = None

    @cached_property
    def key(self) -> str:
        return store_key(self.id)

    @cached_property
    def policy(self) -> Policy:
        return Policy(
            summarize_at=self.settings.summary_threshold if self.settings.summarize else None,
            summary_retains=self.settings.summary_retain,
            ttl_ms=milliseconds(self.settings.session_ttl),
        )


def milliseconds(duration: timedelta | None) -> int | None:
    return None if duration is None else duration // timedelta(milliseconds=1)
