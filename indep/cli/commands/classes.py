"""Commands on equivalence classes, and on the graphs that discovery algorithms learn."""

from argparse import Namespace
from decimal import Decimal

import indep
from indep.cli.command import GRAPH, LIMIT, OTHER, Output, argument, command, node_option, switch
from indep.cli.inputs import limited, load_graph, nodes
from indep.core import words
from indep.core.blocks import Indent, Sentence, TrailLine
from indep.core.graph import Graph
from indep.errors import IndepError

LATENT = node_option("--latent", "more nodes to treat as latent")
SELECTED = node_option("--selected", "more nodes to treat as selected")
KNOWN = argument(
    "--known", metavar="ARROWS", help='arrows that are known, such as "A -> B; C -> D"'
)


def _graph_output(graph: Graph) -> Output:
    return Output(str(graph), graph.to_dict(), graph)


def _known(args: Namespace) -> Graph:
    return Graph() if args.known is None else load_graph(args.known)


def _with_roles(args: Namespace) -> Graph:
    graph = load_graph(args.graph)
    return Graph(graph, latent=nodes(graph, args.latent), selected=nodes(graph, args.selected))


@command("structure", GRAPH, example="indep v-structures asia")
def v_structures(args: Namespace) -> object:
    """The colliders whose parents are not adjacent."""
    graph = load_graph(args.graph)
    found = indep.v_structures(graph)
    heading = Sentence(words.count(len(found), "v-structure") + (":" if found else "."))
    lines = Indent([TrailLine(triple, "→←") for triple in found])
    return Output([heading, lines], {"v_structures": found}, graph)


@command("structure", GRAPH, example="indep cpdag asia")
def cpdag(args: Namespace) -> object:
    """The equivalence class as one graph, in arrow text."""
    return _graph_output(indep.cpdag(load_graph(args.graph)))


@command(
    "structure",
    GRAPH,
    KNOWN,
    switch("--count", "print only how many there are"),
    argument("--samples", type=int, metavar="N", help="draw N of them, each as likely as another"),
    argument("--seed", type=int, help="the seed of the random numbers (default: 0)"),
    LIMIT,
    example="indep equivalent-dags asia -o class.svg",
)
def equivalent_dags(args: Namespace) -> object:
    """List, count or sample the DAGs with the same independences."""
    if args.count + (args.samples is not None) + (args.limit is not None) > 1:
        raise IndepError("give only one of --count, --samples and --limit")
    if args.seed is not None and args.samples is None:
        raise IndepError("--seed applies only with --samples")
    dags = indep.equivalent_dags(load_graph(args.graph), _known(args))
    if args.count:
        return _count_output(dags.count(), dags.graph)
    if args.samples is not None:
        from indep.structure.classes import SampledDags

        draws = dags.sample(args.samples, seed=args.seed or 0)
        return SampledDags(dags.graph, dags.whole, tuple(draws))
    return limited(dags, args)


def _count_output(count: int, graph: Graph) -> Output:
    digits = f"{Decimal(count):f}"  # `str` refuses an int of over 4,300 digits, and so does JSON
    return Output(digits, {"count": count if count < 10**4000 else digits}, graph)


@command("structure", GRAPH, OTHER, example='indep equivalent "A -> B -> C" "A -- B -- C"')
def equivalent(args: Namespace) -> object:
    """Do two graphs say the same? If not, what tells them apart?"""
    return indep.equivalent(load_graph(args.graph), load_graph(args.other))


@command("structure", GRAPH, example='indep to-dag "A -> B <- C; B -- D"')
def to_dag(args: Namespace) -> object:
    """A DAG with the same independences, in arrow text."""
    return _graph_output(indep.to_dag(load_graph(args.graph)))


@command("structure", GRAPH, example='indep perfect-dag "A -- B -- C -- D -- A"')
def perfect_dag(args: Namespace) -> object:
    """Does a DAG have the same independences? If not, triangulate."""
    return indep.perfect_dag(load_graph(args.graph))


@command("structure", GRAPH, example="indep to-undirected student")
def to_undirected(args: Namespace) -> object:
    """Does an undirected graph have the same independences?"""
    result = indep.perfect_undirected(load_graph(args.graph))
    blocks = [*result.blocks(), Sentence("The moral graph:"), Indent([Sentence(str(result.b))])]
    return Output(blocks, {**result.to_dict(), "graph": result.b.to_dict()}, result, result.holds)


@command("structure", GRAPH, LATENT, example="indep project student --latent I")
def project(args: Namespace) -> object:
    """The graph without its latent nodes, in arrow text."""
    graph = load_graph(args.graph)
    return _graph_output(indep.latent_projection(graph, nodes(graph, args.latent)))


@command("learned graphs", GRAPH, LATENT, SELECTED, example="indep mag student --latent I")
def mag(args: Namespace) -> object:
    """The maximal ancestral graph on the observed nodes."""
    return _graph_output(indep.mag(_with_roles(args)))


@command("learned graphs", GRAPH, LATENT, SELECTED, example="indep pag student --latent I")
def pag(args: Namespace) -> object:
    """The class of that graph, with circle marks: what FCI should find."""
    return _graph_output(indep.pag(_with_roles(args)))


@command(
    "learned graphs",
    GRAPH,
    KNOWN,
    switch("--plain", "print just the graph, as arrow text"),
    example='indep orient "A -- B -- C -- D" --known "B -> C"',
)
def orient(args: Namespace) -> object:
    """The arrows, or marks of a PAG, that known ones force, and why."""
    result = indep.explain_orientation(load_graph(args.graph), _known(args))
    return _graph_output(result.oriented) if args.plain else result


@command(
    "learned graphs",
    argument("graph", metavar="TRUE", help="the true graph: a file, an example or arrow text"),
    argument("other", metavar="LEARNED", help="the learned graph, given likewise"),
    example='indep compare student "D -> G <- I; G -> S; G -> L"',
)
def compare(args: Namespace) -> object:
    """How does a learned graph differ from the true one?"""
    return indep.compare(load_graph(args.graph), load_graph(args.other))
