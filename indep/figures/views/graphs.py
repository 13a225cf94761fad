"""`build_view`, and the view of a bare graph."""

from collections.abc import Iterable
from functools import singledispatch
from itertools import islice
from typing import TypeVar

from indep.core import arrows, words
from indep.core.graph import KIND_NAMES, Graph, as_graph
from indep.core.phrases import Text
from indep.core.results import Listing, Result
from indep.errors import IndepError
from indep.figures import focus, lettering
from indep.figures.diagram import has_flag
from indep.figures.layout import times
from indep.figures.scene import Scene, View

T = TypeVar("T")

MOST_PANELS = 6
MOST_COUNTED = 1000
# What a file says of its nodes shows in the bare graph. In a question, the question decides.
_FLAGS = {"observed": "given", "adjusted": "given", "exposure": "asked", "outcome": "asked"}


@singledispatch
def build_view(thing: object) -> View:
    if isinstance(thing, Result):
        raise IndepError(f"there is no figure of this kind of result ({type(thing).__name__})")
    graph = as_graph(thing)
    focus.refuse_if_huge(len(graph.nodes), graph._wiring.edge_count)
    edges = "; ".join(arrows.edge_statements(graph.edges[:40]))
    edges += "; …" if len(graph.edges) > 40 else ""
    size = words.count(len(graph.nodes), "node")
    description = f"This is {KIND_NAMES[graph.kind]} of {size}. {edges}"
    title = lettering.written(graph.drawing.options.get("label", ""))
    shown = times.window(graph) if graph.temporal else graph
    return View([graph_scene(shown, title)], description=description)


@build_view.register
def _as_it_is(view: View) -> View:
    return view


def graph_scene(graph: Graph, title: Text = "", caption: Text = "") -> Scene:
    scene = Scene(graph, title, caption)
    for flag, style in _FLAGS.items():
        flagged = (node for node in graph.nodes if has_flag(graph, node, flag))
        scene.mark((node for node in flagged if node not in graph.fixed), style)
    return scene


def first_few(items: Iterable[T]) -> tuple[list[T], str]:
    """The items that get a panel, and words for the rest."""
    rest = items.generate() if isinstance(items, Listing) else iter(items)
    most = min(MOST_PANELS, getattr(items, "limit", None) or MOST_PANELS)
    shown = list(islice(rest, most))
    more = sum(1 for _ in islice(rest, MOST_COUNTED + 1))
    if more > MOST_COUNTED:
        return shown, f"and over {MOST_COUNTED:,} more"
    return shown, words.more(more) if more else ""


def shared_if_small(graph: Graph) -> Graph | None:
    """Panels about different parts of a graph share its layout, unless it is large."""
    return graph if focus.is_small(graph) else None
