"""Which job takes which kind of graph. One that has no meaning for a graph is refused here."""

from indep.core.graph import Graph
from indep.errors import IndepError

_UNROLL = "unroll gives a plain graph of the copies"
# What a graph can be or have, in words, and what to do where a job does not take it.
TRAITS = {
    "dag": ("a DAG", ""),
    "undirected": ("an undirected graph", ""),
    "partly-directed": ("a partly directed graph", "to_dag gives one of its DAGs"),
    "admg": (
        "a graph with <-> edges",
        "write each as a latent parent, as in A <- U -> B; U [latent], or get its class from pag",
    ),
    "mag": ("a MAG", "pag gives its class"),
    "pag": ("a PAG", "it is a class of MAGs, and mag gives one of them"),
    "cyclic": ("a graph with nonlinear feedback", ""),
    "linear-cyclic": ("a linear cyclic graph", ""),
    "fixed": ("a graph with fixed nodes", ""),
    "selected": ("a graph with selected nodes", ""),
    "deterministic": ("a graph with deterministic nodes", ""),
    "plates": ("a graph with plates", _UNROLL),
    "plate-parents": ("a graph with an arrow out of a plate", _UNROLL),
    "time": ("a template in time", "unroll gives a plain graph of a few times"),
}

_ANCESTRAL = "mag pag"
_FEEDBACK = "cyclic linear-cyclic"
_TEMPLATES = "plates plate-parents time"
_NO_CLASS_OF_DAGS = f"admg {_ANCESTRAL} {_FEEDBACK} fixed selected deterministic {_TEMPLATES}"

# For each job, the traits that it refuses.
_REFUSED = {
    "check": "",
    "reachable": "time",
    "trails": "time",
    "bayes_ball": "cyclic time",
    "markov_blanket": "",
    "separator": "",
    "separators": "time",
    "independences": "time",
    "check_markov": _TEMPLATES,
    "faithful": _TEMPLATES,
    "moralize": "plate-parents time",
    "maximal_cliques": "plate-parents time",
    "factorization": f"admg {_ANCESTRAL} {_FEEDBACK}",
    "parameter_count": f"admg {_ANCESTRAL} {_FEEDBACK}",
    "v_structures": f"admg {_ANCESTRAL} {_FEEDBACK} plate-parents time",
    "cpdag": _NO_CLASS_OF_DAGS,
    "equivalent_dags": _NO_CLASS_OF_DAGS,
    "orient": f"admg mag {_FEEDBACK} fixed selected deterministic {_TEMPLATES}",
    "to_dag": f"admg {_ANCESTRAL} {_FEEDBACK} {_TEMPLATES}",
    "perfect_undirected": f"deterministic {_TEMPLATES}",
    "equivalent": _TEMPLATES,
    "latent_projection": _TEMPLATES,
    "mag": f"{_FEEDBACK} deterministic {_TEMPLATES}",
    "pag": f"linear-cyclic deterministic {_TEMPLATES}",
    "compare": _TEMPLATES,
    "adjustment": f"{_FEEDBACK} deterministic plates plate-parents",
    "instruments": f"{_FEEDBACK} deterministic plates plate-parents",
    "front_door": f"{_FEEDBACK} selected deterministic plates plate-parents",
    "confirm": "cyclic",
    "random_model": f"cyclic {_TEMPLATES}",
    "audit": _TEMPLATES,
    "draw": "",
    "explore": "time",
    "quiz": "time",
}
JOBS = {job: frozenset(refused.split()) for job, refused in _REFUSED.items()}


def _plate_crossings(graph: Graph) -> set[bool]:
    """For the edges that cross a plate's border, whether each ties copies together from below.

    With no such edge the unrolled graph is the drawn one many times over, so every job is right.
    """
    found = set()
    for u, mark, v in graph.edges:
        tail, head = (set(graph._plates.get(node, ())) for node in (u, v))
        if tail != head and u not in graph.fixed:
            found.add(not tail <= head if mark == "->" else graph.kind != "undirected")
    return found


def traits(graph: Graph) -> list[str]:
    """The graph's kind, then its roles and whether it is a template."""
    crossings = _plate_crossings(graph) if graph._plates else set()
    has = {
        "fixed": graph.fixed,
        "selected": graph.selected,
        "deterministic": graph.deterministic,
        "plates": crossings,
        "plate-parents": True in crossings,
        "time": graph.temporal,
    }
    kind = "partly-directed" if graph.partly_directed else graph.kind
    return [kind, *(trait for trait, present in has.items() if present)]


def require(graph: Graph, job: str, name: str = "") -> Graph:
    """`graph`, if the job has a meaning for it. Jobs that share a row give their own `name`."""
    for trait in traits(graph) if JOBS[job] else ():
        if trait in JOBS[job]:
            what, remedy = TRAITS[trait]
            if trait == "cyclic" and "linear-cyclic" not in JOBS[job]:
                remedy = 'if the model is linear, declare kind="linear-cyclic"'
            refusal = f"{name or job} is not defined for {what}"
            raise IndepError(f"{refusal}; {remedy}" if remedy else refusal)
    return graph
