"""From a file, or its content, to a graph or a model."""

import os
from typing import TYPE_CHECKING

from indep.core.declarations import Declarations
from indep.core.graph import Graph
from indep.errors import IndepError
from indep.io import files, sources
from indep.io.faults import naming

if TYPE_CHECKING:
    from indep.models import BayesNet, MarkovNet


def read(path: files.FilePath, *, kind: str | None = None, matrix: str | None = None) -> Graph:
    """The graph in a file, with its roles, plates, labels and positions. Linear time.

    The content tells the format; docs/formats.md lists them. Any may be packed with gzip.
    `kind` is as for `Graph`, for a file that does not say it. `matrix` is the convention of an
    adjacency matrix, as for `from_matrix`.
    """
    return parse_graph(_content(path), os.fspath(path), kind=kind, matrix=matrix)


def read_model(path: files.FilePath) -> "BayesNet | MarkovNet":
    """The network in a BIF, XMLBIF, Hugin, XDSL or UAI file, with its numbers. Linear time."""
    return parse_model(_content(path), os.fspath(path))


def parse_graph(
    content: str | bytes, name: str, *, kind: str | None = None, matrix: str | None = None
) -> Graph:
    """`read`, for content that is at hand. Errors call it `name`.

    >>> parse_graph("[A][B|A][C|A:B]", "a model string")
    Graph('A -> B; A -> C; B -> C')
    """
    found = sources.from_text(content, name, matrix, kind)
    with naming(name):
        return Graph(found, kind=kind)


def parse_model(content: str | bytes, name: str) -> "BayesNet | MarkovNet":
    """`read_model`, for content that is at hand. Errors call it `name`.

    >>> parse_model("BAYES 1 2  1 1 0  2 0.25 0.75", "a coin").query("0")["1"]
    0.75
    """
    found = sources.parse(content, name)
    with naming(name):
        if isinstance(found, Declarations):
            raise IndepError(
                "this is a graph with no numbers; BIF, XMLBIF, NET, XDSL and UAI have them"
            )
        from indep.io.models.tables import model

        return model(found)


def _content(path: files.FilePath) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise IndepError(f"expected the path of a file, not a {type(path).__name__}")
    return files.read_bytes(path)
