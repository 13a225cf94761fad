"""What to condition on in a template.

A set is sought on an unrolling, and then put to the template. A trail that is active in an
unrolling is active in the template, so where no smaller set works there, none works at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from indep import limits
from indep.core.blocks import Block
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, names
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.repair import Repair
from indep.structure.separators import Constraints, Separator, separator_title
from indep.structure.templates.copies import Place
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.naming import meanings, terms_for
from indep.structure.templates.separation import terms_separated
from indep.structure.templates.template import Template, askable
from indep.structure.templates.terms import Term, Terms, read_terms
from indep.structure.templates.unrolling import Unrolling, evidence_of, widened


@dataclass(frozen=True)
class Search:
    """For a separator of the first two `terms` that holds the third, and none of `excluded`."""

    template: Template
    terms: Terms
    excluded: list[Term]

    def run(self, smallest: bool = False) -> tuple[list[Term] | None, Constraints]:
        """The separator, or None; and the question on the last unrolling that was tried."""
        template, (x, y, include) = self.template, self.terms
        evidence = evidence_of(template, self.terms, also=self.excluded)
        series = len(evidence.copies.series)
        # So far back, the nodes that could determine one at the named times are all there.
        margin = max(1, template.longest_lag) * (1 + sum(v.timed for v in template.functions))
        while True:
            unrolling = Unrolling(evidence, widened(evidence.named, margin))
            constraints = self._constraints(unrolling)
            if constraints.minimal() is None:
                return None, constraints
            last = len(unrolling.places) > limits.SEPARATOR_REACH.most // 2
            endless = last or margin > 4 * series * template.longest_lag
            inner = widened(evidence.named, margin // 2) if endless else None
            for added in self._candidates(unrolling, constraints, smallest, inner):
                if self._allowed(added) and terms_separated(template, [x, y, [*include, *added]]):
                    return [*include, *self._pruned(added)], constraints
            if not series:
                raise IndepError("a separator needs copies that no name can say; unroll first")
            if last:
                raise limits.SEPARATOR_REACH.error()
            margin *= 2

    def _constraints(self, unrolling: Unrolling) -> Constraints:
        excluded = Evidence(unrolling.copies, [self.excluded], determine=False)
        barred = {n for n, place in unrolling.place_of.items() if excluded.part(*place) is not None}
        question = unrolling.question
        return Constraints(question, (question.graph.latent | barred).difference(question.given))

    def _candidates(
        self, unrolling: Unrolling, constraints: Constraints, smallest: bool, inner: range | None
    ) -> Iterator[list[Term]]:
        """First single copies, then all those of a plate, then all the times beyond `inner`."""
        evidence, question, place_of = unrolling.evidence, constraints.question, unrolling.place_of
        spares = {node for node, (k, _) in place_of.items() if None in evidence.pattern(k)}
        without = Constraints(question, constraints.barred | spares.difference(question.given))
        for attempt in (without, constraints) if spares else (constraints,):
            if (found := attempt.smallest() if smallest else attempt.minimal()) is not None:
                places = [place_of[node] for node in roles.unknown(found, set(question.given))]
                yield terms_for(evidence, places, None)
                if inner:
                    yield terms_for(evidence, _without_gaps(places, evidence.named, inner), inner)

    def _allowed(self, added: list[Term]) -> bool:
        """Whether these spare what is excluded, and can't be taken for what is asked about."""
        for term in (term for term in added if not term.single):
            if any(map(term.shared, self.excluded)):
                return False
            for other in (other for part in self.terms[:2] for other in part):
                if (both := term.shared(other)) and (both[1:] != other[1:] or term[1:] == both[1:]):
                    return False
        return True

    def _pruned(self, added: list[Term]) -> list[Term]:
        (x, y, include), named = self.terms, {term.name: term for term in added}

        def enough(names: list[Node]) -> bool:
            return terms_separated(
                self.template, [x, y, [*include, *map(named.__getitem__, names)]]
            )

        if all(term.single for term in added):
            return added
        return [named[name] for name in roles.pruned(list(named), enough) or ()]

    def title(self) -> Phrase:
        x, y, include = ([term.name for term in part] for part in self.terms)
        return separator_title(x, y, include, [term.name for term in self.excluded])


def _without_gaps(places: list[Place], named: range, inner: range) -> set[Place]:
    """A copy that is still needed beyond `inner` is taken at each time from its first outward."""
    found = set(places)
    times_of: dict[int, list[int]] = {}
    for copy, time in places:
        if time is not None:
            times_of.setdefault(copy, []).append(time)
    for copy, times in times_of.items():
        if min(times) < inner.start:
            nearest = max(time for time in times if time < named.start)
            found.update((copy, time) for time in range(inner.start, nearest))
        if max(times) >= inner.stop:
            nearest = min(time for time in times if time >= named.stop)
            found.update((copy, time) for time in range(nearest, inner.stop))
    return found


@dataclass(frozen=True, repr=False)
class TemplateSeparator(Separator):
    """Its `constraints`, and so its `witness`, are on an unrolling."""

    search: Search
    found: list[Term]

    def _title(self) -> Phrase:
        return self.search.title()

    def _notes(self) -> list[Block]:
        return meanings([*self.search.terms[:2], self.found])

    def _in_order(self) -> list[Node]:
        return [term.name for term in self.found]


def explain_separator(
    graph: Graph, x: Nodes, y: Nodes, smallest: bool, include: Nodes, exclude: Nodes
) -> TemplateSeparator:
    """`indep.explain_separator` for a graph with time, or for copies in plates."""
    template = askable(graph)
    terms, (excluded,) = read_terms(template, x, y, include), read_terms(template, exclude)
    if both := [term.name for term in terms[2] if term[1:] in {other[1:] for other in excluded}]:
        raise IndepError(f"{names(both)} can't be both included and excluded")
    search = Search(template, terms, excluded)
    found, constraints = search.run(smallest)
    if found is None:
        return TemplateSeparator(False, None, constraints, None, smallest, search, [])
    xs, ys, given = ([term.name for term in part] for part in (*terms[:2], found))
    finite = all(term.single for term in found[len(terms[2]) :])
    claim = Claim(xs, ys, given) if xs and ys else None
    nodes = frozenset(given)
    return TemplateSeparator(True, claim, constraints, nodes, smallest and finite, search, found)


@dataclass(frozen=True, repr=False, kw_only=True)
class TemplateRepair(Repair):
    """If no set works, `constraints` has the reason."""

    constraints: Constraints

    def _in_order(self) -> tuple[list[Node], list[Node]]:
        after, before = (self.claim or self.original).parts[2], self.original.parts[2]
        return [n for n in after if n in self.add], [n for n in before if n in self.drop]

    def _why_none(self) -> list[Block]:
        return self.constraints.why_none()


def repaired(template: Template, claim: Claim, terms: Terms) -> TemplateRepair:
    """The claim with as much of what is given as can stay, and nothing needless added."""
    if claim.negated:
        raise IndepError("only a claim of independence can be repaired, not a negated one")
    x, y, given = terms
    named = {term.name: term for term in given}

    def keeping(kept: list[Node]) -> tuple[list[Term] | None, Constraints]:
        return Search(template, [x, y, [named[name] for name in kept]], []).run()

    kept = roles.most_of(list(named), lambda kept: keeping(kept)[0] is not None)
    found, constraints = keeping(kept)
    if found is None:
        return TemplateRepair(template.graph, claim, None, constraints=constraints)
    new = Claim(list(claim.parts[0]), list(claim.parts[1]), [term.name for term in found])
    add, drop = new.given - claim.given, claim.given - new.given
    return TemplateRepair(template.graph, claim, new, add, drop, constraints=constraints)
