import os
import subprocess
import sys

import pytest

PROGRAM = """
import json, sys
from rulescout.core.kernel import entry

@entry
def double(x):
    return 2 * x

print(*map(double, json.loads(sys.argv[1])))
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def start(values="[21]", cache=tmp_path / "cache", **options):
        return subprocess.Popen(
            [sys.executable, str(tmp_path / "program.py"), values],
            env=os.environ | {"NUMBA_CACHE_DIR": str(cache)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return start


def test_compiling_is_announced_and_happens_once_unless_the_cache_is_damaged(start, tmp_path):
    first = start().communicate()
    assert first[0] == "42\n"
    assert first[1].startswith("Compiling kernels")
    assert start().communicate() == ("42\n", "")

    (kernel,) = tmp_path.glob("cache/*/double*")
    content = bytearray(kernel.read_bytes())
    content[len(content) // 2] ^= 1
    kernel.write_bytes(content)
    assert start().communicate() == first
    assert start().communicate() == ("42\n", "")


def test_two_first_runs_at_once_keep_both_of_their_forms(start):
    runs = start("[21]"), start("[0.25]")
    assert [run.communicate()[0] for run in runs] == ["42\n", "0.5\n"]
    assert start("[0.25, 21]").communicate()[1] == ""


def test_a_cache_that_cannot_be_written_costs_only_time(start, tmp_path):
    (tmp_path / "file").touch()
    printed, said = start(cache=tmp_path / "file" / "cache").communicate()
    assert printed == "42\n"
    assert "Set NUMBA_CACHE_DIR" in said


def test_a_full_disk_costs_only_time_and_leaves_no_part_of_a_kernel(start, tmp_path):
    resource = pytest.importorskip("resource")
    run = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    printed, said = run.communicate()
    assert printed == "42\n"
    assert "cannot be kept" in said
    assert not list(tmp_path.glob("cache/*/*"))
