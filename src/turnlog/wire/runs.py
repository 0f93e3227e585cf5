"""A run: one task's use of a session, with Kestra's rules for when the memory is dropped."""

import inspect
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any, Literal, Self, get_args

from turnlog.errors import Invalid
from turnlog.wire.turns import Content, Turn

Drop = Literal["never", "before", "after"]

LARGEST_WINDOW = 500


class Run:
    """A session with its options bound. Use `async with` and await its methods if the interface's are async."""

    def __init__(self, interface: Any, memory_id: str, drop: Drop, options: dict[str, Any]) -> None:
        if drop not in get_args(Drop):
            raise Invalid(f"`drop` must be 'never', 'before' or 'after', not {drop!r}.")
        self.memory_id = memory_id
        self._interface = interface
        self._drop = drop
        self._options = options

    def context(self, **fields: Any) -> Any:
        bound = {name: self._options.get(name) for name in ("owner_id", "namespace_id", "max_messages")}
        if max_messages := bound["max_messages"]:
            bound["window"] = min(max_messages, LARGEST_WINDOW)  # so that the default window does not cut sooner
        return self._interface.context(self.memory_id, **bound | fields)

    def append(self, events: Sequence[Turn], **fields: Any) -> Any:
        return self._interface.append(self.memory_id, events, **self._options | fields)

    def append_turn(self, role: str, content: Content = None, **fields: Any) -> Any:
        return self._interface.append_turn(self.memory_id, role, content, **self._options | fields)

    def __enter__(self) -> Self:
        if inspect.iscoroutinefunction(self._interface.call):
            raise TypeError("This interface is async: use `async with`.")
        list(self._dropping("before"))
        return self

    def __exit__(self, *error: object) -> None:
        list(self._dropping("after"))

    async def __aenter__(self) -> Self:
        for call in self._dropping("before"):
            await call
        return self

    async def __aexit__(self, *error: object) -> None:
        for call in self._dropping("after"):
            await call

    def _dropping(self, moment: Drop) -> Iterator[Any]:
        """Makes the calls one at a time, for either kind of interface."""
        if self._drop == moment:
            if owner_id := self._options.get("owner_id"):  # a run must not drop another owner's session
                yield self._interface.context(self.memory_id, owner_id=owner_id, window=1)
            yield self._interface.delete_session(self.memory_id)


class RunScopes:
    def run(self, memory_id: str, *, drop: Drop = "never", **options: Any) -> Run:
        """A scope that drops the session never, before the run, or after it, even if it fails.

        `options` go with each append: `owner_id`, `namespace_id`, `max_messages`, `ttl`, `store_tools`.
        """
        return Run(self, memory_id, drop, options)

    def kestra_run(self, memory_id: str, *, drop: Drop = "never", **options: Any) -> Run:
        """`run` with Kestra's defaults: 10 messages, a sliding hour, and tool calls kept."""
        preset = {"max_messages": 10, "ttl": timedelta(hours=1), "store_tools": True}
        return self.run(memory_id, drop=drop, **preset | options)
