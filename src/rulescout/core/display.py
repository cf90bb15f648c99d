"""How a thing gets a rich form in a notebook, though the code that draws it lies in a layer above."""

from collections.abc import Callable
from typing import ClassVar


class Displayed:
    """The package's own `__init__` supplies `render`."""

    render: ClassVar[Callable[[object], str | None]] = staticmethod(lambda thing: None)

    def _repr_html_(self) -> str | None:
        return Displayed.render(self)
