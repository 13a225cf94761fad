"""Plane geometry. A point is a complex number, in points, and y grows downward."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

Point: TypeAlias = complex
Curve: TypeAlias = tuple[Point, ...]  # the two ends of a line, or cubic Béziers: 3k + 1 points


def unit(vector: Point) -> Point:
    return vector / abs(vector) if vector else 1


def cross(a: Point, b: Point) -> float:
    return (a.conjugate() * b).imag


def number(value: float, digits: int = 1) -> str:
    """A coordinate as it is written to a file. The nudge settles ties alike on every machine."""
    return f"{round(value + 1e-6, digits) + 0:.10g}"


def from_graphviz(text: str) -> Point:
    """A position as Graphviz writes it, whose y grows upward."""
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, centre: Point, width: float, height: float) -> "Box":
        x, y = centre.real, centre.imag
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        points = list(points) or [0j]
        xs, ys = [p.real for p in points], [p.imag for p in points]
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        return cls.around(corner for box in boxes for corner in box.corners[::2])

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        """Clockwise from the top left."""
        xs, ys = (
            (self.left, self.right, self.right, self.left),
            (self.top,) * 2 + (self.bottom,) * 2,
        )
        return tuple(map(complex, xs, ys))

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, by: Point) -> "Box":
        return Box.at(self.centre + by, self.width, self.height)

    def nearest(self, point: Point) -> Point:
        x, y = max(self.left, point.real), max(self.top, point.imag)
        return complex(min(self.right, x), min(self.bottom, y))

    def gap(self, other: "Box") -> float:
        across = max(self.left - other.right, other.left - self.right, 0)
        return math.hypot(across, max(self.top - other.bottom, other.top - self.bottom, 0))

    def gap_to_line(self, a: Point, b: Point) -> float:
        corners = self.corners
        sides = [cross(b - a, corner - a) for corner in corners]
        if min(sides) <= 0 <= max(sides) and not self.gap(Box.around((a, b))):
            return 0
        ends = min(abs(self.nearest(a) - a), abs(self.nearest(b) - b))
        return min(ends, *(gap_to_line(corner, a, b) for corner in set(corners)))


@dataclass(frozen=True)
class Outline:
    """A box with corners of some radius, which covers circles and rectangles too."""

    box: Box
    radius: float = 0

    @classmethod
    def spot(cls, point: Point) -> "Outline":
        return cls(Box.at(point, 0, 0))

    @cached_property
    def core(self) -> Box:
        """The outline is all points at `radius` from this box."""
        return self.box.grown(-self.radius)

    @property
    def is_circle(self) -> bool:
        return max(self.box.width, self.box.height) < 2 * self.radius + 1e-6

    def holds(self, point: Point) -> bool:
        return abs(self.core.nearest(point) - point) <= self.radius

    def grown(self, by: float) -> "Outline":
        return Outline(self.box.grown(by), self.radius + by)

    def moved(self, by: Point) -> "Outline":
        return Outline(self.box.moved(by), self.radius)


def gap_to_line(point: Point, a: Point, b: Point) -> float:
    along = min(max(((point - a) / (b - a)).real, 0), 1) if a != b else 0
    return abs(a + along * (b - a) - point)


def lines_cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether ab and cd cross between their ends."""
    return (
        cross(b - a, c - a) * cross(b - a, d - a) < -1e-6
        and cross(d - c, a - c) * cross(d - c, b - c) < -1e-6
    )


def bent(a: Point, b: Point, depth: float, shoulder: float = 0.28) -> Curve:
    """An arc from a to b whose middle is `depth` to the right of the straight way."""
    aside = unit(b - a) * 1j * depth * 4 / 3
    return a, a + (b - a) * shoulder + aside, b - (b - a) * shoulder + aside, b


def _pieces(curve: Curve) -> list[Curve]:
    return [curve] if len(curve) == 2 else [curve[k : k + 4] for k in range(0, len(curve) - 1, 3)]


def _halves(piece: Curve, t: float) -> tuple[Curve, Curve]:
    """De Casteljau's construction."""
    rows = [piece]
    while len(rows[-1]) > 1:
        rows.append(tuple(a + (b - a) * t for a, b in pairwise(rows[-1])))
    return tuple(row[0] for row in rows), tuple(row[-1] for row in reversed(rows))


def _point(piece: Curve, t: float) -> Point:
    if len(piece) == 2:
        return piece[0] + (piece[1] - piece[0]) * t
    a, b, c, d = piece
    return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


def flatten(curve: Curve, steps: int = 12) -> list[Point]:
    """A polyline that follows the curve."""
    if len(curve) == 2:
        return list(curve)
    times = [k / steps for k in range(1, steps + 1)]
    return [curve[0]] + [_point(piece, t) for piece in _pieces(curve) for t in times]


def from_border(curve: Curve, outline: Outline) -> Curve:
    """The curve from where it leaves the outline that it starts in."""
    pieces = _pieces(curve)
    while pieces and outline.holds(pieces[0][-1]):
        del pieces[0]
    if not pieces:
        return curve
    inside, outside = 0.0, 1.0
    for _ in range(14):
        t = (inside + outside) / 2
        inside, outside = (t, outside) if outline.holds(_point(pieces[0], t)) else (inside, t)
    return _halves(pieces[0], outside)[1] + tuple(p for piece in pieces[1:] for p in piece[1:])


def between(curve: Curve, start: Outline, end: Outline) -> Curve:
    """The part of a curve from centre to centre that lies outside both outlines."""
    return from_border(from_border(curve, start)[::-1], end)[::-1]


def shortened(curve: Curve, start: float, end: float) -> Curve:
    """The curve without so much of each end."""
    for length in (start, end):
        if length:
            curve = from_border(curve, Outline.spot(curve[0]).grown(length))
        curve = curve[::-1]
    return curve


def beside(curve: Curve, distance: float) -> Curve:
    """A curve that runs `distance` to the right of this one."""
    last = len(curve) - 1
    return tuple(
        point + unit(curve[min(k + 1, last)] - curve[max(k - 1, 0)]) * 1j * distance
        for k, point in enumerate(curve)
    )


def along(curve: Curve, share: float) -> tuple[Point, Point]:
    """The point at a share of the curve's length, and the direction there."""
    steps = list(pairwise(flatten(curve)))
    left = share * sum(abs(b - a) for a, b in steps)
    for a, b in steps:
        if left <= abs(b - a):
            break
        left -= abs(b - a)
    return a + unit(b - a) * left, unit(b - a)


def compass(count: int) -> list[Point]:
    """Evenly spaced directions, starting to the right."""
    return [cmath.rect(1, math.tau * k / count) for k in range(count)]


def hull(points: Iterable[Point]) -> Curve:
    """The corners of the convex hull (Andrew's monotone chain)."""
    ordered = [
        complex(*xy) for xy in sorted({(round(p.real, 3), round(p.imag, 3)) for p in points})
    ]
    corners: list[Point] = []
    for sweep in (ordered, ordered[::-1]):
        half: list[Point] = []
        for point in sweep:
            while len(half) > 1 and cross(half[-1] - half[-2], point - half[-2]) <= 1e-6:
                half.pop()
            half.append(point)
        corners += half[:-1]
    return tuple(corners or ordered)
