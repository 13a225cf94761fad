"""Equivalence classes, ancestral graphs, and a learned graph beside the true one."""

import signal
from itertools import combinations
from random import Random

import indep
from benchmarks.graphs import cases, seeded_dag
from benchmarks.harness import job, network_path, race

PATIENCE = 10  # seconds; causal-learn tries every conditioning set


def with_latents(graph, share, seed=0):
    hidden = Random(seed).sample(graph.nodes, round(share * len(graph.nodes)))
    return indep.Graph(graph, latent=hidden)


def race_pag(name, graph):
    from causallearn.graph.Dag import Dag
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.DAG2PAG import dag2pag

    nodes = {node: GraphNode(node) for node in graph.nodes}
    dag = Dag(list(nodes.values()))
    for u, _, v in graph.edges:
        dag.add_directed_edge(nodes[u], nodes[v])
    latent = [nodes[node] for node in graph.ordered(graph.latent)]

    def peer():
        signal.signal(signal.SIGVTALRM, stop)
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        try:
            return dag2pag(dag, latent)
        except TimeoutError:
            return None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def same(ours, theirs):  # only the adjacencies: its marks are not always right
        if theirs is None:
            return True
        ends = ((edge.get_node1(), edge.get_node2()) for edge in theirs.get_graph_edges())
        pairs = {frozenset((u.get_name(), v.get_name())) for u, v in ends}
        return pairs == {frozenset(edge[::2]) for edge in ours.edges}

    note = f"(stopped if it reaches {PATIENCE} s)"
    return race(name, lambda: indep.pag(graph), {"causal-learn": peer}, same=same, note=note)


def stop(*_):
    raise TimeoutError


@job("pag", 100)
def pag():
    for size in (12, 30):
        for name, parents, window in (("shallow", (0, 3), size), ("deep", (1, 2), 6)):
            graph = with_latents(seeded_dag(size, parents, window), 0.15)
            yield race_pag(f"{name} {size}", graph)


def mislearned(graph, seed=0):
    """The DAG with a tenth of its edges dropped, and as many others added."""
    random, order = Random(seed), graph.topological_order()
    edges = [edge for edge in graph.edges if random.random() < 0.9]
    for _ in range(len(graph.edges) - len(edges)):
        first, second = sorted(random.sample(range(len(order)), 2))
        edges.append((order[first], "->", order[second]))
    return graph.with_edges(edges)


def race_claims(name, true):
    from sep_distances.metrics import SD_DAGs
    from sep_distances.mixed_graph import LabelledMixedGraph

    learned = mislearned(true)
    theirs = [
        LabelledMixedGraph(set(g.nodes), {(u, v): None for u, _, v in g.edges})
        for g in (true, learned)
    ]

    # The peer tries each pair from both ends, so we do too: the nodes' order decides the end.
    backward = [indep.Graph(g, nodes=true.nodes[::-1]) for g in (true, learned)]
    return race(
        name,
        lambda: sum(len(indep.compare(*two).false_claims) for two in ((true, learned), backward)),
        {"sep-distances": lambda: SD_DAGs(*theirs, type="ZL", normalized=False)},
    )


@job("compare", 100)
def compare():
    yield race_claims("alarm", indep.read(network_path("alarm")))
    yield race_claims("shallow 60", seeded_dag(60, (0, 3), 60))
    yield race_claims("deep 60", seeded_dag(60, (1, 3), 10))


def chordal(size, seed=0):
    """Each node joins most of an earlier clique."""
    random, cliques = Random(seed), [[0]]
    for node in range(1, size):
        *others, last = random.choice(cliques[-3:] if random.random() < 0.8 else cliques)
        cliques.append([*(other for other in others if random.random() < 0.8), last, node])
    return indep.Graph((other, clique[-1]) for clique in cliques for other in clique[:-1])


def race_count(name, graph):
    from cliquepicking import mec_size

    pattern, number = indep.cpdag(graph), {node: k for k, node in enumerate(graph.nodes)}
    arcs = [(number[u], number[v]) for u, _, v in pattern.edges]
    arcs += [(number[v], number[u]) for u, mark, v in pattern.edges if mark == "--"]
    peers = {"cliquepicking": lambda: mec_size(arcs)}
    return race(name, lambda: indep.equivalent_dags(graph).count(), peers)


@job("count", 0)  # the aim is polynomial time; the peer is Rust, and is handed the CPDAG
def count():
    yield from (race_count(case.name, case.graph) for case in cases(large=False))
    yield race_count("complete 30", indep.Graph(combinations(range(30), 2)))
    yield race_count("chordal 1,000", chordal(1000))
