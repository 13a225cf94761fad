"""Adjustment, instruments and front-door sets. ciflypy is handed numbers and parsed tables."""

import json
import shutil
import subprocess
from functools import partial
from itertools import islice
from statistics import mean

import ciflypy
import networkx as nx

import indep
from benchmarks.graphs import cases, other_cases
from benchmarks.harness import Race, job, race, timed
from benchmarks.queries import ANCESTORS, CONNECTED, Cifly, race_new, ruletable, stopped_after

reach = ciflypy.reach


def table(sets, start, *rules):
    header = f"EDGES --> <--\nSETS {sets}\nSTART {start}\nOUTPUT ...\n"
    return ciflypy.Ruletable(header + "\n".join(rules), table_as_string=True)


# C is the causal nodes, and E the exposure. The arrows from E to C are skipped.
SKIP = "(current not in E or next not in C) and (current not in C or next not in E)"
DESCENDANTS = table("X", "--> AT X", "... | --> | true")
DESCENDANTS_WITHIN = table("X, A", "--> AT X", "... | --> | next in A")
DESCENDANTS_BEFORE = table("X, Z", "--> AT X", "... | --> | next not in Z")
PARENTS = ruletable("X", "... | <-- | current in X")
ANCESTORS_SKIPPING = ruletable("X, E, C", f"... | <-- | {SKIP}")
CONNECTED_SKIPPING = ruletable(
    "X, Z, E, C", "--> | <-- | current in Z", f"... | ... | current not in Z and {SKIP}"
)
CLOSURE = ruletable(
    "X, Z, A, E, C",
    f"--> | <-- | next in A and {SKIP}",
    f"... | ... | next in A and current not in Z and {SKIP}",
)
BACK_DOOR = ruletable(
    "X", "<-- | <-- | next not in X", "... | --> | current not in X and next not in X"
)
OPEN_TO_Y = ruletable(
    "X, A, Z, E",
    "... | --> | current not in E",
    "<-- | <-- | current not in E and next not in Z",
    "--> | <-- | current in A and current not in E and next not in Z",
)


class Peer(Cifly):
    def causal(self, x, y):
        above = reach(self.graph, {"X": y}, ANCESTORS)
        causal = reach(self.graph, {"X": x, "A": above}, DESCENDANTS_WITHIN)
        causal.remove(x)
        return above, causal

    def adjusts(self, x, y, given):
        _, causal = self.causal(x, y)
        if not set(given).isdisjoint(reach(self.graph, {"X": causal}, DESCENDANTS)):
            return False
        sets = {"X": x, "Z": given, "E": x, "C": causal}
        return y not in reach(self.graph, sets, CONNECTED_SKIPPING)

    def minimal(self, x, y):
        above, causal = self.causal(x, y)
        allowed, sets = set(above).difference(causal, [x]), {"A": above, "E": x, "C": causal}
        for end in (x, y):
            allowed.intersection_update(
                reach(self.graph, {"X": end, "Z": list(allowed), **sets}, CLOSURE)
            )
        return allowed

    def optimal(self, x, y):
        _, causal = self.causal(x, y)
        return set(reach(self.graph, {"X": causal}, PARENTS)).difference(causal, [x])

    def instruments(self, x, y, size):
        """For each node that is not forbidden, the separator nearest to y."""
        _, causal = self.causal(x, y)
        allowed = set(range(size)).difference(reach(self.graph, {"X": causal}, DESCENDANTS), [x])
        skip = {"E": x, "C": causal}
        for z in allowed:
            near = reach(self.graph, {"X": [y, z], **skip}, ANCESTORS_SKIPPING)
            fence = allowed.intersection(near) - {z}
            found = reach(self.graph, {"X": y, "Z": list(fence), "A": near, **skip}, CLOSURE)
            given = list(fence.intersection(found))
            if z not in found and z in reach(self.graph, {"X": x, "Z": given}, CONNECTED):
                yield z

    def front_door(self, x, y, size):
        """The largest set, which is less work than a minimal one."""
        found = set(range(size)).difference(reach(self.graph, {"X": x}, BACK_DOOR), [x, y])
        sets = {"X": y, "A": reach(self.graph, {"X": y}, ANCESTORS), "Z": list(found), "E": x}
        found.difference_update(reach(self.graph, sets, OPEN_TO_Y))
        below = reach(self.graph, {"X": x, "Z": list(found)}, DESCENDANTS_BEFORE)
        return None if y in below else found


def questions(case, small, large):
    asks = list(case.effects(large if case.large else small))
    return asks, case.numbered(asks), Peer(case)


def race_adjusts(case):
    asks, numbered, peer = questions(case, 300, 30)
    return race_new(
        case,
        lambda graph: [indep.adjusts(graph, x, y, given=z) for x, y, z in asks],
        {"ciflypy": lambda: [peer.adjusts(*ask) for ask in numbered]},
        units=len(asks),
    )


def race_set(optimal, case):
    asks, numbered, peer = questions(case, 300, 30)
    find = peer.optimal if optimal else peer.minimal
    return race_new(
        case,
        lambda graph: [indep.adjustment_set(graph, x, y, optimal=optimal) for x, y, _ in asks],
        {"ciflypy": lambda: [find(x, y) for x, y, _ in numbered]},
        units=len(asks),
        same=lambda ours, theirs: ours == list(map(case.named, theirs)),
    )


def race_front_door(case):
    (asks, numbered, peer), size = questions(case, 300, 10), len(case.number)
    return race_new(
        case,
        lambda graph: [indep.front_door(graph, x, y) for x, y, _ in asks],
        {"ciflypy": lambda: [peer.front_door(x, y, size) for x, y, _ in numbered]},
        units=len(asks),
        same=lambda ours, theirs: all(
            a is b is None or (None not in (a, b) and a <= case.named(b))
            for a, b in zip(ours, theirs, strict=True)
        ),
    )


def race_instruments(case):
    (asks, numbered, peer), size = questions(case, 20, 2), len(case.number)
    return race_new(
        case,
        lambda graph: [{z for z, _ in indep.instruments(graph, x, y)} for x, y, _ in asks],
        {"ciflypy": lambda: [set(peer.instruments(x, y, size)) for x, y, _ in numbered]},
        units=len(asks),
        same=lambda ours, theirs: ours == list(map(case.named, theirs)),
    )


def race_smallest(case):
    from optimaladj.CausalGraph import CausalGraph

    graph, asks = case.graph, list(case.effects(5))

    def ours():
        return [indep.adjustment_set(graph, x, y, smallest=True) for x, y, _ in asks]

    answers = ours()
    our_time, their_times, stops = min(timed(ours)[0] for _ in range(5)), [], 0
    for (x, y, _), answer in zip(asks, answers, strict=True):
        peer = CausalGraph()  # anew, since a run that is stopped leaves it changed
        peer.add_edges_from(case.networkx.edges)

        def work(x=x, y=y, answer=answer, peer=peer):
            assert len(peer.optimal_minimum_adj_set(x, y, [], list(peer))) == len(answer)

        try:
            seconds, stopped = timed(partial(stopped_after, 3, work))
        except nx.NetworkXError:  # it fails where two causal paths start with one arrow
            continue
        their_times.append(seconds)
        stops += stopped
    note = f"(of {len(asks)}, {stops} stopped at 3 s and {len(asks) - len(their_times)} failed)"
    return Race(case.name, our_time / len(asks), {"optimaladj": mean(their_times)}, None, note)


DAGITTY = """
const fs = require("fs"), [text, asks] = JSON.parse(fs.readFileSync(0, "utf8"));
const D = new Function(fs.readFileSync(process.argv[1], "utf8") + ";return DAGitty")();
const g = D.GraphParser.parseGuess(text);
const run = () => asks.map(([x, y]) => {
  g.removeAllSources(); g.removeAllTargets(); g.addSource(x); g.addTarget(y);
  return D.GraphAnalyzer.listMsasTotalEffect(g, [], [], 100).map(set => set.map(v => v.id));
});
let best = Infinity, answers;
for (let turn = 0, spent = 0; turn < 20 && spent < 2; turn++) {
  const start = performance.now();
  answers = run();
  const seconds = (performance.now() - start) / 1000;
  best = Math.min(best, seconds); spent += seconds;
}
console.log(JSON.stringify([best, answers]));
"""


def race_listing(script, case):
    graph, asks = case.graph, list(case.effects(3 if case.large else 20))
    text = "dag {" + "\n".join(f'"{u}" -> "{v}"' for u, _, v in graph.edges) + "}"
    command = ["node", "--stack-size=5000", "-e", DAGITTY, script]
    seconds, answers = json.loads(
        subprocess.check_output(command, input=json.dumps([text, asks]), text=True)
    )

    def ours():
        return [list(islice(indep.adjustment_sets(graph, x, y), 100)) for x, y, _ in asks]

    for mine, theirs in zip(ours(), answers, strict=True):  # they may stop at different hundreds
        assert set(mine) == set(map(frozenset, theirs)) or len(mine) == 100 <= len(theirs)
    own = race(case.name, ours, {}, units=len(asks))
    return Race(case.name, own.ours, {"dagitty": seconds / len(asks)}, own.memory)


def every_case():
    yield from cases()
    yield from other_cases()


def up_to(size, *names):
    """The cases that a slow peer finishes."""
    return (c for c in every_case() if len(c.number) <= size or c.name in names)


job("adjusts", 3)(lambda: map(race_adjusts, every_case()))
job("adjustment_set", 3)(lambda: map(partial(race_set, False), every_case()))
job("optimal", 2)(lambda: map(partial(race_set, True), every_case()))
job("front_door", 2)(lambda: map(race_front_door, every_case()))
job("instruments", 2)(lambda: map(race_instruments, up_to(2000, "shallow 10⁴")))
job("smallest", 100)(lambda: map(race_smallest, cases(large=False)))


@job("adjustment_sets", 5)
def listing():
    """The first 100, beside the JavaScript that dagitty's R package holds, run by node."""
    if not shutil.which("Rscript") or not shutil.which("node"):
        raise SystemExit("adjustment_sets needs node, and Rscript with the package dagitty")
    where = 'cat(system.file("js", "dagitty-alg.js", package="dagitty"))'
    script = subprocess.check_output(["Rscript", "-e", where], text=True)
    return map(partial(race_listing, script), up_to(2000, "shallow 10⁴"))
