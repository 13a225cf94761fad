from itertools import combinations
from random import Random

import pytest

import indep
from indep import Graph, unroll
from indep.structure.templates.unroll import recent_times
from tests.structure.templates.diagrams import SIZE, diagram, name


@pytest.mark.parametrize("seed", range(10))
def test_the_edges_are_those_of_the_definition(seed):
    model = diagram(Random(seed), time=seed % 2 > 0, plates="NK", marks=("->", "<->"), depth=2)
    numbered = {
        name((v, i, t)): name((v, i if t is None else (*i, t + 3), None)) for v, i, t in model.nodes
    }
    sizes = {plate: SIZE for around in model.plates.values() for plate in around}
    found = unroll(model.graph, sizes | ({"t": 5} if seed % 2 else {}))
    edges = [(numbered[u], mark, numbered[v]) for u, mark, v in model.edges]
    assert found == Graph(edges, nodes=list(numbered.values()))
    assert not found.temporal
    assert Graph(str(found)) == found


@pytest.mark.parametrize("seed", range(15))
def test_with_its_past_an_unrolling_has_the_independences_of_the_template(seed):
    random = Random(seed)
    model = diagram(random, time=True, marks=("->", "->", "<->"), depth=1)
    if any(mark == "->" and model.timed[u] > model.timed[v] for u, mark, v, _ in model.links):
        with pytest.raises(indep.IndepError, match="later times matter"):
            unroll(model.graph, 3, past=True)
        return
    graph = model.graph
    finite, recent = unroll(graph, 3, past=True), recent_times(graph, map(name, model.nodes))
    for pair in combinations(model.nodes, 2):
        nodes = [*pair, *(n for n in model.nodes if n not in pair and random.random() < 0.2)]
        x, y, *given = map(name, nodes)
        expected = indep.separated(graph, x, y, given=given)
        assert indep.separated(recent, x, y, given=given) == expected
        x, y, *given = (name((v, () if t is None else (t + 2,), None)) for v, _, t in nodes)
        assert indep.separated(finite, x, y, given=given) == expected


def test_roles_and_labels_are_copied():
    found = unroll(
        'k [fixed]; U [latent]; k -> U[t] -> D[t]; D[t-1] -> D[t] [label="a"]; '
        'D[t] [deterministic, outcome]; D[t-1] [exposure]; k [label="K", pos="0,0"]',
        3,
    )
    assert (found.fixed, found.latent) == ({"k"}, {"U[1]", "U[2]", "U[3]"})
    assert found.deterministic == {"D[2]", "D[3]"}
    assert [n for n, said in found.attributes.items() if "exposure" in said] == ["D[2]"]
    assert [n for n, said in found.attributes.items() if "outcome" in said] == ["D[3]"]
    assert found.attributes["k"] == {"fixed": "", "label": "K"}
    assert found.edge_attributes["D[1]", "->", "D[2]"] == {"label": "a"}


def test_a_plate_goes_by_its_label_or_the_end_of_it():
    graph = 'x [plate="n = 1, ..., N"]'
    assert unroll(graph, {"N": 2}) == unroll(graph, {"n = 1, ..., N": 2}) == Graph("x[1]; x[2]")
    assert unroll(Graph([(0, 1)], attributes={1: {"plate": "N"}}), 1).nodes == (0, "1[1]")


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        (0, "at least 1"),
        (2.5, "whole number"),
        ({"N": 2}, "no size is given for K"),
        ({"N": 2, "K": 2, "t": 2}, "unknown plate 't'"),
        (10**6, "passes the limit"),
        (10**30, "passes the limit"),
    ],
)
def test_bad_sizes(sizes, message):
    with pytest.raises(indep.IndepError, match=message):
        unroll(indep.example("mixture"), sizes)


def test_commands(cli):
    chain = "a -> X[t]; X[t-1] -> X[t]; X[t] [plate=N]"
    printed = cli("unroll", chain, "1", "--size", "t=2").out
    assert Graph(printed) == Graph("a -> {X[1,1] X[1,2]}; X[1,1] -> X[1,2]")
    assert "no size is given for t" in cli("unroll", chain, "N=2").err
    assert "two numbers" in cli("unroll", chain, "2", "3").err
    assert "expected a size" in cli("unroll", chain, "N=many").err
    assert "no plates and no time" in cli("unroll", "student", "2").err
    assert "copies and times share one table" in cli("parameters", chain, "2").out
    separate = cli("parameters", chain, "2", "X=3", "--size", "2", "--separate").out
    assert separate.startswith("33 free parameters, if a node's copies and times each have a table")
