"""Keeps a loop that waits out an outage from filling the log."""

import logging

from turnlog.errors import Unavailable


class OutageWarning:
    """Logs `message` with each new cause, and not again until the cause has changed or the outage is over."""

    def __init__(self, logger: logging.Logger, message: str) -> None:
        self._logger, self._message = logger, message
        self._cause: str | None = None

    def give(self, outage: Unavailable) -> None:
        if outage.detail != self._cause:
            self._logger.warning("%s: %s", self._message, outage.detail)
        self._cause = outage.detail

    def clear(self) -> None:
        self._cause = None
