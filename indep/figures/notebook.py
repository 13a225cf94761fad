"""What a notebook shows of a graph, a model or a result, without a call to `draw`."""

from indep.core import typeset
from indep.core.graph import Graph
from indep.core.results import Listing, Result
from indep.errors import IndepError
from indep.figures.drawing import figure_of
from indep.figures.rendering import Options
from indep.figures.scene import Scene
from indep.figures.views import view_of

MOST_EDGES = 150  # a larger graph takes seconds to draw, and can't be read in a cell
MOST_ITEMS = 10


def svg(thing: object) -> str | None:
    """None if it has no figure, or none that is quick. The notebook then shows its text."""
    graph = getattr(thing, "graph", thing)
    if not isinstance(thing, Result) and isinstance(graph, Graph) and _is_large(graph):
        return None
    try:
        view = view_of(thing)
        scenes = (panel for panel in view.panels if isinstance(panel, Scene))
        if any(scene.focus is None and _is_large(scene.graph) for scene in scenes):
            return None
        return figure_of(view, Options(), "light").svg
    except IndepError:
        return None


def _is_large(graph: Graph) -> bool:
    return max(len(graph.nodes), graph._wiring.edge_count) > MOST_EDGES


def html(result: Result) -> str | None:
    """A listing's first items, or any other result's figure over its reason."""
    if hasattr(result, "_repr_latex_"):  # a formula, which HTML would hide
        return None
    if isinstance(result, Listing):
        own_limit = "limit" in vars(result) and result.limit
        return typeset.html(result.limited(own_limit or MOST_ITEMS).blocks())
    return f"<div>{svg(result) or ''}{typeset.html(result.blocks())}</div>"
