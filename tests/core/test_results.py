from dataclasses import dataclass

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
