"""A chat in the terminal, with Turnlog as its memory."""

import asyncio
import json
import sys
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import click
import openai
from prompt_toolkit import PromptSession

from turnlog.cli.terminal import printable
from turnlog.errors import Misconfigured, TurnlogError
from turnlog.wire.context import Context
from turnlog.wire.interface import AsyncInterface
from turnlog.wire.turns import Turn

_QUOTED_CHARACTERS = 200


def new_session_id() -> str:
    return f"chat-{uuid.uuid4().hex[:12]}"


@dataclass
class Chat:
    turnlog: AsyncInterface
    llm: openai.AsyncOpenAI
    model: str
    owner_id: str
    session_id: str
    system: str | None
    max_tokens: int | None
    recall_limit: int

    async def run(self) -> None:
        """At a terminal a failed turn can be tried again. In a script it ends the chat."""
        await self._greet()
        async for line in _typed() if sys.stdin.isatty() else _piped():
            match line.strip():
                case "":
                    pass
                case "/quit":
                    return
                case "/new":
                    self.session_id = new_session_id()
                    await self._greet()
                case _:
                    try:
                        await self._exchange(line)
                    except TurnlogError as error:
                        if not sys.stdin.isatty():
                            raise
                        click.secho(f"Error: {printable(error.detail)}", fg="red", err=True)

    async def _greet(self) -> None:
        context = await self.turnlog.context(self.session_id, owner_id=self.owner_id, window=1)
        turns = context.shown_turns + context.omitted_turns
        _note(
            f"Session {self.session_id} of {self.owner_id}, {turns} turns. /new starts another; /quit or Ctrl-D ends."
        )

    async def _exchange(self, text: str) -> None:
        """The question is stored with its answer, so one that is asked again after a failure is there once."""
        context = await self.turnlog.context(
            self.session_id,
            owner_id=self.owner_id,
            recall=True,
            query=text,
            recall_limit=self.recall_limit,
            max_tokens=self.max_tokens,
        )
        _show_recalled(context)
        system = [{"role": "system", "content": self.system}] if self.system else []
        answer = await self._answer([*system, *context.messages, {"role": "user", "content": text}])
        turns = [Turn("user", text), Turn("assistant", answer)]
        await self.turnlog.append(self.session_id, turns, owner_id=self.owner_id)

    async def _answer(self, messages: list[Any]) -> str:
        pieces: list[str] = []
        finished = False
        try:
            async with await self.llm.chat.completions.create(
                model=self.model, messages=messages, stream=True
            ) as stream:
                async for chunk in stream:
                    for choice in chunk.choices or ():
                        finished |= choice.finish_reason is not None
                        if piece := choice.delta and (choice.delta.content or choice.delta.refusal):
                            pieces.append(piece)
                            click.echo(printable(piece.replace("\r", "")), nl=False)
        except openai.APIError as error:
            raise _model_failed(_one_line(error.message)) from None
        except json.JSONDecodeError:
            raise _model_failed("its stream is not JSON") from None
        finally:
            if pieces:
                click.echo("\n")
        if not (pieces and finished):
            raise _model_failed("its reply was empty or broke off")
        return "".join(pieces)


def _model_failed(cause: str) -> TurnlogError:
    return Misconfigured(f"The model failed: {cause.rstrip('.')}. Check --llm-url and --llm-model. Nothing was stored.")


def _show_recalled(context: Context) -> None:
    for memory in context.memories:
        speaker = f", {memory.role.lower()}" if memory.role else ""
        _note(f"  recalled {memory.kind} ({memory.created_at.date()}{speaker}): {_one_line(memory.text)}", fg="cyan")
    sent = [f"{context.shown_turns} earlier turns", *(["a summary"] if context.summary else [])]
    _note(f"  {'' if context.memories else 'nothing recalled; '}sent with {' and '.join(sent)}")


def _one_line(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= _QUOTED_CHARACTERS else f"{line[:_QUOTED_CHARACTERS]}…"


def _note(text: str, fg: str | None = None) -> None:
    click.secho(printable(text), fg=fg, dim=fg is None, err=True)


async def _typed() -> AsyncIterator[str]:
    prompt: PromptSession[str] = PromptSession([("bold", "you> ")])
    while True:
        try:
            # The command's own handler of SIGINT must stay, to stop the embedded servers.
            yield await prompt.prompt_async(handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return


async def _piped() -> AsyncIterator[str]:
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        yield line.decode(errors="replace").rstrip("\r\n")
