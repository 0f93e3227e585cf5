"""The manual is held to the product: its examples run, and its commands, settings and links exist."""

import asyncio
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.deployment import API_KEY
from turnlog.discovery import modules_in
from turnlog.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = {module.command.name: module.command for module in modules_in("turnlog.cli.commands")}

RUN_WITH_AWAIT = """
import ast, asyncio, sys
code = compile(sys.stdin.read(), "examples", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
if waiting := eval(code, globals()):
    asyncio.run(waiting)
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def requests_in(page):
    return [block for block in blocks(page, "sh") if block.startswith("api")]


def pages(having=bool):
    return pytest.mark.parametrize("page", [page for page in PAGES if having(page)], ids=lambda page: page.name)


@pytest.fixture
def log_kind():
    return "postgres"


async def run(deployment, folder, script, *program):
    environment = deployment.environment(url=deployment.url, api_key=API_KEY)
    environment |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false"}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *program, env=environment, cwd=folder, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT
    )
    output, _ = await process.communicate(script.encode())
    assert process.returncode == 0, output.decode()


@pages(lambda page: blocks(page, "python"))
async def test_python_examples_run(page, deployment, http, tmp_path):
    await run(deployment, tmp_path, "\n".join(blocks(page, "python")), sys.executable, "-c", RUN_WITH_AWAIT)


@pages(requests_in)
async def test_http_examples_succeed(page, deployment, http, tmp_path):
    script = "\n".join(requests_in(page)).replace("http://127.0.0.1:8420", deployment.url)
    await run(deployment, tmp_path, 'curl() { command curl --fail-with-body "$@"; }\n' + script, "bash", "-eu")


@pages()
def test_commands_and_their_options_exist(page):
    text = page.read_text().replace("\\\n", " ")
    lines = re.findall(r"(?:^|`|bin/)turnlog ([a-z][^`#\n]*)", text, re.MULTILINE)
    for line in lines:
        name, *words = shlex.split(re.sub(r"[\[\]]", "", line.split(" | ")[0]))
        command = COMMANDS[name]
        if words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words[0].split("|")[0].rstrip("\\")]
        known = {"--help", *(option for each in command.params for option in (*each.opts, *each.secondary_opts))}
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= known, line


@pages()
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_every_setting_is_documented():
    documented = set(re.findall(r"TURNLOG_([A-Z_]+)", "".join(page.read_text() for page in PAGES)))
    assert {name.upper() for name in Settings.__struct_fields__} <= documented
