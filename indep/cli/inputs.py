"""From the words on the command line to graphs, models, nodes and claims."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import indep
from indep import limits
from indep.cli import terminal
from indep.core.arguments import resolve
from indep.core.claim import Claim, parse_claims
from indep.core.claim_text import name_list, states_a_claim
from indep.core.declarations import Declarations
from indep.core.graph import Graph, Node
from indep.core.results import Listing, Report, Verdict
from indep.errors import IndepError, ParseError, UnknownNameError
from indep.io import files

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
L = TypeVar("L", bound=Listing[Any])

_GRAPH_TEXT = re.compile(r"->|<-|--|\so-o\s|[;→←↔{]|\]\s*\Z")
_FILE_NAME = re.compile(r"[\w/.-]+\.[a-z]+")


class GraphArgument(str):
    """GRAPH or OTHER as it was typed, with the options that say how to read it."""

    kind: str | None = None
    matrix: str | None = None
    is_other = False
    loaded = False  # as a graph, and not as a model


def _is_file(word: str) -> bool:
    """Standard input and a pipe count as files. A folder does not hide an example of its name."""
    return word == "-" or (os.path.exists(word) and not os.path.isdir(word))


def _is_graph_text(word: str) -> bool:
    if word.isidentifier() or _FILE_NAME.fullmatch(word):  # as my--graph.dot
        return False
    if _GRAPH_TEXT.search(word):
        return True
    from indep.io import formats

    return formats.format_of(word) is not formats.ARROWS


def load_graph(word: str) -> Graph:
    """The graph in a file, in the word itself, or of the example that it names."""
    argument = word if isinstance(word, GraphArgument) else GraphArgument(word)
    argument.loaded = True
    try:
        return _load_graph(str(word), argument.kind, argument.matrix)
    except IndepError as error:
        if argument.is_other and not isinstance(error, ParseError | UnknownNameError):
            error.args = (f"{error}\nThe second graph's options are --other-kind, --other-matrix.",)
        raise


def _load_graph(word: str, kind: str | None, matrix: str | None) -> Graph:
    if not (_is_file(word) or _is_graph_text(word)):
        if matrix:
            raise IndepError(f"a matrix's convention was given, but there is no file {word!r}")
        example = _example(indep.example, word)
        return Graph(example, kind=kind) if kind else example
    if not (_is_file(word) or matrix):
        return Graph(word, kind=kind)
    from indep.io import sources
    from indep.io.faults import naming

    content, name = _content(word) if _is_file(word) else (word, "")
    found = sources.from_text(content, name, matrix, kind)
    with naming(name):
        graph = Graph(found, kind=kind)
    if type(found) is not Declarations:
        _tell_convention(found, name)
    return graph


def _tell_convention(found: Declarations, name: str) -> None:
    """Nothing in a matrix of 0 and 1 shows which way its arrows run, so say how it was read."""
    from indep.io.graphs.adjacency import CONVENTIONS, Matrix

    if isinstance(found, Matrix):
        meaning = CONVENTIONS[found.convention].meaning
        terminal.show_message(
            f"{name or 'this'} is read as a {found.convention} matrix: {meaning}."
        )


def load_model(word: str) -> Any:
    if _is_file(word):
        from indep.io.reading import parse_model

        return parse_model(*_content(word))
    if _is_graph_text(word):
        raise IndepError("arrow text has no numbers; give a model file or an example's name")
    return _example(indep.example_model, word)


def _example(find: Callable[[str], T], word: str) -> T:
    try:
        return find(str(word))
    except UnknownNameError as error:
        hint = "it is a folder" if os.path.isdir(word) else error.hint
        like_path = os.sep in word or "." in word
        cause = f"no such file or example: {word!r}"
        raise UnknownNameError(cause if like_path else f"{cause}; {hint}") from None


def load_data(word: str, **options: Any) -> "DataFrame":
    """The table in a file or on standard input. The `options` are those of `parse_data`."""
    from indep.io.tables.datafile import parse_data

    return parse_data(*_content(word, limits.DATA_FILE), **options)


def _content(word: str, limit: limits.Limit | None = None) -> tuple[bytes, str]:
    """What a file holds, or for `-` standard input, and its name."""
    if word != "-":
        return files.read_bytes(word, limit), word
    source = "standard input"
    return files.read_stream(sys.stdin.buffer, source, limit) if sys.stdin else b"", source


def load_distribution(word: str, args: Namespace) -> Any:
    """A model or, with the arguments `TABLE`, the joint table in a data file."""
    if not (args.rows or args.weights):
        return load_model(word)
    from indep.data.names import find_column

    frame = load_data(word)
    weights = find_column(args.weights, list(frame)) if args.weights else None
    return indep.Factor.from_frame(frame, weights)


def nodes(graph: Graph, words: str | Iterable[str]) -> list[Node]:
    """The nodes with these names or labels. A word is one node, or else a list with commas."""
    names: list[Node] = []
    for word in graph._by_label([words] if isinstance(words, str) else words):
        listed = word not in graph and re.search('[,"{]', str(word))
        try:
            names += name_list(str(word)) if listed else [word]
        except ParseError as error:
            raise ParseError(f"in the nodes {word!r}, {error}") from None
    names = graph._by_label(names)
    # A template's copies, such as x[1] and X[t+1], are none of its nodes. The library checks them.
    return names if graph.temporal or graph.plates else resolve(names, graph._wiring.number)


def load_claims(args: Namespace) -> list[Claim]:
    """The claims of the arguments `CLAIMS`."""
    claims = []
    for word in args.claims:
        claims += _parsed(word, _is_file(word))
    for path in args.file:
        claims += _parsed(path, True)
    if not claims:
        raise IndepError('no claim was given; one looks like "A _|_ B | C"')
    return claims


def as_asked(report: Report, args: Namespace) -> Report | Verdict:
    """For one typed claim, its verdict. A file gives a report, however few claims it has."""
    from_file = args.file or any(map(_is_file, args.claims))
    return report if from_file or len(report.verdicts) > 1 else report.verdicts[0]


def _parsed(word: str, is_file: bool) -> list[Claim]:
    text, file = word, ""
    if is_file:
        content, file = _content(word)
        text = files.decode(content, file)
    try:
        return parse_claims(text, file)
    except ParseError as error:
        if not is_file and _FILE_NAME.fullmatch(word):
            raise IndepError(f"no such file of claims: {word!r}") from None
        hint = "" if is_file or states_a_claim(word) else '; quote a whole claim: "A _|_ B | C"'
        place = file or f"in the claim {word!r}"
        raise ParseError(f"{place}, {error}{hint}") from None


def load_source(word: str, args: Namespace) -> tuple[Any, dict[str, float]]:
    """A graph or, with `AS_MODEL`, a model; and the options for checking it."""
    options = {} if args.tolerance is None else {"tolerance": args.tolerance}
    numbers = args.numbers or args.rows or args.weights
    return load_distribution(word, args) if numbers else load_graph(word), options


def limited(listing: L, args: Namespace) -> L:
    """The listing under the argument `LIMIT`."""
    return listing if args.limit is None else listing.limited(args.limit or None)
