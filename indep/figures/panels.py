"""Titles, captions and margins, and several panels on one sheet."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from indep.core.phrases import Phrase, Text
from indep.figures import lettering
from indep.figures.geometry import Box
from indep.figures.marks import Mark, Picture, bounds, moved, paragraph
from indep.figures.themes import style

MARGIN = 14
GUTTER = 30
# Text is not wrapped narrower than this, however small the drawing.
LINE_IN_PANEL = 310
LINE_ALONE = 430
SLIDE = 2  # the shape of what is left of a wide slide under its title


class Panel(NamedTuple):
    marks: Sequence[Mark]
    title: Text = ""
    caption: Text = ""
    footnote: Text = ""


def _text(phrase: Text, look: str, room: float) -> list[Mark]:
    face = style((look,))
    return paragraph(lettering.wrap(phrase, face.font, face.size, room), (look,))


def framed(
    panels: Sequence[Panel], *, aligned: bool, heading: str = "heading", line: float = LINE_IN_PANEL
) -> tuple[list[list[Mark]], Box]:
    """Each panel with its title above and its caption below, and one box that holds any of them.

    Panels that are `aligned` share their coordinates; the others are centred on each other.
    """
    bodies = [list(panel.marks) for panel in panels]
    if not aligned:
        bodies = [moved(body, -bounds(body).centre) for body in bodies]
    box = bounds(mark for body in bodies for mark in body)
    room = max(box.width, line)
    titles = [_text(panel.title, heading, room * 1.15) for panel in panels]
    top = box.top - 16 - max(bounds(title).bottom for title in titles)
    found = []
    for title, body, panel in zip(titles, bodies, panels, strict=True):
        below = _text(panel.caption, "caption", room)
        below += moved(_text(panel.footnote, "footnote", room), 1j * (bounds(below).bottom + 3))
        found.append(
            moved(title, complex(box.centre.real, top))
            + body
            + moved(below, complex(box.centre.real, box.bottom + 17))
        )
    return found, bounds(mark for marks in found for mark in marks)


def sheet(panels: Sequence[Panel], *, aligned: bool, columns: int | None) -> list[Mark]:
    """The panels in rows, in about the shape of a slide."""
    if columns is None:
        _, cell = framed(panels, aligned=aligned)

        def misfit(columns: int) -> float:
            rows = math.ceil(len(panels) / columns)
            shape = columns * (cell.width + GUTTER) / (rows * (cell.height + GUTTER))
            return abs(math.log(shape / SLIDE)) + 0.25 * (rows * columns - len(panels))

        choices = {2: [2], 3: [1, 3]}.get(len(panels), range(1, len(panels) + 1))
        columns = min(choices, key=misfit)
    if aligned:
        cells, cell = framed(panels, aligned=True)
        rows = [(cells[k : k + columns], cell) for k in range(0, len(panels), columns)]
    else:
        rows = [
            framed(panels[k : k + columns], aligned=False) for k in range(0, len(panels), columns)
        ]
    # Each column is as wide as its widest panel, measured from the panels' common middle.
    spans = [
        Box.union(bounds(cells[column]) for cells, _ in rows if column < len(cells))
        for column in range(min(columns, len(panels)))
    ]
    marks, top = [], 0.0
    for cells, box in rows:
        left = 0.0
        for cell_marks, span in zip(cells, spans, strict=False):
            marks += moved(cell_marks, complex(left - span.left, top - box.top))
            left += span.width + GUTTER + 8
        top += box.height + GUTTER
    return marks


def pictures(panels: Sequence[Panel], description: str, heading: str = "heading") -> list[Picture]:
    """The panels on canvases of one size, as the frames of a sequence."""
    cells, box = framed(panels, aligned=True, heading=heading, line=LINE_ALONE)
    box = box.grown(MARGIN)
    return [
        Picture(
            tuple(moved(marks, -box.corners[0])),
            math.ceil(box.width - 1e-6),
            math.ceil(box.height - 1e-6),
            lettering.unmarked(lettering.marked(panel.title)).replace("\n", " "),
            " ".join(
                filter(
                    None,
                    [
                        lettering.unmarked(
                            lettering.marked(Phrase(panel.caption, "\n", panel.footnote)).strip()
                        ),
                        lettering.plain(description),
                    ],
                )
            ),
        )
        for marks, panel in zip(cells, panels, strict=True)
    ]
