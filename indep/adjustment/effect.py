"""The effect of x on y, and the criterion for adjusting (Shpitser, VanderWeele and Robins, 2010).

The *causal nodes* are those after the first on directed paths from x to y. They and their
descendants are *forbidden*. A set is valid if it has no forbidden node, and separates x from y in
the *back-door graph*, which lacks the arrows from x to causal nodes. For a direct effect the causal
nodes are y alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

from indep.adjustment import amenability
from indep.core import kinds
from indep.core.graph import KIND_NAMES, Graph, GraphLike, Node, Nodes, as_graph
from indep.core.indices import time_text
from indep.core.phrases import Phrase, names
from indep.errors import IndepError, UnknownNameError
from indep.kernel import TAIL, Wiring
from indep.structure.deepening import shortest_first
from indep.structure.question import Question
from indep.structure.templates.unroll import earliest_time
from indep.structure.trails import Trail

EffectKind: TypeAlias = Literal["total", "direct"]
ONE_MODEL = frozenset({"dag", "admg"})  # the other kinds each stand for a class of DAGs


@dataclass(frozen=True)
class Effect:
    """The total or `direct` effect of x on y. Each is a tuple in the order of declaration."""

    graph: Graph
    x: tuple[Node, ...]
    y: tuple[Node, ...]
    direct: bool
    causal: list[Node] = field(compare=False, repr=False)
    marked: Graph = field(compare=False, repr=False)  # with every arrow that all members share

    @classmethod
    def of(
        cls, g: GraphLike, x: Nodes, y: Nodes, effect: str = "total", job: str = "adjustment"
    ) -> "Effect":
        if effect not in ("total", "direct"):
            raise UnknownNameError.among(effect, ("total", "direct"), "effect")
        graph, direct = kinds.require(as_graph(g), job), effect == "direct"
        if graph.kind == "pag":
            graph = amenability.with_all_marks(graph)
        xs, ys = graph.ordered(x), graph.ordered(y)
        causal = graph._kernel.causal(xs, ys, (), graph.latent, direct)
        if designed := graph.fixed.intersection(xs):  # set by design, at more values than one
            graph = Graph(graph, attributes={node: {"fixed": "no"} for node in designed})
        for node in xs + ys:
            if node in graph._constants:
                raise IndepError(
                    f"{node!r} is {graph._constants[node]}, so it does not vary and can't be "
                    + ("an exposure" if node in xs else "an outcome")
                )
        marked = amenability.with_forced_arrows(graph)
        found = cls(graph, tuple(xs), tuple(ys), direct, causal, marked)
        if direct:
            found._check_direct()
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Effect, (self.graph, self.x, self.y, self.direct, self.causal, self.marked)

    def _check_direct(self) -> None:
        if self.graph.kind in ("mag", "pag"):
            raise IndepError(
                f"an arrow of {KIND_NAMES[self.graph.kind]} need not be a direct effect; "
                "ask for the total effect, or give a DAG"
            )
        graph = self.marked
        below = graph.children(list(self.forbidden)) | {
            graph.nodes[other]
            for node in graph._wiring.numbers(list(self.y))
            for other in graph._wiring.linked(node, TAIL, TAIL)
        }
        if len(self.y) > 1 and not below.isdisjoint(self.y):
            raise IndepError(
                f"one of the outcomes {names(self.y, 8)} may cause another, so their direct "
                "effects need different sets; ask about each on its own"
            )

    def covariates(self, nodes: Nodes) -> tuple[Node, ...]:
        """`nodes`, checked to be ones that could be adjusted for."""
        found = self.graph.ordered(() if nodes is None else nodes)
        self.graph._kernel.causal(list(self.x), list(self.y), found, self.graph.latent, True)
        return tuple(node for node in found if node not in self.graph._constants)

    def unavailable(self, exclude: Nodes) -> frozenset[Node]:
        """The latent nodes, and those of `exclude`, which is checked."""
        excluded = self.graph.ordered(() if exclude is None else exclude)
        for node in excluded:
            if status := self.graph._constants.get(node):
                raise IndepError(f"{node!r} is {status}, so it is given and can't be excluded")
        return self.graph.latent.union(excluded)

    @cached_property
    def back_door(self) -> Wiring:
        return self.graph._kernel.without(list(self.x), self.causal)

    @cached_property
    def forbidden(self) -> dict[Node, Node]:
        """The causal nodes and their descendants, each with its parent on the way from those."""
        if self.direct and self.graph.kind not in ONE_MODEL:
            return amenability.possible_descendants(self.marked, self.y)
        return self.graph._kernel.lineage(self.causal, TAIL)

    def known(self, given: Iterable[Node]) -> list[Node]:
        """`given`, and the fixed and selected nodes."""
        return [*given, *self.graph._constants]

    @cached_property
    def open_question(self) -> amenability.OpenQuestion | None:
        """What a class of DAGs leaves open, if it matters to this effect."""
        if self.graph.kind in ONE_MODEL:
            return None
        find = amenability.open_direct if self.direct else amenability.open_total
        return find(self.marked, self.x, self.y)

    @cached_property
    def selection(self) -> Trail | None:
        """An open trail from the outcome to a selected node, which makes the sample differ.

        A direct effect is a coefficient, which is the same in any sample: there it does no harm.
        """
        graph = self.graph
        constants = [node for node in graph.fixed if not graph.parents([node])]
        selected = graph.ordered(graph._constants.keys() - constants)
        if not selected or self.direct:
            return None
        ports = self.back_door.routes(list(self.y), selected, constants).shortest()
        if ports is None:
            return None
        unselected = {node: {"selected": "no", "fixed": "no"} for node in selected}
        population = Graph(graph, attributes=unselected)
        return Trail(Question(population, self.y, tuple(selected), ()), tuple(ports))

    def blocks_bias(self, given: Iterable[Node]) -> bool:
        """The criterion itself, in one member of the class and among those who are selected."""
        known = self.known(given)
        if self.direct and not self.forbidden.keys().isdisjoint(known):  # in some member
            return False
        return self.graph._kernel.adjusts(list(self.x), list(self.y), known, (), self.direct)

    def identified_by(self, given: Iterable[Node]) -> bool:
        return self.open_question is None and self.selection is None and self.blocks_bias(given)

    def question(self, given: Iterable[Node]) -> Question:
        return Question(self.graph, self.x, self.y, tuple(given))

    def biasing_trails(self, given: Iterable[Node] | None) -> Iterator[Trail]:
        """The trails of the back-door graph that `given` leaves open, or for None all of them."""
        question = self.question(given or ())
        state = ([], []) if given is None else (list(question.known),)
        routes = partial(self.back_door.routes, list(self.x), list(self.y), *state)
        return (Trail(question, ports) for ports in shortest_first(routes))

    def open_trail(self, given: Iterable[Node]) -> Trail | None:
        """A shortest of the `biasing_trails`."""
        question = self.question(given)
        ports = self.back_door.routes(*question.searched).shortest()
        return None if ports is None else Trail(question, tuple(ports))

    def kinship(self, node: Node) -> str:
        """What makes a node forbidden."""
        top = self.descent(node)[0]
        if top in self.y:
            return "descendant of the outcome"
        return "mediator" if top == node else "descendant of a mediator"

    def descent(self, node: Node) -> list[Node]:
        """A shortest directed path from a causal node to a forbidden one."""
        path = [node]
        while self.forbidden[path[-1]] != path[-1]:
            path.append(self.forbidden[path[-1]])
        return path[::-1]

    def phrase(self) -> Phrase:
        """`the total effect of X on Y`."""
        kind = "direct" if self.direct else "total"
        return f"the {kind} effect of " + names(self.x, 12) + " on " + names(self.y, 12)

    def assumptions(self) -> list[Phrase]:
        """What an answer rests on, besides the graph."""
        graph, said = self.graph, []
        if self.direct:
            said.append(Phrase("This assumes a linear model."))
        if graph.selected:
            selected = names(graph.ordered(graph.selected), 8)
            said.append(
                "The data are taken to be selected on " + selected + ", and the effect to be that "
                "in the whole population."
            )
        if (first := earliest_time(graph)) is not None:
            said.append(Phrase(f"No covariate from before {time_text(first)} was considered."))
        if graph.fixed:
            said.append("The fixed " + names(graph.ordered(graph.fixed), 8) + " counts as given.")
        if graph.kind in ("mag", "pag") and graph._marks & {"--", "o--"}:
            said.append(
                Phrase(
                    "The undirected edges show selection, so the effect is that in the sample. "
                    "This assumes that being selected is no mediator."
                )
            )
        elif graph.kind in ("mag", "pag"):
            said.append(Phrase("This assumes that there is no selection bias."))
        return said

    def to_dict(self) -> dict[str, Any]:
        return {
            "x": list(self.x),
            "y": list(self.y),
            "effect": "direct" if self.direct else "total",
            "assumptions": list(map(str, self.assumptions())),
        }


def plain_wiring(g: GraphLike, effect: str) -> Wiring | None:
    """The wiring, if the kernel can answer alone. An `Effect` costs more than most searches."""
    return g._plain if type(g) is Graph and effect == "total" and g.kind in ONE_MODEL else None
