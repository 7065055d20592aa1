"""The instances that scripts/peers generates are ones lpf can read, with traces that can happen."""

import importlib
import json

import pytest


@pytest.mark.parametrize("name", ["safe-20x30", "briefcase-3x3x20", "random-6x40"])
def test_generated_instance_is_filtered(lpf, root, tmp_path, monkeypatch, name):
    monkeypatch.syspath_prepend(root / "tests" / "benchmarks")
    folder = importlib.import_module("peers.families").generate(name, 1, tmp_path)
    files = [folder / file for file in ("domain.pddl", "problem.pddl", "trace.plan")]
    prior = [word for net in folder.glob("*.bif") for word in ("--prior", net)]

    result = json.loads(lpf("filter", *files, *prior, "--json").stdout)

    assert result["steps"] == int(name.rsplit("x", 1)[1])
