"""Commands whose answer is a figure."""

from argparse import Namespace

from indep.cli.command import GRAPH, Output, argument, command
from indep.cli.inputs import load_graph, load_model, nodes
from indep.errors import IndepError


def _drawn(subject: object, args: Namespace) -> Output:
    if args.output is None:
        raise IndepError("say where the figure goes, as in -o figure.svg")
    return Output("", {"file": args.output}, subject)


@command(
    "files and figures",
    GRAPH,
    argument(
        "--show",
        choices=("graph", "tables", "factors", "properties"),
        default="graph",
        help="the graph alone (default), with its tables, as a factor graph, "
        "or with the three Markov properties",
    ),
    argument("--about", metavar="NODE", help="the node that the properties speak of"),
    example="indep draw student --show tables -o student.svg",
)
def draw(args: Namespace) -> object:
    """Draw a graph, or a network with its tables."""
    from indep import figures

    if args.about is not None and args.show != "properties":
        raise IndepError("--about goes with --show properties")
    if args.show == "tables":
        return _drawn(load_model(args.graph), args)
    graph = load_graph(args.graph)
    if args.show == "properties":
        about = None if args.about is None else nodes(graph, [args.about])
        return _drawn(figures.markov_properties(graph, about), args)
    return _drawn(figures.factor_graph(graph) if args.show == "factors" else graph, args)


@command(
    "files and figures",
    argument("name", choices=("junctions", "bayes-ball", "controls"), help="which card"),
    example="indep card junctions -o junctions.pdf",
)
def card(args: Namespace) -> object:
    """Draw a reference card: junctions, the rules of Bayes-ball, or good and bad controls."""
    from indep import figures

    cards = {
        "junctions": figures.junction_card,
        "bayes-ball": figures.bayes_ball_card,
        "controls": figures.controls_card,
    }
    return _drawn(cards[args.name](), args)
