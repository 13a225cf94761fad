"""A way for compiled loops to notice Ctrl-C."""


def allow_interrupt() -> None:
    """Return to the interpreter, which handles signals and switches threads on every call.

    The call itself does the work, so this file must stay uncompiled.
    """
