"""A person playing a World in the terminal, one move to a key."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import typer
from rich.console import Console, Group
from rich.live import Live
from rich.style import Style
from rich.text import Text

from rulescout.core.errors import InputError
from rulescout.core.observation import Observation
from rulescout.core.world import World
from rulescout.studies.wording import status
from rulescout.worlds.looks import GROUND, Colour, Look, Looks, faded

# An arrow key sends ESC [ or ESC O and a letter, or on Windows one of two prefixes and another letter.
_KEYS = {
    "up": ("w", "\x1b[A", "\x1bOA", "\xe0H", "\x00H"),
    "down": ("s", "\x1b[B", "\x1bOB", "\xe0P", "\x00P"),
    "right": ("d", "\x1b[C", "\x1bOC", "\xe0M", "\x00M"),
    "left": ("a", "\x1b[D", "\x1bOD", "\xe0K", "\x00K"),
    "use": (" ",),
    "nil": (".", "\r", "\n"),
}
_QUIT = ("q", "\x1b")
_SPARE_KEYS = "1234567890bcefghijklmnoprtuvxyz"
_KEYSTROKE = re.compile("\x1b[\\[O].|[\xe0\x00].|.", re.DOTALL)
_FACES = {(0, 0): "@@", (1, 0): "@>", (-1, 0): "<@", (0, -1): "/\\", (0, 1): "\\/"}


def play_by_hand(
    world: World,
    level: int = 0,
    seed: int = 0,
    read_key: Callable[[], str] | None = None,
    console: Console | None = None,
) -> tuple[list[Observation], list[str]]:
    """Play until the game ends or the player quits. There is one more observation than there are actions."""
    if read_key is None and not sys.stdin.isatty():
        raise InputError("playing by hand needs a terminal to read keys from")
    observations, actions = [world.reset(level, seed)], list[str]()
    keys, looks = _bindings(world.actions), Looks()
    presses = _keystrokes(read_key or typer.getchar)
    with Live(console=console, auto_refresh=False) as screen:
        while True:
            screen.update(_screen(observations[-1], looks, keys), refresh=True)
            key = next(presses, "q") if observations[-1].outcome == "running" else "q"
            if key in _QUIT:
                return observations, actions
            if action := keys.get(key) or keys.get(key.lower()):
                actions.append(action)
                observations.append(world.step(action))


def _keystrokes(read_key: Callable[[], str]) -> Iterator[str]:
    """A held key can send several strokes in one read. Ctrl-C and Ctrl-D end the play but keep it."""
    with suppress(KeyboardInterrupt, EOFError):
        while text := read_key():
            yield from _KEYSTROKE.findall(text)


def _bindings(actions: Sequence[str]) -> dict[str, str]:
    keys = {key: action for action in actions for key in _KEYS.get(action, ())}
    return keys | dict(zip(_SPARE_KEYS, (action for action in actions if action not in _KEYS), strict=False))


def _style(ink: Colour, paper: Colour) -> Style:
    return Style(color="rgb({},{},{})".format(*ink), bgcolor="rgb({},{},{})".format(*paper), bold=True)


def _mark(kind: str, look: Look) -> Text:
    """Two characters to a cell: the kind's first letters, in its colour."""
    letters = "".join(letter for letter in kind if letter.isascii() and letter.isalnum())[:2].ljust(2, "*")
    if look.is_ground:
        return Text(
            "##" if look.shape == "bricks" else letters,
            _style(faded(look.colour, 0.6), faded(look.colour, 0.4)),
        )
    return Text(letters, _style(GROUND, look.colour))


def _screen(seen: Observation, looks: Looks, keys: dict[str, str]) -> Group:
    columns, rows = seen.width // seen.cell, seen.height // seen.cell
    board = [[Text("  ", _style(GROUND, GROUND))] * columns for _ in range(rows)]
    legend = {}
    for thing in map(seen.objects.__getitem__, looks.stacked(seen)):
        mark = _mark(thing.kind, looks[thing.kind])
        if thing.id == seen.avatar:
            mark = Text(_FACES.get(seen.facing, "@@"), mark.style)
        legend[thing.kind] = Text.assemble(mark, f" {thing.kind}")
        for row in _cells(thing.y, thing.h, seen.cell, rows):
            for column in _cells(thing.x, thing.w, seen.cell, columns):
                board[row][column] = mark
    first_keys = {action: key for key, action in reversed(keys.items())}
    hints = [f"{'space' if key == ' ' else key} {action}" for action, key in reversed(first_keys.items())]
    return Group(
        Text("\n", no_wrap=True, overflow="crop").join(Text().join(row) for row in board),
        Text(status(seen)),
        Text("   ").join(legend.values()),
        Text("   ".join([*hints, "q quit", "(arrow keys work too)"]), "dim"),
    )


def _cells(start: int, size: int, cell: int, limit: int) -> range:
    """The rows or columns on screen that an object is nearest to."""
    first = (start + min(size, cell) // 2) // cell
    return range(max(first, 0), min(first + max(1, round(size / cell)), limit))
