"""The compiled kernel is really compiled, and is dropped as soon as its source changes."""

import os
import shutil
import signal
import subprocess
import sys
import time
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
    assert not hasattr(indep.Graph("A -> B").wiring, "__dict__")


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
    # Moralizing this is one call into the kernel, of some 10^9 steps.
    program = (
        "import indep\n"
        "g = indep.Graph((k, -j) for k in range(2000) for j in range(1, 200))\n"
        "print(indep.moralize([(1, 2)]), flush=True)\n"
        "indep.moralize(g)\n"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as process:
        process.stdout.readline()
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        trace = process.stderr.read()
    assert "Wiring.moral" in trace or "in moral\n" in trace
    assert trace.endswith("KeyboardInterrupt\n")
