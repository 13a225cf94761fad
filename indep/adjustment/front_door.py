"""Front-door sets (Pearl, 1995).

M is one if it meets every directed path from x to y, no back-door trail from x to M is open, and x
blocks every back-door trail from M to y. Then P(y | do(x)) = Σₘ P(m | x) Σₓ′ P(y | m, x′) P(x′).
"""

from dataclasses import dataclass
from typing import Any

from indep.adjustment.effect import Effect, plain_wiring
from indep.core.blocks import Block, Sentence, lead
from indep.core.graph import GraphLike, Node, Nodes
from indep.core.phrases import braced
from indep.core.results import Verdict
from indep.errors import IndepError
from indep.structure.templates.unroll import without_time


@dataclass(frozen=True, repr=False)
class FrontDoor(Verdict):
    """Whether there is a front-door set. If so, it is `nodes`."""

    holds: bool
    effect: Effect
    nodes: frozenset[Node] | None

    def blocks(self) -> list[Block]:
        asked, question = self.effect.phrase(), self.effect.open_question
        if self.nodes is None:
            opening = "No front-door set identifies " + asked + "."
            return lead(opening + " ", question.blocks()) if question else [Sentence(opening)]
        if not self.nodes:
            return [Sentence("No directed path leads from exposure to outcome: the effect is 0.")]
        found = braced(self.effect.graph.ordered(list(self.nodes)))
        return [Sentence("The front-door set " + found + " identifies " + asked + ".")]

    def evidence(self) -> dict[str, Any]:
        found = None if self.nodes is None else self.effect.graph.ordered(list(self.nodes))
        return {**self.effect.to_dict(), "front_door": found}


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
    return graph._kernel.front_door(list(effect.x), list(effect.y), barred)


def front_door(g: GraphLike, x: Nodes, y: Nodes, *, exclude: Nodes = ()) -> frozenset[Node] | None:
    """A minimal front-door set for the effect of x on y, or None if there is none. Linear time.

    It has no latent node and none of `exclude`. It is empty if x is no cause of y.

    >>> front_door("smoking -> tar -> cancer; smoking <-> cancer", "smoking", "cancer")
    frozenset({'tar'})
    """
    if type(exclude) is tuple and not exclude and (wiring := plain_wiring(g, "total")) is not None:
        return wiring.front_door(x, y, g.latent)
    return explain_front_door(g, x, y, exclude=exclude).nodes


def explain_front_door(g: GraphLike, x: Nodes, y: Nodes, *, exclude: Nodes = ()) -> FrontDoor:
    """`front_door` in words."""
    g, x, y, exclude = without_time(g, x, y, exclude)
    effect = Effect.of(g, x, y, job="front_door")
    if cause := refusal(effect):
        raise IndepError(f"front_door is not defined for a graph with {cause}")
    found = front_door_set(effect, effect.unavailable(exclude))
    return FrontDoor(found is not None, None, effect, found)
