"""Commands about the size and shape of a model: its copies, its factors and its parameters."""

from argparse import Namespace
from math import log10

import indep
from indep import limits
from indep.cli.command import GRAPH, LATEX, Output, argument, command, switch
from indep.cli.inputs import load_graph, load_model, nodes
from indep.core import indices, words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.phrases import name
from indep.errors import IndepError

SIZE = argument(
    "--size",
    nargs="+",
    action="extend",
    default=[],
    metavar="NAME=N",
    help="the copies in a plate, as in N=3, or the times, as in t=5; a bare number for the others",
)


def _numbers(said: list[str], what: str) -> list[tuple[str, int]]:
    """Words such as `2` and `G=3` as names and numbers. A bare one is first, with no name."""
    found = []
    for word in sorted(said, key=lambda word: "=" in word):
        key, _, number = word.rpartition("=")
        if not number.strip().isdecimal() or len(number) > limits.COUNT_DIGITS.most:
            raise IndepError(f"expected {what}, not {word!r}")
        found.append((key, int(number)))
    if len(dict(found)) < len(set(found)):
        raise IndepError(f"{' '.join(said)} gives two numbers for one thing")
    return found


def _sizes(graph: Graph, said: list[str]) -> dict[str, int]:
    from indep.structure.templates.template import template_of
    from indep.structure.templates.unroll import read_sizes

    template = template_of(graph)
    if not template.axes:
        raise IndepError("this graph has no plates and no time, so it has no sizes or copies")
    named = dict(_numbers(said, "a size, as in 3 or N=3"))
    others = read_sizes(template, named.pop("")) if "" in named else {}
    return others | read_sizes(template, named, every=False)


@command(
    "structure",
    GRAPH,
    argument("sizes", nargs="*", metavar="SIZE", help="the same as --size"),
    SIZE,
    switch("--past", "join by <-> the nodes that times before the first connect"),
    example="indep unroll topic_model 2 N=3",
)
def unroll(args: Namespace) -> object:
    """The plain graph of a template's copies, which every other command takes.

    Copies and times are numbered from 1. Without --past, the process starts at time 1.
    """
    graph = load_graph(args.graph)
    unrolled = indep.unroll(graph, _sizes(graph, args.sizes + args.size), past=args.past)
    return Output(str(unrolled), unrolled.to_dict(), unrolled)


@command("structure", GRAPH, LATEX, example="indep factorization student --latex")
def factorization(args: Namespace) -> object:
    """The product of tables or potentials that the graph stands for."""
    product = indep.factorization(load_graph(args.graph))
    return Output(product.to_latex(), product.to_dict(), product) if args.latex else product


@command(
    "structure",
    GRAPH,
    argument(
        "states",
        nargs="*",
        metavar="STATES",
        help="a number for all nodes, and NODE=N for exceptions (default: the model's own)",
    ),
    SIZE,
    switch("--separate", "give each copy in a plate, and each time, a table of its own"),
    example="indep parameters student 2 G=3",
    figure=False,
)
def parameters(args: Namespace) -> object:
    """Count the free parameters of a discrete model on the graph."""
    source = load_graph(args.graph) if args.states else _model(args.graph)
    graph = as_graph(source)
    states = _states(graph, args.states) if args.states else None
    sizes = _sizes(graph, args.size) if args.size else None
    shared = not args.separate
    counts = indep.parameter_count(source, states, per_node=True, sizes=sizes, shared=shared)
    total = sum(counts.values())
    limits.COUNT_DIGITS.check(log10(total + 1))
    role = {_variable(graph, n): r for r in ("deterministic", "fixed") for n in getattr(graph, r)}
    rows = [(name(node), f"{count:,}", role.get(node, "")) for node, count in counts.items()]
    facts: dict[str, object] = {"total": total, "per_node": {str(n): k for n, k in counts.items()}}
    title = words.count(total, "free parameter")
    if graph.plates or graph.temporal:
        facts["shared"] = shared
        kinds = {"copies": graph.plates, "times": graph.temporal}
        copies = " and ".join(kind for kind, present in kinds.items() if present)
        title += f", if a node's {copies} {'share one table' if shared else 'each have a table'}"
    said: list[Block] = [Sentence(f"{title}:"), Indent([Table(rows)])]
    return Output(said, facts)


def _model(word: str) -> GraphLike:
    try:
        return load_model(word)
    except IndepError as error:
        load_graph(word)  # if it is no graph either, that is the error to show
        raise IndepError(f"{error}; or add the number of states, such as 2") from None


def _variable(graph: Graph, node: Node) -> Node:
    return indices.split(node).timeless if graph.temporal else node


def _states(graph: Graph, said: list[str]) -> dict[Node, int]:
    states: dict[Node, int] = {}
    for key, number in _numbers(said, "a number of states, as in 2 or G=3"):
        states.update(
            (_variable(graph, n), number) for n in (nodes(graph, key) if key else graph.nodes)
        )
    return states
