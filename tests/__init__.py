"""A regular package, so that a `tests` which a peer has installed does not hide it."""
