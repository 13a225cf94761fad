"""The formats of graphs, a module each."""
