"""The values that the textbooks give for the built-in examples."""

import subprocess
import sys
from itertools import product
from math import exp

import pytest

import indep
from indep import Claim, example, example_model
from indep.examples import EXAMPLES
from indep.examples.denoising import denoising_model


@pytest.mark.parametrize(
    ("name", "x", "state", "given", "expected"),
    [
        ("student", "L", "l1", {}, 0.5023),
        ("student", "L", "l1", {"I": "i0"}, 0.3886),
        ("student", "L", "l1", {"I": "i0", "D": "d0"}, 0.5130),
        ("student", "D", "d1", {"G": "g3"}, 0.6293),
        ("student", "I", "i1", {"G": "g3"}, 0.0789),
        ("student", "I", "i1", {"G": "g2"}, 0.1748),
        ("student", "I", "i1", {"G": "g3", "D": "d1"}, 0.1091),
        ("student", "I", "i1", {"G": "g2", "D": "d1"}, 0.3396),
        ("student", "D", "d1", {"G": "g3", "S": "s1"}, 0.7596),
        ("student", "I", "i1", {"G": "g3", "S": "s1"}, 0.5783),
        ("traffic", "Accident", 1, {"Traffic": 1}, 0.3478),
        ("traffic", "Accident", 1, {"Traffic": 1, "President": 1}, 0.1429),
        ("or_gate", "X2", 1, {"Y": 1}, 2 / 3),
        ("or_gate", "X2", 1, {"Y": 1, "X1": 1}, 1 / 2),
        ("coins", "Toss2", "heads", {}, 0.7),
        ("coins", "Toss2", "heads", {"Toss1": "heads"}, 0.7571),
        ("coins", "Toss2", "heads", {"Toss1": "heads", "Coin": "fair"}, 0.5),
        ("burglary", "Burglary", 1, {"JohnCalls": 1, "MaryCalls": 1}, 0.2842),
        ("blood_type", "ChildType", "O", {"MotherGenotype": "AO", "FatherGenotype": "BO"}, 0.25),
        ("blood_type", "ChildType", "A", {"MotherType": "AB", "FatherType": "O"}, 0.5),
        ("blood_type", "ChildType", "O", {"MotherType": "AB"}, 0),
        ("blood_type", "ChildType", "O", {}, 0.36),
    ],
)
def test_posteriors(name, x, state, given, expected):
    assert example_model(name).query(x, given=given)[state] == pytest.approx(expected, abs=5e-5)


def test_counts():
    assert indep.parameter_count(example_model("student")) == 15
    assert indep.parameter_count(example_model("asia")) == 18
    assert indep.parameter_count(indep.random_model("X -> Y")) == 3
    assert indep.parameter_count(indep.random_model(example("moussouris"))) == 8
    assert len(list(indep.independences(example("asia"), "global"))) == 671


def test_asia_has_the_published_tables(shared):
    assert example_model("asia") == indep.read_model(shared / "networks" / "asia.bif.gz")


@pytest.mark.parametrize(
    ("name", "pairwise", "local", "global_", "factorizes"),
    [
        ("xor", True, True, True, True),
        ("pairwise_not_local", True, False, False, False),
        ("local_not_global", True, True, False, False),
        ("moussouris", True, True, True, False),
    ],
)
def test_four_distributions_tell_the_properties_apart(name, pairwise, local, global_, factorizes):
    found = indep.compare_properties(example(name), example_model(name))
    assert [report.holds for report in found.reports.values()] == [pairwise, local, global_]
    assert found.factorization.holds is factorizes


def test_the_claims_that_they_are_known_for():
    assert indep.check(example_model("xor"), "X _|_ Z").holds
    assert not indep.check(example_model("xor"), "X _|_ Y, Z").holds
    report = indep.check_markov(example("local_not_global"), example_model("local_not_global"))
    assert Claim("W", "Y", "X") in [verdict.claim for verdict in report.violations]


def test_denoising_has_its_energy():
    model = denoising_model(1, 2, h=0.3, beta=0.8, eta=2.1)
    weights = {
        (a, b, c, d): exp(-(0.3 * (a + b) - 0.8 * a * b - 2.1 * (a * c + b * d)))
        for a, b, c, d in product((-1, 1), repeat=4)
    }
    assert model.variables == ("x_1", "x_2", "y_1", "y_2")
    assert dict(model.joint().rows()) == pytest.approx(
        {row: weight / sum(weights.values()) for row, weight in weights.items()}
    )


@pytest.mark.parametrize("name", [name for name in EXAMPLES if EXAMPLES[name].has_numbers])
def test_a_model_is_on_its_graph(name):
    model, graph = example_model(name), example(name)
    assert set(model.variables) == set(graph.nodes)
    assert getattr(model, "graph", graph) == graph


def test_regression_is_a_graph_with_a_plate():
    graph = example("regression")
    assert graph.parents("t_n") == {"w", "x_n", "sigma^2"}
    assert [n for n, said in graph.attributes.items() if said.get("plate") == "N"] == ["x_n", "t_n"]
    with pytest.raises(indep.IndepError, match="no numbers"):
        example_model("regression")


def test_graphs_load_no_numbers():
    code = "import indep, sys; indep.example('denoising'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
