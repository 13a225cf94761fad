"""From a file, or its content, to a graph or a model."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from indep.core.arrows import Declarations
from indep.core.graph import Graph
from indep.errors import IndepError, TooLargeError
from indep.io import files, recognize
from indep.io.faults import fault, naming
from indep.io.models.network import Network

if TYPE_CHECKING:
    from indep.models import BayesNet, MarkovNet


@contextmanager
def _uncollected() -> Iterator[None]:
    """Parsing keeps all that it builds, so searches for garbage would only double its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def read(path: files.FilePath) -> Graph:
    """The graph in a file, with its latent nodes, labels and positions. Linear time.

    The formats are arrow text and dagitty, DOT, GML, GraphML, Tetrad text, bnlearn's model strings,
    CSV edge lists and adjacency matrices, and those of `read_model`. Any may be packed with gzip.
    """
    return parse_graph(_content(path), os.fspath(path))


def read_model(path: files.FilePath) -> "BayesNet | MarkovNet":
    """The network in a BIF, XMLBIF, Hugin, XDSL or UAI file, with its numbers. Linear time."""
    return parse_model(_content(path), os.fspath(path))


@_uncollected()
def parse_graph(text: str | bytes, source_name: str) -> Graph:
    """`read`, for content that is at hand. Errors call it `source_name`.

    >>> parse_graph("[A][B|A][C|A:B]", "a model string")
    Graph('A -> B; A -> C; B -> C')
    """
    found = _parse(text, source_name)
    with naming(source_name):
        return Graph(found.declarations() if isinstance(found, Network) else found)


@_uncollected()
def parse_model(text: str | bytes, source_name: str) -> "BayesNet | MarkovNet":
    """`read_model`, for content that is at hand. Errors call it `source_name`.

    >>> parse_model("BAYES 1 2  1 1 0  2 0.25 0.75", "a coin").query("0")["1"]
    0.75
    """
    found = _parse(text, source_name)
    with naming(source_name):
        if not isinstance(found, Network):
            raise IndepError(
                "this is a graph with no numbers; BIF, XMLBIF, NET, XDSL and UAI have them"
            )
        from indep.io.models.tables import model

        return model(found)


def _content(path: files.FilePath) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise IndepError(f"expected the path of a file, not a {type(path).__name__}")
    return files.read_bytes(path)


def _parse(content: str | bytes, name: str) -> Declarations | Network:
    if len(content) > (most := files.MAX_BYTES):
        raise TooLargeError(f"{name} holds more than the limit of {most // 2**20} MiB")
    start = content[:4096]
    if recognize.is_xml(start if isinstance(start, bytes) else start.encode(errors="replace")):
        with naming(name):
            return _parse_xml(content)
    text = content if isinstance(content, str) else files.decode(content, name)
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    with naming(name):
        if "\0" in text:
            raise fault(text.count("\n", 0, text.index("\0")) + 1, "this is not UTF-8 text")
        if recognize.is_blank(text):
            raise IndepError("it is empty, or holds only comments")
        reader = recognize.format_of(text, name)
        module = import_module("indep.core.arrows" if reader == "arrows" else _module(reader))
        return module.parse(text)  # type: ignore[no-any-return]


def _module(reader: str) -> str:
    has_numbers = reader in ("bif", "hugin", "uai", "xdsl", "xmlbif")
    return f"{__package__}.{'models' if has_numbers else 'graphs'}.{reader}"


def _parse_xml(content: str | bytes) -> Declarations | Network:
    from indep.io.markup import tree

    root = tree(content)
    if root.tag not in recognize.XML_ROOTS:
        raise fault(root.line, f"<{root.tag[:40]}> is not the root of XMLBIF, XDSL or GraphML")
    module = import_module(_module(recognize.XML_ROOTS[root.tag]))
    return module.parse(root)  # type: ignore[no-any-return]
