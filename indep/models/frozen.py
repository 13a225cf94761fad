"""Models can't be changed: what they have worked out would no longer match their numbers."""

from typing import Any, NoReturn, TypeVar

import numpy as np

K = TypeVar("K")
V = TypeVar("V")


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("this is part of a model, and read-only; build a new model")


class FrozenDict(dict[K, V]):
    """Unlike `MappingProxyType`, it prints, pickles and goes to JSON as a dict."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def read_only(value: V) -> V:
    if isinstance(value, np.ndarray):
        value.setflags(write=False)
    return value


class Frozen:
    """Attributes are set once, by `_set`, and arrays among them are read-only."""

    __slots__ = ()

    def _set(self, **attributes: Any) -> None:
        vars(self).update({name: read_only(value) for name, value in attributes.items()})

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set(**state)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} can't be changed; build a new one")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)
