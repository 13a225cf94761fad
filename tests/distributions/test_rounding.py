"""Rare events, ill-conditioned matrices and single precision, against exact fractions."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import BayesNet, Claim, Factor, Gaussian, Graph, IndepError, MarkovNet, check
from tests import oracles
from tests.strategies import graphs


def every_claim(nodes):
    for u, v in combinations(nodes, 2):
        for z in oracles.subsets(n for n in nodes if n not in (u, v)):
            yield Claim(u, v, list(z))


@pytest.mark.parametrize("chance", [1e-5, 1e-12, 1e-140])
def test_a_rare_event_that_another_makes_certain(chance):
    fails = [1 - chance, chance]
    model = BayesNet({"A": fails, "B": fails, "Out | A, B": [[1, 0]] * 3 + [[0, 1]]})
    for source in (model, model.joint(), indep.moralize(model)):
        verdict = check(source, "A _|_ Out")
        assert verdict.holds is False and verdict.dependence.cell["Out"] == 1
        assert check(source, "A _|_ B").holds
        assert indep.markov_boundary(source, "A").nodes == {"B", "Out"}
        assert indep.minimal_imap(source, ["A", "B", "Out"]).graph == model.graph


def test_events_whose_product_is_too_small_for_a_float():
    model = BayesNet({"A": [1, 1e-200], "B | A": [[1, 1e-160], [1, 1e-160]]})
    assert check(model, "A _|_ B").holds and check(model.joint(), "A _|_ B").holds
    model = BayesNet({"A": [1, 1e-200], "B | A": [[1, 1e-160], [1, 2e-160]]})
    assert check(model, "A _|_ B").holds is False


@pytest.mark.parametrize("energy", [12, 100, 700])
def test_a_cold_ring_keeps_both_neighbours(energy):
    differ = [[0, energy], [energy, 0]]
    ring = MarkovNet.from_energies(({u: 2, v: 2}, differ) for u, v in ["AB", "BC", "CD", "DA"])
    for source in [ring, ring.joint()] if energy < 700 else [ring]:
        found = indep.markov_boundary(source, "A")
        assert (found.nodes, found.unique) == ({"B", "D"}, True)
        assert indep.minimal_imap(source).graph == ring.graph


@settings(max_examples=40)
@given(graphs(["dag"], size=(3, 4)), st.randoms(use_true_random=True))
def test_tables_of_rare_events_agree_with_fractions(graph, random):
    chances = [Fraction(1, 10**k) for k in (5, 12, 30)] + [Fraction(1, 3), Fraction(0)]
    factors, rows = [], {}
    for node in graph.nodes:
        family = [*graph.ordered(graph.parents(node)), node]
        pairs = [
            random.sample([p, 1 - p], 2) for p in random.choices(chances, k=2 ** len(family) // 2)
        ]
        cells = [p for pair in pairs for p in pair]
        rows[tuple(family)] = dict(zip(product((0, 1), repeat=len(family)), cells, strict=True))
        factors.append(Factor(dict.fromkeys(family, 2), list(map(float, cells))))
    model = BayesNet.from_factors(factors)
    cases = [dict(zip(graph.nodes, c, strict=True)) for c in product((0, 1), repeat=len(rows))]
    joint = [prod(t[tuple(case[v] for v in f)] for f, t in rows.items()) for case in cases]

    def margin(variables):
        sums = defaultdict(Fraction)
        for case, p in zip(cases, joint, strict=True):
            sums[tuple(case[v] for v in variables)] += p
        return lambda case: sums[tuple(case[v] for v in variables)]

    for claim in every_claim(graph.nodes):
        x, y, z = claim.parts
        xyz, of_z, xz, yz = map(margin, (x + y + z, z, x + z, y + z))
        sides = [(xyz(case) * of_z(case), xz(case) * yz(case)) for case in cases]
        gap = max(abs(p - q) / max(p, q) for p, q in sides if p or q)
        for source in (model, model.joint()):
            assert check(source, claim).holds == (gap < 1e-9)


def test_a_chain_of_large_weights_given_as_its_covariance():
    chain = Gaussian.from_weights({("A", "B"): 1000.1, ("B", "C"): 1000.1})
    model = Gaussian(chain.variables, chain.covariance)
    assert [c for c in every_claim("ABC") if check(model, c)] == [Claim("A", "C", "B")]
    assert indep.check_markov(chain.graph, model).holds
    assert indep.minimal_imap(model).graph == Graph("A -- B -- C")
    assert indep.markov_boundary(model, "A").nodes == {"B"}


def test_a_faint_entry_of_the_precision_can_be_a_strong_dependence():
    tree = Gaussian.from_weights({("A", "B"): 1, ("A", "a"): 1e6, ("B", "b"): 1e6})
    model = Gaussian(tree.variables, tree.covariance)
    assert check(model, "A _|_ B").holds is False


def test_what_rounding_could_explain_is_undecided():
    fork = Gaussian.from_weights({("A", "B"): 3e6 + 0.1, ("A", "C"): 2e6 + 0.7})
    model = Gaussian(fork.variables, fork.covariance)
    verdict = check(model, "B _|_ C | A")
    assert verdict.holds is None and "rounding" in str(verdict)
    assert check(model, "B _|_ C | A", tolerance=0.5).holds
    with pytest.raises(IndepError, match=r"undecided: .* A larger tolerance"):
        indep.markov_boundary(model, "B")


@settings(max_examples=60)
@given(
    graphs(["dag"], size=(3, 4)),
    st.randoms(use_true_random=True),
    st.sampled_from([(np.float64, 3), (np.float64, 1), (np.float32, 0.5)]),
)
def test_a_matrix_never_refutes_a_separation_or_hides_a_clear_dependence(graph, random, form):
    dtype, digits = form
    weights = {(u, v): 10 ** random.uniform(-digits, digits) for u, _, v in graph.edges}
    truth = Gaussian.from_weights(weights, graph=graph)
    builds = [(Gaussian, truth.covariance), (Gaussian.from_precision, truth.precision)]
    for build, matrix in builds:
        try:
            model = build(truth.variables, matrix.astype(dtype))
        except IndepError as error:
            assert "not positive definite" in str(error) and np.linalg.cond(matrix) > 1e7
            continue
        for claim in every_claim(graph.nodes):
            holds = check(model, claim).holds
            if oracles.separated(graph, *claim.parts):
                assert holds is not False
            elif check(truth, claim).dependence.gap > 1e-3:
                assert holds is not True


SINGLE = {
    "array": lambda t: Factor(t.states, t.values.astype(np.float32)),
    "list": lambda t: Factor(t.states, t.values.astype(np.float32).tolist()),
    "scaled": lambda t: (Factor(t.states, t.values.astype(np.float32)) * 3).normalize(),
    "frame": lambda t: Factor.from_frame(
        t.to_pandas().astype("float32").reset_index(name="p"), "p"
    ),
}


@pytest.mark.parametrize("build", SINGLE.values(), ids=SINGLE)
def test_the_student_joint_in_single_precision(build):
    student = indep.example_model("student")
    table = build(student.joint())
    assert indep.check_markov(student.graph, table).holds
    assert indep.faithful(student.graph, table).holds
    assert "within their rounding" in str(check(table, "L _|_ D, I, S | G"))
    assert indep.minimal_imap(table, student.graph.topological_order()).graph == student.graph


def test_exact_counts_are_not_taken_for_single_precision():
    counts = Factor({"A": 2, "B": 2}, [10**7 + 1, 10**7, 10**7, 10**7])
    assert check(counts, "A _|_ B").holds is False


@pytest.mark.parametrize("scale", [1e308, 1e-308, 1])
@pytest.mark.parametrize("build", [Gaussian, Gaussian.from_precision])
def test_matrices_at_the_ends_of_the_floats(build, scale):
    model = build(["A", "B"], np.array([[1.5, 0.9], [0.9, 1.5]]) * scale)
    verdict = check(model, "A _|_ B")
    assert verdict.holds is False and verdict.dependence.gap == pytest.approx(0.6)
