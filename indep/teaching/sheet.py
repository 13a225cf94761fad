"""`quiz`: a problem sheet, its worked solutions and its answer key."""

import math
import os
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from indep.core import words
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.progress import track
from indep.core.results import Result
from indep.errors import IndepError, UnknownNameError
from indep.figures import Figure, draw, lettering
from indep.figures.drawing import check_options
from indep.figures.focus import refuse_if_unreadable
from indep.figures.scene import Scene
from indep.figures.views import view_of
from indep.figures.writers.tikz import CM
from indep.io.files import FilePath, write_file
from indep.teaching.levels import LEVELS
from indep.teaching.problems import TOPICS, Problem, Topic
from indep.teaching.setter import ROUND, Setter, topics_of
from indep.teaching.typeset import Block, Typesetter, framed, render

MAX_NODES = 40
MAX_EDGES = 80
MAX_QUESTIONS = 200
PER_GRAPH = 6
SPREAD = 1.1  # leaves an arrow between two framed nodes long enough to see
WIDEST = 1200  # points of a figure, which the width of a page shrinks to about half
TITLE = "Independence in graphical models"
FORMATS = {".tex": "tex", ".html": "html", ".htm": "html"}


class Part(NamedTuple):
    """A graph and the problems about it, by their numbers."""

    graph: Graph
    problems: dict[int, Problem]


class Entry(NamedTuple):
    """A problem as the templates take it."""

    number: int
    question: str
    other: Figure | None
    short: str
    working: list[Block]
    solved: list[Figure]


@dataclass(frozen=True, repr=False)
class Quiz(Result):
    """A sheet, made by `quiz`. `str` gives its questions, and `to_dict` its answer key.

    In a notebook it shows itself with each solution folded away.
    """

    parts: tuple[Part, ...]
    seed: int
    difficulty: str
    title: str
    theme: str

    @property
    def problems(self) -> list[Problem]:
        return [problem for part in self.parts for problem in part.problems.values()]

    def text(self, *, solutions: bool = False) -> str:
        """The sheet as plain text, with its graphs as arrow text."""
        lines = [f"{self.title} (variant {self.seed}, {self.difficulty})"]
        for k, (graph, problems) in enumerate(self.parts, 1):
            lines += ["", f"Graph {k}: {_arrows(graph)}"]
            for number, problem in problems.items():
                below = [] if problem.other is None else [_arrows(problem.other)]
                below += [problem.short, problem.working] * solutions
                lines += [""] * solutions + [f"{number:3}. {problem.question}"]
                lines += (textwrap.indent(text, " " * 5) for text in below)
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.text()

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "seed": self.seed,
            "difficulty": self.difficulty,
            "graphs": [part.graph.to_dict() for part in self.parts],
            "problems": [
                {"number": number, "graph": k, **problem.to_dict()}
                for k, part in enumerate(self.parts)
                for number, problem in part.problems.items()
            ],
        }

    def render(self, format: str, *, solutions: bool = False) -> str:
        """The sheet or its solutions, as a whole `tex` or `html` document."""
        if format not in FORMATS.values():
            raise UnknownNameError.among(format, ("tex", "html"), "sheet format")
        return self._document(format, solutions, folded=False)

    def save(self, path: FilePath) -> list[str]:
        """Write `sheet.tex` and `sheet-solutions.tex`, or the same as HTML. Returns their names."""
        stem, extension = os.path.splitext(path := os.fspath(path))
        if (format := FORMATS.get(extension.lower())) is None:
            raise IndepError(
                f"can't tell a sheet's format from {path!r}; end it with .tex or .html"
            )
        contents = {
            path: self.render(format),
            f"{stem}-solutions{extension}": self.render(format, solutions=True),
        }
        for name, content in contents.items():
            write_file(name, content)
        return list(contents)

    def _repr_html_(self) -> str:
        return framed(self._document("html", solutions=True, folded=True), self.title)

    def _document(self, format: str, solutions: bool, folded: bool) -> str:
        # Paper is white whatever the theme.
        theme = "light" if (format, self.theme) == ("tex", "dark") else self.theme
        parts = [
            (_bare(part.graph, part.graph, theme), list(_entries(part, solutions, theme)))
            for part in self.parts
        ]
        return render(
            f"sheet.{format}",
            quiz=self,
            parts=parts,
            theme=theme,
            solutions=solutions,
            folded=folded,
            latent=any(part.graph.latent for part in self.parts),
            preamble=Figure.tikz_preamble,
            CM=CM,
        )


def _arrows(graph: Graph) -> str:
    return str(Graph(graph.edges, nodes=graph.nodes, latent=graph.latent))


def _figure(thing: object, theme: str) -> Figure:
    """The words are on the sheet already, so the figure has none above or below."""
    return draw(replace(view_of(thing), spread=SPREAD), title="", caption="", theme=theme)


def _solved(problem: Problem, theme: str) -> list[Figure]:
    """One figure, or else one for each of its panels, if together they would be too small."""
    view = view_of(problem.solved)
    whole = _figure(view, theme)
    if len(view.panels) == 1 or whole.picture.width <= WIDEST:
        return [whole]
    return [
        draw(replace(view, panels=[panel], title="", caption="", spread=SPREAD), theme=theme)
        for panel in view.panels
    ]


def _bare(graph: Graph, stage: Graph, theme: str) -> Figure:
    """A graph with no node marked, laid out like `stage`."""
    return _figure(replace(view_of(graph), panels=[Scene(graph)], stage=stage), theme)


def _entries(part: Part, solutions: bool, theme: str) -> Iterator[Entry]:
    typesetter = Typesetter(part.graph)
    for number, problem in track(part.problems.items(), "problems", len(part.problems)):
        other = problem.other
        yield Entry(
            number,
            typesetter.phrase(problem.question),
            None if other is None else _bare(other, part.graph, theme),
            typesetter.phrase(problem.short),
            typesetter.blocks(problem.working),
            _solved(problem, theme) if solutions else [],
        )


def quiz(
    g: GraphLike | None = None,
    *,
    seed: int = 0,
    questions: int | None = None,
    difficulty: str = "medium",
    topics: str | Iterable[str] | None = None,
    title: str | None = None,
    theme: str = "light",
) -> Quiz:
    """A problem sheet with worked solutions, about `g` or else about random graphs.

    The same seed gives the same sheet. It has twelve `questions` by default, or fewer if the graph
    has no more. `difficulty` is `easy`, `medium` or `hard`. `topics` are some of `separation`,
    `trails`, `blanket`, `moralization`, `equivalence` and `parameters`.

    >>> (problem,) = quiz("D -> G <- I -> S; G -> L", questions=1, topics="moralization").problems
    >>> problem.question, problem.answer
    ('Draw the moral graph. Which edges are new?', [['D', 'I']])
    """
    graph = None if g is None else _readable(as_graph(g))
    count = len(ROUND) if questions is None else questions
    check_options(theme)
    if not isinstance(seed, Integral):
        raise IndepError(f"the seed must be a whole number, not {seed!r}")
    if not isinstance(count, Integral) or not 1 <= count <= MAX_QUESTIONS:
        raise IndepError(f"a sheet has from 1 to {MAX_QUESTIONS} questions, not {count!r}")
    if difficulty not in LEVELS:
        raise UnknownNameError.among(difficulty, LEVELS, "difficulty level")
    # As text, because Random takes -1 for 1.
    setter = Setter(LEVELS[difficulty], _topics(topics, graph), Random(str(seed)))
    parts: list[Part] = []
    done = 0
    while done < count:
        left = count - done
        share = math.ceil(left / math.ceil(left / PER_GRAPH)) if graph is None else left
        if problems := setter.problems(graph, share):
            parts.append(Part(problems[0].graph, dict(enumerate(problems, done + 1))))
            done += len(problems)
        if graph is not None:
            break
    if done < (questions or 1):
        found = words.count(done, "different question")
        raise IndepError(
            f"this graph gives {found} on these topics with yes and no in balance; "
            f"ask for {'fewer, or for ' * bool(done)}other topics, or take a larger graph"
        )
    title = TITLE if title is None else lettering.plain(title)
    return Quiz(tuple(parts), int(seed), difficulty, title, theme)


def _readable(graph: Graph) -> Graph:
    refuse_if_unreadable(graph, "sheet", MAX_NODES, MAX_EDGES)
    if len(graph.observed) < 2:
        raise IndepError("a sheet needs a graph of at least two observed nodes")
    return graph


def _topics(topics: str | Iterable[str] | None, graph: Graph | None) -> list[Topic]:
    possible = list(TOPICS) if graph is None else topics_of(graph)
    wanted = [topics] if isinstance(topics, str) else list(topics or possible)
    for topic in wanted:
        if topic not in TOPICS:
            raise UnknownNameError.among(topic, TOPICS, "topic")
        if topic not in possible:
            raise IndepError(f"{topic} does not suit this graph, unlike {', '.join(possible)}")
    return [topic for topic in possible if topic in wanted]
