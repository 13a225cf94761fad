"""The second pass: a scene on a layout becomes marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from indep.core.graph import Edge, Node
from indep.figures import geometry, lettering
from indep.figures.ball import Ball
from indep.figures.geometry import Box, Outline, unit
from indep.figures.layout.layout import Layout
from indep.figures.marks import Mark, Patch, Shape, Stroke, Text, bounds
from indep.figures.scene import Inset, Note, Region, Scene, labelled, note
from indep.figures.space import Space
from indep.figures.themes import Look, Override

CROWDED = 30  # among more edges than this, those that the scene says nothing about are faded
HEADS = {"->": (False, True), "--": (False, False), "<->": (True, True)}


@dataclass(frozen=True)
class Overrides:
    """A user's styles. An edge's is filed under its two nodes."""

    nodes: Mapping[Node, Override] = field(default_factory=dict)
    edges: Mapping[frozenset[Node], Override] = field(default_factory=dict)


class Composition:
    """The marks of one scene. Whatever concerns a node that is not on the layout is left out."""

    def __init__(self, scene: Scene, layout: Layout, overrides: Overrides):
        self.scene, self.layout, self.overrides = scene, layout, overrides
        self.outlines = {n: outline for n, outline in layout.outlines.items() if n in scene.graph}
        self.frames = {
            node: Outline(self.outlines[node].box.grown(7), 5)
            for node in scene.blockers
            if node in self.outlines
        }
        self.owners = {n: outline.grown(1) for n, outline in self.outlines.items()} | self.frames
        self.space = Space(self.owners.values())

    def marks(self) -> list[Mark]:
        """From back to front. What must be in one place takes its room before what can move."""
        bands, edges, nodes = self._bands(), self._edges(), self._nodes()
        for stroke in (*bands, *edges):
            self.space.add_stroke(stroke)
        arrows = Ball(self.scene, self.layout, self.space)
        plates = self._labels_and_plates()
        ball = arrows.marks(self.owners)
        frames = [Shape(outline, ("blocker",)) for outline in self.frames.values()]
        regions = [patch for k in range(len(self.scene.regions)) for patch in self._region(k)]
        return [*regions, *bands, *frames, *nodes, *edges, *plates, *ball, *self._notes()]

    def _shows(self, edge: Edge) -> bool:
        return edge[0] in self.outlines and edge[2] in self.outlines

    def _nodes(self) -> list[Shape]:
        graph, shapes = self.scene.graph, []
        for node, outline in self.outlines.items():
            form = self.layout.forms[node]
            look = form.look + ("latent",) * (node in graph.latent) + self.scene.looks.get(node, ())
            label, name = "" if form.is_solid else form.label, lettering.plain(node)
            override = self.overrides.nodes.get(node, ())
            shapes.append(Shape(outline, look, label, name, graph._wiring.number[node], override))
        return shapes

    def _edges(self) -> list[Stroke]:
        scene, strokes = self.scene, []
        numbered: list[tuple[int | None, Edge]] = [
            *enumerate(scene.graph.edges if scene.edges is None else scene.edges),
            *((None, edge) for edge in scene.extra),
        ]
        numbered = [(index, edge) for index, edge in numbered if self._shows(edge)]
        banded = {frozenset(edge[::2]) for band in scene.bands for edge in band.edges}
        crowded = bool(banded) and len(numbered) > CROWDED
        for index, edge in numbered:
            u, mark, v = edge
            faded = any("faded" in scene.looks.get(node, ()) for node in (u, v))
            faded |= crowded and frozenset((u, v)) not in banded
            look: Look = ("link", *scene.edge_looks.get(edge, ("faded",) * faded))
            ends = self.outlines[u], self.outlines[v]
            curve = geometry.between(self.layout.curve(edge), *(end.grown(0.8) for end in ends))
            override = self.overrides.edges.get(frozenset((u, v)), ())
            strokes.append(Stroke(curve, look, HEADS[mark], ends, index, override))
        return sorted(strokes, key=lambda stroke: "faded" not in stroke.look)

    def _bands(self) -> list[Stroke]:
        """One band to an edge: the first that the scene gives it."""
        strokes: dict[tuple[frozenset[Node], bool], Stroke] = {}
        for edges, style in self.scene.bands:
            for u, mark, v in filter(self._shows, edges):
                ends = self.outlines[u], self.outlines[v]
                stroke = Stroke(self.layout.curve((u, mark, v)), (style,), ends=ends)
                strokes.setdefault((frozenset((u, v)), mark == "<->"), stroke)
        return list(strokes.values())[::-1]

    def _labels_and_plates(self) -> list[Mark]:
        """The labels of dots and squares come first, since a plate goes around them."""
        marks: list[Mark] = []
        beside: dict[Node, Box] = {}
        for node in self.outlines:
            if (form := self.layout.forms[node]).is_solid:
                faded = ("faded",) * ("faded" in self.scene.looks.get(node, ()))
                look = ("symbol",) if "fixed" in form.look else ("symbol", "word")
                marks += (placed := self._beside(node, note(form.label, *look, *faded)))
                beside[node] = bounds(placed)
        for plate, outline in self.layout.plates(beside).items():
            marks += self._plate(outline, lettering.named(plate[-1]))
        return marks

    def _plate(self, outline: Outline, phrase: str) -> list[Mark]:
        """An edge through the corner sends the count along the frame, or else outside it."""
        corners = outline.box.corners
        count = Text(corners[2] - (6 + 11j), phrase, ("symbol", "word"), "right")
        places = (count.moved(-k) for k in range(0, int(outline.box.width - count.box.width), 8))
        inside = next((text for text in places if self.space.is_free(text.box.grown(-2))), None)
        for side in pairwise((*corners, corners[0])):
            self.space.add_line(side, 1)
        frame = Shape(outline, ("plate",))
        if inside is None:
            return [frame, *self.space.place(note(phrase, *count.look), Outline.spot(corners[2]))]
        self.space.add_solid(Outline(inside.box))
        return [frame, inside]

    def _beside(self, node: Node, inset: Inset) -> list[Mark]:
        owner = self.owners[node]
        return self.space.place(
            self._labelled(inset), owner, unit(owner.box.centre - self.layout.centre)
        )

    def _labelled(self, inset: Inset) -> Inset:
        if isinstance(inset, Note):
            return Note(labelled(self.scene.graph, inset.text), inset.look)
        return inset

    def _notes(self) -> list[Mark]:
        marks: list[Mark] = []
        for node, inset in self.scene.notes:
            if node in self.outlines:
                marks += self._beside(node, inset)
        for edge, inset in self.scene.edge_notes.items():
            if self._shows(edge):
                middle, _ = geometry.along(self.layout.curve(edge), 0.5)
                marks += self.space.place(self._labelled(inset), Outline.spot(middle))
        return marks

    def _region(self, k: int) -> list[Patch]:
        """One round patch if it takes in no other node; otherwise one for each node and edge."""
        region = self.scene.regions[k]
        members = {node: self.outlines[node] for node in region.nodes if node in self.outlines}
        if not members:
            return []
        if region.style == "reached":
            return [_patch(list(members.values()), 7, region)]
        pad = 11 if region.style.endswith("side") else 6 + 4 * self._depth(k)
        whole = _patch(list(members.values()), pad, region)
        strangers = [outline for node, outline in self.outlines.items() if node not in members]
        if not any(_covers(whole, outline) for outline in strangers):
            return [whole]
        edges = self.scene.graph.edges if self.scene.edges is None else self.scene.edges
        inner = [e for e in (*edges, *self.scene.extra) if e[0] in members and e[2] in members]
        links = [
            pair for e in inner for pair in pairwise(geometry.flatten(self.layout.curve(e), 6))
        ]
        return [_patch([outline], pad, region) for outline in members.values()] + [
            Patch(link, 13, (region.style,)) for link in links
        ]

    def _depth(self, k: int) -> int:
        """Regions that share a node differ in size, so that each keeps a visible rim."""
        nodes = set(self.scene.regions[k].nodes)
        return sum(not nodes.isdisjoint(other.nodes) for other in self.scene.regions[:k]) % 3


def _patch(outlines: list[Outline], pad: float, region: Region) -> Patch:
    radius = min(outline.radius for outline in outlines)
    corners = (point for o in outlines for point in o.box.grown(-radius).corners)
    return Patch(geometry.hull(corners), radius + pad, (region.style,))


def _covers(patch: Patch, outline: Outline) -> bool:
    sides = list(pairwise((*patch.corners, patch.corners[0])))
    centre = outline.box.centre
    inside = len(sides) > 2 and all(geometry.cross(b - a, centre - a) > 0 for a, b in sides)
    reach = patch.radius + outline.radius
    return inside or any(outline.core.gap_to_line(a, b) < reach for a, b in sides)


def compose(scene: Scene, layout: Layout, overrides: Overrides) -> list[Mark]:
    return Composition(scene, layout, overrides).marks()
