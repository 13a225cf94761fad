"""Variables and their states: checking them, finding them by name, and the size of a table."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from math import prod
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from indep import limits
from indep.core import words
from indep.core.arguments import as_seed, resolve, several
from indep.core.graph import Node, Nodes
from indep.core.phrases import Phrase, join, name
from indep.errors import IndepError, OverlapError, UnknownNameError
from indep.limits import Limit

Array: TypeAlias = NDArray[np.float64]
State: TypeAlias = Hashable
States: TypeAlias = dict[Node, tuple[State, ...]]
StatesLike: TypeAlias = Mapping[Any, Iterable[State] | int]
Evidence: TypeAlias = Mapping[Any, State] | None


def checked_states(states: StatesLike) -> States:
    """Each variable with a tuple of distinct states. A number k stands for 0, …, k − 1."""
    if not isinstance(states, Mapping):
        raise IndepError("states must map each variable to its states, as in {'A': ['no', 'yes']}")
    return {variable: _listed(variable, own) for variable, own in states.items()}


def _listed(variable: Node, states: Any) -> tuple[State, ...]:
    if type(states) is not tuple and type(states) is not list:
        if isinstance(states, Integral):
            refuse_large([int(states)], words.name(variable))
            states = range(int(states))
        elif isinstance(states, np.ndarray):
            states = states.tolist()
        if isinstance(states, str | bytes | set | frozenset) or not isinstance(states, Iterable):
            raise IndepError(f"the states of {words.name(variable)} must be a list, not {states!r}")
    listed = tuple(states)
    try:
        distinct = len(set(listed))
    except TypeError as error:
        raise IndepError(f"a state of {words.name(variable)} is not hashable: {error}") from None
    if not listed or distinct < len(listed):
        fault = "the same state twice" if listed else "no states"
        raise IndepError(f"{words.name(variable)} has {fault}")
    return listed


def merged_states(scopes: Iterable[States]) -> States:
    """The variables of several tables, which must agree on the states of those they share."""
    merged: States = {}
    for scope in scopes:
        for variable, states in scope.items():
            if merged.setdefault(variable, states) != states:
                raise IndepError(
                    f"{words.name(variable)} has the states {words.names(merged[variable], 8)} "
                    f"in one table and {words.names(states, 8)} in another"
                )
    return merged


def refuse_large(sizes: Collection[int], what: str, limit: Limit | None = None) -> None:
    """Raise unless a table with these axes fits."""
    cells, limit = prod(sizes), limit or limits.TABLE_CELLS
    if cells > limit.most or len(sizes) > limits.TABLE_VARIABLES.most:
        size = f"{cells:,}" if cells < 10**15 else f"2^{cells.bit_length() - 1:,}"
        axes = words.count(len(sizes), "variable")
        need = f"{what} needs a table of at least {size} cells over {axes}"
        limit.check(cells, f"{need}. {limit.remedy}" if limit.remedy else need)
        raise limits.TABLE_VARIABLES.error(need)


def chosen(variables: Nodes, known: Collection[Node]) -> list[Node]:
    """One variable or several, without repeats. A set comes out in the order of `known`."""
    found = dict.fromkeys(resolve(several(variables, known), known, "variable"))
    if isinstance(variables, set | frozenset):
        return [variable for variable in known if variable in found]
    return list(found)


def state_index(states: States, variable: Node, state: State) -> int:
    """Where a state is on its variable's axis. Text may name a state by its `str`."""
    own = states[variable]
    if not isinstance(state, Hashable) or state not in own:
        try:
            [state] = resolve([str(state)], own, "state")
        except UnknownNameError:
            error = UnknownNameError.among(state, own, "state")
            raise UnknownNameError(f"for {words.name(variable)}, {error}") from None
    return own.index(state)


def observed(states: States, given: Evidence, asked: Collection[Node] = ()) -> dict[Node, int]:
    """The evidence as each variable's index on its axis. It must leave out the `asked`."""
    if given is None or (isinstance(given, Collection) and not len(given)):
        return {}
    if not hasattr(given, "items"):
        raise IndepError(f"evidence maps variables to states, as in {{'G': 'g3'}}; got {given!r}")
    found = {}
    for key, state in given.items():
        variable = key if key in states else resolve([key], states, "variable")[0]
        if variable in asked:
            raise OverlapError.of(variable, given=True)
        found[variable] = state_index(states, variable, state)
    return found


def assignment(pairs: Iterable[tuple[Node, State]], limit: int = 12) -> Phrase:
    """`D=d1, G=g3`."""
    shown, rest = words.first(pairs, limit)
    listed = join(", ", (name(variable) + f"={state_text(state)}" for variable, state in shown))
    return listed + f" {words.more(rest)}" if rest else listed


def state_text(state: State) -> str:
    return words.printable(str(state))


def impossible(given: Evidence) -> IndepError:
    if not given:
        return IndepError("every assignment has weight zero, so this is no distribution")
    return IndepError(
        f"the evidence {assignment(given.items())} is impossible: its probability is zero"
    )


def generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    return np.random.default_rng(seed if isinstance(seed, np.random.Generator) else as_seed(seed))


def numbers(values: Any, what: str) -> Array:
    """A new array of floats."""
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise IndepError(f"{what} must be numbers, in rows of equal length") from None
