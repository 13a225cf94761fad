"""From a view to its pictures: cut the graph, lay it out once, and compose each scene on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

from indep.core import words
from indep.core.graph import Edge, Graph, Node
from indep.core.phrases import Text, join
from indep.core.progress import track
from indep.figures import focus, panels
from indep.figures.compose import Overrides, compose
from indep.figures.geometry import Point
from indep.figures.layout.layout import Layout
from indep.figures.marks import Picture
from indep.figures.panels import Panel
from indep.figures.scene import Chart, Scene, View, labelled, note


class Renderer:
    """`title` and `caption`, if not None, replace the view's own."""

    def __init__(
        self,
        view: View,
        overrides: Overrides,
        title: Text | None,
        caption: Text | None,
        *,
        pinned: Mapping[Node, Point],
        whole: bool,
    ):
        self.view, self.overrides, self.title, self.caption = view, overrides, title, caption
        self.pinned, self.whole = pinned, whole
        scenes = [panel for panel in view.panels if isinstance(panel, Scene)]
        self.graph = view.shared or (scenes[0].graph if scenes else Graph())
        self.shared = self._lay_out(view.shared, scenes) if view.shared and scenes else None
        self.own = {} if self.shared else {id(s): self._lay_out(s.graph, [s]) for s in scenes}

    def _lay_out(self, graph: Graph, scenes: Sequence[Scene]) -> tuple[Layout, Text]:
        """The layout of these scenes, and the line that says what it leaves out."""
        view, shown = self.view, graph
        footnote: Text = ""
        lists = [scene.focus for scene in scenes if scene.focus is not None]
        if lists and not self.whole:
            important = [node for rank in zip_longest(*lists) for node in rank if node is not None]
            given = [n for scene in scenes for n, look in scene.looks.items() if "given" in look]
            shown = focus.focus(graph, important, given)
            footnote = focus.left_out(graph, shown, important + given)
        focus.refuse_if_huge(len(shown.nodes), shown._wiring.edge_count)
        extra_edges = [edge for edge in view.extra_edges if edge[0] in shown and edge[2] in shown]
        extra_edges += dict.fromkeys(edge for scene in scenes for edge in _bridges(scene, shown))
        in_question = {
            node
            for scene in scenes
            for node, look in scene.looks.items()
            if "asked" in look or "given" in look
        }
        layout = Layout(
            shown,
            extra_edges,
            right=view.direction == "right",
            spread=view.spread,
            never_dots=in_question,
            pinned=self.pinned,
        )
        return layout, footnote

    def _panel(self, panel: Scene | Chart) -> Panel:
        if isinstance(panel, Chart):
            return Panel(
                panel.marks, *(labelled(self.graph, t) for t in (panel.title, panel.caption))
            )
        layout, footnote = self.shared or self.own[id(panel)]
        bridges = _bridges(panel, layout.graph)
        counts = {edge: note(words.count(n, "more node"), "aside") for edge, n in bridges.items()}
        scene = replace(
            panel,
            extra=[*panel.extra, *bridges],
            edge_looks=panel.edge_looks | dict.fromkeys(bridges, ("omitted",)),
            edge_notes=panel.edge_notes | counts,
        )
        marks = compose(scene, layout, self.overrides)
        title, caption = (labelled(scene.graph, text) for text in (scene.title, scene.caption))
        return Panel(marks, title, caption, "" if self.shared else footnote)

    @cached_property
    def _panels(self) -> list[Panel]:
        scenes = self.view.panels
        return [self._panel(panel) for panel in track(scenes, "panels", len(scenes))]

    def _worded(self, panel: Panel) -> Panel:
        """A whole picture under the view's words or the user's. The footnote stays in any case."""
        own = join("\n", filter(None, [panel.caption, labelled(self.graph, self.view.caption)]))
        return Panel(
            panel.marks,
            (panel.title or labelled(self.graph, self.view.title))
            if self.title is None
            else self.title,
            own if self.caption is None else self.caption,
            self.shared[1] if self.shared else panel.footnote,
        )

    def frames(self) -> list[Picture]:
        return panels.pictures(list(map(self._worded, self._panels)), self.view.description)

    def sheet(self) -> Picture:
        view = self.view
        if len(view.panels) == 1:
            return self.frames()[0]
        aligned = bool(self.shared) and all(isinstance(panel, Scene) for panel in view.panels)
        marks = panels.sheet(self._panels, aligned=aligned, columns=view.columns)
        return panels.pictures([self._worded(Panel(marks))], view.description, "banner")[0]

    def picture(self) -> Picture:
        if self.view.summary is None:
            return self.sheet()
        summary = self._worded(self._panel(self.view.summary))
        return panels.pictures([summary], self.view.description)[0]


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
