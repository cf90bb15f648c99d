"""The manual's examples run, its links lead somewhere, and it keeps up with the code.

A `python` block is run. A `console` block is run too, and must print what it shows, figures aside; a line of
`...` stands for any lines. A block with a `title` is saved under that name first. Other commands are parsed.
"""

import re
import shlex
import tomllib
from itertools import takewhile
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import rulescout
from rulescout.cli.main import app
from rulescout.rules.parser import parse

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "rulescout"
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/*.md", "benchmarks/*.md")
    for path in sorted(ROOT.glob(pattern))
}
BLOCK = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```', re.M | re.S)
COMMANDS = get_command(app).commands


def blocks(page, language):
    return [text for tag, _, text in BLOCK.findall(PAGES[page]) if tag == language]


def arguments(line):
    """Those of the last rulescout command on a shell line, or None."""
    if match := re.search(r"(?:^|[ /])rulescout (?=[a-z]+ )(.*)", line.rpartition("&&")[2]):
        words = shlex.split(match[1], comments=True)
        return list(takewhile(lambda word: word not in (">", ">>", "|", "&"), words))
    return None


def plain(text):
    return [" ".join(re.sub(r"\d[\d,.]*", "0", line).split()) for line in text.strip().splitlines()]


def check_session(session):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", session, re.M):
        printed = CliRunner().invoke(app, arguments(command), catch_exceptions=False).stdout
        pattern = "".join("(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in plain(shown))
        assert re.fullmatch(pattern, "\n".join(plain(printed)) + "\n"), f"{command}\n{printed}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python") or blocks(page, "console")]
)
def test_the_examples_run_and_their_claims_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not blocks(page, "python") or "assert " in "".join(blocks(page, "python"))
    names = {}
    for language, title, text in BLOCK.findall(PAGES[page]):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        elif language == "console":
            check_session(text)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_shown_exist(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    for name, *rest in filter(None, map(arguments, lines)):
        assert COMMANDS[name].make_context(name, rest)
    for script in re.findall(r"(?:benchmarks|tests)/[\w/]+\.py", PAGES[page]):
        assert (ROOT / script).is_file()


@pytest.mark.parametrize("page", PAGES)
def test_the_options_named_in_the_text_exist(page):
    options = (option for command in (get_command(app), *COMMANDS.values()) for option in command.params)
    known = {"--help", *(name for option in options for name in (*option.opts, *option.secondary_opts))}
    # Another program's option is shown in use, or is a benchmark's.
    others = [
        *blocks(page, "sh"),
        *(file.read_text(encoding="utf-8") for file in ROOT.glob("benchmarks/*.py")),
    ]
    known |= set(re.findall(r"--[a-z-]+", "".join(others)))
    assert set(re.findall(r"`(--[a-z-]+)", PAGES[page])) <= known


def anchors(page):
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[page]), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', PAGES[page]):
        path = ((ROOT / page).parent / target).resolve() if target else (ROOT / page).resolve()
        assert path.exists(), target
        assert not anchor or anchor in anchors(path.relative_to(ROOT.resolve()).as_posix()), (target, anchor)


def test_the_example_rulebook_is_valid():
    assert parse(blocks("docs/rules.md", "")[0]).players == ("hero",)


def test_every_page_command_and_public_name_is_listed():
    assert [
        page for page in PAGES if page.startswith("docs/") and f"({page})" not in PAGES["README.md"]
    ] == []
    assert set(COMMANDS) <= anchors("docs/commands.md")
    assert [
        name for name in rulescout.__all__ if not re.search(rf"`{name}[`(]", PAGES["docs/python.md"])
    ] == []


def test_the_architecture_page_has_the_folders_in_the_order_of_the_import_contract():
    listed = re.findall(r"^\| `([a-z/]+)` \|", PAGES["docs/architecture.md"], re.M)
    packages = {file.parent.relative_to(SOURCE).as_posix() for file in SOURCE.glob("*/**/__init__.py")}
    assert packages <= set(listed) and all((SOURCE / folder).is_dir() for folder in listed)
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]
    assert [name for name in listed if "/" not in name] == tools["importlinter"]["contracts"][0]["layers"][
        ::-1
    ]


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/papers.md"])
def test_the_source_files_named_exist(page):
    named = re.findall(r"`(?!tests/)([\w/]+\.py)`", PAGES[page])
    assert named and [file for file in named if not (SOURCE / file).is_file()] == []
