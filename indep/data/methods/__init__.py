"""The tests on data, one in each file, and the table that `test=` picks from."""

from indep.data.methods.chi_square import PEARSON, G
from indep.data.methods.correlation import CORRELATION
from indep.data.methods.covariance import COVARIANCE
from indep.data.methods.custom import custom
from indep.data.methods.method import Method
from indep.data.methods.permutation import PERMUTATION
from indep.data.options import OwnTest
from indep.data.samples import Sample
from indep.errors import IndepError, UnknownNameError

TESTS = {
    "permutation": PERMUTATION,
    "gcm": COVARIANCE,
    "chi2": PEARSON,
    "g": G,
    "correlation": CORRELATION,
}


def named(test: str | OwnTest) -> Method | None:
    """The test that was asked for, or None for `auto`."""
    if callable(test):
        return custom(test)
    if not isinstance(test, str) or test not in ("auto", *TESTS):
        raise UnknownNameError.among(test, ("auto", *TESTS), "test")
    return TESTS.get(test)


def choose(sample: Sample, asked: Method | None) -> Method:
    """The test that was `asked` for or, by default, the one that suits the sample."""
    if asked is None:
        graded = not all(column.nominal for column in sample.x + sample.y)
        return COVARIANCE if graded or PERMUTATION.refusal(sample) else PERMUTATION
    if refusal := asked.refusal(sample):
        raise IndepError(f"the test {asked.name!r} {refusal}; the default test can take this")
    return asked
