"""A template's verdict on a claim, with its reason copy by copy and time by time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core import words
from indep.core.blocks import Block, Sentence, lead
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.declarations import is_set
from indep.core.graph import Graph, Node
from indep.core.indices import time_text
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.question import Question
from indep.structure.repair import Repair
from indep.structure.templates.naming import meanings
from indep.structure.templates.separation import terms_separated
from indep.structure.templates.separators import repaired
from indep.structure.templates.template import askable, template_of
from indep.structure.templates.terms import Terms, as_drawn, read_terms, term_of
from indep.structure.templates.unrolling import Unrolling
from indep.structure.verdict import _MARKED_AS_GIVEN, GraphVerdict


@dataclass(frozen=True, repr=False)
class TemplateVerdict(GraphVerdict):
    """Whether a claim is implied for plates of any size, and at every time t.

    Its `question`, and so its trails, are on a finite graph that gives the same verdict.
    """

    terms: Terms

    @cached_property
    def unrolling(self) -> Unrolling | None:
        """None if the graph as it is drawn will do."""
        if as_drawn(self.graph, self.claim.variables):
            return None
        return Unrolling.near(template_of(self.graph), self.terms, connected=not self.separated)

    @cached_property
    def question(self) -> Question:
        return self.unrolling.question if self.unrolling else Question.about(self.graph, self.claim)

    def repair(self) -> Repair:
        if as_drawn(self.graph, self.claim.variables):
            return super().repair()
        return repaired(template_of(self.graph), self.claim, self.terms)

    @cached_property
    def overlooked(self) -> list[Node]:
        if as_drawn(self.graph, self.claim.variables):
            return GraphVerdict(self.holds, self.claim, self.graph).overlooked
        template, (x, y, given) = template_of(self.graph), self.terms
        named = {term[1:] for term in (*x, *y, *given)}
        marked = {
            variable.name: term
            for variable in template.variables.values()
            if any(is_set(variable.attributes.get(flag, "no")) for flag in _MARKED_AS_GIVEN)
            and (term := term_of(variable))[1:] not in named
        }

        def turns(added: list[Node]) -> bool:
            more = [*given, *(marked[node] for node in added)]
            return terms_separated(template, [x, y, more]) != self.separated

        return roles.pruned(list(marked), turns) or [] if marked else []

    def explanation(self, where: str = "") -> list[Block]:
        reason = super().explanation(where)
        if not self.separated or not self.unrolling or not all(self.question.searched[:2]):
            return reason
        sizes = self.unrolling.copies.indices.items()
        scope = [f"{words.name(plate)}={len(listed)}" for plate, listed in sizes]
        scope = [f"with {', '.join(scope)}"] if scope else []
        others = ["other copies"] if scope else []
        if self.graph.temporal:
            times = self.unrolling.times
            scope.append(f"from {time_text(times[0])} to {time_text(times[-1])}")
            others.append("earlier or later times")
        rest = Sentence(f"No trail through {' or '.join(others)} is active either.")
        return [*lead(f"Take its unrolling {' and '.join(scope)}. ", reason), rest]

    def notes(self) -> list[Block]:
        return [*meanings(self.terms), *super().notes()]

    def evidence(self) -> dict[str, Any]:
        every = [term.name for part in self.terms for term in part if not term.single]
        facts = {**super().evidence(), "many_copies": every}
        if unrolling := self.unrolling:  # of which `blocking` speaks
            times = [unrolling.times[0], unrolling.times[-1]] if self.graph.temporal else None
            facts["unrolled"] = {"indices": unrolling.copies.indices, "times": times}
        return facts


def check(graph: Graph, claim: ClaimLike) -> TemplateVerdict:
    """`indep.check` for a graph with plates or time."""
    claim = as_claim(claim)
    if as_drawn(graph, claim.variables):
        claim = claim.on(graph)
        terms = read_terms(template_of(graph), *map(list, claim.parts))
        separated = roles.separated(graph, *claim.parts)
    else:
        template = askable(graph)
        try:
            terms = read_terms(template, *map(list, claim.parts))
        except IndepError as error:
            error.args = (f"{claim._place}{error}",)
            raise
        x, y, given = ([term.name for term in part] for part in terms)
        claim = Claim(x, y, given, negated=claim.negated)
        separated = terms_separated(template, terms)
    return TemplateVerdict(separated != claim.negated, claim, graph, terms)
