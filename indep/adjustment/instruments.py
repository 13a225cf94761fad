"""Instruments (van der Zander, Textor and Liśkiewicz, 2015).

z is an instrument given W if W has no forbidden node, z is connected to x given W, and W separates
z from y in the back-door graph. In a linear model the effect is then cov(z, y | W) / cov(z, x | W).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from indep.adjustment.effect import Effect
from indep.core.blocks import Block, Sentence
from indep.core.graph import GraphLike, Node, Nodes
from indep.core.phrases import Phrase, braced, name
from indep.core.results import Listing
from indep.errors import IndepError
from indep.structure.question import Question
from indep.structure.templates.unroll import without_time
from indep.structure.trails import Trail


class Instrument(NamedTuple):
    node: Node
    given: frozenset[Node]


@dataclass(frozen=True, repr=False)
class Instruments(Listing[Instrument]):
    """The instruments for an effect, nearest to the exposure first, that use no `unavailable`."""

    effect: Effect
    unavailable: frozenset[Node]

    key = "instruments"

    @property
    def holds(self) -> bool:
        """Whether there is any."""
        return bool(self)

    def candidates(self) -> list[Node]:
        """The nodes connected to x given the ancestors that shield y. Every instrument is one."""
        effect, back_door = self.effect, self.effect.back_door
        x, y, known = list(effect.x), list(effect.y), effect.known(())
        if effect.open_question or not effect.forbidden.keys().isdisjoint(known):
            return []

        def reached(start: list[Node], given: set[Node]) -> list[Node]:
            moves = back_door.moves(start, given)
            return list(dict.fromkeys([back_door.names[port >> 1] for _, _, port in moves]))

        barred = self.unavailable.union(x, y, effect.causal)
        allowed = set(back_door.anterior(y + known)) - barred
        shield = allowed.intersection(reached(y, allowed)).union(known)
        found = (node for node in reached(x, shield) if node not in effect.forbidden)
        return [node for node in found if node not in barred and node not in shield]

    def among(self, candidates: Iterable[Node]) -> Iterator[Instrument]:
        effect, back_door = self.effect, self.effect.back_door
        x, y, known = list(effect.x), list(effect.y), effect.known(())
        barred = [*x, *effect.causal, *self.unavailable]
        for node in candidates:
            # The separator nearest to y leaves the most trails open between the node and x.
            given = back_door.separator(y, [node], known, barred)
            if given is not None and not back_door.separated([node], x, given):
                yield Instrument(node, frozenset(given).difference(known))

    def relevance(self, item: Instrument) -> Trail | None:
        """A shortest open trail from the instrument to the exposure."""
        question = Question(self.effect.graph, (item.node,), self.effect.x, tuple(item.given))
        ports = self.effect.back_door.routes(*question.searched).shortest()
        return None if ports is None else Trail(question, tuple(ports))

    def generate(self) -> Iterator[Instrument]:
        return self.among(self.candidates())

    def title(self) -> Phrase:
        return "Instruments for " + self.effect.phrase()

    def item_phrase(self, item: Instrument) -> Phrase:
        given = self.effect.graph.ordered(list(item.given))
        return name(item.node) + (" given " + braced(given) if given else "")

    def item_blocks(self, item: Instrument) -> list[Block]:
        return [Sentence(self.item_phrase(item))]

    def item_data(self, item: Instrument) -> Any:
        return {"node": item.node, "given": self.effect.graph.ordered(list(item.given))}

    def when_empty(self) -> list[Block]:
        question = self.effect.open_question
        return question.blocks() if question else [Sentence("none")]

    def blocks(self) -> list[Block]:
        linear = [Sentence("Estimating the effect from an instrument assumes a linear model.")]
        assumed = map(Sentence, self.effect.assumptions())
        return [*super().blocks(), *(linear if self else ()), *assumed]

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, **super().to_dict()}


def instruments(g: GraphLike, x: Nodes, y: Nodes, *, exclude: Nodes = ()) -> Instruments:
    """The instruments for the effect of x on y, each with a minimal set to condition on.

    The sets are of ancestors of y and of the instrument: if any instrument exists, one such does.
    The list is lazy, and a node costs linear time. No node is latent or in `exclude`.

    >>> list(instruments("Z -> X -> Y; X <-> Y; Z <- W -> Y", "X", "Y"))
    [Instrument(node='Z', given=frozenset({'W'}))]
    """
    g, x, y, exclude = without_time(g, x, y, exclude)
    effect = Effect.of(g, x, y, job="instruments")
    if len(effect.x) > 1:
        raise IndepError("one instrument identifies the effect of one exposure; name only one")
    return Instruments(effect, effect.unavailable(exclude))
