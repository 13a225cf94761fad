from collections import Counter
from itertools import combinations, islice, pairwise, product
from random import Random

import pytest
from hypothesis import given, settings

import indep
from indep import Claim
from tests import oracles
from tests.strategies import graphs, questions


@settings(max_examples=1000)
@given(questions(graphs(size=(4, 8), latent=True)))
def test_separators_are_those_of_brute_force(question):
    graph, x, y, rest = question
    x, y = x[: 1 + len(rest) % 2], y[:1]
    limits = {"include": rest[1:2], "exclude": rest[2:3]}
    allowed = oracles.separators(graph, x, y, **limits)
    minimal = oracles.minimal(allowed)
    assert Counter(indep.separators(graph, x, y, **limits)) == Counter(minimal)
    one = indep.separator(graph, x, y, **limits)
    smallest = indep.separator(graph, x, y, smallest=True, **limits)
    if allowed:
        assert one in minimal
        assert smallest in minimal
        assert len(smallest) == min(map(len, allowed))
    else:
        assert one is smallest is None
        explained = indep.explain_separator(graph, x, y, **limits)
        assert (explained.witness.nodes, explained.witness.edges) in oracles.all_trails(graph, x, y)
        assert str(explained).startswith("No set separates")
    assert indep.separator(graph, x, y) in (
        oracles.minimal(oracles.separators(graph, x, y)) or {None}
    )


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("networks/alarm.bif.gz", 1560),
        ("corpus/dagitty/shrier_platt_2008.dagitty", 197),
        ("corpus/dagitty/schipf_2010.dagitty", 8),
        ("corpus/dagitty/van_kampen_2014.dagitty", 91),
        ("corpus/dagitty/acid_de_campos_1996.dagitty", 533),
        ("corpus/dagitty/polzer_2012.dagitty", 26),
    ],
)
def test_as_many_as_dagitty_counts(file, count, shared):
    assert len(list(indep.independences(indep.read(shared / file), "minimal", every=True))) == count


def test_exponentially_many_come_lazily():
    graph = "; ".join(f"x -> a{k} -> b{k} -> y" for k in range(50))
    assert len(set(islice(indep.separators(graph, "x", "y"), 300))) == 300


def test_none_is_said_in_words_and_is_not_the_empty_set():
    assert str(indep.explain_separator("A -> B", "B", "A")).endswith("joined by the edge A -> B.")
    assert "A -- B" in str(indep.explain_separator("A -- B; C -> D", "A", "B"))
    assert "None exists" in str(indep.separators("A <-> B", "A", "B"))
    assert str(indep.explain_separator("A; B", "A", "B")).startswith("The empty set separates")
    inducing = indep.explain_separator("A -> B <-> C; B -> D -> C", "A", "C", exclude="D")
    assert inducing.nodes is None


def test_constraints_must_agree():
    with pytest.raises(indep.IndepError, match="both included and excluded"):
        indep.separator("A -> B -> C", "A", "C", include="B", exclude="B")


@settings(max_examples=500)
@given(questions(graphs(size=(4, 7), latent=True)))
def test_a_repair_holds_and_has_no_needless_change(question):
    graph, x, y, z = question
    x, y, z = x[:1], y[:1], set(z) - graph.latent
    repair = indep.check(graph, Claim(x, y, z)).repair()
    allowed = oracles.separators(graph, x, y)
    if not allowed:
        assert repair.claim is None
        return
    changes = repair.add | repair.drop
    assert repair.claim.given == z ^ changes
    assert repair.claim.given in allowed
    for size in range(len(changes)):
        assert all(z ^ set(fewer) not in allowed for fewer in combinations(changes, size))


def test_a_repair_in_words():
    repair = indep.check("A -> C <- B; A <- U -> B", "A _|_ B | C").repair()
    assert str(repair) == "To make it hold, add U and drop C: A ⊥ B | U"


@pytest.mark.parametrize("marks", [["->"], ["--"], ["->", "->", "<->"]])
def test_smallest_separators_of_layered_graphs(marks):
    # In these, unlike in most small random graphs, a minimal separator is often not a smallest.
    random, beaten = Random(0), 0
    for _ in range(60):
        layers = [[0], [1, 2, 3, 4], [5, 6, 7], [8, 9, 10], [11]]
        pairs = (pair for a, b in pairwise(layers) for pair in product(a, b))
        edges = [(u, random.choice(marks), v) for u, v in pairs if random.random() < 0.6]
        graph = indep.Graph(edges, nodes=range(12), latent=random.sample(range(1, 11), 1))
        found = indep.separator(graph, 0, 11, smallest=True)
        sizes = [len(each) for each in indep.separators(graph, 0, 11)]
        assert (found is None) == (not sizes)
        if sizes:
            assert len(found) == min(sizes)
            assert found.isdisjoint(graph.latent)
            assert oracles.separated(graph, [0], [11], found)
            beaten += len(found) < sizes[0]
    assert beaten > 5


def test_an_empty_side_needs_no_separator():
    assert indep.separator("A -> B", [], "B", smallest=True) == frozenset()
    assert "separates {} from B" in str(indep.explain_separator("A -> B", [], "B"))


def test_a_long_obstacle_says_that_it_is_cut():
    chain = [(k, k + 1) for k in range(60)]
    text = str(indep.explain_separator(chain, 0, 60, exclude=range(1, 60)))
    assert text.endswith("10  chain, excluded\n  … and 49 more junctions")


def test_many_parallel_paths_have_one_separator():
    graph = indep.Graph([edge for k in range(12_000) for edge in (("x", k), (k, "y"))])
    assert list(indep.separators(graph, "x", "y")) == [frozenset(range(12_000))]
