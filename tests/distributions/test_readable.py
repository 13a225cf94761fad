import pytest
from hypothesis import given

from indep import Claim, TooLargeError, confirm, random_model
from tests import oracles
from tests.strategies import graphs, questions


@given(questions(graphs(size=(2, 6), latent=True)))
def test_the_columns_agree_exactly_when_the_graph_separates(question):
    graph, x, y, z = question
    numbers = confirm(graph, Claim(x, y, z), numbers=True).numbers
    assert ("columns agree" in str(numbers)) == oracles.separated(graph, x, y, z)
    assert (numbers.difference < 1e-13) == oracles.separated(graph, x, y, z)


def test_the_columns_are_the_two_conditionals():
    graph = "A -> C <- B"
    model = random_model(graph, seed=5)
    for (c, b, a), before, after in confirm(
        graph, "A _|_ B | C", numbers=True, seed=5
    ).numbers.rows:
        assert before == pytest.approx(model.query("A", given={"C": c})[a])
        assert after == pytest.approx(model.query("A", given={"C": c, "B": b})[a])


def test_a_faint_dependence_gets_more_digits_and_is_never_called_none():
    chain = [(i, i + 1) for i in range(200)]
    row = str(confirm(chain, "0 _|_ 30", numbers=True).numbers).splitlines()[2].split()
    assert row[1] != row[2] and len(row[1]) > 6
    assert "too weak to show" in str(confirm(chain, "0 _|_ 200", numbers=True))
    with pytest.raises(TooLargeError, match="too long to read"):
        confirm(chain, Claim(0, 1, range(2, 20)), numbers=True)
