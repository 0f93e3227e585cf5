import getpass
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

import click

from turnlog.cli.options import option, server_options, store_option

if TYPE_CHECKING:
    from turnlog.wire.interface import AsyncInterface


@click.command("chat")
@option(
    "--llm-url", metavar="URL", required=True, help="An OpenAI-compatible endpoint, such as http://localhost:11434/v1."
)
@option("--llm-model", metavar="NAME", required=True, help="The model. Its key is read from TURNLOG_LLM_API_KEY.")
@option("--owner", metavar="ID", default=getpass.getuser, help="Whose memory it is.  [default: your login name]")
@option("--session", metavar="ID", help="Go on with this session.  [default: a new one]")
@option("--system", metavar="TEXT", help="A system prompt. It is not stored.")
@option("--max-tokens", type=click.IntRange(min=10), help="The token budget for memories and earlier turns.")
@option("--recall-limit", type=click.IntRange(1, 100), default=5, show_default=True, help="Memories for each turn.")
@option("--url", metavar="URL", help="Use this Turnlog server, with the key in TURNLOG_API_KEY.")
@store_option
@server_options
def command(
    llm_url: str,
    llm_model: str,
    owner: str,
    session: str | None,
    system: str | None,
    max_tokens: int | None,
    recall_limit: int,
    **options: Any,
) -> None:
    """Chat with a model, and see what is recalled for each turn."""
    from turnlog.cli.chatting import Chat, new_session_id
    from turnlog.cli.running import run
    from turnlog.models.llm import connect_llm
    from turnlog.settings import Settings

    llm = connect_llm(Settings.load(llm_url=llm_url))

    async def chat() -> None:
        async with llm, _memory(**options) as turnlog:
            await Chat(
                turnlog, llm, llm_model, owner, session or new_session_id(), system, max_tokens, recall_limit
            ).run()

    run(chat())


@asynccontextmanager
async def _memory(url: str | None, store: str, **options: Any) -> AsyncIterator["AsyncInterface"]:
    from turnlog import AsyncClient, Turnlog
    from turnlog.cli.running import connect
    from turnlog.service.data_folder import DataFolder
    from turnlog.settings import Settings

    settings = Settings.load(**options)
    if url:
        async with AsyncClient(url, store=store) as client:
            yield client
    elif settings.postgres or DataFolder(settings).running_server():
        async with connect(store, **options) as turnlog:
            yield turnlog
    else:  # the data folder has no other worker to learn from the chat
        async with Turnlog.open(**options) as turnlog:
            yield turnlog.store(store)
