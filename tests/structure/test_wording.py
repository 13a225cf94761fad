"""Sentences that are easy to put in a way that misleads."""

import indep


def test_dropped_nodes_are_told_by_the_nodes_that_are_kept():
    text = str(indep.explain_moralization(indep.example("student"), "D _|_ S | G"))
    assert text.startswith("Keep only D, S, G and their ancestors, which drops L.")


def test_a_negated_claim_has_no_double_negative():
    assert str(indep.check("D -> G <- I", "not D _|_ I")).startswith(
        "Contrary to the claim, D ⊥ I is implied"
    )
    assert str(indep.check("D -> I", "not D _|_ I")).startswith("As claimed, D ⊥ I is not implied")


def test_an_undirected_trail_has_no_chains():
    assert str(indep.check("A -- B -- C", "A _|_ C")).endswith("B  not observed")
    assert str(indep.check("A -- B -- C", "A _|_ C | B")).endswith(
        "B  blocked because it is observed"
    )
