"""Positions that come in any unit, scaled until the nodes have room."""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from statistics import median

from indep.core import words
from indep.core.graph import Graph, Node
from indep.errors import IndepError
from indep.figures.geometry import Box, Outline, Point
from indep.figures.scene import attributes

STEP = 88  # between neighbours, centre to centre
EDGE_ROOM = 40
NODE_ROOM = 20
STRETCHES = (1, 1.25, 1.5, 2, 2.5, 3, 4, 6)


def given_positions(graph: Graph) -> dict[Node, Point]:
    found = {}
    for node in graph.nodes:
        if text := attributes(graph, node).get("pos"):
            try:
                x, y = map(float, text.strip("()[]! ").split(","))
            except ValueError:
                x = y = math.nan
            if not abs(x) + abs(y) < 1e100:
                raise IndepError(f'{words.name(node)} has pos={words.quote(text)}; write pos="x,y"')
            found[node] = complex(x, y)
    return found


def normalized(at: Mapping[Node, Point]) -> dict[Node, Point]:
    """The same positions, scaled so that a node is typically one unit from the next."""
    points = list(dict.fromkeys(at.values()))
    nearest = [min(abs(p - q) for q in points if q != p) for p in points[:200] if len(points) > 1]
    scale = median(nearest or [1])
    return {node: (point - points[0]) / scale for node, point in at.items()}


def _closed_up(values: list[float], widest_gap: float) -> list[float]:
    """The values in the same order, with no wider gap between one and the next."""
    ordered = sorted(set(values))
    gaps = (min(b - a, widest_gap) for a, b in pairwise(ordered))
    closed = dict(zip(ordered, accumulate(gaps, initial=0.0), strict=True))
    return [closed[value] for value in values]


def scaled(
    at: Mapping[Node, Point],
    outlines: Mapping[Node, Outline],
    pairs: Sequence[tuple[Node, Node]],
    spread: float,
) -> dict[Node, Point]:
    """From units to points. A drawing keeps its shape; with long names, its order on each axis."""
    joined = {frozenset(pair) for pair in pairs}
    widest = max(outline.box.width for outline in outlines.values())
    reach = 2 * (widest + EDGE_ROOM) / STEP
    close = [
        (u, v, (EDGE_ROOM if frozenset((u, v)) in joined else NODE_ROOM) * spread)
        for u, v in combinations(at, 2)
        if abs(at[u] - at[v]) < reach
    ]
    extent = {node: complex(o.box.width, o.box.height) / 2 for node, o in outlines.items()}
    span = Box.around(at.values())

    def shortfall(u: Node, v: Node, room: float, step: Point) -> float:
        """By what factor `step` is too short to leave `room` between u and v."""
        size = extent[u] + extent[v] + complex(room, room)
        if outlines[u].is_circle and outlines[v].is_circle:
            return size.real / max(abs(step), 1e-9)
        return min(size.real / max(abs(step.real), 1e-9), size.imag / max(abs(step.imag), 1e-9))

    def stretched(point: Point, stretch: float) -> Point:
        return complex(point.real * stretch, point.imag)

    def scale_for(stretch: float) -> float:
        least = STEP * spread / math.sqrt(stretch) * (1 if stretch == 1 else 0.85)
        needs = (shortfall(u, v, room, stretched(at[u] - at[v], stretch)) for u, v, room in close)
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
    found = dict(zip(at, map(complex, xs, ys), strict=True))
    for _ in range(200):
        crowded = False
        for k, (u, v, room) in enumerate(close):
            step = (found[u] - found[v]) or cmath.rect(1, k)
            if (factor := shortfall(u, v, room, step)) > 1.02:
                push = step * (factor - 1) / 2
                found[u], found[v], crowded = found[u] + push, found[v] - push, True
        if not crowded:
            break
    return {node: complex(round(p.real, 1), round(p.imag, 1)) for node, p in found.items()}
