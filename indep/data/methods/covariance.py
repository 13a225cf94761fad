"""The generalized covariance measure (Shah and Peters 2020), for numbers, grades and mixed data.

It takes Z out of both sides by regression, and asks whether what is left of them is correlated.
Numbers enter by their normal scores, so no change of scale that keeps their order matters. A tenth
of the level goes to dependence of other shapes, which a correlation would miss.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import expm1, log1p
from typing import NamedTuple

from indep.core.phrases import Text
from indep.data.findings import Finding, strength
from indep.data.methods.method import Method
from indep.data.options import Options
from indep.data.regression.features import MOST_INDICATORS, Ranked
from indep.data.regression.kernels import COARSE, KERNELS
from indep.data.regression.linear import obstacle
from indep.data.regression.residuals import PILOT_ROWS, Regression, Residuals, Side, curvature
from indep.data.regression.statistics import Pair, Statistic
from indep.data.samples import Sample, listed

_SHAPES, _SHAPES_SHARE = 5, 0.1
_KEPT_ROWS = 300_000  # summed over the columns whose ranks and residuals are kept for later claims
_SLOPED_FEATURES = 3  # of each side are compared between groups


class _Look(NamedTuple):
    """One statistic, with its `share` of the level and the `shape` of dependence that it sees."""

    statistic: Statistic
    share: float
    shape: Text = ""

    @property
    def p(self) -> float:
        """With Šidák's correction for the other looks."""
        return -expm1(log1p(-min(self.statistic.p, 1 - 1e-16)) / self.share)

    def level(self, alpha: float) -> float:
        return -expm1(log1p(-alpha) * self.share)


class _Sides:
    """Builds each regression and each side once, for all the claims that have them in common."""

    def __init__(self, size: int):
        kept = max(_KEPT_ROWS // size, 2)
        ranks = lru_cache(kept)(Ranked)
        self._regression = lru_cache(2)(lambda given, rows: Regression(given, rows, ranks))
        self._side = lru_cache(2 * kept)(lambda columns, regression: Side(columns, regression))
        self._thinned = lru_cache(1)(lambda rows: rows.thinned(PILOT_ROWS))
        self._shared: object = None

    def of(self, sample: Sample, pilot: bool = False) -> tuple[Side, Side]:
        """A large table's `pilot` chooses the kernel, and is searched for curves and spread."""
        shared = frozenset(sample.given), sample.rows
        if shared != self._shared:
            self._shared = shared
            self._side.cache_clear()
        rows = self._thinned(sample.rows) if pilot else sample.rows
        regression = self._regression(shared[0], rows)
        return self._side(sample.x, regression), self._side(sample.y, regression)


def _run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
    sides = None
    for sample in samples:
        sides = sides or _Sides(sample.rows.size)
        yield _test(sample, sides, options)


def _test(sample: Sample, sides: _Sides, options: Options) -> Finding:
    x, y = sides.of(sample)
    if caveat := obstacle(sample, x.regression.model.dof, x.main.linear, y.main.linear):
        return Finding(caveat=caveat)
    pilot, alpha = sides.of(sample, pilot=True), options.alpha
    pair, statistic = _fitted(x.main, y.main, alpha, pilot)
    main = [statistic]
    if x.trend or y.trend:
        main.append(_fitted(x.trend or x.main, y.trend or y.main, alpha, pilot)[1])

    shapes: list[tuple[Statistic, Text]] = []
    if statistic.effect(alpha / 2).least <= options.tolerance:  # or else the matter is settled
        slopes = list(_slopes(x, y, pair))
        if x.regression.may_curve and any(each.p <= alpha / len(slopes) for each, _ in slopes):
            slopes = list(_slopes(x, y, Pair(x.main, y.main, _kernels(x.main, pilot))))
        shapes = [*slopes, *_shapes(sample, *pilot, alpha, pair.misfit)]
    finding = _conclude(
        sample,
        pair,
        [_Look(each, (1 - _SHAPES_SHARE) / len(main)) for each in main],
        [_Look(each, _SHAPES_SHARE / len(shapes), shape) for each, shape in shapes],
        options,
    )
    for side, columns in ((x, sample.x), (y, sample.y)):
        if side.pooled:
            commonest = f"only the {MOST_INDICATORS} commonest values of " + listed(columns)
            return replace(finding, caveat=commonest + " are told apart")
    return finding


def _fitted(
    x: Residuals, y: Residuals, level: float, pilot: tuple[Side, Side]
) -> tuple[Pair, Statistic]:
    """Kernels are costly, so a linear fit stands if it finds nothing and nothing looks curved."""
    pair = Pair(x, y, ())
    statistic = pair.correlation()
    if x.regression.may_curve and (statistic.p <= level or curvature(x, y, [COARSE])[1].any()):
        pair = Pair(x, y, _kernels(x, pilot))
        statistic = pair.correlation()
    return pair, statistic


def _kernels(x: Residuals, pilot: tuple[Side, Side]) -> tuple[str, ...]:
    """All of them or, for a large table, the one that suits its pilot best."""
    if pilot[0].regression is x.regression or not pilot[0].regression.may_curve:
        return KERNELS
    return (max(KERNELS, key=lambda k: sum(side.main.fit(k).gain.sum() for side in pilot)),)


def _shapes(
    sample: Sample, x: Side, y: Side, alpha: float, misfit: float
) -> Iterator[tuple[Statistic, Text]]:
    """What the main fit missed may show in any shape, so each has to exceed that `misfit`."""
    if not (x.main and y.main) or x.regression.model.dof < 3:
        return
    for of_x, of_y, shape in (
        (x.waves, y.main, "a curve along " + listed(sample.x)),
        (x.main, y.waves, "a curve along " + listed(sample.y)),
        (x.spread, y.main, "the spread of " + listed(sample.x)),
        (x.main, y.spread, "the spread of " + listed(sample.y)),
        (x.spread, y.spread, "the spreads of both sides"),
    ):
        if of_x and of_y:
            kernels = KERNELS if x.curved or y.curved else ()
            statistic = Pair(of_x, of_y, kernels).correlation(misfit)
            if x.regression.may_curve and not kernels and statistic.p <= alpha / _SHAPES:
                statistic = Pair(of_x, of_y, KERNELS).correlation(misfit)
            yield statistic, shape


def _slopes(x: Side, y: Side, pair: Pair) -> Iterator[tuple[Statistic, Text]]:
    xs, ys = (range(min(len(side.main), _SLOPED_FEATURES)) for side in (x, y))
    for (columns, groups), of_x, of_y in product(x.regression.groupings, xs, ys):
        if statistic := pair.heterogeneity(of_x, of_y, groups):
            yield statistic, "a slope that changes with " + listed(columns)


def _conclude(
    sample: Sample, pair: Pair, main: list[_Look], shapes: list[_Look], options: Options
) -> Finding:
    """The p-value of all the looks, and the effect of the one that has most to show."""
    alpha = options.alpha
    rejecting = [look for look in main + shapes if look.p <= alpha] or main[:1]
    effects = [look.statistic.effect(look.level(alpha)) for look in rejecting]
    # A later look takes over only if its effect is plainly the larger.
    look, effect = rejecting[0], effects[0]
    for other, larger in zip(rejecting, effects, strict=True):
        if larger.least > effect.bound:
            look, effect = other, larger

    caveat: Text = ""
    for other in main[:1] + shapes:
        suspect = other.statistic.p * len(shapes) <= alpha or not other.shape
        if (
            other is not look
            and suspect
            and other.statistic.effect(alpha).bound >= options.tolerance
        ):
            caveat = caveat or "the data leave room for " + _described(other.shape)

    odds_ratio = None
    if sample.binary and not look.shape:
        values = (sample.rows.take(column.values) for column in sample.x + sample.y)
        odds_ratio = pair.odds_ratio(effect, *values)
    statistic = look.statistic
    return Finding(
        min(each.p for each in main + shapes),
        statistic.value,
        statistic.dof,
        effect.unsigned() if look.shape else effect,
        strength(statistic.value, statistic.dof),
        caveat,
        odds_ratio,
        look.shape,
    )


def _described(shape: Text) -> Text:
    return "a dependence through " + shape if shape else "a larger effect"


COVARIANCE = Method(
    "generalized covariance",
    _run,
    joint=6,
    scope="sees trends, curves, spread and changing slopes, not every dependence",
)
