"""Work on a whole graph."""

import tracemalloc
from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx

import indep
from benchmarks.graphs import cases
from benchmarks.harness import job, race


def pairs(edges):
    return set(map(frozenset, edges))


def race_moralize(case):
    peers = {"networkx": lambda: nx.moral_graph(case.networkx)}
    if not case.large:  # pyAgrum takes quadratic time to build these
        peers["pyAgrum"] = case.pyagrum.moralGraph

    def same(ours, theirs):
        edges = theirs.edges if isinstance(theirs, nx.Graph) else map(case.named, theirs.edges())
        return pairs(edge[::2] for edge in ours.edges) == pairs(edges)

    return race(case.name, lambda: indep.moralize(case.graph), peers, same=same)


@job("moralize", 2)
def moralize():
    return map(race_moralize, cases())


def race_cpdag(case):
    def same(ours, theirs):
        arrows = {(u, v) for u, mark, v in ours.edges if mark == "->"}
        return arrows == set(theirs.directed_edges)

    return race(
        case.name, lambda: indep.cpdag(case.graph), {"pgmpy": case.pgmpy.to_pdag}, same=same
    )


@job("cpdag", 10)
def cpdag():
    return map(race_cpdag, cases(large=False))


def race_implications(case):
    """networkx is timed on a sample of the pairs, and its time scaled up to all of them."""
    graph, dag = case.graph, case.networkx
    every_pair = list(combinations(graph.nodes, 2))
    sample = every_pair[:: max(1, len(every_pair) // 500)]

    def same(ours, theirs):
        found = {claim.x | claim.y: claim.given for claim in ours}
        return [found.get(frozenset(pair)) for pair in sample] == theirs

    result = race(
        case.name,
        lambda: list(indep.independences(graph, "minimal")),
        {"networkx": lambda: [nx.find_minimal_d_separator(dag, u, v) for u, v in sample]},
        same=same,
        memory=False,
    )
    scaled = {"networkx": result.peers["networkx"] * len(every_pair) / len(sample)}
    note = f"(scaled from {len(sample)} pairs)" * (len(sample) < len(every_pair))
    return replace(result, peers=scaled, note=note)


@job("implications", 20)
def implications():
    return map(race_implications, cases(large=False))


def retained(build):
    tracemalloc.start()
    kept = build()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del kept
    return size


@job("build", 1)
def build():
    """Build a chain of a million nodes and ask one question. The note compares what is kept."""
    names = [f"v{k}" for k in range(10**6)]
    edges = list(pairwise(names))

    def ours():
        graph = indep.Graph(edges)
        return graph, indep.separated(graph, names[0], names[-1])

    def theirs():
        graph = nx.DiGraph(edges)
        return graph, nx.is_d_separator(graph, names[0], names[-1], set())

    note = f"(keeps {retained(lambda: nx.DiGraph(edges)) >> 20} MiB; indep {retained(ours) >> 20})"
    yield race("chain 10⁶", ours, {"networkx": theirs}, same=lambda a, b: a[1] == b[1], note=note)
