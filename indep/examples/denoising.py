"""Image denoising: hidden pixels that tend to agree with their neighbours and noisy copies."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indep import limits
from indep.core.arguments import whole_number
from indep.errors import IndepError
from indep.examples.graphs import grid_neighbors
from indep.models import Factor, MarkovNet
from indep.models.variables import numbers

SPINS = (-1, 1)


def denoising_model(
    height: int, width: int, *, h: float = 0.0, beta: float = 1.0, eta: float = 1.0
) -> MarkovNet:
    """The network with energy E = h Σ xᵢ − β Σ xᵢxⱼ − η Σ xᵢyᵢ, on pixels of −1 and +1.

    The pixels `x_1`, `x_2`, … run along the rows, and `y_1`, `y_2`, … are their noisy copies.
    A copy is flipped with probability 1 / (1 + exp(2η)), which is 12% by default.
    """
    size = whole_number(height, "the height", 1) * whole_number(width, "the width", 1)
    limits.DENOISING_PIXELS.check(size)
    agreement = np.outer(SPINS, SPINS)

    def potentials(scopes: list[tuple[str, ...]], energies: ArrayLike) -> list[Factor]:
        values = Factor.from_energies(dict.fromkeys(range(np.ndim(energies)), 2), energies).values
        return [Factor.trusted(dict.fromkeys(scope, SPINS), values) for scope in scopes]

    pixels, pairs = range(1, size + 1), grid_neighbors(height, width)
    return MarkovNet(
        potentials([(f"x_{i}",) for i in pixels], h * np.array(SPINS))
        + potentials([(f"x_{i}", f"x_{j}") for i, j in pairs], -beta * agreement)
        + potentials([(f"x_{i}", f"y_{i}") for i in pixels], -eta * agreement)
    )


def denoise(
    image: ArrayLike, *, h: float = 0.0, beta: float = 1.0, eta: float = 1.0, seed: int = 0
) -> NDArray[np.int64]:
    """Each pixel's commoner value in 101 Gibbs sweeps, given a noisy image of −1 and +1.

    >>> denoise([[1, 1, 1], [1, -1, 1], [1, 1, 1]]).tolist()
    [[1, 1, 1], [1, 1, 1], [1, 1, 1]]
    """
    noisy = numbers(image, "an image")
    if noisy.ndim != 2 or not np.isin(noisy, SPINS).all():
        raise IndepError("an image must be rows of -1 and +1")
    model = denoising_model(*noisy.shape, h=h, beta=beta, eta=eta)
    given = {f"y_{i}": int(pixel) for i, pixel in enumerate(noisy.flat, 1)}
    rows = model.sample(101, seed=seed, given=given, method="gibbs")
    votes = rows.to_numpy()[:, : noisy.size].sum(axis=0)
    return np.where(votes > 0, 1, -1).reshape(noisy.shape)
