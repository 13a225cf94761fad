from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indep import Claim, IndepError, TooLargeError, closure, independences
from tests import oracles
from tests.logic.checker import slow_closure, statement
from tests.logic.problems import chain, closed_sets, every_claim
from tests.strategies import graphs

FOUR = every_claim("abcd", sets=True)


def pairs(claims):
    return {(claim.x | claim.y, claim.given) for claim in claims}


@pytest.mark.parametrize(("positive", "total"), [(False, 22), (True, 18)])
def test_closed_sets_on_three_variables(positive, total):
    assert len(closed_sets("abc", positive)) == total


@given(st.lists(st.sampled_from(FOUR), max_size=5), st.booleans())
def test_agrees_with_the_axioms_on_whole_statements(premises, positive):
    expected = {Claim(*each) for each in slow_closure(map(statement, premises), positive)}
    closed = closure(premises, positive, sets=True)
    assert set(closed) == expected and len(list(closed)) == len(closed) == len(expected)
    assert {claim for claim in FOUR if claim in closure(premises, positive)} == expected


@given(graphs(["dag"]))
def test_local_statements_of_a_dag_give_its_separations(graph):
    assert pairs(closure(independences(graph, "local"))) == oracles.separations(graph)


@given(graphs(["undirected"]))
def test_pairwise_statements_give_the_separations_with_intersection(graph):
    assert pairs(closure(independences(graph, "pairwise"), True)) == oracles.separations(graph)


def test_a_chain_of_twelve():
    # Two nodes d apart need one of the d − 1 between them; the others are free.
    expected = sum((12 - d) * (2 ** (d - 1) - 1) * 2 ** (11 - d) for d in range(2, 12))
    assert len(closure(independences(chain(12)))) == expected


def test_behaves_as_a_set():
    closed = closure("a _|_ b, c")
    assert list(closed) == list(closed) != []
    assert closed == closure(["c _|_ a", "a _|_ b | c"]) != closure("a _|_ b; a _|_ c")
    assert closure("a _|_ b") != closure("a _|_ b | c")
    assert "a _|_ unknown" not in closed and "not a _|_ b" not in closed
    assert "0 _|_ 1" in closure(Claim(0, [1, 2]))
    assert list(closure([])) == []


def test_statements_about_sets_are_lazy():
    closed = closure(Claim(range(7), range(7, 14)), sets=True)
    assert len(set(islice(closed, 500))) == 500
    assert closed.to_dict()["cut"]


def test_refusals():
    with pytest.raises(TooLargeError, match=r"limit of 18 variables .* there are 19"):
        closure(independences(chain(19)))
    with pytest.raises(TooLargeError, match="limit of 1,000,000 names"):
        closure(independences(chain(40), "global"))
    with pytest.raises(IndepError, match="negated claim, as not a ⊥ b"):
        closure("not a _|_ b")
