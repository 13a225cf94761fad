"""The parts of the benchmark. Each prints a table, from its usual number of runs times `scale`."""

from collections import Counter, defaultdict
from functools import cache, partial
from itertools import product, starmap
from math import ceil
from time import process_time

import numpy as np

import indep
from benchmarks.calibration.rates import ALPHA, TOOLS, Rates, fits_peers, percent
from benchmarks.calibration.real import HELD_OUT, TUNING, real_claims
from benchmarks.calibration.scenarios import (
    BOUNDED,
    CONTINUOUS,
    SPARSE,
    UNSEEN,
    animals,
    draw_claim,
    draw_claims,
    survey,
)
from benchmarks.harness import network_path, peak_memory
from indep.core.progress import track

NETWORKS = ("asia", "sachs", "child", "insurance", "alarm", "hepar2", "andes", "link", "munin")
SIZES = (200, 2000, 20_000)
_TWO_TESTS = ("Rejected", "Power", "Rejected: partial correlation", "Power: partial correlation")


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


def networks(scale):
    """Each sample tests up to 50 of the testable implications, and up to 15 edges."""

    def rows():
        pooled = defaultdict(lambda: (Rates(), Rates()))
        for name in NETWORKS:
            model, rng = network(name), np.random.default_rng(1)
            lists = list(indep.independences(model, "minimal")), edge_claims(model.graph)
            runs = 500 / min(len(lists[0]), 50)
            for size in SIZES:
                rates = Rates(), Rates()
                for seed in track(range(round(runs * scale)), f"{name} {size}"):
                    data = model.sample(size, seed=seed)
                    for rate, claims, count in zip(rates, lists, (50, 15), strict=True):
                        chosen = [c for c in some(claims, count, rng) if fits_peers(c, data)]
                        rate.test(data, chosen)
                for total, rate in zip(pooled[size] + pooled["all"], rates * 2, strict=True):
                    total.counts += rate.counts
                yield row(name, size, *rates)
        yield from (row("**pooled**", size, *pooled[size]) for size in (*SIZES, "all"))

    def row(name, size, true, false):
        level = true.counts["claims"], true.untestable(), *true.levels()
        return name, size, *level, *false.powers()

    header = ["Network", "Rows", "True claims", "Untestable", *(f"Rejected: {t}" for t in TOOLS)]
    table("Networks", header + [f"Power: {tool}" for tool in TOOLS], rows())


def sparse(scale):
    def rows():
        for name, scenario in SPARSE.items():
            rng, true, false = np.random.default_rng(200), Rates(), Rates()
            for rate, effect, count in ((true, 0, 1000), (false, 3 / 200**0.5, 250)):
                for _ in track(range(round(count * scale)), name):
                    data, claim = draw_claim(scenario, rng, 200, effect)
                    rate.test(data, [claim])
            yield name, *true.levels(), *false.powers()

    header = ["Data", *(f"{rate}: {tool}" for rate in ("Rejected", "Power") for tool in TOOLS)]
    table("Sparse strata, on 200 rows", header, rows())


def rejections(data, claims):
    """By the default test and by partial correlation, which takes categories as their codes."""
    codes = data.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    reports = indep.check(data, claims), indep.check(codes, claims, test="correlation")
    return np.array(
        [[v.p_value is not None and v.p_value <= ALPHA for v in r.verdicts] for r in reports]
    ).T


def shares(true, false):
    """From rejections by claim and test: the level and the power of each test."""
    return [percent(each[:, test].sum(), len(each)) for test in (0, 1) for each in (true, false)]


def real(scale):
    """Each data set has 150 true and 150 false claims: a third each with 1, 3 and 6 given."""

    def rows():
        for half, names in (("tuned on", TUNING), ("held out", HELD_OUT)):
            pooled = []
            for name in names:
                found = [
                    [rejections(data, [indep.Claim("x", "y", list(data)[2:])])[0] for data in pair]
                    for pair in track(real_claims(name, round(25 * scale)), name)
                ]
                pooled += found
                yield name, len(found), *shares(*np.swapaxes(found, 0, 1))
            yield f"**{half}**", len(pooled), *shares(*np.swapaxes(pooled, 0, 1))

    table("Real covariates", ["Data", "Claims of each kind", *_TWO_TESTS], rows())


def simulated(scenario, size, designs):
    """Rejections of true and of false claims: 40 and 12 for each draw of the given columns."""
    rng, effects = np.random.default_rng(size), np.repeat([0, 3 / size**0.5], [40, 12])
    found = np.array(
        [rejections(*draw_claims(scenario, rng, size, effects)) for _ in range(designs)]
    )
    return np.concatenate(found[:, effects == 0]), np.concatenate(found[:, effects > 0])


def linear(scale):
    """The price in power of allowing for curvature, where there is none."""

    def rows():
        for name, size in product(list(CONTINUOUS)[:3], (200, 2000)):
            rng, effects = np.random.default_rng(size), [3 / size**0.5] * 100
            samples = (
                draw_claims(CONTINUOUS[name], rng, size, effects) for _ in range(ceil(5 * scale))
            )
            found = np.concatenate(list(starmap(rejections, samples)))
            yield name, size, *(percent(count, len(found)) for count in found.sum(axis=0))

    table("Power on linear data", ["Data", "Rows", "Default", "Partial correlation"], rows())


def surfaces(scale):
    sizes, levels = (200, 600, 2000), []

    def rows(scenarios):
        for name, scenario in track(scenarios.items(), "surfaces", len(scenarios)):
            found = [simulated(scenario, size, ceil(5 * scale)) for size in sizes]
            levels.extend(true[:, 0].mean() for true, _ in found)
            yield name, *map(" / ".join, zip(*starmap(shares, found), strict=True))

    for title, scenarios in (("Invented surfaces", CONTINUOUS), ("Held out", UNSEEN)):
        table(f"{title}, on 200 / 600 / 2,000 rows", ["Data", *_TWO_TESTS], rows(scenarios))
    kept = sum(level <= 0.1 for level in levels)
    print(f"\nAt most 10% in {kept} of {len(levels)} cases; the median is {np.median(levels):.1%}.")


def designs(scale):
    """Rows that are not independent draws of equal weight, with and without saying so."""
    cases = [
        ("50 animals, 12 weighings each", animals, (), {"cluster": "animal"}, 1.2),
        ("the same, given each one's start", animals, "z", {"cluster": "animal"}, 1.2),
        ("a survey of 600", survey, "z", {"sampling_weights": "weight"}, 0.15),
    ]

    def rows():
        for name, scenario, given, options, size in cases:
            rng, runs, counts = np.random.default_rng(6), round(500 * scale), Counter()
            for _ in track(range(runs), name):
                true, false = (scenario(rng, rng, 600, effect) for effect in (0, size))
                for k, (data, said) in enumerate([(true, {}), (true, options), (false, options)]):
                    counts[k] += (
                        indep.check(data, indep.Claim("x", "y", given), **said).holds is False
                    )
            yield name, *(percent(counts[k], runs) for k in range(3))

    table("Clusters and weights", ["Data", "Rejected: without", "Rejected: with", "Power"], rows())


def gaussian(name):
    return indep.random_model(network(name).graph, seed=0, kind="gaussian")


def audits(scale):
    cases = [(name, network, size, 100) for name in NETWORKS[:3] for size in SIZES]
    cases += [(name, network, size, 40) for name in NETWORKS[3:5] for size in SIZES]
    cases += [("sachs", gaussian, 500, 100)]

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
            for seed in track(range(round(20 * scale)), name):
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

    def rows():
        for name, scenario in BOUNDED.items():
            rng, runs = np.random.default_rng(4), round(200 * scale)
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


def costs(scale):
    """CPU time, and the peak of allocations beside the data, for one contradicted claim."""
    scenarios = {"categorical": BOUNDED["binary, 1,000 strata"]}
    scenarios |= {name: CONTINUOUS[name] for name in ("linear, five given", "mixed: two numbers")}
    sizes = [round(size * scale) for size in (10**4, 10**6)]

    def cost(scenario, size):
        work = partial(indep.check, *draw_claim(scenario, np.random.default_rng(5), size, 0.2))
        memory, start = peak_memory(work), process_time()
        work()
        return f"{process_time() - start:.3f} s, {memory / 2**20:.1f} MiB"

    rows = ((name, *(cost(each, size) for size in sizes)) for name, each in scenarios.items())
    table("Time and memory", ["Data", *(f"{size:,} rows" for size in sizes)], rows)


PARTS = {
    part.__name__: part
    for part in (
        real,
        linear,
        surfaces,
        designs,
        networks,
        sparse,
        audits,
        suggestions,
        bounds,
        costs,
    )
}
