"""Put claims to data: choose a test for each, run it, and correct for their number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, repeat, tee
from typing import Any, NamedTuple

from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.progress import track
from indep.data import methods
from indep.data.corrections import adjusted
from indep.data.dataset import Dataset
from indep.data.findings import Finding, OddsRatio
from indep.data.methods.method import Method
from indep.data.options import Options
from indep.data.reports import DataReport
from indep.data.verdicts import DataVerdict, Setting, Status


class _Tested(NamedTuple):
    claim: Claim
    method: Method
    rows: int
    finding: Finding


def check_data(data: Any, claim: ClaimLike, **options: Any) -> DataVerdict:
    """Test a claim on a frame or a mapping of columns. The keywords are those of `audit`.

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
    setting = Setting.of(dataset, chosen)
    return DataReport(judge(dataset, parsed, chosen, setting), setting=setting)


def judge(
    dataset: Dataset, claims: Sequence[Claim], options: Options, setting: Setting
) -> tuple[DataVerdict, ...]:
    """A verdict for each claim, in their order."""
    asked = methods.named("correlation" if dataset.from_matrix else options.test)
    parts = [_parts(claim, dataset, asked) for claim in claims]
    groups: dict[object, list[tuple[int, int]]] = {}  # claims with one given set share their work
    for k, claim in enumerate(claims):
        groups.setdefault(claim.given, []).extend((k, j) for j in range(len(parts[k])))
    order = [place for group in groups.values() for place in group]
    tests = _run([parts[k][j] for k, j in order], dataset, asked, options)
    found = dict(zip(order, track(tests, "tests", len(order)), strict=True))

    combined = [
        _combine([found[k, j] for j in range(len(each))], options) for k, each in enumerate(parts)
    ]
    p_values = adjusted([tested.finding.p_value for tested in combined], options.correction)
    return tuple(
        _verdict(claim, tested, p, options, setting)
        for claim, tested, p in zip(claims, combined, p_values, strict=True)
    )


def _parts(claim: Claim, dataset: Dataset, asked: Method | None) -> list[Claim]:
    """What to test. Sets are tested whole, which sees xor, and pair by pair, which has power."""
    x, y, given = claim.parts
    if len(x) == len(y) == 1:
        return [claim]
    method = methods.choose(dataset.sample(claim), asked)
    whole = [claim] if len(x) + len(y) <= method.joint else []
    return whole + [Claim.trusted(((u,), (v,), given)) for u in x for v in y if method.pairs]


def _run(
    claims: Sequence[Claim], dataset: Dataset, asked: Method | None, options: Options
) -> Iterator[_Tested]:
    samples = ((claim, dataset.sample(claim)) for claim in claims)
    for (method, has_rows), group in groupby(
        samples, lambda each: (methods.choose(each[1], asked), each[1].rows.size > 0)
    ):
        ours, theirs = tee(group)
        findings: Iterator[Finding] = repeat(Finding(caveat="no row has all of its values"))
        if has_rows:
            findings = method.run((sample for _, sample in theirs), options, len(claims))
        for (claim, sample), finding in zip(ours, findings, strict=False):
            yield _Tested(claim, method, sample.rows.size, finding)


def _combine(parts: list[_Tested], options: Options) -> _Tested:
    """The part that speaks most against a claim, with Bonferroni's correction for the choice."""
    tested = [part for part in parts if part.finding.p_value is not None]
    if len(parts) == 1 or not tested:
        return parts[0]
    worst = min(tested, key=lambda part: (part.finding.p_value, -part.finding.strength))
    finding, effect = worst.finding, worst.finding.effect
    assert finding.p_value is not None
    p = min(finding.p_value * len(tested), 1.0)
    if effect is not None:
        # The claim is only as well bounded as its least bounded part.
        high = max(part.finding.effect.bound for part in tested if part.finding.effect)
        effect = replace(
            effect.unsigned(), low=effect.least if p <= options.alpha else 0.0, high=high
        )
    caveat = next((part.finding.caveat for part in parts if part.finding.caveat), "")
    ratios = [part.finding.odds_ratio for part in tested if part.finding.odds_ratio]
    if not all(ratio.within(OddsRatio.tolerated(options.tolerance)) for ratio in ratios):
        caveat = caveat or "the odds ratio of a pair could be far from 1"
    odds_ratio = finding.odds_ratio if p <= options.alpha else None
    return worst._replace(
        finding=replace(finding, p_value=p, effect=effect, caveat=caveat, odds_ratio=odds_ratio)
    )


def _verdict(
    claim: Claim, tested: _Tested, adjusted_p: float | None, options: Options, setting: Setting
) -> DataVerdict:
    finding = tested.finding
    status = _status(finding, adjusted_p, options)
    independent = {"contradicted": False, "consistent": True}.get(status)
    return DataVerdict(
        holds=None if independent is None else independent != claim.negated,
        claim=claim,
        status=status,
        test=tested.method.name,
        adjusted_p=adjusted_p,
        rows=tested.rows,
        part=None if tested.claim is claim else tested.claim,
        finding=replace(finding, caveat="") if status == "contradicted" else finding,
        scope=tested.method.scope,
        setting=setting,
    )


def _status(finding: Finding, adjusted_p: float | None, options: Options) -> Status:
    if adjusted_p is None:
        return "untestable"
    effect, odds = finding.effect, finding.odds_ratio
    tolerance, tolerated_odds = options.tolerance, OddsRatio.tolerated(options.tolerance)
    if adjusted_p <= options.alpha:
        if not options.ignore_negligible or effect is None or effect.least > tolerance:
            return "contradicted"
        if odds and odds.beyond(tolerated_odds):
            return "contradicted"
    if effect is None or effect.bound >= tolerance or finding.caveat:
        return "inconclusive"
    return "consistent" if odds is None or odds.within(tolerated_odds) else "inconclusive"
