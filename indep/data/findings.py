"""What one test finds, before it is judged along with the others."""

from dataclasses import dataclass
from math import atanh, sqrt, tanh

# The normal quantile for bounds that each hold 95% of the time.
BOUND = 1.645


@dataclass(frozen=True)
class Effect:
    """The size of a dependence, between bounds that each hold about 95% of the time.

    `name` is `r` for a partial correlation, which has a sign, or `w` for Cohen's w, which has
    none. For two binary variables w is |r|. By convention 0.1 is small, 0.3 medium and 0.5 large.
    """

    name: str
    size: float
    low: float
    high: float

    @classmethod
    def of_excess(cls, excess: float, variance: float, rows: float) -> "Effect":
        """w from a χ²-like statistic's excess over its null mean, and its null variance.

        A true excess L adds 4L to the variance, so the bounds solve (L − excess)² = z²(var + 4L).
        """
        excess = max(excess, 0)
        middle = excess + 2 * BOUND**2
        reach = BOUND * sqrt(variance + 4 * excess + 4 * BOUND**2)
        low, high = max(middle - reach, 0), middle + reach
        return cls("w", sqrt(excess / rows), sqrt(low / rows), sqrt(high / rows))

    @classmethod
    def of_correlation(cls, r: float, error: float) -> "Effect":
        """r, with the standard `error` of its Fisher transform."""
        if abs(r) >= 1:
            return cls("r", *[max(-1.0, min(r, 1.0))] * 3)
        return cls("r", r, tanh(atanh(r) - BOUND * error), tanh(atanh(r) + BOUND * error))

    @property
    def bound(self) -> float:
        """The largest size, without its sign, that the data leave open."""
        return max(-self.low, self.high)

    def unsigned(self) -> "Effect":
        return Effect("w", abs(self.size), max(self.low, -self.high, 0), self.bound)

    def interval(self) -> str:
        return f"{self.low:z.2f} to {self.high:z.2f}"

    def __str__(self) -> str:
        return f"{self.name} = {self.size:z.2f} ({self.interval()})"


@dataclass(frozen=True)
class Finding:
    """A test's outcome. Without a `p_value` the claim is untestable.

    `caveat` says why it is, or else why the bounds can't be relied on. `strength` ranks the
    evidence, roughly as a z-score, where p-values are too small to tell apart.
    """

    test: str
    rows: int
    p_value: float | None = None
    statistic: float | None = None
    dof: float | None = None
    effect: Effect | None = None
    strength: float = 0.0
    caveat: str = ""

    def below(self, level: float) -> bool:
        return self.p_value is not None and self.p_value <= level


def strength(deviance: float, dof: float) -> float:
    """Fisher's normal approximation to a χ² variable."""
    return sqrt(2 * max(deviance, 0)) - sqrt(2 * dof)
