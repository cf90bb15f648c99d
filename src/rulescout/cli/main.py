"""The `rulescout` command. Each command imports its work only when it runs, so that help is instant."""

import os
import sys
import warnings

import typer

from rulescout.cli.bench import bench
from rulescout.cli.diff import diff
from rulescout.cli.evaluate import evaluate
from rulescout.cli.learn import learn
from rulescout.cli.mine import mine
from rulescout.cli.play import play
from rulescout.cli.playtest import playtest
from rulescout.cli.strategy import strategy
from rulescout.cli.watch import watch
from rulescout.core.errors import InputError

app = typer.Typer(
    help="Learn a game's rules by playing it, then plan with them and win.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(learn)
app.command()(play)
app.command("eval")(evaluate)
app.command()(bench)
app.command()(mine)
app.command()(strategy)
app.command()(watch)
app.command()(playtest)
app.command()(diff)


def run() -> None:
    # No work here suits a pool of threads, and idle ones would count as CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_, **__: f"note: {message}\n"
    try:
        app(prog_name="rulescout")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
