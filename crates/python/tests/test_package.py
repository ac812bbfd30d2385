"""What comes with the package: its example, its manual and its metadata."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from merels import Engine

PROJECT = Path(__file__).parents[1]


def test_the_example_learns(standard: Engine, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    example = [sys.executable, str(PROJECT / "examples/train.py"), str(standard.db)]
    output = subprocess.check_output([*example, "--men=4", "--positions=60000"], text=True)
    [line] = [line for line in output.splitlines() if line.startswith("all")]
    _, low, _, chance = map(float, re.findall(r"([\d.]+)%", line))
    assert low > chance


def test_the_manuals_code_runs(
    standard: Engine, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("MERELS_DB", str(standard.db))
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
    # The last plays whole games, which takes all the tables.
    assert len(blocks) > 1
    exec("".join(blocks[:-1]), {})


def test_the_repositorys_root_installs_the_same_package() -> None:
    toml = pytest.importorskip("tomllib")
    own, root = (
        toml.loads((it / "pyproject.toml").read_text()) for it in (PROJECT, PROJECT / "../..")
    )
    assert root["build-system"] == own["build-system"]
    assert root["project"] == own["project"] | {"readme": "docs/python.md"}
