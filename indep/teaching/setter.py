"""Choosing the problems of a sheet: none twice, yes as often as no, and every trap."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from typing import TypeVar

from indep.core.graph import Graph
from indep.errors import IndepError
from indep.structure.blankets import explain_blanket
from indep.structure.blocking import FEW_TRAILS
from indep.structure.classes import equivalent_dags
from indep.structure.equivalence import equivalent
from indep.structure.moral import explain_moralization
from indep.teaching import problems
from indep.teaching.levels import Level
from indep.teaching.problems import TOPICS, Problem, Topic
from indep.teaching.random_dags import random_dag
from indep.teaching.traps import Candidate, candidates

T = TypeVar("T")

TRIES = 60
MOST_TO_DRAW = 10  # nodes, by hand
# Half of a full sheet is on separation.
ROUND: tuple[Topic, ...] = (
    "separation", "trails", "separation", "blanket", "separation", "moralization",
    "separation", "equivalence", "separation", "parameters", "separation", "equivalence",
)  # fmt: skip


def topics_of(graph: Graph) -> list[Topic]:
    """The topics in which a question about this graph has one right answer."""
    plain = graph.kind != "admg" and not graph.latent
    directed = graph.kind not in ("undirected", "admg")
    fits = {
        "trails": not graph.partly_directed,
        "moralization": directed,
        "equivalence": directed and plain,
        "parameters": plain,
    }
    return [topic for topic in TOPICS if fits.get(topic, True)]


def _miss(value: int, aim: range) -> int:
    return max(aim.start - value, value - aim[-1], 0)


class Setter:
    """Sets the problems of one sheet, a graph at a time. It remembers what it has asked."""

    def __init__(self, level: Level, topics: Sequence[Topic], random: Random):
        self.level, self.random = level, random
        self._round = [topic for topic in ROUND if topic in topics]
        self._topics = cycle(self._round)
        self._lead: Counter[Topic] = Counter()  # of yes over no
        self._traps: Counter[str | None] = Counter()
        self._graphs: set[Graph] = set()
        # What belongs to the graph at hand.
        self._graph = Graph()
        self._pool: list[Candidate] = []
        self._asked: Counter[Hashable] = Counter()

    def _take_up(self, graph: Graph) -> None:
        self._graph, self._pool = graph, candidates(graph, self.level, self.random)

    def _take_up_random_graph(self) -> None:
        """A new one, in which every trap of the level can be set."""
        while True:
            graph = random_dag(self.level.nodes, self.level.edges, self.random)
            if graph in self._graphs or not explain_moralization(graph).added:
                continue
            self._take_up(graph)
            if {c.trap for c in self._pool if not self._misfit(c)}.issuperset(self.level.traps):
                self._graphs.add(graph)
                return

    def problems(self, graph: Graph | None, count: int) -> list[Problem]:
        """This many problems about the graph or a random one, or all that it has, by topic."""
        if graph is None:
            self._take_up_random_graph()
        else:
            self._take_up(graph)
        self._asked.clear()
        found: list[Problem] = []
        failures = 0
        while len(found) < count and failures < len(self._round):
            problem = getattr(self, f"_{next(self._topics)}")()
            failures = 0 if problem else failures + 1
            found += filter(None, [problem])
        self.random.shuffle(found)  # or else yes and no would alternate
        return sorted(found, key=lambda problem: TOPICS.index(problem.topic))

    def _take(
        self, topic: Topic, options: Iterable[T], cost: Callable[[T], tuple[int, ...]]
    ) -> T | None:
        """The best option that has not been asked; of equals, the first."""
        best = min((o for o in options if not self._asked[topic, o]), key=cost, default=None)
        self._asked[topic, best] += 1
        return best

    def _balanced(self, topic: Topic, make: Callable[[bool], Problem | None]) -> Problem | None:
        """A problem whose answer keeps the sheet's yeses within one of its noes."""
        steps = [step for step in self.random.sample((1, -1), 2) if step * self._lead.total() <= 0]
        for step in sorted(steps, key=lambda step: step * self._lead[topic]):
            if problem := make(step > 0):
                self._lead[topic] += step
                return problem
        return None

    def _misfit(self, candidate: Candidate) -> int:
        given = len(candidate.verdict.claim.given)
        return _miss(given, self.level.given) + _miss(candidate.length, self.level.length)

    def _claim(
        self, options: Iterable[Candidate], cost: Callable[[Candidate], tuple[int, ...]]
    ) -> Candidate | None:
        """A claim leaves the pool, so that no problem gives away the answer to another."""
        best = min(options, key=cost, default=None)
        if best is not None:
            self._pool.remove(best)
            self._asked[best.pair] += 1
        return best

    def _spare(self) -> list[Candidate]:
        """The pool, less one claim for each trap that has yet to be set."""
        if "separation" not in self._round:
            return self._pool
        kept = {c.trap: c for c in self._pool if c.trap and not self._traps[c.trap]}.values()
        return [c for c in self._pool if not any(c is each for each in kept)]

    def _separation(self) -> Problem | None:
        def cost(c: Candidate) -> tuple[int, ...]:
            new_trap = c.trap in self.level.traps and not self._traps[c.trap]
            too_hard = c.trap not in (None, *self.level.traps)
            aims = self._misfit(c), self._traps[c.trap], len(c.trails) > FEW_TRAILS
            return not new_trap, too_hard, self._asked[c.pair], *aims

        def make(holds: bool) -> Problem | None:
            best = self._claim((c for c in self._pool if c.verdict.holds == holds), cost)
            if best is None:
                return None
            self._traps[best.trap] += 1
            return problems.separation(best)

        return self._balanced("separation", make)

    def _trails(self) -> Problem | None:
        def cost(c: Candidate) -> tuple[int, ...]:
            alike = len({trail.active for trail in c.trails}) == 1
            misses = _miss(len(c.trails), self.level.trails), alike, self._misfit(c)
            return self._asked[c.pair], *misses

        best = self._claim((c for c in self._spare() if 0 < len(c.trails) <= FEW_TRAILS), cost)
        return problems.active_trails(self._graph, best.verdict.claim) if best else None

    def _blanket(self) -> Problem | None:
        graph = self._graph

        def cost(node: Hashable) -> tuple[int, ...]:
            found = explain_blanket(graph, [node])
            roles = set(found.roles.values())
            return "co-parent" not in roles, found.claim is None, -len(roles)

        nodes = self.random.sample(graph.observed, len(graph.observed))
        node = self._take("blanket", nodes, cost)
        return None if node is None else problems.blanket(graph, node)

    def _moralization(self) -> Problem | None:
        """First the whole graph if it is small, and after that the part that decides a claim."""
        graph = self._graph
        if len(graph.nodes) <= MOST_TO_DRAW and not self._asked["moralization"]:
            self._asked["moralization"] += 1
            return problems.moralization(graph)

        def cost(c: Candidate) -> tuple[int, ...]:
            result = explain_moralization(graph, c.verdict.claim)
            excess = max(len(result.ancestral.nodes) - MOST_TO_DRAW, 0)
            return excess, not result.added_count, not result.dropped, self._asked[c.pair]

        best = self._claim(self._spare()[:TRIES], cost)
        return problems.moralization(graph, best.verdict.claim) if best else None

    def _equivalence(self) -> Problem | None:
        graph = self._graph

        def cost(other: Graph) -> tuple[int, ...]:
            return (_miss(len(set(other.edges) - set(graph._member.edges)), self.level.reversals),)

        def make(holds: bool) -> Problem | None:
            others = (
                o for o in self._rivals() if o != graph and equivalent(graph, o).holds == holds
            )
            other = self._take("equivalence", others, cost)
            return None if other is None else problems.equivalence(graph, other)

        return self._balanced("equivalence", make)

    def _rivals(self) -> Iterator[Graph]:
        """DAGs on the same skeleton: members of the class, and members with one arrow reversed."""
        members = list(islice(equivalent_dags(self._graph), TRIES))
        yield from self.random.sample(members, len(members))
        for member in self.random.choices(members, k=TRIES) if self._graph.edges else ():
            u, _, v = turned = self.random.choice(member.edges)
            with suppress(IndepError):  # a cycle
                yield member.with_edges((v, "->", u) if e == turned else e for e in member.edges)

    def _parameters(self) -> Problem | None:
        nodes, aim = self._graph.nodes, self.level.states
        options = (
            tuple(self.random.choices(sizes, k=len(nodes)))
            for sizes in (aim, (*aim, 3))
            for _ in range(TRIES)
        )
        sizes = self._take("parameters", options, lambda sizes: (len(set(sizes) ^ set(aim)),))
        if sizes is None:
            return None
        return problems.parameters(self._graph, dict(zip(nodes, sizes, strict=True)))
