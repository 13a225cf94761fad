"""Separation in a template: in plates of any size, and with no first time."""

from indep.core.arguments import several
from indep.core.graph import Graph, Node, Nodes
from indep.kernel import Wiring
from indep.structure import roles
from indep.structure.question import Question
from indep.structure.templates.copies import Copies, unrolled_size
from indep.structure.templates.evidence import Evidence, Side
from indep.structure.templates.template import Template, askable
from indep.structure.templates.terms import Terms, as_drawn, named_indices, named_times, read_terms
from indep.structure.templates.unrolling import Unrolling
from indep.structure.templates.window import Window

SMALL = 20_000  # nodes and edges, up to which a stand-in grows to serve more questions
KEPT_WINDOWS = 8
KEPT = "_template_stand_in"  # where a graph keeps its stand-in


class StandIn:
    """The copies 1 to `sizes` of each plate, of which the last is the spare, at `times`.

    It is exact for every question that fits in it, and is kept for the next. One about single
    copies, all among `names`, goes to `wiring` as it is.
    """

    def __init__(self, template: Template, sizes: dict[str, int], times: range):
        self.template, self.sizes, self.times = template, sizes, times
        self.copies = Copies(template, {plate: range(1, n + 1) for plate, n in sizes.items()})
        self.windows: dict[tuple[range, Side, Side | None], Window] = {}
        self.names: frozenset[Node] = frozenset()
        self.wiring: Wiring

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

    def separated(self, terms: Terms) -> bool:
        evidence = Evidence(self.copies, terms)
        first = min(self.times.start, evidence.times.start)
        times = range(first, max(self.times.stop, evidence.times.stop))
        key = times, evidence.past(), evidence.future(times)
        if not (window := self.windows.get(key)):
            if len(self.windows) >= KEPT_WINDOWS:
                self.windows.clear()
            window = self.windows[key] = Window(self.copies, *key)
        simple = not self.names and not self.copies.functions
        if simple and all(term.single for part in terms for term in part):
            self._name(window)
        return window.wiring.separated(*window.sets(evidence))

    def _name(self, window: Window) -> None:
        number = {}
        for (k, time), node in window.number.items():
            variable, index = self.copies.copies[k]
            spare = any(self.sizes[p] == i for p, i in zip(variable.plates, index, strict=True))
            inside = time is None or time in window.times
            if inside and not spare and node not in window.always_known:
                number[variable.copy_name(index, time)] = node
        names = {node: name for name, node in number.items()}
        self.wiring = Wiring(tuple(map(names.get, range(window.size))), number, window.ends)
        self.names = frozenset(number)


def separated(graph: Graph, x: Nodes, y: Nodes, given: Nodes) -> bool:
    """`indep.separated` for a graph with plates or time."""
    kept: StandIn | None = vars(graph).get(KEPT)
    if kept and _among(x, kept.names) and _among(y, kept.names) and _among(given, kept.names):
        return kept.wiring.separated(x, y, given)
    x, y, given = (list(several(nodes, graph._wiring.number)) for nodes in (x, y, given))
    if as_drawn(graph, x, y, given):
        return roles.separated(graph, *Question.of(graph, x, y, given).sets)
    template = askable(graph)
    return terms_separated(template, read_terms(template, x, y, given))


def _among(nodes: Nodes, names: frozenset[Node]) -> bool:
    if isinstance(nodes, str):
        return nodes in names
    return isinstance(nodes, list | tuple | set | frozenset) and names.issuperset(nodes)


def terms_separated(template: Template, terms: Terms) -> bool:
    if template.graph._declared == "cyclic":  # which has a stand-in of its own
        unrolling = Unrolling.near(template, terms)
        return roles.separated(unrolling.graph, *unrolling.question.sets)
    named, times = named_indices(template, terms), named_times(terms)
    # The fewest copies that will do. Indices can be exchanged, and times shifted.
    least = {plate: len(indices) + 1 for plate, indices in named.items()}, range(1 - len(times), 1)
    as_named = {plate: max(indices, default=0) + 1 for plate, indices in named.items()}, times
    if stand_in := _room(template, as_named, least):
        return stand_in.separated(terms)
    stand_in = _room(template, least, least) or StandIn(template, *least)
    vars(template.graph)[KEPT] = stand_in
    return stand_in.separated(_renumbered(terms, named, -times[-1]))


def _room(
    template: Template, wanted: tuple[dict[str, int], range], least: tuple[dict[str, int], range]
) -> StandIn | None:
    """The kept stand-in, or a new one with room for `wanted` too, unless that is wasteful."""
    kept: StandIn | None = vars(template.graph).get(KEPT)
    if kept and kept.holds(*wanted):
        return kept
    sizes, times = kept.grown(*wanted) if kept else wanted
    size = unrolled_size(template, sizes, len(times))
    if size > max(SMALL, 8 * unrolled_size(template, least[0], len(least[1]))):
        return None
    kept = vars(template.graph)[KEPT] = StandIn(template, sizes, times)
    return kept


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
