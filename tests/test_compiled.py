"""The cache of compiled code, tried on a two-file kernel in a package of its own."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from priorline.compiled import compiled
from priorline_trial.step import step

@compiled
def kernel(x):
    return step(x)
"""
STEP = """
from priorline.compiled import inlined

@inlined
def step(x):
    return x + {}
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "priorline_trial"
    folder.mkdir()
    (folder / "kernel.py").write_text(KERNEL)
    (folder / "step.py").write_text(STEP.format(1))
    return folder


def run_kernel(package, cache):
    """Its answer for 1, and whether that took compiling."""
    script = (
        "from numba.core import event\nfrom priorline_trial.kernel import kernel\n"
        "with event.install_recorder('numba:compile') as compiling:\n"
        "    print(kernel(1), bool(compiling.buffer))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "-c", script]
    child = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert not child.returncode, child.stderr
    return child.stdout.strip()


def test_code_is_kept_until_an_inlined_step_changes(package, tmp_path):
    cache = tmp_path / "cache"
    assert run_kernel(package, cache) == "2 True"
    assert run_kernel(package, cache) == "2 False"
    (package / "step.py").write_text(STEP.format(5))
    assert run_kernel(package, cache) == "6 True"


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_made_again(package, tmp_path, pattern):
    cache = tmp_path / "cache"
    run_kernel(package, cache)
    (file,) = cache.rglob(pattern)
    file.write_bytes(file.read_bytes()[:40])
    assert run_kernel(package, cache) == "2 True"
    run_kernel(package, cache)
    assert run_kernel(package, cache) == "2 False"


def test_a_cache_that_cannot_be_written_only_costs_time(package, tmp_path):
    (tmp_path / "file").touch()
    assert run_kernel(package, tmp_path / "file" / "cache") == "2 True"
