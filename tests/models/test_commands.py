import json

import pandas as pd
import pytest

import indep
from indep.examples import EXAMPLES


def test_query(cli):
    run = cli("query", "student", "I", "--given", "G=g3,D=d1", "--json")
    assert json.loads(run.out)["posterior"]["values"][1] == pytest.approx(0.1091, abs=5e-5)
    run = cli(
        "query", "traffic", "Accident", "--given", "Traffic=1", "President=1", "--steps", "--json"
    )
    assert [step["kind"] for step in json.loads(run.out)["steps"]] == [
        "prior",
        "evidential",
        "intercausal",
    ]


def test_states_with_signs_and_commas(cli, tmp_path):
    (tmp_path / "joint.csv").write_text('age,ill\n>=7,yes\n"(0, 7)",no\n')
    for state, ill in [(">=7", [0, 1]), ("(0, 7)", [1, 0])]:
        run = cli(
            "query", tmp_path / "joint.csv", "ill", "--rows", "--given", f"age={state}", "--json"
        )
        assert json.loads(run.out)["posterior"]["values"] == ill


def test_sample_writes_csv(cli, tmp_path):
    assert cli("sample", "student", 20, "--seed", 1, "-o", tmp_path / "rows.csv").status == 0
    expected = indep.example_model("student").sample(20, seed=1)
    assert pd.read_csv(tmp_path / "rows.csv").equals(expected.astype(str))
    assert cli("sample", "student", 20, "--seed", 1).out == (tmp_path / "rows.csv").read_text()
    assert json.loads(cli("sample", "or_gate", 1, "--given", "Y=0", "--json").out)["rows"] == [
        [0, 0, 0]
    ]
    assert len(cli("sample", "denoising", 3, "--gibbs").out.splitlines()) == 4


def test_a_long_sample_has_one_header(cli):
    lines = cli("sample", "xor", 150_000).out.splitlines()
    assert len(lines) == 150_001 and lines.count("X,Y,Z") == 1


def test_a_name_is_no_formula_in_csv(cli):
    run = cli("sample", '"=1+1" -> "a,b"', 0, "--random", "gaussian")
    assert run.out == '\'=1+1,"a,b"\n'


def test_a_joint_table_from_a_file(cli, tmp_path):
    (tmp_path / "joint.csv").write_text("door,lamp,p\n0,0,0.15\n0,1,0.1\n1,0,0.45\n1,1,0.3\n")
    assert cli("properties", "door; lamp", tmp_path / "joint.csv", "--weights", "p").status == 0
    assert cli("faithful", "door -> lamp", tmp_path / "joint.csv", "--weights", "P").status == 1
    assert "fractions" in cli("properties", "door; lamp", tmp_path / "joint.csv", "--rows").err


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("properties moussouris", 0),
        ("properties local_not_global", 1),
        ("properties D;G;I student", 1),
        ("faithful student", 0),
        ("faithful xor", 1),
        ("faithful student --max-given 1", 3),
        ("minimal-imap student --order L S G I D", 0),
        ("minimal-imap pairwise_not_local", 0),
        ("boundary asia xray", 0),
        ("check --as-model xor X_|_Z", 0),
        ("check --as-model xor X_|_Y,Z", 1),
        ("markov local_not_global local_not_global --as-model", 1),
        ("confirm student D_|_I|L --numbers", 1),
        ("examples", 0),
        *((f"examples {name}", 0) for name in EXAMPLES),
    ],
)
def test_status_and_json(cli, line, status):
    assert cli(*line.split()).status == status
    facts = json.loads(cli(*line.split(), "--json").out)
    assert facts.get("holds", True) == {0: True, 1: False, 3: None}[status]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("query student I --given g3", "NAME=STATE"),
        ("query student I --given G=g3 G=g1", "both g3 and g1"),
        ("query student I --given G=g4", "unknown state 'g4'"),
        ("query or_gate X1 --given Y=0 X2=1", "impossible"),
        ("query regression w", "no numbers"),
        ("sample student 20000000", "at most 10,000,000"),
        ("sample student -3", "at least 0"),
        ("sample A->B 3 --random gaussian --gibbs", "discrete model"),
        ("properties A->B student", "lacks the nodes A, B"),
        ("properties student --tolerance -1", "tolerance"),
        ("minimal-imap student --order D G", "leaves out I, S, L"),
        ("examples studnet", "did you mean 'student'"),
    ],
)
def test_bad_input(cli, line, cause):
    run = cli(*line.split())
    assert run.status == 2 and cause in run.err


def test_check_and_markov_take_a_table_of_rows(cli, tmp_path):
    path = tmp_path / "xor.csv"
    path.write_text("X,Y,Z,n\n0,0,0,1\n0,1,1,1\n1,0,1,1\n1,1,0,3\n")
    assert cli("check", path, "X _|_ Y", "--rows").status == 0
    assert cli("check", path, "X _|_ Y", "--weights", "n").status == 1
    assert cli("markov", "X -> Z <- Y", path, "--rows").status == 0
    assert cli("markov", "X -> Z <- Y", path, "--weights", "n").status == 1


def test_sample_refuses_options_that_it_would_ignore(cli):
    assert "--random discrete" in cli("sample", "student", 3, "--states", 4).err
    assert "--rows" in cli("sample", "student", 3, "--random", "discrete", "--rows").err


def test_a_sample_of_linear_feedback(cli):
    run = cli("sample", "a -> b -> a", "3", "--kind", "linear-cyclic", "--random", "gaussian")
    assert run.status == 0 and run.out.splitlines()[0] == "a,b" and len(run.out.splitlines()) == 4
    assert "only for --gibbs" in cli("sample", "student", "3", "--thin", "2").err
