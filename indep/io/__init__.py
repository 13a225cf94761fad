"""Graphs, models and tables from files and from other libraries, and back.

`formats` is the table of formats. `sources` picks the reader for a text or an object, and
`reading` and `writing` are the public calls. A format's module is imported only when the format
comes up, and numpy only when numbers are asked for.
"""
