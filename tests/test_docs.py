"""Every `priorline` command and Python example in the manual runs, and every link in it leads somewhere."""

import re
import shlex
import warnings
from pathlib import Path

import pytest
from sources.mirror import Mirror

from priorline.sources import http

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLES = [
    page for page in PAGES if re.search(r"^(priorline |```python)", page.read_text("utf-8"), re.MULTILINE)
]


@pytest.fixture
def nfl(shared, monkeypatch):
    server = Mirror()
    server.serve("schedules/games.csv", (shared / "data" / "games" / "nfl.csv").read_bytes())
    monkeypatch.setenv("PRIORLINE_MIRROR", server.url)
    monkeypatch.setattr(http, "RETRY_PAUSES", (0, 0))
    yield
    server.close()


@pytest.mark.usefixtures("nfl")
@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, run, tmp_path, monkeypatch):
    """A block of CSV is saved under the last file name before it."""
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "csv" and (files := re.findall(r"`([\w-]+\.csv)`", text[: block.start()])):
            Path(files[-1]).write_text(code, "utf-8")
        elif language == "python":
            with warnings.catch_warnings():
                exec(code, names)
        elif language == "sh":
            for line in re.findall(r"^priorline (.*?)(?: > \S+)?$", code.replace("\\\n", ""), re.MULTILINE):
                outcome = run(*shlex.split(line, comments=True))
                assert not outcome.failed, f"priorline {line}\n{outcome.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
