"""Commands that turn one kind of file into another."""

import os
from argparse import Namespace

import indep
from indep.cli.command import GRAPH, Output, argument, command
from indep.cli.inputs import load_graph, load_model
from indep.core import words
from indep.errors import IndepError


@command(
    "files and figures",
    GRAPH,
    argument(
        "target", metavar="FILE", help="the file to write, or an extension such as .dot to print"
    ),
    example="indep convert asia asia.dagitty",
    figure=False,
)
def convert(args: Namespace) -> object:
    """Write a graph or a model in the format of FILE's extension.

    The graph alone goes to .dagitty, .dag, .txt, .dot, .gv, .graphml, .csv and .tsv,
    and a model with its numbers to .bif and .uai. Add .gz to pack the file.
    """
    from indep.formats.recognize import extension
    from indep.formats.writing import GRAPH_WRITERS, MODEL_WRITERS, compose

    to_print = args.target in GRAPH_WRITERS | MODEL_WRITERS
    suffix = args.target if to_print else extension(args.target)
    thing = (load_model if suffix in MODEL_WRITERS else load_graph)(args.graph)
    if to_print:
        text = compose(thing, suffix)
        return Output(text.removesuffix("\n"), {"text": text})
    if suffix not in MODEL_WRITERS:
        _spare_the_numbers(args.graph, args.target)
    indep.write(thing, args.target)
    graph = indep.Graph(thing)
    what = "model" if suffix in MODEL_WRITERS else "graph"
    size = f"{words.count(len(graph.nodes), 'node')}, {words.count(len(graph.edges), 'edge')}"
    facts = {
        "file": args.target,
        "wrote": what,
        "nodes": len(graph.nodes),
        "edges": len(graph.edges),
    }
    return Output(f"Wrote the {what} to {words.printable(args.target)}: {size}.", facts)


def _spare_the_numbers(source: str, target: str) -> None:
    """A `.txt` file may hold a model, which its own graph must not replace."""
    if os.path.exists(source) and os.path.exists(target) and os.path.samefile(source, target):
        raise IndepError(f"{target} is the file that was read; give another name")
