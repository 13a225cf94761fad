"""What a test on data is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from indep.core.phrases import Text, name
from indep.data.findings import Finding
from indep.data.options import Options
from indep.data.samples import Sample


@dataclass(frozen=True)
class Method:
    """`run` gives a finding for each sample, with p-values fine enough for a family of that size.

    Samples with the same given columns come one after another, so work on those can be shared.
    `refusal` says why it can't take a sample, or is empty. It tests sets of up to `joint` variables
    as a whole, counting both sides, and with `pairs` also pair by pair. `scope` says what it sees.
    """

    name: str
    run: Callable[[Iterable[Sample], Options, int], Iterator[Finding]]
    refusal: Callable[[Sample], Text] = lambda sample: ""
    joint: float = 2
    pairs: bool = True
    scope: str = ""


def unless_independent(sample: Sample) -> Text:
    return "" if sample.rows.independent else "can't allow for clusters or sampling weights"


def unless_categories(sample: Sample) -> Text:
    for column in sample.columns:
        if column.labels is None:
            return "needs categories, but " + name(column.name) + " is continuous"
    return unless_independent(sample)
