"""Maximal cliques: the scopes of a Markov network's potentials."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.blocks import Block, Indent, Sentence
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.phrases import braced
from indep.core.results import Result
from indep.kernel import TAIL
from indep.structure.moral import moral_graph


@dataclass(frozen=True, repr=False)
class Cliques(Result):
    """The maximal cliques of `moral`, which is `graph` without directions. Iterate for the sets."""

    graph: Graph
    moral: Graph
    cliques: tuple[tuple[Node, ...], ...]

    def __iter__(self) -> Iterator[frozenset[Node]]:
        return map(frozenset, self.cliques)

    def __len__(self) -> int:
        return len(self.cliques)

    def __getitem__(self, index: int) -> frozenset[Node]:
        return frozenset(self.cliques[index])

    def blocks(self) -> list[Block]:
        subject = "The moral graph" if self.graph._wiring.directed else "The graph"
        title = f"{subject} has {words.count(len(self), 'maximal clique')}:"
        return [Sentence(title), Indent(Sentence(braced(clique)) for clique in self.cliques)]

    def to_dict(self) -> dict[str, Any]:
        return {"cliques": [list(clique) for clique in self.cliques]}


def maximal_cliques(g: GraphLike) -> Cliques:
    """The complete sets of nodes that no node can be added to. A directed graph is moralized.

    Fixed and selected nodes are in none. There can be exponentially many, so there is a limit.

    >>> [sorted(clique) for clique in maximal_cliques("A -- B -- C -- A; C -- D")]
    [['A', 'B', 'C'], ['C', 'D']]
    """
    import networkx as nx

    graph = kinds.require(as_graph(g), "maximal_cliques")
    moral = moral_graph(graph) if graph._wiring.directed or graph._declared else graph
    if graph._constants:
        moral = moral.subgraph([node for node in moral.nodes if node not in graph._constants])
    size, linked = len(moral.nodes), moral._wiring.linked
    # Nodes with one closed neighbourhood share every clique, so the first stands for them all.
    # Otherwise a single large family would take cubic time.
    alike: dict[tuple[int, ...], list[int]] = {}
    for node in range(size):
        alike.setdefault(tuple(sorted([node, *linked(node, TAIL, TAIL)])), []).append(node)
    twins = {group[0]: group for group in alike.values()}
    merged: nx.Graph[int] = nx.from_dict_of_lists(
        {node: [other for other in linked(node, TAIL, TAIL) if other in twins] for node in twins}
    )
    most = limits.EXTRA_CLIQUES.most + size + moral._wiring.edge_count
    found = sorted(
        sorted(node for first in clique for node in twins[first])
        for clique in islice(nx.find_cliques(merged), most + 1)
    )
    if len(found) > most:
        raise limits.EXTRA_CLIQUES.error()
    return Cliques(graph, moral, tuple(tuple(moral.nodes[k] for k in clique) for clique in found))
