"""End-to-end tests run the binary named by $LPF, or else build/lpf."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("LPF", ROOT / "build" / "lpf")).resolve()


@pytest.fixture
def lpf(binary, tmp_path):
    """Runs lpf in a scratch folder and checks its exit status."""

    def run(*words, status=0, stdin=None):
        done = subprocess.run(
            [binary, *map(str, words)], cwd=tmp_path, input=stdin, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == status, done.stderr
        return done

    return run
