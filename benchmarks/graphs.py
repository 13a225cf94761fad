"""The graphs and random questions of the structural benchmarks, in each library's own form."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from random import Random

import indep
from benchmarks.harness import NETWORKS, network_path


def seeded_dag(size, parents, window):
    random = Random(size)
    edges = []
    for node in range(1, size):
        earlier = range(max(0, node - window), node)
        count = min(len(earlier), random.randint(*parents))
        edges += ((f"v{parent}", f"v{node}") for parent in random.sample(earlier, count))
    return indep.Graph(edges, nodes=[f"v{node}" for node in range(size)])


class Case:
    def __init__(self, name, graph):
        self.name = name
        self.graph = graph
        self.large = len(graph.nodes) > 2000
        self.number = {node: k for k, node in enumerate(graph.nodes)}
        self.arcs = [(self.number[u], self.number[v]) for u, _, v in graph.edges]

    def questions(self, count):
        """(x, y, given), with up to five given nodes."""
        random, nodes = Random(0), self.graph.nodes
        picks = (random.sample(nodes, random.randint(2, min(7, len(nodes)))) for _ in range(count))
        return [(x, y, given) for x, y, *given in picks]

    def effects(self, count):
        """(x, y, given), with x an ancestor of y and up to five given nodes."""
        random, graph = Random(0), self.graph
        for y, _, given in (q for q in self.questions(20 * count) if graph.parents(q[0])):
            x = random.choice(graph.ordered(graph.ancestors(y)))
            yield x, y, [node for node in given if node != x]
            if not (count := count - 1):
                return

    def numbered(self, questions):
        number = self.number
        return [(number[x], number[y], [number[node] for node in z]) for x, y, z in questions]

    def named(self, numbers):
        return {self.graph.nodes[k] for k in numbers}

    @cached_property
    def networkx(self):
        return self.graph.to_networkx()

    @cached_property
    def pgmpy(self):
        from pgmpy.base import DAG

        dag = DAG()
        dag.add_nodes_from(self.graph.nodes)
        dag.add_edges_from([(u, v) for u, _, v in self.graph.edges])
        return dag

    @cached_property
    def pyagrum(self):
        import pyagrum

        dag = pyagrum.DAG()
        dag.addNodes(len(self.number))
        for u, v in self.arcs:
            dag.addArc(u, v)
        return dag


def other_cases():
    """The 20 networks of pgmpy's wheel that `cases` leaves out."""
    folder = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models"
    for path in sorted(folder.glob("*.bif.gz")):
        if (name := path.name.partition(".")[0]) not in NETWORKS:
            yield Case(name, indep.read(path))


def cases(*, large=True):
    for name in NETWORKS:
        yield Case(name, indep.read(network_path(name)))
    if large:
        yield Case("shallow 10⁴", seeded_dag(10**4, (0, 5), 10**4))
        yield Case("shallow 10⁵", seeded_dag(10**5, (0, 5), 10**5))
        yield Case("deep 10⁴", seeded_dag(10**4, (1, 4), 50))
