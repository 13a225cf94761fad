"""Judging and finding sets, against regression in linear models."""

import subprocess
import sys
from itertools import islice
from random import Random

import pytest

import indep
from indep import Graph, IndepError, adjustment_set, adjustment_sets, adjusts
from indep.adjustment import admissible
from tests import oracles
from tests.adjustment.linear import Linear, studies

MIXED = {"confounded": 0.08, "latent": 0.2}


def valid_sets(graph, x, y, rest, effect="total"):
    model = Linear(graph)
    return {frozenset(z) for z in oracles.subsets(rest) if model.unbiased(x, y, z, effect)}


def test_a_set_is_valid_exactly_when_regression_gives_the_total_effect():
    answers = set()
    for graph, x, y, rest in studies(200, **MIXED):
        valid = valid_sets(graph, x, y, rest)
        for given in map(frozenset, oracles.subsets(rest)):
            answers.add(answer := adjusts(graph, x, y, given=given))
            assert answer == (given in valid), (graph, x, y, given)
            assert indep.explain_adjustment(graph, x, y, given=given).holds == answer
    assert answers == {True, False}


def test_a_set_for_the_direct_effect_gives_the_weight_and_has_no_descendant_of_the_outcome():
    for graph, x, y, rest in studies(200, **MIXED):
        if len(y) > 1 and (y[0] in graph.ancestors(y[1]) or y[1] in graph.ancestors(y[0])):
            with pytest.raises(IndepError, match="ask about each on its own"):
                adjusts(graph, x, y, effect="direct")
            continue
        below = graph.descendants(y)
        valid = {z for z in valid_sets(graph, x, y, rest, "direct") if below.isdisjoint([*z, *x])}
        for given in map(frozenset, oracles.subsets(rest)):
            assert adjusts(graph, x, y, given=given, effect="direct") == (given in valid)
        assert set(adjustment_sets(graph, x, y, effect="direct")) == oracles.minimal(valid)


@pytest.mark.parametrize("few", [0, admissible.FEW], ids=["by flow", "by listing"])
def test_the_sets_found_are_minimal_smallest_or_all_under_the_constraints(few, monkeypatch):
    monkeypatch.setattr(admissible, "FEW", few)
    random = Random(1)
    for graph, x, y, rest in studies(200, 8, **MIXED):
        include, exclude = ([v] if random.random() < 0.3 else [] for v in [*rest, None, None][:2])
        include, exclude = (tuple(filter(None, nodes)) for nodes in (include, exclude))
        valid = {
            z for z in valid_sets(graph, x, y, rest) if z >= set(include) and z.isdisjoint(exclude)
        }
        options = {"include": include, "exclude": exclude}
        listed = list(adjustment_sets(graph, x, y, **options))
        assert len(listed) == len(set(listed)) and set(listed) == oracles.minimal(valid)
        one, fewest, best = (
            adjustment_set(graph, x, y, **options, **choice)
            for choice in ({}, {"smallest": True}, {"optimal": True})
        )
        if valid:
            assert one == listed[0] and {fewest, best} <= valid
            assert len(fewest) == min(map(len, valid))
        else:
            assert one is fewest is best is None


@pytest.mark.parametrize("hidden", [{}, MIXED])
def test_the_optimal_set_has_the_least_variance_whenever_one_set_always_has(hidden):
    decided = 0
    for graph, x, y, rest in studies(100, several=False, **hidden):
        best = valid = valid_sets(graph, x, y, rest)
        found = adjustment_set(graph, x[0], y[0], optimal=True)
        assert found == adjustment_set(graph, x, y, optimal=True)
        for seed in range(40):
            if seed > 2 and (found in best or not best):
                break
            model = Linear(graph, seed)
            variance = {z: model.variance(x, y, z) for z in valid}
            best = {z for z in best if variance[z] < min(variance.values()) * (1 + 1e-9)}
        must_exist = valid and adjustment_sets(graph, x, y).admissible.has_optimum
        assert must_exist or hidden or y[0] not in graph.descendants(x)
        assert found in best or not (best or must_exist), (graph, x, y)
        decided += bool(best)
    assert decided > 50


def test_the_smallest_set_may_be_nearest_to_neither_end(monkeypatch):
    g = "X -> Y; X <- {a b c} <- m <- n -> {d e f} -> Y; X <- {g h} <- k -> {i j} -> Y; n [latent]"
    assert adjustment_set(g, "X", "Y", smallest=True) == {"m", "k"}
    monkeypatch.setattr(admissible, "FEW", 0)
    assert adjustment_set(g, "X", "Y", smallest=True) == {"m", "k"}


def test_a_verdict_on_a_study_loads_no_numerical_library():
    program = (
        "import indep, sys\n"
        "str(indep.explain_adjustment('X -> Y; X <- {a b} <- {c d} -> Y', 'X', 'Y'))\n"
        "assert not {'numpy', 'networkx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_descendant_of_the_exposure_off_the_causal_paths_is_allowed():
    assert adjusts("X -> Y; X -> D", "X", "Y", given="D")


def test_no_set_needed_and_no_set_works_are_different_sentences():
    needless = adjustment_sets("X -> Y", "X", "Y")
    assert list(needless) == [frozenset()] and needless.holds
    assert str(needless) == "No adjustment is needed to identify the total effect of X on Y."
    hopeless = adjustment_sets("Z -> X -> M -> Y; X <- U -> Y; U [latent]", "X", "Y")
    assert not hopeless.holds and hopeless.impasse.trail.nodes == ("X", "U", "Y")
    assert str(hopeless).splitlines() == [
        "No adjustment identifies the total effect of X on Y. "
        "Nothing can block this biasing trail:",
        "  X ← U → Y",
        "  U  fork, latent",
        "In a linear model, an instrument identifies it: Z.",
        "The front-door set {M} identifies it.",
    ]


def test_the_trail_that_nothing_blocks_has_no_non_collider_that_may_be_adjusted_for():
    seen = 0
    for graph, x, y, rest in studies(200, **MIXED):
        listing = adjustment_sets(graph, x, y, exclude=rest[:1])
        if listing.impasse:
            seen += 1
            trail, forbidden = listing.impasse.trail, listing.admissible.effect.forbidden
            assert (trail.nodes, trail.edges) in oracles.all_trails(graph, x, y)
            assert any(
                e != (u, "->", v)
                for e, u, v in zip(trail.edges, trail.nodes, trail.nodes[1:], strict=False)
            )
            free = set(rest[1:]).difference(forbidden)
            assert all(j.kind == "collider" or j.node not in free for j in trail.junctions)
            assert trail.path() in str(listing) and listing.to_json()
    assert seen > 30


def test_a_mediator_that_must_be_adjusted_for_and_may_not_be_is_explained():
    said = str(adjustment_sets("X -> {M Y}; M -> Y; M <-> Y", "X", "Y", effect="direct"))
    assert "M  collider, opened if it is adjusted for; if not, a trail goes on along M → Y" in said


def test_a_template_in_time_answers_like_a_long_unrolling():
    random, found = Random(4), set()
    for _ in range(60):
        edges = ["X[t-1] -> Y[t]"]
        edges += (f"{u}[t-1] -> {v}[t]" for u in "XYAU" for v in "XYAU" if random.random() < 0.3)
        edges += (f"{u}[t] -> {v}[t]" for u, v in ("UA", "UX", "AY", "UY") if random.random() < 0.4)
        graph = Graph("; ".join([*edges, "A[t]; U[t] [latent]"]))
        long = indep.unroll(graph, 30)
        ours = adjustment_set(graph, "X[t-1]", "Y[t]")
        theirs = adjustment_set(long, "X[29]", "Y[30]")
        if ours is None:  # the unrolling has a first time, up to which a set may have to reach
            assert theirs is None or len(theirs) > 10, graph
        else:
            given = [f"{node[0]}[{30 + int(node[3:-1] or 0)}]" for node in ours]
            assert adjusts(long, "X[29]", "Y[30]", given=given), graph
        found.add(ours is None)
    assert found == {True, False}
    assert "No covariate from before t-" in str(adjustment_sets(graph, "X[t-1]", "Y[t]"))


def test_sets_are_listed_lazily():
    paths = [f"X <- a{k} <- b{k} -> Y" for k in range(40)]
    listing = adjustment_sets("; ".join(["X -> Y", *paths]), "X", "Y")
    assert len(set(islice(listing, 200))) == 200


def test_selection_that_depends_on_the_outcome_leaves_no_valid_set():
    g = "X -> Y; X <- C -> Y; S [selected]; "
    assert adjustment_set(g + "X -> S", "X", "Y") is None  # by way of C
    assert adjustment_set("X -> Y; X -> S; S [selected]", "X", "Y") == frozenset()
    assert adjustment_set(g + "X <- A -> S", "X", "Y") == {"C"}
    assert not adjusts(g + "Y -> S", "X", "Y", given="C")
    said = str(adjustment_sets(g + "C -> S", "X", "Y"))
    assert "Y ← C → S" in said and "Among those selected, adjusting for {C} identifies" in said
    assert "whole population" in said
    assert adjustment_set(g + "C -> S", "X", "Y", effect="direct") == {"C"}


def test_with_selected_nodes_a_valid_set_gives_the_effect_in_the_sample():
    valid = 0
    for graph, x, y, rest in studies(150):
        model, selected = Linear(graph), Graph(graph, selected=rest[0])
        listed = set(adjustment_sets(selected, x, y))
        found = {
            frozenset(z) for z in oracles.subsets(rest[1:]) if adjusts(selected, x, y, given=z)
        }
        assert listed == oracles.minimal(found)
        assert all(model.unbiased(x, y, [*z, rest[0]]) for z in found)
        assert (adjustment_set(selected, x, y, optimal=True) in found) == bool(found)
        valid += bool(found)
    assert valid > 20


def test_a_fixed_node_needs_no_adjusting_and_may_be_the_exposure():
    g = "X -> Y; X <- K -> Y; K -> D <- Y; K [fixed]"
    assert adjustment_set(g, "X", "Y") == adjustment_set(g, "X", "Y", optimal=True) == frozenset()
    assert adjusts(g, "X", "Y", given="K") and adjusts(g, "K", "Y")
    assert not adjusts(g, "K", "Y", given="D")


@pytest.mark.parametrize(
    ("graph", "x", "y", "options", "message"),
    [
        ("X -> Y", "X", "X", {}, "on both sides"),
        ("X -> Y", "X", "Y", {"given": "X"}, "must not overlap"),
        ("X -> Y", [], "Y", {}, "needs an exposure and an outcome"),
        ("X -> Y", "X", "Z", {}, "unknown node 'Z'"),
        ("X -> Y", "X", "Y", {"effect": "drect"}, "did you mean 'direct'"),
        ("X -> Y; X [latent]", "X", "Y", {}, "latent, so it can't be an exposure"),
        ("X -> Y; Y [latent]", "X", "Y", {}, "latent, so it can't be an outcome"),
        ("U -> X -> Y; U [latent]", "X", "Y", {"given": "U"}, "can't be adjusted for"),
        ("X -> Y; Y [selected]", "X", "Y", {}, "selected, so it does not vary"),
        ("X -- A -- Y -- B -- X", "X", "Y", {}, "no CPDAG"),
        ("X -> D -> Y; D [deterministic]", "X", "Y", {}, "deterministic"),
        ("X -> Y; Y [plate=N]", "X", "Y", {}, "unroll"),
        ("X[t-1] -> X[t] -> Y[t]", "X", "Y[t]", {}, "many times"),
        (Graph("X -> Y -> X", kind="cyclic"), "X", "Y", {}, "cyclic|feedback"),
        (Graph("X -> Y -> X", kind="linear-cyclic"), "X", "Y", {}, "cyclic|feedback"),
        (Graph("X -> Y", kind="mag"), "X", "Y", {"effect": "direct"}, "need not be a direct"),
    ],
)
def test_questions_without_a_meaning_are_refused(graph, x, y, options, message):
    finding = {key.replace("given", "include"): value for key, value in options.items()}
    for g in (graph, Graph(graph)):  # a Graph takes a shorter way
        for ask, arguments in (
            (adjusts, options),
            (indep.explain_adjustment, options),
            (adjustment_set, finding),
            (adjustment_sets, finding),
        ):
            with pytest.raises(IndepError, match=message):
                ask(g, x, y, **arguments)


def test_contradictory_options_are_refused():
    g = "X -> Y; X <- C -> Y"
    with pytest.raises(IndepError, match="both included and excluded"):
        adjustment_set(g, "X", "Y", include="C", exclude="C")
    with pytest.raises(IndepError, match="not both"):
        adjustment_set(g, "X", "Y", smallest=True, optimal=True)
