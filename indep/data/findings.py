"""What one test finds, before it is judged along with the others."""

from dataclasses import dataclass
from math import inf, sqrt, ulp

from scipy.special import chdtri, ndtri

from indep.core.phrases import Text


@dataclass(frozen=True)
class Effect:
    """The size of a dependence, between bounds that leave out 0 just when p is at most alpha.

    `name` is `r` for a partial correlation, which has a sign, or `w` for Cohen's w, which has
    none. For one pair of numbers w is |r|. By convention 0.1 is small, 0.3 medium and 0.5 large.
    """

    name: str
    size: float
    low: float
    high: float

    @classmethod
    def of_correlation(cls, r: float, critical: float) -> "Effect":
        """r, give or take on Fisher's scale the `critical` correlation, the least that rejects."""
        if critical >= 1:
            return cls("r", r, -1.0, 1.0)
        low, high = ((r + step) / (1 + r * step) for step in (-critical, critical))
        return cls("r", r, low, high)

    @classmethod
    def of_excess(
        cls, excess: float, variance: float, rows: float, alpha: float, rejected: bool
    ) -> "Effect":
        """w from a χ²-like statistic's excess over its null mean, and its null variance.

        A true excess L adds 4L to the variance, so a bound solves (L − excess)² = z²(var + 4L).
        At L = 0 the test itself has the say, and the lower z is the χ² curve's to meet it there.
        """
        excess = max(excess, 0)

        def bound(z: float) -> float:
            return max(excess + 2 * z * z + z * sqrt(variance + 4 * excess + 4 * z * z), 0) / rows

        low = 0.0
        if rejected:
            dof = max(variance / 2, 1)
            low = max(bound((dof - float(chdtri(dof, alpha))) / sqrt(2 * dof)), ulp(1))
        size = max(excess / rows, low)
        return cls("w", sqrt(size), sqrt(low), sqrt(max(bound(-float(ndtri(alpha))), size)))

    @property
    def bound(self) -> float:
        """The largest size, without its sign, that the data leave open."""
        return max(-self.low, self.high)

    @property
    def least(self) -> float:
        """The smallest."""
        return max(self.low, -self.high, 0)

    def unsigned(self) -> "Effect":
        return Effect("w", abs(self.size), self.least, self.bound)

    def __str__(self) -> str:
        return f"{self.name} = {self.size:z.2f} ({self.low:z.2f} to {self.high:z.2f})"


@dataclass(frozen=True)
class OddsRatio:
    """The odds ratio of two binary variables, common to the values of what is given."""

    size: float
    low: float
    high: float

    @staticmethod
    def tolerated(tolerance: float) -> float:
        """The largest that counts as none: at the tolerance of 0.1, a doubling of the odds.

        Rare events can have a tiny correlation and a large odds ratio, so both must be small.
        """
        return 1 + 10 * tolerance

    def within(self, ratio: float) -> bool:
        return self.low > 1 / ratio and self.high < ratio

    def beyond(self, ratio: float) -> bool:
        return self.low > ratio or self.high < 1 / ratio

    def __str__(self) -> str:
        size, low, high = map(_ratio_text, (self.size, self.low, self.high))
        return f"{size} ({low} to {high})"


def _ratio_text(ratio: float) -> str:
    if ratio == inf:
        return "∞"
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.2g}"


@dataclass(frozen=True)
class Finding:
    """A test's outcome. Without a `p_value` the claim is untestable.

    `caveat` says why it is, or else why the bounds can't be relied on. `strength` ranks the
    evidence, roughly as a z-score, where p-values are too small to tell apart. `shape` is that of
    the dependence, if it is not the test's usual one.
    """

    p_value: float | None = None
    statistic: float | None = None
    dof: float | None = None
    effect: Effect | None = None
    strength: float = 0.0
    caveat: Text = ""
    odds_ratio: OddsRatio | None = None
    shape: Text = ""


def strength(deviance: float, dof: float) -> float:
    """Fisher's normal approximation to a χ² variable."""
    return sqrt(2 * max(deviance, 0)) - sqrt(2 * dof)
