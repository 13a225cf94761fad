"""From a file, or its content, to a graph or a model."""

from indep.core import arrows, files
from indep.core.graph import Graph
from indep.formats.faults import naming


def read(path: files.FilePath) -> Graph:
    """The graph in a file."""
    return parse_graph(files.read_text(path), str(path))


def parse_graph(text: str, source_name: str) -> Graph:
    with naming(source_name):
        if "probability" in text and "variable" in text:
            from indep.formats import bif

            return Graph(bif.parse(text).declarations())
        return Graph(arrows.parse(text))
