import json
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings

import indep
from indep import Graph, limits
from tests import oracles
from tests.strategies import graphs
from tests.structure.test_equivalence import pairs

DAGS = graphs(["dag"], size=(6, 6))


@settings(max_examples=100)
@given(DAGS, DAGS)
def test_the_distance_is_that_of_gadjid(a, b):
    gadjid, np = pytest.importorskip("gadjid"), pytest.importorskip("numpy")

    def distance(*two):
        matrices = np.zeros((2, 6, 6), dtype=np.int8)
        for matrix, graph in zip(matrices, two, strict=True):
            for u, mark, v in graph.edges:
                matrix[a.nodes.index(u), a.nodes.index(v)] = 1 if mark == "->" else 2
        return gadjid.shd(*matrices)[1]

    for learned in (b, indep.cpdag(b), indep.cpdag(a)):
        result = indep.compare(a, learned)
        assert result.shd == distance(a, learned)
        assert result.shd == len(result.missing + result.extra + result.reoriented)
        assert result.class_shd == distance(indep.cpdag(a), indep.cpdag(learned))


@settings(max_examples=200)
@given(pairs())
def test_the_claims_are_wrong_and_there_are_some_unless_the_graphs_are_equivalent(pair):
    true, learned = pair
    try:
        result = indep.compare(true, learned)
    except indep.IndepError as error:
        assert set(true.nodes) != set(learned.nodes)
        assert true.deterministic or true.kind == "linear-cyclic", error
        return
    assert result.equivalent == (oracles.separations(true) == oracles.separations(learned))
    assert result.equivalent == (not result.false_claims + result.missed_claims)
    assert result.class_shd is None or (result.class_shd == 0) == result.equivalent
    for claims, in_true in ((result.false_claims, False), (result.missed_claims, True)):
        for claim in claims:
            assert oracles.separated(true, *claim.parts) == in_true
            assert oracles.separated(learned, *claim.parts) != in_true
    assert json.loads(result.to_json())["shd"] == result.shd


def test_a_pair_with_two_edges_counts_once():
    result = indep.compare("A -> B; A <-> B; C -> D; C <-> D", "B -> A; C -> D")
    assert (result.shd, result.extra) == (2, ())
    assert result.missing == (("A", "<->", "B"), ("C", "<->", "D"))
    assert result.reoriented == ((("A", "->", "B"), ("B", "->", "A")),)


def test_a_graph_with_latent_nodes_is_compared_on_the_observed_ones():
    true = Graph("A -> B <- U -> C <- D; U [latent]")
    result = indep.compare(true, indep.pag(true))
    assert (result.shd, result.class_shd, result.equivalent) == (2, 0, True)
    assert "taken as its MAG, without U" in str(result) and "one equivalence class" in str(result)
    assert indep.compare("A -> B; A <- U -> B; U [latent]", "A -> B; A <-> B").shd == 0
    assert indep.compare("k -> A -> B; k [fixed]", "A -> B").shd == 0


@pytest.mark.parametrize(
    ("learned", "cause"),
    [("A o-> B; B o-o C; D o-> C", "no MAG fits"), ("A -> B; B -- C; D -> C", "stands for no DAG")],
)
def test_marks_that_stand_for_no_graph_are_still_compared(learned, cause):
    for true in ("A -> B -> C <- D", "A -> B <-> C <- D"):
        result = indep.compare(true, learned)
        assert result.reoriented and result.equivalent is None
        assert result.class_shd or ("<->" in true and "--" in learned)
        assert cause in str(result) and result.to_dict()["false_claims"] is None
        with pytest.raises(indep.IndepError, match=cause):
            _ = result.false_claims


def test_past_the_limit_one_claim_is_shown(monkeypatch):
    monkeypatch.setattr(limits, "PAIR_CLAIM_NODES", limits.PAIR_CLAIM_NODES._replace(most=2))
    result = indep.compare("A -> B -> C", "A -> B <- C")
    assert "A ⊥ C | B is implied by the true graph but not by the learned graph" in str(result)
    with pytest.raises(indep.TooLargeError):
        _ = result.missed_claims


def test_other_nodes_are_refused_by_name():
    with pytest.raises(indep.IndepError, match="only the true one has 'C'"):
        indep.compare("A -> B -> C", "A -> B")
    with pytest.raises(indep.IndepError, match="only the learned one has 'X1', 'X2'; name them"):
        indep.compare("A -> B", "X1 -> X2")


def test_the_figure_marks_each_difference():
    svg = indep.draw(indep.compare("A -> B -> C -> D", "A -> B <- C; A -> D")).svg
    assert all(f"1 {word}" in svg for word in ("missing", "extra", "reoriented"))


@pytest.mark.parametrize("seed", range(6))
def test_each_pair_has_the_separator_that_is_nearest_to_its_first_node(seed):
    random = Random(seed)
    edges = [(u, v) for v in range(1, 30) for u in random.sample(range(v), min(v, 1 + seed % 3))]
    nodes = random.sample(range(30), 30)
    true, learned = (Graph(random.sample(edges, len(edges) - 5), nodes=nodes) for _ in range(2))
    apart = [(x, y) for x, y in combinations(nodes, 2) if y not in true.neighbors(x)]
    claims = [indep.Claim(x, y, indep.separator(true, x, y)) for x, y in apart]
    expected = [claim for claim in claims if not indep.check(learned, claim)]
    assert expected and list(indep.compare(true, learned).missed_claims) == expected
    assert list(indep.compare(indep.cpdag(true), learned).missed_claims) == expected


def test_a_cycle_beside_undirected_edges_is_compared_and_drawn_but_not_asked():
    learned = Graph("A -> B -> C -> A; C -> D; D -- E")
    result = indep.compare("A -> B -> C -> D -> E", learned)
    assert (result.shd, result.extra, result.equivalent) == (2, (("C", "->", "A"),), None)
    assert "the cycle A -> B -> C -> A" in str(result) and "1 extra" in indep.draw(result).svg
    for ask in (indep.independences, indep.cpdag, indep.moralize, indep.pag, indep.factorization):
        with pytest.raises(indep.IndepError, match="stands for no DAG: it has the cycle"):
            ask(learned)
