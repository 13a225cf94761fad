"""Put claims to data: choose a test for each, run it, and correct for their number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from indep.core import words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.progress import track
from indep.data.categorical import NAMES, categorical_tests
from indep.data.continuous import correlation_test, covariance_test
from indep.data.dataset import Dataset, Sample
from indep.data.findings import Finding
from indep.data.options import Options
from indep.data.verdicts import DataReport, DataVerdict, Status
from indep.errors import IndepError

MAX_JOINT = 6  # the most variables, on both sides together, that a regression tests jointly


def check_data(data: Any, claim: ClaimLike, **options: Any) -> DataVerdict:
    """Test a claim on a frame or a mapping of columns. See `Options` for the keywords.

    Time and memory are about linear in the rows.

    >>> data = {"rain": ["yes"] * 20 + ["no"] * 20, "wet": ["yes"] * 22 + ["no"] * 18}
    >>> check_data(data, "rain _|_ wet").status
    'contradicted'
    """
    return check_data_claims(data, [claim], **options).verdicts[0]


def check_data_claims(data: Any, claims: Iterable[ClaimLike], **options: Any) -> DataReport:
    """Test several claims. If all are true, the chance of contradicting any is `alpha`."""
    parsed, chosen = [as_claim(claim) for claim in claims], Options.of(options)
    dataset = Dataset(data, (name for claim in parsed for name in claim.variables), chosen)
    return DataReport(judge(dataset, parsed, chosen), **DataReport.facts(dataset, chosen))


def judge(dataset: Dataset, claims: Sequence[Claim], options: Options) -> tuple[DataVerdict, ...]:
    """A verdict for each claim, in their order."""
    parts = [_parts(claim, dataset, options) for claim in claims]
    samples = (dataset.sample(*part.parts) for each in parts for part in each)
    family = len(claims) * max(map(len, parts), default=1)
    found = iter(track(_run(samples, options, family), "tests", sum(map(len, parts))))
    combined = [_combine(each, list(islice(found, len(each)))) for each in parts]
    next(found, None)  # which takes the progress bar down
    adjusted = holm([finding.p_value for _, finding in combined])
    types = {name: column.describe() for name, column in dataset.columns.items()}
    verdicts = []
    for claim, (part, finding), p in zip(claims, combined, adjusted, strict=True):
        status = _status(finding, p, options)
        independent = {"contradicted": False, "consistent": True}.get(status)
        verdicts.append(
            DataVerdict(
                holds=None if independent is None else independent != claim.negated,
                claim=claim,
                status=status,
                test=finding.test,
                p_value=finding.p_value,
                adjusted_p=p,
                statistic=finding.statistic,
                dof=finding.dof,
                effect=finding.effect,
                strength=finding.strength,
                rows=finding.rows,
                dropped=dataset.rows - finding.rows,
                caveat="" if status == "contradicted" else finding.caveat,
                part=None if part is claim else part,
                tolerance=options.tolerance,
                count_column=dataset.count_column,
                all_types=types,
            )
        )
    return tuple(verdicts)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjusted p-values. An untestable claim costs the others nothing.

    >>> holm([0.01, None, 0.04, 0.03])
    [0.03, None, 0.06, 0.06]
    """
    ranked = sorted((p, k) for k, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, k) in enumerate(ranked):
        adjusted[k] = highest = max(highest, min((len(ranked) - rank) * p, 1.0))
    return adjusted


def _status(finding: Finding, adjusted_p: float | None, options: Options) -> Status:
    if adjusted_p is None or finding.effect is None:
        return "untestable"
    if adjusted_p <= options.alpha:
        return "contradicted"
    small = finding.effect.bound < options.tolerance and not finding.caveat
    return "consistent" if small else "inconclusive"


def _parts(claim: Claim, dataset: Dataset, options: Options) -> list[Claim]:
    """What to test. Sets are tested whole, which sees xor, and pair by pair, which has power."""
    x, y, given = claim.parts
    if len(x) == len(y) == 1 or options.test in ("chi2", "g"):
        return [claim]
    pairs = [Claim.trusted(((u,), (v,), given)) for u in x for v in y]
    categorical = all(dataset.columns[name].levels is not None for name in claim.variables)
    whole = options.test == "auto" and (categorical or len(x) + len(y) <= MAX_JOINT)
    return [claim] * whole + pairs


def _combine(parts: list[Claim], findings: list[Finding]) -> tuple[Claim, Finding]:
    """The part that speaks most against a claim, with Bonferroni's correction for the choice."""
    tested = [(part, f) for part, f in zip(parts, findings, strict=True) if f.effect is not None]
    if len(parts) == 1 or not tested:
        return parts[0], findings[0]
    part, finding = min(tested, key=lambda each: (each[1].p_value, -each[1].strength))
    assert finding.p_value is not None and finding.effect is not None
    effects = [f.effect for _, f in tested if f.effect and f.effect.bound > finding.effect.bound]
    # The claim is only as well bounded as its least bounded part.
    high = max((effect.bound for effect in effects), default=finding.effect.high)
    return part, replace(
        finding,
        p_value=min(finding.p_value * len(tested), 1.0),
        effect=replace(finding.effect, high=high),
        caveat=next((f.caveat for f in findings if f.caveat), ""),
    )


def _run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
    for test, alike in groupby(samples, lambda sample: _choose(sample, options.test)):
        if test == "categorical":
            yield from categorical_tests(alike, options, family)
        elif test == "correlation":
            yield from map(correlation_test, alike)
        elif test == "covariance":
            yield from (covariance_test(sample, options.alpha) for sample in alike)
        else:
            yield from (Finding("none", 0, caveat="no row has all of its values") for _ in alike)


def _choose(sample: Sample, asked: str) -> str:
    if not sample.rows:
        return "none"
    if asked == "correlation":
        return asked
    continuous = [column.name for column in sample.columns if column.levels is None]
    if continuous and asked != "auto":
        raise IndepError(
            f"the {NAMES[asked]} test needs categories, but {words.name(continuous[0])} is "
            "continuous; declare it categorical, or use the default test"
        )
    return "covariance" if continuous else "categorical"
