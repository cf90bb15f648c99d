"""The optional libraries, and how to install one that is missing."""

import sys
from importlib.util import find_spec

from rulescout.core.errors import InputError

# For each extra in pyproject.toml: the modules that it brings, and their packages.
EXTRAS = {
    "atari": {"ale_py": "ale-py"},
    "cluster": {"distributed": "distributed"},
    "minatar": {"minatar": "minatar"},
    "minigrid": {"minigrid": "minigrid"},
    "video": {"av": "av", "cv2": "opencv-python-headless"},
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def need_extra(extra: str, purpose: str) -> None:
    """Refuse `purpose` unless the extra is installed.

    The command names the libraries, since `rulescout[extra]` would ask an index for a package of that name.
    """
    if missing := [package for module, package in EXTRAS[extra].items() if not find_spec(module)]:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise InputError(f"{purpose} needs the {extra} extra: {python} -m pip install {' '.join(missing)}")
