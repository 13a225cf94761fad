"""Adjustment sets: judging one, finding one, and listing the minimal ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.adjustment.admissible import Admissible
from indep.adjustment.effect import Effect, EffectKind, plain_wiring
from indep.adjustment.impasse import Impasse
from indep.core.blocks import Block, Sentence, lead
from indep.core.graph import GraphLike, Node, Nodes
from indep.core.phrases import Phrase, braced
from indep.core.results import Listing
from indep.errors import IndepError
from indep.structure.templates.unroll import without_time


@dataclass(frozen=True, repr=False)
class AdjustmentSets(Listing[frozenset[Node]]):
    """The minimal adjustment sets. If there is none, `impasse` says why."""

    admissible: Admissible

    key = "sets"

    @property
    def holds(self) -> bool:
        """Whether there is any."""
        return self.admissible.minimal() is not None

    @cached_property
    def impasse(self) -> Impasse | None:
        return None if self.holds else Impasse(self.admissible)

    def generate(self) -> Iterator[frozenset[Node]]:
        return map(frozenset, self.admissible.every_minimal())

    def title(self) -> Phrase:
        return "Minimal adjustment sets for " + self.admissible.phrase()

    def item_data(self, item: frozenset[Node]) -> Any:
        return self.admissible.effect.graph.ordered(list(item))

    def item_blocks(self, item: frozenset[Node]) -> list[Block]:
        return [Sentence(braced(self.item_data(item)))]

    def listed(self) -> Iterable[Block]:
        asked = self.admissible.phrase()
        if self.impasse is not None:
            return lead("No adjustment identifies " + asked + ". ", self.impasse.blocks())
        if self.admissible.minimal() == []:
            return [Sentence("No adjustment is needed to identify " + asked + ".")]
        return super().blocks()

    def blocks(self) -> Iterable[Block]:
        return [*self.listed(), *map(Sentence, self.admissible.effect.assumptions())]

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            **self.admissible.effect.to_dict(),
            **super().to_dict(),
            "impasse": self.impasse.to_dict() if self.impasse else None,
        }


def adjusts(
    g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = (), effect: EffectKind = "total"
) -> bool:
    """Whether adjusting for `given` identifies the effect of x on y. Linear time.

    A `"direct"` effect is the coefficient of the arrow in a linear model. `explain_adjustment`
    gives the reason too.

    >>> g = "X -> M -> Y; X <- C -> Y"
    >>> adjusts(g, "X", "Y", given="C"), adjusts(g, "X", "Y", given=["C", "M"])
    (True, False)
    >>> adjusts(g, "X", "Y", given=["C", "M"], effect="direct")
    True
    """
    if (wiring := plain_wiring(g, effect)) is not None:
        return wiring.adjusts(x, y, given, g.latent, False)
    g, x, y, given = without_time(g, x, y, given)
    asked = Effect.of(g, x, y, effect)
    return asked.identified_by(asked.covariates(given))


def adjustment_set(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    smallest: bool = False,
    optimal: bool = False,
    *,
    effect: EffectKind = "total",
    include: Nodes = (),
    exclude: Nodes = (),
) -> frozenset[Node] | None:
    """A minimal set that identifies the effect of x on y, or None if there is none.

    It holds `include` and avoids `exclude`. The `optimal` set gives the least variance. With latent
    or excluded nodes, or where x is no cause of y, no set may do so in every model; it is then
    still valid. Linear time; `smallest` costs a maximum flow.

    >>> g = "A -> X -> Y; A <- C -> Y; P -> Y"
    >>> adjustment_set(g, "X", "Y"), sorted(adjustment_set(g, "X", "Y", optimal=True))
    (frozenset({'A'}), ['C', 'P'])
    >>> adjustment_set("X -> Y", "X", "Y"), adjustment_set("X -> Y; X <-> Y", "X", "Y")
    (frozenset(), None)
    """
    free = type(include) is type(exclude) is tuple and not (include or exclude or smallest)
    if free and (wiring := plain_wiring(g, effect)) is not None:
        if not optimal:
            found = wiring.adjustment_set(x, y, g.latent)
            return None if found is None else frozenset(found)
        no_hidden = g.kind == "dag" and not g.latent and type(x) is type(y) is str
        if no_hidden and (parents := wiring.causal_parents(x, y)) is not None:
            return parents
    if smallest and optimal:
        raise IndepError("ask for the smallest set or for the optimal one, not both")
    g, x, y, include, exclude = without_time(g, x, y, include, exclude)
    sets = Admissible.of(Effect.of(g, x, y, effect), include, exclude)
    found = sets.optimal() if optimal else sets.smallest() if smallest else sets.minimal()
    return None if found is None else frozenset(found)


def adjustment_sets(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    *,
    effect: EffectKind = "total",
    include: Nodes = (),
    exclude: Nodes = (),
) -> AdjustmentSets:
    """Every minimal adjustment set, lazily and with polynomial delay. Printed, it says why not.

    >>> print(adjustment_sets("A -> X -> Y; A <- C -> Y", "X", "Y"))
    Minimal adjustment sets for the total effect of X on Y:
      {A}
      {C}
    """
    g, x, y, include, exclude = without_time(g, x, y, include, exclude)
    return AdjustmentSets(Admissible.of(Effect.of(g, x, y, effect), include, exclude))
