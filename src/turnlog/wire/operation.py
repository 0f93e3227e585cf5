"""An operation is declared once. The Python methods, the HTTP routes and the OpenAPI description all follow from it."""

from collections.abc import Callable, Coroutine
from typing import Any, Generic, Literal, ParamSpec, Protocol, Self, TypeVar, cast, overload

from turnlog import limits
from turnlog.wire.base import Request

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

Access = Literal["read", "write", "admin"]


class AsyncCaller(Protocol):
    def call(self, operation: "Operation[..., Any]", request: Any) -> Coroutine[Any, Any, Any]: ...


class Operation(Generic[Arguments, Result]):
    """As a class attribute, a method that takes the request's fields and passes the request to `self.call`.

    `route` is a method and a path under the store, whose `{names}` are fields of the request. The other fields come
    from the query string for GET and DELETE, and else from the body. Of two operations on one route, the one whose
    `when` field is in the body is chosen. `seconds` is how long a caller waits before it gets 503.
    """

    def __init__(
        self,
        route: str,
        request: Callable[Arguments, Request],
        reply: type[Result],
        summary: str,
        *,
        access: Access,
        status: int = 200,
        when: str | None = None,
        seconds: float | None = limits.WRITE_SECONDS,
    ) -> None:
        self.method, self.path = route.split()
        self.request = cast("type[Request]", request)
        self.reply = reply
        self.summary = summary
        self.access = access
        self.status = status
        self.when = when
        self.seconds = seconds

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, caller: None, owner: type) -> Self: ...

    @overload
    def __get__(self, caller: AsyncCaller, owner: type) -> Callable[Arguments, Coroutine[Any, Any, Result]]: ...

    @overload
    def __get__(self, caller: object, owner: type) -> Callable[Arguments, Result]: ...

    def __get__(self, caller: Any, owner: type) -> Any:
        if caller is None:
            return self

        def method(*args: Any, **kwargs: Any) -> Any:
            return caller.call(self, self.request(*args, **kwargs))

        method.__doc__ = self.summary
        return method
