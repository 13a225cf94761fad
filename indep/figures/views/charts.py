"""Tables, bars and pixels, as marks about the origin."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from indep import limits
from indep.core import phrases
from indep.errors import IndepError
from indep.figures import lettering
from indep.figures.geometry import Box, Outline
from indep.figures.marks import Align, Mark, Shape, Stroke, Text
from indep.figures.scene import Chart, View

ROW = 14
GAP = 9
BAR = 60
IMAGE = 220


def _width(cells: Iterable[phrases.Text]) -> float:
    return max((Text(0, cell, ("cell",)).box.width for cell in cells), default=0)


def rectangle(left: float, top: float, width: float, height: float, *look: str) -> Shape:
    return Shape(Outline(Box(left, top, left + width, top + height)), look)


def table(
    header: Sequence[phrases.Text],
    rows: Sequence[Sequence[phrases.Text]],
    keys: int,
    over: phrases.Text = "",
) -> list[Mark]:
    """A ruled table: `keys` columns of words, then columns of numbers with one name `over` them."""
    columns = list(zip(header, *rows, strict=True))
    widths = list(map(_width, columns))
    start, numbers = sum(widths[:keys]) + GAP * keys, len(columns) - keys
    lacking = max(0, _width([over]) + GAP - sum(widths[keys:]) - GAP * numbers)
    widths[keys:] = [width + lacking / numbers for width in widths[keys:]]
    marks: list[Mark] = []
    left = 0.0
    for k, (column, width) in enumerate(zip(columns, widths, strict=True)):
        align: Align = "left" if k < keys else "right"
        x = left if k < keys else left + width
        for row, cell in enumerate(column):
            look = ("cell", "aside") if row == 0 or k < keys < len(header) else ("cell",)
            if cell:
                marks.append(Text(complex(x, ROW * row + (3 if row else 0)), cell, look, align))
        left += width + GAP
    right = left - GAP
    top = -ROW / 2 - 1.5
    if over:
        marks.append(Text(complex((start + right) / 2, -ROW - 3), over, ("cell", "aside")))
        marks.append(Stroke((complex(start, top), complex(right + 2, top)), ("rule", "faded")))
        top -= ROW + 3
    for y in (top, ROW / 2 + 1.5, ROW * (len(rows) + 0.5) + 4):
        marks.append(Stroke((complex(-2, y), complex(right + 2, y)), ("rule",)))
    return marks


def bars(
    rows: Sequence[tuple[phrases.Text, float]], footnote: str = "", digits: int = 2
) -> list[Mark]:
    """A bar for each probability, on a track that stands for 1."""
    marks: list[Mark] = []
    for k, (phrase, share) in enumerate(rows):
        y = (ROW + 1) * k
        marks.append(Text(complex(-5, y), phrase, ("cell",), "right"))
        marks.append(rectangle(0, y - 5, BAR, 10, "track"))
        if BAR * share > 0.3:
            marks.append(rectangle(0, y - 5, BAR * float(share), 10, "bar"))
        marks.append(Text(complex(BAR + 5, y), probability(share, digits), ("cell",), "left"))
    last = Text(complex(0, (ROW + 1) * len(rows)), footnote, ("cell", "aside"), "left")
    return [*marks, last] if footnote else marks


def probability(value: float, least: int) -> str:
    """With the `least` decimals, or more where those would pass for 0 or 1."""
    for digits in range(least, 6):
        if min(value, 1 - value) < 1e-12 or round(value, digits) not in (0, 1):
            return f"{value:.{digits}f}"
    return f"{value:.0e}" if value < 0.5 else "≈ 1"


def _runs(lines: Iterable[Sequence[bool]]) -> Iterator[tuple[int, int, int]]:
    """The line, start and length of each run of inked pixels."""
    for k, line in enumerate(lines):
        start = 0
        for inked, run in groupby(line):
            length = len(list(run))
            if inked:
                yield k, start, length
            start += length


def images(pictures: Mapping[str, Iterable[Iterable[float]]]) -> View:
    """Black and white images under their titles, to `draw`. A pixel above 0 is inked."""
    charts = []
    for title, picture in pictures.items():
        rows = [[bool(pixel > 0) for pixel in row] for row in picture]
        if len({len(row) for row in rows}) != 1 or not rows[0]:
            raise IndepError(f"the image {title!r} must have rows of one length")
        limits.IMAGE_PIXELS.check(len(rows) * len(rows[0]))
        side = max(2, IMAGE // max(len(rows), len(rows[0])))
        marks: list[Mark] = [
            rectangle(x * side, y * side, length * side, side, "pixel")
            for y, x, length in _runs(rows)
        ]
        marks += [  # runs down the columns cover the seams between the rows
            rectangle(x * side, y * side, side, length * side, "pixel")
            for x, y, length in _runs(zip(*rows, strict=True))
            if length > 1
        ]
        marks.append(rectangle(0, 0, len(rows[0]) * side, len(rows) * side, "rule"))
        charts.append(Chart(marks, lettering.written(title)))
    return View(charts or [Chart([])], columns=min(len(charts), 4))
