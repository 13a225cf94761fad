import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import indep
from indep import Claim, Gaussian, Graph, IndepError, random_model
from tests.strategies import graphs, questions

WEIGHTS = {("B", "C"): -0.5, ("A", "B"): 2.0}
COVARIANCE = [[4, 8, -4], [8, 17, -8.5], [-4, -8.5, 5.25]]


def test_three_ways_to_one_distribution():
    models = [
        Gaussian.from_weights(WEIGHTS, noise={"A": 4}, intercept={"A": 1}, graph="A; B; C"),
        Gaussian.from_covariance(["A", "B", "C"], COVARIANCE, [1, 2, -1]),
        Gaussian.from_precision(["A", "B", "C"], np.linalg.inv(COVARIANCE).round(9), [1, 2, -1]),
    ]
    assert [str(model.graph) for model in models] == ["B -> C; A -> B"] + ["A -- B; B -- C"] * 2
    assert models[0] != models[1] == models[2]
    for model in models:
        assert model.covariance == pytest.approx(np.array(COVARIANCE))
        assert model.precision @ COVARIANCE == pytest.approx(np.eye(3))
        rows = model.sample(100_000, seed=1)
        assert rows.mean().tolist() == pytest.approx([1, 2, -1], abs=0.05)
        assert rows.cov().to_numpy() == pytest.approx(np.array(COVARIANCE), rel=0.03)


def test_a_labelled_matrix_goes_by_its_labels():
    frame = pd.DataFrame([[4, 1], [1, 9]], index=["B", "A"], columns=["B", "A"])
    assert Gaussian(["A", "B"], frame).covariance.tolist() == [[9, 1], [1, 4]]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Gaussian(["A", "B"], [[1, 0.5], [0.4, 1]]), "not symmetric"),
        (lambda: Gaussian(["A", "B"], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: Gaussian(["A", "B"], [[0.1, 0.3], [0.3, 0.9]]), "not positive definite"),
        (lambda: Gaussian(["A", "B"], np.eye(3)), "2 by 2"),
        (lambda: Gaussian(["A", "A"], np.eye(2)), "twice"),
        (lambda: Gaussian(["A", "B"], np.eye(2), [1, 2, 3]), "one for each"),
        (lambda: Gaussian.from_weights({("A", "B"): 1, ("B", "A"): 1}), "cycle"),
        (lambda: Gaussian.from_weights({"AB": 1}), "parent, child"),
        (lambda: Gaussian.from_weights(WEIGHTS, noise=0), "above zero"),
        (lambda: Gaussian.from_weights({(i, i + 1): 10 for i in range(400)}).sample(1), "range"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(IndepError, match=cause):
        build()


@given(questions(graphs(["dag", "undirected"])))
def test_information_is_that_of_the_determinants(question):
    graph, x, y, z = question
    model = random_model(graph, kind="gaussian")

    def volume(nodes):
        rows = [model.variables.index(node) for node in nodes]
        return np.linalg.slogdet(model.covariance[np.ix_(rows, rows)])[1]

    bits = (volume(x + z) + volume(y + z) - volume(x + y + z) - volume(z)) / 2 / np.log(2)
    measured = indep.check(model, Claim(x, y, z)).dependence
    assert (measured.information if measured else 0) == pytest.approx(bits, abs=1e-10)


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_paths_that_cancel_whatever_the_units(scale):
    weights = {("A", "B"): 2 * scale, ("B", "C"): 3 / scale, ("A", "C"): -6}
    model = Gaussian.from_weights(weights, noise={"B": scale**2})
    assert indep.check(model, "A _|_ C").holds
    assert "correlation of A and C given B" in str(indep.check(model, "A _|_ C | B"))
    assert indep.faithful(model.graph, model).missed == (Claim("A", "C"),)


def test_near_copies_do_not_pass_for_independent():
    """Pairwise holds within the tolerance, since each variable is all but fixed by another."""
    model = Gaussian.from_weights({("Y", "X"): 1, ("Y", "Z"): 1}, noise={"X": 1, "Z": 1e-20})
    graph = Graph("X; Y -- Z")
    assert indep.check_markov(graph, model, "pairwise").holds
    assert indep.check_markov(graph, model, "global").holds is False
