"""Fit a figure into its room, with the least change that keeps its text legible."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from indep.errors import IndepError
from indep.figures.diagram import Diagram
from indep.figures.layout import times
from indep.figures.marks import Picture, smallest_text
from indep.figures.rendering import Arrangement, Options, Renderer
from indep.figures.room import SMALLEST_TEXT, Room
from indep.figures.scene import Scene, View
from indep.figures.themes import style

MOST_REARRANGED = 100  # nodes; no page holds more names than this in narrow layers
PER_ROW = (6, 5, 4, 3, 2)
CROPS = (40, 12, 9, 6, 4)  # the first keeps all that the answer involves
CLEARLY_BETTER = 1.1
HOPELESS = 4  # points
SPARE = 3  # points, for the rounding in a message


class Attempt(NamedTuple):
    """Pictures, and the size that their smallest text has in the room."""

    points: float
    pictures: list[Picture]


def fitted(
    view: View, options: Options, make: Callable[[Renderer], list[Picture]]
) -> list[Picture]:
    """The pictures that `make` gets from the first arrangement in which they are legible."""
    room = options.room
    assert room
    nearest: tuple[float, Renderer] | None = None
    for arrangements in _arrangements(view, options):
        renderers = [Renderer(view, options, each) for each in arrangements]
        tries = [_attempt(renderer, make, room) for renderer in renderers]
        best = max(tries, key=lambda attempt: attempt.points)
        # The usual direction comes first, and stays unless another is clearly better.
        if tries[0].points >= max(SMALLEST_TEXT, best.points / CLEARLY_BETTER):
            best = tries[0]
        if best.points >= SMALLEST_TEXT:
            return [replace(each, scale=_scale(room, each)) for each in best.pictures]
        if not nearest or best.points > nearest[0]:
            nearest = best.points, renderers[tries.index(best)]
    assert nearest
    pictures = make(nearest[1])
    size, first = min(map(smallest_text, pictures)), pictures[0]
    needed = (side * SMALLEST_TEXT / size + SPARE for side in (first.width, first.height))
    side_by_side = view.sequence and len(pictures) < len(view.panels)
    advice = "write its steps as frames of their own" if side_by_side else "draw a part of it"
    raise IndepError(
        f"this figure does not fit a room {room}: its text would be at most "
        f"{math.floor(10 * size * _scale(room, first)) / 10} pt, and {SMALLEST_TEXT} pt needs one "
        f"about {Room(*needed)}; give it more room, or {advice}"
    )


def _scale(room: Room, picture: Picture) -> float:
    """Rounded down, so that no writer's rounding passes the room."""
    return math.floor(1000 * room.scale(picture.width + 0.2, picture.height + 0.2)) / 1000


def _attempt(renderer: Renderer, make: Callable[[Renderer], list[Picture]], room: Room) -> Attempt:
    for layout, _ in renderer.placed.values():
        # If even the bare nodes are far too small, routing the edges would be wasted.
        sizes = (style(form.look).size for form in layout.forms.values() if form.label)
        points = min(sizes, default=math.inf) * room.scale(layout.box.width, layout.box.height)
        if points < HOPELESS:
            return Attempt(points / 2, [])  # with words around them, they would be smaller still
    pictures = make(renderer)
    return Attempt(min(map(smallest_text, pictures)) * _scale(room, pictures[0]), pictures)


def _arrangements(view: View, options: Options) -> Iterator[list[Arrangement]]:
    """Groups of alternatives, each more of a change than the last."""
    scenes = [panel for panel in view.panels if isinstance(panel, Scene)]
    free = options.direction is None and not any(scene.graph.drawing.rows for scene in scenes)
    directions = [None, "turned"] if free else [options.direction]
    if free and any(times.cells(Diagram(scene.graph)) for scene in scenes):
        # Readers expect time to run to the right, even if the figure is then smaller.
        yield from ([Arrangement(way, compact)] for way in directions for compact in (False, True))
    else:
        yield from ([Arrangement(way, compact) for way in directions] for compact in (False, True))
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
        if can_fold and crop in (None, CROPS[0]):
            yield [Arrangement(None, True, crop, k, folded=True, brief=True) for k in PER_ROW]
        if crop in (None, CROPS[0]) and not any(scene.graph.drawing.rows for scene in scenes):
            for k in PER_ROW:
                yield [Arrangement(direction, True, crop, k) for direction in directions]
