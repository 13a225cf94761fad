"""Separation: the yes or no that everything else explains.

A trail is blocked at a chain or fork whose middle node is observed, and at a collider unless it
or one of its descendants is observed. X is separated from Y given Z when every trail between
them is blocked; then X ⊥ Y | Z in every distribution that is Markov to the graph.
"""

from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph


def separated(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> bool:
    """Whether `given` blocks every trail between x and y: d-, m- or plain separation.

    Linear in the part of the graph that it visits. `check` gives the reason too.

    >>> separated("D -> G <- I -> S; G -> L", "D", "S")
    True
    >>> separated("D -> G <- I -> S; G -> L", "D", "S", given="L")
    False
    """
    return (g if type(g) is Graph else as_graph(g))._kernel.separated(x, y, given)


def reachable(g: GraphLike, x: Nodes, *, given: Nodes = ()) -> frozenset[Node]:
    """The nodes that an active trail joins to x, without x and `given`. Linear time.

    >>> sorted(reachable("D -> G <- I -> S; G -> L", "D"))
    ['G', 'L']
    """
    return (g if type(g) is Graph else as_graph(g))._kernel.reachable(x, given)
