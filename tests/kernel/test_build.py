"""The compiled kernel is really compiled, and is dropped as soon as its source changes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import indep
from indep import kernel

compiled = pytest.mark.skipif(not kernel.COMPILED, reason="the kernel is interpreted here")


def version(folder, **variables):
    command = [sys.executable, "-m", "indep", "--version"]
    env = {**os.environ, **variables}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


@compiled
def test_the_build_used_the_c_types():
    assert not hasattr(indep.Graph("A -> B")._wiring, "__dict__")


@compiled
def test_a_stale_build_is_not_used(tmp_path):
    shutil.copytree(Path(indep.__file__).parent, tmp_path / "indep")
    assert "compiled kernel" in version(tmp_path)
    assert "interpreted kernel" in version(tmp_path, INDEP_KERNEL="python")
    with (tmp_path / "indep/kernel/search.py").open("a") as source:
        source.write("# edited\n")
    assert "interpreted kernel" in version(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_loop_inside_the_kernel():
    # Moralizing this is one call into the kernel, of some 10^9 steps. Ctrl-C's handler is run by a
    # timer of CPU time, which falls inside that call however busy the machine is.
    program = (
        "import indep, signal\n"
        "g = indep.Graph((k, -j) for k in range(2000) for j in range(1, 200))\n"
        "indep.moralize([(1, 2)])\n"
        "signal.signal(signal.SIGVTALRM, signal.default_int_handler)\n"
        "signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)\n"
        "indep.moralize(g)\n"
    )
    trace = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "Wiring.moral" in trace or "in moral\n" in trace
    assert trace.endswith("KeyboardInterrupt\n")
