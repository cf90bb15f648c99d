"""Keeping Numba from compiling the same code twice.

Left alone, it optimises every helper and makes machine code of it, with all that it calls, and again for each
width and constant value of its integer arguments. Here that is done only inside the kernel that Python calls.
"""

from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.sigutils import normalize_signature


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that can be linked but not run."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # Once the code is finished, Numba asks only in order to store a pointer in the machine code.
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else self._codegen


class _Pipeline(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widened(argument: Any) -> Any:
    if isinstance(argument, types.BooleanLiteral):
        return types.boolean
    return types.int64 if isinstance(argument, types.Integer) and argument.signed else argument


class Helper(CPUDispatcher):  # type: ignore[misc]
    """A function that only kernels can call."""

    def __init__(self, function: Any, **options: Any) -> None:
        options |= {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_Pipeline)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, arguments)), keywords)


class ArgumentCache(FunctionCache):  # type: ignore[misc]
    """A cache by argument types alone, so that a call from Python and one from a planner share an entry."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(tuple(normalize_signature(signature)[0]), codegen)
