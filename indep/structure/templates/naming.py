"""From a set of copies in an unrolling back to the few terms that name it in the template."""

from collections.abc import Collection, Iterable, Iterator

from indep.core.blocks import Block, Sentence
from indep.core.graph import Node
from indep.core.indices import split
from indep.core.phrases import Phrase, join, names
from indep.structure.templates.copies import Place
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.template import Variable
from indep.structure.templates.terms import Term, Terms, X, Y, term_of


def terms_for(evidence: Evidence, places: Iterable[Place], times: range | None) -> list[Term]:
    """A spare stands for all its plate. A copy at an end of `times` stands for all beyond it."""
    times_of: dict[int, set[int]] = {}
    for k, time in places:
        if time is None or times is None or time in times:
            times_of.setdefault(k, set()).update([] if time is None else [time])
    found = []
    for k in sorted(times_of):
        variable, general = evidence.copies.copies[k][0], evidence.pattern(k)
        spans = _spans(evidence, k, times_of[k], times) if variable.timed else [(None, "")]
        found += [term_of(variable, general if any(general) else (), *span) for span in spans]
    broad = _by_variable(term for term in found if not term.single)
    return [t for t in found if not any(_within(t, other) for other in broad.get(t.variable, ()))]


def _by_variable(terms: Iterable[Term]) -> dict[Variable, list[Term]]:
    found: dict[Variable, list[Term]] = {}
    for term in terms:
        found.setdefault(term.variable, []).append(term)
    return found


def _spans(
    evidence: Evidence, copy: int, members: Collection[int], times: range | None
) -> Iterator[tuple[int | None, str]]:
    if times is None:
        yield from ((time, "") for time in sorted(members))
        return
    gaps = [time for time in times if time not in members]
    # A bare name leaves out the times that the question names more narrowly.
    if all(time in evidence.named and evidence.part(copy, time) in (X, Y) for time in gaps):
        yield None, ""
        return
    if gaps[0] > times[0]:
        yield gaps[0], "<"
    yield from ((time, "") for time in sorted(members) if gaps[0] < time < gaps[-1])
    if gaps[-1] < times[-1]:
        yield gaps[-1], ">"


def _within(term: Term, other: Term) -> bool:
    both = term.shared(other) if term is not other else None
    return both is not None and both[1:] == term[1:]


def meanings(terms: Terms) -> list[Block]:
    """Says which names stand for all copies or all times without showing it."""
    listed = [term for part in terms for term in part]
    alike = _by_variable(listed)
    groups: dict[str, list[Node]] = {}
    for term in listed:
        variable = term.variable
        bare = term.name == variable.name
        if not term.single and (bare or (variable.plates and not split(term.name).copy)):
            narrower = any(
                other.breadth < term.breadth and term.shared(other) for other in alike[variable]
            )
            axes = ["copies"] if variable.plates else []
            axes += ["times"] if variable.timed and bare else []
            what = f"all the {'other ' if narrower else ''}{' and '.join(axes)}"
            groups.setdefault(what, []).append(term.name)
    said: list[Phrase] = [
        names(nodes, 8) + (" mean " if nodes[1:] else " means ") + what
        for what, nodes in groups.items()
    ]
    return [Sentence("Here " + join("; ", said) + ".")] if said else []
