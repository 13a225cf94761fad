from random import Random

import pytest

import indep
from indep import Graph, IndepError, explain_orientation
from tests import ancestral_graphs

NODES = tuple("abcd")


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


@pytest.mark.parametrize("skeleton", ancestral_graphs.skeletons(NODES)[1:], ids=str)
def test_a_pag_gains_the_marks_of_all_its_mags_that_keep_the_known_ones(skeleton):
    random = Random(0)
    for mags in ancestral_graphs.classes(NODES, skeleton).values():
        marks = ancestral_graphs.shared_marks(mags)
        pag = Graph(ancestral_graphs.edges_from(marks), nodes=NODES, kind="pag")
        for _ in range(8):
            ends = random.sample(sorted(marks), random.randint(1, min(3, len(marks))))
            told = {end: random.choice("->") for end in ends}
            circles = {end[::-1]: "o" for end in told}
            known = Graph(ancestral_graphs.edges_from(circles | told), kind="pag")
            kept = [mag for mag in mags if told.items() <= ancestral_graphs.ends(mag).items()]
            if kept:
                found = ancestral_graphs.ends(indep.orient(pag, known).edges)
                assert found == ancestral_graphs.shared_marks(kept)
            else:
                with pytest.raises(IndepError, match="can't hold"):
                    indep.orient(pag, known)


def test_a_forced_mark_has_its_reason():
    result = explain_orientation("A o-o B o-o C", "A o-> B")
    assert result.oriented == Graph("A o-> B -> C")
    assert [str(mark.end) for mark in result.forced] == ["tail at B", "arrowhead at C"]
    assert "the unshielded collider" in result.to_dict()["forced"][0]["why"]
    assert "2 forced marks" in indep.draw(result).svg
    with pytest.raises(IndepError, match="B -> A can't hold: the graph has B <-o A"):
        indep.orient("A o-> B <-o C", "B -> A")
    with pytest.raises(IndepError, match="no MAG fits"):
        indep.orient("A o-> B o-o C <-o D")
