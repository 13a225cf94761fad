from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import binom

import indep
from indep import BayesNet, Factor, Graph, IndepError, MarkovNet, TooLargeError, random_model
from indep.examples.denoising import denoise
from indep.examples.graphs import grid_neighbors
from tests.models.joints import joint, margin, networks, queries


def assert_frequencies(model, rows, evidence=None):
    """Each row's count is within its binomial range, and no impossible row is drawn."""
    expected = margin(model, joint(model), list(model.states), evidence)
    counts = Counter(zip(*(rows[v].tolist() for v in model.states), strict=True))
    assert set(counts) <= set(expected)
    chances = np.array(list(expected.values())) / sum(expected.values())
    low, high = binom.interval(1 - 1e-8, len(rows), chances.clip(max=1))
    found = np.array([counts[row] for row in expected])
    assert ((low <= found) & (found <= high)).all()


@pytest.mark.parametrize("n", [100, 20_000])  # drawn by comparing floats, and by slots
@settings(max_examples=50)
@given(queries(networks(size=(2, 5))))
def test_samples_have_the_right_frequencies(n, query):
    model, _, evidence = query
    if margin(model, joint(model), [], evidence):
        assert_frequencies(model, model.sample(n, given=evidence), evidence)
    else:
        with pytest.raises(IndepError, match="impossible"):
            model.sample(n, given=evidence)


def test_chances_finer_than_a_slot_and_hundreds_of_states():
    rare = Factor({"A": 6}, [0, 0.0005, 0.001, 0.9984, 0.0001, 0])
    assert_frequencies(rare, rare.sample(1_000_000))
    many = random_model("A -> B", {"A": 3, "B": 300})
    assert_frequencies(many, many.sample(100_000))
    many = random_model("A -> B", {"A": 300, "B": 3})
    assert_frequencies(many, many.sample(200_000))


def test_a_table_with_more_cases_than_rows():
    net = BayesNet({"A": np.full(1000, 0.001), "B | A": [[1 - k % 2, k % 2] for k in range(1000)]})
    rows = net.sample(50)
    assert (rows["B"] == rows["A"] % 2).all()


def test_exact_rows_of_a_markov_net_are_independent():
    sticky = MarkovNet([Factor({"A": 2, "B": 2}, [[1000, 1], [1, 1000]])])
    exact, chain = (sticky.sample(2000, method=method)["A"] for method in ("exact", "gibbs"))
    assert (exact.diff().abs().mean(), chain.diff().abs().mean()) == pytest.approx(
        (0.5, 0), abs=0.04
    )


def test_seeds_columns_and_types():
    model = indep.example_model("student")
    assert model.sample(50, seed=3).equals(model.sample(50, seed=3))
    assert not model.sample(50, seed=3).equals(model.sample(50, seed=4))
    assert list(model.sample(0)) == list(model.graph.nodes)
    assert list(model.sample(1)["G"].cat.categories) == ["g1", "g2", "g3"]
    mixed = random_model("A -> B", {"A": [-1, 1], "B": ["x", "y"]}).sample(100)
    assert mixed["A"].dtype == np.int64 and set(mixed["A"]) == {-1, 1}


@pytest.mark.parametrize(
    "options",
    [{"n": -1}, {"n": 2.5}, {"n": 10**12}, {"n": 1, "seed": 0.5}, {"n": 1, "method": "mh"}],
)
def test_bad_arguments(options):
    with pytest.raises(IndepError):
        indep.example_model("student").sample(**options)


@pytest.mark.parametrize("arrows", ["A -- B -- C -- A; C -- D; E", "A -> C <- B; C -> D; E"])
def test_gibbs_has_the_right_frequencies(arrows):
    model = random_model(arrows, {"A": 2, "B": 3, "C": 2, "D": 2, "E": 2}, seed=2)
    rows = model.sample(1500, given={"D": 1}, method="gibbs", thin=4)
    assert_frequencies(model, rows, {"D": 1})


def test_gibbs_is_used_only_when_asked_for_and_only_where_it_can_mix():
    model = random_model(Graph([(u, "--", v) for u, v in grid_neighbors(30, 30)]))
    with pytest.raises(TooLargeError, match="Gibbs"):
        model.sample(5)
    assert model.sample(5, method="gibbs").shape == (5, 900)
    with pytest.raises(IndepError, match="without zeros"):
        indep.example_model("pairwise_not_local").sample(5, method="gibbs")


def test_denoising_a_large_image():
    y, x = np.mgrid[:128, :128]
    image = np.where(((y - 64) ** 2 + (x - 64) ** 2 < 1600) ^ (x // 16 % 4 == 0), 1, -1)
    noisy = np.where(np.random.default_rng(0).random(image.shape) < 0.1, -image, image)
    assert (denoise(noisy) != image).mean() < 0.01
    with pytest.raises(IndepError, match="-1 and"):
        denoise([[0, 1]])


@pytest.mark.parametrize("size", [2, 3, 6, 7, 100_000])
@pytest.mark.parametrize("n", [100, 20_000])
def test_any_number_of_states(size, n):
    for state in {0, 1, size // 2, size - 2, size - 1}:
        values = np.zeros(size)
        values[[state, size - 1 - state]] = 1
        drawn = set(Factor({"a": size}, values).sample(n)["a"])
        assert drawn == {state, size - 1 - state}
