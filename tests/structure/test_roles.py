"""Fixed, deterministic and selected nodes, and feedback, against the definitions."""

from itertools import combinations

import pytest
from hypothesis import given, settings

import indep
from indep import Claim, Graph
from tests import oracles
from tests.strategies import cyclic_graphs, questions, with_roles

MARKED = with_roles() | cyclic_graphs() | with_roles(cyclic_graphs())
many = settings(max_examples=300)


@many
@given(questions(MARKED))
def test_verdicts_and_their_trails(question):
    graph, x, y, z = question
    active = oracles.active_trails(graph, x, y, z)
    assert indep.separated(graph, x, y, given=z) == (not active)
    assert sorted((t.nodes, t.edges) for t in indep.active_trails(graph, x, y, given=z)) == sorted(
        active
    )
    for trail in indep.trails(graph, x, y, given=z):
        blockers = oracles.blocked_at(graph, (trail.nodes, trail.edges), z)
        assert [junction.node for junction in trail.blockers] == blockers
    verdict = indep.check(graph, Claim(x, y, z))
    assert verdict.holds == (not active)
    assert str(verdict).startswith(str(verdict.claim))
    if active:
        nodes, edges = verdict.witness.nodes, verdict.witness.edges
        assert (nodes, edges) in oracles.active_trails(graph, nodes[:1], nodes[-1:], z)
    else:
        assert not any(trail.active for trail in verdict.blocking.trails)


@many
@given(questions(MARKED))
def test_reachable_nodes_and_the_moral_ancestral_graph(question):
    graph, x, y, z = question
    others = [node for node in graph.nodes if node not in x + z]
    reached = {node for node in others if not oracles.separated(graph, x, [node], z)}
    assert indep.reachable(graph, x, given=z) == reached
    if graph.kind != "cyclic":
        assert indep.bayes_ball(graph, x, given=z).reachable == reached
    moral = indep.moral_ancestral_graph(graph, x, y, given=z)
    assert oracles.separated(moral, x, y, z) == reached.isdisjoint(y)
    assert bool(indep.explain_moralization(graph, Claim(x, y, z))) == reached.isdisjoint(y)


@many
@given(questions(MARKED))
def test_separators(question):
    graph, x, y, z = question
    include, exclude = z[:1], z[1:2]
    every = oracles.minimal(oracles.separators(graph, x, y, include, exclude))
    options = {"include": include, "exclude": exclude}
    listed = list(indep.separators(graph, x, y, **options))
    assert (len(listed), set(listed)) == (len(every), every)
    assert indep.separator(graph, x, y, **options) in (every or {None})
    smallest = indep.explain_separator(graph, x, y, smallest=True, **options)
    if every:
        assert smallest.nodes in every
        assert len(smallest.nodes) == min(map(len, every))
    else:
        assert smallest.witness.active
        assert str(smallest).startswith("No set separates")


@many
@given(MARKED)
def test_a_blanket_shields_and_has_nothing_to_spare(graph):
    x, *others = oracles.observed(graph) or [None]
    if x is None:
        return

    def shields(nodes):
        return oracles.separated(graph, [x], [n for n in others if n not in nodes], nodes)

    blanket = indep.markov_blanket(graph, x)
    assert blanket <= set(others)
    assert shields(blanket)
    assert not any(shields(blanket - {node}) for node in blanket)
    explained = indep.explain_blanket(graph, x)
    assert explained.nodes == blanket
    assert all(member.trail.active for member in explained.members if member.role == "linked") or (
        graph.deterministic
    )
    assert str(explained)


@given(MARKED.filter(lambda graph: len(graph.nodes) < 6))
def test_statements(graph):
    expected = oracles.separations(graph)
    assert {(c.x | c.y, c.given) for c in indep.independences(graph, "global")} == expected
    minimal = {(c.x | c.y, c.given) for c in indep.independences(graph, "minimal")}
    assert minimal <= expected
    assert {pair for pair, _ in minimal} == {pair for pair, _ in expected}


@given(with_roles())
def test_local_statements_hold_or_are_refused(graph):
    for property in ("local", "pairwise"):
        try:
            claims = indep.independences(graph, property)
        except indep.IndepError as error:
            assert "minimal" in str(error)
            continue
        for claim in claims:
            assert oracles.separated(graph, *claim.parts)
            assert set(claim.variables) <= set(oracles.observed(graph))


@pytest.mark.parametrize(
    ("graph", "claim", "reason"),
    [
        ("alpha [fixed]; alpha -> {a b}", "a _|_ b", "alpha  fork, blocked because it is fixed"),
        ("a -> s <- b; s [selected]", "not a _|_ b", "s  collider, opened because it is selected"),
        ("a -> c <- b; c -> s; s [selected]", "not a _|_ b", "by its selected descendant s"),
        ("A -> D -> {B C}; D [deterministic]", "B _|_ C | A", "because it is determined by A"),
        ("A -> D -> B; D [deterministic]", "D _|_ B | A", "D is determined by A, so nothing"),
        ("a -> b -> c; b [adjusted]", "not a _|_ c", "b is marked in the graph as observed or"),
        ("a -> b <- c; b [observed]", "a _|_ c", "Given it, the independence would not be"),
        (
            "cyclic { a -> x -> y -> x; b -> y }",
            "not a _|_ b | x, y",
            "chain, observed, but open because the trail stays in its loop",
        ),
        ("linear-cyclic { a -> x -> y -> x; b -> y }", "a _|_ b | x, y", "Both trails are blocked"),
        ("a o-> c <-o b; c -> d", "not a _|_ b | d", "a o→ c ←o b"),
        ("a o-o b o-o c", "a _|_ c | b", "b  non-collider, blocked because it is observed"),
        ("mag { a -- b -> c <-> d }", "not a _|_ d | c", "a — b → c ↔ d"),
    ],
)
def test_reasons(graph, claim, reason):
    verdict = indep.check(graph, claim)
    assert verdict.holds
    assert reason in str(verdict)


def test_a_mark_that_changes_nothing_is_not_mentioned():
    assert "marked" not in str(indep.check("a -> b -> c; d [observed]", "a _|_ c"))


def test_requisite_nodes_include_what_determines_a_parent():
    graph = Graph("k -> A -> D -> X; B -> D; B -> E; D [deterministic]; k [fixed]")
    run = indep.bayes_ball(graph, "X", given=["A", "B", "E"])
    assert (run.requisite_observations, run.requisite_tables) == ({"A", "B"}, {"D", "X"})
    assert indep.bayes_ball(graph, "A").requisite_tables == {"A"}


def test_a_fixed_node_marries_no_one_and_is_in_no_clique():
    graph = Graph("{k a b} -> c; k [fixed]")
    assert indep.moralize(graph) == Graph("k -- c -- a -- b -- c; k [fixed]")
    assert list(indep.maximal_cliques(graph)) == [{"a", "b", "c"}]


def test_a_deterministic_node_needs_parents_that_are_certain():
    with pytest.raises(indep.IndepError, match="can't be deterministic in an undirected graph"):
        indep.separated("a -- d -- b; d [deterministic]", "a", "b")


def test_moralizing_that_would_join_copies_is_refused():
    assert indep.moralize('{w v} -> x; x [plate="N"]').neighbors("w") == {"v", "x"}
    with pytest.raises(indep.IndepError, match="out of a plate; unroll"):
        indep.moralize('x -> y; x [plate="N"]')


def test_a_separator_of_exposure_and_outcome_points_to_adjustment():
    graph = "x -> m -> y; x <- c -> y; x [exposure]; y [outcome]"
    for ask in (indep.explain_separator, indep.separators):
        assert "indep adjust" in str(ask(graph, "y", "x"))
        assert "indep adjust" not in str(ask(graph, "m", "c"))


@pytest.mark.parametrize("kind", ["mag", "pag"])
@settings(max_examples=60)
@given(with_roles(roles=["latent", "selected"]).filter(lambda g: g.kind != "undirected"))
def test_ancestral_graphs_answer_as_the_graph_that_they_come_from(kind, graph):
    ancestral = getattr(indep, kind)(graph)
    separations = oracles.separations(graph)
    assert {(c.x | c.y, c.given) for c in indep.independences(ancestral, "global")} == separations
    for u, v in combinations(ancestral.nodes, 2):
        every = oracles.minimal({z for pair, z in separations if pair == {u, v}})
        assert set(indep.separators(ancestral, u, v)) == every
        smallest = indep.separator(ancestral, u, v, smallest=True)
        assert smallest in every or (smallest is None and not every)
        if witness := indep.check(ancestral, Claim(u, v)).witness:
            assert set(witness.edges) <= set(ancestral.edges)
    for node in ancestral.nodes:
        assert indep.markov_blanket(ancestral, node) == indep.markov_blanket(graph, node)
