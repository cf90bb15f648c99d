import signal

import pytest
from numba.experimental import function_type

import rulescout
from rulescout.studies.speed import measure


def test_ctrl_c_while_a_simulator_is_being_passed_to_a_kernel_is_a_plain_interrupt(monkeypatch):
    address_of = function_type._get_wrapper_address

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return address_of(*arguments)

    world = rulescout.make("crypt")
    monkeypatch.setattr(function_type, "_get_wrapper_address", interrupted)
    with pytest.raises(KeyboardInterrupt):
        measure(world.simulator(), world.state(), seconds=0)
