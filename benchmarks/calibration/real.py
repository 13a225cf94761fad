"""Claims with a known truth, on the covariates and the curvature of real data sets."""

import numpy as np
import pandas as pd
import statsmodels.datasets
from sklearn import datasets
from sklearn.ensemble import GradientBoostingRegressor

import indep
from benchmarks.harness import NETWORK_FOLDER

# Split before any result was seen. Whoever tunes on a held-out set should move it up.
TUNING = ("wine", "diabetes", "star98", "anes96")
HELD_OUT = ("breast_cancer", "fair", "randhie", "sachs")
GIVEN = (1, 3, 6)
MAX_ROWS = 1000


def load(name):
    """The columns with more than two values, without products or logarithms of the others."""
    if name == "sachs":
        table = indep.read_data(NETWORK_FOLDER.parent / "corpus/data/sachs_continuous.txt")
    elif hasattr(datasets, f"load_{name}"):
        table = getattr(datasets, f"load_{name}")(as_frame=True).data
    else:
        table = getattr(statsmodels.datasets, name).load_pandas().data
        table = table.drop(
            columns=[c for c in table if c == "logpopul" or (c.isupper() and "_" in c)]
        )
    numeric = table.nunique() > 2
    return table.astype(float), list(table.columns[numeric])


def real_claims(name, draws, shuffles=2):
    """Pairs of frames with the columns x, y and those given: x ⊥ y holds in the first only.

    Each side is its boosted fit on the given columns, plus that fit's residuals, shuffled. For
    the false claim y's residuals get 3.5/√n of x's, in units of their standard deviations.
    """
    table, numeric = load(name)
    rng = np.random.default_rng(list(name.encode()))
    for count in GIVEN * draws:
        rows = table.sample(min(len(table), MAX_ROWS), random_state=rng)
        sides = list(rng.choice(numeric, 2, replace=False))
        given = rows[rng.choice(table.columns.drop(sides), count, replace=False)]
        given = given.set_axis([f"z{k}" for k in range(count)], axis=1).reset_index(drop=True)
        fits = [_boosted(given.to_numpy(), rows[side]) for side in sides]
        for _ in range(shuffles):
            a, b = (rng.permutation(rows[s] - fit) for s, fit in zip(sides, fits, strict=True))
            effect = 3.5 / len(rows) ** 0.5 * a / a.std() * b.std()
            yield [
                pd.DataFrame({"x": fits[0] + a, "y": fits[1] + noise}).join(given)
                for noise in (b, b + effect)
            ]


def _boosted(given, values):
    trees = GradientBoostingRegressor(
        n_estimators=60, max_depth=3, min_samples_leaf=15, random_state=0
    )
    return trees.fit(given, values).predict(given)
