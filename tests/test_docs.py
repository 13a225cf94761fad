"""The examples in the README and docs/ run, and print what the pages show.

A `pycon` block is a doctest and a `python` block is run. In a `console` block each `$ indep` line
is run and its output compared, with `...` for anything, and `$ cat FILE` writes the file that it
shows. The blocks of a page share their variables and a scratch folder.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(pycon|python|console)\n(.*?)^```", text, re.M | re.S)


def run_console(block, cli):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        program, *words = shlex.split(line, comments=True)
        if program == "cat":
            Path(words[0]).write_text(shown, encoding="utf-8")
            continue
        assert program == "indep", line
        run = cli(*words)
        assert run.status in (0, 1, 3) or shown.startswith("indep:"), f"{line}\n{run.err}"
        if shown.strip():
            printed = run.out + run.err
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{line}\n{printed}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {}
    for language, block in blocks(page):
        if language == "console":
            run_console(block, cli)
        elif language == "python":
            exec(block, variables)
        else:
            test = doctest.DocTestParser().get_doctest(block, variables, page.name, str(page), 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=FLAGS)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            variables = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
