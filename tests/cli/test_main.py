import json
import os
import re
import shlex
import subprocess
import sys
import threading

import pytest

import indep
from indep.cli.command import COMMANDS
from indep.cli.main import load_commands

STUDENT = "D -> G <- I -> S; G -> L"
load_commands()


def spawn(*words, **options):
    command = [sys.executable, "-m", "indep", *map(str, words)]
    return subprocess.run(command, **{"capture_output": True, **options})


def test_the_main_job(shared, tmp_path):
    network = shared / "networks" / "alarm.bif.gz"
    claim = "HISTORY _|_ HYPOVOLEMIA | CVP"
    env = {**os.environ, "PATH": ""}  # no Graphviz to be found
    run = spawn("check", network, claim, "-o", "why.svg", cwd=tmp_path, env=env, encoding="utf-8")
    assert (run.returncode, run.stderr) == (1, "")
    assert run.stdout.splitlines() == [
        "HISTORY ⊥ HYPOVOLEMIA | CVP is not implied by the graph. This trail is active:",
        "  HISTORY ← LVFAILURE → LVEDVOLUME ← HYPOVOLEMIA",
        "  LVFAILURE   fork, not observed",
        "  LVEDVOLUME  collider, opened by its observed descendant CVP",
    ]
    assert "opened by CVP" in (tmp_path / "why.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("claims", "status"),
    [(["D _|_ I"], 0), (["D _|_ I | G"], 1), (["D _|_ I", "D _|_ L"], 1), (["not D _|_ L"], 0)],
)
def test_the_status_and_the_json_follow_the_verdict(claims, status, cli):
    assert cli("check", STUDENT, *claims).status == status
    run = cli("check", "--json", STUDENT, *claims)
    assert (run.status, json.loads(run.out)["holds"]) == (status, status == 0)


def test_claims_and_graphs_from_files_and_standard_input(cli, tmp_path):
    sheet = tmp_path / "claims.txt"
    sheet.write_bytes(b"\xef\xbb\xbf# Sheet 1\r\nD _|_ I\r\n\r\nnot D _|_ I | L\r\n")
    for run in (
        cli("check", "student", sheet),
        cli("check", "-", "--file", sheet, stdin=STUDENT),
        cli("check", STUDENT, "-", stdin="D _|_ I; D _|_ S"),
    ):
        assert run.status == 0
        assert run.out.endswith("2 claims checked, none fails.\n")


def test_a_file_gives_a_report_even_of_one_claim(cli, tmp_path):
    run = cli("check", STUDENT, "-", "--json", "-o", tmp_path / "why.svg", stdin="D _|_ L")
    assert [verdict["holds"] for verdict in json.loads(run.out)["verdicts"]] == [False]
    assert "d-connected" in (tmp_path / "why.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", STUDENT, "D _|_ s"], "unknown node 's'; did you mean 'S'?"),
        (["check", STUDENT, "D _|_ S | D"], "must not overlap"),
        (["check", "A -> B -> C -> A", "A _|_ C"], "cycle: A -> B -> C -> A"),
        (["check", "A -> A; B", "A _|_ B"], "self-loop"),
        (["check", "A -> B;\nB -> -> C", "A _|_ C"], "line 2, column 6"),
        (["check", STUDENT, "D S"], "line 1, column 3"),
        (["check", "A -- B <-> C", "A _|_ C"], "both -- and <->"),
        (["check", "A -> B -- C <- D", "A _|_ D"], "stands for no DAG"),
        (["check", "missing.bif", "A _|_ B"], "no such file or example"),
        (["check", "studnet", "A _|_ B"], "did you mean 'student'?"),
        (["check", STUDENT, "missing.txt"], "no such file of claims"),
        (["check", STUDENT], "no claim was given"),
        (["check", "-", "-"], "standard input"),
        (["check", STUDENT, "D _|_ I", "-o", "missing/why.svg"], "can't write"),
        (["check", STUDENT, "D _|_ I", "--tolerance", "0.1"], "does not apply"),
        (["independences", "A <-> B"], "minimal"),
        (["trails", STUDENT, "D", "S", "--limit", "-1"], "at least 1"),
        (["parameters", STUDENT, "two"], "number of states"),
        (["trails", STUDENT, "D"], "required: Y"),
        (["cpdag", "my--graph.dot"], "no such file or example"),
        (["check", STUDENT, "D", "_|_", "I"], "quote a whole claim"),
        (["separated", STUDENT, "D,", "S"], "in the nodes 'D,'"),
        (["moralize", STUDENT, "D _|_ I | G", "--plain"], "no verdict"),
        (["parameters", STUDENT], "add the number of states"),
        (["check", STUDENT, "D _|_ I", "--width", "slide"], "--width"),
        (["chek"], "did you mean 'check'?"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(words, message, cli):
    run = cli(*words)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert "Traceback" not in run.err


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_shows_an_example_that_runs(name, cli, tmp_path, monkeypatch):
    example = COMMANDS[name].example
    assert example in cli(name, "--help").out
    assert f"\n  {name} " in cli("help", "all").out
    assert re.search(rf" {name}[ ,\n]", cli("--help").out)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "graph.dagitty").write_text("dag { A -> B -> C }")
    rows = (f"{k % 2},{k // 2 % 2},{k // 4 % 2}" for k in range(80))
    (tmp_path / "study.csv").write_text("\n".join(["A,B,C", *rows]))
    words = shlex.split(example.split("\n")[0])[1:]
    text, data = cli(*words), cli(*words, "--json")
    assert (text.err, data.err) == ("", "")
    assert text.status == data.status != 2
    assert json.loads(data.out)


def test_an_unknown_name_in_a_file_of_claims_is_given_its_line(cli, tmp_path):
    (path := tmp_path / "claims.txt").write_bytes(b"# Sheet\r\nD _|_ I; D _|_ S\r\n\r\nD _|_ q\r\n")
    assert f"{path}, line 4: unknown node 'q'" in cli("check", STUDENT, path).err
    run = cli("check", "student", "-", "--as-model", stdin="D _|_ I\nD _|_ q")
    assert "standard input, line 2: unknown variable 'q'" in run.err


def test_a_long_report_prints_as_the_json_of_its_dict(cli):
    claims = ["D _|_ I", "D _|_ S | L"] * 200
    facts = indep.check(STUDENT, claims).to_dict()
    assert cli("check", STUDENT, *claims, "--json").out == json.dumps(facts, indent=2) + "\n"


def test_names_with_commas_and_spaces(cli):
    graph = '"a,b" -> "c d" -> e; f'
    assert cli("separated", graph, "a,b", "e,f", "--given", "c d").status == 0
    assert cli("separated", graph, '"a,b",f', "e").status == 1


def test_a_label_stands_for_its_node(cli):
    graph = 'A [label=Smoking]; B [label="Tar, in mg"]; C [label=Cancer]; A -> B -> C; D'
    assert cli("separated", graph, "Smoking,D", "Cancer", "--given", "Tar, in mg").status == 0
    assert cli("separated", graph, "Smoking,D", "Cancer").status == 1


def test_copies_in_plates_and_times_as_nodes(cli):
    mixture = 'm -> w; w [plate="D,N"]'
    assert cli("separated", mixture, "w[1,2]", "w[1,1],w[2,1]", "--given", "m").status == 0
    assert cli("separated", mixture, "w[1,2]", "w[1,1]").status == 1
    assert cli("separated", "X[t-1] -> X[t]", "X[t-1]", "X[t+1]", "--given", "X[t]").status == 0
    assert "unknown node 'v'" in cli("separated", mixture, "m", "v").err


def test_a_console_that_cannot_print_the_symbols():
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    run = spawn("check", "höhe -> B <- C", "höhe _|_ C | B", env=env)
    assert (run.returncode, run.stderr) == (1, b"")
    assert b"_|_ C | B is not implied" in run.stdout
    assert b"-> B <- C" in run.stdout


def test_a_closed_pipe_keeps_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    run = spawn(
        "check", STUDENT, "D _|_ L", capture_output=False, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


def test_an_endless_list_is_printed_until_its_reader_leaves():
    diamonds = "; ".join(f"n{k} -> {{a{k} b{k}}} -> n{k + 1}" for k in range(40))
    command = [sys.executable, "-m", "indep", "trails", diamonds, "n0", "n40", "--limit", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(30, process.kill)
        watchdog.start()
        first = process.stdout.readline()
    watchdog.cancel()
    assert (first.strip(), process.returncode) == (b"Trails from n0 to n40:", 0)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_only(no_color, coloured):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    spawn("check", STUDENT, "D _|_ I", capture_output=False, stdout=terminal, env=env)
    assert (b"\x1b[1;32m" in os.read(screen, 9999)) == coloured
    os.close(screen)
    os.close(terminal)
    assert b"\x1b" not in spawn("check", STUDENT, "D _|_ I", env=env).stdout


def test_names_cannot_steer_the_terminal(cli):
    run = cli("reachable", '"\\u001b[2J" -> B', "B")
    assert "\x1b" not in run.out
    assert "\\u001b[2J" in run.out


def test_a_question_loads_no_heavy_library(tmp_path):
    (tmp_path / "one.bif").write_text(
        "network n {}\n"
        + "".join(f"variable {v} {{ type discrete [2] {{a, b}}; }}\n" for v in "DI")
        + "".join(f"probability ({v}) {{ table 0.5, 0.5; }}\n" for v in "DI")
    )
    program = (
        "import sys; from indep.cli.main import main\n"
        "assert [main(['check', g, 'D _|_ I']) for g in sys.argv[1:]] == [0, 0, 0]\n"
        "heavy = {'numpy', 'scipy', 'pandas', 'networkx', 'graphviz', 'pygraphviz', 'pydot'}\n"
        "assert not heavy & set(sys.modules)"
    )
    graphs = ["student", STUDENT, tmp_path / "one.bif"]
    subprocess.run([sys.executable, "-c", program, *graphs], check=True, capture_output=True)


def test_output_does_not_depend_on_the_hash_seed():
    lines = [
        "independences asia global", "independences asia pairwise", "trails asia asia dysp",
        "bayes-ball asia tub --given dysp", "blanket asia either", "moralize asia", "cliques asia",
        "separators asia tub dysp", "separator asia smoke xray --smallest", "equivalent-dags asia",
        "project asia --latent smoke either", "to-undirected asia", "perfect-dag denoising",
    ]  # fmt: skip
    program = "import sys; from indep.cli.main import main\nfor a in sys.argv[1:]: main(a.split())"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program, *lines], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
