"""Time indep beside its peers: the same work, in the same run, with the answers compared.

A module of this folder registers each job with `@job`. The job yields one `race` for each input.
"""

import gc
import operator
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

NETWORK_FOLDER = Path(__file__).parents[2] / "shared" / "networks"
NETWORKS = ("alarm", "andes", "link", "munin")

JOBS = {}


def network_path(name):
    path = NETWORK_FOLDER / f"{name}.bif.gz"
    if not path.exists():
        raise SystemExit(f"{path} is missing: get it from the bnlearn Bayesian Network Repository")
    return path


def job(name, target):
    """Register a generator of races. `target` is the geometric mean of the ratios to reach."""

    def register(races):
        JOBS[name] = (target, races)
        return races

    return register


@dataclass(frozen=True)
class Race:
    """Seconds for each unit of work, and the peak of our allocations in bytes."""

    case: str
    ours: float
    peers: dict
    memory: int | None
    note: str = ""

    @property
    def fastest(self):
        return min(self.peers, key=self.peers.get)

    @property
    def ratio(self):
        return self.peers[self.fastest] / self.ours


def timed(work):
    """Seconds for one call, and its answer. Quick work is repeated for 20 ms."""
    gc.freeze()  # or collections would walk the other libraries' graphs
    calls, start = 0, time.perf_counter()
    while not calls or time.perf_counter() - start < 0.02:
        answer = work()
        calls += 1
    return (time.perf_counter() - start) / calls, answer


def peak_memory(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def race(case, ours, peers, *, units=1, same=operator.eq, note="", memory=True):
    """Run `ours` and each of `peers` (name to function), and keep the best time of each.

    `same(our_answer, their_answer)` must hold, and is not timed. The runs take turns, so that
    noise meets all alike; one that has used up a second is not repeated.
    """
    runners = {"indep": ours, **peers}
    times = {name: [] for name in runners}
    answers = {}
    for _ in range(7):
        for name, work in runners.items():
            if sum(times[name]) < 1:
                answers.pop(name, None)
                seconds, answers[name] = timed(work)
                times[name].append(seconds)
    for name in peers:
        if not same(answers["indep"], answers[name]):
            raise AssertionError(f"indep and {name} disagree on {case}")
    best = {name: min(seconds) / units for name, seconds in times.items()}
    return Race(case, best.pop("indep"), best, peak_memory(ours) if memory else None, note)
