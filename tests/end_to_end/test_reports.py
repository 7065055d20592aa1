"""lpf report and lpf compare."""

import base64
import html
import json
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import h5py
import pytest
from sweeps import AWKWARD, write_config, write_lamp


def planted(folder, name, column="seconds", factor=1.0, **attributes):
    """A copy of a.h5 in which smc is worse."""
    with h5py.File(shutil.copy(folder / "a.h5", folder / name), "r+") as file:
        values = file["runs"][column][:]
        values[file["runs/method"][:] == b"smc"] *= factor
        file["runs"][column][:] = values
        file.attrs.update(attributes)
    return name


def benchmarks(folder, name, microseconds, repetitions=10, unit="us"):
    noise = random.Random(name)
    scale = {"us": 1, "ns": 1000}[unit]
    cases = [
        {"name": case, "run_type": "iteration", "time_unit": unit, "cpu_time": scale * noise.gauss(time, 1)}
        for case, time in microseconds.items()
        for _ in range(repetitions)
    ]
    cases.append({"name": "a_cv", "run_type": "aggregate", "cpu_time": float("nan")})
    (folder / name).write_text(json.dumps({"context": {"commit": name}, "benchmarks": cases}))
    return name


def worse(output):
    return {tuple(line.split()[:2]) for line in output.splitlines() if re.match(r"\w.* WORSE$", line)}


def pictures(page):
    sources = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', page)
    return [base64.b64decode(source).decode() for source in sources]


def test_compare_finds_planted_regressions(lpf, tmp_path):
    lpf("run", write_config(tmp_path, trials=20), "--out", "a.h5")
    assert "0 worse and 0 better" in lpf("compare", "a.h5", "a.h5").stdout
    slower = lpf("compare", "a.h5", planted(tmp_path, "slow.h5", "seconds", 1.1), status=1).stdout
    assert worse(slower) == {("smc", "time")} and "1.100 to 1.100" in slower
    assert worse(lpf("compare", "a.h5", planted(tmp_path, "b.h5", "kl", 1.3), status=1).stdout) == {
        ("smc", "error")
    }
    assert "better" in lpf("compare", "slow.h5", "a.h5").stdout
    lpf("compare", "a.h5", "slow.h5", "--least-effect", "0.2")


def test_compare_pairs_only_like_with_like(lpf, tmp_path):
    config = write_config(tmp_path, model={"domain": write_lamp(tmp_path)})
    lpf("run", config, "--out", "a.h5")
    lpf("run", config, "--out", "b.h5", "--set", "particles=7,200")
    assert "4 cases are only in b.h5" in lpf("compare", "a.h5", "b.h5", "--least-effect", "1e6").stdout
    write_lamp(tmp_path, chance=0.1)
    lpf("run", config, "--out", "c.h5")
    assert "model files" in lpf("compare", "a.h5", "c.h5", status=2).stderr


def test_compare_and_history_of_benchmarks(lpf, tmp_path):
    old = benchmarks(tmp_path, "old.json", {"a": 100, "b": 100})
    lpf("compare", old, benchmarks(tmp_path, "same.json", {"b": 100, "a": 100}, unit="ns"))
    new = benchmarks(tmp_path, "new.json", {"a": 100, "b": 110})
    assert worse(lpf("compare", old, new, status=1).stdout) == {("b", "time")}
    assert (
        "too few repetitions" in lpf("compare", old, benchmarks(tmp_path, "one.json", {"a": 200}, 1)).stdout
    )
    lpf("report", old, new, "--out", "history.html")
    (picture,) = pictures((tmp_path / "history.html").read_text())
    assert "new.json" in picture


def test_report_has_the_figures_and_orders_history_by_commit(lpf, tmp_path):
    lpf("run", write_config(tmp_path, particles=[1, 200]), "--out", "a.h5")
    first = planted(tmp_path, "first.h5", commit="aaa111", commit_time="2020-01-01T00:00:00Z")
    second = planted(tmp_path, "second.h5", factor=2, commit="bbb222", commit_time="2020-01-02T00:00:00Z")
    lpf("report", second, first, "--figures", "figures")
    page = (tmp_path / "second.history.html").read_text()
    assert "From first.h5 to second.h5" in page and "2.000" in page and "collapsed" in page
    assert not re.search(r"<script|<link|href=|src=\"(?!data:)", page)
    drawn = [
        "error-by-fluents",
        "error-by-steps",
        "lost-by-steps",
        "error-against-time-by-steps",
        "time-against-size",
    ]
    for name in [*(f"random-{name}" for name in drawn), "history-of-time", "history-of-error"]:
        assert (tmp_path / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (tmp_path / f"figures/{name}.svg").read_text() in pictures(page)


def test_a_config_given_for_its_results_is_refused(lpf, root):
    assert "`lpf run` it first" in lpf("report", root / "configs/talk.json", status=2).stderr


def test_names_stay_text_in_the_page(lpf, tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('imported from the current folder')")
    domains = [write_lamp(tmp_path, name) for name in [AWKWARD, "--><script>"]]
    config = write_config(tmp_path, name=AWKWARD, model={"domain": domains}, methods="exact", steps=2)
    lpf("run", config, "--out", "a.h5")
    lpf("report", "a.h5")
    page = (tmp_path / "a.html").read_text()
    assert "<b>" not in page and "<script" not in page
    assert html.unescape(re.search("<h1>(.*)</h1>", page)[1]) == AWKWARD
    assert pictures(page)
    for picture in pictures(page):
        assert not any(node.tag.endswith("script") for node in ElementTree.fromstring(picture).iter())


@pytest.mark.parametrize("python", ["absent-python", "false"])
def test_report_names_a_python_that_does_not_work(lpf, tmp_path, monkeypatch, python):
    lpf("run", write_config(tmp_path), "--out", "a.h5")
    monkeypatch.setenv("LPF_PYTHON", python)
    assert python in lpf("report", "a.h5", status=2).stderr
    assert not (tmp_path / "a.html").exists()


def test_the_script_that_benchmarks_two_revisions(root, binary, tmp_path):
    """On a stand-in project, whose one benchmark reports whatever time its commit holds."""
    for folder in ["scripts", "results", "targets"]:
        (tmp_path / folder).mkdir()
    shutil.copy(root / "scripts/benchmark", tmp_path / "scripts")
    (tmp_path / "CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 4.4)
        project(stand_in NONE)
        add_subdirectory(targets)"""
    )
    (tmp_path / "targets/CMakeLists.txt").write_text(
        f"""add_custom_target(lpf ln -sf "{binary}" ../lpf)
        add_custom_target(lpf_benchmarks install ${{CMAKE_SOURCE_DIR}}/timer ../lpf_benchmarks)"""
    )
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    for time in [100, 110]:
        report = {"benchmarks": [{"name": "a", "time_unit": "us", "cpu_time": time}]}
        (tmp_path / "timer").write_text(f"#!/bin/sh\necho '{json.dumps(report)}'\n")
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "Set the time"], check=True)
    done = subprocess.run(
        [tmp_path / "scripts/benchmark", "HEAD~"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 1 and worse(done.stdout) == {("a", "time")}, done.stderr
    assert re.search(r" 15 +1\.100 ", done.stdout)
