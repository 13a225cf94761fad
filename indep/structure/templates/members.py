"""A template's Markov blanket in words, with the role of each member."""

from dataclasses import dataclass, replace
from functools import cached_property

from indep.core.blocks import Block, Sentence
from indep.core.claim import Claim
from indep.core.graph import Graph, Nodes
from indep.structure import blankets
from indep.structure.blankets import Blanket, Member
from indep.structure.templates.blankets import blanket_terms, observed_terms
from indep.structure.templates.naming import meanings, terms_for
from indep.structure.templates.template import askable, template_of
from indep.structure.templates.terms import Term, as_drawn, read_terms, term_of
from indep.structure.templates.unrolling import Unrolling, evidence_of, widened


@dataclass(frozen=True, repr=False)
class TemplateBlanket(Blanket):
    """The names of x and of the members may stand for many copies: they are `terms`.

    `unrolled` is the blanket in a finite graph that shows them all.
    """

    terms: tuple[list[Term], list[Term]]
    unrolled: Blanket
    unrolling: Unrolling | None

    @cached_property
    def _rest(self) -> list[Term]:
        x, members = self.terms
        return observed_terms(template_of(self.graph), x + members)

    @cached_property
    def claim(self) -> Claim | None:
        outside = tuple(term.name for term in self._rest)
        return Claim.trusted((self.x, outside, tuple(self.roles))) if outside and self.x else None

    def blocks(self) -> list[Block]:
        (x, members), rest = self.terms, self._rest
        if not self.unrolling:
            return [*self.unrolled.blocks(), *meanings([x, rest, members])]
        return [
            *self._member_blocks(counted=all(term.single for term in members)),
            Sentence("So " + self.claim.phrase(12) if self.claim else "No node is outside it."),
            *meanings([x, rest, members]),
        ]


def explain_blanket(graph: Graph, x: Nodes) -> TemplateBlanket:
    """`indep.explain_blanket` for a graph with plates or time."""
    template = template_of(graph)
    (xs,) = read_terms(template, x)
    asked = tuple(term.name for term in xs)
    if as_drawn(graph, asked):
        drawn = blankets.explain_blanket(graph, list(asked))
        found = [term_of(template.variables[member.node]) for member in drawn.members]
        return TemplateBlanket(graph, drawn.x, drawn.members, (xs, found), drawn, None)
    found = blanket_terms(askable(graph), xs)
    evidence = evidence_of(template, [xs, [], found])
    unrolling = Unrolling(evidence, widened(evidence.named, template.longest_lag + 1))
    # The unrolling may be too short for the trail that links a member.
    unrolled = blankets.explain_blanket(unrolling.graph, list(unrolling.question.x))
    near = {member.node: member for member in unrolled.members}
    shown = (near.get(node, Member(node, "linked")) for node in unrolling.question.given)
    unrolled = replace(unrolled, members=tuple(shown))
    of_copy: dict[int, list[tuple[int | None, Member]]] = {}
    for member in unrolled.members:
        copy, time = unrolling.place_of[member.node]
        of_copy.setdefault(copy, []).append((time, member))
    members = []
    for term in found:
        each = (pair for k in unrolling.copies.matching(term) for pair in of_copy.get(k, ()))
        copies = [
            member for time, member in each if time is None or term.first <= time <= term.last
        ]
        members.append(_member(term, copies, unrolling))
    return TemplateBlanket(graph, asked, tuple(members), (xs, found), unrolled, unrolling)


def _member(term: Term, copies: list[Member], unrolling: Unrolling) -> Member:
    """A term has the role that all its copies have. Otherwise it is linked, as one of them is."""
    if len({member.role for member in copies}) != 1 or copies[0].role == "linked":
        trails = [member.trail for member in copies if member.trail]
        return Member(
            term.name, "linked", trail=min(trails, key=lambda t: len(t.nodes), default=None)
        )
    shared = {unrolling.place_of[child] for member in copies for child in member.children}
    endless = unrolling.times if any(t == unrolling.times[-1] for _, t in shared) else None
    children = tuple(child.name for child in terms_for(unrolling.evidence, shared, endless))
    return replace(copies[0], node=term.name, children=children)
