"""The manual's examples run and print what it shows, and the README's links lead somewhere.

With REWRITE_DOCS=1, what the examples print replaces what the pages show.
"""

import os
import re
import shlex
import time
import warnings
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```python|^```sh\n(.+\n)*?priorline ", re.MULTILINE)
CUT = "...\n"


def as_shown(printed, shown):
    """The output, cut where the page cuts it."""
    lines = printed.splitlines(keepends=True)
    return "".join([*lines[: shown.count("\n") - 1], CUT]) if shown.endswith(CUT) else printed


@pytest.fixture
def utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("nfl_mirror", "utc")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples_print_what_is_shown(page, run, capsys, tmp_path, monkeypatch):
    """A block of CSV is saved under the last file name before it. A block of text is the last output."""
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}

    def with_real_output(block):
        (language, code, shown), printed = block.groups(), None
        if language == "csv" and (files := re.findall(r"`([\w-]+\.csv)`", text[: block.start()])):
            Path(files[-1]).write_text(code, "utf-8")
        elif language == "python":
            with warnings.catch_warnings():
                exec(code, names)
            printed = capsys.readouterr().out
        elif language == "sh":
            for line, file in re.findall(r"^priorline (.*?)(?: > (\S+))?$", code.replace("\\\n", ""), re.M):
                failed, printed, messages = run(*shlex.split(line, comments=True))
                assert not failed, f"priorline {line}\n{messages}"
                if file:
                    Path(file).write_text(printed, "utf-8")
        if shown is None or printed is None:
            return block[0]
        return f"{text[block.start() : block.start(3)]}{as_shown(printed, shown)}```"

    real = BLOCK.sub(with_real_output, text)
    if os.environ.get("REWRITE_DOCS"):
        page.write_text(real, "utf-8")
    assert page.read_text("utf-8") == real


@pytest.mark.usefixtures("nfl_mirror")
def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = nbclient.execute(nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4))
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")


def test_the_readmes_links_lead_somewhere():
    """Building the site checks the manual's own."""
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[0].read_text("utf-8")):
        target = ROOT / (file or "README.md")
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]
