from collections import Counter
from itertools import islice
from unittest.mock import patch

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import indep
from indep import Claim, Graph
from tests import oracles
from tests.strategies import graphs, questions


def diamonds(count):
    """2 ** count directed paths from n0 to the last node."""
    return "; ".join(f"n{k} -> {{a{k} b{k}}} -> n{k + 1}" for k in range(count))


@settings(max_examples=500)
@given(questions(graphs(size=(3, 7))))
def test_listings_are_those_of_brute_force(question):
    graph, x, y, z = question
    found = list(indep.trails(graph, x, y, given=z))
    assert Counter((t.nodes, t.edges) for t in found) == Counter(oracles.all_trails(graph, x, y))
    active = Counter((t.nodes, t.edges) for t in indep.active_trails(graph, x, y, given=z))
    assert active == Counter(oracles.active_trails(graph, x, y, z))
    for trail in found[:20]:
        blockers = oracles.blocked_at(graph, (trail.nodes, trail.edges), z)
        assert [junction.node for junction in trail.blockers] == blockers
        for junction in trail.junctions:
            if junction.opened_by is not None:
                assert junction.opened_by in set(z) & oracles.descendants(graph, junction.node)


def test_junctions_are_named():
    (trail,) = indep.trails("A -> B -> C <- D -> E; C -> F -> G", "A", "E", given=["G", "D"])
    assert [(j.node, j.kind, j.open) for j in trail.junctions] == [
        ("B", "chain", True),
        ("C", "collider", True),
        ("D", "fork", False),
    ]
    assert trail.junctions[1].descent == ("C", "F", "G")


def test_one_active_trail_beside_a_trillion_blocked_ones():
    graph = Graph(
        diamonds(40)
        + "; n40 -> wall -> y; n0 -> "
        + " -> ".join(f"p{k}" for k in range(99))
        + " -> y"
    )
    (trail,) = indep.active_trails(graph, "n0", "y", given="wall")
    assert len(trail.nodes) == 101


def test_listings_are_lazy_and_say_when_they_are_cut():
    listing = indep.active_trails(diamonds(40), "n0", "n40")
    assert next(listing).nodes[0] == "n0"
    assert len({trail.nodes for trail in islice(listing, 500)}) == 500
    assert "stops at the limit of 20" in str(listing)
    assert listing.to_dict()["cut"]
    assert not indep.trails(diamonds(2), "n0", "n2").limited(4).to_dict()["cut"]


def test_the_account_of_a_trillion_blocked_trails_is_short():
    verdict = indep.check(diamonds(40), "n0 _|_ n40 | a7, b7, a20")
    assert {junction.node for junction in verdict.blocking.blockers} >= {"a7", "b7"}
    assert verdict.blocking.complete
    assert len(str(verdict).splitlines()) < 10


def test_an_account_that_is_cut_says_so():
    verdict = indep.check([(end, k) for end in "xy" for k in range(50)], "x _|_ y")
    assert not verdict.blocking.complete
    assert "more nodes than are shown" in str(verdict)


@settings(max_examples=400)
@given(questions(graphs(size=(6, 8))))
def test_the_account_of_a_separation_covers_every_trail(question):
    graph, x, y, _ = question
    z = indep.separator(graph, x[0], y[0])
    assume(z is not None)
    account = indep.check(graph, Claim(x[0], y[0], z)).blocking
    trails = oracles.all_trails(graph, x[:1], y[:1])
    assert all((trail.nodes, trail.edges) in trails for trail in account.trails)
    assert account.every_trail == (len(account.trails) == len(trails) <= 4)
    named = {junction.node for junction in account.blockers}
    for junction in account.blockers:
        if junction.kind == "collider":
            named |= oracles.descendants(graph, junction.node)
    assert not account.complete or all(named & set(oracles.blocked_at(graph, t, z)) for t in trails)


def test_a_negated_claim_swaps_the_verdict():
    verdict = indep.check("A -> B -> C", "not A _|_ C")
    assert verdict.holds
    assert verdict.witness.nodes == ("A", "B", "C")
    assert not indep.check("A -> B -> C", "not A _|_ C | B")


@settings(max_examples=200)
@given(questions(graphs(size=(5, 8))), st.integers(1, 300))
def test_short_trails_come_first_and_none_is_lost_when_that_stops(question, budget):
    graph, x, y, z = question
    ordered = [trail.nodes for trail in indep.trails(graph, x, y, given=z)]
    assert list(map(len, ordered)) == sorted(map(len, ordered))
    with patch("indep.structure.deepening.BUDGET", budget):
        assert Counter(t.nodes for t in indep.trails(graph, x, y, given=z)) == Counter(ordered)


def test_a_wide_gap_in_length_is_crossed_quickly():
    graph = Graph([(k, k + 1) for k in range(20_000)] + [(0, 20_000), (0, 3)])
    assert [len(t.nodes) for t in indep.active_trails(graph, 0, 20_000)] == [2, 19_999, 20_001]
