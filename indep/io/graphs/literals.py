"""A list of edges as Python prints it, or as JSON: `[(0, 1), (1, 2)]` or `['a->b', 'b<->c']`."""

import ast
from typing import Any

from indep import limits
from indep.core import arrows
from indep.core.declarations import Declarations
from indep.core.edges import Edge
from indep.errors import ParseError
from indep.io.faults import fault, shown


def parse(text: str) -> Declarations:
    """Python's parser builds the tree, and nothing in it is run."""
    limits.LITERAL_CHARACTERS.check(len(text))
    try:
        body = ast.parse(text.lstrip(" \t")).body
    except SyntaxError as error:
        raise fault(error.lineno or 1, f"this is no Python list of edges: {error.msg}") from None
    except (MemoryError, RecursionError, ValueError):
        raise ParseError("this is no Python list of edges") from None
    items: list[Any] = [getattr(statement, "value", statement) for statement in body]
    if len(items) == 1 and isinstance(items[0], ast.List | ast.Tuple):
        items = items[0].elts
    found = Declarations()
    for item in items:
        if isinstance(item, ast.Constant) and isinstance(item.value, str):
            edges = _edges(item.value)
        elif len(parts := _names(item)) in (2, 3):
            edges = [(parts[0], parts[1] if len(parts) == 3 else "->", parts[-1])]
        else:
            edges = []
        if not edges:
            piece = shown(ast.get_source_segment(text, item) or "")
            raise fault(
                item.lineno, f"expected an edge such as ('a', 'b') or 'a->b', found {piece}"
            )
        found.edges += edges
    return found


def _edges(text: str) -> list[Edge]:
    """Those of a piece of arrow text that declares nothing else."""
    try:
        found = arrows.parse(text)
    except ParseError:
        return []
    joined = {end for edge in found.edges for end in edge[::2]}
    return [] if found.latent or found.attributes or found.nodes.keys() - joined else found.edges


def _names(item: ast.AST) -> list[str]:
    """The items of a tuple or list of texts and whole numbers."""
    values = [getattr(each, "value", None) for each in getattr(item, "elts", ())]
    plain = not isinstance(item, ast.Set) and all(type(value) in (str, int) for value in values)
    return list(map(str, values)) if plain else []
