from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph
from tests import oracles
from tests.strategies import cyclic_graphs, graphs, with_roles


@st.composite
def pairs(draw):
    """Two graphs of any kinds and roles on the same observed nodes, often nearly the same."""
    first = draw(with_roles(st.one_of(graphs(size=(3, 5)), cyclic_graphs())))
    random = draw(st.randoms(use_true_random=True))
    if random.random() < 0.5:
        edges = [edge for edge in first.edges if random.random() < 0.85]
        return first, first.with_edges(edges, kind=first.kind if "cyclic" in first.kind else "")
    size = len(first.observed)
    second = draw(graphs(size=(size, size), names=first.observed))
    functions = [n for n in second.nodes if second.kind == "dag" and random.random() < 0.1]
    return first, Graph(second, deterministic=functions)


@settings(max_examples=400)
@given(pairs())
def test_equivalence_and_imaps_are_those_of_the_separations(pair):
    (a, b), (in_a, in_b) = pair, map(oracles.separations, pair)
    verdict = indep.equivalent(a, b)
    assert verdict.holds == (in_a == in_b)
    if not verdict.holds:
        assert oracles.separated(a, *verdict.claim.parts) != oracles.separated(
            b, *verdict.claim.parts
        )
        assert str(verdict).startswith("Not equivalent")
    assert indep.check_markov(a, b).holds == (in_a <= in_b)
    assert indep.check_markov(b, a).holds == (in_b <= in_a)


@settings(max_examples=200)
@given(with_roles(roles=("latent", "fixed", "selected")))
def test_a_perfect_undirected_graph_is_found_if_there_is_one(graph):
    result, expected = indep.perfect_undirected(graph), oracles.separations(graph)
    assert result.b.nodes == graph.observed
    assert oracles.separations(result.b) <= expected
    assert result.holds == (oracles.separations(result.b) == expected)


@pytest.mark.parametrize("seed", range(30))
def test_local_statements_get_the_verdicts_that_each_gets_alone(seed):
    random = Random(seed)
    edges = [(u, v) for v in range(20) for u in range(max(0, v - 4), v) if random.random() < 0.5]
    graph = Graph([(u, "--" if seed % 5 == 0 else "->", v) for u, v in edges], nodes=range(20))
    changed = [e for e in edges if random.random() < 0.95] + [sorted(random.sample(range(20), 2))]
    source = Graph(map(tuple, changed), nodes=range(20))
    source = indep.cpdag(source) if seed % 3 == 0 else source
    found = [(v.claim, v.holds) for v in indep.check_markov(graph, source, "local").verdicts]
    assert found == [(c, indep.check(source, c).holds) for c in indep.independences(graph)]


def test_a_large_graph_is_checked_without_spelling_out_its_statements():
    chain = [(k, k + 1) for k in range(30_000)]
    graph = Graph(chain)
    report = indep.check_markov(graph, Graph([*chain, (5, 9)]))
    assert len(report.verdicts) == 29_999
    assert [verdict.claim.x for verdict in report.violations] == [{9}]


def test_the_reason_says_in_which_graph_the_trail_is():
    assert "active in the second:" in str(indep.equivalent("A -> B -> C", "A -> B <- C"))
    assert "active in the first graph:" in str(
        indep.equivalent("A -> B; B -> C; A -> C", "A -> B -> C")
    )


def test_without_a_mag_only_agreement_needs_every_separation():
    loop = [(k, (k + 1) % 30) for k in range(30)]
    graph = Graph(loop, kind="linear-cyclic")
    assert indep.equivalent(graph, graph) and not indep.equivalent(graph, loop[1:])
    with pytest.raises(indep.TooLargeError, match="linear feedback"):
        indep.equivalent(graph, Graph([(v, u) for u, v in loop], kind="linear-cyclic"))


@pytest.mark.parametrize(
    ("size", "latent", "property"),
    [(500, (), "pairwise"), (1300, (), "minimal"), (1300, [0], "global"), (700, [0], "global")],
)
def test_too_many_claims_are_refused_before_they_are_checked(size, latent, property):
    chain = Graph([(k, k + 1) for k in range(size)], latent=latent)
    with pytest.raises(indep.TooLargeError):
        indep.check_markov(chain, chain, property)


@pytest.mark.parametrize("mark", ["<->", "->"])
def test_a_chain_with_something_hidden_needs_one_claim_a_node(mark):
    chain = indep.Graph([(k, mark, k + 1) for k in range(99)], nodes=["u"], latent="u")
    report = indep.check_markov(chain, chain)
    assert report.holds and len(report.verdicts) == 98
