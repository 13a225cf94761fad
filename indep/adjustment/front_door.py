"""Front-door sets (Pearl, 1995).

M is one if it meets every directed path from x to y, no back-door trail from x to M is open, and x
blocks every back-door trail from M to y. Then P(y | do(x)) = Σₘ P(m | x) Σₓ′ P(y | m, x′) P(x′).
"""

from indep.adjustment.effect import Effect
from indep.core.graph import GraphLike, Node, Nodes
from indep.errors import IndepError


def refusal(effect: Effect) -> str:
    """Why the criterion does not apply, or "" if it does."""
    graph = effect.graph
    if graph.selected or graph.parents(graph.fixed):
        return "selected nodes"
    if graph.kind in ("mag", "pag") and graph._marks & {"--", "o--"}:
        return "selection, which its undirected edges show"
    if graph.kind in ("mag", "pag") and len(effect.x) > 1:
        return "several exposures, unless it says where the confounders are"
    return ""


def front_door_set(effect: Effect, unavailable: frozenset[Node]) -> frozenset[Node] | None:
    graph = effect.graph._member
    if effect.open_question:
        return None
    if graph.fixed:  # constants, which confound nothing
        graph = graph.subgraph([node for node in graph.nodes if node not in graph.fixed])
    barred = unavailable.difference(effect.x, effect.y)
    found = graph._kernel.front_door(list(effect.x), list(effect.y), barred)
    return None if found is None else frozenset(found)


def front_door(g: GraphLike, x: Nodes, y: Nodes, *, exclude: Nodes = ()) -> frozenset[Node] | None:
    """A minimal front-door set for the effect of x on y, or None if there is none. Linear time.

    It has no latent node and none of `exclude`. It is empty if x is no cause of y.

    >>> front_door("smoking -> tar -> cancer; smoking <-> cancer", "smoking", "cancer")
    frozenset({'tar'})
    """
    effect = Effect.of(g, x, y, job="front_door")
    if cause := refusal(effect):
        raise IndepError(f"front_door is not defined for a graph with {cause}")
    return front_door_set(effect, effect.unavailable(exclude))
