"""Fit a figure into its room, with the least change that keeps its text legible."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from indep.errors import IndepError
from indep.figures.diagram import Diagram
from indep.figures.geometry import Box
from indep.figures.layout import times
from indep.figures.marks import Picture, smallest_text
from indep.figures.rendering import Arrangement, Options, Renderer
from indep.figures.room import SMALLEST_TEXT, Room
from indep.figures.scene import Scene, View
from indep.figures.themes import style

MOST_REARRANGED = 100  # nodes; no page holds more names than this in narrow layers
PER_ROW = (6, 5, 4, 3, 2)
CROPS = (40, 12, 9, 6, 4)  # the first keeps all that the answer involves


def fitted(
    view: View, options: Options, make: Callable[[Renderer], list[Picture]]
) -> list[Picture]:
    """The pictures that `make` gets from the first arrangement in which they are legible."""
    room = options.room
    assert room
    nearest: tuple[float, Box] | None = None
    for arrangements in _arrangements(view, options):
        tries = [_tried(Renderer(view, options, each), make, room) for each in arrangements]
        # The usual direction comes first, and stays unless another is clearly better.
        points, box, pictures = max(tries, key=lambda t: t[0] * (1.1 if _is_usual(t, tries) else 1))
        if points >= SMALLEST_TEXT:
            return [replace(each, scale=_scale(room, each)) for each in pictures]
        nearest = (points, box) if not nearest or points > nearest[0] else nearest
    assert nearest
    points, box = nearest
    needed = room.scale(box.width, box.height) * SMALLEST_TEXT / points
    raise IndepError(
        f"this figure does not fit a room {room}: its text would be at most "
        f"{math.floor(10 * points) / 10} pt, and {SMALLEST_TEXT} pt needs a room at least "
        f"{Room(box.width * needed, box.height * needed)}; give it more room, or draw a part of it"
    )


Attempt = tuple[float, Box, list[Picture]]  # the size of the smallest text, and the canvas


def _is_usual(attempt: Attempt, among: list[Attempt]) -> bool:
    return attempt is among[0] and attempt[0] >= SMALLEST_TEXT


def _scale(room: Room, picture: Picture) -> float:
    """Rounded down, so that no writer's rounding passes the room."""
    return math.floor(1000 * room.scale(picture.width + 0.2, picture.height + 0.2)) / 1000


def _tried(renderer: Renderer, make: Callable[[Renderer], list[Picture]], room: Room) -> Attempt:
    for layout, _ in renderer.placed.values():
        # If even the bare nodes are too small, routing the edges would be wasted.
        sizes = (style(form.look).size for form in layout.forms.values() if form.label)
        points = min(sizes, default=math.inf) * room.scale(layout.box.width, layout.box.height)
        if points < 0.7 * SMALLEST_TEXT:
            return points, layout.box, []
    pictures = make(renderer)
    first = pictures[0]
    points = min(map(smallest_text, pictures)) * _scale(room, first)
    return points, Box(0, 0, first.width, first.height), pictures


def _arrangements(view: View, options: Options) -> Iterator[list[Arrangement]]:
    """Groups of alternatives, each more of a change than the last."""
    scenes = [panel for panel in view.panels if isinstance(panel, Scene)]
    free = options.direction is None and not any(scene.graph.drawing.rows for scene in scenes)
    # By default time goes to the right, and all else down.
    turned = "down" if any(times.cells(Diagram(s.graph)) for s in scenes[:1]) else "right"
    directions = [None, turned] if free else [options.direction]
    yield [Arrangement(direction) for direction in directions]
    yield [Arrangement(direction, compact=True) for direction in directions]
    can_crop = not options.whole and any(s.focus and len(s.graph.nodes) > CROPS[-1] for s in scenes)
    most = max((len(scene.graph.nodes) for scene in scenes), default=0)
    if not can_crop and not CROPS[-1] < most <= MOST_REARRANGED:
        return
    can_fold = free and any(scene.bands for scene in scenes)
    for crop in CROPS if can_crop else [None]:
        if crop:
            yield [Arrangement(direction, True, crop) for direction in directions]
        if can_fold:
            yield [Arrangement(None, True, crop, k, folded=True) for k in PER_ROW]
        if crop in (None, CROPS[0]) and not any(scene.graph.drawing.rows for scene in scenes):
            for k in PER_ROW:
                yield [Arrangement(direction, True, crop, k) for direction in directions]
