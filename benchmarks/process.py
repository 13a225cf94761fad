"""The whole `indep check` process, beside one that only imports networkx."""

import subprocess
import sys

from benchmarks.graphs import cases
from benchmarks.harness import job, network_path, race


def python(*words):
    return lambda: subprocess.run([sys.executable, *words], capture_output=True)


@job("process", 2)
def process():
    for case in cases(large=False):
        x, y, *_ = case.graph.nodes
        ours = python("-m", "indep", "check", network_path(case.name), f"{x} _|_ {y}")
        peers = {"import networkx": python("-c", "import networkx")}
        yield race(case.name, ours, peers, same=lambda a, b: not a.stderr + b.stderr, memory=False)
