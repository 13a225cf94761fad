"""A scene on a layout becomes marks."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from indep.core.edges import identity
from indep.core.graph import Edge, Node
from indep.core.phrases import join
from indep.figures import diagram, geometry, lettering
from indep.figures.ball import Ball
from indep.figures.geometry import Box, Curve, Outline, unit
from indep.figures.layout import plates
from indep.figures.layout.layout import Layout
from indep.figures.marks import Head, Mark, Patch, Shape, Stroke, Text, bounds
from indep.figures.scene import Inset, Note, Region, Scene, labelled, note
from indep.figures.space import Space
from indep.figures.themes import Look, Override

CROWDED = 30  # among more edges than this, those that the scene says nothing about are faded
_HEADS: dict[str, Head] = {"-": "", "<": "arrow", ">": "arrow", "o": "circle"}


@dataclass(frozen=True)
class Overrides:
    """A user's styles. An edge's is filed under its two nodes."""

    nodes: Mapping[Node, Override] = field(default_factory=dict)
    edges: Mapping[frozenset[Node], Override] = field(default_factory=dict)


class Composition:
    """The marks of one scene. Whatever concerns a node that is not laid out is left out.

    What the steps have not yet revealed takes its room all the same, so nothing shifts later.
    """

    def __init__(self, scene: Scene, layout: Layout, overrides: Overrides, revealed: int | None):
        self.scene, self.layout, self.overrides = scene, layout, overrides
        self.outlines = {
            node: outline
            for node, outline in layout.outlines.items()
            if node in scene.graph or node not in layout.graph
        }
        self.frames = {
            node: Outline(self.outlines[node].box.grown(6 if self.outlines[node].is_circle else 8))
            for node in scene.blockers
            if node in self.outlines
        }
        self.owners = {n: outline.grown(1) for n, outline in self.outlines.items()} | self.frames
        self.space = Space(self.owners.values(), layout.width)
        self.steps = None if revealed is None else scene.steps[:revealed]
        self.curves = self._curves()

    def _reveals(self, node: Node) -> bool:
        return self.steps is None or any(node in step.nodes for step in self.steps)

    def marks(self) -> list[Mark]:
        """From back to front. What must be in one place takes its room before what can move."""
        bands, edges, nodes = self._bands(), self._edges(), self._nodes()
        for stroke in (*bands.values(), *edges):
            self.space.add_stroke(stroke)
        if self.steps is not None:
            reached = {identity(edge) for step in self.steps for edge in step.edges}
            bands = {edge: band for edge, band in bands.items() if edge in reached}
        arrows = Ball(self.scene, self.layout, self.space)
        labels = self._labels_and_plates() + self._edge_labels()
        ball = arrows.marks(self.owners)
        frames = [
            Shape(outline, ("blocker",), chamfer=_chamfer(outline, self.outlines[node]))
            for node, outline in self.frames.items()
            if self._reveals(node)
        ]
        regions = [patch for k in range(len(self.scene.regions)) for patch in self._region(k)]
        behind: list[Mark] = [*regions, *reversed(bands.values())]
        return [*behind, *frames, *nodes, *edges, *labels, *ball, *self._notes()]

    def _shows(self, edge: Edge) -> bool:
        return edge[0] in self.outlines and edge[2] in self.outlines

    def _curves(self) -> dict[Edge, Curve]:
        """Every edge that is shown. No two lie on one another."""
        scene, found = self.scene, {}
        own = scene.graph.edges if scene.edges is None else scene.edges
        taken: set[frozenset[complex]] = set()
        for edge in filter(self._shows, (*own, *self.layout.diagram.decorations, *scene.extra)):
            if edge not in found:
                curve = self.layout.curve(edge)
                found[edge] = self.layout.curve(edge, True) if frozenset(curve) in taken else curve
                taken.add(frozenset(found[edge]))
        return found

    def _nodes(self) -> list[Shape]:
        graph, shapes = self.scene.graph, []
        for node, outline in self.outlines.items():
            form = self.layout.forms[node]
            if "ellipsis" in form.look:
                shapes += self._ellipsis(node)
                continue
            roles = (("latent", graph.latent), ("selected", graph.selected))
            look = (*form.look, *(role for role, nodes in roles if node in nodes))
            look += self.scene.looks.get(node, ())
            own = dict(diagram.paint(diagram.attributes(graph, node), of_edge=False))
            if self.scene.focus is not None and "given" in look:  # the grey is part of the answer
                own.pop("fill", None)
            override = (*own.items(), *self.overrides.nodes.get(node, ()))
            label, index = () if form.is_solid else form.label, graph._wiring.number.get(node)
            shapes.append(Shape(outline, look, label, lettering.plain(node), index, override))
            if node in graph.deterministic and not form.is_solid:
                ring = ("ring", "faded") if "faded" in look else ("ring",)
                shapes.append(
                    Shape(Outline(outline.box.grown(-4), max(outline.radius - 4, 0)), ring)
                )
        return shapes

    def _ellipsis(self, node: Node) -> list[Shape]:
        """Three dots in line with its edges, and an unseen node for those to end at."""
        outline = self.outlines[node]
        ways = [curve[-1] - curve[0] for edge, curve in self.curves.items() if node in edge[::2]]
        across = self.layout.across or (1j if any(abs(w.real) < 1 for w in ways) else 1)
        way = 1 if any(abs(way.imag) < 1 for way in ways) else across
        dots = (Outline.spot(outline.box.centre + 8 * k * way).grown(1.7) for k in (-1, 0, 1))
        unseen = Shape(outline, ("ellipsis",), name=lettering.plain(node))
        return [unseen, *(Shape(dot, ("speck",)) for dot in dots)]

    def _edges(self) -> list[Stroke]:
        scene, strokes = self.scene, []
        own = scene.graph.edges if scene.edges is None else scene.edges
        numbers = {edge: k for k, edge in enumerate(own) if edge in self.curves}
        banded = {frozenset(edge[::2]) for band in scene.bands for edge in band.edges}
        crowded = bool(banded) and len(self.curves) > CROWDED
        for edge, curve in self.curves.items():
            u, mark, v = edge
            faded = any("faded" in scene.looks.get(node, ()) for node in (u, v))
            faded |= crowded and frozenset((u, v)) not in banded
            usual: Look = ("faded",) if faded else ()
            if edge in scene.graph.drawing.edges and not {u, v} & self.layout.diagram.ellipses:
                usual += ("decorative",)
            look = ("link", *scene.edge_looks.get(edge, usual))
            ends = self.outlines[u], self.outlines[v]
            curve = geometry.between(curve, *(end.grown(0.8) for end in ends))
            said = {} if edge in scene.edge_looks else diagram.edge_attributes(scene.graph, edge)
            override = diagram.paint(said, True) + self.overrides.edges.get(frozenset((u, v)), ())
            heads = _HEADS[mark[0]], _HEADS[mark[-1]]
            strokes.append(Stroke(curve, look, heads, ends, numbers.get(edge), override))
        return sorted(strokes, key=lambda stroke: "faded" not in stroke.look)

    def _bands(self) -> dict[Hashable, Stroke]:
        """One band to an edge: the first that the scene gives it."""
        strokes: dict[Hashable, Stroke] = {}
        for edges, style in self.scene.bands:
            for u, mark, v in filter(self._shows, edges):
                ends = self.outlines[u], self.outlines[v]
                stroke = Stroke(self.layout.curve((u, mark, v)), (style,), ends=ends)
                strokes.setdefault(identity((u, mark, v)), stroke)
        return strokes

    def _labels_and_plates(self) -> list[Mark]:
        """The labels of dots and squares come first, since a plate goes around them."""
        marks: list[Mark] = []
        boxes = {node: outline.box for node, outline in self.layout.outlines.items()}
        for node in self.outlines:
            if (form := self.layout.forms[node]).is_solid:
                look: Look = ("symbol",) if "fixed" in form.look else ("symbol", "word")
                look += ("faded",) if "faded" in self.scene.looks.get(node, ()) else ()
                marks += (placed := self._beside(node, note(join("\n", form.label), *look)))
                if any(node in members for members in self.layout.diagram.plates.values()):
                    boxes[node] = Box.union([boxes[node], bounds(placed)])
        frames = plates.frames(self.layout.diagram.plates, boxes)
        for frame in frames:
            for side in pairwise((*frame.box.corners, frame.box.corners[0])):
                self.space.add_line(side, -2)  # its own label comes close
        for frame in frames:
            others = [f.box for f in frames if f is not frame and not f.members >= frame.members]
            marks += [Shape(Outline(frame.box, 8), ("plate",)), *self._plate_label(frame, others)]
        for frame in frames:
            for side in pairwise((*frame.box.corners, frame.box.corners[0])):
                self.space.add_line(side, 1)
        return marks

    def _plate_label(self, frame: plates.Frame, others: list[Box]) -> list[Mark]:
        """In the corner or, if an edge or another plate is there, along the side, or outside."""
        corner, phrase = frame.box.corners[2], plates.label(frame.plate)
        label = Text(corner - (6 + 11j), phrase, plates.LOOK, "right")
        for shift in range(0, int(frame.box.width - label.box.width - 8), 4):
            box = label.moved(-shift).box
            if self.space.is_free(box.grown(-2)) and all(box.gap(other) > 4 for other in others):
                self.space.add_solid(Outline(box))
                return [label.moved(-shift)]
        free = [c for c in frame.box.corners[::-1] if all(Box.at(c, 0, 0).gap(o) for o in others)]
        spot = Outline.spot(corner if corner in free or not free else free[0])
        return self.space.place(note(phrase, *plates.LOOK), spot, unit(corner - frame.box.centre))

    def _edge_labels(self) -> list[Mark]:
        marks: list[Mark] = []
        for edge, curve in self.curves.items():
            text = diagram.edge_label(diagram.edge_attributes(self.scene.graph, edge))
            if text and edge not in self.scene.edge_notes:
                marks += self._along(edge, curve, note(lettering.written(text), "edge label"))
        return marks

    def _along(self, edge: Edge, curve: Curve, inset: Inset) -> list[Mark]:
        u, _, v = edge
        curve = geometry.between(curve, self.outlines[u], self.outlines[v])
        middle, way = geometry.along(curve, 0.5)
        outward = 1 if geometry.cross(way, middle - self.layout.centre - 0.5j) > 0 else -1
        sides, straight = (outward, -outward), len(curve) == 2
        return self.space.place_along(self._labelled(inset), curve, sides, may_interrupt=straight)

    def _beside(self, node: Node, inset: Inset) -> list[Mark]:
        owner = self.owners[node]
        away = unit(owner.box.centre - self.layout.centre)
        return self.space.place(self._labelled(inset), owner, away)

    def _labelled(self, inset: Inset) -> Inset:
        if isinstance(inset, Note):
            return Note(labelled(self.scene.graph, inset.text), inset.look)
        return inset

    def _notes(self) -> list[Mark]:
        marks: list[Mark] = []
        for node, inset in self.scene.notes:
            if node in self.outlines:
                placed = self._beside(node, inset)
                marks += placed if self._reveals(node) else []
        for edge, inset in self.scene.edge_notes.items():
            if self._shows(edge):
                marks += self._along(edge, self.curves.get(edge) or self.layout.curve(edge), inset)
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
        inner = [curve for (u, _, v), curve in self.curves.items() if u in members and v in members]
        links = [pair for curve in inner for pair in pairwise(geometry.flatten(curve, 6))]
        return [_patch([outline], pad, region) for outline in members.values()] + [
            Patch(link, 13, (region.style,)) for link in links
        ]

    def _depth(self, k: int) -> int:
        """Regions that share a node differ in size, so that each keeps a visible rim."""
        nodes = set(self.scene.regions[k].nodes)
        return sum(not nodes.isdisjoint(other.nodes) for other in self.scene.regions[:k]) % 3


def _chamfer(frame: Outline, node: Outline) -> float:
    """A regular octagon around a circle; around a box, as much of a corner as clears it."""
    return 0.29 * frame.box.height if node.is_circle else 9 + 0.5 * node.radius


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


def compose(
    scene: Scene, layout: Layout, overrides: Overrides, revealed: int | None = None
) -> list[Mark]:
    return Composition(scene, layout, overrides, revealed).marks()
