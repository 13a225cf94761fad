"""The graphs of the built-in examples, as arrow text."""

from typing import NamedTuple

from indep.core.graph import Graph


class Example(NamedTuple):
    summary: str
    arrows: str
    has_numbers: bool = True

    @property
    def graph(self) -> Graph:
        return Graph(self.arrows)


def grid_neighbors(height: int, width: int) -> list[tuple[int, int]]:
    """The pairs of adjacent pixels, numbered from 1 along the rows."""
    across = [(i, i + 1) for i in range(1, height * width) if i % width]
    down = [(i, i + width) for i in range(1, (height - 1) * width + 1)]
    return across + down


def _denoising(side: int) -> str:
    places = {i + 1: (i % side, i // side) for i in range(side * side)}
    return "; ".join(
        [f'x_{i} [pos="{2 * x},{2 * y + 1}"]' for i, (x, y) in places.items()]
        + [f'y_{i} [observed, pos="{2 * x + 1},{2 * y}"]' for i, (x, y) in places.items()]
        + [f"x_{i} -- x_{j}" for i, j in grid_neighbors(side, side)]
        + [f"x_{i} -- y_{i}" for i in places]
    )


EXAMPLES = {
    "student": Example(
        "Koller and Friedman's student: difficulty, intelligence, grade, SAT and letter",
        "D -> G <- I -> S; G -> L",
    ),
    "traffic": Example(
        "Two causes of a traffic jam; one explains the other away",
        "President -> Traffic <- Accident",
    ),
    "or_gate": Example("Y = X1 or X2, with fair inputs", "X1 -> Y <- X2"),
    "coins": Example(
        "A fair or a biased coin, tossed twice: a common cause",
        "Coin -> Toss1; Coin -> Toss2",
    ),
    "blood_type": Example(
        "The genotypes and blood types of two parents and their child",
        """
        MotherGenotype -> ChildGenotype <- FatherGenotype
        MotherGenotype -> MotherType; FatherGenotype -> FatherType; ChildGenotype -> ChildType
        """,
    ),
    "burglary": Example(
        "Pearl's alarm, set off by a burglary or an earthquake",
        "Burglary -> Alarm <- Earthquake; Alarm -> JohnCalls; Alarm -> MaryCalls",
    ),
    "asia": Example(
        "Lauritzen and Spiegelhalter's chest clinic",
        """
        asia -> tub; smoke -> lung; smoke -> bronc; tub -> either; lung -> either
        either -> xray; bronc -> dysp; either -> dysp
        """,
    ),
    "regression": Example(
        "Bayesian polynomial regression, with a plate and fixed parameters",
        """
        alpha [fixed]; w; x_n [fixed, plate="N"]; t_n [observed, plate="N"]; "sigma^2" [fixed]
        alpha -> w -> t_n; x_n -> t_n; "sigma^2" -> t_n
        """,
        has_numbers=False,
    ),
    "hmm": Example(
        "A hidden Markov model: a state that is never seen, and an observation at each time",
        "Z[t-1] -> Z[t] -> X[t]; Z[t] [latent]",
        has_numbers=False,
    ),
    "mixture": Example(
        "A mixture of K components: each of N points has a hidden label",
        """
        pi; z [latent, plate="N"]; x [observed, plate="N"]; mu [plate="K"]
        pi -> z -> x <- mu
        """,
        has_numbers=False,
    ),
    "topic_model": Example(
        "Latent Dirichlet allocation: K topics, and D documents of N words each",
        """
        alpha [fixed]; theta [plate="D"]; z [plate="D,N"]; w [observed, plate="D,N"]
        beta [plate="K"]; eta [fixed]
        alpha -> theta -> z -> w <- beta <- eta
        """,
        has_numbers=False,
    ),
    "selection": Example(
        "Berkson's hospital study: two unrelated diseases, among the patients admitted",
        "Diabetes -> Admitted <- Gallstones; Admitted [selected]",
        has_numbers=False,
    ),
    "denoising": Example("A 3×3 grid of hidden pixels, each with a noisy copy", _denoising(3)),
    "xor": Example("Z = X xor Y: independence without separation", "X -> Z <- Y"),
    "pairwise_not_local": Example(
        "X = Y = Z: the pairwise property holds and the local one fails", "X; Y -- Z"
    ),
    "local_not_global": Example(
        "The local property holds and the global one fails", "U -- W -- X -- Y -- Z"
    ),
    "moussouris": Example(
        "The global property holds, yet the distribution does not factorize",
        "A -- B -- C -- D -- A",
    ),
}
