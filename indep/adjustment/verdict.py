"""The verdict on an adjustment set: why it fails, how to mend it, and what each covariate is."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from indep.adjustment import reasons
from indep.adjustment.admissible import Admissible
from indep.adjustment.covariates import Covariates
from indep.adjustment.effect import Effect, EffectKind
from indep.adjustment.methods import methods
from indep.adjustment.repair import Repair, find_repair
from indep.adjustment.roles import Role
from indep.core.blocks import Block, Indent, Sentence
from indep.core.graph import Graph, GraphLike, Node, Nodes
from indep.core.phrases import Phrase, names
from indep.core.results import Verdict
from indep.structure.templates.unroll import without_time
from indep.structure.trails import Trail, member_note

FEW_TRAILS = 4


@dataclass(frozen=True, repr=False)
class AdjustmentVerdict(Verdict):
    """Whether adjusting for `given` identifies an effect. The reason is worked out when asked."""

    holds: bool
    effect: Effect
    given: tuple[Node, ...]
    limit: int | None = Covariates.limit

    def limited(self, limit: int | None) -> "AdjustmentVerdict":
        """The same verdict with a table that stops at `limit` rows, or with None never."""
        return replace(self, limit=limit)

    @property
    def graph(self) -> Graph:
        return self.effect.graph

    @cached_property
    def forbidden(self) -> tuple[Node, ...]:
        """The nodes of `given` that are mediators, or descend from one or from the outcome."""
        effect = self.effect
        return () if effect.open_question else tuple(v for v in self.given if v in effect.forbidden)

    @cached_property
    def witness(self) -> Trail | None:
        """A shortest biasing trail that is open."""
        if self.holds or self.effect.open_question:
            return None
        return self.effect.open_trail(self.given)

    @property
    def odds_ratio(self) -> bool:
        """Whether the set fails only by selection on the outcome, as in a case-control study.

        That leaves the odds ratio as it is (Didelez, Kreiner and Keiding, 2010).
        """
        effect, graph = self.effect, self.graph
        if effect.open_question or not effect.selection or len(effect.x + effect.y) > 2:
            return False
        x, y, given = list(effect.x), list(effect.y), [*self.given, *graph.fixed]
        valid = graph._kernel.adjusts(x, y, given, (), False)
        return valid and graph._kernel.separated(x, list(graph.selected), y + given)

    def closed_trails(self, most: int) -> list[Trail]:
        """Some biasing trails that the set blocks, and that it or a part of it has to."""
        effect, given = self.effect, self.given
        crude = islice(effect.biasing_trails(()), most)
        without_one = (effect.open_trail(v for v in given if v != node) for node in given[:most])
        routes = dict.fromkeys(trail.ports for trail in chain(crude, without_one) if trail)
        question = effect.question(given)
        return [trail for ports in routes if not (trail := Trail(question, ports)).active][:most]

    @cached_property
    def _repair(self) -> Repair:
        return find_repair(self.effect, self.given)

    def repair(self) -> Repair:
        """The fewest nodes to add and to drop, to make the set valid."""
        return self._repair

    @cached_property
    def covariates(self) -> Covariates:
        """The table of each covariate's role, and of whether to adjust for it."""
        table = Covariates(Admissible(self.effect), self.given, self._repair.nodes)
        return table.limited(self.limit)

    @property
    def roles(self) -> dict[Node, Role]:
        return self.covariates.roles

    def methods(self) -> Phrase:
        """A paragraph for the methods section of a paper. The set must be valid."""
        return methods(self.effect, self.given, self.roles)

    def headline(self) -> Phrase:
        asked = self.effect.phrase()
        if self.given:
            verb = " identifies " if self.holds else " does not identify "
            return "Adjusting for {" + names(self.given, 40) + "}" + verb + asked + "."
        if self.holds:
            return "No adjustment is needed to identify " + asked + "."
        return "Without adjustment, " + asked + " is not identified."

    def explanation(self) -> list[Block]:
        if self.holds:
            return self._why_valid()
        effect, impasse = self.effect, self._repair.impasse
        blocks = reasons.forbidden(effect, self.forbidden)
        told = impasse is not None and impasse.trail and impasse.trail.ports
        if self.witness is not None and self.witness.ports != told:
            note = member_note(self.witness.question)
            blocks.append(Sentence(f"This biasing trail is open{note}:"))
            blocks.append(Indent(reasons.trail(effect, self.witness)))
        blocks += self._repair.blocks()
        if self.odds_ratio:
            blocks.append(Sentence("The set does identify the conditional causal odds ratio."))
        return blocks

    def _why_valid(self) -> list[Block]:
        trails = self.closed_trails(FEW_TRAILS + 1)
        if not trails:
            return [Sentence("No biasing trail is open.")]
        note = member_note(trails[0].question)
        shown = [block for t in trails[:FEW_TRAILS] for block in reasons.trail(self.effect, t)]
        which = ", among others" if len(trails) > FEW_TRAILS else ""
        opening = f"No biasing trail is open. The set blocks{note}{which}:"
        return [Sentence(opening), Indent(shown)]

    def blocks(self) -> list[Block]:
        blocks = [Sentence(self.headline()), *self.explanation()]
        blocks += map(Sentence, self.effect.assumptions())
        if table := self.covariates.table():
            note = member_note(self.effect.question(()))
            blocks += Sentence(), Sentence(self.covariates.title() + f"{note}:"), Indent(table)
        return blocks

    def evidence(self) -> dict[str, Any]:
        return {
            **self.effect.to_dict(),
            "given": list(self.given),
            "forbidden": list(self.forbidden),
            "witness": self.witness.to_dict() if self.witness else None,
            "odds_ratio": self.odds_ratio,
            "repair": None if self.holds else self._repair.to_dict(),
            **{key: value for key, value in self.covariates.to_dict().items() if key != "title"},
        }


def explain_adjustment(
    g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = (), effect: EffectKind = "total"
) -> AdjustmentVerdict:
    """`adjusts` in words: what is wrong with the set, its repair, and each covariate's role.

    >>> print(explain_adjustment("X -> M -> Y; X <- C -> Y", "X", "Y", given="M"))
    Adjusting for {M} does not identify the total effect of X on Y.
    M is a mediator, and adjusting for it blocks part of the effect:
      X → M → Y
    This biasing trail is open:
      X ← C → Y
        C  fork, not adjusted for
    The smallest repair is to add C and drop M: adjust for {C}.
    <BLANKLINE>
    Covariates for the total effect of X on Y, once the set is {C}:
      covariate  role        adjusted  adjustment   precision
      M          mediator    yes       must be out
      C          confounder  no        must be in
    """
    g, x, y, given = without_time(g, x, y, given)
    return judge(Effect.of(g, x, y, effect), given)


def judge(effect: Effect, given: Nodes) -> AdjustmentVerdict:
    nodes = effect.covariates(given)
    return AdjustmentVerdict(effect.identified_by(nodes), None, effect, nodes)
