"""One drawing that holds the figures of all the answers, as layers to switch on and off."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from indep.core.graph import Graph, Node
from indep.figures import panels
from indep.figures.compose import Overrides, compose
from indep.figures.geometry import unit
from indep.figures.layout.layout import Layout
from indep.figures.marks import Align, Mark, Picture, Shape, Stroke
from indep.figures.scene import Band, Inset, Region, Scene
from indep.figures.space import Space
from indep.figures.views import view_of

SPREAD = 1.2  # every node keeps room for a note, where one figure has notes at only a few
_HEIGHTS = {"reached": -2, "blocked": -1, "opening": -1, "active": -1}  # the graph is at 0


class Layer(NamedTuple):
    """`style` names the look of its marks, or is `note`. `subject` is a node or an edge."""

    style: Any
    subject: Any
    words: tuple[Mark, ...] = ()


class Layers:
    """Numbers the parts of scenes as they come, and then draws each part once."""

    def __init__(self, graph: Graph):
        self.graph = graph
        self._numbers: dict[Layer, int] = {}
        self._notes: dict[Node, dict[int, Inset]] = {}

    def of(self, scene: Scene) -> list[int]:
        """The layers that make up a scene's regions, bands, blockers and notes."""
        styles = {edge: band.style for band in reversed(scene.bands) for edge in band.edges}
        layers = [Layer(style, edge) for edge, style in styles.items()]
        layers += (Layer("blocker", node) for node in scene.blockers)
        layers += (Layer(region.style, node) for region in scene.regions for node in region.nodes)
        found = list(map(self._number, layers))
        for node, inset in scene.notes:
            found.append(self._number(Layer("note", node, tuple(inset("centre")))))
            self._notes.setdefault(node, {})[found[-1]] = inset
        return found

    def _number(self, layer: Layer) -> int:
        return self._numbers.setdefault(layer, len(self._numbers))

    def _draw(self, layer: Layer, stage: Layout) -> list[Mark]:
        scene = Scene(self.graph, edges=())
        if layer.style == "blocker":
            scene.blockers = [layer.subject]
        elif layer.style == "reached":
            scene.regions = [Region([layer.subject], layer.style)]
        else:
            scene.bands = [Band([layer.subject], layer.style)]
        return [mark for mark in compose(scene, stage, Overrides()) if mark.look == (layer.style,)]

    def picture(self, direction: str | None) -> tuple[Picture, list[int | None]]:
        """Everything at once, and for each mark its layer, or None if it always shows."""
        graph, view = self.graph, view_of(self.graph)
        stage = Layout(graph, right=direction == "right", spread=SPREAD, never_dots=graph.nodes)
        drawn = {layer: self._draw(layer, stage) for layer in self._numbers if not layer.words}
        marks: list[tuple[int | None, Mark]] = [
            (None, mark) for mark in compose(Scene(graph), stage, Overrides())
        ]
        marks += ((self._numbers[layer], mark) for layer in drawn for mark in drawn[layer])
        marks.sort(key=lambda each: _HEIGHTS.get(each[1].look[0], 0))
        marks += self._placed_notes(stage, [mark for _, mark in marks], drawn)
        panel = panels.Panel([mark for _, mark in marks])
        (picture,) = panels.pictures([panel], view.description)
        return replace(picture, title="The graph"), [number for number, _ in marks]

    def _placed_notes(
        self, stage: Layout, marks: list[Mark], drawn: dict[Layer, list[Mark]]
    ) -> Iterator[tuple[int, Mark]]:
        """All the notes of a node share one place, so that none jumps when the answer changes."""
        owners = {node: outline.grown(3) for node, outline in stage.outlines.items()}
        for node in owners:
            for frame in drawn.get(Layer("blocker", node), ()):
                assert isinstance(frame, Shape)
                owners[node] = frame.outline
        space = Space(owners.values())
        for mark in marks:
            if isinstance(mark, Stroke):
                space.add_stroke(mark)
        for node in self.graph.ordered(list(self._notes)):
            notes, owner = self._notes[node], owners[node]
            away = unit(owner.box.centre - stage.centre)
            placed = space.place(_overlaid(notes.values()), owner, away)
            numbers = [number for number, inset in notes.items() for _ in inset("centre")]
            yield from zip(numbers, placed, strict=False)
            yield from ((number, leader) for leader in placed[len(numbers) :] for number in notes)


def _overlaid(insets: Iterable[Inset]) -> Inset:
    def marks(align: Align) -> list[Mark]:
        return [mark for inset in insets for mark in inset(align)]

    return marks
