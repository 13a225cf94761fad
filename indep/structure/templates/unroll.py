"""A template as a plain graph of its copies."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, TypeAlias

from indep import limits
from indep.core import words
from indep.core.arguments import resolve, several, whole_number
from indep.core.declarations import Declarations
from indep.core.edges import MARKS
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.indices import split
from indep.errors import IndepError
from indep.structure.templates.copies import (
    Copies,
    Naming,
    TimedName,
    place_order,
    relative_name,
)
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.template import TIME, Template, Variable, askable, template_of
from indep.structure.templates.terms import named_times, read_term
from indep.structure.templates.window import Window

Sizes: TypeAlias = int | Mapping[str, int]


def unroll(g: GraphLike, sizes: Sizes, *, past: bool = False) -> Graph:
    """The plain graph of the copies, which are numbered from 1 in each plate and in time.

    `sizes` is one number, or maps each plate, and `"t"`, to one. The process starts at time 1;
    with `past` it has no start, and `<->` joins the nodes that earlier times connect.

    >>> print(unroll("theta -> x; x [plate=N]", 2))
    theta -> x[1]; theta -> x[2]
    >>> print(unroll("X[t-1] -> X[t]; X[t-1] -> Y[t]", 2, past=True))
    X[1] -> X[2]; X[1] -> Y[2]; X[1] <-> Y[1]
    """
    template = template_of(as_graph(g))
    if past and not template.graph.temporal:
        raise IndepError("this graph has no time, and so no past")
    copies, times = _counted(template, sizes)
    found = copies.declarations(copies.places(times), _numbered, shift=times[-1] - template.latest)
    if past:
        _add_past(found, copies, times, _numbered)
    return Graph(found)


def without_time(g: GraphLike, *parts: Nodes) -> tuple[Any, ...]:
    """The graph and these sets of nodes, with a template in time replaced by its `recent_times`."""
    graph = as_graph(g)
    if not graph.temporal:
        return graph, *parts
    named = [[read_term(askable(graph), node).name for node in several(part)] for part in parts]
    return recent_times(graph, chain(*named)), *named


def earliest_time(graph: Graph) -> int | None:
    """The first of the times that `recent_times` kept, or None for any other graph."""
    return min((split(n).time or 0 for n in graph.nodes if isinstance(n, TimedName)), default=None)


def recent_times(graph: Graph, nodes: Iterable[Node]) -> Graph:
    """A plain graph with these nodes of a template, under their own names, and the times before.

    `<->` stands for all earlier times, so whatever is asked about its nodes has the answer that it
    has in the template. It goes back far enough to hold the covariates that a question can need:
    one lag, or one for each series where a trail can't be blocked at its first step.
    """
    template = askable(graph)
    if template.plates:
        raise IndepError("this takes no template with both plates and time; unroll it first")
    terms = [read_term(template, node) for node in nodes]
    if many := [term.name for term in terms if not term.single]:
        raise IndepError(f"{words.name(many[0])} means many times; name each one, as in X[t-1]")
    copies, named = Copies(template, {}), named_times([terms])
    steps = len(copies.series) + 1 if graph.latent or "<->" in graph._marks else 1
    times = range(named.start - steps * template.longest_lag, named.stop)
    found = copies.declarations(copies.places(times))
    _add_past(found, copies, times, relative_name)
    return Graph(found)


def variables_of_copies(template: Template, sizes: Sizes) -> dict[Node, Node]:
    """For each node of `unroll`, the variable that it is a copy of."""
    copies, times = _counted(template, sizes)
    named = ((*copies.copies[k], time) for k, time in copies.places(times))
    return {_numbered(variable, index, time): variable.name for variable, index, time in named}


def one_step(template: Template) -> Graph:
    """A graph, with plates, that has each family or clique whose latest time is t."""
    copies = Copies(template, dict.fromkeys(template.plates, (1,)))
    if template.graph.kind == "undirected":
        places = copies.places(range(-template.longest_lag, template.longest_lag + 1))
    else:
        earlier = {(u, -link.lag) for u, _, link in copies.joins if link.lag}
        places = sorted([*copies.places([0]), *earlier], key=place_order)
    found = copies.declarations(places, lambda v, _, time: relative_name(v, (), time), _always)
    for (k, _), node in zip(places, found.nodes, strict=True):
        if plates := copies.copies[k][0].plates:
            found.attributes.setdefault(node, {})["plate"] = ",".join(plates)
    # A constant that depends on a series has it once among its parents, for all its times.
    now = {n for (_, time), n in zip(places, found.nodes, strict=True) if not time}
    timed = {n for (_, time), n in zip(places, found.nodes, strict=True) if time is not None}
    found.edges = [e for e in found.edges if e[1] != "->" or e[0] in now or e[2] in timed]
    return Graph(found)


def _always(copy: int, time: int | None) -> bool:
    return True


def _counted(template: Template, sizes: Sizes) -> tuple[Copies, range]:
    size = read_sizes(template, sizes)
    limits.UNROLLED_SIZE.check(template.size(size, size.get(TIME, 1)), "give smaller sizes")
    copies = Copies(template, {plate: range(1, size[plate] + 1) for plate in template.plates})
    return copies, range(1, size[TIME] + 1 if template.graph.temporal else 2)


def _numbered(variable: Variable, index: tuple[int, ...], time: int | None) -> Node:
    return variable.copy_name(index if time is None else (*index, time))


def read_sizes(template: Template, sizes: Sizes, *, every: bool = True) -> dict[str, int]:
    """The size of `every` plate and of time, or of those that are given."""
    axes = template.axes
    if not isinstance(sizes, Mapping):
        return dict.fromkeys(axes, whole_number(sizes, "the size", 1))
    # A plate that is labelled `n = 1, ..., N` also goes by N.
    last_words = [axis.strip("$ ").rpartition(" ")[2] for axis in axes]
    spelled = {
        w: axis for w, axis in zip(last_words, axes, strict=True) if last_words.count(w) == 1
    }
    spelled |= {axis: axis for axis in axes}
    found: dict[str, int] = {}
    for key, size in sizes.items():
        axis = spelled[str(resolve([key], spelled, "plate")[0])]
        if axis in found:
            raise IndepError(f"two sizes are given for {words.name(axis)}")
        found[axis] = whole_number(size, f"the size of {words.name(key)}", 1)
    if every and (missing := [axis for axis in axes if axis not in found]):
        raise IndepError(f"no size is given for {words.names(missing, 8)}")
    return found


def _add_past(found: Declarations, copies: Copies, times: range, naming: Naming) -> None:
    """Add the edges with which the graph of these times has the template's independences."""
    template = copies.template
    if template.looks_ahead:
        raise IndepError(
            "no edges can stand for the times that are left out, because later times matter too: "
            "the template has -- edges, a selected series, or a constant that depends on a series"
        )
    if functions := [v.name for v in template.order if v.timed and v in template.functions]:
        raise IndepError(
            "no edges can stand for the times that are left out, because whether "
            f"{words.name(functions[0])} is known there depends on what is given"
        )
    window = Window(copies, times, Evidence(copies, []).past(), None)
    names = [naming(*copies.copies[k], time) for k, time in window.places]
    for a, ends in window.returns[0].items():
        for b in sorted(ends):
            if b >> 1 not in window.always_known and (b > a or b not in window.returns[0]):
                found.edges.append((names[a >> 1], MARKS[a & 1, b & 1], names[b >> 1]))
