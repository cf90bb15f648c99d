"""From `gym:ID` to an environment."""

from importlib import import_module
from typing import Any

import gymnasium

from rulescout.core.errors import InputError
from rulescout.core.extras import need_extra

# By how an id begins: the module that registers it, and the extra that has it.
_FAMILIES = {
    "MiniGrid-": ("minigrid", "minigrid"),
    "BabyAI-": ("minigrid", "minigrid"),
    "MinAtar/": ("minatar.gym", "minatar"),
    "ALE/": ("ale_py", "atari"),
}


def environment(name: str) -> gymnasium.Env[Any, Any]:
    """`name` is an id, or `module:id` for one that importing that module registers."""
    for start, (module, extra) in _FAMILIES.items():
        if name.startswith(start) and not any(known.startswith(start) for known in gymnasium.registry):
            need_extra(extra, name)
            getattr(import_module(module), "register_envs", lambda: None)()
    try:
        return gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ModuleNotFoundError) as error:
        raise InputError(f"no environment '{name}': {error}") from None
