"""The numbers of the built-in examples."""

from collections.abc import Callable
from itertools import product

from indep.examples.denoising import denoising_model
from indep.examples.graphs import EXAMPLES
from indep.models import BayesNet, Factor, MarkovNet


def student() -> BayesNet:
    return BayesNet(
        {
            "D": [0.6, 0.4],
            "G | I, D": [[0.3, 0.4, 0.3], [0.05, 0.25, 0.7], [0.9, 0.08, 0.02], [0.5, 0.3, 0.2]],
            "I": [0.7, 0.3],
            "S | I": [[0.95, 0.05], [0.2, 0.8]],
            "L | G": [[0.1, 0.9], [0.4, 0.6], [0.99, 0.01]],
        },
        states={"G": ["g1", "g2", "g3"]} | {v: [f"{v.lower()}0", f"{v.lower()}1"] for v in "DISL"},
    )


def _chance_of_one(*chances: float) -> list[list[float]]:
    return [[round(1 - chance, 12), chance] for chance in chances]


def traffic() -> BayesNet:
    return BayesNet(
        {
            "President": _chance_of_one(0.01),
            "Traffic | President, Accident": _chance_of_one(0.1, 0.5, 0.6, 0.9),
            "Accident": _chance_of_one(0.1),
        }
    )


def or_gate() -> BayesNet:
    return BayesNet({"X1": [0.5, 0.5], "Y | X1, X2": _chance_of_one(0, 1, 1, 1), "X2": [0.5, 0.5]})


def coins() -> BayesNet:
    toss, sides = {"fair": [0.5, 0.5], "biased": [0.9, 0.1]}, ["heads", "tails"]
    return BayesNet(
        {"Coin": [0.5, 0.5], "Toss1 | Coin": toss, "Toss2 | Coin": toss},
        states={"Coin": list(toss), "Toss1": sides, "Toss2": sides},
    )


def blood_type() -> BayesNet:
    """Each parent passes on either allele with equal chance. A and B both dominate O."""
    alleles = {"A": 0.3, "B": 0.1, "O": 0.6}  # round figures for their frequencies
    genotypes, types = ["AA", "AB", "AO", "BB", "BO", "OO"], ["A", "B", "AB", "O"]

    def offspring(mother: dict[str, float], father: dict[str, float]) -> list[float]:
        chances = dict.fromkeys(genotypes, 0.0)
        for (one, p), (other, q) in product(mother.items(), father.items()):
            chances["".join(sorted(one + other))] += p * q
        return list(chances.values())

    def shown_as(genotype: str) -> str:
        return "".join(allele for allele in "AB" if allele in genotype) or "O"

    gametes = [{allele: genotype.count(allele) / 2 for allele in alleles} for genotype in genotypes]
    inherited = [offspring(mother, father) for mother, father in product(gametes, repeat=2)]
    shown = [[float(shown_as(genotype) == each) for each in types] for genotype in genotypes]
    people = ["Mother", "Father", "Child"]
    return BayesNet(
        {
            "MotherGenotype": offspring(alleles, alleles),
            "ChildGenotype | MotherGenotype, FatherGenotype": inherited,
            "FatherGenotype": offspring(alleles, alleles),
            **{f"{person}Type | {person}Genotype": shown for person in people},
        },
        states={f"{person}Genotype": genotypes for person in people}
        | {f"{person}Type": types for person in people},
    )


def burglary() -> BayesNet:
    return BayesNet(
        {
            "Burglary": _chance_of_one(0.001),
            "Alarm | Burglary, Earthquake": _chance_of_one(0.001, 0.29, 0.94, 0.95),
            "Earthquake": _chance_of_one(0.002),
            "JohnCalls | Alarm": _chance_of_one(0.05, 0.9),
            "MaryCalls | Alarm": _chance_of_one(0.01, 0.7),
        }
    )


def asia() -> BayesNet:
    return BayesNet(
        {
            "asia": [0.01, 0.99],
            "tub | asia": [[0.05, 0.95], [0.01, 0.99]],
            "smoke": [0.5, 0.5],
            "lung | smoke": [[0.1, 0.9], [0.01, 0.99]],
            "bronc | smoke": [[0.6, 0.4], [0.3, 0.7]],
            "either | lung, tub": [[1, 0], [1, 0], [1, 0], [0, 1]],
            "xray | either": [[0.98, 0.02], [0.05, 0.95]],
            "dysp | bronc, either": [[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.1, 0.9]],
        },
        states=dict.fromkeys(EXAMPLES["asia"].graph.nodes, ("yes", "no")),
    )


def denoising() -> MarkovNet:
    return MarkovNet(
        denoising_model(3, 3).factors, attributes=EXAMPLES["denoising"].graph.attributes
    )


def _equally_likely(variables: str, rows: str) -> Callable[[], Factor]:
    return lambda: Factor.from_rows(list(variables), [list(map(int, row)) for row in rows.split()])


MODELS: dict[str, Callable[[], BayesNet | MarkovNet | Factor]] = {
    "student": student,
    "traffic": traffic,
    "or_gate": or_gate,
    "coins": coins,
    "blood_type": blood_type,
    "burglary": burglary,
    "asia": asia,
    "denoising": denoising,
    "xor": _equally_likely("XYZ", "000 011 101 110"),
    "pairwise_not_local": _equally_likely("XYZ", "000 111"),
    "local_not_global": _equally_likely("UWXYZ", "00000 00011 11000 11111"),
    "moussouris": _equally_likely("ABCD", "0000 1000 1100 1110 0001 0011 0111 1111"),
}
