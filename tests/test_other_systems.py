"""Ways in which Windows differs, played out on any system."""

import time

import pytest

import rulescout
from rulescout.core.files import safe_name


def test_speed_is_measured_on_a_coarse_clock(monkeypatch):
    from rulescout.studies.speed import steps_per_second  # It compiles as it is imported.

    fine, world = time.thread_time, rulescout.make("crypt")
    monkeypatch.setattr(time, "thread_time", lambda: int(fine() * 64) / 64)
    assert steps_per_second(world.simulator(), world.state(), seconds=0) > 0


@pytest.mark.parametrize(
    ("name", "safe"),
    [("con", "con-"), ("Aux.v2", "Aux-.v2"), ("console", "console"), ("MinAtar/Asterix", "MinAtar-Asterix")],
)
def test_a_runs_folder_is_not_named_like_a_device_or_a_path(name, safe):
    assert safe_name(name) == safe
