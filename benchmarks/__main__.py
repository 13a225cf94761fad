"""`python -m benchmarks [JOB ...]`: print each job's races and ratio as a Markdown table."""

import sys
from importlib import import_module
from statistics import geometric_mean

from benchmarks.harness import JOBS

AREAS = (
    "queries",
    "structure",
    "adjustment",
    "classes",
    "templates",
    "formats",
    "numeric",
    "data",
    "logic",
    "process",
)


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def times(ratio):
    if ratio < 1:
        return f"{ratio:.2f}×"
    return f"{ratio:.1f}×" if ratio < 100 else f"{ratio:,.0f}×"


def main(wanted):
    for area in AREAS:
        import_module(f"benchmarks.{area}")
    if unknown := set(wanted) - set(JOBS):
        raise SystemExit(f"no such job: {', '.join(unknown)}; the jobs are {', '.join(JOBS)}")
    summary = ["| Job | Target | Geometric mean | Worst input |", "|---|---|---|---|"]
    print("| Job | Input | indep | Fastest peer | Ratio | Our peak memory |\n" + "|---" * 6 + "|")
    for name in wanted or JOBS:
        target, races = JOBS[name]
        ratios = {}
        for race in races():
            ratios[race.case] = race.ratio
            peer = f"{race.fastest} {duration(race.peers[race.fastest])} {race.note}".strip()
            memory = "" if race.memory is None else f"{race.memory / 2**20:.2f} MiB"
            cells = (name, race.case, duration(race.ours), peer, times(race.ratio), memory)
            print(f"| {' | '.join(cells)} |", flush=True)
        mean, worst = geometric_mean(ratios.values()), min(ratios, key=ratios.get)
        result = f"{times(mean)} (missed)" if mean < target else times(mean)
        summary.append(f"| {name} | {target:.3g}× | {result} | {times(ratios[worst])}, {worst} |")
    print("", *summary, sep="\n")


main(sys.argv[1:])
