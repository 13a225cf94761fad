"""The four kinds of mark that a picture is made of. Every writer draws just these."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

from indep.core import phrases
from indep.figures import lettering
from indep.figures.geometry import Box, Curve, Outline, Point, flatten, shortened
from indep.figures.themes import Look, Override, style

Align: TypeAlias = Literal["left", "centre", "right"]
Head: TypeAlias = Literal["", "arrow", "circle"]

CIRCLE = 3.8  # the radius of a circle mark
LABEL_LINE = 16


@dataclass(frozen=True)
class Shape:
    """A circle, a box or, with a `chamfer`, an octagon.

    A node has its `name`, the lines of its `label`, and its `index` if it is one of the graph's.
    """

    outline: Outline
    look: Look
    label: tuple[phrases.Phrase, ...] = ()
    name: str | None = None
    index: int | None = None
    override: Override = ()
    chamfer: float = 0

    @property
    def corners(self) -> Curve:
        """Those of the octagon, clockwise."""
        ways = zip(self.outline.box.corners, (1, 1j, -1, -1j), strict=True)
        return tuple(at + self.chamfer * way * turn for at, way in ways for turn in (1j, 1))

    @property
    def lines(self) -> list["Text"]:
        top = self.outline.box.centre - 0.5j * LABEL_LINE * (len(self.label) - 1)
        return [Text(top + 1j * LABEL_LINE * k, s, self.look) for k, s in enumerate(self.label)]

    @property
    def box(self) -> Box:
        return self.outline.box.grown(style(self.look, override=self.override).width / 2)

    def moved(self, by: Point) -> Self:
        return replace(self, outline=self.outline.moved(by))


@dataclass(frozen=True)
class Stroke:
    """A line or a curve, with marks at its start and end as `heads` says.

    An edge or a band has the outlines of its two nodes as `ends`.
    """

    curve: Curve
    look: Look
    heads: tuple[Head, Head] = ("", "")
    ends: tuple[Outline, ...] = ()
    index: int | None = None
    override: Override = ()

    @property
    def width(self) -> float:
        return style(self.look, override=self.override).width

    @property
    def head_length(self) -> float:
        return 6 + 2 * self.width

    @property
    def shaft(self) -> Curve:
        """The curve up to the marks at its ends."""
        lengths = {"": 0, "arrow": self.head_length, "circle": 2 * CIRCLE + 1}
        return shortened(self.curve, *(lengths[head] for head in self.heads))

    @property
    def box(self) -> Box:
        return Box.around(flatten(self.curve)).grown(self.width / 2 + 4 * any(self.heads))

    def moved(self, by: Point) -> Self:
        ends = tuple(end.moved(by) for end in self.ends)
        return replace(self, curve=tuple(point + by for point in self.curve), ends=ends)


@dataclass(frozen=True)
class Patch:
    """The area within `radius` of a convex polygon."""

    corners: Curve
    radius: float
    look: Look

    @property
    def box(self) -> Box:
        return Box.around(self.corners).grown(self.radius)

    def moved(self, by: Point) -> Self:
        return replace(self, corners=tuple(point + by for point in self.corners))


@dataclass(frozen=True)
class Text:
    """One line. `at` is its left end, middle or right end, at half its height."""

    at: Point
    phrase: phrases.Text
    look: Look
    align: Align = "centre"

    @cached_property
    def box(self) -> Box:
        face = style(self.look)
        width = lettering.width(self.phrase, face.font, face.size)
        shift = {"left": 0.5, "centre": 0, "right": -0.5}[self.align] * width
        return Box.at(self.at + shift, width, face.size * lettering.LINE_HEIGHT)

    def moved(self, by: Point) -> Self:
        return replace(self, at=self.at + by)


Mark: TypeAlias = Shape | Stroke | Patch | Text


@dataclass(frozen=True)
class Picture:
    """Marks from back to front, on a canvas whose top left corner is the origin.

    `scale` is the points to a unit, if it was fitted to a room.
    """

    marks: tuple[Mark, ...]
    width: int
    height: int
    title: str
    description: str
    scale: float | None = None

    @property
    def texts(self) -> list[Text]:
        """Every line, with those in nodes."""
        lines = (mark.lines if isinstance(mark, Shape) else [mark] for mark in self.marks)
        return [line for each in lines for line in each if isinstance(line, Text)]


def smallest_text(picture: Picture) -> float:
    """Subscripts and superscripts aside."""
    return min((style(text.look).size for text in picture.texts), default=100)


def bounds(marks: Iterable[Mark]) -> Box:
    return Box.union(mark.box for mark in marks)


def moved(marks: Iterable[Mark], by: Point) -> list[Mark]:
    return [mark.moved(by) for mark in marks]


def paragraph(lines: Iterable[phrases.Text], look: Look, align: Align = "centre") -> list[Mark]:
    """Lines that hang from the origin."""
    step = style(look).size * lettering.LINE_HEIGHT + 0.5
    return [Text(1j * step * (k + 0.5), line, look, align) for k, line in enumerate(lines) if line]
