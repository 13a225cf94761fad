import json
from math import factorial

import pytest

import indep


def test_to_dag_prints_what_the_function_returns(cli):
    text = "A -> B <- C; B -- D"
    assert cli("to-dag", text).out.strip() == str(indep.to_dag(text))
    refused, triangulated = (
        cli(name, "A -- B -- C -- D -- A") for name in ("to-dag", "perfect-dag")
    )
    assert refused.status == 2 and "A — B — C — D — A has no chord" in refused.err
    assert triangulated.status == 1 and "A -- C" in triangulated.out


def test_a_printed_mag_or_pag_reads_back(cli):
    graph = indep.Graph(indep.example("asia"), latent="smoke", selected="xray")
    for name in ("mag", "pag"):
        out = cli(name, "asia", "--latent", "smoke", "--selected", "xray").out
        assert indep.Graph(out) == getattr(indep, name)(graph)


def test_a_count_is_exact_however_long(cli):
    pairs = "; ".join(f"a{k} -- b{k}" for k in range(15_000))
    digits = cli("equivalent-dags", pairs, "--count").out.strip()
    assert len(digits) == 4516 and int(digits[-9:]) == pow(2, 15_000, 10**9)
    assert json.loads(cli("equivalent-dags", pairs, "--count", "--json").out)["count"] == digits
    run = cli("equivalent-dags", "a -- b -- c -- a", "--count", "--json")
    assert json.loads(run.out) == {"count": factorial(3)}


def test_all_samples_are_printed(cli):
    run = cli("equivalent-dags", "a -- b -- c", "--known", "b -> a", "--samples", 150, "--json")
    dags = json.loads(run.out)["dags"]
    assert len(dags) == 150 and all(["b", "->", "a"] in dag for dag in dags)


@pytest.mark.parametrize("options", ["--count --samples 2", "--samples 2 --limit 1", "--seed 3"])
def test_an_option_that_would_be_ignored_is_refused(cli, options):
    assert cli("equivalent-dags", "asia", *options.split()).status == 2


def test_orient_and_compare_draw_themselves(cli, tmp_path):
    file = tmp_path / "figure.svg"
    assert cli("orient", "A -- B -- C", "--known", "A -> B", "-o", file).status == 0
    assert "rule 1" in file.read_text(encoding="utf-8")
    assert cli("compare", "A -> B -> C", "A o-o B o-o C", "-o", file).status == 0
    assert "within one equivalence class" in file.read_text(encoding="utf-8")
