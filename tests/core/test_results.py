import json
from dataclasses import dataclass

import numpy as np
import pytest

import indep
from indep.core import typeset
from indep.core.blocks import Sentence


@dataclass(frozen=True, repr=False)
class Given(indep.Verdict):
    def blocks(self):
        return [Sentence(str(self.holds))]


@pytest.mark.parametrize(
    ("answers", "holds"),
    [([], True), ([True, True], True), ([True, None], None), ([None, False, True], False)],
)
def test_a_report_adds_up_its_verdicts(answers, holds):
    report = indep.Report(tuple(Given(answer, None) for answer in answers))
    assert report.holds is holds
    assert report.to_dict()["holds"] is holds
    assert len(report.violations) == answers.count(False)


@pytest.mark.parametrize("result", [Given(None, None), indep.Report((Given(None, None),))])
def test_undecided_is_neither_true_nor_false(result):
    with pytest.raises(indep.IndepError, match="undecided"):
        bool(result)


def test_an_empty_listing_is_false_and_asking_uses_nothing_up():
    assert not indep.active_trails("A -> B -> C", "A", "C", given="B")
    assert not indep.separators("A -> B", "A", "B")
    separators = indep.separators("A -> B <- C", "A", "C")
    assert separators
    assert list(separators) == [frozenset()]


def test_numpys_integers_are_numbers_in_json():
    verdict = indep.check(np.array([[0, 1], [1, 2]]), "0 _|_ 2")
    assert json.loads(verdict.to_json())["witness"]["nodes"] == [0, 1, 2]


def test_limits_are_whole_numbers_of_any_size():
    listing = indep.independences("A -> B -> C")
    assert str(listing.limited(10**30)) == str(listing)
    with pytest.raises(indep.IndepError, match="whole number"):
        listing.limited(2.5)


def test_a_listing_starts_afresh_each_time():
    claims = indep.independences("A -> B -> C")
    assert indep.check("A -> B -> C", claims).holds
    assert not indep.check("A -> B <- C", claims).holds
    claim = next(claims)
    assert claim in claims
    assert claim in claims


def test_right_to_left_names_keep_a_trail_in_order():
    trail = indep.check("א -> ב <- ג", "א _|_ ג | ב").witness
    # Between two left-to-right marks, Unicode's bidirectional algorithm leaves a sign in place.
    assert trail.path() == "\u200eא\u200e → \u200eב\u200e ← \u200eג\u200e"
    assert indep.Graph(trail.path()) == trail.question.graph


def test_names_stay_text_in_each_view():
    graph = indep.Graph([("<b>&", "a  b"), ("a  b", "\\input{x}")])
    blocks = indep.check(graph, indep.Claim("<b>&", "\\input{x}")).blocks()
    html, latex = typeset.html(blocks), typeset.latex(blocks)
    assert "<b>" not in html
    assert "<td><bdi><i>a  b</i></bdi></td><td>chain, not observed</td>" in html
    assert "\\input" not in latex


def test_a_short_list_is_not_cut_to_something_longer():
    claim = indep.Claim("x", list("abcdef"))
    assert claim.text(4) == "x ⊥ a, b, c, d, e, f"
    assert claim.text(3) == "x ⊥ a, b, c and 3 more"
