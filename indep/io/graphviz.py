"""The one way to Graphviz: pygraphviz where it is installed, or else the system's `dot`."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, TypeAlias

from indep.errors import IndepError, ParseError

Attributes: TypeAlias = dict[str, str]

_LOCK = threading.Lock()  # Graphviz has global state, and so has standard error
_ERROR = re.compile(r"Error: (?:<stdin>: )?(?P<cause>.*) in line (?P<line>\d+)(?P<place>.*)")
# The lines of Graphviz, and of the font libraries under it.
_CHATTER = re.compile(
    rb"(?m)^(?:Error: |Warning: |String starting:|in label of |Fontconfig |\(\S+:\d+\): |\r?$).*\n"
)


class Subgraph(NamedTuple):
    """Its `nodes` include those of its own subgraphs."""

    name: str
    attributes: Attributes
    nodes: list[str]
    subgraphs: list["Subgraph"]


class Dot(NamedTuple):
    """A graph as Graphviz has it, with the defaults applied. Empty attributes are left out."""

    directed: bool
    attributes: Attributes
    nodes: dict[str, Attributes]
    edges: list[tuple[str, str, Attributes]]
    subgraphs: list[Subgraph]


def parse(source: str) -> Dot:
    """The graph in DOT text."""
    if _pygraphviz():
        with _opened(source) as graph:
            return _from_agraph(graph)
    # The program always runs a layout. This one takes linear time, and dot_json leaves it out.
    return _from_json(_run(source, "-Kosage", "-Tdot_json"))


def lay_out(source: str, engine: str) -> Dot:
    """The graph with the `pos`, `width` and `height` that an engine such as `dot` gives it."""
    if _pygraphviz():
        with _opened(source) as graph:
            with _reporting():
                graph.layout(engine)
            return _from_agraph(graph)
    return _from_json(_run(source, f"-K{engine}", "-Tjson0"))


def render(source: str, format: str, dpi: float | None = None) -> bytes:
    """Draw a graph in which everything has its position."""
    if _pygraphviz():
        with _opened(source) as graph, _reporting():
            if dpi:
                graph.graph_attr["dpi"] = f"{dpi:.2f}"
            graph.has_layout = True
            return bytes(graph.draw(format=format))
    return _run(source, "-Knop2", f"-T{format}", *([f"-Gdpi={dpi:.2f}"] if dpi else []))


def source_of(graph: Any) -> str:
    """The DOT text of a user's pygraphviz graph."""
    with _LOCK:
        return str(graph.string())


def _pygraphviz() -> Any:
    try:
        import pygraphviz
    except ImportError:
        return None
    return pygraphviz


@contextmanager
def _opened(source: str) -> Iterator[Any]:
    """A pygraphviz graph, which is made, used and freed under the lock."""
    pygraphviz = _pygraphviz()
    with _LOCK, closing(pygraphviz.AGraph()) as graph:
        with _reporting() as report:
            try:
                graph.from_string(source)
            except pygraphviz.DotError:
                graph.handle = None
        _refuse_syntax(report.decode(errors="replace"))  # after some, Graphviz gives half a graph
        if graph.handle is None:
            raise ParseError("expected a graph or digraph in DOT")
        yield graph


@contextmanager
def _reporting() -> Iterator[bytearray]:
    """Collect what Graphviz says, which it writes nowhere but to the C standard error.

    What other threads write there meanwhile is passed on.
    """
    report = bytearray()
    try:
        saved = os.dup(2)
    except OSError:  # it is closed, so the file below may even take its number
        saved = None
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 2)
        try:
            yield report
        finally:
            if saved is not None:
                os.dup2(saved, 2)
                os.close(saved)
            elif file.fileno() != 2:
                os.close(2)
            file.seek(0)
            report += file.read()
            if saved is not None and (others := _CHATTER.sub(b"", report)):
                os.write(2, others)


def _refuse_syntax(report: str) -> None:
    if error := _ERROR.search(report):
        cause = error["cause"].replace("memory exhausted", "too long a chain for Graphviz")
        raise ParseError(f"line {error['line']}: {cause}{error['place'][:80].rstrip()}")


def _from_agraph(graph: Any) -> Dot:
    def texts(attributes: Any, keys: list[str]) -> Attributes:
        """Item by item, since iterating leaves out what is inherited."""
        return {key: text for key in keys if (text := attributes[key])}

    def subgraphs(parent: Any) -> list[Subgraph]:
        return [
            Subgraph(
                each.name or "",
                texts(each.graph_attr, graph_keys),
                list(map(str, each)),
                subgraphs(each),
            )
            for each in parent.subgraphs_iter()
        ]

    graph_keys, node_keys, edge_keys = map(
        list, (graph.graph_attr, graph.node_attr, graph.edge_attr)
    )
    return Dot(
        graph.is_directed(),
        texts(graph.graph_attr, graph_keys),
        {str(node): texts(node.attr, node_keys) for node in graph},
        [(str(edge[0]), str(edge[1]), texts(edge.attr, edge_keys)) for edge in graph.edges_iter()],
        subgraphs(graph),
    )


def _run(source: str, *options: str) -> bytes:
    if not (program := shutil.which("dot")):
        raise IndepError(
            "this needs Graphviz: run pip install pygraphviz, or install the system's package, "
            "such as apt install graphviz, apk add graphviz or brew install graphviz"
        )
    done = subprocess.run([program, *options], input=source.encode(), capture_output=True)
    _refuse_syntax(report := done.stderr.decode(errors="replace"))
    if done.returncode or not done.stdout:
        raise IndepError(f"Graphviz failed: {report.strip()[:200] or 'it found no graph'}")
    return done.stdout


def _from_json(output: bytes) -> Dot:
    """Graphviz numbers the subgraphs, and then the nodes, in one list."""
    top = json.loads(output, strict=False)
    objects, count = top.get("objects", []), top["_subgraph_cnt"]

    def texts(item: dict[str, Any]) -> Attributes:
        return {k: v for k, v in item.items() if v and isinstance(v, str) and k != "name"}

    def subgraph(number: int) -> Subgraph:
        item = objects[number]
        nodes = [objects[k]["name"] for k in item.get("nodes", ())]
        inner = list(map(subgraph, item.get("subgraphs", ())))
        return Subgraph(item["name"], texts(item), nodes, inner)

    nested = {k for item in objects[:count] for k in item.get("subgraphs", ())}
    edges = sorted(top.get("edges", ()), key=lambda edge: (edge["tail"], edge["head"]))
    return Dot(
        top["directed"],
        texts(top),
        {item["name"]: texts(item) for item in objects[count:]},
        [(objects[e["tail"]]["name"], objects[e["head"]]["name"], texts(e)) for e in edges],
        [subgraph(k) for k in range(count) if k not in nested],
    )
