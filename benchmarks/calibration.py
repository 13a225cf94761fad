"""How often are true claims rejected, and false ones? Beside pgmpy and causal-learn.

    python -m benchmarks.calibration [--quick] [PART ...]

Prints Markdown tables. Everything is seeded, so a rerun gives the same rates.
"""

import argparse
import warnings
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pandas as pd
from causallearn.utils.cit import CIT
from pgmpy.ci_tests import ChiSquare, Pearsonr
from scipy.special import expit

import indep
from benchmarks.harness import network_path
from indep.core.progress import track
from indep.data.claims import holm

ALPHA = 0.05
NETWORKS = ("asia", "sachs", "child", "insurance", "alarm", "hepar2", "andes", "link", "munin")
SIZES = (200, 2000, 20_000)
TOOLS = ("indep", "pgmpy", "causal-learn")
MAX_PEER_CELLS = 10**5  # the peers build the whole table


def peers(data, claims, categorical):
    """Each peer's p-values, from its usual test: χ² on categories, else partial correlation."""
    used = list(dict.fromkeys(name for claim in claims for name in claim.variables))
    coded = {n: data[n].cat.codes if data[n].dtype == "category" else data[n] for n in used}
    frame, place = pd.DataFrame(coded), used.index
    pgmpy = (ChiSquare if categorical else Pearsonr)(frame)
    causal_learn = CIT(frame.to_numpy(), "chisq" if categorical else "fisherz")
    found = {"pgmpy": [], "causal-learn": []}
    for (x,), (y,), given in (claim.parts for claim in claims):
        found["pgmpy"].append(pgmpy.run_test(x, y, list(given))[1])
        found["causal-learn"].append(causal_learn(place(x), place(y), list(map(place, given))))
    return found


class Rates:
    """Rejections by each tool. A p-value of NaN counts as no rejection."""

    def __init__(self):
        self.counts = Counter()

    def test(self, data, claims, categorical):
        ours = [verdict.p_value for verdict in indep.check(data, claims).verdicts]
        found = {"indep": ours, **peers(data, claims, categorical)}
        self.counts.update(claims=len(claims), untestable=ours.count(None))
        for tool, p_values in found.items():
            tested = (p for p, our in zip(p_values, ours, strict=True) if our is not None)
            self.counts[tool] += sum(p <= ALPHA for p in tested)
            self.counts[tool, "any"] += sum(p is not None and p <= ALPHA for p in p_values)

    def untestable(self):
        return percent(self.counts["untestable"], self.counts["claims"])

    def levels(self):
        """Among the claims that indep finds testable."""
        testable = self.counts["claims"] - self.counts["untestable"]
        return [percent(self.counts[tool], testable) for tool in TOOLS]

    def powers(self):
        """Among all claims."""
        return [percent(self.counts[tool, "any"], self.counts["claims"]) for tool in TOOLS]


def percent(part, whole):
    return f"{100 * part / whole:.1f}%" if whole else ""


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header)):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(f"{c:,}" if isinstance(c, int) else c for c in row), "|", flush=True)


@cache
def network(name):
    return indep.read_model(network_path(name))


def edge_claims(graph):
    """For each edge, the false claim that its parent is not needed beside the others."""
    return [
        indep.Claim([u], [v], graph.ordered(graph.parents([v]) - {u})) for u, _, v in graph.edges
    ]


def some(items, count, rng):
    return [items[k] for k in rng.choice(len(items), min(count, len(items)), replace=False)]


def fits_peers(claim, data):
    return np.prod([float(len(data[n].cat.categories)) for n in claim.variables]) <= MAX_PEER_CELLS


def networks(scale):
    """Each sample tests up to 50 of the testable implications, and up to 15 edges."""

    def rows():
        pooled = defaultdict(lambda: (Rates(), Rates()))
        for name in NETWORKS:
            model, rng = network(name), np.random.default_rng(1)
            lists = list(indep.independences(model, "minimal")), edge_claims(model.graph)
            runs = 2000 / min(len(lists[0]), 50)
            for size in SIZES:
                rates = Rates(), Rates()
                for seed in track(range(round(runs * scale)), f"{name} {size}"):
                    data = model.sample(size, seed=seed)
                    for rate, claims, count in zip(rates, lists, (50, 15), strict=True):
                        chosen = [c for c in some(claims, count, rng) if fits_peers(c, data)]
                        rate.test(data, chosen, categorical=True)
                for total, rate in zip(pooled[size] + pooled["all"], rates * 2, strict=True):
                    total.counts += rate.counts
                yield row(name, size, *rates)
        yield from (row("**pooled**", size, *pooled[size]) for size in (*SIZES, "all"))

    def row(name, size, true, false):
        level = true.counts["claims"], true.untestable(), *true.levels()
        return name, size, *level, *false.powers()

    header = ["Network", "Rows", "True claims", "Untestable", *(f"Rejected: {t}" for t in TOOLS)]
    table("Networks", header + [f"Power: {tool}" for tool in TOOLS], rows())


def strata(count, levels, concentration):
    """Categories whose chances differ from stratum to stratum; the lower, the more lopsided."""

    def draw(rng, n, effect):
        z = rng.integers(count, size=n)
        x, y = (
            (rng.dirichlet([concentration] * levels, count).cumsum(1)[z] < rng.random((n, 1))).sum(
                1
            )
            for _ in range(2)
        )
        y = np.where(rng.random(n) < effect, x, y)
        return {name: pd.Categorical(v) for name, v in (("x", x), ("y", y), ("z", z))}

    return draw


def rare(rng, n, effect):
    x, y = rng.random((2, n)) < 5 / n
    y = np.where(rng.random(n) < effect, x, y)
    return {"x": pd.Categorical(x), "y": pd.Categorical(y)}


def noisy(mean, spread=lambda z: 1, given=1, noise="normal", shape=lambda e: e):
    """x and y share a mean and a spread, both set by z; `effect` ties y to x's own noise."""

    def draw(rng, n, effect):
        z = rng.normal(size=(given, n))
        a, b = getattr(rng, noise)(size=(2, n))
        x, y = (mean(z) + spread(z) * e for e in (a, b + effect * shape(a)))
        return {"x": x, "y": y, **{f"z{k}": values for k, values in enumerate(z)}}

    return draw


def mixed(binary_sides, rate=0.0):
    """A category and a number are given, and their effects interact."""

    def draw(rng, n, effect):
        z, group = rng.normal(size=n), rng.integers(3, size=n)
        mean, shared = z * (group - 1) + (group == 1), rng.normal(size=n) * (2 * effect) ** 0.5
        x, y = (
            pd.Categorical(rng.random(n) < expit(rate + mean + 1.5 * shared))
            if k < binary_sides
            else mean + shared + (1 + group / 2) * rng.normal(size=n)
            for k in range(2)
        )
        return {"x": x, "y": y, "z": z, "group": pd.Categorical(group)}

    return draw


def crowded(rng, n, effect):
    """Three categories and a number are given, and the slope differs in 4 of their 64 strata."""
    groups, (z, a, b) = rng.integers(4, size=(3, n)), rng.normal(size=(3, n))
    mean = groups[0] * groups[1] / 2 + 2 * z * (groups[0] == 1) * (groups[2] == 1)
    given = {f"group{k}": pd.Categorical(group) for k, group in enumerate(groups)}
    return {"x": mean + a, "y": mean + b + effect * a, "z": z, **given}


def graded(rng, n, effect):
    z, a, b = rng.normal(size=(3, n))
    x, y = (pd.Categorical(np.digitize(z + e, [-1, 0, 1])) for e in (a, b + effect * a))
    return {"x": x, "y": y, "z": z}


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
    "square": noisy(lambda z: z[0] ** 2),
    "sine and product": noisy(lambda z: np.sin(2 * z[0]) + z[0] * z[1], given=2),
    "step": noisy(lambda z: 3.0 * (z[0] > 0.3)),
    "sin(2·z₁·z₂)": noisy(lambda z: np.sin(2 * z[0] * z[1]), given=2),
    "z₁·z₂·z₃": noisy(lambda z: z.prod(0), given=3),
    "tanh of a sum of five": noisy(lambda z: 2 * np.tanh(z.sum(0)), given=5),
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
}


def draw_claim(scenario, rng, size, effect):
    data = pd.DataFrame(scenario(rng, size, effect))
    return data, indep.Claim("x", "y", list(data.columns[2:]))


def simulated(title, scenarios, runs, categorical):
    def rows():
        for name, scenario in scenarios.items():
            for size, count in runs.items():
                rng, true, false = np.random.default_rng(size), Rates(), Rates()
                for run in track(range(count), name):
                    tests = [(true, 0), (false, 3 / size**0.5)]
                    for rate, effect in tests[: 1 + (run % 5 == 0)]:
                        data, claim = draw_claim(scenario, rng, size, effect)
                        rate.test(data, [claim], categorical)
                yield name, size, count, *true.levels(), *false.powers()

    header = ["Data", "Rows", "True claims", *(f"Rejected: {tool}" for tool in TOOLS)]
    table(title, header + [f"Power: {tool}" for tool in TOOLS], rows())


def sparse(scale):
    simulated("Sparse strata", SPARSE, {200: round(1000 * scale)}, categorical=True)


def continuous(scale):
    runs = {200: round(1000 * scale), 2000: round(400 * scale)}
    simulated("Continuous and mixed data", CONTINUOUS, runs, categorical=False)


def gaussian(name):
    return indep.random_model(network(name).graph, seed=0, kind="gaussian")


def audits(scale):
    """Whole audits; then, beside the peers, 100 claims with Holm's correction for all alike."""
    cases = [(name, network, size, 200) for name in NETWORKS[:3] for size in SIZES]
    cases += [(name, network, size, 60) for name in NETWORKS[3:6] for size in SIZES]
    cases += [("andes", network, 2000, 5), ("sachs", gaussian, 500, 100)]

    def rows():
        total = Counter()
        for name, load, size, runs in cases:
            model, runs = load(name), max(round(runs * scale), 1)
            failed = sum(
                indep.audit(model, model.sample(size, seed=seed)).holds is False
                for seed in track(range(runs), f"{name} {size}")
            )
            total.update(runs=runs, failed=failed)
            claims = len(list(indep.independences(model, "minimal")))
            label = name + ", Gaussian" * (load is gaussian)
            yield label, size, claims, runs, percent(failed, runs)
        yield "**pooled**", "", "", total["runs"], percent(total["failed"], total["runs"])

    table("Audits of true graphs", ["Network", "Rows", "Claims", "Audits", "Failed"], rows())

    def beside_peers():
        for name in ("child", "insurance", "alarm"):
            model, rng, failed = network(name), np.random.default_rng(2), Counter()
            listed, runs = list(indep.independences(model, "minimal")), round(60 * scale)
            for seed in track(range(runs), name):
                data = model.sample(500, seed=seed)
                claims = [claim for claim in some(listed, 100, rng) if fits_peers(claim, data)]
                failed["indep"] += indep.check(data, claims).holds is False
                for tool, found in peers(data, claims, categorical=True).items():
                    adjusted = holm([p for p in found if not np.isnan(p)])
                    failed[tool] += min(adjusted) <= ALPHA
            yield name, runs, *(percent(failed[tool], runs) for tool in TOOLS)

    title = "100 true claims on 500 rows, with Holm's correction: any rejected"
    table(title, ["Network", "Samples", *TOOLS], beside_peers())


def suggestions(scale):
    """An edge is clearly detectable if its own effect is at least 0.2, in a sample of 100,000."""

    def rows():
        total = Counter()
        cases = [(name, network) for name in NETWORKS[:6]] + [("sachs", gaussian)]
        for name, load in cases:
            model, rng, counts = load(name), np.random.default_rng(3), Counter()
            graph = model.graph
            test = "correlation" if load is gaussian else "chi2"
            large = indep.check(model.sample(100_000, seed=10**6), edge_claims(graph), test=test)
            clear = [
                edge
                for edge, verdict in zip(graph.edges, large.verdicts, strict=True)
                if verdict.effect and abs(verdict.effect.size) >= 0.2
            ]
            for seed in track(range(round(40 * scale)), name):
                (edge,) = some(clear, 1, rng)
                lacking = graph.with_edges(e for e in graph.edges if e != edge)
                found = indep.audit(lacking, model.sample(2000, seed=seed)).suggestions
                first = bool(found) and set(found[0][::2]) == set(edge[::2])
                counts.update(runs=1, failed=bool(found), first=first)
            total += counts
            yield row(name + ", Gaussian" * (load is gaussian), counts)
        yield row("**pooled**", total)

    def row(name, counts):
        return (
            name,
            counts["runs"],
            *(percent(counts[k], counts["runs"]) for k in ("failed", "first")),
        )

    header = ["Network", "Runs", "Audit fails", "That pair is the first suggestion"]
    table("One edge removed, 2,000 rows", header, rows())


def bounds(scale):
    """How often an effect of just the tolerance, 0.1, is called consistent."""

    def binary(count):
        def draw(rng, n, effect):
            x, y = rng.integers(2, size=(2, n))
            z = pd.Categorical(rng.integers(count, size=n))
            return {"x": x, "y": np.where(rng.random(n) < effect, x, y), "z": z}

        return draw

    scenarios = {f"binary, {count} strata": binary(count) for count in (2, 20, 1000)}
    scenarios |= {name: CONTINUOUS[name] for name in ("linear", "unequal variances")}

    def rows():
        for name, scenario in scenarios.items():
            rng, runs = np.random.default_rng(4), round(300 * scale)
            for size in (500, 5000):
                below = [
                    [indep.check(*draw_claim(scenario, rng, size, effect)) for _ in range(runs)]
                    for effect in (0.1, 0)
                ]
                bounded = sum(v.effect.bound < 0.1 and not v.caveat for v in below[0])
                passed = sum(v.status == "consistent" for v in below[1])
                yield name, size, percent(bounded, runs), percent(passed, runs)

    header = ["Data", "Rows", "Effect 0.1: bounded below 0.1", "No effect: consistent"]
    table("Bounds on the effect", header, rows())


PARTS = {p.__name__: p for p in (networks, sparse, continuous, audits, suggestions, bounds)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="a tenth of the runs")
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of runs")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()!r}")
    warnings.filterwarnings("ignore", module="pgmpy|causallearn")
    for name in args.parts or PARTS:
        PARTS[name](args.scale * (0.1 if args.quick else 1))


if __name__ == "__main__":
    main()
