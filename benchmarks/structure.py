"""Work on a whole graph."""

import tracemalloc
from dataclasses import replace
from itertools import combinations, pairwise
from random import Random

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


def race_feedback(kind, case):
    """A twentieth of the arrows gain a twin that points back. networkx checks the linear kind."""
    edges, random = case.graph.edges, Random(0)
    back = [(v, u) for u, _, v in random.sample(edges, 1 + len(edges) // 20)]
    graph = indep.Graph([*edges, *back], nodes=case.graph.nodes, kind=kind)
    questions, arrows = case.questions(300), nx.DiGraph(graph.to_networkx())

    def answers(graph):
        return [indep.separated(graph, x, y, given=given) for x, y, given in questions]

    def in_moral_graph(x, y, given):
        kept = {x, y, *given}.union(*(nx.ancestors(arrows, node) for node in (x, y, *given)))
        moral = nx.moral_graph(arrows.subgraph(kept))
        return not nx.has_path(moral.subgraph(kept - set(given)), x, y)

    def same(ours, _):
        linear = (in_moral_graph(*question) for question in questions[: 5 if case.large else 50])
        pairs = zip(ours, linear, strict=False)
        return all(a == b if kind == "linear-cyclic" else a <= b for a, b in pairs)

    answers(graph)
    peer = {"indep on a DAG": lambda: answers(case.graph)}
    name = f"{case.name}, {kind}"
    return race(name, lambda: answers(graph), peer, units=300, same=same, memory=False)


@job("feedback", 1 / 3)
def feedback():
    return (race_feedback(kind, case) for case in cases() for kind in ("cyclic", "linear-cyclic"))


def race_ancestral(convert, case):
    """A tenth of the nodes are latent, and the DAG that still has them gives the same answers."""
    dag = indep.Graph(case.graph, latent=case.graph.nodes[::10])
    graph = convert(dag)
    questions = [q for q in case.questions(400) if dag.latent.isdisjoint([*q[:2], *q[2]])]

    def answers(graph):
        return [indep.separated(graph, x, y, given=given) for x, y, given in questions]

    answers(graph)
    name, peer = f"{case.name}, {graph.kind}", {"indep on a DAG": lambda: answers(dag)}
    return race(name, lambda: answers(graph), peer, units=len(questions), memory=False)


@job("ancestral", 1 / 3)
def ancestral():
    for case in cases(large=False):
        yield from (race_ancestral(convert, case) for convert in (indep.mag, indep.pag))
