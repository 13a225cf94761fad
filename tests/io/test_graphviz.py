"""The gateway to Graphviz: two ways in that agree, and a process that is left as it was."""

import shutil
import subprocess
import sys

import pytest

from indep import IndepError
from indep.io import graphviz

SOURCE = r"""digraph {
    rankdir=LR; node [label="\N"]; z
    subgraph cluster_a { label="x\ny"; b [label="B"]; subgraph cluster_b { label=inner; c } }
    edge [dir=back]; c -> a; z -> a [label="é \"q\""]; z -> b
}"""


@pytest.fixture(params=["pygraphviz", "system"])
def way(request, monkeypatch):
    if request.param == "pygraphviz":
        pytest.importorskip("pygraphviz")
    elif shutil.which("dot"):
        monkeypatch.setitem(sys.modules, "pygraphviz", None)
    else:
        pytest.skip("the system has no Graphviz")


def test_parse(way):
    found = graphviz.parse(SOURCE)
    assert found.directed and found.attributes == {"rankdir": "LR"}
    assert {k: v["label"] for k, v in found.nodes.items()} == dict.fromkeys("zca", r"\N") | {
        "b": "B"
    }
    back = {"dir": "back"}
    assert found.edges == [
        ("z", "b", back),
        ("z", "a", back | {"label": 'é "q"'}),
        ("c", "a", back),
    ]
    [outer] = found.subgraphs
    [inner] = outer.subgraphs
    assert (outer.attributes["label"], outer.nodes) == (r"x\ny", ["b", "c"])
    assert (inner.name, inner.attributes["label"], inner.nodes) == ("cluster_b", "inner", ["c"])


def test_a_syntax_error_has_its_line(way, capfd):
    for _ in range(2):
        with pytest.raises(IndepError, match=r"^line 2: syntax error near '->'"):
            graphviz.parse("digraph {\n a -> -> b }")
    assert capfd.readouterr().err == ""


def test_lay_out_and_render(way):
    found = graphviz.lay_out("digraph { a -> b }", "dot")
    above, below = (float(found.nodes[k]["pos"].split(",")[1]) for k in "ab")
    assert above > below and found.edges[0][2]["pos"]
    pinned = 'graph { a [pos="0,0", label=""] }'
    assert b"<ellipse" in graphviz.render(pinned, "svg")
    small, large = (graphviz.render(pinned, "png", dpi)[16:20] for dpi in (72, 144))
    assert int.from_bytes(large) == pytest.approx(2 * int.from_bytes(small), abs=2)


def test_without_graphviz_the_message_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(IndepError, match="pip install pygraphviz"):
        graphviz.parse("graph {}")


def run(script):
    pytest.importorskip("pygraphviz")
    script = f"import os, sys, threading\nfrom indep.io import graphviz\n{script}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_threads_keep_their_standard_error():
    done = run("""
def work(job, *arguments):
    for _ in range(50):
        job("digraph { a -> b }", *arguments)
jobs = [(graphviz.parse,), (graphviz.lay_out, "dot")] * 2
threads = [threading.Thread(target=work, args=job) for job in jobs]
for thread in threads: thread.start()
for thread in threads: thread.join()
with graphviz._reporting():
    os.write(2, b"meanwhile\\n")
print("afterwards", file=sys.stderr)
""")
    assert done.stderr == "meanwhile\nafterwards\n"


@pytest.mark.parametrize("closed", [[2], [0, 2]])
def test_with_standard_error_closed(closed):
    done = run(f"""
import pygraphviz
for number in {closed}: os.close(number)
print(*graphviz.parse("digraph {{ a -> b }}").nodes)
try: graphviz.parse("digraph {{ a -> }}")
except ValueError as error: print(error)
try: os.fstat(2)
except OSError: print("still closed")
""")
    assert done.stdout == "a b\nline 1: syntax error near '}'\nstill closed\n"
