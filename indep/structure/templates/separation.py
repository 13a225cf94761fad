"""Separation in a template: in plates of any size, and with no first time."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from indep.core.arguments import several
from indep.core.graph import Graph, Node, Nodes
from indep.structure import roles
from indep.structure.question import Question
from indep.structure.templates.copies import Copies
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.shortcut import Search, Shortcut
from indep.structure.templates.template import Template, askable, template_of
from indep.structure.templates.terms import (
    Terms,
    as_drawn,
    named_indices,
    named_times,
    overlap,
    read_terms,
)
from indep.structure.templates.unrolling import Unrolling
from indep.structure.templates.window import Window, window_for

T = TypeVar("T")

SMALL = 20_000  # nodes and edges, up to which a stand-in grows to serve more questions
MOST_WASTE = 8  # and beyond that, how many times larger than one question needs
MOST_KEPT = 32  # windows, and shortcuts through them
KEPT = "_template_stand_in"  # where a graph keeps its stand-in
_LISTS = frozenset({list, tuple, set, frozenset})


class StandIn:
    """The copies 1 to `sizes` of each plate, of which the last is the spare, at `times`.

    It is exact for every question that fits in it, and is kept for the next. `names` are those of
    its single copies. A question has a shortcut if its other names have been asked with before.
    """

    def __init__(self, template: Template, sizes: dict[str, int], times: range):
        self.template, self.sizes, self.times = template, sizes, times
        self.copies = copies = Copies(template, {p: range(1, n + 1) for p, n in sizes.items()})
        self.windows: dict[Hashable, Window] = {}
        self.shortcuts: dict[Hashable, Shortcut | None] = {}
        self.direct: Search | None = None  # for questions that have only `names`
        # Known constants can determine a series at every time, and so change the window itself.
        timed_functions = any(copies.timed[k] for k in copies.functions)
        self.places = {
            variable.copy_name(index, time): (k, time)
            for k, time in copies.places(times)
            for variable, index in [copies.copies[k]]
            if k not in copies.always_known and not (time is None and timed_functions)
            if all(i < sizes[plate] for plate, i in zip(variable.plates, index, strict=True))
        }
        self.names = frozenset(self.places)

    def holds(self, sizes: dict[str, int], times: range) -> bool:
        fits = times[0] in self.times and times[-1] in self.times
        return fits and all(size <= self.sizes[plate] for plate, size in sizes.items())

    def grown(self, sizes: dict[str, int], times: range) -> tuple[dict[str, int], range]:
        """Room for these too. It grows by half at least, so that it is rebuilt only a few times."""
        first, stop, half = self.times.start, self.times.stop, len(self.times) // 2
        first = first if times.start >= first else min(times.start, first - half)
        stop = stop if times.stop <= stop else max(times.stop, stop + half)
        both = {p: n if sizes[p] <= n else max(sizes[p], n + n // 2) for p, n in self.sizes.items()}
        return both, range(first, stop)

    def separated(self, terms: Terms, *, as_named: bool) -> bool:
        evidence = Evidence(self.copies, terms)
        first = min(self.times.start, evidence.times.start)
        times = range(first, max(self.times.stop, evidence.times.stop))
        key = times, evidence.past(), evidence.future(times)
        window = self.windows.get(key) or window_for(evidence, times)
        while (found := window.separated(evidence)) is None:
            window = window_for(evidence, times, after=window)
        _keep(self.windows, key, window)
        changes_future = self.copies.functions and self.copies.series and evidence.needs_future
        if as_named and not changes_future:
            self._add_shortcut(terms, window)
        return found

    def _add_shortcut(self, terms: Terms, window: Window) -> None:
        others = [[term for term in part if term.name not in self.names] for part in terms]
        key = tuple(tuple(term.name for term in part) for part in others)
        if any(key) and key not in self.shortcuts:  # most are never asked with again
            _keep(self.shortcuts, key, None)
            return
        if overlap(others) or ((old := self.shortcuts.get(key)) and old.window is window):
            return
        shortcut = Shortcut(window, self.places, Evidence(self.copies, others))
        _keep(self.shortcuts, key, shortcut)
        if not any(key) and not self.copies.functions:
            self.direct = shortcut.search

    def by_shortcut(self, *parts: Sequence[Node]) -> bool | None:
        names = self.names
        key = tuple([tuple([name for name in part if name not in names]) for part in parts])
        if shortcut := self.shortcuts.get(key):
            return shortcut.separated([[name for name in part if name in names] for part in parts])
        return None


def _keep(kept: dict[Hashable, T], key: Hashable, value: T) -> None:
    if len(kept) >= MOST_KEPT and key not in kept:
        kept.clear()
    kept[key] = value


def separated(graph: Graph, x: Nodes, y: Nodes, given: Nodes) -> bool:
    """`indep.separated` for a graph with plates or time."""
    kept: StandIn | None = graph.__dict__.get(KEPT)
    direct = kept and _among(kept.names, x, y, given) and kept.direct
    if direct and (found := direct(x, y, given)) is not None:
        return found
    if graph.temporal or not _among(template_of(graph).names, x, y, given):
        x, y, given = _listed(graph, x), _listed(graph, y), _listed(graph, given)
        if kept and (found := kept.by_shortcut(x, y, given)) is not None:
            return found
        if not as_drawn(graph, x, y, given):
            template = askable(graph)
            return terms_separated(template, read_terms(template, x, y, given))
    if not graph._has_roles:
        return graph._kernel.separated(x, y, given)
    return graph._kernel.separated(*Question.of(graph, x, y, given).searched)


def _listed(graph: Graph, nodes: Any) -> list[Node]:
    if type(nodes) is str:
        return [nodes]
    if type(nodes) is list and all(type(node) is str for node in nodes):
        return nodes
    return list(several(nodes, graph._wiring.number))


def _among(names: frozenset[Node], x: Any, y: Any, given: Any) -> bool:
    """Whether these are all among `names`. It is written out, as a search can take less time."""
    try:
        return (
            (x in names if type(x) is str else type(x) in _LISTS and names.issuperset(x))
            and (y in names if type(y) is str else type(y) in _LISTS and names.issuperset(y))
            and (names.issuperset(given) if type(given) in _LISTS else given in names)
        )
    except TypeError:  # which the slower way will name
        return False


def terms_separated(template: Template, terms: Terms) -> bool:
    if template.graph._declared == "cyclic":  # which has a stand-in of its own
        unrolling = Unrolling.near(template, terms)
        return roles.separated(unrolling.graph, *unrolling.question.sets)
    named, times = named_indices(template, terms), named_times(terms)
    # The fewest copies that will do. Indices can be exchanged, and times shifted.
    least = {plate: len(indices) + 1 for plate, indices in named.items()}, range(1 - len(times), 1)
    as_named = {plate: max(indices, default=0) + 1 for plate, indices in named.items()}, times
    if stand_in := _room(template, as_named, least):
        return stand_in.separated(terms, as_named=True)
    stand_in = _room(template, least, least) or StandIn(template, *least)
    vars(template.graph)[KEPT] = stand_in
    return stand_in.separated(_renumbered(terms, named, -times[-1]), as_named=False)


def _room(
    template: Template, wanted: tuple[dict[str, int], range], least: tuple[dict[str, int], range]
) -> StandIn | None:
    """The kept stand-in, or a new one with room for `wanted` too, unless that is wasteful."""
    kept: StandIn | None = vars(template.graph).get(KEPT)
    if kept and kept.holds(*wanted):
        return kept
    sizes, times = kept.grown(*wanted) if kept else wanted
    if _cost(template, sizes, times) > max(SMALL, MOST_WASTE * _cost(template, *least)):
        return None
    kept = vars(template.graph)[KEPT] = StandIn(template, sizes, times)
    return kept


def _cost(template: Template, sizes: dict[str, int], times: range) -> int:
    """Excursions can join each pair of the times that are within one lag of the past."""
    return template.size(sizes, len(times)) + min(len(times), template.longest_lag) ** 2


def _renumbered(terms: Terms, named: dict[str, list[int]], shift: int) -> Terms:
    new = {plate: {i: k for k, i in enumerate(listed, 1)} for plate, listed in named.items()}
    return [
        [
            term._replace(
                pattern=tuple(
                    i and new[p][i] for p, i in zip(term.variable.plates, term.pattern, strict=True)
                ),
                first=term.first + shift,
                last=term.last + shift,
            )
            for term in part
        ]
        for part in terms
    ]
