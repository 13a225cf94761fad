"""`python -m benchmarks.growth [JOB ...]`: how each function and command grows with its input.

Each job runs on each shape at a usual size and at ten times that, in a process of its own with a
cap on memory and processor time. A cell has the larger run's processor time, and its ratio to the
smaller's: about 10 is linear, and 100 quadratic. A function's result is also printed as text, and a
command's as JSON. `JOB` is the start of a job's name, such as `separator` or `indep check`.
This needs `fork`, so it does not run on Windows.
"""

import argparse
import gc
import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
import tempfile
import time
from importlib import import_module
from typing import NamedTuple

import indep
from benchmarks.growth_jobs import JOBS, uncovered
from benchmarks.shapes import SHAPES, Inputs

STEEP = 30  # a ratio that is reported, if the larger run takes at least NOTICEABLE seconds
NOTICEABLE = 0.3
TICK = 0.004  # under a cap, processor time is counted in the system's ticks


class Run(NamedTuple):
    """`outcome` is empty if the job gave its answer."""

    seconds: float
    megabytes: int
    outcome: str = ""
    message: str = ""


def attempt(work, inputs, caps, pipe):
    resource.setrlimit(resource.RLIMIT_AS, (caps.gigabytes << 30,) * 2)
    signal.setitimer(signal.ITIMER_PROF, caps.seconds)  # whose signal ends the process
    outcome = message = ""
    start = time.process_time()
    with open(os.devnull, "w") as sys.stdout:
        try:
            print(work(inputs))
        except indep.TooLargeError as error:
            outcome, message = "refused", str(error)
        except indep.IndepError as error:
            outcome, message = "–", str(error)
        except MemoryError:
            outcome = "out of memory"
        except Exception as error:
            outcome, message = "crashed", repr(error)
    sys.stdout = None
    seconds = time.process_time() - start - inputs.seconds
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    pipe.send(Run(seconds, megabytes, outcome, message[:150]))


def run(work, shape, size, caps):
    fork = multiprocessing.get_context("fork")
    receiver, sender = fork.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(shape, size, folder)
        gc.freeze()
        process = fork.Process(target=attempt, args=(work, inputs, caps, sender))
        process.start()
        sender.close()
        try:
            return receiver.recv()
        except EOFError:
            return Run(caps.seconds, 0, "over the cap")
        finally:
            process.join()


def sweep(name, caps):
    """Yields a cell for each shape, and what is wrong with it, if anything."""
    size, work = JOBS[name]
    undefined = 0
    for shape in caps.shape:
        last, at = (usual := run(work, shape, size, caps)), size
        if not usual.outcome:
            last, at = run(work, shape, 10 * size, caps), 10 * size
        ratio = last.seconds / max(usual.seconds, TICK)
        growth = f", {ratio:.0f}×" if last.seconds > 10 * TICK else ""
        cell = last.outcome or f"{last.seconds:.2f} s{growth}"
        if last.outcome not in ("", "–") and at == size:
            cell += " at once"
        steep = not last.outcome and ratio > STEEP and last.seconds > NOTICEABLE
        slow_refusal = last.outcome == "refused" and last.seconds > caps.seconds / 3
        never_ran = (undefined := undefined + (last.outcome == "–")) == len(SHAPES)
        failed = last.outcome in ("crashed", "out of memory", "over the cap")
        if steep or slow_refusal or never_ran or failed:
            before = f" (at {size:,}: {usual.seconds:.2f} s)" if at > size else ""
            used = f"{last.seconds:.1f} s, {last.megabytes:,} MB" if last.megabytes else ""
            yield cell, f"{name} on {shape} at {at:,}{before}: {last.outcome} {used} {last.message}"
        else:
            yield cell, ""


def preload():
    """So that no job's time is that of an import."""
    for module in pkgutil.walk_packages(indep.__path__, "indep."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    for library in ("networkx", "pandas", "scipy.stats"):
        import_module(library)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB")
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--seconds", type=int, default=10, help="the cap on each run (default: 10)")
    parser.add_argument("--gigabytes", type=int, default=4, help="the same for memory (default: 4)")
    caps = parser.parse_args()
    preload()
    shapes = caps.shape = caps.shape or list(SHAPES)
    print(f"| Job | Sizes | {' | '.join(shapes)} |\n" + "|---" * (len(shapes) + 2) + "|")
    worst = []
    for name, (size, _) in JOBS.items():
        if name.startswith(tuple(caps.jobs) or ""):
            cells, faults = zip(*sweep(name, caps), strict=True)
            print(f"| {name} | {size:,} → {10 * size:,} | {' | '.join(cells)} |", flush=True)
            worst += filter(None, faults)
    print("\nSteep, slow to refuse, or past a cap:", *worst or ["none"], sep="\n- ")
    if missing := uncovered():
        print(f"\nNot timed: {', '.join(missing)}")


if __name__ == "__main__":
    main()
