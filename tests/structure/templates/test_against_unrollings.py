"""Verdicts, reasons, blankets and separators on random templates, beside large unrollings."""

import os
from random import Random

import pytest

import indep
from indep import check, explain_blanket, markov_blanket
from indep.structure.templates import window
from tests.structure.templates.diagrams import ROLES, diagram, name

MIXED = ("->", "->", "->", "<->")
FAMILIES = {
    "plates": {"plates": "NK"},
    "plates with roles": {"plates": "NK", "roles": ROLES, "marks": MIXED},
    "undirected plates": {"plates": "NK", "marks": ("--",)},
    "time": {"time": True},
    "time with <->": {"time": True, "marks": MIXED, "roles": ("latent",)},
    "time with roles": {"time": True, "marks": MIXED, "roles": ROLES},
    "deterministic time": {"time": True, "roles": ("deterministic",) * 3 + ("selected",)},
    "undirected time": {"time": True, "marks": ("--",)},
    "both": {"time": True, "plates": "N", "marks": MIXED, "roles": ROLES, "longest_lag": 2},
}
ROUNDS = int(os.environ.get("INDEP_TEMPLATE_ROUNDS", "8"))


@pytest.fixture(params=FAMILIES)
def cases(request):
    randoms = (Random(f"{request.node.name} {seed}") for seed in range(ROUNDS))
    return ((diagram(random, **FAMILIES[request.param]), random) for random in randoms)


@pytest.mark.parametrize("few_series", [window.FEW_SERIES, 0])
def test_separation(cases, few_series, monkeypatch):
    monkeypatch.setattr(window, "FEW_SERIES", few_series)
    monkeypatch.setattr(window, "DEEPEST", 300)
    seen = set()
    for model, random in cases:
        graph = model.graph
        for k in range(12):  # on one graph, so that stand-ins are kept and outgrown
            parts, sets = model.question(random, broad=k % 2 / 2)
            seen.add(expected := model.separated(*sets))
            for _ in range(3):  # the last time by a shortcut
                assert indep.separated(graph, *parts[:2], given=parts[2]) == expected, (
                    graph,
                    parts,
                )
    assert seen == {True, False}


def test_a_shortcut_serves_other_single_copies(cases):
    for model, random in cases:
        graph, (broad, _) = model.graph, model.question(random, broad=0.8)
        for _ in range(8):
            more, _ = model.question(random, broad=0)
            parts = [
                sorted({*a[k % 2 :], *b}) for k, (a, b) in enumerate(zip(broad, more, strict=True))
            ]
            if sets := model.sets(*parts):
                found = indep.separated(graph, *parts[:2], given=parts[2])
                assert found == model.separated(*sets), (graph, parts)
            else:
                with pytest.raises(indep.IndepError, match="must not overlap"):
                    indep.separated(graph, *parts[:2], given=parts[2])


def test_each_reason_is_true_of_the_whole_process(cases):
    for model, random in cases:
        graph, node_of = model.graph, {name(node): node for node in model.nodes}
        for _ in range(6):
            parts, (x, y, given) = model.question(random)
            verdict = check(graph, indep.Claim(*parts))
            assert verdict.holds == model.separated(x, y, given), (graph, parts)
            assert verdict.holds == indep.separated(
                verdict.question.graph, *verdict.question.sets[:2], given=verdict.question.sets[2]
            )
            assert str(verdict.claim) in str(verdict)
            if verdict.unrolling is None:
                continue
            known = model.known(given)
            opened = model.ancestors(known)
            for trail in verdict.blocking.trails if verdict.holds else [verdict.witness]:
                assert node_of[trail.nodes[0]] in x
                assert node_of[trail.nodes[-1]] in y
                assert model.edges.issuperset(trail.edges)
                assert trail.active != verdict.holds
                for junction in trail.blockers if verdict.holds else trail.junctions:
                    node = node_of[junction.node]
                    is_open = node in opened if junction.kind == "collider" else node not in known
                    assert junction.open == is_open, (graph, parts, junction.node)


def measured(model):
    return {node for node in model.nodes if model.role[node[0]] in ("", "deterministic")}


def test_a_blanket_shields_and_needs_each_of_its_names(cases):
    for model, random in cases:
        graph = model.graph
        for _ in range(3):
            x = [model.term(random, 0.3)]
            try:
                blanket = list(markov_blanket(graph, x))
            except indep.IndepError as error:
                assert "only some of every" in str(error)
                continue

            def shields(names, model=model, x=x):
                xs = model.copies(x[0])
                given = set().union(*map(model.copies, names)) - xs
                assert given <= measured(model)
                return model.separated(xs, measured(model) - xs - given, given)

            assert shields(blanket), (graph, x, blanket)
            for member in blanket:
                assert not shields(set(blanket) - {member}), (graph, x, blanket, member)
            explained = explain_blanket(graph, x)
            assert explained.nodes == set(blanket), (graph, x)
            assert all(member in str(explained) for member in blanket)


def test_a_separator_separates_and_needs_each_of_its_names(cases):
    for model, random in cases:
        graph = model.graph
        for k in range(4):
            (x, y, include), (xs, ys, given) = model.question(random, 0.2)
            try:
                found = indep.explain_separator(graph, x, y, k == 0, include=include)
            except indep.IndepError as error:
                assert "unroll" in str(error)
                continue
            if found.nodes is None:
                best = model.ancestors(xs | ys | model.known(given)) & measured(model) - xs - ys
                assert not model.separated(xs, ys, best | given), (graph, x, y, include)
                assert found.witness is not None
                continue
            assert found.nodes.issuperset(include)
            added = found.nodes.difference(include)

            def separates(names, model=model, xs=xs, ys=ys, given=given):
                more = set().union(*map(model.copies, names)) - xs - ys
                assert more - given <= measured(model)
                return model.separated(xs, ys, given | more)

            assert separates(added), (graph, x, y, include, added)
            assert not any(separates(added - {each}) for each in added), (
                graph,
                x,
                y,
                include,
                added,
            )
