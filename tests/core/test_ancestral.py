import random
import re

import pytest

from indep import IndepError, TooLargeError, limits
from indep.core.ancestral import check_mag, edges_of, marks_of, representative
from tests.ancestral_graphs import (
    classes,
    edges_from,
    ends,
    fits,
    mixed_graphs,
    shared_marks,
    skeletons,
)

SMALL = [("ABCD", skeleton) for skeleton in skeletons("ABCD")]
SMALL += [("ABCDE", skeleton) for skeleton in skeletons("ABCDE") if len(skeleton) <= 6]


def parsed(text):
    edges = [tuple(edge.split()) for edge in text.split(";")]
    return list(dict.fromkeys(node for edge in edges for node in edge[::2])), edges


def answer(function, nodes, edges):
    try:
        return function(nodes, edges)
    except IndepError as error:
        return str(error)


def test_exactly_the_mags_pass_the_check():
    for nodes, skeleton in SMALL:
        mags = {mag for members in classes(nodes, skeleton).values() for mag in members}
        for edges in mixed_graphs(skeleton):
            assert (answer(check_mag, nodes, edges) is None) == (edges in mags), edges


def test_the_rules_find_the_marks_that_a_class_shares():
    for nodes, skeleton in SMALL:
        for members in classes(nodes, skeleton).values():
            for mag in (members[0], members[-1]):
                pag = edges_of(nodes, marks_of(nodes, mag).marks_of_class())
                assert ends(pag) == shared_marks(members), mag


def test_marks_are_accepted_just_when_one_class_fits_them():
    rng, outcomes = random.Random(0), set()
    for nodes, skeleton in SMALL:
        every = list(classes(nodes, skeleton).values())
        for members in rng.sample(every, min(8, len(every))):
            pag, mag = shared_marks(members), ends(rng.choice(members))
            enriched = {end: rng.choice([mark, mag[end]]) for end, mark in pag.items()}
            incomplete = {end: rng.choice(["o", mark, mark]) for end, mark in mag.items()}
            spoiled = {end: rng.choice("o->" + 12 * mark) for end, mark in pag.items()}
            for marks in (pag, enriched, incomplete, spoiled):
                fitting = sum(any(fits(edges, marks) for edges in group) for group in every)
                found = answer(representative, nodes, edges := edges_from(marks))
                outcomes.add(min(fitting, 2))
                if fitting == 1:
                    assert fits(found, marks), edges
                    assert any(ends(found) == ends(mag) for group in every for mag in group)
                    assert [{*e[::2]} for e in found] == [{*e[::2]} for e in edges]
                else:
                    assert ("leaves open" if fitting else "no MAG fits") in found, edges
    assert outcomes == {0, 1, 2}


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("A -> B; B -> C; C -> A", "the cycle A -> B -> C -> A"),
        ("A -> B; B -> C; A <-> C", "A <-> C between a node and its descendant, by A -> B -> C"),
        ("A -> B; B -- C", "undirected edge, in A -> B -- C"),
        ("A -> B; A <-> B", "this has A -> B and A <-> B"),
        ("A o-> B", "no circle marks, as in A o-> B"),
        ("A <-> B; B <-> C; C <-> D; B -> D; C -> A", "inducing path A <-> B <-> C <-> D"),
    ],
)
def test_a_graph_that_is_no_mag_is_shown_where(text, place):
    with pytest.raises(IndepError, match=re.escape(place)):
        check_mag(*parsed(text))


def test_a_conflict_names_the_marks_as_written_and_no_others():
    message = answer(representative, *parsed("A o-> B; B o-o C; C o-o D; E o-> D; X o-o Y"))
    assert "the marks of A o-> B; B o-o C; C o-o D; E o-> D conflict" in message


def test_long_paths_and_large_districts():
    size = 3000
    ladder = [(f"{side}{k}", "->", f"{side}{k + 1}") for side in "xy" for k in range(size)]
    ladder += [(f"x{k}", "<->", f"y{k + step}") for k in range(size) for step in (0, 1)]
    nodes = list({node: 0 for edge in ladder for node in edge[::2]})
    assert check_mag(nodes, ladder) is None
    assert "x0 -> x1" in answer(check_mag, nodes, [*ladder, ("x0", "<->", f"x{size}")])
    ring = [(k, "o-o", (k + 1) % size) for k in range(size)]
    assert {mark for _, mark, _ in representative(range(size), ring)} == {"--"}


def test_the_search_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "PAG_SEARCH", limits.PAG_SEARCH._replace(most=1))
    with pytest.raises(TooLargeError, match="B o-o C"):
        representative(*parsed("A o-o B; A o-- D; B o-o C; C o-> D"))
