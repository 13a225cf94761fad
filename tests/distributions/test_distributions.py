import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import (
    BayesNet,
    Claim,
    Factor,
    Graph,
    IndepError,
    TooLargeError,
    check,
    check_markov,
    limits,
)
from indep.distributions import oracle
from indep.distributions.factorizing import check_factorization
from tests import oracles
from tests.models.joints import independent, information, joint, margin, networks, sparse_tables
from tests.strategies import graphs


@st.composite
def claims(draw, models):
    model = draw(models)
    random = draw(st.randoms(use_true_random=True))
    first, second, *rest = random.sample(model.variables, len(model.variables))
    parts = [[first], [second], []]
    for node in rest:
        random.choices([*parts, []], [1, 1, 3, 2])[0].append(node)
    return model, parts


@pytest.mark.parametrize("plain", [0, oracle.PLAIN])  # with and without cutting claims down
@settings(max_examples=150)
@given(claims(networks() | sparse_tables()))
def test_a_claim_agrees_with_the_joint(plain, case):
    model, parts = case
    table = joint(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(oracle, "PLAIN", plain)
        verdict = check(model, Claim(*parts))
    assert verdict.holds == independent(model, table, *parts)
    assert check(model, ~Claim(*parts)).holds is not verdict.holds
    json.loads(verdict.to_json())
    if not verdict.holds:
        found = verdict.dependence
        assert found.information == pytest.approx(information(model, table, *parts))
        x, y, z = found.claim.parts

        def chance(cell, *sets):
            given = {v: cell[v] for v in z}
            event = given | {v: cell[v] for part in sets for v in part}
            top, bottom = (margin(model, table, [], each).get((), 0) for each in (event, given))
            return top / bottom if bottom else 0

        assert found.joint == pytest.approx(chance(found.cell, x, y))
        assert found.product == pytest.approx(chance(found.cell, x) * chance(found.cell, y))
        if len(x + y + z) <= 3:
            rows = product(*(model.states[v] for v in x + y + z))
            cells = [dict(zip(x + y + z, row, strict=True)) for row in rows]
            pairs = [(chance(c, x, y), chance(c, x) * chance(c, y)) for c in cells]
            worst = max(abs(p - q) / max(p, q) for p, q in pairs if p or q)
            assert found.gap == pytest.approx(worst)


@settings(max_examples=200)
@given(networks(size=(4, 4)) | sparse_tables((4, 4)), graphs(size=(3, 4), latent=True))
def test_the_global_property_is_every_separation(model, graph):
    table = joint(model)
    expected = all(
        independent(model, table, [min(pair)], [max(pair)], list(z))
        for pair, z in oracles.separations(graph)
    )
    assert check_markov(graph, model).holds == expected
    found = indep.compare_properties(graph, model)
    assert found.holds == expected
    assert str(found) and json.loads(found.to_json())["holds"] == expected


def test_the_report_says_which_theorem_it_used():
    student, chain = indep.example_model("student"), indep.random_model("A -- B -- C")
    assert "local property implies" in check_markov(student.graph, student.joint()).note
    assert "positive" in check_markov(chain.graph, chain.joint()).note
    assert "own graph" in check_markov(chain.graph, chain).note
    assert "has zeros" in check_markov("X; Y -- Z", indep.example_model("pairwise_not_local")).note
    assert "no shortcut" in check_markov("D <-> G; S", student.joint()).note


def test_a_distribution_that_is_barely_positive_is_judged_by_its_rare_rows_too():
    values = indep.example_model("pairwise_not_local").values + 1e-13
    nearly = Factor(dict.fromkeys("XYZ", 2), values)
    assert check_markov("X; Y -- Z", nearly, "pairwise").holds is False  # X = Y matters given Z
    assert check_markov("X; Y -- Z", nearly, "global").holds is False
    assert len(indep.minimal_imap(nearly).graph.edges) == 3


def test_a_dependence_in_a_rare_stratum_is_not_lost():
    coin, copy = [0.5, 0.5], [[1, 0], [0, 1]]
    net = BayesNet(
        {"Z": [1, 1e-200], "W": [1, 1e-200], "X": coin, "Y | Z, W, X": [coin] * 6 + copy}
    )
    verdict = check(net, "X _|_ Y | Z, W")
    assert not verdict.holds and verdict.dependence.cell == {"X": 0, "Y": 0, "Z": 1, "W": 1}


def test_the_tolerance_is_stated_and_can_be_set():
    faint = BayesNet({"A": [0.5, 0.5], "B | A": [[0.5, 0.5], [0.5 + 1e-11, 0.5 - 1e-11]]})
    assert "within the tolerance 1e-09, although" in str(check(faint, "A _|_ B"))
    strict = check(faint, "A _|_ B", tolerance=1e-13)
    assert not strict.holds and "= 0.25000000000" in str(strict)
    with pytest.raises(IndepError, match="alpha does not apply"):
        check(faint, "A _|_ B", alpha=0.05)


def test_a_joint_of_two_variables():
    rows = [[0, 0, 0.15], [0, 1, 0.1], [1, 0, 0.45], [1, 1, 0.3]]
    table = Factor.from_rows(["door", "lamp"], rows)
    assert check(table, Claim("door", "lamp")).holds and check_markov("door; lamp", table).holds


def test_text_names_variables_that_are_numbers():
    model = indep.random_model([(0, 1), (1, 2)])
    assert check(model, "0 _|_ 2 | 1").holds
    assert check_markov("0 -- 1 -- 2", model.joint()).holds
    assert not check_markov("0 -> 1 <- 2", model).holds


def test_large_networks_need_no_joint():
    edges = [(i, i + step) for i in range(200) for step in (1, 3)]
    model = indep.random_model(edges)
    assert check_markov(model.graph, model).holds
    report = check_markov(Graph([e for e in edges if e != (100, 103)]), model)
    assert [verdict.claim.x for verdict in report.violations] == [{103}]


def test_a_claim_too_large_for_a_table_can_still_be_refuted():
    causes = [(cause, i) for i in range(10) for cause in ("B", f"p{i}", f"q{i}")]
    wide = indep.random_model([("A", "B"), *causes])
    verdict = check(wide, Claim("A", "B", [v for v in wide.variables if v not in ("A", "B")]))
    assert verdict.holds is False and verdict.dependence.one_stratum
    cell = verdict.dependence.cell
    stratum = {v: state for v, state in cell.items() if v not in ("A", "B")}
    assert verdict.dependence.joint == pytest.approx(
        wide.query(["A", "B"], given=stratum)[cell["A"], cell["B"]]
    )


def test_a_claim_too_large_to_establish_is_never_passed():
    flat = BayesNet({"A": [0.5, 0.5]} | {f"x{i} | A": np.full((2, 2), 0.5) for i in range(30)})
    with pytest.raises(TooLargeError):
        check(flat, Claim("A", flat.variables[1:]))
    report = check_markov(Graph(nodes=flat.variables), flat)
    assert report.holds is None and "undecided" in str(report)


def test_a_list_too_long_is_refused_unless_a_short_one_refutes_it(monkeypatch):
    monkeypatch.setattr(limits, "DISTRIBUTION_CLAIMS", limits.Limit(12, "claims"))
    copies = Factor.from_rows(list("abcde"), [[0] * 5, [1] * 5])
    assert check_markov("a -- b -- c -- d; e", copies).holds is False
    with pytest.raises(TooLargeError, match="has zeros"):
        check_markov("a -- b -- c -- d -- e", copies)


@settings(max_examples=40)
@given(networks(kinds=["undirected"], size=(3, 5)))
def test_a_product_of_potentials_factorizes(model):
    assert indep.compare_properties(model.graph, model.joint()).factorization.holds


def test_zeros_that_the_cliques_explain_do_not_make_a_product():
    table = Factor(dict.fromkeys("ABC", 2), [1, 1, 1, 1, 1, 2, 0, 0])
    found = check_factorization(Graph("A -- B -- C"), oracle.Oracle(table), None)
    assert found.holds is False and "no potentials" in found.reason


def test_local_statements_stand_in_where_the_pairs_are_too_many():
    chain = [(k, "--", k + 1) for k in range(350)]
    model = indep.random_model([*chain, (10, "--", 20)], kind="gaussian")
    report = indep.check_markov(chain, model)
    assert {node for verdict in report.violations for node in verdict.claim.parts[0]} == {10, 20}
    assert "local statements were put to the model's own graph" in report.note
    marked = Graph(chain, nodes=["constant"], fixed="constant")  # which rules that way out
    assert "positive, so the local property" in indep.check_markov(marked, model).note


def test_a_long_chain_is_checked_without_listing_its_statements():
    chain = [(k, k + 1) for k in range(5000)]
    model = indep.random_model([*chain, (10, 20)])
    assert check_markov(model.graph, model).holds
    assert [verdict.claim.x for verdict in check_markov(chain, model).violations] == [{20}]
