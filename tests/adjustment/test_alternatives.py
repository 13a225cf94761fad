"""Instruments and front-door sets, against their definitions and the formulas that they license."""

from types import SimpleNamespace

import pytest

from indep import Graph, IndepError, adjustment_sets, front_door, instruments
from indep.adjustment import impasse
from tests import oracles
from tests.adjustment.linear import Linear, close, studies


def test_each_instrument_gives_the_effect_and_one_is_found_if_any_node_and_set_do():
    found = 0
    for graph, x, y, rest in studies(300, several=False, confounded=0.12, latent=0.15):
        model = Linear(graph)

        def works(z, given, x=x, y=y, model=model):
            strength = model.cov([z], x, list(given))
            return not close(strength, 0) and close(
                model.cov([z], y, list(given)) / strength, model.effect(x, y)
            )

        listed = list(instruments(graph, x, y))
        assert all(works(*pair) and {pair.node, *pair.given} <= set(rest) for pair in listed)
        ancestral = {
            z
            for z in rest
            for given in oracles.subsets(graph.ancestors([z, *y]).intersection(rest))
            if works(z, given) and not graph.descendants(x).intersection(given)
            if set(given)
            <= graph.ancestors(z)
            | graph.with_edges(e for e in graph.edges if e[0] != x[0] or e[1] != "->").ancestors(y)
        }
        assert ancestral <= {z for z, _ in listed}, (graph, x, y)
        some = any(works(z, w) for z in rest for w in oracles.subsets(set(rest) - {z}))
        assert some == bool(listed), (graph, x, y)
        found += some
    assert found > 50


def is_front_door(graph, x, y, nodes):
    def without_arrows_from(tails):
        edges = [e for e in graph.edges if not (e[1] == "->" and e[0] in tails)]
        roles = dict.fromkeys(("fixed", "selected", "deterministic"), frozenset())
        return SimpleNamespace(edges=edges, kind="", **roles)

    cut = without_arrows_from(nodes)
    return (
        all(oracles.descendants(cut, node).isdisjoint(y) for node in x)
        and oracles.separated(without_arrows_from(x), x, nodes, [])
        and oracles.separated(cut, nodes, y, x)
    )


def test_a_front_door_set_is_minimal_and_found_if_there_is_one():
    sizes = set()
    for graph, x, y, rest in studies(500, 7, confounded=0.04, latent=0.15):
        graph = graph.with_edges(e for e in graph.edges if not (e[0] in x and e[2] in y))
        valid = {frozenset(z) for z in oracles.subsets(rest) if is_front_door(graph, x, y, z)}
        found = front_door(graph, x, y)
        assert found in oracles.minimal(valid) if valid else found is None, (graph, x, y)
        if found and len(x) == 1:
            model, m = Linear(graph), list(found)
            assert close(model.slope(m, y, x) @ model.slope(x, m, []), model.effect(x, y))
        sizes.add(found and len(found))
    assert {None, 1, 2} <= sizes


def test_a_front_door_set_takes_in_what_blocks_the_back_doors_of_its_mediators():
    g = "X -> M -> Y; X <-> Y; M <- A -> Y; M <- B <- D -> Y"
    assert front_door(g, "X", "Y") == {"M", "A", "D"}
    assert front_door(g, "X", "Y", exclude="A") is None
    assert front_door(g + "; A [fixed]", "X", "Y") == {"M", "D"}


def test_selected_nodes_are_given_for_instruments_and_refused_for_the_front_door():
    g = "Z -> X -> Y; X <-> Y; Z -> S <- W -> Y; S [selected]"
    assert list(instruments(g, "X", "Y")) == [("Z", {"W"})]
    assert not instruments(g, "X", "Y", exclude="W")
    with pytest.raises(IndepError, match="selected"):
        front_door(g, "X", "Y")


def test_a_class_that_leaves_the_effect_open_has_neither():
    g = "Z -- X -- M -- Y"
    assert not instruments(g, "X", "Y") and front_door(g, "X", "Y") is None
    g = Graph("Z -> X -> M -> Y", kind="mag")
    assert list(instruments(g, "X", "Y")) == [("Z", set())] and front_door(g, "X", "Y") == {"M"}


def test_one_instrument_serves_one_exposure():
    with pytest.raises(IndepError, match="one exposure"):
        instruments("Z -> A -> Y <- B", ["A", "B"], "Y")


def test_a_search_for_instruments_that_was_cut_short_says_so(monkeypatch):
    g = "X -> Y; X <-> Y; X <- {A B} <-> Y"
    assert "There is no instrument.\nThere is no front-door set." in str(
        adjustment_sets(g, "X", "Y")
    )
    monkeypatch.setattr(impasse, "EDGES_SEARCHED", 0)
    assert "no instrument among the 1 nearest" in str(adjustment_sets(g, "X", "Y"))
