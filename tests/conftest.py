import os
import sys
from pathlib import Path

# Set before Numba is imported: a kernel that strays out of an array must fail a test.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

import pytest

from rulescout.cli.main import run

SHARED = Path(__file__).parents[2] / "shared"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Named tests run in this process. The whole suite gains little from more than four."""
    return 0 if config.args_source == pytest.Config.ArgsSource.ARGS else min(os.cpu_count() or 1, 4)


@pytest.fixture(scope="session")
def shared():
    """Gives the path of some public data, or skips the test without it."""
    return lambda name: SHARED / name if (SHARED / name).exists() else pytest.skip(f"needs ../shared/{name}")


@pytest.fixture(scope="session")
def gvgai(shared):
    """The folder of public GVGAI games and recordings."""
    return shared("gvgai")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run the command line in an empty folder, and give its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["rulescout", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            run()
        return stop.value.code, *capsys.readouterr()

    return call
