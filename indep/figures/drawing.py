"""`draw`: the figure of a graph or of any explained result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Graph, Node
from indep.errors import IndepError, UnknownNameError
from indep.figures import lettering, themes
from indep.figures.compose import Overrides
from indep.figures.figure import Figure
from indep.figures.rendering import Renderer
from indep.figures.scene import Scene
from indep.figures.views import view_of

DIRECTIONS = ("down", "right")
Styles = Mapping[Any, Mapping[str, Any]]


def draw(
    thing: object,
    *,
    title: str | None = None,
    caption: str | None = None,
    theme: str = "light",
    direction: str | None = None,
    positions: Mapping[Node, tuple[float, float]] | None = None,
    node_styles: Styles | None = None,
    edge_styles: Styles | None = None,
    whole: bool = False,
) -> Figure:
    """The figure of a graph, a model or a result, with the reason drawn in.

    `theme` is `light`, `dark` or `print`, and `direction` is `down` or `right`. In `positions`, y
    grows downward and any unit will do. A style maps `line`, `fill`, `text`, `width` or `dash` to
    a value, for a node or for a pair of nodes. On a large graph a question's figure shows only the
    part that matters, unless `whole`.

    >>> from indep import check
    >>> figure = draw(check("D -> G <- I -> S; G -> L", "D _|_ S | L"))
    >>> figure
    <Figure: D and S given L: d-connected>
    >>> "opened by" in figure.svg
    True
    """
    check_options(theme, direction)
    mappings = {"positions": positions, "node_styles": node_styles, "edge_styles": edge_styles}
    for option, value in mappings.items():
        if not isinstance(value, Mapping | None):
            raise IndepError(f"{option} must be a mapping, not a {type(value).__name__}")
    view = view_of(thing)
    view = replace(view, direction=direction or view.direction)
    graphs = [panel.graph for panel in view.panels if isinstance(panel, Scene)]
    customized = positions or node_styles or edge_styles
    known = dict.fromkeys(n for graph in graphs for n in graph.nodes) if customized else {}

    def by_node(given: Mapping[Node, Any] | None) -> dict[Node, Any]:
        given = given or {}
        return dict(zip(resolve(given, known), given.values(), strict=True))

    overrides = Overrides(
        {node: themes.checked(style) for node, style in by_node(node_styles).items()},
        {_pair(e, graphs, known): themes.checked(s) for e, s in (edge_styles or {}).items()},
    )
    texts = (None if text is None else lettering.written(str(text)) for text in (title, caption))
    pinned = {node: _point(node, at) for node, at in by_node(positions).items()}
    renderer = Renderer(view, overrides, *texts, pinned=pinned, whole=whole)
    if view.sequence:
        return Figure(renderer.picture, theme, renderer.frames, renderer.sheet)
    return Figure(renderer.picture, theme)


def check_options(theme: str, direction: str | None = None) -> None:
    """Refuse a wrong word at once, though nothing is drawn until it is needed."""
    themes.palette(theme)
    if direction not in (None, *DIRECTIONS):
        raise UnknownNameError.among(direction, DIRECTIONS, "direction")


def _pair(edge: Any, graphs: list[Graph], known: Mapping[Node, None]) -> frozenset[Node]:
    if not isinstance(edge, tuple) or len(edge) not in (2, 3):
        raise IndepError(f"an edge to style is (u, v) or (u, mark, v), not {edge!r}")
    u, v = resolve([edge[0], edge[-1]], known)
    if not any(u in graph and v in graph.neighbors([u]) for graph in graphs):
        raise IndepError(f"no edge joins {words.name(u)} and {words.name(v)}")
    return frozenset((u, v))


def _point(node: Node, at: Any) -> complex:
    try:
        x, y = map(float, at)
        if abs(x) + abs(y) < 1e100:
            return complex(x, y)
    except (TypeError, ValueError):
        pass
    raise IndepError(f"the position of {words.name(node)} must be two numbers, not {at!r}")
