"""Commands that describe, convert or compare whole graphs."""

from argparse import Namespace
from typing import Any

import indep
from indep.cli.command import (
    AS_MODEL,
    GRAPH,
    LATEX,
    LIMIT,
    TABLE,
    TOLERANCE,
    Output,
    argument,
    command,
    node_option,
    switch,
)
from indep.cli.inputs import limited, load_graph, load_model, load_source, nodes
from indep.core import words
from indep.core.graph import Graph
from indep.errors import IndepError
from indep.structure.statements import PROPERTIES


def _graph_output(graph: Graph) -> Output:
    return Output(str(graph), graph.to_dict(), graph)


def _as_latex(result: Any, args: Namespace) -> object:
    return Output(result.to_latex(), result.to_dict(), result) if args.latex else result


@command(
    "structure",
    GRAPH,
    argument("--property", default="local", choices=PROPERTIES, help="(default: local)"),
    switch("--every", "with minimal, a claim for each minimal separator"),
    node_option("--about", "only the claims about these nodes"),
    LIMIT,
    LATEX,
    example="indep independences student --property minimal",
)
def independences(args: Namespace) -> object:
    """List the local, pairwise, global or minimal independences."""
    graph = load_graph(args.graph)
    about = nodes(graph, args.about) or None
    claims = indep.independences(graph, args.property, every=args.every, about=about)
    return _as_latex(limited(claims, args), args)


@command(
    "structure",
    GRAPH,
    argument("other", metavar="SOURCE", help="a second graph, or with --as-model a model"),
    argument("--property", default="global", choices=PROPERTIES, help="(default: global)"),
    AS_MODEL,
    *TABLE,
    TOLERANCE,
    example='indep markov "A -> B -> C" "A -> B <- C"',
)
def markov(args: Namespace) -> object:
    """Is GRAPH an I-map of SOURCE? If not, which statement fails?"""
    source, options = load_source(args.other, args)
    return indep.check_markov(load_graph(args.graph), source, args.property, **options)


@command(
    "structure",
    GRAPH,
    argument("claim", nargs="?", metavar="CLAIM", help="decide this in its moral ancestral graph"),
    switch("--plain", "print just the moral graph, as arrow text"),
    example="indep moralize student -o moral.svg",
)
def moralize(args: Namespace) -> object:
    """The moral graph, with the child behind each added edge."""
    result = indep.explain_moralization(load_graph(args.graph), args.claim)
    if args.plain:
        if args.claim:
            raise IndepError("--plain prints no verdict, so it can't be used with a claim")
        return _graph_output(result.moral)
    return result


@command("structure", GRAPH, example="indep cliques asia")
def cliques(args: Namespace) -> object:
    """The maximal cliques; of a directed graph, after moralizing."""
    return indep.maximal_cliques(load_graph(args.graph))


@command("structure", GRAPH, LATEX, example="indep factorization student --latex")
def factorization(args: Namespace) -> object:
    """The product of tables or potentials that the graph stands for."""
    return _as_latex(indep.factorization(load_graph(args.graph)), args)


@command(
    "structure",
    GRAPH,
    argument(
        "states",
        nargs="*",
        metavar="STATES",
        help="a number for all nodes, and NODE=N for exceptions (default: the model's own)",
    ),
    example="indep parameters student 2 G=3",
    figure=False,
)
def parameters(args: Namespace) -> object:
    """Count the free parameters of a discrete model on the graph."""
    if args.states:
        graph = load_graph(args.graph)
        states = {}
        for word in sorted(args.states, key=lambda word: "=" in word):
            name, _, number = word.rpartition("=")
            if not number.isdecimal():
                raise IndepError(f"expected a number of states, as in 2 or G=3, not {word!r}")
            states.update(dict.fromkeys(nodes(graph, name) if name else graph.nodes, int(number)))
        counts = indep.parameter_count(graph, states, per_node=True)
    else:
        try:
            model = load_model(args.graph)
        except IndepError as error:
            load_graph(args.graph)  # if it is no graph either, that is the error to show
            raise IndepError(f"{error}; or add the number of states, such as 2") from None
        counts = indep.parameter_count(model, per_node=True)
    total = sum(counts.values())
    rows = words.columns((words.name(node), f"{count:,}") for node, count in counts.items())
    facts = {"total": total, "per_node": {str(node): count for node, count in counts.items()}}
    return Output("\n".join([f"{words.count(total, 'free parameter')}:", *rows]), facts)
