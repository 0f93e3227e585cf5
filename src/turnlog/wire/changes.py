"""Reading a request that changes a definition."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import msgspec

from turnlog.errors import Invalid


def given(request: msgspec.Struct) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(request).items() if value is not msgspec.UNSET}


def check_unique(field: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise Invalid(f"`{field}` names {name!r} twice.")
