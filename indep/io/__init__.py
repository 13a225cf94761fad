"""Graphs and models from files, and to them.

`recognize` names the format of a file, and the module of that name reads it: its `parse` gives
the `Declarations` of a graph or, where the format has numbers, a `Network`. Its `compose`, if it
has one, writes the format. A module is imported only when its format comes up, and numpy only
when numbers are asked for.
"""
