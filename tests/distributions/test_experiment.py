import json

import pytest

import indep


@pytest.mark.parametrize(
    ("graph", "claim", "holds"),
    [
        ("A -> B -> C", "A _|_ C | B", True),
        ("A -> B <- C", "A _|_ C | B", False),
        ("A -> B <- C", "not A _|_ C", False),
        ("A -- B -- C -- D -- A", "A _|_ C | B, D", True),
        ("A -> B <-> C", "A _|_ C | B", False),
        ("A <- U -> B; U [latent]", "A _|_ B | U", True),
        ("A -> C <- B; A -> D <- B; C -- D", "A _|_ B", True),
        ("A -> C <- B; D -> E", "A, B _|_ D, E | C", True),
        ([(0, 1), (1, 2)], "0 _|_ 2", False),
        ([((0, 0), (0, 1)), ((0, 1), (1, 1))], indep.Claim([(0, 0)], [(1, 1)]), False),
    ],
)
def test_the_data_agree_with_the_graph(graph, claim, holds):
    result = indep.confirm(graph, claim, samples=5000)
    assert (result.holds, result.experiment.agrees) == (holds, True)
    assert json.loads(result.to_json())["experiment"]["data"]["rows"] == 5000


def test_a_difference_is_explained():
    chain = indep.Graph([(k, k + 1) for k in range(60)])
    result = indep.confirm(chain, "0 _|_ 60", samples=5000)
    assert (result.holds, result.experiment.agrees) == (False, False)
    assert "too weak to show" in str(result)
    assert "More rows" in str(indep.confirm("A; B", "A _|_ B", samples=20))


def test_too_few_samples():
    with pytest.raises(indep.IndepError, match="at least 4 samples"):
        indep.confirm("A -> B -> C", "A _|_ C | B", samples=3)
