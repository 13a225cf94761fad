"""Each graph and model class of pgmpy, pyAgrum, causal-learn and igraph is converted or refused."""

from pathlib import Path

import networkx as nx
import pytest

import indep
from indep import Graph, IndepError

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")


def assert_refused(*objects):
    for theirs in objects:
        with pytest.raises(IndepError, match=type(theirs).__name__):
            Graph(theirs)


def test_pgmpy():
    base = pytest.importorskip("pgmpy.base")
    models = pytest.importorskip("pgmpy.models")
    dag = Graph(base.DAG([("u", "a"), ("a", "b")], latents={"u"}, exposures={"a"}))
    assert (dag, dag.attributes) == (Graph("u [latent]; u -> a -> b"), {"a": {"exposure": ""}})
    edge = [("a", "b")]
    for theirs, expected in [
        (base.PDAG([("a", "c"), ("b", "c")], [("a", "d")]), "d -- a -> c <- b"),
        (base.ADMG(edge, edge), "a -> b; a <-> b"),
        (base.MAG([("b", "a", ">", "-"), ("b", "c", ">", ">")]), "mag { a -> b <-> c }"),
        (base.AncestralBase([("a", "b", ">", "o")]), "b o-> a"),
        (base.UndirectedGraph(edge), "a -- b"),
        (base.SimpleCausalModel(exposures="x", outcomes="y", confounders="z"), "z -> {x -> y}"),
        (models.DiscreteBayesianNetwork(edge), "a -> b"),
        (models.LinearGaussianBayesianNetwork(edge), "a -> b"),
        (models.NaiveBayes(["b"], "a"), "a -> b"),
        (models.DiscreteMarkovNetwork(edge), "a -- b"),
        (models.SEMGraph([("f", "a"), ("f", "b")], ["f"], edge), "f [latent]; f -> {a <-> b}"),
    ]:
        assert Graph(theirs) == Graph(expected)
    slices = Graph(models.DynamicBayesianNetwork([(("a", 0), ("a", 1))]))
    assert [(u.to_tuple(), v.to_tuple()) for u, _, v in slices.edges] == [(("a", 0), ("a", 1))]
    assert_refused(
        models.FactorGraph(), models.JunctionTree(), models.ClusterGraph(), models.MarkovChain()
    )


def test_pyagrum_models():
    gum = pytest.importorskip("pyagrum")
    import pyagrum.clg
    import pyagrum.ctbn

    chain, network = gum.fastBN("a->b->c"), gum.fastBN("a->c<-b;d->a")
    assert not indep.separated(chain, "a", "b")
    fragment = gum.BayesNetFragment(chain)
    fragment.installAscendants("b")
    gaussian = pyagrum.clg.CLG()
    for name in "ab":
        gaussian.add(pyagrum.clg.GaussianVariable(name, 0, 1))
    gaussian.addArc("a", "b", 1)
    causal = gum.CausalModel(chain, [("u", ["a", "c"])])
    for theirs, expected in [
        (chain, "a -> b -> c"),
        (fragment, "a -> b"),
        (gum.fastMRF("a--b;b--c"), "a -- b -- c"),
        (gum.EssentialGraph(network), "d -- a -> c <- b"),
        (causal, "u [latent]; u -> a -> b -> c <- u"),
        (gaussian, "a -> b"),
    ]:
        assert Graph(theirs) == Graph(expected)
        if theirs is not gaussian and theirs is not fragment:
            assert Graph(theirs.toDot()) == Graph(expected)
    assert_refused(
        gum.fastID("a->*d->$u"),
        gum.MarkovBlanket(chain, "a"),
        gum.JunctionTreeGenerator().junctionTree(chain),
        gum.CredalNet(chain, chain),
        gum.LazyPropagation(chain),
        chain.cpt("b"),
        pyagrum.ctbn.CTBN(),
    )


def test_pyagrum_graphs():
    gum = pytest.importorskip("pyagrum")
    chain = gum.fastBN("a->b->c")
    assert Graph(chain.dag()) == Graph("a -> b -> c")
    for kind in gum.DiGraph, gum.DAG, gum.UndiGraph, gum.MixedGraph, gum.PDAG:
        theirs, edges = kind(), []
        theirs.addNodes(4)
        if hasattr(theirs, "addArc"):
            theirs.addArc(1, 0)
            edges.append((1, "->", 0))
        if hasattr(theirs, "addEdge"):
            theirs.addEdge(1, 2)
            edges.append((1, "--", 2))
        assert Graph(theirs) == Graph(edges, nodes=range(4))
    pag = gum.PAG()
    pag.addNodes(3)
    pag.addEdge(1, 0, gum.EdgeMark_Circle, gum.EdgeMark_Arrowhead)
    pag.addEdge(0, 2, gum.EdgeMark_Tail, gum.EdgeMark_Arrowhead)
    assert Graph(pag) == Graph([(1, "o->", 0), (0, "->", 2)])


def causal_learn(*edges):
    from causallearn.graph.Edge import Edge
    from causallearn.graph.Endpoint import Endpoint
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode

    nodes = {name: GraphNode(name) for name in "abc"}
    graph = GeneralGraph(list(nodes.values()))
    ends = {"-": Endpoint.TAIL, ">": Endpoint.ARROW, "<": Endpoint.ARROW, "o": Endpoint.CIRCLE}
    for u, left, right, v in edges:
        graph.add_edge(Edge(nodes[u], nodes[v], ends[left], ends[right]))
    return graph


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([], "a; b; c"),
        (["b->a", "b--c"], "a <- b -- c"),
        (["b->a", "a<>b", "b->c", "b<>c"], "a <- b -> c; a <-> b <-> c"),
        (["bo>a", "booc"], "b o-> a; b o-o c"),
        (["a-ob"], "b o-- a; c"),
    ],
)
def test_causal_learn_with_its_text_and_its_dot(edges, expected):
    utilities = pytest.importorskip("causallearn.utils.GraphUtils").GraphUtils
    theirs = causal_learn(*edges)
    dot = utilities.to_pydot(theirs)
    drawn = utilities.to_pgv(theirs)
    sources = [theirs, str(theirs), dot, dot.to_string()]
    if len(drawn.edges()) == len(edges):  # it keeps only one edge to a pair
        sources += drawn, nx.nx_agraph.from_agraph(drawn)
    for source in sources:
        assert Graph(source) == Graph(expected)


def test_causal_learn_latent_nodes_pags_and_results():
    utilities = pytest.importorskip("causallearn.utils.GraphUtils").GraphUtils
    from causallearn.graph.Dag import Dag
    from causallearn.graph.GraphClass import CausalGraph
    from causallearn.graph.NodeType import NodeType

    theirs = causal_learn("a->b", "a->c")
    dag = Dag(theirs.nodes)
    dag.add_directed_edge(*theirs.nodes[:2])
    assert Graph(dag) == Graph("a -> b; c")
    theirs.nodes[0].set_node_type(NodeType.LATENT)
    assert Graph(theirs) == Graph(utilities.to_pydot(theirs)) == Graph("a [latent]; a -> {b c}")
    theirs.set_pag(True)
    assert Graph(theirs).kind == "pag"
    assert Graph(CausalGraph(2)) == Graph("X1 -- X2")
    with pytest.raises(IndepError, match="give that item alone"):
        Graph((theirs, theirs.get_graph_edges()))  # all that fci returns


def test_igraph(tmp_path):
    igraph = pytest.importorskip("igraph")
    assert Graph(igraph.Graph(3, [(0, 1)])) == Graph([(0, "--", 1)], nodes=[2])
    theirs = igraph.Graph.TupleList([("u", "a"), ("a", "b")], directed=True)
    theirs.vs[0]["latent"], theirs.es[1]["mark"] = True, "<->"
    assert Graph(theirs) == Graph("u [latent]; u -> a <-> b")
    for write in theirs.write_graphml, theirs.write_gml, theirs.write_dot:
        write(str(tmp_path / "theirs"))
        assert indep.read(tmp_path / "theirs") == Graph(theirs)
    ours = Graph("mag { a -> b <-> c; s [selected] }")
    assert Graph(igraph.Graph.from_networkx(ours.to_networkx())) == ours
    assert_refused(theirs.vs, theirs.es, theirs.get_adjacency(), theirs.components())
    theirs.vs[1]["name"] = theirs.vs[0]["name"]
    with pytest.raises(IndepError, match="nodes are called"):
        Graph(theirs)


def test_the_examples_of_the_docs_that_need_peers():
    pytest.importorskip("pgmpy")
    pytest.importorskip("causallearn")
    page = (Path(__file__).parents[2] / "docs" / "interop.md").read_text(encoding="utf-8")
    blocks = [block.partition("```")[0] for block in page.split("```py\n")[1:]]
    variables = {}
    exec("\n".join(blocks), variables)  # each asserts what it shows
    assert Graph(variables["pattern"]) == indep.cpdag(variables["truth"])
