"""Positions that come in any unit, scaled until the nodes have room."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import median

from indep.core import words
from indep.core.graph import Node
from indep.core.progress import track
from indep.errors import IndepError
from indep.figures.diagram import Diagram, attributes
from indep.figures.geometry import Box, Outline, Point

STEP = 88  # between neighbours, centre to centre
EDGE_ROOM = 40
NODE_ROOM = 20
ROUNDS = 200
MOST_IN_CELL = 24
STRETCHES = (1, 1.25, 1.5, 2, 2.5, 3, 4, 6)


def given_positions(diagram: Diagram) -> dict[Node, Point]:
    found = {}
    for node in diagram.nodes:
        if text := str(attributes(diagram.graph, node).get("pos", "")):
            try:
                x, y = map(float, text.strip("()[]! ").split(","))
            except ValueError:
                x = y = math.nan
            if not abs(x) + abs(y) < 1e100:
                raise IndepError(f'{words.name(node)} has pos={words.quote(text)}; write pos="x,y"')
            found[node] = complex(x, y)
    # A file whose nodes were never placed often has them all at one point.
    return {} if len(found) > 1 and len(set(found.values())) == 1 else found


def normalized(at: Mapping[Node, Point]) -> dict[Node, Point]:
    """The same positions, scaled so that a node is typically one unit from the next."""
    points = list(dict.fromkeys(at.values()))
    nearest = [min(abs(p - q) for q in points if q != p) for p in points[:200] if len(points) > 1]
    scale = median(nearest or [1])
    return {node: (point - points[0]) / scale for node, point in at.items()}


def tabulated(
    at: Mapping[Node, Point], outlines: Mapping[Node, Outline], spread: float
) -> dict[Node, Point]:
    """Columns and rows as points. Each whole step is as long as the nodes at its ends need."""
    widths: dict[int, float] = {}
    for node, point in at.items():
        for column in {math.floor(point.real), math.ceil(point.real)}:
            widths[column] = max(widths.get(column, 0), outlines[node].box.width)
    gap = (EDGE_ROOM + 6) * spread
    columns = range(min(widths), max(widths) + 2)
    steps = ((widths.get(a, 0) + widths.get(b, 0)) / 2 + gap for a, b in pairwise(columns))
    xs = dict(zip(columns, accumulate(steps, initial=0.0), strict=True))
    row = max(outline.box.height for outline in outlines.values()) + EDGE_ROOM * spread

    def x(column: float) -> float:
        left = math.floor(column)
        return xs[left] + (column - left) * (xs[left + 1] - xs[left])

    return {node: complex(x(point.real), point.imag * row) for node, point in at.items()}


def _closed_up(values: list[float], widest_gap: float) -> list[float]:
    """The values in the same order, with no wider gap between one and the next."""
    ordered = sorted(set(values))
    gaps = (min(b - a, widest_gap) for a, b in pairwise(ordered))
    closed = dict(zip(ordered, accumulate(gaps, initial=0.0), strict=True))
    return [closed[value] for value in values]


def _near(at: Mapping[Node, Point], reach: Point) -> Iterator[tuple[Node, Node]]:
    """The pairs that are within `reach` on both axes; in a heap of nodes, only some for each."""
    cells: dict[Point, list[Node]] = {}
    for node, point in at.items():
        cell = complex(point.real // reach.real, point.imag // reach.imag)
        for step in (0, 1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
            for other in cells.get(cell + step, [])[-MOST_IN_CELL:]:
                apart = point - at[other]
                if abs(apart.real) < reach.real and abs(apart.imag) < reach.imag:
                    yield other, node
        cells.setdefault(cell, []).append(node)


class Spacing:
    """The room that two nodes need between them, which is more if an edge joins them."""

    def __init__(
        self, outlines: Mapping[Node, Outline], pairs: Sequence[tuple[Node, Node]], spread: float
    ):
        self.joined, self.spread = {frozenset(pair) for pair in pairs}, spread
        self.halves = {n: complex(o.box.width, o.box.height) / 2 for n, o in outlines.items()}
        self.circles = {node for node, outline in outlines.items() if outline.is_circle}
        self.largest = 2 * Box.around(self.halves.values()).corners[2]

    def shortfall(self, u: Node, v: Node, step: Point) -> float:
        """By what factor `step` is too short to lie between u and v."""
        room = (EDGE_ROOM if frozenset((u, v)) in self.joined else NODE_ROOM) * self.spread
        size = self.halves[u] + self.halves[v] + complex(room, room)
        if u in self.circles and v in self.circles:
            return size.real / max(abs(step), 1e-9)
        return min(size.real / max(abs(step.real), 1e-9), size.imag / max(abs(step.imag), 1e-9))

    def pushed_apart(self, at: Mapping[Node, Point]) -> dict[Node, Point]:
        found, reach = dict(at), self.largest + EDGE_ROOM * self.spread * (1 + 1j)
        for _ in track(range(ROUNDS), "spacing the nodes", ROUNDS):
            before = dict(found)
            for k, (u, v) in enumerate(_near(before, reach)):
                step = (found[u] - found[v]) or cmath.rect(1, k)
                if (factor := self.shortfall(u, v, step)) > 1.02:
                    push = step * (factor - 1) / 2
                    found[u], found[v] = found[u] + push, found[v] - push
            if found == before:
                break
        return {node: complex(round(p.real, 1), round(p.imag, 1)) for node, p in found.items()}


def scaled(
    at: Mapping[Node, Point],
    outlines: Mapping[Node, Outline],
    pairs: Sequence[tuple[Node, Node]],
    spread: float,
) -> dict[Node, Point]:
    """From units to points. A drawing keeps its shape; with long names, its order on each axis."""
    spacing, span = Spacing(outlines, pairs, spread), Box.around(at.values())
    widest = spacing.largest.real
    close = list(_near(at, 2 * (widest + EDGE_ROOM) / STEP * (1 + 1j)))

    def stretched(point: Point, stretch: float) -> Point:
        return complex(point.real * stretch, point.imag)

    def scale_for(stretch: float) -> float:
        least = STEP * spread / math.sqrt(stretch) * (1 if stretch == 1 else 0.85)
        needs = (spacing.shortfall(u, v, stretched(at[u] - at[v], stretch)) for u, v in close)
        # A few nodes that nearly coincide are pushed apart, and don't blow up the whole drawing.
        return max([least, *(need for need in needs if need < 2 * max(least, widest / stretch))])

    def size_on_a_slide(stretch: float) -> float:
        scale = scale_for(stretch)
        width, height = span.width * stretch * scale + widest, span.height * scale + 1.5 * STEP
        return max(width / 16, height / 9) * math.pow(stretch, 0.05)

    compact = widest < STEP * 0.8
    stretch = 1 if compact else min(STRETCHES, key=size_on_a_slide)
    scale = scale_for(stretch)
    xs, ys = [p.real * stretch * scale for p in at.values()], [p.imag * scale for p in at.values()]
    if not compact:
        xs, ys = _closed_up(xs, widest + EDGE_ROOM * spread), _closed_up(ys, STEP * spread)
    return spacing.pushed_apart(dict(zip(at, map(complex, xs, ys), strict=True)))
