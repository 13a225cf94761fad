"""The parts of the benchmark. Each prints a table, from its usual number of runs times `scale`."""

from collections import Counter, defaultdict
from functools import cache, partial
from time import process_time

import numpy as np

import indep
from benchmarks.calibration.rates import ALPHA, TOOLS, Rates, fits_peers, peers, percent
from benchmarks.calibration.scenarios import BOUNDED, CONTINUOUS, HELD_OUT, SPARSE, draw_claim
from benchmarks.harness import network_path, peak_memory
from indep.core.progress import track
from indep.data.corrections import adjusted as holm

NETWORKS = ("asia", "sachs", "child", "insurance", "alarm", "hepar2", "andes", "link", "munin")
SIZES = (200, 2000, 20_000)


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


def simulated(title, scenarios, runs, categorical):
    """`runs` has the number of true claims for each size. A fourth as many are false."""

    def measure(name, size):
        rng, true, false = np.random.default_rng(size), Rates(), Rates()
        for rate, effect, count in ((true, 0, runs[size]), (false, 3 / size**0.5, runs[size] // 4)):
            for _ in track(range(count), name):
                data, claim = draw_claim(scenarios[name], rng, size, effect)
                rate.test(data, [claim], categorical)
        return *true.levels(), *false.powers()

    def rows():
        for name in scenarios:
            yield name, *map(" / ".join, zip(*(measure(name, size) for size in runs), strict=True))

    header = ["Data", *(f"{rate}: {tool}" for rate in ("Rejected", "Power") for tool in TOOLS)]
    table(f"{title}, on {' / '.join(f'{size:,}' for size in runs)} rows", header, rows())


def sparse(scale):
    simulated("Sparse strata", SPARSE, {200: round(1000 * scale)}, categorical=True)


def continuous(scale):
    runs = {200: round(1000 * scale), 600: round(400 * scale), 2000: round(400 * scale)}
    simulated("Continuous and mixed data", CONTINUOUS, runs, categorical=False)
    simulated("Surfaces that the test was not tuned on", HELD_OUT, runs, categorical=False)


def gaussian(name):
    return indep.random_model(network(name).graph, seed=0, kind="gaussian")


def audits(scale):
    """Whole audits; then, beside the peers, 100 claims with Holm's correction for all alike."""
    cases = [(name, network, size, 200) for name in NETWORKS[:3] for size in SIZES]
    cases += [(name, network, size, 60) for name in NETWORKS[3:6] for size in SIZES]
    cases += [("andes", network, 2000, 60), ("sachs", gaussian, 500, 100)]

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

    def rows():
        for name, scenario in BOUNDED.items():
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


def costs(scale):
    """CPU time, and the peak of allocations beside the data, for one contradicted claim."""
    scenarios = {"categorical": BOUNDED["binary, 1,000 strata"]}
    scenarios |= {name: CONTINUOUS[name] for name in ("linear, five given", "mixed: two numbers")}
    sizes = [round(size * scale) for size in (10**4, 10**5, 10**6)]

    def cost(scenario, size):
        work = partial(indep.check, *draw_claim(scenario, np.random.default_rng(5), size, 0.2))
        memory, start = peak_memory(work), process_time()
        work()
        return f"{process_time() - start:.3f} s, {memory / 2**20:.1f} MiB"

    rows = ((name, *(cost(each, size) for size in sizes)) for name, each in scenarios.items())
    table("Time and memory", ["Data", *(f"{size:,} rows" for size in sizes)], rows)


PARTS = {p.__name__: p for p in (networks, sparse, continuous, audits, suggestions, bounds, costs)}
