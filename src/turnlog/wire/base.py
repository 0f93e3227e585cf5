"""What every request and reply is made of."""

from typing import Annotated

import msgspec
from msgspec import Meta

from turnlog import limits

Id = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=limits.ID_CHARACTERS,
        pattern=r"^[^\x00-\x1f\x7f-\x9f\ufffd]*(?![\s\S])",
        description="Any printable text.",
    ),
]


class Request(msgspec.Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    """An unknown field is refused: a misspelt `ownerId` must not pass for none."""


class Reply(msgspec.Struct, rename="camel", omit_defaults=True):
    pass


class NoArguments(Request):
    pass
