"""The manual's examples run."""

import re
from pathlib import Path

import pytest

from rulescout.rules.parser import parse

ROOT = Path(__file__).parents[1]


PAGES = [
    "README.md",
    "docs/environments.md",
    "docs/gdl.md",
    "docs/logs.md",
    "docs/strategies.md",
    "docs/video.md",
    *(f"docs/{name}.md" for name in ("python", "knowledge-bases", "mining", "playtesting", "report")),
]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)
    return [text for tag, text in found if tag == language]


@pytest.mark.parametrize(
    "example", [example for page in PAGES for example in blocks(page, "python")], ids=lambda _: ""
)
def test_a_python_example_runs_and_its_claims_hold(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert " in example
    exec(example, {})


def test_the_example_rulebook_is_valid():
    assert parse(blocks("docs/rules.md", "")[0]).players == ("hero",)


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
