"""`quiz`: a problem sheet, its worked solutions and its answer key."""

import math
import os
import textwrap
from base64 import b64encode
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from indep import limits
from indep.core import kinds, typeset, words
from indep.core.arguments import several, whole_number
from indep.core.blocks import Block, Sentence
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.distribution import Model
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.progress import track
from indep.core.results import Result
from indep.errors import IndepError, UnknownNameError
from indep.figures import Figure
from indep.figures.drawing import check_options
from indep.figures.scene import label_of
from indep.figures.writers.tikz import CM
from indep.io.files import FilePath, write_files
from indep.teaching.documents import framed, render
from indep.teaching.drawings import Drawings, Panel
from indep.teaching.levels import LEVELS
from indep.teaching.problems import TOPICS, Problem, Topic
from indep.teaching.selection import NUMERIC, ROUND, Selector, marked, topics_of

if TYPE_CHECKING:
    from indep.models import BayesNet

PER_GRAPH = 6
TITLE = "Independence in graphical models"
FORMATS = {".tex": "tex", ".html": "html", ".htm": "html", ".xml": "moodle"}
_TEMPLATES = {"tex": "sheet.tex", "html": "sheet.html", "moodle": "moodle.xml"}
_MARKS = {
    "latent": "Dashed nodes are latent.",
    "fixed": "Dots are fixed: they are constants.",
    "deterministic": "A node with a double outline is a function of its parents.",
    "selected": "Boxed nodes are selected: they are always given.",
    "plates": "A node in a plate stands for all its copies.",
}
_KINDS = {
    "mag": "The graph is a MAG.",
    "pag": "The graph is a PAG.",
    "cyclic": "Use σ-separation.",
    "linear-cyclic": "The model is linear, so use d-separation.",
}


class Part(NamedTuple):
    """A graph and the problems about it, by their numbers."""

    graph: Graph
    problems: dict[int, Problem]


class Entry(NamedTuple):
    """A problem as the templates take it."""

    number: int
    problem: Problem
    other: Figure | None
    solved: list[Panel]


class Section(NamedTuple):
    """A part as the templates take it. `label` gives what a node is shown as."""

    figure: Figure
    entries: list[Entry]
    label: typeset.Label


@dataclass(frozen=True, repr=False)
class Quiz(Result):
    """A sheet, made by `quiz`. `str` gives its questions, and `to_dict` its answer key.

    In a notebook it shows itself, and marks the answers.
    """

    parts: tuple[Part, ...]
    seed: int
    difficulty: str
    title: str
    theme: str
    marking: bool = True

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
                below += (typeset.text([table, Sentence()]) for table in problem.tables)
                if solutions:
                    lines.append("")
                    below += problem.short, problem.working
                lines.append(f"{number:3}. {problem.question}")
                lines += (textwrap.indent(text, " " * 5) for text in below)
        return "\n".join(lines)

    def blocks(self) -> list[Block]:
        return list(map(Sentence, self.text().split("\n")))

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
        """The sheet or its solutions as a whole `tex` or `html` document, or a `moodle` bank."""
        if format not in _TEMPLATES:
            raise UnknownNameError.among(format, _TEMPLATES, "sheet format")
        marking = self.marking and format == "html" and not solutions
        # Figures are light: paper is white, and on a dark screen the style sheet recolours them.
        theme = "print" if self.theme == "print" else "light"
        with_working = solutions or marking or format == "moodle"
        graph = self.parts[0].graph
        notes = [text for mark, text in _MARKS.items() if getattr(graph, mark)]
        return render(
            _TEMPLATES[format],
            quiz=self,
            sections=[_section(part, with_working, theme) for part in self.parts],
            theme=self.theme if format == "html" else theme,
            solutions=solutions,
            marking=marking,
            notes=" ".join(filter(None, [_KINDS.get(graph.kind), *notes])),
            preamble=Figure.tikz_preamble,
            base64=lambda text: b64encode(text.encode()).decode(),
            CM=CM,
        )

    def save(self, path: FilePath) -> list[str]:
        """Write `sheet.tex` and `sheet-solutions.tex`, or the same as HTML. Returns their names.

        A `.xml` file is a Moodle question bank, which holds the solutions as feedback.
        """
        stem, extension = os.path.splitext(path := os.fspath(path))
        if (format := FORMATS.get(extension.lower())) is None:
            raise IndepError(
                f"can't tell a sheet's format from {path!r}; end it with .tex or .html, "
                "or with .xml for Moodle"
            )
        contents = {path: self.render(format)}
        if format != "moodle":
            contents[f"{stem}-solutions{extension}"] = self.render(format, solutions=True)
        write_files(contents)
        return list(contents)

    def _repr_html_(self) -> str:
        return framed(self.render("html"), self.title)


def _arrows(graph: Graph) -> str:
    """Arrow text with what changes the answers, and nothing about the drawing."""
    said: dict[Hashable, dict[str, str]] = {
        n: {"plate": graph.attributes[n]["plate"]} for n in graph.plates
    }
    roles = {
        role: getattr(graph, role) for role in ("latent", "fixed", "deterministic", "selected")
    }
    return str(
        Graph(graph.edges, nodes=graph.nodes, kind=graph._declared, attributes=said, **roles)
    )


def _section(part: Part, with_working: bool, theme: str) -> Section:
    drawings = Drawings(part.graph, theme)

    def entries() -> Iterator[Entry]:
        for number, problem in track(part.problems.items(), "problems", len(part.problems)):
            other = None if problem.other is None else drawings.plain(problem.other)
            yield Entry(number, problem, other, drawings.solved(problem) if with_working else [])

    return Section(drawings.plain(part.graph), list(entries()), partial(label_of, part.graph))


def quiz(
    g: GraphLike | None = None,
    *,
    seed: int = 0,
    questions: int | None = None,
    difficulty: str = "medium",
    topics: str | Iterable[str] | None = None,
    claims: ClaimLike | Iterable[ClaimLike] = (),
    title: str | None = None,
    theme: str = "light",
    marking: bool = True,
) -> Quiz:
    """A problem sheet with worked solutions, about `g` or else about random graphs.

    The same seed gives the same sheet. It has twelve `questions` by default, or fewer if the graph
    has no more. `difficulty` is `easy`, `medium` or `hard`. `topics` are some of `separation`,
    `trails`, `blanket`, `moralization`, `equivalence`, `parameters` and `adjustment` and, if `g` is
    a Bayesian network, `posterior` and `explaining-away`. Your own `claims` come first.
    Without `marking`, the HTML sheet holds no answers.

    >>> (problem,) = quiz("D -> G <- I -> S; G -> L", questions=1, topics="moralization").problems
    >>> problem.question, problem.answer
    ('Draw the moral graph. Which edges are new?', [['D', 'I']])
    """
    graph = None if g is None else _readable(as_graph(g))
    model = _network(g)
    own = _own_claims(claims, graph)
    count = max(len(ROUND), len(own)) if questions is None else questions
    check_options(theme)
    if not isinstance(seed, Integral):
        raise IndepError(f"the seed must be a whole number, not {seed!r}")
    limits.SHEET_QUESTIONS.check(whole_number(count, "the number of questions", max(1, len(own))))
    if difficulty not in LEVELS:
        raise UnknownNameError.among(difficulty, LEVELS, "difficulty level")
    # As text, because Random takes -1 for 1.
    selector = Selector(LEVELS[difficulty], _topics(topics, graph, model), Random(str(seed)), model)
    parts: list[Part] = []
    done = 0
    while done < count:
        left = count - done
        share = math.ceil(left / math.ceil(left / PER_GRAPH)) if graph is None else left
        which = f"graph {len(parts) + 1}" if graph is None and count > PER_GRAPH else "the graph"
        if problems := selector.problems(graph, share, which, own):
            parts.append(Part(problems[0].graph, dict(enumerate(problems, done + 1))))
            done += len(problems)
        if graph is not None:
            break
    if done < (questions or 1):
        found = words.count(done, "different question")
        raise IndepError(
            f"this graph gives {found} on these topics with yes and no in balance; "
            f"ask for {'fewer, or for ' if done else ''}other topics, or take a larger graph"
        )
    title = TITLE if title is None else words.printable(str(title))
    return Quiz(tuple(parts), int(seed), difficulty, title, theme, marking)


def _readable(graph: Graph) -> Graph:
    limits.SHEET_NODES.check(len(kinds.require(graph, "quiz").nodes))
    limits.SHEET_EDGES.check(len(graph.edges))
    if len(graph.observed) < 2:
        raise IndepError("a sheet needs a graph of at least two observed nodes")
    return graph


def _network(g: GraphLike) -> "BayesNet | None":
    if not isinstance(g, Model):
        return None
    from indep.models import BayesNet

    return g if isinstance(g, BayesNet) else None


def _own_claims(claims: ClaimLike | Iterable[ClaimLike], graph: Graph | None) -> list[Claim]:
    """A question asks whether the independence is implied, so a `not` is left off."""
    listed = several(claims)
    if graph is None:
        if listed:
            raise IndepError("claims of your own need the graph that they are about")
        return []
    return list(dict.fromkeys(as_claim(claim).on(graph).independence for claim in listed))  # type: ignore[arg-type]


def _topics(
    topics: str | Iterable[str] | None, graph: Graph | None, model: "BayesNet | None"
) -> list[Topic]:
    possible = topics_of(Graph() if graph is None else graph, model is not None)
    is_study = graph is not None and marked(graph, "exposure") and marked(graph, "outcome")
    wanted = several(topics) or [t for t in possible if t != "adjustment" or is_study]
    for topic in wanted:
        if topic not in TOPICS:
            raise UnknownNameError.among(topic, TOPICS, "topic")
        if topic not in possible:
            needs = "; it needs a Bayesian network with its tables" if topic in NUMERIC else ""
            raise IndepError(
                f"{topic} does not suit this graph, unlike {', '.join(possible)}{needs}"
            )
    return [topic for topic in possible if topic in wanted]
