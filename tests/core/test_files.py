"""Saving whole or not at all, reading within limits, and the page that states both."""

import errno
import os
import re
from pathlib import Path

import pytest

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.files import check_writable, name_of, read_text, replacing, safe_name, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and devices")


def test_a_save_that_fails_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    write_text(path := tmp_path / "game.rules", "old")
    with pytest.raises(InputError, match="cannot be written: No space"), replacing(path) as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, "in a library's own words")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_two_saves_at_once_do_not_mix(tmp_path):
    path = tmp_path / ("n" * 250)
    with replacing(path) as outer:
        outer.write_text("later")
        write_text(path, "sooner")
    assert path.read_text() == "later"


@posix
def test_a_save_goes_through_a_link_and_keeps_a_file_private(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    write_text(link, "new")
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "new", 0o600)


@posix
def test_only_a_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, cause in ((tmp_path, "is a folder"), (tmp_path / "pipe", "is a device or a pipe")):
        with pytest.raises(InputError, match=cause):
            check_writable(path)


@posix
def test_an_endless_file_is_refused_at_the_limit():
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read_text(Path("/dev/zero"), 1000)


def test_text_that_is_not_utf8_is_refused(tmp_path):
    (tmp_path / "wide.txt").write_text("BasicGame", "utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(tmp_path / "wide.txt", 1000)


def test_a_name_can_be_printed_stored_and_made_a_folder():
    assert str(InputError("is \x1b[2J", "caf\udce9")) == r"caf\udce9: is \x1b[2J"
    assert name_of("caf\udce9.txt") == r"caf\udce9"
    assert list(map(safe_name, ["..", "ALE/Pong", "墓" * 100])) == [".-", "ALE-Pong", "墓" * 66]


def test_the_manual_states_each_limit_as_it_is():
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    cells = [row.split("|")[2] for row in page.partition("## Limits")[2].splitlines() if row.startswith("|")]
    stated = [int(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*\d", " ".join(cells))]
    # NUMBER holds in both VGDL and GDL.
    actual = [limits.NUMBER, *(value for name, value in vars(limits).items() if name.isupper())]
    assert sorted(stated) == sorted(actual)
