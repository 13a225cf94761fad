"""What is already on the page, so that notes and curves can find room."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise, product

from indep.figures.geometry import (
    Box,
    Curve,
    Outline,
    Point,
    along,
    compass,
    flatten,
    gap_to_line,
    lines_cross,
)
from indep.figures.marks import Align, Mark, Shape, Stroke, bounds, moved
from indep.figures.scene import Inset

CELL = 96
CLEARANCE = 3
STUB = 16  # what is left of an edge beyond a label that interrupts it
NOTE_HEIGHT = 32  # of two lines
# What a place costs, in points of distance: if it is nearer to another node, and for each point
# by which it takes the figure past its width.
NEARER_ANOTHER, TOO_WIDE = 150, 20
NEAR = (6, 11, 17)  # at these gaps from its node a note needs no leader
# Beside a node reads best, then the corners, then above and below.
_DIRECTIONS = sorted(compass(24), key=lambda way: (round(abs(way.imag), 3), round(way.imag, 3)))

Lines = dict[tuple[int, int], list[tuple[Point, Point, float]]]


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for column in range(math.floor(box.left / CELL), math.floor(box.right / CELL) + 1):
        for row in range(math.floor(box.top / CELL), math.floor(box.bottom / CELL) + 1):
            yield column, row


def _segments(curve: Curve) -> Iterator[tuple[Point, Point]]:
    """Straight pieces no longer than a cell, so that each lies in few of them."""
    for a, b in pairwise(flatten(curve)):
        pieces = int(abs(b - a) // CELL) + 1
        yield from pairwise(a + (b - a) * k / pieces for k in range(pieces + 1))


class Space:
    """Solids (nodes and text) and lines, filed under the cells of a coarse grid."""

    def __init__(self, outlines: Iterable[Outline] = (), width: float = math.inf):
        self.width = width
        self.nodes = dict.fromkeys(outlines)
        self._solids: dict[tuple[int, int], list[tuple[Outline, Box]]] = defaultdict(list)
        self._filed: Lines = defaultdict(list)
        self._unfiled: list[tuple[Curve, float]] = []
        self.extent = Box.union(outline.box for outline in self.nodes)
        for outline in self.nodes:
            self.add_solid(outline)

    def add_solid(self, outline: Outline) -> None:
        for cell in _cells(outline.box):
            self._solids[cell].append((outline, outline.core))

    def add_line(self, curve: Curve, reach: float) -> None:
        self._unfiled.append((curve, reach))

    @property
    def _lines(self) -> Lines:
        """Long lines are slow to file, and a bare graph never asks for them."""
        while self._unfiled:
            curve, reach = self._unfiled.pop()
            for a, b in _segments(curve):
                for cell in _cells(Box.around((a, b)).grown(reach)):
                    self._filed[cell].append((a, b, reach))
        return self._filed

    def add_stroke(self, stroke: Stroke) -> None:
        self.add_line(stroke.curve, max(stroke.width / 2, 3.5 * any(stroke.heads)))

    def is_free(self, box: Box, but_for: Curve = ()) -> bool:
        """`but_for` is a straight line that may run through the box."""
        cells = list(_cells(box.grown(CLEARANCE)))
        return all(
            core.gap(box) >= outline.radius + CLEARANCE
            for cell in cells
            for outline, core in self._solids.get(cell, ())
        ) and all(
            box.gap_to_line(a, b) >= reach + CLEARANCE
            or (but_for and gap_to_line((a + b) / 2, *but_for) < 1)
            for cell in cells
            for a, b, reach in self._lines.get(cell, ())
        )

    def hits(self, curve: Curve, margin: float, ends: Sequence[Outline] = ()) -> Iterator[Outline]:
        """The solids other than `ends` that a curve comes within `margin` of, with repeats."""
        for a, b in _segments(curve):
            span = Box.around((a, b))
            for cell in _cells(span.grown(margin)):
                for outline, core in self._solids.get(cell, ()):
                    reach = outline.radius + margin
                    if (
                        core.gap(span) < reach
                        and outline not in ends
                        and core.gap_to_line(a, b) < reach
                    ):
                        yield outline

    def crossings(self, curve: Curve) -> int:
        return len(
            {
                (c, d)
                for a, b in _segments(curve)
                for cell in _cells(Box.around((a, b)))
                for c, d, _ in self._lines.get(cell, ())
                if lines_cross(a, b, c, d)
            }
        )

    def place(self, inset: Inset, owner: Outline, away: Point = 0) -> list[Mark]:
        """Set an inset as near to its owner as there is room, if possible toward `away`.

        One that is far off, or nearer to another node, gets a leader. There is always room in
        the end, beyond the edge of the drawing.
        """
        aligns: tuple[Align, ...] = ("left", "centre", "right")
        versions = {align: (marks := inset(align), bounds(marks)) for align in aligns}
        best: tuple[float, Align, Box, Curve | None] | None = None
        for ring in count():
            gap = NEAR[ring] if ring < len(NEAR) else 26 * 1.25 ** (ring - len(NEAR))
            if best and best[0] <= gap:
                break
            for way in _DIRECTIONS:
                cost = gap + 7 * abs(way.imag) - 2 * (way * away.conjugate()).real + 2
                if best and best[0] <= cost:
                    continue
                align: Align = (
                    "left" if way.real > 0.2 else "right" if way.real < -0.2 else "centre"
                )
                box = _toward(owner, way, gap, versions[align][1])
                if not self.is_free(box):
                    continue
                leader = None
                widest = max(self.width, self.extent.width)
                cost += TOO_WIDE * max(0, Box.union([self.extent, box]).width - widest)
                if gap > NEAR[-1] or self._is_ambiguous(box, owner, gap):
                    cost += NEARER_ANOTHER * self._is_nearer_another(box, owner)
                    leader = _leader(owner, box)
                    cost += 22 + 12 * self.crossings(leader) + 30 * (gap <= NEAR[-1])
                    cost += 400 * any(self.hits(leader, 2, [owner]))
                if not best or cost < best[0] - 1e-6:
                    best = cost, align, box, leader
        assert best
        _, align, box, leader = best
        marks, origin = versions[align]
        self.add_solid(Outline(box))
        self.extent = Box.union([self.extent, box])
        placed = moved(marks, box.centre - origin.centre)
        if leader and abs(leader[1] - leader[0]) > 5:
            self.add_line(leader, 0.5)
            alarmed = any("warning" in mark.look for mark in marks)
            placed.append(Stroke(leader, ("leader", "alarmed") if alarmed else ("leader",)))
        return placed

    def place_along(
        self, inset: Inset, curve: Curve, sides: Sequence[int], may_interrupt: bool = False
    ) -> list[Mark]:
        """Set an inset beside a curve, near its middle: on its right for 1, on its left for -1."""
        marks = inset("centre")
        size = bounds(marks)
        # First where nothing else is near, which could claim it. The last gap clears a band.
        for gap, spare in ((6.6, 9), (6.6, 0), (10, 0)):
            for share, side in product((0.45, 0.3, 0.6, 0.15, 0.75), sides):
                point, way = along(curve, share)
                out = way * 1j * side
                reach = (abs(out.real) * size.width + abs(out.imag) * size.height) / 2 + gap
                box = Box.at(point + out * reach, size.width, size.height)
                if self.is_free(box) and self.is_free(box.moved(1.5 * spare * out).grown(spare)):
                    self.add_solid(Outline(box))
                    return moved(marks, box.centre - size.centre)
            if spare and may_interrupt and (gap_in_line := self._interruption(curve, size)):
                self.add_solid(Outline(gap_in_line))
                backing = Shape(Outline(gap_in_line, 4), ("backing",))
                return [backing, *moved(marks, gap_in_line.centre - size.centre)]
        return self.place(inset, Outline.spot(along(curve, 0.5)[0]))

    def _interruption(self, curve: Curve, size: Box) -> Box | None:
        """A place on the curve itself. In a fan, one beside it would be as near to the next."""
        for share in (0.6, 0.7, 0.5, 0.8, 0.4):
            box = Box.at(along(curve, share)[0], size.width, size.height)
            clear_of_ends = all(abs(box.nearest(end) - end) > STUB for end in (curve[0], curve[-1]))
            if clear_of_ends and self.is_free(box.grown(-2), but_for=curve):
                return box
        return None

    def _is_ambiguous(self, box: Box, owner: Outline, gap: float) -> bool:
        """Whether another node is about as near. A large inset, such as a table, needs more."""
        gap += max(0, box.height - NOTE_HEIGHT) / 2
        return owner in self.nodes and any(
            core.gap(box) - other.radius < gap + 10 and other != owner and other in self.nodes
            for cell in _cells(box.grown(gap + 10))
            for other, core in self._solids.get(cell, ())
        )

    def _is_nearer_another(self, box: Box, owner: Outline) -> bool:
        own = owner.core.gap(box) - owner.radius
        return box.height > NOTE_HEIGHT and any(
            core.gap(box) - other.radius < own and other in self.nodes
            for cell in _cells(box.grown(own))
            for other, core in self._solids.get(cell, ())
        )


def _toward(owner: Outline, way: Point, gap: float, size: Box) -> Box:
    """A box of this size that lies `gap` from the owner, in this direction."""
    core = owner.core
    across, down = (max(-1, min(1, 1.8 * part)) for part in (way.real, way.imag))
    if abs(way.real) < 0.9 and abs(way.imag) < 0.9:  # corner to corner
        across, down = math.copysign(1, way.real), math.copysign(1, way.imag)
    else:
        way = round(way.real) if abs(way.real) >= 0.9 else 1j * round(way.imag)
    shift = complex(across * (core.width + size.width), down * (core.height + size.height)) / 2
    return Box.at(core.centre + shift + way * (owner.radius + gap), size.width, size.height)


def _leader(owner: Outline, box: Box) -> Curve:
    end = box.grown(1.5).nearest(owner.box.centre)
    start = owner.core.nearest(end)
    return start + (end - start) / abs(end - start) * (owner.radius + 1.5), end
