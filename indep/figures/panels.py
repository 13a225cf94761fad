"""Titles, captions, legends and margins, and several panels on one sheet."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from indep.core.phrases import Text
from indep.figures import lettering
from indep.figures.geometry import Box
from indep.figures.marks import Mark, Picture, Stroke, bounds, moved, paragraph
from indep.figures.room import Room
from indep.figures.themes import style

LINE_IN_PANEL = 310
SLIDE = 2  # the shape of what is left of a wide slide under its title
EMPTY_CELL = 0.25  # how much worse a sheet is for each, against the log of its shape
SAMPLE = 30  # the length of a stroke in a legend


class Format(NamedTuple):
    """Text is not wrapped narrower than `line`, however small the drawing."""

    line: float = 430
    title_line: float = 1.15  # of the caption's
    margin: float = 14
    gap: float = 16
    gutter: float = 30

    @classmethod
    def within(cls, room: Room | None, compact: bool) -> "Format":
        if room is None:
            return cls()
        # The page has its own margins. Lines may fill the room, at a scale that is still legible.
        line = room.width / 0.68 - 10 if room.width < math.inf else cls().line
        return cls(max(line, 40), 1, 3, 9 if compact else 16, 14 if compact else 30)


USUAL = Format()


class Panel(NamedTuple):
    marks: Sequence[Mark]
    title: Text = ""
    caption: Text = ""
    footnote: Text = ""
    caption_look: tuple[str, ...] = ("caption",)
    legend: Sequence[tuple[str, Text]] = ()


def _text(text: Text, look: tuple[str, ...], line: float) -> list[Mark]:
    face = style(look)
    return paragraph(lettering.wrap(text, face.font, face.size, line), look)


def _legend(entries: Sequence[tuple[str, Text]], line: float) -> list[Mark]:
    """A sample of each style before its meaning, in centred lines."""
    rows: list[list[Mark]] = []
    for name, meaning in entries:
        words = paragraph([meaning], ("caption",), "left")
        middle = 1j * bounds(words).centre.imag
        entry = [Stroke((middle, middle + SAMPLE), ("sample", name)), *moved(words, SAMPLE + 10)]
        if rows and (left := bounds(rows[-1]).right + 22) + bounds(entry).right <= line:
            rows[-1] += moved(entry, left)
        else:
            rows.append(entry)
    centred = (moved(row, 19j * k - bounds(row).centre.real) for k, row in enumerate(rows))
    return [mark for row in centred for mark in row]


def framed(
    panels: Sequence[Panel], format: Format, *, aligned: bool, heading: str = "heading"
) -> tuple[list[list[Mark]], Box]:
    """Each panel with its title above and its caption below, and one box that holds any of them.

    Panels that are `aligned` share their coordinates; the others are centred on each other.
    """
    bodies = [list(panel.marks) for panel in panels]
    if not aligned:
        bodies = [moved(body, -bounds(body).centre) for body in bodies]
    box = bounds(mark for body in bodies for mark in body)
    line = max(box.width, format.line)
    titles = [_text(panel.title, (heading,), line * format.title_line) for panel in panels]
    top = box.top - format.gap - max(bounds(title).bottom for title in titles)
    found = []
    for title, body, panel in zip(titles, bodies, panels, strict=True):
        below = _legend(panel.legend, line)
        for text, look in ((panel.caption, panel.caption_look), (panel.footnote, ("footnote",))):
            below += moved(_text(text, look, line), 1j * (bounds(below).bottom + 3) if below else 0)
        found.append(
            moved(title, complex(box.centre.real, top))
            + body
            + moved(below, complex(box.centre.real, box.bottom + format.gap + 1))
        )
    return found, bounds(mark for marks in found for mark in marks)


def sheet(
    panels: Sequence[Panel], *, aligned: bool, columns: int | None, format: Format
) -> list[list[Mark]]:
    """The marks of each panel, in rows. By default the sheet has about the shape of a slide."""
    gutter = format.gutter
    line = LINE_IN_PANEL if format == USUAL else format.line / (columns or 2) - gutter
    format = format._replace(line=min(max(line, 100), LINE_IN_PANEL))
    if columns is None:
        _, cell = framed(panels, format, aligned=aligned)

        def misfit(columns: int) -> float:
            rows = math.ceil(len(panels) / columns)
            shape = columns * (cell.width + gutter) / (rows * (cell.height + gutter))
            return abs(math.log(shape / SLIDE)) + EMPTY_CELL * (rows * columns - len(panels))

        choices = {2: [2], 3: [1, 3]}.get(len(panels), range(1, len(panels) + 1))
        columns = min(choices, key=misfit)
    starts = range(0, len(panels), columns)
    if aligned:
        cells, cell = framed(panels, format, aligned=True)
        rows = [(cells[k : k + columns], cell) for k in starts]
    else:
        rows = [framed(panels[k : k + columns], format, aligned=False) for k in starts]
    # Each column is as wide as its widest panel, measured from the panels' common middle.
    spans = [
        Box.union(bounds(cells[column]) for cells, _ in rows if column < len(cells))
        for column in range(min(columns, len(panels)))
    ]
    found, top = [], 0.0
    for cells, box in rows:
        left = 0.0
        for marks, span in zip(cells, spans, strict=False):
            found.append(moved(marks, complex(left - span.left, top - box.top)))
            left += span.width + gutter + 8
        top += box.height + gutter
    return found


def pictures(
    panels: Sequence[Panel], description: str, heading: str = "heading", format: Format = USUAL
) -> list[Picture]:
    """The panels on canvases of one size, as the frames of a sequence."""
    cells, box = framed(panels, format, aligned=True, heading=heading)
    box = box.grown(format.margin)
    found = []
    for marks, panel in zip(cells, panels, strict=True):
        said = [*map(lettering.as_string, (panel.caption, panel.footnote)), description]
        found.append(
            Picture(
                tuple(moved(marks, -box.corners[0])),
                math.ceil(box.width - 1e-6),
                math.ceil(box.height - 1e-6),
                lettering.as_string(panel.title),
                lettering.plain(" ".join(filter(None, said))),
            )
        )
    return found
