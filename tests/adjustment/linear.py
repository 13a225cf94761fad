"""Linear models with random weights, as an oracle that shares nothing with the search."""

from itertools import combinations, product
from random import Random

import numpy as np

from indep import Graph

NAMES = "abcdefgh"


class Linear:
    """A model of a DAG or an ADMG, whose `<->` edges are correlated errors."""

    def __init__(self, graph, seed=0):
        rng = np.random.default_rng(seed)
        self.index = {node: k for k, node in enumerate(graph.nodes)}
        self.weights = np.zeros((len(self.index),) * 2)  # the child's row, the parent's column
        noise = np.diag(rng.uniform(0.5, 1.5, len(self.index)))
        for u, mark, v in graph.edges:
            u, v = self.index[u], self.index[v]
            weight = rng.uniform(0.5, 1.5) * rng.choice([-1, 1])
            if mark == "->":
                self.weights[v, u] = weight
            else:
                noise[np.ix_([u, v], [u, v])] += np.outer([1, weight], [1, weight])
        paths = np.linalg.inv(np.eye(len(noise)) - self.weights)
        self.covariance = paths @ noise @ paths.T

    def _at(self, nodes):
        return [self.index[node] for node in nodes]

    def effect(self, x, y, kind="total"):
        """What setting all of x does to each of y."""
        weights = self.weights.copy()
        weights[self._at(x)] = 0
        effects = weights if kind == "direct" else np.linalg.inv(np.eye(len(weights)) - weights)
        return effects[np.ix_(self._at(y), self._at(x))]

    def cov(self, a, b, given=()):
        def block(rows, columns):
            return self.covariance[np.ix_(self._at(rows), self._at(columns))]

        return block(a, b) - block(a, given) @ np.linalg.solve(block(given, given), block(given, b))

    def slope(self, x, y, given):
        return self.cov(y, x, given) @ np.linalg.inv(self.cov(x, x, given))

    def unbiased(self, x, y, given, kind="total"):
        return close(self.slope(x, y, list(given)), self.effect(x, y, kind))

    def variance(self, x, y, given):
        """The asymptotic variance of the slope of one y on one x."""
        return (self.cov(y, y, [*x, *given]) / self.cov(x, x, list(given))).item()


def close(a, b):
    return bool(np.abs(a - b).max() < 1e-8)


def random_graph(random, size=6, *, confounded=0.0, latent=0.0):
    """Its first three nodes are never latent."""
    nodes = list(NAMES[:size])
    pairs, density = list(combinations(random.sample(nodes, size), 2)), random.uniform(0.25, 0.6)
    edges = [(u, "->", v) for u, v in pairs if random.random() < density]
    edges += [(u, "<->", v) for u, v in pairs if random.random() < confounded]
    return Graph(edges, nodes=nodes, latent=[v for v in nodes[3:] if random.random() < latent])


def studies(count, size=6, *, several=True, **options):
    """Graphs with lists x and y, in which x is mostly a cause of y, and the covariates."""
    random = Random(0)
    for _ in range(count):
        graph = random_graph(random, size, **options)
        x, y = (["b"], ["a"]) if "b" in graph.ancestors("a") else (["a"], ["b"])
        if random.random() < 0.1:
            x, y = y, x
        if several:
            random.choice([x, y, [], []]).append("c")
        yield graph, x, y, [node for node in graph.observed if node not in x + y]


def members(graph):
    """The DAGs that direct the `--` edges with no cycle and no new v-structure, by brute force."""
    lines = [edge for edge in graph.edges if edge[1] == "--"]
    arrows = [edge for edge in graph.edges if edge[1] == "->"]
    adjacent = {frozenset(edge[::2]) for edge in graph.edges}

    def colliders(edges):
        pairs = combinations(edges, 2)
        return sum(a[2] == b[2] and frozenset((a[0], b[0])) not in adjacent for a, b in pairs)

    for marks in product((False, True), repeat=len(lines)):
        edges = arrows + [
            (v, "->", u) if back else (u, "->", v)
            for (u, _, v), back in zip(lines, marks, strict=True)
        ]
        if colliders(edges) == colliders(arrows):
            dag = Graph(edges, nodes=graph.nodes, kind="linear-cyclic")
            if not any(u in dag.descendants(v) for u, _, v in edges):
                yield Graph(edges, nodes=graph.nodes, latent=graph.latent)
