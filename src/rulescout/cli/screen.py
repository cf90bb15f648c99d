"""The terminal. Results go to standard output, progress to standard error, and a game's names stay text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from rulescout.core.errors import escaped


class _Plain(Console):
    """It reads no markup, and passes on no control character."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(escaped(text), **options)


out, err = _Plain(soft_wrap=True), _Plain(soft_wrap=True, stderr=True)


def progress() -> Progress:
    """Bars that vanish when done. A task's `unit` field names what it counts."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.completed:,.0f} {task.fields[unit]},", markup=False),
        TimeElapsedColumn(),
        console=err,
        transient=True,
        redirect_stdout=out.is_terminal,
        disable=not err.is_terminal,
    )


@contextmanager
def stages() -> Iterator[Callable[[str], None]]:
    """A bar for work whose length is not known. Call what it yields with each stage's name."""
    with progress() as bars:
        task = bars.add_task("Starting", total=None, unit="stages")
        yield lambda doing: bars.update(task, description=doing, advance=1)


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for at, title in enumerate(header):
        table.add_column(title, justify="right" if at else "left")
    for row in rows:
        table.add_row(*row)
    # Folded figures are unreadable, so the table keeps its width even in a narrow terminal.
    _Plain(width=1000).print(table)


def ensure_compiled() -> None:
    from rulescout.studies.warmup import compile_kernels

    compile_kernels()
