import shutil
import subprocess
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph
from tests import oracles
from tests.ancestral_graphs import classes, ends, shared_marks, skeletons
from tests.strategies import cyclic_graphs, graphs, with_roles

HIDING = with_roles(graphs(size=(3, 7)), ("latent", "latent", "selected", "fixed"))


def seeded(size, seed, latent=0.2, selected=0.0, reach=8):
    random = Random(seed)
    names = [f"n{k}" for k in range(size)]
    edges = [
        (u, v)
        for k, v in enumerate(names)
        for u in random.sample(names[max(0, k - reach) : k], min(k, random.randint(1, 2)))
    ]
    roles = random.choices("lso", [latent, selected, 1 - latent - selected], k=size)
    having = {role: [n for n, r in zip(names, roles, strict=True) if r == role] for role in "ls"}
    return Graph(edges, nodes=names, latent=having["l"], selected=having["s"])


@settings(max_examples=300)
@given(HIDING)
def test_a_mag_keeps_the_separations_and_the_ancestors(graph):
    mag = indep.mag(graph)
    assert mag.kind == "mag" and mag.nodes == graph.observed
    assert oracles.separations(mag) == oracles.separations(graph)
    assert indep.mag(mag) == mag
    if graph.kind != "undirected":
        for (u, v), mark in ends(mag.edges).items():
            below = oracles.descendants(graph, u)
            assert (mark == "-") == bool(below & {v, *graph.selected, *graph.fixed})


@settings(max_examples=150)
@given(HIDING, st.data())
def test_hiding_nodes_of_a_mag_or_pag_is_hiding_them_in_the_graph(graph, data):
    more = [node for node in graph.observed if data.draw(st.integers(0, 3)) == 0]
    direct, mag, pag = Graph(graph, latent=more), indep.mag(graph), indep.pag(graph)
    assert oracles.separations(indep.latent_projection(mag, more)) == oracles.separations(direct)
    assert indep.latent_projection(pag, more) == indep.pag(direct)


@pytest.mark.parametrize("skeleton", skeletons("ABCD"))
def test_pags_and_equivalence_on_every_class_of_four_nodes(skeleton):
    groups = list(classes("ABCD", skeleton).values())
    first, last = (
        [Graph(group[k], nodes=list("ABCD"), kind="mag") for group in groups] for k in (0, -1)
    )
    for group, mag in zip(groups, first, strict=True):
        pag = indep.pag(mag)
        assert ends(pag.edges) == shared_marks(group)
        assert indep.pag(pag) == pag and indep.pag(indep.mag(pag)) == pag
        for other_group, other in zip(groups, last, strict=True):
            verdict = indep.equivalent(pag, other)
            assert verdict.holds == (group is other_group)
            if not verdict.holds:
                in_each = [oracles.separated(g, *verdict.claim.parts) for g in (mag, other)]
                assert sorted(in_each) == [False, True]


def test_a_long_discriminating_path_decides_equivalence():
    path = "X -> A <-> B <-> C; A -> Y; B -> Y; C -> Y"
    collider, chain = (f"mag {{ {path}; {end} }}" for end in ("C <-> V <-> Y", "C <-> V -> Y"))
    assert str(indep.equivalent(collider, chain).claim) == "X ⊥ Y | A, B, C"
    assert ("V", "->", "Y") in indep.pag(chain).edges


@pytest.mark.parametrize("seed", range(12))
def test_larger_graphs_keep_their_separations_through_the_pag(seed):
    graph = seeded(30, seed, selected=0.04 * (seed % 2))
    pag, random = indep.pag(graph), Random(seed)
    assert indep.pag(Graph(str(pag), kind="pag")) == pag
    for u, v in combinations(graph.observed, 2):
        assert (indep.separator(graph, u, v) is None) == (v in pag.neighbors(u))
        z = [node for node in graph.observed if node not in (u, v) and random.random() < 0.3]
        assert indep.separated(pag, u, v, given=z) == indep.separated(graph, u, v, given=z)


def test_equivalence_with_hidden_variables_on_thousands_of_nodes():
    chain = [(k, k + 1) for k in range(3000)]
    hidden = Graph([*chain, ("u", 1500), ("u", 1502)], latent="u")
    assert indep.equivalent(hidden, [*chain, (1499, 1502), (1500, 1502)])
    assert indep.equivalent(hidden, chain).claim.x == {1499}


@settings(max_examples=200)
@given(with_roles(cyclic_graphs(), ("latent", "selected")))
def test_feedback_keeps_its_separations(graph):
    expected = oracles.separations(graph)
    assert oracles.separations(indep.latent_projection(graph)) == expected
    if graph.kind == "cyclic":
        pag = indep.pag(graph)
        assert oracles.separations(indep.mag(pag)) == expected
        for (u, v), mark in ends(pag.edges).items():
            ancestor = not oracles.descendants(graph, u).isdisjoint({v, *graph.selected})
            assert mark in ("o", "-" if ancestor else ">")


@settings(max_examples=200)
@given(with_roles())
def test_a_projection_keeps_the_separations_or_is_refused(graph):
    try:
        projected = indep.latent_projection(graph)
    except indep.IndepError as error:
        assert "deterministic" in str(error) and graph.deterministic and graph.latent
    else:
        assert oracles.separations(projected) == oracles.separations(graph)


def test_a_deterministic_node_does_not_lose_its_hidden_parent():
    with pytest.raises(indep.IndepError, match="deterministic node d"):
        indep.latent_projection("a [latent]; d [deterministic]; e -> d -> f; a <-> d; f <-> b")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with dagitty")
def test_mags_agree_with_dagitty(tmp_path):
    dags = [seeded(10, seed, latent=0.25, reach=5) for seed in range(25)]
    (tmp_path / "dags.txt").write_text("".join(f"dag {{ {dag} }}\n" for dag in dags))
    script = """
        if (!requireNamespace("dagitty", quietly = TRUE)) quit(status = 77)
        for (line in readLines("dags.txt")) {
            e <- dagitty::edges(dagitty::toMAG(dagitty::dagitty(line)))
            cat(paste(e$v, e$e, e$w, collapse = "; "), "\\n")
        }"""
    done = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("needs dagitty")
    for dag, line in zip(dags, done.stdout.splitlines(), strict=True):
        assert Graph(line, nodes=dag.observed, kind="mag") == indep.mag(dag)
