"""The search for valid sets: separators of the back-door graph that avoid the forbidden nodes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from indep.adjustment.effect import Effect
from indep.core.graph import Node, Nodes
from indep.core.phrases import Phrase, names
from indep.errors import IndepError
from indep.structure.question import Question
from indep.structure.separators import Constraints
from indep.structure.trails import Trail

FEW = 100  # up to so many nodes and sets, listing them is quicker than loading SciPy for a flow


@dataclass(frozen=True)
class Admissible:
    """The valid sets for an effect that hold `include` and avoid `exclude`."""

    effect: Effect
    include: tuple[Node, ...] = ()
    exclude: tuple[Node, ...] = ()

    @classmethod
    def of(cls, effect: Effect, include: Nodes, exclude: Nodes) -> "Admissible":
        included = effect.covariates(include)
        excluded = effect.graph.ordered(list(effect.unavailable(exclude) - effect.graph.latent))
        if both := set(included).intersection(excluded):
            raise IndepError(
                f"{names(effect.graph.ordered(both))} can't be both included and excluded"
            )
        return cls(effect, included, tuple(excluded))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cached views of the kernel, which can't be pickled."""
        return Admissible, (self.effect, self.include, self.exclude)

    @cached_property
    def unavailable(self) -> frozenset[Node]:
        return self.effect.graph.latent.union(self.exclude)

    @cached_property
    def anterior(self) -> frozenset[Node]:
        """The nodes anterior to the question. If any set is valid, one among these is."""
        effect = self.effect
        ends = [*effect.x, *effect.y, *effect.known(self.include)]
        return frozenset(effect.graph._kernel.anterior(ends))

    @cached_property
    def _barred(self) -> frozenset[Node]:
        forbidden = self.effect.forbidden
        return frozenset(n for n in self.anterior if n in forbidden or n in self.unavailable)

    @cached_property
    def _separators(self) -> Constraints:
        effect = self.effect
        graph = effect.graph._member._rewired(effect.back_door, frozenset({"->"}))
        return Constraints(Question(graph, effect.x, effect.y, self.include), self._barred)

    @property
    def forbidden(self) -> list[Node]:
        """Those that must be included, and may not be."""
        return [node for node in self.effect.known(self.include) if node in self.effect.forbidden]

    @cached_property
    def _possible(self) -> bool:
        effect = self.effect
        return effect.open_question is None and effect.selection is None and not self.forbidden

    def minimal(self) -> list[Node] | None:
        """The minimal set nearest to the exposure."""
        return self._separators.minimal() if self._possible else None

    def in_the_sample(self) -> list[Node] | None:
        """A minimal set for the effect among those who are selected."""
        return None if self.forbidden else self._separators.minimal()

    def every_minimal(self) -> Iterator[list[Node]]:
        return self._separators.every_minimal() if self._possible else iter(())

    @cached_property
    def essential(self) -> frozenset[Node]:
        """The nodes in every valid set: those both nearest to x and nearest to y."""
        if (near_x := self.minimal()) is None:
            return frozenset()
        question = self._separators.question
        mirrored = Constraints(replace(question, x=question.y, y=question.x), self._barred)
        return frozenset(near_x).intersection(mirrored.minimal() or ())

    def smallest(self) -> list[Node] | None:
        found = self.minimal()
        if found is None or len(found) <= len(self.essential) + 1:  # so no flow is needed
            return found
        if len(self.anterior) <= FEW and len(sets := list(islice(self.every_minimal(), FEW))) < FEW:
            return min(sets, key=len)
        return self._separators.smallest()

    def optimal(self) -> list[Node] | None:
        """The outcome's blanket in the back-door graph, without what would reveal more of x.

        With no latent node that is the other parents of the causal nodes (Henckel, Perković and
        Maathuis, 2022). With some, it is the best set whenever one is best (Runge, 2021).
        """
        if self.minimal() is None:
            return None
        effect, graph = self.effect, self.effect.graph
        x, y = list(effect.x), list(effect.y)
        allowed = self.anterior.difference(self._barred, x, y)
        revealing = effect.back_door.reachable(x, allowed)
        hidden = revealing.union(self.unavailable, effect.forbidden).difference(x)
        found = effect.back_door.blanket(y, list(hidden)).union(self.include)
        return graph.ordered(found.difference(x, graph._constants))

    @property
    def has_optimum(self) -> bool:
        """Whether the `optimal` set is sure to be the best in every model."""
        effect = self.effect
        graph, causal = effect.graph._member, effect.causal
        parents = graph.parents(causal).difference(causal)
        hidden = graph.spouses(causal) or not self.unavailable.isdisjoint(parents)
        return not hidden and graph.kind != "mag" and set(causal).issuperset(effect.y)

    def allows(self, nodes: Iterable[Node]) -> bool:
        """Whether a valid set holds these nodes too."""
        return replace(self, include=(*self.include, *nodes)).minimal() is not None

    def obstacle(self) -> Trail | None:
        """A biasing trail that stays open, given all the anterior nodes that are allowed."""
        effect = self.effect
        trail = effect.open_trail(self.anterior.difference(self._barred, effect.x, effect.y))
        return trail and Trail(effect.question(self.include), trail.ports)

    def phrase(self) -> Phrase:
        """`the total effect of X on Y, with A, without B`."""
        said = self.effect.phrase()
        for word, nodes in (("with", self.include), ("without", self.exclude)):
            said += f", {word} " + names(nodes, 12) if nodes else ""
        return said
