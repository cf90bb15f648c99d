"""The three kinds of compiled function, which keep Numba from doing the same work twice.

Left alone, it optimises every helper and makes machine code of it, with all that it calls, and again for each
width and constant value of its integer arguments. Here that is done only inside the kernel that Python calls.
"""

from functools import cache
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from rulescout.core.interrupts import uninterrupted
from rulescout.core.kernel_cache import KernelCache

_OPTIONS = {"nopython": True, "error_model": "numpy"}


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
        options |= _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_Pipeline)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, arguments)), keywords)


class Entry(CPUDispatcher):  # type: ignore[misc]
    """A function that Python calls, or passes to a `TypedEntry`."""

    def __init__(self, function: Any, **options: Any) -> None:
        super().__init__(function, targetoptions=options | _OPTIONS)
        self._cache = KernelCache(function)
        self.get_compile_result = cache(self._addresses)

    def _addresses(self, signature: Any) -> Any:
        """Numba looks a function up each time that it is passed, which takes longer than a short search."""
        result = super().get_compile_result(signature)
        library = SimpleNamespace(get_pointer_to_function=cache(result.library.get_pointer_to_function))
        return result._replace(library=library)


class TypedEntry(Entry):
    """A function with one signature, so that one compiled form serves whatever functions it is passed."""

    def __init__(self, function: Any, signature: Any) -> None:
        super().__init__(function)
        self.compile(signature)
        self.disable_compile()
        self._takes_functions = any(isinstance(kind, types.FunctionType) for kind in self.signatures[0])

    def __call__(self, *arguments: Any) -> Any:
        if not self._takes_functions:
            return super().__call__(*arguments)
        # Numba runs Python code to pass a function to a kernel, and crashes if that code is interrupted.
        with uninterrupted():
            return super().__call__(*arguments)
