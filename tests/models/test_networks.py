import pickle
from itertools import product
from math import exp, log

import numpy as np
import pytest
from hypothesis import given

import indep
from indep import BayesNet, Factor, IndepError, MarkovNet
from tests.models.joints import joint, networks

COIN = [0.5, 0.5]


def test_rows_by_label_in_order_or_nested_are_the_same():
    rows = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6]]
    labelled = dict(reversed(list(zip(product("ny", (0, 1)), rows, strict=True))))
    nets = [
        BayesNet({"A": COIN, "B": COIN, key: table}, states={"A": ["n", "y"]})
        for key, table in [
            ("C | A, B", rows),
            ("C|A,B", labelled),
            (("C", "A", "B"), [rows[:2], rows[2:]]),
        ]
    ]
    assert nets[0] == nets[1] == nets[2] == pickle.loads(pickle.dumps(nets[0]))
    assert nets[0].factors["C"]["y", 0, 1] == 0.7
    assert nets[0] != BayesNet({"A": COIN, "B": COIN, "C | B, A": rows}, states={"A": ["n", "y"]})


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"A": [0.5, 0.49]}, r"P\(A\) sums to 0.99"),
        ({"A": COIN, "B | A": [COIN, [0.2, 0.9]], "C": COIN}, r"P\(B \| A=1\) sums to 1.1"),
        ({"A": COIN, "B | A": [COIN]}, "needs 2 rows of 2 numbers"),
        ({"A": COIN, "B | A": {0: COIN}}, "no row for A=1"),
        ({"A": COIN, "B | A": {0: COIN, 2: COIN}}, "unknown state 2"),
        ({"A": COIN, "B | A": [COIN, [1]]}, "equal length"),
        ({"A": COIN, "B | a": [COIN, COIN]}, "did you mean 'A'"),
        ({"A | B": [COIN, COIN], "B | A": [COIN, COIN]}, "cycle"),
        ({"A | A": [COIN, COIN]}, "twice"),
        ({"A": COIN, "B": COIN, "B | A": [COIN, COIN]}, "B has two tables"),
        ({"A": [1.5, -0.5]}, "not negative"),
        ({"A": 0.5}, "a number for each state"),
        ("A -> B", "dict of tables"),
    ],
)
def test_tables_are_validated(tables, cause):
    with pytest.raises(IndepError, match=cause):
        BayesNet(tables)


def test_a_parent_needs_a_table_of_its_own():
    with pytest.raises(IndepError, match="no table for A"):
        BayesNet.from_factors([Factor({"A": 2, "B": 2}, [COIN, COIN])])


def test_rounded_rows_are_kept_as_written_and_used_as_normalized():
    net = BayesNet({"A": COIN, "B | A": [[0.333] * 3, [0.2, 0.3, 0.5]]})
    assert net.factors["B"][0, 0] == 0.333
    assert net.joint().marginal("A") == net.query("A") == Factor({"A": 2}, COIN)


@given(networks())
def test_probability_is_the_normalized_product(model):
    for row, p in list(joint(model).items())[:3]:
        assert model.probability(dict(zip(model.states, row, strict=True))) == pytest.approx(p)


@given(networks(kinds=["dag"]))
def test_moralizing_keeps_the_joint(model):
    moral = indep.moralize(model)
    assert isinstance(moral, MarkovNet)
    assert moral.graph == indep.moralize(model.graph) == MarkovNet(moral.factors).graph
    assert moral.joint() == model.joint()
    assert moral.partition_function() == pytest.approx(1)


def ring(size, coupling):
    energies = [[-coupling, coupling], [coupling, -coupling]]
    return MarkovNet.from_energies(({i: 2, (i + 1) % size: 2}, energies) for i in range(size))


def test_the_partition_function_of_an_ising_ring():
    exact = (2 * np.cosh(0.7)) ** 9 + (2 * np.sinh(0.7)) ** 9
    assert ring(9, 0.7).partition_function() == pytest.approx(exact)
    large = ring(2000, 1.0)
    assert large.log_partition_function() == pytest.approx(2000 * log(exp(1) + exp(-1)))
    with pytest.raises(IndepError, match="log_partition_function"):
        large.partition_function()


def test_equal_potentials_each_count():
    one, other = Factor({"A": 2}, [1, 2]), Factor({"A": 2}, [1, 3])
    assert MarkovNet([one, one]).query("A")[1] == pytest.approx(0.8)
    assert MarkovNet([one, other]) == MarkovNet([other, one]) != MarkovNet([one, one])
    assert MarkovNet([one, one]) != MarkovNet([one]) != MarkovNet([one, one])


def test_potentials_that_exclude_everything_are_no_distribution():
    net = MarkovNet([Factor({"A": 2}, [1, 0]), Factor({"A": 2}, [0, 1]), Factor({"B": 2}, [1, 1])])
    for ask in (lambda: net.query("B"), net.partition_function, lambda: net.sample(1)):
        with pytest.raises(IndepError, match="weight zero"):
            ask()
