"""`read_model` on BIF, beside pyAgrum. Both read the same unpacked file."""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum

import indep
from benchmarks.harness import NETWORKS, job, network_path, race


def same_tables(ours, theirs):
    """pyAgrum's arrays have their variables in reverse, and it reads in single precision."""

    def same(node):
        table = theirs.cpt(node)
        axes = list(reversed(table.names))
        factor = ours.factors[node]
        values = table.toarray().transpose([axes.index(name) for name in factor.states])
        labels = tuple(theirs.variable(node).labels())
        return labels == ours.states[node] and np.allclose(factor.values, values, atol=1e-6)

    return set(ours.factors) == theirs.names() and all(map(same, ours.factors))


@job("read_model", target=2)
def read_model():
    with tempfile.TemporaryDirectory() as folder:
        for name in NETWORKS:
            path = Path(folder, f"{name}.bif")
            path.write_bytes(gzip.decompress(network_path(name).read_bytes()))
            peers = {"pyAgrum": partial(pyagrum.loadBN, str(path))}
            yield race(name, partial(indep.read_model, path), peers, same=same_tables)
