"""Choosing the problems of a sheet: none twice, yes as often as no, and every trap."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice, permutations
from random import Random
from typing import TYPE_CHECKING, TypeVar

from indep.adjustment.sets import adjusts
from indep.adjustment.verdict import explain_adjustment
from indep.core import kinds
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.errors import IndepError
from indep.structure.blocking import FEW_TRAILS
from indep.structure.classes import equivalent_dags
from indep.structure.equivalence import equivalent
from indep.structure.moral import explain_moralization
from indep.structure.queries import explain_blanket
from indep.structure.verdict import check_graph
from indep.teaching import probabilities, problems
from indep.teaching.levels import Level
from indep.teaching.problems import TOPICS, Problem, Topic
from indep.teaching.random_dags import random_dag
from indep.teaching.traps import Candidate, candidates

if TYPE_CHECKING:
    from indep.models import BayesNet

T = TypeVar("T")

TRIES = 60
MOST_TO_DRAW = 10  # nodes, by hand
# Half of a full sheet is on separation.
ROUND: tuple[Topic, ...] = (
    "separation", "trails", "separation", "blanket", "separation", "moralization",
    "separation", "equivalence", "separation", "parameters", "separation", "equivalence",
)  # fmt: skip


NUMERIC: tuple[Topic, ...] = ("posterior", "explaining-away")


def topics_of(graph: Graph, has_numbers: bool) -> list[Topic]:
    """The topics in which a question about this graph has one right answer."""
    only_edges = not (graph._has_roles or graph.plates or graph._declared) and graph.kind != "admg"
    directed = only_edges and graph.kind != "undirected"
    fits = {
        "trails": not graph.partly_directed and graph.kind != "pag",
        "blanket": not graph.plates,
        "moralization": directed,
        "equivalence": directed and not graph.latent,
        "parameters": only_edges and not graph.latent,
        "adjustment": graph.kind in ("dag", "admg")
        and kinds.JOBS["adjustment"].isdisjoint(kinds.traits(graph)),
        **dict.fromkeys(NUMERIC, has_numbers and directed),
    }
    return [topic for topic in TOPICS if fits.get(topic, True)]


def marked(graph: Graph, flag: str) -> list[Node]:
    return [node for node in graph._flagged(flag) if node in graph.observed]


def _round(topics: Sequence[Topic]) -> list[Topic]:
    """The order in which topics come up. Those outside `ROUND` come early."""
    usual = [topic for topic in ROUND if topic in topics]
    others = [topic for topic in topics if topic not in ROUND]
    return usual[:4] + others + usual[4:]


def _miss(value: int, aim: range) -> int:
    return max(aim.start - value, value - aim[-1], 0)


class Selector:
    """Chooses the problems of one sheet, a graph at a time. It remembers what it has asked."""

    def __init__(
        self, level: Level, topics: Sequence[Topic], random: Random, model: "BayesNet | None"
    ):
        self.level, self.random, self.model = level, random, model
        self._round = _round(topics)
        self._topics = cycle(self._round)
        self._surplus: Counter[Topic] = Counter()  # of yes over no
        self._traps: Counter[str | None] = Counter()
        self._graphs: set[Graph] = set()
        # What belongs to the graph at hand.
        self._graph, self._which = Graph(), ""
        self._pool: list[Candidate] = []
        self._asked: Counter[Hashable] = Counter()

    def _use(self, graph: Graph) -> None:
        self._graph, self._pool = graph, candidates(graph, self.level, self.random)

    def _use_random_graph(self) -> None:
        """A new one, in which every trap of the level can be set."""
        while True:
            graph = random_dag(self.level.nodes, self.level.edges, self.random)
            if graph in self._graphs or not explain_moralization(graph).added:
                continue
            self._use(graph)
            if {c.trap for c in self._pool if not self._distance(c)}.issuperset(self.level.traps):
                self._graphs.add(graph)
                return

    def problems(
        self, graph: Graph | None, count: int, which: str, own: Sequence[Claim] = ()
    ) -> list[Problem]:
        """This many problems about the graph or a random one, or all that it has, by topic.

        `which` is the graph's name on the sheet. The lecturer's `own` claims come first.
        """
        self._which = which
        if graph is None:
            self._use_random_graph()
        else:
            self._use(graph)
        self._asked.clear()
        first = [problems.separation(which, Candidate(check_graph(self._graph, c))) for c in own]
        self._pool = [each for each in self._pool if each.verdict.claim not in own]
        self._surplus["separation"] += sum(1 if problem.answer else -1 for problem in first)
        found: list[Problem] = []
        failures = 0
        while len(first + found) < count and failures < len(self._round):
            problem = getattr(self, "_" + next(self._topics).replace("-", "_"))()
            failures = 0 if problem else failures + 1
            found += filter(None, [problem])
        self.random.shuffle(found)  # or else yes and no would alternate
        return first + sorted(found, key=lambda problem: TOPICS.index(problem.topic))

    def _take(
        self, topic: Topic, options: Iterable[T], cost: Callable[[T], tuple[int, ...]]
    ) -> T | None:
        """The best option that has not been asked; of equals, the first."""
        best = min((o for o in options if not self._asked[topic, o]), key=cost, default=None)
        self._asked[topic, best] += 1
        return best

    def _balanced(self, topic: Topic, make: Callable[[bool], Problem | None]) -> Problem | None:
        """A problem whose answer keeps the sheet's yeses within one of its noes."""
        steps = [
            step for step in self.random.sample((1, -1), 2) if step * self._surplus.total() <= 0
        ]
        for step in sorted(steps, key=lambda step: step * self._surplus[topic]):
            if problem := make(step > 0):
                self._surplus[topic] += step
                return problem
        return None

    def _distance(self, candidate: Candidate) -> int:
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
            aims = self._distance(c), self._traps[c.trap], len(c.trails) > FEW_TRAILS
            return not new_trap, too_hard, self._asked[c.pair], *aims

        def make(holds: bool) -> Problem | None:
            best = self._claim((c for c in self._pool if c.verdict.holds == holds), cost)
            if best is None:
                return None
            self._traps[best.trap] += 1
            return problems.separation(self._which, best)

        return self._balanced("separation", make)

    def _trails(self) -> Problem | None:
        def cost(c: Candidate) -> tuple[int, ...]:
            alike = len({trail.active for trail in c.trails}) == 1
            misses = _miss(len(c.trails), self.level.trails), alike, self._distance(c)
            return self._asked[c.pair], *misses

        best = self._claim((c for c in self._spare() if 0 < len(c.trails) <= FEW_TRAILS), cost)
        return (
            problems.active_trails(self._which, self._graph, best.verdict.claim) if best else None
        )

    def _blanket(self) -> Problem | None:
        graph = self._graph

        def cost(node: Hashable) -> tuple[int, ...]:
            found = explain_blanket(graph, [node])
            roles = set(found.roles.values())
            return "co-parent" not in roles, found.claim is None, -len(roles)

        nodes = self.random.sample(graph.observed, len(graph.observed))
        node = self._take("blanket", nodes, cost)
        return None if node is None else problems.blanket(self._which, graph, node)

    def _moralization(self) -> Problem | None:
        """First the whole graph if it is small, and after that the part that decides a claim."""
        graph = self._graph
        if len(graph.nodes) <= MOST_TO_DRAW and not self._asked["moralization"]:
            self._asked["moralization"] += 1
            return problems.moralization(self._which, graph)

        def cost(c: Candidate) -> tuple[int, ...]:
            result = explain_moralization(graph, c.verdict.claim)
            excess = max(len(result.ancestral.nodes) - MOST_TO_DRAW, 0)
            return excess, not result.added_count, not result.dropped, self._asked[c.pair]

        best = self._claim(self._spare()[:TRIES], cost)
        return problems.moralization(self._which, graph, best.verdict.claim) if best else None

    def _equivalence(self) -> Problem | None:
        graph = self._graph

        def cost(other: Graph) -> tuple[int, ...]:
            return (
                _miss(len(set(other.edges) - set(graph._oriented.edges)), self.level.reversals),
            )

        def make(holds: bool) -> Problem | None:
            others = (
                o
                for o in self._same_skeleton()
                if o != graph and equivalent(graph, o).holds == holds
            )
            other = self._take("equivalence", others, cost)
            return None if other is None else problems.equivalence(self._which, graph, other)

        return self._balanced("equivalence", make)

    def _same_skeleton(self) -> Iterator[Graph]:
        """DAGs on the same skeleton: members of the class, and members with one arrow reversed."""
        members = list(islice(equivalent_dags(self._graph), TRIES))
        yield from self.random.sample(members, len(members))
        for member in self.random.choices(members, k=TRIES) if self._graph.edges else ():
            u, _, v = turned = self.random.choice(member.edges)
            with suppress(IndepError):  # a cycle
                yield member.with_edges((v, "->", u) if e == turned else e for e in member.edges)

    def _parameters(self) -> Problem | None:
        nodes, aim = self._graph.nodes, self.level.states
        options: Iterable[tuple[int, ...]] = (
            tuple(self.random.choices(sizes, k=len(nodes)))
            for sizes in (aim, (*aim, 3))
            for _ in range(TRIES)
        )
        if self.model is not None:  # other numbers would contradict the tables on the sheet
            options = [tuple(len(self.model.states[node]) for node in nodes)]
        sizes = self._take("parameters", options, lambda sizes: (len(set(sizes) ^ set(aim)),))
        if sizes is None:
            return None
        return problems.parameters(self._which, self._graph, dict(zip(nodes, sizes, strict=True)))

    def _adjustment(self) -> Problem | None:
        graph, random = self._graph, self.random
        effects = [(x, y) for x in marked(graph, "exposure") for y in marked(graph, "outcome")]
        effects = effects or [
            (x, y) for x, y in permutations(graph.observed, 2) if y in graph.descendants([x])
        ]
        options = []
        for x, y in random.choices(effects, k=2 * TRIES) if effects else ():
            others = [node for node in graph.observed if node not in (x, y)]
            size = min(random.randrange(self.level.given.stop), len(others))
            options.append((x, y, tuple(graph.ordered(random.sample(others, size)))))

        def cost(option: tuple[Node, Node, tuple[Node, ...]]) -> tuple[int, ...]:
            """The best questions are those in which the set turns the answer."""
            x, y, given = option
            idle = adjusts(graph, [x], [y]) == adjusts(graph, [x], [y], given=list(given))
            return idle, _miss(len(given), self.level.given)

        def make(holds: bool) -> Problem | None:
            fitting = (
                o for o in options if adjusts(graph, [o[0]], [o[1]], given=list(o[2])) == holds
            )
            if (best := self._take("adjustment", fitting, cost)) is None:
                return None
            x, y, given = best
            verdict = explain_adjustment(graph, [x], [y], given=list(given))
            return problems.adjustment(self._which, graph, x, y, verdict)

        return self._balanced("adjustment", make)

    def _events(self, model: "BayesNet", groups: list[list[Node]]) -> Iterator[dict[Node, object]]:
        """Possible states for groups of variables that are few enough to work by hand."""
        groups = [nodes for nodes in groups if probabilities.fits_by_hand(model, nodes)]
        for nodes in self.random.choices(groups, k=TRIES) if groups else ():
            event = {node: self.random.choice(model.states[node]) for node in nodes}
            if probabilities.chance(model, dict(islice(event.items(), 1, None))) > 0:
                yield event

    def _posterior(self) -> Problem | None:
        """Of a cause, given an effect: the way round that needs Bayes' rule."""
        model, graph = self.model, self._graph
        assert model is not None
        pairs = [[x, y] for x in graph.nodes for y in graph.ordered(graph.descendants([x]))]
        options = (tuple(event.items()) for event in self._events(model, pairs))

        def cost(option: tuple[tuple[Node, object], ...]) -> tuple[int, ...]:
            chance = probabilities.conditional(model, dict(option[:1]), dict(option[1:]))
            tables = len(probabilities.ancestral(model, list(dict(option))))
            return not 0.05 < chance < 0.95, _miss(tables, self.level.length)

        best = self._take("posterior", options, cost)
        return None if best is None else probabilities.posterior(model, *best[0], dict(best[1:]))

    def _explaining_away(self) -> Problem | None:
        model, graph = self.model, self._graph
        assert model is not None
        triples = [
            [a, c, b]
            for c in graph.nodes
            for a, b in permutations(graph.ordered(graph.parents([c])), 2)
        ]

        def change(option: tuple[tuple[Node, object], ...]) -> float:
            before, after = (
                probabilities.conditional(model, dict(option[:1]), dict(option[1:k]))
                for k in (2, 3)
            )
            return after - before

        options = (tuple(event.items()) for event in self._events(model, triples))
        visible = (
            option for option in options if abs(change(option)) > probabilities.VISIBLE_CHANGE
        )
        best = self._take("explaining-away", visible, lambda option: (abs(change(option)) < 0.1,))
        if best is None:
            return None
        return probabilities.explaining_away(model, *best[0], dict(best[1:2]), dict(best[2:]))
