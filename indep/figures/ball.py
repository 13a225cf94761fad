"""The ball's way: numbered arrows beside the edges, a U-turn for a bounce, a bar for a stop."""

from collections.abc import Mapping
from dataclasses import replace

from indep.core.graph import Node
from indep.figures import geometry
from indep.figures.geometry import Box, Outline, Point
from indep.figures.layout.layout import Layout
from indep.figures.marks import Mark, Stroke, bounds, moved
from indep.figures.scene import BallMove, Inset, Scene, note
from indep.figures.space import Space

ASIDE = 10


class Ball:
    """Every move takes its room in every frame, so nothing shifts as the sequence goes on.

    The arrows take theirs at once, and the numbers and U-turns when `marks` is called.
    """

    def __init__(self, scene: Scene, layout: Layout, space: Space):
        self.played, self.space = scene.played, space
        self.moves = {
            k: move
            for k, move in enumerate(scene.moves)
            if move.source in layout.graph and move.target in layout.graph
        }
        taken = {(move.source, move.target) for move in self.moves.values()}
        self.strokes: dict[int, list[Stroke]] = {}
        self.sides: dict[int, int] = {}
        for k, move in self.moves.items():
            arrow, self.sides[k] = _arrow(move, layout, space, (move.target, move.source) in taken)
            tip, way = geometry.along(arrow.curve, 1)
            bar = Stroke((tip + way * (2.5 + 6j), tip + way * (2.5 - 6j)), ("stop",))
            self.strokes[k] = [arrow, bar] if move.then == "stop" else [arrow]
            for stroke in self.strokes[k]:
                space.add_stroke(stroke)

    def marks(self, owners: Mapping[Node, Outline]) -> list[Mark]:
        moves, space = self.moves, self.space
        groups: dict[int, list[Mark]] = {k: list(strokes) for k, strokes in self.strokes.items()}
        for k, move in moves.items():
            if move.label:
                groups[k] += space.place_along(
                    note(move.label), self.strokes[k][0].curve, [self.sides[k]]
                )
        for k, move in moves.items():
            if move.then == "bounce":
                _, way = geometry.along(self.strokes[k][0].curve, 1)
                back = next((j for j in moves if j > k and moves[j].source == move.target), k)
                groups[back] += space.place(_u_turn(way), owners[move.target], way * 1j)
        if self.played is None:
            return [mark for group in groups.values() for mark in group]
        return [
            mark if k == self.played - 1 else replace(mark, look=(*mark.look, "earlier"))
            for k, group in groups.items()
            if k < self.played
            for mark in group
        ]


def _arrow(move: BallMove, layout: Layout, space: Space, two_way: bool) -> tuple[Stroke, int]:
    """The arrow and its side. On a two-way edge it keeps right; else it takes the clearer one."""
    curve = layout.curve((move.source, move.mark, move.target))
    start, end = layout.outlines[move.source], layout.outlines[move.target]
    room = 9 if move.then == "stop" else 5
    options = {
        side: geometry.between(
            geometry.beside(curve, ASIDE * side), start.grown(5), end.grown(room)
        )
        for side in ((1,) if two_way else (1, -1))
    }

    def crowding(side: int) -> tuple[int, float]:
        spots = [geometry.along(options[side], share) for share in (0.1, 0.5, 0.9)]
        boxes = [Box.at(point + way * 6j * side, 6, 6) for point, way in spots]
        return sum(not space.is_free(box) for box in boxes), -round(
            abs(spots[1][0] - layout.centre)
        )

    side = min(options, key=crowding)
    return Stroke(options[side], ("ball",), ("", "arrow")), side


def _u_turn(way: Point) -> Inset:
    """A small arrow that sets out in the direction `way` and comes back."""
    points = (-13 + 6j, -9 + 6j, -4 + 6j, 6j, 9 + 6j, 9 - 6j, -6j, -5 - 6j, -10 - 6j, -15 - 6j)
    turn = [Stroke(tuple(point * way for point in points), ("ball",), ("", "arrow"))]
    return lambda _: moved(turn, -bounds(turn).centre)
