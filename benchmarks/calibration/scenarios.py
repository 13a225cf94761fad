"""Data that are hard on a test of independence.

A scenario is a function of two generators, a number of rows and an effect. It gives the columns x
and y and then those to condition on, which come from the first generator, `design`. With an effect
of 0, x and y are independent given the rest.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

import indep


def draw_claim(scenario, rng, size, effect):
    data = pd.DataFrame(scenario(rng, rng, size, effect))
    return data, indep.Claim("x", "y", list(data.columns[2:]))


def draw_claims(scenario, rng, size, effects):
    """A claim for each effect, with sides of its own. One fit of the given columns serves all."""
    seed, data, claims = rng.integers(2**32), {}, []
    for k, effect in enumerate(effects):
        given = scenario(np.random.default_rng(seed), rng, size, effect)
        data |= {f"x{k}": given.pop("x"), f"y{k}": given.pop("y"), **given}
        claims.append(indep.Claim(f"x{k}", f"y{k}", list(given)))
    return pd.DataFrame(data), claims


def strata(count, levels, concentration):
    """Categories whose chances differ from stratum to stratum; the lower, the more lopsided."""

    def draw(design, rng, n, effect):
        z = design.integers(count, size=n)
        thresholds = rng.dirichlet([concentration] * levels, (2, count)).cumsum(2)[:, z]
        x, y = (thresholds < rng.random((2, n, 1))).sum(2)
        y = np.where(rng.random(n) < effect, x, y)
        return {name: pd.Categorical(v) for name, v in (("x", x), ("y", y), ("z", z))}

    return draw


def coins(count):
    """Two fair coins in `count` strata, whose correlation is the effect."""

    def draw(design, rng, n, effect):
        x, y = rng.integers(2, size=(2, n))
        z = pd.Categorical(design.integers(count, size=n))
        return {"x": x, "y": np.where(rng.random(n) < effect, x, y), "z": z}

    return draw


def rare(design, rng, n, effect):
    x, y = rng.random((2, n)) < 5 / n
    y = np.where(rng.random(n) < effect, x, y)
    return {"x": pd.Categorical(x), "y": pd.Categorical(y)}


def noisy(mean, spread=lambda z: 1, given=1, noise="normal", shape=lambda e: e):
    """x and y share a mean and a spread, both set by z; `effect` ties y to x's own noise."""

    def draw(design, rng, n, effect):
        z = design.normal(size=(given, n))
        a, b = getattr(rng, noise)(size=(2, n))
        x, y = mean(z) + spread(z) * np.array([a, b + effect * shape(a)])
        return {"x": x, "y": y, **{f"z{k}": values for k, values in enumerate(z)}}

    return draw


def random_mean(surface, given, **options):
    """The shared mean is a new `surface(rng, z)` in each sample."""

    def draw(design, rng, n, effect):
        return noisy(lambda z: surface(rng, z), given=given, **options)(design, rng, n, effect)

    return draw


def neural(rng, z):
    inner, offsets, outer = (rng.normal(size=shape) for shape in ((8, len(z)), (8, 1), 8))
    return 0.6 * outer @ np.tanh(1.5 / len(z) ** 0.5 * inner @ z + offsets)


def waves(rng, z):
    directions, phases = rng.normal(size=(6, len(z))), 2 * np.pi * rng.random((6, 1))
    return 0.6 * np.cos(1.3 / len(z) ** 0.5 * directions @ z + phases).sum(0)


def corners(rng, z):
    """Eight steps, each taken where two of the numbers pass their thresholds."""
    pairs = (z[rng.choice(len(z), 2, replace=False)] for _ in range(8))
    return sum(rng.normal() * (pair > rng.normal(size=(2, 1)) / 2).all(0) for pair in pairs)


def cells(rng, z):
    """A level for each of twelve centres, taken by the rows nearest to it."""
    centres = rng.normal(size=(12, len(z), 1))
    return rng.normal(size=12)[np.square(z - centres).sum(1).argmin(0)]


def bumps(rng, z):
    centres = rng.normal(size=(10, len(z), 1))
    return 2 * rng.normal(size=10) @ np.exp(-np.square(z - centres).sum(1) / len(z))


def folds(rng, z):
    return 0.7 * rng.normal(size=6) @ abs(rng.normal(size=(6, len(z))) @ z / len(z) ** 0.5)


def mixed(binary_sides, rate=0.0):
    """A category and a number are given, and their effects interact."""

    def draw(design, rng, n, effect):
        z, group = design.normal(size=n), design.integers(3, size=n)
        mean, shared = z * (group - 1) + (group == 1), rng.normal(size=n) * (2 * effect) ** 0.5
        x, y = (
            pd.Categorical(rng.random(n) < expit(rate + mean + 1.5 * shared))
            if k < binary_sides
            else mean + shared + (1 + group / 2) * rng.normal(size=n)
            for k in range(2)
        )
        return {"x": x, "y": y, "z": z, "group": pd.Categorical(group)}

    return draw


def crowded(design, rng, n, effect):
    """Three categories and a number are given, and the slope differs in 4 of their 64 strata."""
    groups, z = design.integers(4, size=(3, n)), design.normal(size=n)
    a, b = rng.normal(size=(2, n))
    mean = groups[0] * groups[1] / 2 + 2 * z * (groups[0] == 1) * (groups[2] == 1)
    given = {f"group{k}": pd.Categorical(group) for k, group in enumerate(groups)}
    return {"x": mean + a, "y": mean + b + effect * a, "z": z, **given}


def sloped(*levels):
    """Categories with these numbers of `levels` are given, and a number with a slope for each."""

    def draw(design, rng, n, effect):
        groups, z = [design.integers(k, size=n) for k in levels], design.normal(size=n)
        a, b = rng.normal(size=(2, n))
        mean = 0.6 * z * rng.normal(size=levels)[tuple(groups)]
        given = {f"group{k}": pd.Categorical(group) for k, group in enumerate(groups)}
        return {"x": mean + a, "y": mean + b + effect * a, "z": z, **given}

    return draw


def graded(design, rng, n, effect):
    z, (a, b) = design.normal(size=n), rng.normal(size=(2, n))
    x, y = (
        pd.Categorical(np.digitize(z + e, [-1, 0, 1]), ordered=True) for e in (a, b + effect * a)
    )
    return {"x": x, "y": y, "z": z}


def animals(design, rng, n, effect):
    """A treatment is drawn for each of 50 animals, which are then weighed again and again."""
    animal = np.arange(n) % 50
    treated, (own, start) = rng.integers(2, size=50)[animal], rng.normal(size=(2, 50))[:, animal]
    weight = effect * treated + own + start + rng.normal(size=n)
    return {"x": treated, "y": weight, "z": start, "animal": animal}


def survey(design, rng, n, effect):
    """People for whom x and y are both high are three times as likely to be asked."""
    z, a, b = rng.normal(size=(3, 4 * n))
    x, y = z + a, z + b + effect * a
    chance = np.where((x > 0) & (y > 0), 0.9, 0.3)
    asked = np.flatnonzero(rng.random(4 * n) < chance)[:n]
    return {"x": x[asked], "y": y[asked], "z": z[asked], "weight": 1 / chance[asked]}


SPARSE = {
    "2×2, 50 strata": strata(50, 2, 1),
    "3×3, 100 strata": strata(100, 3, 1),
    "5×5, 40 strata": strata(40, 5, 5),
    "4×4, 10 lopsided strata": strata(10, 4, 0.15),
    "20×20, lopsided": strata(1, 20, 0.3),
    "two events, five cases of each": rare,
}
CONTINUOUS = {
    "linear": noisy(lambda z: z[0]),
    "linear, five given": noisy(lambda z: z.sum(0) / 2, given=5),
    "linear, ten given": noisy(lambda z: z.sum(0) / 3, given=10),
    "square": noisy(lambda z: z[0] ** 2),
    "sine and product": noisy(lambda z: np.sin(2 * z[0]) + z[0] * z[1], given=2),
    "step": noisy(lambda z: 3.0 * (z[0] > 0.3)),
    "sin(2·z₁·z₂)": noisy(lambda z: np.sin(2 * z[0] * z[1]), given=2),
    "z₁·z₂·z₃": noisy(lambda z: z.prod(0), given=3),
    "tanh of a sum of five": noisy(lambda z: 2 * np.tanh(z.sum(0)), given=5),
    "greatest of three": noisy(lambda z: 1.5 * z.max(0), given=3),
    "random network of four": random_mean(neural, 4),
    "random network of six": random_mean(neural, 6),
    "random network of eight": random_mean(neural, 8),
    "random network of twelve": random_mean(neural, 12),
    "random network of twenty": random_mean(neural, 20),
    "random waves of six": random_mean(waves, 6),
    "random waves of ten": random_mean(waves, 10),
    "random waves of three, little noise": random_mean(waves, 3, spread=lambda z: 0.2),
    "random corners of two": random_mean(corners, 2),
    "random corners of three": random_mean(corners, 3),
    "random corners of eight": random_mean(corners, 8),
    "random folds of seven": random_mean(folds, 7),
    "random cells of two": random_mean(cells, 2),
    "random cells of five": random_mean(cells, 5),
    "the median of nine": noisy(lambda z: 3 * np.median(z, axis=0), given=9),
    "unequal variances": noisy(lambda z: z[0], lambda z: 0.3 + abs(z[0])),
    "exponential mean and spread": noisy(lambda z: np.exp(z[0]), lambda z: np.exp(z[0] / 2)),
    "lognormal noise": noisy(lambda z: z[0], noise="lognormal"),
    "U-shaped dependence": noisy(lambda z: z[0] / 2, shape=lambda e: e**2),
    "mixed: two numbers": mixed(0),
    "mixed: binary and number": mixed(1),
    "mixed: two binaries": mixed(2),
    "mixed: two rare binaries": mixed(2, rate=-3.5),
    "mixed: two of four grades": graded,
    "mixed: a slope in 4 of 64 strata": crowded,
    "mixed: a slope in each of 30 strata": sloped(5, 6),
}
# The test was not tuned on these. Whoever tunes it on them should move them up, and write new ones.
UNSEEN = {
    "random bumps of four": random_mean(bumps, 4),
    "a ratio of four": noisy(lambda z: 2 * (z[0] + z[1]) / (1 + (z[2] - z[3]) ** 2), given=4),
    "rings of three": noisy(lambda z: np.sin(3 * np.linalg.norm(z, axis=0)), given=3),
    "the range of five": noisy(lambda z: np.ptp(z, axis=0), given=5),
    "a switch among six": noisy(lambda z: np.where(z[0] > z[1], z[2] + z[3], z[4] * z[5]), given=6),
}
BOUNDED = {
    **{f"binary, {count:,} strata": coins(count) for count in (2, 20, 1000)},
    **{name: CONTINUOUS[name] for name in ("linear", "unequal variances")},
}
