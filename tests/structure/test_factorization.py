from itertools import combinations
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from indep import limits
from tests import oracles
from tests.strategies import graphs


def complete_subsets(graph):
    joined = {frozenset(edge[::2]) for edge in graph.edges}
    return [
        frozenset(nodes)
        for nodes in oracles.subsets(graph.nodes)
        if nodes and all(frozenset(pair) in joined for pair in combinations(nodes, 2))
    ]


@given(graphs(["undirected"], size=(2, 9)), st.lists(st.integers(1, 4), min_size=9, max_size=9))
def test_cliques_and_parameters_of_an_undirected_graph(graph, sizes):
    complete = complete_subsets(graph)
    cliques = indep.maximal_cliques(graph)
    assert set(cliques) == {a for a in complete if not any(a < b for b in complete)}
    assert len(cliques) == len(set(cliques))
    states = dict(zip(graph.nodes, sizes, strict=False))
    expected = sum(prod(states[node] - 1 for node in nodes) for nodes in complete)
    assert indep.parameter_count(graph, states) == expected


def test_one_large_clique_is_counted_without_listing_its_subsets():
    assert (
        indep.parameter_count([(u, "--", v) for u, v in combinations(range(60), 2)], 2) == 2**60 - 1
    )


def test_parameters_of_the_student_network():
    states = {"D": 2, "I": 2, "G": 3, "S": 2, "L": 2}
    counts = indep.parameter_count("D -> G <- I -> S; G -> L", states, per_node=True)
    assert counts == {"D": 1, "I": 1, "G": 8, "S": 2, "L": 3}


@pytest.mark.parametrize(
    ("graph", "states", "message"),
    [
        ("A -> B", 0, "whole number of states"),
        ("A -> B", 2.5, "whole number of states"),
        ("A -> B", {"A": 2}, "no number of states is given for B"),
        ("A -> B", {"A": 2, "B": 2, "C": 2}, "unknown node 'C'"),
        ("A -> B", None, "give the number of states"),
        ("A <-> B", 2, "not defined for a graph with <-> edges"),
    ],
)
def test_bad_counts(graph, states, message):
    with pytest.raises(indep.IndepError, match=message):
        indep.parameter_count(graph, states)


def test_factorizations():
    chain = indep.factorization("A -- B -- C")
    assert str(chain) == "P(A, B, C) = (1/Z) ψ1(A, B) ψ2(B, C)"
    assert chain.to_latex() == r"P(A, B, C) = \frac{1}{Z} \psi_{1}(A, B) \psi_{2}(B, C)"
    hidden = indep.factorization('theta -> {x_1 "50% up"}; theta [latent]')
    assert hidden.to_latex() == (
        r"P(x_{1}, \textit{50\% up}) = "
        r"\sum_{\theta} P(\theta) P(x_{1} \mid \theta) P(\textit{50\% up} \mid \theta)"
    )


def test_too_many_cliques_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "EXTRA_CLIQUES", limits.EXTRA_CLIQUES._replace(most=1000))
    edges = [(u, "--", v) for u, v in combinations(range(60), 2) if u // 3 != v // 3]
    with pytest.raises(indep.TooLargeError, match="maximal cliques"):
        indep.maximal_cliques(edges)


def test_a_large_family_is_one_clique():
    graph = indep.Graph([(parent, "child") for parent in range(1500)] + [("child", "leaf")])
    assert list(indep.maximal_cliques(graph)) == [{*range(1500), "child"}, {"child", "leaf"}]


@pytest.mark.parametrize(
    ("graph", "equation"),
    [
        (
            indep.example("regression"),
            'P(w, {t_n} | alpha, {x_n}, "sigma^2") = P(w | alpha) ∏[n] P(t_n | w, x_n, "sigma^2")',
        ),
        (indep.example("hmm"), "P(X) = Σ[Z] ∏[t] P(Z[t] | Z[t-1]) P(X[t] | Z[t])"),
        (
            indep.example("topic_model"),
            "P(theta, z, w, beta | alpha, eta) = ∏[d] P(theta[d] | alpha) ∏[k] P(beta[k] | eta) "
            "∏[d,n] P(z[d,n] | theta[d]) P(w[d,n] | z[d,n], beta)",
        ),
        ("a -> s <- b; s [selected]", "P(a, b | s) ∝ P(a) P(b) P(s | a, b)"),
        ("{a b} -> d; d [deterministic]", "P(a, b, d) = P(a) P(b) δ(d = f(a, b))"),
        ("k [fixed]; k -- a -- b", "P(a, b | k) = (1/Z) ψ1(a, b)"),
        (
            'r -> m; r [plate="U,I"]; m [plate=U]',
            "P(r, m) = ∏[u] P(m[u] | r[u,*]) ∏[u,i] P(r[u,i])",
        ),
        ('x [plate="j = 1, ..., J"]', "P(x) = ∏[j] P(x[j])"),
        (
            "x [plate=obs]; y [plate=other]",
            "P(x, y) = ∏[o] P(x[o]) ∏[i] P(y[i]), where o runs over obs, i runs over other",
        ),
        ("X[t] -> X[t+2]; c -> X[t]", "P(c, X) = P(c) ∏[t] P(X[t] | c, X[t-2])"),
        ("X[t-1] -> X[t] -> S", "P(S, X) = P(S | X) ∏[t] P(X[t] | X[t-1])"),
        (
            "X[t-1] -- X[t] -- Y[t] -- X[t-1]; c -- X[t]",
            "P(c, X, Y) = (1/Z) ∏[t] ψ1(c, X[t-1], X[t]) ψ2(X[t-1], X[t], Y[t])",
        ),
    ],
)
def test_roles_plates_and_time_in_the_product(graph, equation):
    assert str(indep.factorization(graph)) == equation


def test_products_in_latex():
    assert (
        indep.factorization(indep.example("regression"))
        .to_latex()
        .endswith(r"= P(w \mid \alpha) \prod_{n} P(t_{n} \mid w, x_{n}, \sigma^{2})")
    )
    assert indep.factorization("x_1 -> s; x_1 [plate=N]; s [selected]").to_latex() == (
        r"P(x_{1} \mid s) \propto P(s \mid x_{1}) \prod_{n} P({x_{1}}_{n})"
    )


def test_fixed_and_deterministic_nodes_have_no_parameters():
    graph = "k -> a -> d -> b; k [fixed]; d [deterministic]"
    counts = {"k": 0, "a": 2, "d": 0, "b": 6}
    assert indep.parameter_count(graph, 3, per_node=True) == counts
    assert indep.parameter_count(graph, {"a": 3, "d": 3, "b": 3}, per_node=True) == counts
    assert indep.parameter_count("k -- a -- b; k [fixed]", 2) == 3


def test_copies_share_their_tables_unless_they_are_told_not_to():
    mixture, states = indep.example("mixture"), {"pi": 5, "z": 3, "mu": 2, "x": 2}
    shared = indep.parameter_count(mixture, states, per_node=True, sizes={"K": 3})
    assert shared == {"pi": 4, "z": 10, "x": 3 * 2**3, "mu": 1}
    separate = indep.parameter_count(mixture, states, sizes={"K": 3, "N": 7}, shared=False)
    assert separate == 4 + 7 * (10 + 24) + 3
    hmm = indep.example("hmm")
    assert indep.parameter_count(hmm, {"Z": 3, "X[t]": 2}, per_node=True) == {"Z": 6, "X": 3}
    assert indep.parameter_count(hmm, {"Z": 3, "X": 2}, sizes=4, shared=False) == 2 + 3 * 6 + 4 * 3
    assert indep.parameter_count("X[t-1] -> X[t] -> S", 2, sizes=3) == 2 + 8


def test_shared_potentials_are_those_that_one_more_time_adds():
    graph = "X[t-2] -- X[t] -- Y[t] -- X[t-2]; Y[t-1] -- Y[t] -- c"
    longer, shorter = (indep.parameter_count(indep.unroll(graph, n), 3) for n in (7, 6))
    assert indep.parameter_count(graph, 3) == longer - shorter + 2  # and c's own


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (indep.example("mixture"), {}, "its table grows with K"),
        (indep.example("mixture"), {"sizes": {"K": 10**9}}, "digits in a count"),
        (indep.example("hmm"), {"shared": False}, "no size is given for t"),
        ("A -> B", {"sizes": 3}, "no plates and no time"),
        ("A -- B; B [deterministic]", {}, "can't be deterministic"),
    ],
)
def test_counts_that_need_more(graph, options, message):
    with pytest.raises(indep.IndepError, match=message):
        indep.parameter_count(graph, 2, **options)
