"""How a process is configured. Each field is also the environment variable TURNLOG_<NAME>."""

import os
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from turnlog.errors import Invalid


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    data_dir: str | None = None
    api_key: str | None = None

    postgres: str | None = None
    postgres_connections: Annotated[int, Meta(ge=4)] = 16
    # Room is left for the suffixes of the sibling schemas.
    schema: Annotated[str, Meta(pattern=r"^[a-z_][a-z0-9_]{0,49}\Z")] = "turnlog"
    # Only read when the log is created.
    partitions: Annotated[int, Meta(ge=1, le=4096)] = 4

    kafka: str | None = None
    topic: Annotated[str, Meta(pattern=r"^[A-Za-z0-9._-]{1,200}\Z")] = "turnlog"
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: str | None = None
    kafka_ca_file: str | None = None
    kafka_cert_file: str | None = None
    kafka_key_file: str | None = None
    kafka_erase_seconds: Annotated[int, Meta(ge=1)] = 24 * 3600

    # A hub name, a folder, a model of `embedding_url`, or "off".
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_url: str | None = None
    embedding_api_key: str | None = None
    # For all owners' search indexes in one process. The one in use stays, even if it is larger.
    recall_cache_mb: Annotated[int, Meta(ge=0)] = 96

    llm_url: str | None = None
    llm_model: str | None = None
    llm_api_key: str | None = None
    llm_concurrency: Annotated[int, Meta(ge=1)] = 4
    llm_timeout_seconds: Annotated[float, Meta(gt=0)] = 120.0

    # How long new turns wait for company before facts are extracted. Unset, it suits the extractor in use.
    extract_delay_seconds: Annotated[float, Meta(ge=0)] | None = None
    # The pause before failed background work is tried again; it doubles each time.
    retry_seconds: Annotated[float, Meta(gt=0)] = 2.0

    # Users' own projections that each worker runs, as `package.module:NAME`, separated by commas.
    projections: str | None = None
    # How long a partition may lag without moving before /health fails.
    stall_seconds: Annotated[float, Meta(gt=0)] = 30.0

    def __repr__(self) -> str:
        return "Settings(...)"  # keys and passwords stay out of tracebacks

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """Read the environment; arguments that are not None win over it."""
        values: dict[str, Any] = {
            name: value for name in cls.__struct_fields__ if (value := os.environ.get(f"TURNLOG_{name.upper()}"))
        }
        values |= {
            name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in given.items() if v is not None
        }
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise Invalid(f"Bad setting: {error}") from None
