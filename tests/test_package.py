"""What an installed copy offers."""

import ast
import re
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulescout
from rulescout.cli.main import app
from rulescout.core.extras import EXTRAS
from rulescout.report.movies import check_movie_path
from rulescout.worlds.make import bundled, bundled_rulesheets

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_version_is_shown():
    assert CliRunner().invoke(app, ["--version"]).output == f"rulescout {rulescout.__version__}\n"


def test_help_names_every_bundled_game_and_cuts_nothing_short():
    shown = CliRunner().invoke(app, ["-h"]).output
    assert {*bundled(), *bundled_rulesheets()} <= set(shown.split())
    assert "..." not in shown.partition("Commands:")[2]


def test_a_type_checker_sees_the_names_that_python_does():
    tree = ast.parse(Path(rulescout.__file__).read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    typed = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert typed == {name: f"rulescout.{home}" for name, home in rulescout._HOMES.items()}


def test_install_commands_name_the_packages_of_the_declared_extras():
    declared = {
        extra: {re.split("[<>=]", need)[0] for need in needs}
        for extra, needs in PROJECT["optional-dependencies"].items()
        if extra != "dev"
    }
    assert declared == {extra: set(packages.values()) for extra, packages in EXTRAS.items()}


@pytest.mark.parametrize(
    ("module", "use", "packages"),
    [
        ("cv2", lambda: rulescout.watch("ridge"), "opencv-python-headless"),
        ("av", lambda: check_movie_path("win.mp4"), "av"),
        ("minigrid", lambda: rulescout.make("gym:BabyAI-GoToObj-v0"), "minigrid"),
        ("minatar", lambda: rulescout.make("gym:MinAtar/Asterix-v1"), "minatar"),
        ("ale_py", lambda: rulescout.make("gym:ALE/Pong-v5"), "ale-py"),
    ],
)
def test_a_missing_extra_names_its_install_command(module, use, packages, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr("gymnasium.registry", {})
    with pytest.raises(rulescout.InputError, match=f" -m pip install {packages}$"):
        use()
