import os
from pathlib import Path

# Set before Numba is imported: a kernel that strays out of an array must fail a test.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def gvgai():
    """The folder of public GVGAI games and recordings."""
    if not (SHARED / "gvgai").is_dir():
        pytest.skip("needs the GVGAI games in ../shared/gvgai")
    return SHARED / "gvgai"
