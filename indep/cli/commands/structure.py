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
from indep.cli.inputs import limited, load_graph, load_source, nodes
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
