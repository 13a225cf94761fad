"""The independence structure of graphical models: answers that say why, and draw themselves.

The public names are listed in `__init__.pyi`. Each is imported when it is first used, so asking
a graph a question never loads numpy, pandas, networkx or Graphviz.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
