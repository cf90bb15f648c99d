"""From `gym:ID` to an environment."""

from importlib import import_module
from typing import Any

import gymnasium

from rulescout.core.errors import InputError

# By how an id begins: the module that registers it, and the package to install.
_FAMILIES = {
    "MiniGrid-": ("minigrid", "minigrid"),
    "BabyAI-": ("minigrid", "minigrid"),
    "MinAtar/": ("minatar.gym", "minatar"),
    "ALE/": ("ale_py", "ale-py"),
}


def environment(name: str) -> gymnasium.Env[Any, Any]:
    """`name` is an id, or `module:id` for one that importing that module registers."""
    for start, (module, package) in _FAMILIES.items():
        if name.startswith(start) and not any(known.startswith(start) for known in gymnasium.registry):
            try:
                getattr(import_module(module), "register_envs", lambda: None)()
            except ModuleNotFoundError:
                raise InputError(f"{name} needs a package that is missing: pip install {package}") from None
    try:
        return gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ModuleNotFoundError) as error:
        raise InputError(f"no environment '{name}': {error}") from None
