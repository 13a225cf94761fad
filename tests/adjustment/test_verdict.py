"""The reasons of a verdict: its trail, its repair, and the table of covariates."""

import json
import pickle
from random import Random

import pytest

from indep import IndepError, TooLargeError, adjusts, explain_adjustment
from indep.adjustment import repair
from tests import oracles
from tests.adjustment.linear import Linear, close, studies


def verdicts(count, **options):
    random = Random(3)
    for graph, x, y, rest in studies(count, 7, confounded=0.06, latent=0.15, **options):
        model = Linear(graph)
        valid = {frozenset(z) for z in oracles.subsets(rest) if model.unbiased(x, y, z)}
        given = [node for node in rest if random.random() < 0.4]
        yield explain_adjustment(graph, x, y, given=given), x, y, valid


def test_a_failure_has_a_forbidden_node_or_an_open_trail_and_the_smallest_repair():
    for verdict, x, y, valid in verdicts(250):
        given, mended = set(verdict.given), verdict.repair()
        assert verdict.holds == (not verdict.forbidden and verdict.witness is None)
        if trail := verdict.witness:
            assert (trail.nodes, trail.edges) in oracles.active_trails(verdict.graph, x, y, given)
        if valid:
            assert mended.nodes in valid and mended.smallest
            assert len(mended.add | mended.drop) == min(len(z ^ given) for z in valid)
        else:
            assert mended.nodes is None
        assert json.loads(verdict.to_json())["reason"] == str(verdict)


def test_a_repair_weighs_dropping_a_collider_against_adding_what_blocks_it(monkeypatch):
    g = "X -> Y; X <- {a b} -> K <- {c d} -> Y; X <- e -> {L M} <- f -> Y"
    mended = explain_adjustment(g, "X", "Y", given=["K", "L", "M"]).repair()
    assert (mended.add, mended.drop, mended.smallest) == ({"e"}, {"K"}, True)
    monkeypatch.setattr(repair, "MOST_CHOICES", 1)
    mended = explain_adjustment(g, "X", "Y", given=["K", "L", "M"]).repair()
    assert adjusts(g, "X", "Y", given=mended.nodes) and str(mended).startswith("One repair")


def test_the_advice_and_the_precision_agree_with_regression():
    seen = set()
    for verdict, x, y, valid in verdicts(250, several=False):
        reference, model = verdict.repair().nodes, Linear(verdict.graph, 1)
        for node, _, _, advice, precision in verdict.covariates if valid else ():
            seen |= {advice, precision}
            if node in verdict.graph.latent:
                assert advice == "latent"
                continue
            assert (advice == "must be in") == all(node in z for z in valid)
            assert (advice == "must be out") == all(node not in z for z in valid)
            assert (advice == "harmless") == (reference ^ {node} in valid)
            if precision:
                change = model.variance(x, y, reference | {node})
                change -= model.variance(x, y, reference - {node})
                assert precision == (
                    "no effect" if abs(change) < 1e-9 else "hurts" if change > 0 else "helps"
                )
    assert seen >= {"needed in this set", "would bias this set", "helps", "hurts"}


def test_confounders_lie_on_open_back_door_trails_and_instruments_are_instruments():
    for verdict, x, y, _ in verdicts(250, several=False):
        graph, roles, model = verdict.graph, verdict.roles, Linear(verdict.graph)
        on_trails = {
            node
            for nodes, edges in oracles.active_trails(graph, x, y, [])
            for node in nodes[1:-1]
            if oracles.points_at(edges[0], x[0])
        }
        mediators = graph.descendants(x) & graph.ancestors(y)
        assert {v for v in roles if roles[v] == "mediator"} == mediators
        assert {v for v in roles if roles[v] == "confounder"} == on_trails - mediators
        for node, role in roles.items():
            with_x, with_y = model.cov([node], x), model.cov([node], y)
            if role == "instrument":
                assert close(with_y / with_x, model.effect(x, y))
            if role.endswith("cause of the outcome") and y[0] not in graph.ancestors(x):
                assert close(with_x, 0) and not close(with_y, 0)
            assert (role == "unrelated") == (close(with_x, 0) and close(with_y, 0))


@pytest.mark.parametrize(
    ("edges", "role", "advice", "precision"),
    [
        ("X <- Z -> Y", "confounder", "must be in", None),
        ("X <- Z <- U -> Y", "confounder", "must be in", None),
        ("X <- U -> Z <- V -> Y", "collider", "must be out", None),
        ("Z -> Y", "cause of the outcome", "harmless", "helps"),
        ("Z -> X", "instrument", "harmless", "hurts"),
        ("X -> Z -> Y", "mediator", "must be out", None),
        ("X -> M -> {Y Z}", "descendant of a mediator", "must be out", None),
        ("X -> M -> Y; Z -> M", "cause of the outcome", "harmless", "helps"),
        ("X -> Z", "descendant of the exposure", "harmless", "hurts"),
        ("X -> Z <- U -> Y", "collider", "must be out", None),
        ("X -> Z <- Y", "collider", "must be out", None),
        ("Y -> Z", "descendant of the outcome", "must be out", None),
        ("X <- U -> K <- V -> Y; K -> Z", "descendant of a collider", "must be out", None),
        ("X <- C -> Y; C -> Z", "proxy of a confounder", "harmless", "no effect"),
        ("X <- C -> Y; Z -> C", "cause of a confounder", "harmless", "no effect"),
        ("Z <- U -> Y", "proxy of a cause of the outcome", "harmless", "helps"),
        ("Z", "unrelated", "harmless", "no effect"),
    ],
)
def test_the_textbook_controls(edges, role, advice, precision):
    verdict = explain_adjustment(f"X -> Y; U [latent]; V [latent]; {edges}", "X", "Y")
    assert ("Z", role, False, advice, precision) in verdict.covariates


def test_the_collider_that_adjusting_opened_is_named():
    said = str(explain_adjustment("X -> Y; X <- A -> K <- B -> Y; K -> D", "X", "Y", given="D"))
    assert "X ← A → K ← B → Y" in said
    assert "K  collider, opened because its descendant D is adjusted for" in said


def test_a_forbidden_descendant_comes_with_its_path():
    said = str(explain_adjustment("X -> A -> M -> Y; M -> B -> D", "X", "Y", given="D"))
    assert "D is a descendant of a mediator" in said and "X → A → M → B → D" in said


def test_a_report_on_too_many_covariates_is_refused_and_the_verdict_is_not():
    edges = [("X", "Y"), *((k, end) for k in range(10_001) for end in "XY")]
    verdict = explain_adjustment(edges, "X", "Y", given=range(10_001))
    assert "and 9,951 more covariates" in str(verdict) and len(verdict.roles) == 10_001
    for report in (verdict.methods, verdict.covariates.to_csv):
        with pytest.raises(TooLargeError):
            report()


def test_any_hashable_is_a_node_and_a_verdict_that_was_printed_can_be_pickled():
    x, y, c, m = (0, 1), frozenset({0, 1}), 0, 1
    edges = [(x, m), (m, y), (c, x), (c, y)]
    verdict = explain_adjustment(edges, x, y, given=m)
    assert verdict.repair().nodes == {c} and verdict.roles == {m: "mediator", c: "confounder"}
    said = str(verdict)
    assert str(pickle.loads(pickle.dumps(verdict))) == said and verdict.to_json()


def test_the_paragraph_reports_only_a_valid_set():
    g = "X -> M -> Y; X <- {A B} -> Y; X -> K <- U -> Y; U [latent]"
    said = str(explain_adjustment(g, "X", "Y", given=["A", "B"]).methods())
    assert "adjusting for A and B, a minimal sufficient set" in said
    assert "M (on a causal path" in said and "K (where conditioning would open" in said
    with pytest.raises(IndepError, match="nothing to report"):
        explain_adjustment(g, "X", "Y").methods()
