"""Graphs of awkward shapes at any size, and the other inputs that jobs on them take.

A shape has about `size` nodes or edges. Its nodes `x` and `y` lie far apart.
"""

import signal
import time
from functools import cache, cached_property, wraps
from itertools import pairwise
from math import isqrt
from pathlib import Path
from random import Random

import indep

MOST_SECONDS = 30  # to make one input


def star(size):
    """x points to every other node but y, and each of those to y."""
    return [(u, "->", v) for k in range(size) for u, v in (("x", f"v{k}"), (f"v{k}", "y"))]


def ladder(size):
    rails = [[f"{side}{k}" for k in range(size // 2)] for side in "uv"]
    rails[0][0], rails[1][-1] = "x", "y"
    pairs = [*pairwise(rails[0]), *pairwise(rails[1]), *zip(*rails, strict=True)]
    return [(u, "->", v) for u, v in pairs]


def bidirected_chain(size):
    return [(u, "<->", v) for u, v in pairwise(["x", *(f"v{k}" for k in range(size)), "y"])]


def grid(size, mark="->"):
    side = isqrt(size)
    rows = [[f"v{i}_{j}" for j in range(side)] for i in range(side)]
    rows[0][0], rows[-1][-1] = "x", "y"
    return [(u, mark, v) for line in (*rows, *zip(*rows, strict=True)) for u, v in pairwise(line)]


def dense_layers(size):
    """Four layers between x and y, each joined to all of the next."""
    layers = [["x"], *([f"v{i}_{j}" for j in range(isqrt(size))] for i in range(4)), ["y"]]
    return [(u, "->", v) for above, below in pairwise(layers) for u in above for v in below]


SHAPES = {
    "star": star,
    "ladder": ladder,
    "<-> chain": bidirected_chain,
    "grid": grid,
    "-- grid": lambda size: grid(size, "--"),
    "dense layers": dense_layers,
}


@cache
def _graph(shape, size):
    return indep.Graph(SHAPES[shape](size))


def untimed(make):
    """Making an input does not count toward the time of the job that asks for it, or its cap."""

    @wraps(make)
    def counted(self, *arguments):
        start, before = time.process_time(), self.seconds
        left, _ = signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            return make(self, *arguments)
        finally:
            signal.setitimer(signal.ITIMER_PROF, left)
            self.seconds = before + time.process_time() - start

    return counted


class Inputs:
    """A graph `g` that has never been asked, and what is made from it."""

    def __init__(self, shape, size, folder):
        self.g, self.size, self.folder, self.seconds = _graph(shape, size), size, Path(folder), 0
        inner = [node for node in self.g.nodes if node not in ("x", "y")]
        self.tenth = Random(0).sample(inner, max(1, len(inner) // 10))
        self.middle = inner[len(inner) // 2]
        self.claim = f"x _|_ y | {', '.join(self.tenth)}"

    @untimed
    def having(self, role):
        """The graph with a tenth of its nodes in a role."""
        return indep.Graph(self.g, **{role: self.tenth})

    @untimed
    def as_kind(self, kind):
        return indep.Graph(self.g, kind=kind)

    @cached_property
    @untimed
    def in_plates(self):
        inner = {node: {"plate": "N"} for node in self.g.nodes if node != "x"}
        return indep.Graph(self.g, attributes=inner)

    @cached_property
    @untimed
    def in_time(self):
        """Every third edge takes a step of time, and x and y depend on their past."""
        edges = [
            (f"{u}[t]" if k % 3 else f"{u}[t-1]", mark, f"{v}[t]")
            for k, (u, mark, v) in enumerate(self.g.edges)
        ]
        mark = "--" if self.g.kind == "undirected" else "->"
        return indep.Graph([*edges, ("x[t-1]", mark, "x[t]"), ("y[t-1]", mark, "y[t]")])

    @cached_property
    @untimed
    def other(self):
        """The graph without one edge."""
        return self.g.with_edges(self.g.edges[:-1])

    @cached_property
    @untimed
    def cpdag(self):
        return indep.cpdag(self.g)

    @cached_property
    @untimed
    def text(self):
        return str(self.g)

    @cached_property
    @untimed
    def networkx(self):
        return indep.Graph(self.g).to_networkx()

    @cached_property
    @untimed
    def matrix(self):
        import networkx as nx

        return nx.to_numpy_array(self.networkx, dtype=int)

    @cached_property
    @untimed
    def model(self):
        return indep.random_model(self.g)

    @cached_property
    @untimed
    def gaussian(self):
        return indep.random_model(self.g, kind="gaussian")

    @cached_property
    @untimed
    def numbers(self):
        return self.gaussian.sample(1000, seed=0)

    @cached_property
    @untimed
    def categories(self):
        return (self.numbers > self.numbers.median()).replace({True: "high", False: "low"})

    @cached_property
    @untimed
    def premises(self):
        return list(indep.independences(indep.Graph(self.g)))

    def path(self, name):
        return str(self.folder / name)

    @untimed
    def file(self, what, ending):
        """The path of a file that holds the input of this name."""
        thing, path = getattr(self, what), self.path(f"{what}.{ending}")
        if hasattr(thing, "to_csv"):
            thing.to_csv(path, index=False)
        elif isinstance(thing, list):
            Path(path).write_text("\n".join(map(str, thing)), encoding="utf-8")
        else:
            indep.write(indep.Graph(thing) if isinstance(thing, indep.Graph) else thing, path)
        return path
