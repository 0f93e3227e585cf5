"""Content parts. They are stored as the writer's provider spells them, and may be asked for in another's format."""

import re
from typing import Any, Literal, NamedTuple

_DATA_URL = re.compile(r"data:([^;,]+);base64,")
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_AUDIO_FORMATS = ("wav", "mp3")
_PDF = "application/pdf"


class Media(NamedTuple):
    kind: Literal["image", "document", "audio"]
    url: str  # of the web, or a data URL
    detail: str | None = None
    filename: str | None = None

    def __str__(self) -> str:
        return f"[{self.kind}]"

    @property
    def inline(self) -> tuple[str, str] | None:
        """The media type and the base64 text, unless it is on the web."""
        found = _DATA_URL.match(self.url)
        return (found[1], self.url[found.end() :]) if found else None


def read_part(part: dict[str, Any]) -> str | Media:
    """A part that no format can carry becomes its type in brackets; a model's reasoning becomes nothing."""
    match part:
        case {"type": "thinking" | "redacted_thinking" | "reasoning"}:
            return ""
        case {"text": str(text)} | {"refusal": str(text)} | {"source": {"type": "text", "data": str(text)}}:
            return text
        case {"image_url": {"url": str(url), "detail": "low" | "high" | "auto" as detail}}:
            return _checked(Media("image", url, detail))
        case {"image_url": {"url": str(url)} | str(url)}:
            return _checked(Media("image", url))
        case {"type": "image" | "document" as kind, "source": {"url": str(url)}}:
            return _checked(Media(kind, url))
        case {"type": "image" | "document" as kind, "source": {"media_type": str(media_type), "data": str(data)}}:
            return _checked(Media(kind, f"data:{media_type};base64,{data}"))
        case {"file": {"file_data": str(url), "filename": str(filename)}}:
            return _checked(Media("document", url, filename=filename))
        case {"file": {"file_data": str(url)}}:
            return _checked(Media("document", url))
        case {"input_audio": {"data": str(data), "format": str(name)}} if name in _AUDIO_FORMATS:
            return Media("audio", f"data:audio/{name};base64,{data}")
    return f"[{str(part.get('type'))[:40]}]"


def openai_part(part: str | Media) -> dict[str, Any]:
    match part, isinstance(part, Media) and part.inline:
        case Media("image", url, detail), _:
            return {"type": "image_url", "image_url": {"url": url, "detail": detail} if detail else {"url": url}}
        case Media("document", url, filename=filename), (_, _):
            return {"type": "file", "file": {"filename": filename or "document.pdf", "file_data": url}}
        case Media("audio"), (media_type, data):
            return {"type": "input_audio", "input_audio": {"data": data, "format": media_type.removeprefix("audio/")}}
    return {"type": "text", "text": str(part)}


def anthropic_part(part: str | Media) -> dict[str, Any]:
    if isinstance(part, str) or part.kind == "audio":
        return {"type": "text", "text": str(part)}
    if inline := part.inline:
        return {"type": part.kind, "source": {"type": "base64", "media_type": inline[0], "data": inline[1]}}
    return {"type": part.kind, "source": {"type": "url", "url": part.url}}


def _checked(media: Media) -> str | Media:
    if inline := media.inline:
        accepted = inline[0] in (_IMAGE_TYPES if media.kind == "image" else (_PDF,))
    else:
        accepted = media.url.startswith(("https://", "http://"))
    return media if accepted else str(media)
