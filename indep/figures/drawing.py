"""`draw`: the figure of a graph or of any explained result."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Graph, Node
from indep.errors import IndepError, UnknownNameError
from indep.figures import diagram, lettering, themes
from indep.figures.compose import Overrides
from indep.figures.figure import Figure
from indep.figures.fitting import fitted
from indep.figures.marks import Picture
from indep.figures.rendering import Arrangement, Options, Renderer
from indep.figures.room import room_of
from indep.figures.scene import Scene, View
from indep.figures.views import view_of

DIRECTIONS = ("down", "right")
Styles = Mapping[Any, Mapping[str, Any]]


class FigureWarning(UserWarning):
    """A graph has an attribute that its figure does not show."""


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
    width: str | None = None,
    height: str | None = None,
) -> Figure:
    """The figure of a graph, a model or a result, with the reason drawn in.

    `theme` is `light`, `dark` or `print`, and `direction` is `down` or `right`. In `positions`, y
    grows downward and any unit will do. A style maps `line`, `fill`, `text`, `width` or `dash` to
    a value, for a node or for a pair of nodes. On a large graph a question's figure shows only the
    part that matters, unless `whole`.

    `width` and `height` are the room that it has, such as `"8.5cm"`; a width may also be `slide`,
    `column` or `two-columns`. It fits with text of at least 7 pt, or else is refused. An attribute
    that it can't show is named in a `FigureWarning`.

    >>> from indep import check
    >>> figure = draw(check("D -> G <- I -> S; G -> L", "D _|_ S | L"))
    >>> figure
    <Figure: D and S given L: d-connected>
    >>> "opened by" in figure.svg
    True
    """
    check_options(theme, direction)
    room = room_of(width, height)
    mappings = {"positions": positions, "node_styles": node_styles, "edge_styles": edge_styles}
    for option, value in mappings.items():
        if not isinstance(value, Mapping | None):
            raise IndepError(f"{option} must be a mapping, not a {type(value).__name__}")
    view = view_of(thing)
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
    top, bottom = (None if t is None else lettering.written(str(t)) for t in (title, caption))
    pinned = {node: _point(node, at) for node, at in by_node(positions).items()}
    distinct = {id(graph): graph for graph in graphs}.values()
    if unused := dict.fromkeys(s for graph in distinct for s in diagram.without_effect(graph)):
        shown, rest = words.first(unused, 8)
        listed = ", ".join(shown) + (f" {words.more(rest)}" if rest else "")
        warnings.warn(f"these have no effect in a figure: {listed}", FigureWarning, stacklevel=2)
    return figure_of(view, Options(overrides, top, bottom, direction, pinned, whole, room), theme)


def figure_of(view: View, options: Options, theme: str) -> Figure:
    scenes = [panel for panel in view.panels if isinstance(panel, Scene)]
    own = diagram.own_direction(scenes[0].graph) if scenes else None
    direction = options.direction or view.direction or own
    options = replace(options, direction=direction)
    if options.room:
        render = partial(fitted, view, options)
    else:  # one layout serves all
        render = partial(_with, Renderer(view, options, Arrangement(direction)))
    has_steps = len(view.panels) == 1 and any(scene.steps for scene in scenes)
    sheet = Renderer.sheet_of_steps if has_steps else Renderer.sheet
    return Figure(
        lambda: render(Renderer.picture)[0],
        theme,
        partial(render, Renderer.frames) if view.sequence or view.one_by_one or has_steps else None,
        (lambda: render(sheet)[0]) if view.sequence or has_steps else None,
        paged=view.sequence,
    )


def _with(renderer: Renderer, make: Callable[[Renderer], list[Picture]]) -> list[Picture]:
    return make(renderer)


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
