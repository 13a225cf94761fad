"""A question about a template, put to a finite graph of its copies. Reasons are given on this."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from indep.core.graph import Graph, Node
from indep.structure.question import Question
from indep.structure.templates.copies import Copies, Place, place_order, relative_name
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.template import Template
from indep.structure.templates.terms import Term, Terms, named_indices, with_spare
from indep.structure.templates.window import window_for

MARGIN_NODES = 1000  # a reason looks one longest lag beyond the named times, or this many nodes


def evidence_of(
    template: Template, terms: Terms, *, also: Sequence[Term] = (), determine: bool = True
) -> Evidence:
    """The terms on the copies that they or `also` name, and a spare for each plate."""
    named = named_indices(template, [*terms, also])
    copies = Copies(template, {plate: with_spare(listed) for plate, listed in named.items()})
    return Evidence(copies, terms, determine=determine)


def widened(times: range, margin: int) -> range:
    return range(times.start - margin, times.stop + margin)


class Unrolling:
    """The copies at these `times`, and `more`. A trail active here is so in the template."""

    def __init__(self, evidence: Evidence, times: range, more: Iterable[Place] = ()):
        self.evidence, self.copies, self.times = evidence, evidence.copies, times
        places = {*self.copies.places(times), *more}
        self.places = sorted(places, key=place_order)

    @classmethod
    def near(cls, template: Template, terms: Terms, *, connected: bool = False) -> "Unrolling":
        """One that explains the template's verdict, which is given, and has the same."""
        evidence = evidence_of(template, terms)
        if not (series := evidence.copies.series):
            return cls(evidence, evidence.named)
        margin = max(1, min(template.longest_lag, MARGIN_NODES // len(series)))
        times = widened(evidence.named, margin)
        if not connected:
            return cls(evidence, times, _descents(evidence, times))
        window = window_for(evidence, evidence.times)
        while window.separated(evidence) is None:
            window = window_for(evidence, evidence.times, after=window)
        return cls(evidence, times, window.active_walk(evidence))

    def name(self, place: Place) -> Node:
        return relative_name(*self.copies.copies[place[0]], place[1])

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.copies.declarations(self.places, determined=self.evidence.known))

    @cached_property
    def question(self) -> Question:
        parts: tuple[list[Node], ...] = [], [], []
        for place, node in zip(self.places, self.graph.nodes, strict=True):
            if (part := self.evidence.part(*place)) is not None:
                parts[part].append(node)
        return Question(self.graph, *map(tuple, parts))

    @cached_property
    def place_of(self) -> dict[Node, Place]:
        return dict(zip(self.graph.nodes, self.places, strict=True))

    def around(self, nodes: Collection[Node], *, spares: bool = True) -> Graph:
        """The part to draw: the times from the first that is named or among `nodes` to the last.

        Without `spares`, a plate keeps its spare copy only if that is its only one or is needed.
        """
        places, named = [self.place_of[node] for node in nodes], self.evidence.named
        times = [named[0], named[-1], *(time for _, time in places if time is not None)]
        shown = range(min(times), max(times) + 1)
        needed = {plate for k, _ in places for plate in self._spare_in(k)}
        needed |= {p for p, listed in self.copies.indices.items() if spares or len(listed) == 1}
        return self.graph.subgraph(
            [
                node
                for node, (k, time) in self.place_of.items()
                if (time is None or time in shown) and needed.issuperset(self._spare_in(k))
            ]
        )

    def _spare_in(self, copy: int) -> list[str]:
        pairs = zip(self.copies.copies[copy][0].plates, self.evidence.pattern(copy), strict=True)
        return [plate for plate, index in pairs if index is None]


def _descents(evidence: Evidence, times: range) -> Iterator[Place]:
    """The later nodes by which a collider at these `times` has a known descendant."""
    copies = evidence.copies
    if not evidence.needs_future:
        return
    ends = [k for k in range(len(copies.copies)) if evidence.observed(k, times.stop)]
    toward: dict[int, tuple[int, int] | None] = dict.fromkeys(ends)
    for child in ends:
        for parent, lag in copies.parents[child]:
            if parent not in toward:
                toward[parent] = child, lag
                ends.append(parent)
    for child in filter(toward.__contains__, copies.series):
        lags = {lag for _, lag in copies.parents[child]}
        for time in {t + lag for lag in lags for t in times[-lag:] if t + lag >= times.stop}:
            step: tuple[int, int] | None = child, 0
            while step and copies.timed[step[0]]:
                yield step[0], (time := time + step[1])
                step = toward[step[0]]
