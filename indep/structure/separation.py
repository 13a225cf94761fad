"""Separation: the yes or no that everything else explains.

A trail is blocked at a chain or fork whose middle node is observed, and at a collider unless it
or one of its descendants is observed. X is separated from Y given Z when every trail between
them is blocked; then X ⊥ Y | Z in every distribution that is Markov to the graph.
"""

from indep.core import kinds
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.structure.question import Question
from indep.structure.templates import separation as templates


def separated(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> bool:
    """Whether `given` blocks every trail between x and y: d-, m-, σ- or plain separation.

    Linear in the part of the graph that it visits. `check` gives the reason too.

    >>> separated("D -> G <- I -> S; G -> L", "D", "S")
    True
    >>> separated("D -> G <- I -> S; G -> L", "D", "S", given="L")
    False
    """
    if type(g) is Graph and (kernel := g._plain) is not None:
        return kernel.separated(x, y, given)
    graph = g if type(g) is Graph else as_graph(g)
    if graph._is_template:
        return templates.separated(graph, x, y, given)
    if not graph._has_roles:
        return graph._kernel.separated(x, y, given)
    return graph._kernel.separated(*Question.of(graph, x, y, given).searched)


def reachable(g: GraphLike, x: Nodes, *, given: Nodes = ()) -> frozenset[Node]:
    """The nodes that an active trail joins to x, without x and `given`. Linear time.

    >>> sorted(reachable("D -> G <- I -> S; G -> L", "D"))
    ['G', 'L']
    """
    if type(g) is Graph and (kernel := g._plain) is not None:
        return kernel.reachable(x, given)
    graph = kinds.require(as_graph(g), "reachable")
    if not graph._has_roles and not graph._declared:
        return graph._kernel.reachable(x, given)
    sources, _, known = Question.of(graph, x, (), given).searched
    return frozenset(node for node in graph._kernel.reachable(sources, known) if node in graph)
