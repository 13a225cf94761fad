"""Commands that turn one kind of file into another."""

from argparse import Namespace

import indep
from indep.cli.command import GRAPH, Output, argument, command
from indep.cli.inputs import load_graph, load_model
from indep.core import words
from indep.core.blocks import Sentence
from indep.errors import IndepError


@command(
    "files and figures",
    GRAPH,
    argument("file", metavar="FILE", help="the file to write, or - to print it"),
    argument("--to", metavar="EXT", help="the format to print, by its extension, such as mmd"),
    example="indep convert asia asia.dagitty",
    figure=False,
)
def convert(args: Namespace) -> object:
    """Write a graph or a model in the format of FILE's extension.

    The graph alone goes to .dagitty, .dag, .txt, .dot, .gv, .mmd (Mermaid), .graphml, .csv
    and .tsv, and a model with its numbers to .bif and .uai. Add .gz to pack the file.
    """
    from indep.io.formats import WRITTEN, extension
    from indep.io.writing import compose

    if (args.file == "-") != bool(args.to):
        raise IndepError("to print a graph give both - and --to, as in: convert asia - --to mmd")
    suffix = extension(f"file.{args.to}" if args.to else args.file)
    what = "model" if suffix in WRITTEN and WRITTEN[suffix].numbers else "graph"
    thing = (load_model if what == "model" else load_graph)(args.graph)
    if args.to:
        text = compose(thing, suffix)
        return Output(text.removesuffix("\n"), {"wrote": what, "text": text})
    indep.write(thing, args.file)
    graph = getattr(thing, "graph", thing)
    nodes, edges = len(graph.nodes), len(graph.edges)
    size = f"{words.count(nodes, 'node')}, {words.count(edges, 'edge')}"
    facts = {"file": args.file, "wrote": what, "nodes": nodes, "edges": edges}
    return Output([Sentence(f"Wrote the {what} to {words.printable(args.file)}: {size}.")], facts)
