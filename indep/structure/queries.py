"""The questions that both a graph and a template answer. Each goes to the code for its kind.

A template's code is loaded only when one is asked.
"""

from indep.core.arguments import several
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.structure import blankets, separators
from indep.structure.blankets import Blanket
from indep.structure.separators import Separator


def _names_copies(graph: Graph, *parts: list[Node]) -> bool:
    """Whether the question is about times or single copies, and not the graph as it is drawn."""
    from indep.structure.templates.terms import as_drawn

    return not as_drawn(graph, *parts)


def markov_blanket(g: GraphLike, x: Nodes) -> frozenset[Node]:
    """The blanket of x: in a DAG, its parents, its children and their other parents.

    With latent nodes it is the blanket among the observed ones. It holds no fixed or selected node,
    and none that its other members determine. The cost is that of its edges.

    >>> sorted(markov_blanket("D -> G <- I -> S; G -> L", "I"))
    ['D', 'G', 'S']
    """
    if type(g) is Graph and (kernel := g._plain) is not None:
        return kernel.blanket(x, g.latent)
    graph = as_graph(g)
    if graph._is_template:
        x = list(several(x, graph._wiring.number))
        if _names_copies(graph, x):
            from indep.structure.templates.blankets import markov_blanket

            return markov_blanket(graph, x)
    return blankets.markov_blanket(graph, x)


def explain_blanket(g: GraphLike, x: Nodes) -> Blanket:
    """The blanket of x, with the role of each member.

    >>> print(explain_blanket("D -> G <- I -> S; G -> L", "I"))
    The Markov blanket of I has 3 nodes:
      D  co-parent, shares the child G
      G  child
      S  child
    So I ⊥ L | D, G, S
    """
    graph = as_graph(g)
    if not graph._is_template:
        return blankets.explain_blanket(graph, x)
    from indep.structure.templates import members

    return members.explain_blanket(graph, x)


def separator(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    smallest: bool = False,
    *,
    include: Nodes = (),
    exclude: Nodes = (),
) -> frozenset[Node] | None:
    """A minimal set of observed nodes that separates x from y, or None if there is none.

    It holds `include` and avoids `exclude`. Linear time; `smallest` costs a maximum flow.

    >>> sorted(separator("A -> B -> C -> D", "A", "D"))
    ['B']
    >>> separator("A -> B <- C", "A", "C"), separator("A -> B", "A", "B")
    (frozenset(), None)
    """
    graph = g if type(g) is Graph else as_graph(g)
    usual = (
        type(include) is tuple and type(exclude) is tuple and not (include or exclude or smallest)
    )
    if not usual or (kernel := graph._plain) is None:
        return explain_separator(graph, x, y, smallest, include=include, exclude=exclude).nodes
    found = kernel.separator(x, y, (), graph.latent)  # which costs less than checking constraints
    return None if found is None else frozenset(found)


def explain_separator(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    smallest: bool = False,
    *,
    include: Nodes = (),
    exclude: Nodes = (),
) -> Separator:
    """`separator` in words, with the reason when there is none.

    >>> print(explain_separator("A <- U -> B; U [latent]", "A", "B"))
    No set separates A from B. This trail stands in the way:
      A ← U → B
      U  fork, latent
    """
    graph = as_graph(g)
    if graph._is_template:
        parts = [list(several(part, graph._wiring.number)) for part in (x, y, include, exclude)]
        x, y, include, exclude = parts
        if _names_copies(graph, *parts):
            from indep.structure.templates.separators import explain_separator

            return explain_separator(graph, x, y, smallest, include, exclude)
    return separators.explain_separator(graph, x, y, smallest, include, exclude)
