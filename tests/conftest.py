import os
from pathlib import Path

# Set before Numba is imported: a kernel that strays out of an array must fail a test.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Named tests run in this process. The whole suite gains little from more than four."""
    return 0 if config.args_source == pytest.Config.ArgsSource.ARGS else min(os.cpu_count() or 1, 4)


@pytest.fixture(scope="session")
def gvgai():
    """The folder of public GVGAI games and recordings."""
    if not (SHARED / "gvgai").is_dir():
        pytest.skip("needs the GVGAI games in ../shared/gvgai")
    return SHARED / "gvgai"
