"""A study on a real Dask cluster, started with the manual's commands."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from studying import gone, start, stock, timeless, until

import rulescout

MANUAL = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
# Every process of the cluster runs this first. It stops a stray socket before it is used.
GUARD = """
import sys
def guard(event, arguments):
    stray = event in ("socket.bind", "socket.connect") and arguments[1][0] != "127.0.0.1"
    if stray or (event == "open" and {private!r} in str(arguments[0])):
        with open({log!r}, "a") as log:
            print(event, arguments, file=log)
        raise PermissionError(event)
sys.addaudithook(guard)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    home, private = tmp_path_factory.mktemp("cluster"), tmp_path_factory.mktemp("private")
    (home / "sitecustomize.py").write_text(GUARD.format(private=str(private), log=str(home / "strays")))
    path = os.pathsep.join([str(home), str(Path(rulescout.__file__).parents[1])])
    env = os.environ | {"PYTHONPATH": path, "UNRULY_FOLDER": str(home), "TMPDIR": str(home)}
    env["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "0"  # So Dask blames a task for the first death.
    commands = dict(re.findall(r"^dask (\w+) (.*) &$", MANUAL, re.M))
    processes = []

    def launch(name, options):
        program = [sys.executable, "-m", f"distributed.cli.dask_{name}", *options.split()]
        processes.append(psutil.Popen(program, cwd=home, env=env, stderr=subprocess.DEVNULL))

    def address():
        with suppress(OSError, ValueError):
            return json.loads((home / "address").read_text())["address"]

    def family():
        return [member for process in processes for member in (process, *process.children(recursive=True))]

    try:
        launch("scheduler", re.sub("878[67]", "0", commands["scheduler"]) + " --scheduler-file address")
        launch("worker", commands["worker"].replace("tcp://127.0.0.1:8786", until(address)))
        from distributed import Client

        with Client(address(), set_as_default=False) as client:
            client.wait_for_workers(2, 300)
            yield SimpleNamespace(address=address(), home=home, private=private, client=client, family=family)
    finally:
        for member in family():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        for process in processes:
            process.wait()
    assert not (home / "strays").exists(), (home / "strays").read_text()


@pytest.fixture
def here(cluster, monkeypatch):
    stock(cluster.private, "fine segfault")
    monkeypatch.chdir(cluster.private)


def test_every_port_is_on_the_loopback(cluster):
    ports = [c for member in cluster.family() for c in member.net_connections() if c.status == "LISTEN"]
    assert [port.laddr.ip for port in ports] == ["127.0.0.1"] * 8  # With two nannies and three dashboards.


def test_the_results_are_those_of_local_cores_with_no_shared_disk(cluster, here):
    study = cluster.private / "tomb.txt", ["scout", f"{cluster.private / 'unruly.py'}:Unruly"]
    options = {"moves": 100, "levels": [3], "episodes": 2, "steps": 200, "attach": "plan.txt"}
    there = rulescout.evaluate(*study, scheduler=cluster.address, **options)
    assert timeless(there) == timeless(rulescout.evaluate(*study, jobs=1, **options))
    assert [(r.agent, bool(r.moves), "died" in str(r.error)) for r in there] == [
        *[("scout", True, False)] * 2,
        ("Unruly", True, False),
        ("Unruly", False, True),
    ]


def test_a_worker_of_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("rulescout.studies.workers.cluster.release", lambda: "rulescout 9.9")
    with pytest.raises(
        rulescout.InputError, match=r"worker at tcp.* has rulescout 0.*this is rulescout 9\.9"
    ):
        rulescout.evaluate("crypt", scheduler=cluster.address)


def test_a_dead_dask_worker_is_noted_and_its_task_is_run_again(cluster, here):
    (cluster.home / "hold").touch()
    options = "--agent", "unruly.py:Logged", "--levels", 3, "--episodes", 4, "--results", "study.jsonl"
    study = start("tomb.txt", *options, "--scheduler", cluster.address, "--json")
    try:
        (mark,) = until(lambda: list(cluster.home.glob("pid-*")))
        (cluster.home / "hold").unlink()
        stuck = psutil.Process(int(mark.name.removeprefix("pid-")))
        workers = cluster.client.run(os.getpid).values()
        next(parent for parent in stuck.parents() if parent.pid in workers).kill()
        out, err = study.communicate(timeout=300)
    finally:
        if study.poll() is None:
            study.kill()
    assert [(r["moves"], r["error"]) for r in timeless(out.splitlines())] == [(7, None)] * 4
    assert "died or left" in err and "died or left" in Path("study.jsonl").read_text()
    assert until(lambda: gone(stuck), 20)
    cluster.client.wait_for_workers(2, 300)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(rulescout.InputError, match=r"cluster extra: .* -m pip install distributed$"):
        rulescout.evaluate("crypt", scheduler="tcp://127.0.0.1:8786")
