"""Graphs, claims, their text, and the kinds of result that every other layer returns."""
