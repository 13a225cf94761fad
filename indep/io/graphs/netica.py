"""Netica's `.dne` files are known only so that the refusal can name them."""

from typing import NoReturn

from indep.errors import IndepError


def parse(text: str) -> NoReturn:
    raise IndepError(
        "this is Netica's format (.dne), which is not read; "
        "save the network as Hugin NET, XDSL or BIF, as GeNIe can"
    )
