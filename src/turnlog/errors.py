"""The errors that Turnlog raises on purpose. Each knows how it looks over HTTP."""

from typing import Any, ClassVar

CHECK_THE_SERVERS = "Check that Postgres, the log and a worker are running."
CATCHING_UP = f"The projections are catching up with the log. {CHECK_THE_SERVERS}"


class TurnlogError(Exception):
    """`detail` names the cause in one line; `extra` adds fields to the HTTP reply."""

    status: ClassVar[int] = 500
    slug: ClassVar[str] = "unexpected-error"
    title: str = "Unexpected Error"

    def __init__(self, detail: str, *, title: str | None = None, **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.title = title or self.title
        self.extra = extra

    def problem(self) -> dict[str, Any]:
        """The error as Problem Details (RFC 9457)."""
        problem = {"type": f"/errors/{self.slug}", "title": self.title, "status": self.status, "detail": self.detail}
        return problem | self.extra


class Invalid(TurnlogError):
    status, slug, title = 400, "invalid-data", "Invalid Request"


class Unsupported(Invalid):
    """Asks for a feature of Redis Agent Memory that Turnlog leaves out."""

    title = "Not Supported"


class Unauthenticated(TurnlogError):
    status, slug, title = 401, "authentication-failed", "Authentication Failed"


class Forbidden(TurnlogError):
    status, slug, title = 403, "insufficient-permissions", "Forbidden"


class NotFound(TurnlogError):
    status, slug, title = 404, "resource-not-found", "Not Found"

    @classmethod
    def of(cls, kind: str, name: str) -> "NotFound":
        return cls(f"There is no {kind} {name!r}.", title=f"{kind.title()} Not Found")

    def is_about(self, kind: str) -> bool:
        """Tells a missing session or memory from a missing store."""
        return self.title == self.of(kind, "").title


class Conflict(TurnlogError):
    status, slug, title = 409, "conflict", "Conflict"


class ViewConflict(Conflict):
    slug, title = "summary-view-conflict", "Summary View Conflict"


class ViewQuotaExceeded(TurnlogError):
    status, slug, title = 429, "summary-view-quota-exceeded", "Summary View Quota Exceeded"


class RevisionConflict(TurnlogError):
    status, slug, title = 412, "revision-conflict", "Revision Conflict"


class TooLarge(TurnlogError):
    status, slug, title = 413, "payload-too-large", "Payload Too Large"


class DependencyFailed(TurnlogError):
    """`Unavailable`, as Redis Agent Memory's older dialect says it."""

    status, slug, title = 424, "resource-unavailable", "Resource Unavailable"


class Overloaded(TurnlogError):
    """Nothing was done; try again shortly."""

    status, slug, title = 429, "too-many-requests", "Too Many Requests"


class Unavailable(TurnlogError):
    """A server did not answer. A write may or may not have landed: retry it with its idempotency key."""

    status, slug, title = 503, "service-unavailable", "Service Unavailable"


class Misconfigured(TurnlogError):
    """Going on would lose or mix data, and waiting will not help."""
