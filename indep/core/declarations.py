"""What a text, a file or another library's object says of a graph."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from indep.core.edges import Edge

FLAGS = ("exposure", "outcome", "adjusted", "selected")  # those that dagitty has too
ROLES = ("latent", "fixed", "deterministic", "selected")
DECLARED_KINDS = ("mag", "pag", "cyclic", "linear-cyclic")  # what the marks alone don't tell


@dataclass
class Declarations:
    """What a source says of a graph, before any of it is checked.

    The keys of `edge_attributes` are edges as they stand in `edges`. `rows` and `options` are
    wishes for its figure.
    """

    nodes: dict[Hashable, None] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    latent: list[Hashable] = field(default_factory=list)
    attributes: dict[Hashable, dict[str, str]] = field(default_factory=dict)
    kind: str = ""
    edge_attributes: dict[Edge, dict[str, str]] = field(default_factory=dict)
    rows: list[list[Hashable]] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)


def is_set(flag: object) -> bool:
    """Whether the value of a flag says yes. No value at all does."""
    return str(flag).strip().lower() not in ("no", "false", "0", "0.0")
