"""Variables and their states: checking them, finding them by name, and the size of a table."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from math import prod
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Node, Nodes
from indep.errors import IndepError, OverlapError, TooLargeError, UnknownNameError

Array: TypeAlias = NDArray[np.float64]
State: TypeAlias = Hashable
States: TypeAlias = dict[Node, tuple[State, ...]]
StatesLike: TypeAlias = Mapping[Any, Iterable[State] | int]
Evidence: TypeAlias = Mapping[Any, State] | None

MAX_CELLS = 2**26  # 512 MiB
MAX_AXES = 64  # numpy's own limit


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


def refuse_large(
    sizes: Collection[int], what: str, limit: int = MAX_CELLS, needs: str = "needs"
) -> None:
    """Raise unless a table with these axes fits."""
    cells = prod(sizes)
    if cells > limit or len(sizes) > MAX_AXES:
        size = f"{cells:,}" if cells < 10**15 else f"about 2^{cells.bit_length() - 1:,}"
        most = f"{limit:,} cells" if cells > limit else f"{MAX_AXES} variables"
        raise TooLargeError(
            f"{what} {needs} a table of {size} cells over {words.count(len(sizes), 'variable')}; "
            f"the limit is {most}"
        )


def chosen(variables: Nodes, known: Collection[Node]) -> list[Node]:
    """One variable or several, without repeats. A set comes out in the order of `known`."""
    try:
        if isinstance(variables, Hashable) and variables in known:
            return [variables]
        if isinstance(variables, str | bytes) or not isinstance(variables, Iterable):
            return resolve([variables], known, "variable")
        found = dict.fromkeys(resolve(variables, known, "variable"))
    except TypeError as error:
        raise IndepError(f"a variable must be hashable: {error}") from None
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
    for name, state in given.items():
        variable = name if name in states else resolve([name], states, "variable")[0]
        if variable in asked:
            raise OverlapError.of(variable, given=True)
        found[variable] = state_index(states, variable, state)
    return found


def assignment(pairs: Iterable[tuple[Node, State]], limit: int = 12) -> str:
    """`D=d1, G=g3`."""
    parts = [f"{words.name(variable)}={words.printable(str(state))}" for variable, state in pairs]
    more = f" and {len(parts) - limit:,} more" if len(parts) > limit else ""
    return ", ".join(parts[:limit]) + more


def impossible(given: Evidence) -> IndepError:
    if not given:
        return IndepError("every assignment has weight zero, so this is no distribution")
    return IndepError(
        f"the evidence {assignment(given.items())} is impossible: its probability is zero"
    )


def whole_number(value: Any, what: str, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise IndepError(f"{what} must be a whole number, at least {least}; got {value!r}")
    return int(value)


def generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(whole_number(seed, "the seed"))


def numbers(values: Any, what: str) -> Array:
    """A new array of floats."""
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise IndepError(f"{what} must be numbers, in rows of equal length") from None
