"""Plates and time: graphs that stand for many copies of their nodes.

`template` reads such a graph, and `terms` the names in a claim about it. `copies` unrolls the
plates, and `evidence` says what is asked and known at every time. Verdicts come from a `window`,
with the `excursions` beyond it as edges. Reasons are given on a finite `unrolling`.
"""
