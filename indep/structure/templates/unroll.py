"""A template as a plain graph of its copies."""

from collections.abc import Mapping
from typing import TypeAlias

from indep.core import words
from indep.core.arguments import resolve, whole_number
from indep.core.arrows import Declarations
from indep.core.edges import MARKS
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.errors import IndepError
from indep.structure.templates.copies import Copies, Naming
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.template import TIME, Template, Variable, template_of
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
    size = read_sizes(template, sizes)
    if past and not template.graph.temporal:
        raise IndepError("this graph has no time, and so no past")
    copies = Copies(template, {plate: range(1, size[plate] + 1) for plate in template.plates})
    times = range(1, size[TIME] + 1 if template.graph.temporal else 2)
    found = copies.declarations(copies.places(times), _numbered, shift=times[-1] - template.latest)
    if past:
        add_past(found, copies, times, _numbered)
    return Graph(found)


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


def add_past(found: Declarations, copies: Copies, times: range, naming: Naming) -> None:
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
