"""From a view to its pictures: crop the graph, lay it out once, and compose each scene on it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import NamedTuple

from indep.core import words
from indep.core.graph import Edge, Graph, Node
from indep.core.phrases import Phrase, Text, join, names
from indep.core.progress import track
from indep.figures import focus, lettering, panels
from indep.figures.compose import Overrides, compose
from indep.figures.geometry import Point
from indep.figures.layout.layout import Layout
from indep.figures.layout.ranks import QUICK_ABOVE
from indep.figures.marks import Picture, bounds
from indep.figures.panels import Panel
from indep.figures.room import SCREEN, Room
from indep.figures.scene import FEW, Chart, Note, Scene, Step, View, labelled, note

WORTH_TURNING = 1.25  # how much larger a figure must show on a screen, to leave the usual way
MERGED_FROM = 4  # equal notes on a trail


@dataclass(frozen=True)
class Options:
    """What the user asked for. `title` and `caption`, if not None, replace the view's own."""

    overrides: Overrides = field(default_factory=Overrides)
    title: Text | None = None
    caption: Text | None = None
    direction: str | None = None
    pinned: Mapping[Node, Point] = field(default_factory=dict)
    whole: bool = False
    room: Room | None = None


class Arrangement(NamedTuple):
    """One way to fit a room. A question's graph is cropped to at most `crop` nodes.

    `per_row` limits the nodes in a layer or, if `folded`, in a row of the trail.
    If `brief`, a caption does not spell out the trail that is drawn.
    """

    direction: str | None = None
    compact: bool = False
    crop: int | None = None
    per_row: int | None = None
    folded: bool = False
    brief: bool = False


class Placed(NamedTuple):
    """A layout, and the line that says what it leaves out."""

    layout: Layout
    footnote: Text


class Renderer:
    def __init__(self, view: View, options: Options, arrangement: Arrangement):
        self.view, self.options, self.arrangement = view, options, arrangement
        self.format = panels.Format.within(options.room, arrangement.compact)
        scenes = [panel for panel in view.panels if isinstance(panel, Scene)]
        self.graph = view.shared or (scenes[0].graph if scenes else Graph())
        self.shared = self._lay_out(view.shared, scenes) if view.shared and scenes else None
        self.placed = {id(s): self.shared or self._lay_out(s.graph, [s]) for s in scenes}

    def _lay_out(self, graph: Graph, scenes: Sequence[Scene]) -> Placed:
        view, arrangement, shown = self.view, self.arrangement, graph
        footnote: Text = ""
        marked = [(node, look) for scene in scenes for node, look in scene.looks.items()]
        lists = [scene.focus for scene in scenes if scene.focus is not None]
        if lists and not self.options.whole:
            important = [node for rank in zip_longest(*lists) for node in rank if node is not None]
            given = [node for node, look in marked if "given" in look]
            shown = focus.cropped(graph, important, given, arrangement.crop)
            footnote = focus.left_out(graph, shown, important + given)
        focus.refuse_if_huge(len(shown.nodes), shown._wiring.edge_count)
        extra_edges = [edge for edge in view.extra_edges if edge[0] in shown and edge[2] in shown]
        extra_edges += dict.fromkeys(edge for scene in scenes for edge in _bridges(scene, shown))
        lay_out = partial(
            Layout,
            shown,
            extra_edges,
            spread=view.spread,
            compact=arrangement.compact,
            never_dots={node for node, look in marked if "asked" in look or "given" in look},
            pinned=self.options.pinned,
            width=self.format.line if arrangement.compact else math.inf,
        )
        trail = _main_trail(scenes, shown)
        layout = lay_out(
            direction=arrangement.direction,
            trail=trail if arrangement.folded else (),
            per_row=arrangement.per_row,
        )
        free = not (arrangement.direction or self.options.room or layout.diagram.rows)
        if free and layout.is_layered and _on_screen(layout) < 1 and len(shown.edges) < QUICK_ABOVE:
            others = [partial(lay_out, direction="right")]
            others += (partial(lay_out, trail=trail, per_row=k) for k in (6, 4) if trail)
            for other in (make() for make in others if _on_screen(layout) < 1):
                if _on_screen(other) > WORTH_TURNING * _on_screen(layout):
                    layout = other
        return Placed(layout, footnote)

    def _panel(self, panel: Scene | Chart, revealed: int | None = None) -> Panel:
        """Of a scene's steps, only the first few may be `revealed`."""
        if isinstance(panel, Chart):
            title, caption = (labelled(self.graph, t) for t in (panel.title, panel.caption))
            return Panel(panel.marks, title, caption)
        layout, footnote = self.shared or self.placed[id(panel)]
        bridges = _bridges(panel, layout.graph)
        counts = {edge: note(words.count(n, "more node"), "aside") for edge, n in bridges.items()}
        briefly = panel.briefly if self.arrangement.brief else {}
        worded = replace(panel, caption=briefly.get(panel.caption, panel.caption))
        scene = replace(
            _merged(worded, layout.graph, self.arrangement.compact),
            extra=[*panel.extra, *bridges],
            edge_looks=panel.edge_looks | dict.fromkeys(bridges, ("omitted",)),
            edge_notes=panel.edge_notes | counts,
            steps=self._steps(panel),
        )
        if revealed is not None:
            step = scene.steps[revealed - 1]
            scene = replace(scene, title=step.title, caption=step.caption)
        marks = compose(scene, layout, self.options.overrides, revealed)
        title, caption = (labelled(scene.graph, text) for text in (scene.title, scene.caption))
        return Panel(marks, title, caption, "" if self.shared else footnote, scene.caption_look)

    def _steps(self, scene: Scene) -> list[Step]:
        shown = (self.shared or self.placed[id(scene)]).layout.graph
        return [step for step in scene.steps if all(node in shown for node in step.nodes)]

    @cached_property
    def _panels(self) -> list[Panel]:
        scenes = self.view.panels
        return [self._panel(panel) for panel in track(scenes, "panels", len(scenes))]

    def _worded(self, panel: Panel) -> Panel:
        """A whole picture under the view's words or the user's. The footnote stays in any case."""
        view, title, caption = self.view, self.options.title, self.options.caption
        own = join("\n", filter(None, [panel.caption, labelled(self.graph, view.caption)]))
        return panel._replace(
            title=(panel.title or labelled(self.graph, view.title)) if title is None else title,
            caption=own if caption is None else caption,
            footnote=self.shared.footnote if self.shared else panel.footnote,
            legend=[(style, labelled(self.graph, text)) for style, text in view.legend.items()],
        )

    def _pictures(self, parts: Sequence[Panel], heading: str = "heading") -> list[Picture]:
        worded = list(map(self._worded, parts))
        return panels.pictures(worded, self.view.description, heading, self.format)

    def frames(self) -> list[Picture]:
        """A sequence's panels; a card's, one more each time; or a scene's steps."""
        view = self.view
        if view.sequence:
            return self._pictures(self._panels)
        if view.one_by_one:
            return self._sheets(self._panels, range(1, len(view.panels) + 1))
        return self._pictures(self._step_panels())

    def _step_panels(self) -> list[Panel]:
        (scene,) = self.view.panels
        assert isinstance(scene, Scene)
        steps = [self._panel(scene, k) for k in range(1, len(self._steps(scene)) + 1)]
        return [*steps, *self._panels]

    def sheet(self) -> list[Picture]:
        if len(self.view.panels) == 1:
            return self._pictures(self._panels)
        return self._sheets(self._panels, [len(self.view.panels)])

    def sheet_of_steps(self) -> list[Picture]:
        steps = self._step_panels()
        return self._sheets(steps, [len(steps)])

    def _sheets(self, parts: Sequence[Panel], counts: Sequence[int]) -> list[Picture]:
        """The panels side by side, of which each picture shows so many."""
        view, room = self.view, self.options.room
        one_layout = bool(self.shared) or len(view.panels) == 1
        aligned = one_layout and all(isinstance(panel, Scene) for panel in view.panels)
        arrange = partial(panels.sheet, parts, aligned=aligned, format=self.format)
        cells = arrange(columns=view.columns)
        if room and (view.columns is None or self.arrangement.compact):
            # Panels in large type can be scaled further, so their words need not wrap as soon.
            formats = self.format, self.format._replace(line=1.6 * self.format.line)
            counts_across = range(1, min(len(cells), 8) + 1)
            others = (arrange(columns=k, format=f) for f in formats for k in counts_across)
            boxes = ((each, bounds(m for cell in each for m in cell)) for each in (cells, *others))
            cells = max(boxes, key=lambda pair: room.scale(pair[1].width, pair[1].height))[0]
        sheets = [Panel([mark for cell in cells[:count] for mark in cell]) for count in counts]
        return self._pictures(sheets, "banner")

    def picture(self) -> list[Picture]:
        summary = self.view.summary
        return self.sheet() if summary is None else self._pictures([self._panel(summary)])


def _on_screen(layout: Layout) -> float:
    return SCREEN.scale(layout.box.width, layout.box.height)


def _main_trail(scenes: Sequence[Scene], shown: Graph) -> list[Node]:
    """The nodes of the first band in their order, if they are most of what is shown."""
    pairs = [edge[::2] for scene in scenes[:1] for band in scene.bands[:1] for edge in band.edges]
    if len(pairs) < 2:
        return []
    first = [node for node in pairs[0] if node not in pairs[1]]
    trail = [n for n in dict.fromkeys([*first, *(n for pair in pairs for n in pair)]) if n in shown]
    return trail if 3 * len(trail) >= 2 * len(shown.nodes) else []


def _merged(scene: Scene, shown: Graph, compact: bool) -> Scene:
    """The note that is repeated most, said once under the caption."""
    notes = [(node, said) for node, said in scene.notes if isinstance(said, Note) and node in shown]
    counts = Counter(said for _, said in notes if said.look == ("note",))
    for common, count in counts.most_common(1):
        if count >= (2 if compact else MERGED_FROM if scene.bands else len(notes) + 1):
            nodes = [node for node, said in notes if said == common]
            subject: Text = names(nodes, FEW)
            if len(scene.bands) == 1 + sum(band.style == "opening" for band in scene.bands):
                subject = "every junction" if count == len(notes) else "the other junctions"
                subject += " shown" if len(notes) < len(scene.notes) else ""
            line = Phrase(subject, ": ", join(" ", lettering.split(common.text)))
            caption = join("\n", filter(None, [scene.caption, line]))
            return replace(scene, notes=[n for n in scene.notes if n[1] != common], caption=caption)
    return scene


def _bridges(scene: Scene, shown: Graph) -> dict[Edge, int]:
    """For each stretch of a trail that is cut out, an edge across it and how many nodes it has."""
    found: dict[Edge, int] = {}
    for band in scene.bands:
        gap: tuple[Node, int, bool] | None = None
        for k, (u, _, v) in enumerate(band.edges):
            if (u in shown) == (v in shown):
                continue
            inside = u if u in shown else v
            if gap is None:
                gap = inside, k, u in shown
                continue
            (start, first, downward), gap = gap, None
            if start != inside and inside not in shown.neighbors([start]):
                found[(start, "--", inside) if downward else (inside, "--", start)] = k - first
    return found
