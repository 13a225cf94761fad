import pytest
from hypothesis import given, settings

from indep import Claim, Graph, TooLargeError, check_markov, independences
from tests.logic.checker import check_verdict
from tests.logic.problems import chain
from tests.strategies import graphs

PATH = Graph("A -- B -- C -- D")


def checked(graph, premises, property="global", positive=False):
    premises = list(premises)
    report = check_markov(graph, premises, property, positive=positive)
    assert [verdict.claim for verdict in report.verdicts] == list(independences(graph, property))
    for verdict in report.verdicts:
        check_verdict(verdict, premises, verdict.claim, positive)
    return report


@settings(max_examples=40)
@given(graphs(["undirected"], size=(2, 6)))
def test_pairwise_gives_global_with_positivity(graph):
    assert checked(graph, independences(graph, "pairwise"), positive=True).holds


@settings(max_examples=40)
@given(graphs(["undirected"], size=(2, 6)))
def test_global_gives_local_and_local_gives_pairwise(graph):
    assert checked(graph, independences(graph, "global"), "local").holds
    assert checked(graph, independences(graph, "local"), "pairwise").holds


@settings(max_examples=40)
@given(graphs(["dag"], size=(2, 6)))
def test_local_gives_global_in_a_dag(graph):
    assert checked(graph, independences(graph, "local")).holds


def test_pairwise_does_not_give_global_without_positivity():
    report = checked(PATH, independences(PATH, "pairwise"))
    assert len(report.violations) == 4 and not report.undecided
    assert "These follow:\n  A ⊥ C | B, D  a premise" in str(report)


def test_local_does_not_give_global_without_positivity():
    graph = Graph("A -- B; C -- D")
    assert checked(graph, independences(graph, "local")).holds is False


def test_negated_premises_are_met_by_every_counterexample():
    assert checked(PATH, [Claim("A", "D", "B"), ~Claim("A", "B")]).holds is False


def test_text_for_nodes_that_are_numbers():
    assert check_markov([(0, 1), (1, 2)], ["0 _|_ 2 | 1"]).holds


def test_large_graphs():
    assert checked(chain(25), independences(chain(25)), "pairwise").holds
    with pytest.raises(TooLargeError, match="global statements of the graph have more"):
        check_markov(chain(25), independences(chain(25)))
