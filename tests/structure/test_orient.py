import pytest

import indep
from indep import Graph, IndepError, explain_orientation


@pytest.mark.parametrize(
    ("text", "rule", "why"),
    [
        ("a -> u; u -- v", 1, "a → u ← v would be a new v-structure"),
        ("u -> a -> v; u -- v", 2, "u → a → v → u would be a cycle"),
        (
            "a -> v <- b; a -- u -- b; u -- v",
            3,
            "a → v ← b would force a cycle or the new v-structure a → u ← b",
        ),
        (
            "a -> b -> v; a -- u -- b; u -- v",
            4,
            "a → b → v would force a cycle or the new v-structure a → u ← v",
        ),
    ],
)
def test_each_rule_gives_its_reason(text, rule, why):
    [arrow] = explain_orientation(text).forced
    assert (arrow.edge, arrow.rule, str(arrow.why)) == (("u", "->", "v"), rule, f"or else {why}")


def test_known_arrows_are_not_called_forced():
    result = explain_orientation("A -- B -- C -- D", "A -> B; C -> D")
    assert [arrow.edge for arrow in result.forced] == [("B", "->", "C")]
    assert result.oriented == Graph("A -> B -> C -> D")
    assert result.to_dict()["known"] == [["A", "->", "B"], ["C", "->", "D"]]
    assert indep.orient([(0, "--", 1), (1, "--", 2)], "0 -> 1") == Graph([(0, 1), (1, 2)])


@pytest.mark.parametrize(
    ("known", "cause"),
    [
        ("A -> B; C -> B", "C -> B can't hold: B -> C is forced, or else A → B ← C"),
        ("Y -> X", "Y -> X can't hold: X -> Y is in the graph"),
        ("A -> C", "A -> C is not on an edge"),
        ("A -- B", "must be an arrow"),
        ("A -> Q", "unknown node 'Q'"),
        ("A", "not just A"),
        ("A -> B; A [latent]", "can't describe nodes"),
    ],
)
def test_knowledge_that_does_not_fit_is_refused(known, cause):
    with pytest.raises(IndepError, match=cause):
        indep.orient("A -- B -- C; X -> Y", known)
