"""Questions to a graph. ciflypy and pyAgrum are handed node numbers; indep looks up names."""

import gc
import operator
import signal
import time
from collections import deque
from functools import partial
from itertools import islice

import ciflypy
import networkx as nx

import indep
from benchmarks.graphs import cases, other_cases
from benchmarks.harness import Race, job, peak_memory, race, timed


def ruletable(sets, *rules):
    header = f"EDGES --> <--\nSETS {sets}\nSTART <-- AT X\nOUTPUT ...\n"
    return ciflypy.Ruletable(header + "\n".join(rules), table_as_string=True)


CONNECTED = ruletable("X, Z", "--> | <-- | current in Z", "... | ... | current not in Z")
ANCESTORS = ruletable("X", "... | <-- | true")
WITHIN = ruletable("X, Z, A", "--> | <-- | next in A", "... | ... | next in A and current not in Z")


class Cifly:
    def __init__(self, case):
        self.graph = ciflypy.Graph({"-->": case.arcs}, CONNECTED)

    def separated_among_ancestors(self, x, y, given):
        near = ciflypy.reach(self.graph, {"X": [x, y, *given]}, ANCESTORS)
        return y not in ciflypy.reach(self.graph, {"X": x, "Z": given, "A": near}, WITHIN)

    def separator(self, x, y):
        near = ciflypy.reach(self.graph, {"X": [x, y]}, ANCESTORS)
        fence = [node for node in near if node != x and node != y]
        reached = ciflypy.reach(self.graph, {"X": x, "Z": fence, "A": near}, WITHIN)
        if y in reached:
            return None
        fence = set(reached) - {x}
        reached = ciflypy.reach(self.graph, {"X": y, "Z": list(fence), "A": near}, WITHIN)
        return fence.intersection(reached)


def race_new(case, ask, peers, *, units=1, same=operator.eq):
    """Like `race`, but each of our turns asks graphs that have never been asked before."""
    answer = ask(case.graph)
    assert all(same(answer, work()) for work in peers.values()), (
        f"the peers disagree on {case.name}"
    )
    copies = max(1, 1000 // len(case.graph.nodes) // units)
    ours, theirs = [], {name: [] for name in peers}
    for _ in range(3 if case.large else 7):
        graphs = [indep.Graph(case.graph) for _ in range(copies)]
        gc.freeze()
        start = time.perf_counter()
        for graph in graphs:
            ask(graph)
        ours.append((time.perf_counter() - start) / copies)
        for name, seconds in theirs.items():
            if sum(seconds) < 0.3:
                seconds.append(timed(peers[name])[0])
    best = {name: min(seconds) / units for name, seconds in theirs.items()}
    return Race(case.name, min(ours) / units, best, peak_memory(lambda: ask(case.graph)))


def race_separated(case):
    cifly = Cifly(case)
    asks = case.questions(100 if case.large else 500)
    numbered = case.numbered(asks)
    peers = {
        "ciflypy": lambda: [
            y not in ciflypy.reach(cifly.graph, {"X": x, "Z": z}, CONNECTED) for x, y, z in numbered
        ],
        "ciflypy, ancestors": lambda: [cifly.separated_among_ancestors(*ask) for ask in numbered],
    }
    if not case.large:  # where the others take minutes
        agrum, pgmpy, plain = case.pyagrum, case.pgmpy, case.networkx
        peers["pyAgrum"] = lambda: [agrum.dSeparation(x, y, z) for x, y, z in numbered]
        peers["pgmpy"] = lambda: [not pgmpy.is_dconnected(x, y, z) for x, y, z in asks]
        peers["networkx"] = lambda: [nx.is_d_separator(plain, x, y, set(z)) for x, y, z in asks]

    def ours(graph):
        return [indep.separated(graph, x, y, given=z) for x, y, z in asks]

    return race_new(case, ours, peers, units=len(asks))


@job("separated", 20)
def separated():
    return map(race_separated, cases())


@job("separated-elsewhere", 20)
def separated_elsewhere():
    return map(race_separated, other_cases())


def race_blankets(case):
    pgmpy, nodes = case.pgmpy, case.graph.nodes
    return race_new(
        case,
        lambda graph: [indep.markov_blanket(graph, node) for node in nodes],
        {"pgmpy": lambda: [pgmpy.get_markov_blanket(node) for node in nodes]},
        same=lambda ours, theirs: ours == list(map(set, theirs)),
    )


@job("blankets", 3)
def blankets():
    return map(race_blankets, cases())


@job("blankets-elsewhere", 3)
def blankets_elsewhere():
    return map(race_blankets, other_cases())


def race_reachable(case):
    """The answers are compared first. In the race each is dropped, as a user's loop would."""
    graph, cifly = case.graph, Cifly(case)
    asks = case.questions(30 if case.large else 500)
    numbered = case.numbered(asks)
    answers = {
        "indep": lambda: (indep.reachable(graph, x, given=z) for x, _, z in asks),
        "ciflypy": lambda: (
            ciflypy.reach(cifly.graph, {"X": x, "Z": z}, CONNECTED) for x, _, z in numbered
        ),
    }
    if not case.large:
        answers["pgmpy"] = lambda: (case.pgmpy.active_trail_nodes(x, z)[x] for x, _, z in asks)
    for (x, _, z), ours, theirs, *others in zip(
        asks, *(a() for a in answers.values()), strict=True
    ):
        assert all(ours == nodes - {x, *z} for nodes in (case.named(theirs), *others))
    runs = {name: lambda ask=ask: deque(ask(), 0) for name, ask in answers.items()}
    return race(case.name, runs.pop("indep"), runs, units=len(asks))


@job("reachable", 2)
def reachable():
    return map(race_reachable, cases())


def race_separator(case):
    graph, cifly = case.graph, Cifly(case)
    asks = case.questions(50 if case.large else 500)
    numbered = case.numbered(asks)
    return race(
        case.name,
        lambda: [indep.separator(graph, x, y) for x, y, _ in asks],
        {"ciflypy": lambda: [cifly.separator(x, y) for x, y, _ in numbered]},
        units=len(asks),
        same=lambda ours, theirs: ours == [z if z is None else case.named(z) for z in theirs],
    )


@job("separator", 3)
def separator():
    return map(race_separator, cases())


def filtered_paths(dag, skeleton, x, y, given, found):
    found.clear()
    opened = set(given).union(*(nx.ancestors(dag, node) for node in given))
    for path in nx.all_simple_paths(skeleton, x, y):
        if all(
            b in opened if dag.has_edge(a, b) and dag.has_edge(c, b) else b not in given
            for a, b, c in zip(path, path[1:], path[2:], strict=False)
        ):
            found.append(tuple(path))
            if len(found) == 1000:
                return


def stopped_after(seconds, work):
    """Whether `work` had to be stopped."""

    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        work()
    except TimeoutError:
        return True
    finally:
        signal.alarm(0)
    return False


def race_trails(case):
    graph, dag = case.graph, case.networkx
    skeleton = dag.to_undirected()
    connected = (q for q in case.questions(500) if not indep.separated(graph, *q[:2], given=q[2]))
    asks = list(islice(connected, 30 if case.name == "alarm" else 3))

    def ours():
        listings = (indep.active_trails(graph, x, y, given=z) for x, y, z in asks)
        return [[trail.nodes for trail in islice(listing, 1000)] for listing in listings]

    our_time, answers = min(timed(ours) for _ in range(3))
    their_time = stops = 0
    for ask, answer in zip(asks, answers, strict=True):
        found = []
        work = partial(filtered_paths, dag, skeleton, *ask, found)
        seconds, stopped = timed(partial(stopped_after, 5, work))
        their_time, stops = their_time + seconds, stops + stopped
        if len(answer) < 1000:  # the whole list, so the two can be compared
            assert set(found) <= set(answer) and (stopped or len(found) == len(answer))
    note = f"(stopped at 5 s on {stops} of {len(asks)})" * bool(stops)
    peers = {"networkx": their_time / len(asks)}
    return Race(case.name, our_time / len(asks), peers, peak_memory(ours), note)


@job("trails", 50)
def trails():
    """The first 1,000 active trails."""
    return map(race_trails, cases())
