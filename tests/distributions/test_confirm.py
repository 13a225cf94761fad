import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Claim
from tests import oracles
from tests.strategies import graphs, questions


@settings(max_examples=800)
@given(questions(graphs(size=(2, 8), latent=True)), st.integers(0, 99))
def test_arithmetic_agrees_with_brute_force(question, seed):
    graph, x, y, z = question
    assert indep.confirm(graph, Claim(x, y, z), seed=seed).holds == oracles.separated(
        graph, x, y, z
    )


@pytest.mark.parametrize("mark", ["->", "--"])
def test_a_dependence_survives_a_long_chain(mark):
    chain = [(k, mark, k + 1) for k in range(199)]
    assert indep.confirm(chain, "0 _|_ 199").holds is False
    assert indep.confirm(chain, "0 _|_ 199 | 100").holds is True
    assert indep.confirm(chain, "not 0 _|_ 199").holds is True


def test_a_grid_is_cut_by_a_whole_row_only():
    grid = nx.grid_2d_graph(12, 12)
    row = [(5, k) for k in range(12)]
    assert indep.confirm(grid, Claim([(0, 0)], [(11, 11)], row))
    assert not indep.confirm(grid, Claim([(0, 0)], [(11, 11)], row[1:]))


def test_too_much_arithmetic_is_refused(monkeypatch):
    monkeypatch.setattr("indep.distributions.exact.MAX_PRODUCTS", 1000)
    with pytest.raises(indep.TooLargeError, match="limit"):
        indep.confirm(nx.complete_graph(30), "0 _|_ 1")
