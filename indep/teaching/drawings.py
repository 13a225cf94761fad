"""The figures of a sheet. The words are on the sheet already, so a figure has none of its own."""

from dataclasses import replace
from typing import NamedTuple

from indep.core.graph import Graph
from indep.core.phrases import Text
from indep.figures import Figure, draw
from indep.figures.diagram import Diagram, own_direction
from indep.figures.layout import times
from indep.figures.scene import Scene, View, note
from indep.figures.views import view_of
from indep.teaching.problems import NodeCounts, Problem

SPREAD = 1.1  # leaves an arrow between two framed nodes long enough to see
WIDEST = 620  # points; a page would shrink a wider graph too far, so it is turned if that helps


class Panel(NamedTuple):
    figure: Figure
    caption: Text


class Drawings:
    """The figures about one graph, which all have its direction."""

    def __init__(self, graph: Graph, theme: str):
        usual, turned = ("right", "down") if times.cells(Diagram(graph)) else ("down", "right")
        self.graph, self.theme, self.direction = graph, theme, own_direction(graph) or usual
        if (width := self.plain(graph).picture.width) > WIDEST and not own_direction(graph):
            self.direction = turned
            if self.plain(graph).picture.width >= width:
                self.direction = usual

    def _figure(self, view: View) -> Figure:
        view = replace(view, spread=SPREAD)
        return draw(view, title="", caption="", theme=self.theme, direction=self.direction)

    def plain(self, graph: Graph) -> Figure:
        """A graph with no node marked, laid out like the sheet's own."""
        return self._figure(replace(view_of(graph), panels=[Scene(graph)], shared=self.graph))

    def solved(self, problem: Problem) -> list[Panel]:
        """Each panel is a figure of its own, so that a narrow page can put one below another."""
        if isinstance(found := problem.solved, NodeCounts):
            notes = [(node, note(f"{count:,}")) for node, count in found.counts.items()]
            view = View([Scene(found.graph, notes=list(notes))])
        else:
            view = view_of(found)
        panels = (
            view.panels[-1:] if view.sequence or problem.topic == "moralization" else view.panels
        )
        return [
            Panel(
                self._figure(replace(view, panels=[panel], sequence=False, summary=None)),
                (panel.title or panel.caption) if len(panels) > 1 else "",
            )
            for panel in panels
        ]
