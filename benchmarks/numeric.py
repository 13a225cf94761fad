"""Posteriors and samples. Each tool has its network loaded, and its engine built, beforehand."""

import gzip
import logging
import random
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pyagrum as gum
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

import indep
from benchmarks.harness import NETWORKS, job, network_path, race

QUERIES = 40
ROWS = 100_000

logging.getLogger("pgmpy").setLevel(logging.ERROR)


@cache
def load(name):
    """The network, for indep and for pyAgrum."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.bif")
        path.write_bytes(gzip.decompress(network_path(name).read_bytes()))
        return indep.read_model(path), gum.loadBN(str(path))


def for_pgmpy(model):
    """From our tables, since pgmpy takes minutes to read the larger files."""
    network = DiscreteBayesianNetwork([(u, v) for u, _, v in model.graph.edges])
    network.add_nodes_from(model.graph.nodes)
    for node, factor in model.factors.items():
        *parents, _ = factor.states
        *counts, size = factor.values.shape
        names = {variable: list(states) for variable, states in factor.states.items()}
        values = factor.values.reshape(-1, size).T
        network.cpds.append(TabularCPD(node, size, values, parents, counts, state_names=names))
    return network


def questions(model):
    """A node and three observations, taken from a sampled row so that they are possible."""
    pick = random.Random(0)
    for row in model.sample(QUERIES).to_dict("records"):
        x, *seen = pick.sample(model.graph.nodes, 4)
        yield x, {node: row[node] for node in seen}


def race_posteriors(name):
    model, agrum = load(name)
    asks = list(questions(model))

    def with_agrum(engine):
        def ask(x, given):
            engine.setEvidence(given)
            engine.setTargets({x})
            return engine.posterior(x).toarray()

        return lambda: [ask(x, given) for x, given in asks]

    pgmpy = VariableElimination(for_pgmpy(model))
    peers = {
        "pyAgrum VariableElimination": with_agrum(gum.VariableElimination(agrum)),
        "pyAgrum LazyPropagation": with_agrum(gum.LazyPropagation(agrum)),
        "pgmpy": lambda: [pgmpy.query([x], given, show_progress=False).values for x, given in asks],
    }
    return race(
        name,
        lambda: [model.query(x, given=given).values for x, given in asks],
        peers,
        units=len(asks),
        same=lambda a, b: np.allclose(np.concatenate(a), np.concatenate(b), rtol=0, atol=1e-6),
    )


@job("posterior", target=2)
def posterior():
    return map(race_posteriors, NETWORKS)


def race_samples(name):
    model, agrum = load(name)

    def with_agrum():
        generator = gum.BNDatabaseGenerator(agrum)
        generator.drawSamples(ROWS)
        return generator

    def same_frequencies(ours, generator):
        """In a tenth of pyAgrum's rows and twenty of its columns, as they are slow to get at."""
        names = list(generator.varOrderNames())
        for column in random.Random(0).sample(range(len(names)), 20):
            theirs = [generator.samplesAt(row, column) for row in range(ROWS // 10)]
            mine = ours[names[column]].value_counts(normalize=True, sort=False)
            shares = np.bincount(theirs, minlength=len(mine)) / len(theirs)
            if np.abs(mine.to_numpy() - shares).max() > 0.025:
                return False
        return True

    return race(name, lambda: model.sample(ROWS), {"pyAgrum": with_agrum}, same=same_frequencies)


@job("sampling", target=20)
def sampling():
    return map(race_samples, NETWORKS)
