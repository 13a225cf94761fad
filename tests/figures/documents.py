"""Compile LaTeX, and read PDFs."""

import io
import shutil
import subprocess

import pytest
from pypdf import PdfReader

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")


def pages(content):
    return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]


def compiled(path):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    return pages(path.with_suffix(".pdf").read_bytes())
