"""Markov blankets in a template, named with the indices of its plates and with times."""

from collections.abc import Collection
from typing import TypeAlias

from indep.core import words
from indep.core.graph import Graph, Node, Nodes
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.templates.copies import Place
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.naming import terms_for
from indep.structure.templates.separation import terms_separated
from indep.structure.templates.template import Template, askable
from indep.structure.templates.terms import GIVEN, Term, read_terms, term_of
from indep.structure.templates.unrolling import evidence_of, widened
from indep.structure.templates.window import Window

Arrivals: TypeAlias = dict[int | None, set[tuple[int, int]]]  # copies and marks, by time


def markov_blanket(graph: Graph, x: Nodes) -> frozenset[Node]:
    """`indep.markov_blanket` for a graph with time, or for copies in plates."""
    template = askable(graph)
    return frozenset(term.name for term in blanket_terms(template, read_terms(template, x)[0]))


def observed_terms(template: Template, without: Collection[Term]) -> list[Term]:
    """All the copies that can be measured, but for those of `without`."""
    named = {term[1:] for term in without}
    measured = (v for v in template.variables.values() if v.roles <= {"deterministic"})
    return [term for term in map(term_of, measured) if term[1:] not in named]


def blanket_terms(template: Template, x: list[Term]) -> list[Term]:
    """The observed copies that a ball from x reaches when all of them are given."""
    if template.graph._declared == "cyclic":
        raise IndepError("a blanket of one copy is not available under σ-separation; unroll first")
    evidence = evidence_of(template, [x, [], observed_terms(template, x)], determine=False)
    margin = 3 * template.longest_lag + 2
    while (found := _reached(evidence, margin)) is None:
        margin *= 2
    if not template.functions:
        return found
    named = {term.name: term for term in found}

    def shields(names: list[Node]) -> bool:
        given = [named[name] for name in names]
        return terms_separated(template, [x, observed_terms(template, x + given), given])

    # A deterministic node is dropped before the nodes that determine it.
    order = sorted(named, key=lambda name: named[name].variable not in template.functions)
    kept = set(roles.pruned(order, shields) or ())
    return [term for term in found if term.name in kept]


def _reached(evidence: Evidence, margin: int) -> list[Term] | None:
    """The blanket, or None if it does not begin to repeat within `margin` of the named times."""
    copies, times = evidence.copies, widened(evidence.named, margin)
    window = Window(copies, times, evidence.past(), evidence.future(times))
    x, _, given = window.sets(evidence)
    ports = [port for *_, port in window.wiring.moves(x, given) if port >> 1 < len(window.places)]
    arrivals: Arrivals = {}
    for port in ports:
        copy, time = window.places[port >> 1]
        arrivals.setdefault(time, set()).add((copy, port & 1))
    reached = (window.places[port >> 1] for port in ports)
    members = {place for place in reached if evidence.part(*place) == GIVEN}
    ends = []
    for outward in (times[margin - 1 :: -1], times[-margin:]):
        if (period := _period(outward, arrivals, copies.template.longest_lag)) is None:
            return None
        _refuse_gaps(evidence, members, period)
        ends.append(period[-1])
    return terms_for(evidence, members, range(ends[0], ends[1] + 1))


def _period(outward: range, arrivals: Arrivals, lag: int) -> range | None:
    """Times that repeat for ever, as where a ball gets next depends on the last `lag` times."""
    outward = outward[: len(outward) - lag]  # the rest have arrivals by the window's own edges
    kinds: dict[frozenset[tuple[int, int]], int] = {}
    slices = (kinds.setdefault(frozenset(arrivals.get(t, ())), len(kinds)) for t in outward)
    text = "".join(map(chr, slices))
    before = text.rfind(text[len(text) - lag :], 0, len(text) - 1)
    return None if before < 0 else outward[before + lag :]


def _refuse_gaps(evidence: Evidence, members: set[Place], period: range) -> None:
    for k in evidence.copies.series:
        if 0 < sum((k, time) in members for time in period) < len(period):
            series = words.name(evidence.copies.copies[k][0].name)
            raise IndepError(
                f"this blanket has no end, and holds {series} "
                f"at only some of every {len(period):,} times, which no name can say; "
                "unroll gives a graph of a few times"
            )
