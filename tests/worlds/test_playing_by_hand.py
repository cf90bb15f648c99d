import io

import pytest
from rich.console import Console

from rulescout.cli.human import play_by_hand
from rulescout.core.errors import InputError
from rulescout.worlds.make import make


def play(game, *keys):
    """Type `keys`, then Ctrl-C."""
    waiting, screen = list(keys), io.StringIO()

    def read_key():
        if not waiting:
            raise KeyboardInterrupt
        return waiting.pop(0)

    return *play_by_hand(make(game), read_key=read_key, console=Console(file=screen)), screen.getvalue()


def test_play_stops_at_a_win_and_shows_it():
    observations, actions, screen = play("beaver", *"d" * 12)
    assert (actions, len(observations), observations[-1].outcome) == (["right"] * 8, 9, "win")
    assert "move 8    score 6    won" in screen


def test_arrows_move_other_keys_do_nothing_and_q_quits():
    assert play("crypt", "\x1b[B\x1b[C", "?", " ", ".", "q", "w")[1] == ["down", "right", "nil"]


def test_ctrl_c_keeps_the_moves_made():
    assert play("crypt", "s")[1] == ["down"]


def test_it_needs_a_terminal(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with pytest.raises(InputError, match="needs a terminal"):
        play_by_hand(make("crypt"))
