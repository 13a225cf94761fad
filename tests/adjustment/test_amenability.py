"""Classes of DAGs: a set is valid if it is in every member."""

from itertools import combinations, pairwise
from random import Random

import pytest

import indep
from indep import Graph, adjustment_set, adjustment_sets, adjusts, explain_adjustment
from tests import oracles
from tests.adjustment.linear import Linear, members, studies


def partly_directed(count):
    """CPDAGs, and PDAGs that know some arrows more."""
    random = Random(2)
    for dag, x, y, rest in studies(count, latent=0.1):
        known, pattern = (
            random.choice([0, 0.3, 0.6]),
            indep.cpdag(Graph(dag.edges, nodes=dag.nodes)),
        )
        edges = [
            (u, "->" if v in pattern.children(u) or random.random() < known else "--", v)
            for u, _, v in dag.edges
        ]
        if sum(mark == "--" for _, mark, _ in edges) in range(1, 7):
            yield Graph(edges, nodes=dag.nodes, latent=dag.latent), x, y, rest


@pytest.mark.parametrize("effect", ["total", "direct"])
def test_in_a_partly_directed_graph_a_set_is_valid_if_it_is_in_every_dag(effect):
    outcomes = set()
    for graph, x, y, rest in partly_directed(300):
        y, rest = (y[:1], rest + y[1:]) if effect == "direct" else (y, rest)
        dags = list(members(graph))
        valid = {
            frozenset(z)
            for z in oracles.subsets(rest)
            if all(adjusts(dag, x, y, given=z, effect=effect) for dag in dags)
        }
        for given in map(frozenset, oracles.subsets(rest)):
            found = adjusts(graph, x, y, given=given, effect=effect)
            assert found == (given in valid), (graph, x, y, given)
        assert set(adjustment_sets(graph, x, y, effect=effect)) == oracles.minimal(valid)
        best = adjustment_set(graph, x, y, optimal=True, effect=effect)
        assert best in valid or (best is None and not valid), (graph, x, y)
        verdict = explain_adjustment(graph, x, y, given=rest[:2], effect=effect)
        assert verdict.to_json()
        if (path := verdict.effect.open_question) and effect == "total":
            steps = list(pairwise(path.nodes))
            assert any(all(v in dag.children(u) for u, v in steps) for dag in dags)
        outcomes.add((graph.kind, bool(valid)))
    assert {(kind, found) for kind in ("cpdag", "pdag") for found in (True, False)} <= outcomes


def by_definition(graph, x, y, given):
    """The generalized criterion, from the paths of a MAG or a PAG, and one MAG for blocking."""
    marks = {}
    for u, mark, v in graph.edges:
        marks[u, v], marks[v, u] = mark[0], {">": "<"}.get(mark[-1], mark[-1])  # at the first node

    def paths(path, step):
        yield path
        for u, v in marks:
            if u == path[-1] and v not in path and step(u, v):
                yield from paths((*path, v), step)

    def arrow(u, v):
        return (marks.get((u, v)), marks.get((v, u))) == ("-", "<")

    def visible(a, b):
        return arrow(a, b) and any(
            end != b
            and (end, b) not in marks
            and all(arrow(v, b) and marks[v, u] == "<" for u, v in pairwise(path))
            for *path, end in paths((a,), lambda u, v: marks[u, v] == "<")
            if path
        )

    def forward(u, v):
        return marks[u, v] != "<"

    causal = [
        path
        for start in x
        for path in paths((start,), lambda u, v: forward(u, v) and v not in x)
        if path[-1] in y
    ]
    inner = {node for path in causal for node in path[1:]}
    forbidden = {path[-1] for node in inner for path in paths((node,), forward)}
    if not all(visible(*path[:2]) for path in causal) or forbidden.intersection(given):
        return False
    firsts = {(path[0], "->", path[1]) for path in causal}
    mag = graph._member
    return all(trail[1][0] in firsts for trail in oracles.active_trails(mag, x, y, given))


@pytest.mark.parametrize("make", ["mag", "pag"])
def test_mags_and_pags_follow_the_generalized_criterion_and_are_right_in_the_dag_behind(make):
    causal = 0
    for dag, _, _, _ in studies(120, 7, confounded=0.08, latent=0.15):
        graph, model = getattr(indep, make)(dag), Linear(dag)
        order = [node for node in dag.topological_order() if node in graph]
        for *x, y in [*combinations(order[-3:], 2), order[-3:], order[:-3:-1]]:
            y, rest = [y], [node for node in graph.nodes if node != y and node not in x]
            valid = {frozenset(z) for z in oracles.subsets(rest) if adjusts(graph, x, y, given=z)}
            for given in map(frozenset, [*list(oracles.subsets(rest))[::3], *valid][:8]):
                assert (given in valid) == by_definition(graph, x, y, given), (graph, x, y, given)
            assert all(model.unbiased(x, y, given) for given in valid)
            assert set(adjustment_sets(graph, x, y)) == oracles.minimal(valid)
            assert (adjustment_set(graph, x, y, optimal=True) in valid) == bool(valid)
            causal += bool(valid) and y[0] in dag.descendants(x)
        assert explain_adjustment(graph, order[-2], order[-1], given=order[:1]).to_json()
    assert causal > 20


@pytest.mark.parametrize("make", ["mag", "pag"])
def test_a_set_that_is_valid_in_a_graph_with_selection_gives_the_effect_in_the_sample(make):
    causal = 0
    for dag, _, _, _ in studies(150, 7, confounded=0.05):
        model, order = Linear(dag), dag.topological_order()
        graph = getattr(indep, make)(Graph(dag, selected=order[3]))
        for x, y in combinations([*order[:3], *order[4:]], 2):
            if order[3] in dag.descendants(x) & dag.ancestors(y):
                continue  # no MAG shows a path through the selected node, as the answer says
            for given in adjustment_sets(graph, x, y):
                assert model.unbiased([x], [y], [*given, order[3]]), (dag, order[3], x, y)
                causal += y in dag.descendants(x)
    assert causal > 20


def test_the_reason_is_the_path_that_the_class_leaves_open():
    said = str(adjustment_sets("X -- M -> Y <- A", "X", "Y"))
    assert "leaves open whether X — M starts a causal or a biasing trail:\n  X — M → Y" in said
    assert "X → Y is not visible" in str(adjustment_sets(Graph("X -> Y", kind="mag"), "X", "Y"))
    assert adjusts(Graph("Z -> X -> Y", kind="mag"), "X", "Y")
    assert adjusts("A o-> X <-o B; X -> Y", "X", "Y") and not adjusts("X o-o Y", "X", "Y")


def test_a_pag_gets_the_marks_that_it_lacks_and_none_that_it_has_is_ignored():
    assert adjusts("A o-> X <-o B; X o-> Y", "X", "Y")  # which must be X -> Y
    assert adjusts(Graph("Z -> X -> Y", kind="pag"), "X", "Y")
    with pytest.raises(indep.IndepError, match="says more than the PAG's class"):
        adjusts("Z o-> X -> Y", "X", "Y")


def test_a_mag_with_selection_is_adjusted_along_its_undirected_edges():
    graph = Graph("A -- B -- C; A -> X -> Y; C -> Y", kind="mag")
    assert set(adjustment_sets(graph, "X", "Y")) == set(map(frozenset, "ABC"))
    verdict = explain_adjustment(graph, "X", "Y", given="B")
    assert verdict.holds and "the effect is that in the sample" in str(verdict)
    assert verdict.roles == dict.fromkeys("ABC", "confounder")


def test_a_chordal_undirected_graph_is_a_cpdag():
    assert adjustment_set("X -- A -- Y", "X", "Y") is None
    assert adjustment_set("X -- A; B -- Y", "X", "Y") == frozenset()
