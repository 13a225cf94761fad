"""The first pass: where the nodes and edges of the bare graph go. Annotations take no part."""
