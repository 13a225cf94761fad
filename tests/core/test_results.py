import json
from dataclasses import dataclass

import numpy as np
import pytest

import indep


@dataclass(frozen=True, repr=False)
class Given(indep.Verdict):
    def __str__(self):
        return str(self.holds)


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
