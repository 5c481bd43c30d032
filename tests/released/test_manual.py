"""The commands and Python examples of the 0.1.0 manual still run."""

import re
import shlex
import warnings
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parent / "files" / "manual.txt").read_text("utf-8")
PAGES = dict(section.split("\n", 1) for section in MANUAL.split("\n## ")[1:])
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.usefixtures("nfl_mirror")
@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, names = BLOCK.findall(PAGES[page]), {}
    assert blocks
    for language, file, code in blocks:
        if language == "csv":
            Path(file).write_text(code, "utf-8")
        elif language == "python":
            with warnings.catch_warnings():
                exec(code, names)
        else:
            for line in code.splitlines():
                outcome = run(*shlex.split(line)[1:])
                assert not outcome.failed, f"{line}\n{outcome.err}"
