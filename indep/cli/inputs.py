"""From the words on the command line to graphs, models, nodes and claims."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import indep
from indep import limits
from indep.core.arguments import resolve
from indep.core.claim import Claim, parse_claims
from indep.core.claim_text import name_list, states_a_claim
from indep.core.graph import Graph, Node
from indep.core.results import Listing, Report, Verdict
from indep.errors import IndepError, ParseError, UnknownNameError
from indep.io import files

if TYPE_CHECKING:
    from pandas import DataFrame

L = TypeVar("L", bound=Listing[Any])

_ARROW_TEXT = re.compile(r"->|<-|--|[;→←↔{]")
_FILE_NAME = re.compile(r"[\w/.-]+\.[a-z]+")


def standard_input() -> bytes:
    return files.read_stream(sys.stdin.buffer, "standard input") if sys.stdin else b""


def _is_file(word: str) -> bool:
    """A folder does not hide an example of its name, and a pipe counts as a file."""
    return os.path.exists(word) and not os.path.isdir(word)


def _is_arrow_text(word: str) -> bool:
    return bool(_ARROW_TEXT.search(word)) and not _FILE_NAME.fullmatch(word)  # as my--graph.dot


def load_graph(word: str) -> Graph:
    if word == "-":
        from indep.io.reading import parse_graph

        return parse_graph(standard_input(), "standard input")
    if _is_file(word):
        return indep.read(word)
    if _is_arrow_text(word):
        return Graph(word)
    try:
        return indep.example(word)
    except UnknownNameError as error:
        raise _missing(word, error) from None


def load_model(word: str) -> Any:
    if word == "-":
        from indep.io.reading import parse_model

        return parse_model(standard_input(), "standard input")
    if _is_file(word):
        return indep.read_model(word)
    if _is_arrow_text(word):
        raise IndepError("arrow text has no numbers; give a model file or an example's name")
    try:
        return indep.example_model(word)
    except UnknownNameError as error:
        raise _missing(word, error) from None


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


def _missing(word: str, error: UnknownNameError) -> IndepError:
    hint = "it is a folder" if os.path.isdir(word) else error.hint
    like_path = os.sep in word or "." in word
    return IndepError(f"no such file or example: {word!r}" + ("" if like_path else f"; {hint}"))


def nodes(graph: Graph, words: str | Iterable[str]) -> list[Node]:
    """The nodes that these words name. A word is one node, or else a list with commas."""
    found = []
    for word in [words] if isinstance(words, str) else words:
        listed = word not in graph and re.search('[,"{]', word)
        try:
            found += resolve(name_list(word) if listed else [word], graph._wiring.number)
        except ParseError as error:
            raise ParseError(f"in the nodes {word!r}, {error}") from None
    return found


def load_claims(args: Namespace) -> list[Claim]:
    """The claims of the arguments `CLAIMS`."""
    claims = []
    for word in args.claims:
        claims += _parsed(word, _holds_claims(word))
    for path in args.file:
        claims += _parsed(path, True)
    if not claims:
        raise IndepError('no claim was given; one looks like "A _|_ B | C"')
    return claims


def as_asked(report: Report, args: Namespace) -> Report | Verdict:
    """For one typed claim, its verdict. A file gives a report, however few claims it has."""
    from_file = args.file or any(map(_holds_claims, args.claims))
    return report if from_file or len(report.verdicts) > 1 else report.verdicts[0]


def _holds_claims(word: str) -> bool:
    return word == "-" or _is_file(word)


def _parsed(word: str, is_file: bool) -> list[Claim]:
    text, file = word, ""
    if is_file:
        file = "standard input" if word == "-" else word
        text = files.decode(standard_input() if word == "-" else files.read_bytes(word), file)
    try:
        return parse_claims(text, file)
    except ParseError as error:
        if not is_file and _FILE_NAME.fullmatch(word):
            raise IndepError(f"no such file of claims: {word!r}") from None
        hint = "" if is_file or states_a_claim(word) else '; quote a whole claim: "A _|_ B | C"'
        place = file or f"in the claim {word!r}"
        raise ParseError(f"{place}, {error}{hint}") from None


def load_source(word: str, args: Namespace) -> tuple[Any, dict[str, float]]:
    """A graph or, with `--numbers`, a model; and the options for checking it."""
    options = {} if args.tolerance is None else {"tolerance": args.tolerance}
    numbers = args.numbers or args.rows or args.weights
    return load_distribution(word, args) if numbers else load_graph(word), options


def limited(listing: L, args: Namespace) -> L:
    """The listing under the argument `LIMIT`."""
    return listing if args.limit is None else listing.limited(args.limit or None)
