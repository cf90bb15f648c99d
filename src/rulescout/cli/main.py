"""The `rulescout` command. Each command imports its work only when it runs, so that help is instant."""

import atexit
import gc
import os
import sys
import warnings
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from rulescout import __version__
from rulescout.cli.bench import bench
from rulescout.cli.diff import diff
from rulescout.cli.evaluate import evaluate
from rulescout.cli.learn import learn
from rulescout.cli.mine import mine
from rulescout.cli.output import guarded_output
from rulescout.cli.play import play
from rulescout.cli.playtest import playtest
from rulescout.cli.strategy import strategy
from rulescout.cli.watch import watch
from rulescout.core.errors import InputError, escaped

# A paragraph that begins with \b keeps its line breaks.
_EPILOG = """Start with: rulescout learn crypt

\b
Bundled games:
  VGDL   beaver bumble crypt henhouse skyferry snowball warren
  GDL    barrow ford stalkers
  video  ridge
"""

app = typer.Typer(
    help="Learn a game's rules by playing it, then plan with them and win.",
    epilog=_EPILOG,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command(short_help="Learn a game's rules by experiment, and play unseen levels.")(learn)
app.command(short_help="Play a level: on a rulebook, on the true engine, or by hand.")(play)
app.command("eval", short_help="Test agents over many games and seeds.")(evaluate)
app.command(short_help="Find unwinnable levels, traps and score loops.")(playtest)
app.command(short_help="Say what changed between two builds or two rulebooks.")(diff)
app.command(short_help="Learn a winning strategy, or run a stored one.")(strategy)
app.command(short_help="Find association rules and endings.")(mine)
app.command(short_help="Learn rules from video.")(watch)
app.command(short_help="Measure a simulator's speed.")(bench)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rulescout {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """The options that come before a command."""


def run() -> None:
    # No work here suits a pool of threads, and idle ones would count as CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At its usual pace, the collector keeps going through modules and traces that hold no garbage.
    gc.set_threshold(50_000, 20)
    atexit.register(gc.freeze)
    noted: set[str] = set()

    def note(message: Warning | str, *_: object, **__: object) -> str:
        """Python forgets what it has shown whenever a library changes its filters."""
        fresh = str(message) not in noted
        noted.add(str(message))
        return f"note: {escaped(str(message))}\n" if fresh else ""

    warnings.formatwarning = note
    try:
        with guarded_output():
            app(prog_name="rulescout")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("there is not enough memory for this input")


def _fail(cause: str) -> NoReturn:
    with suppress(OSError):
        print(f"error: {escaped(cause)}", file=sys.stderr)
    sys.exit(2)
