"""What a sweep computes and stores."""

import json
import math
import os
import pty
import re
import statistics
import subprocess

import h5py
import jsonschema
import pytest
from sweeps import AWKWARD, numbers, rows, write_config, write_lamp


def item(file, name, row):
    start, end = file[name]["offsets"][row : row + 2]
    return file[name]["values"][start:end]


def test_the_scores_follow_from_what_is_stored(lpf, tmp_path):
    done = lpf("run", write_config(tmp_path))
    assert "results/small.h5: 80 runs" in done.stdout
    assert os.listdir(tmp_path / "results") == ["small.h5"]
    exported = rows(lpf, "results/small.h5")
    assert len({(r["fluents"], r["steps"], r["method"], r["particles"], r["trial"]) for r in exported}) == 80
    with h5py.File(tmp_path / "results/small.h5") as file:
        assert file.attrs["format_version"] == 1
        assert json.loads(file.attrs["config"])["seed"] == 1
        assert all(file.attrs[key] for key in ["version", "commit", "host", "build"])
        trial_rows = {key: row for row, key in enumerate(file["trials/id"][:])}
        assert len(trial_rows) == 20
        for row, run in enumerate(exported):
            if run["status"] == "collapsed":
                assert run["kl"] == ""
                continue
            trial = trial_rows[file["runs/trial_id"][row]]
            exact, estimate = item(file, "baselines", trial), item(file, "estimates", row)
            clamped = zip(exact.clip(1e-6, 1 - 1e-6), estimate.clip(1e-6, 1 - 1e-6), strict=True)
            terms = [p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)) for p, q in clamped]
            assert float(run["kl"]) == pytest.approx(statistics.mean(terms))
            assert float(run["max_error"]) == abs(exact - estimate).max()
            assert float(run["brier"]) == pytest.approx(
                ((estimate - item(file, "truths", trial)) ** 2).mean()
            )


def test_own_model_recorded_trace_and_query(lpf, tmp_path):
    (tmp_path / "t.plan").write_text("(press)\n(:observe (on) 0.9 0.1)\n")
    model = {"domain": write_lamp(tmp_path)}
    query = "(and (wired) (not (on)))"
    lpf(
        "run", write_config(tmp_path, model=model, steps=None, trace="t.plan", queries=query), "--out", "a.h5"
    )
    with h5py.File(tmp_path / "a.h5") as file:
        names = bytes(item(file, "names", 0)).decode().splitlines()
        exact = dict(zip(names, item(file, "baselines", 0), strict=True))
        assert bytes(item(file, "traces", 0)).decode().startswith("(press)")
    # Lit with 0.4 and read so with 0.9; wired but dark with 0.1, unwired with 0.5, each read so with 0.1.
    assert exact == pytest.approx({"(on)": 0.36 / 0.42, "(wired)": 0.37 / 0.42, query: 0.01 / 0.42})
    assert float(rows(lpf, "a.h5", "--trials")[0]["log_evidence"]) == pytest.approx(math.log(0.42))
    assert all(float(run["query_error"]) < 0.3 and run["brier"] == "" for run in rows(lpf, "a.h5"))


def test_threads_change_no_number(lpf, tmp_path):
    config = write_config(
        tmp_path, methods=["auto", "smc", "scai", "s-actions"], particles=[20, 5000], trials=2
    )
    for threads in [1, 2, 8]:
        lpf("run", config, "--out", f"{threads}.h5", "--threads", threads)
    assert numbers(tmp_path / "1.h5") == numbers(tmp_path / "2.h5") == numbers(tmp_path / "8.h5")


def test_how_files_were_saved_changes_no_number(lpf, tmp_path):
    config = write_config(tmp_path, model={"domain": write_lamp(tmp_path)})
    lpf("run", config, "--out", "clean.h5")
    for file, comment in [(tmp_path / config, "// größe\n/* more */"), (tmp_path / "lamp.pddl", "")]:
        file.write_bytes(f"\ufeff{comment}{file.read_text()}\n\n".replace("\n", "\r\n").encode())
    lpf("run", config, "--out", "windows.h5")
    assert numbers(tmp_path / "clean.h5") == numbers(tmp_path / "windows.h5")


def test_a_run_past_a_limit_is_a_row_and_can_be_retried(lpf, tmp_path):
    config = write_config(tmp_path, methods="smc", particles=[500, 300000], trials=1)
    lpf("run", config, "--out", "free.h5")
    done = lpf("run", config, "--out", "a.h5", "--set", "limits.memory=300K", status=1)
    assert "[1]" in done.stdout
    assert {(r["particles"], r["status"]) for r in rows(lpf, "a.h5")} == {("500", "ok"), ("300000", "memory")}
    assert "0 new runs" in lpf("run", config, "--out", "a.h5", status=1).stderr
    lpf("run", config, "--out", "a.h5", "--retry", "--set", "limits.seconds=1e-9", status=1)
    assert {r["status"] for r in rows(lpf, "a.h5")} == {"ok", "timeout"}
    assert "4 new runs" in lpf("run", config, "--out", "a.h5", "--retry").stderr
    assert [r["kl"] for r in rows(lpf, "a.h5")] == [r["kl"] for r in rows(lpf, "free.h5")]
    assert numbers(tmp_path / "a.h5")["estimates/values"] == numbers(tmp_path / "free.h5")["estimates/values"]


def test_without_a_baseline_the_truth_is_the_reference(lpf, tmp_path):
    done = lpf(
        "run", write_config(tmp_path, limits={"baseline_seconds": 1e-9}, particles=500), "--out", "a.h5"
    )
    assert "against the simulated truth" in done.stdout
    assert all(
        r["reference"] == "truth" and r["kl"] == "" and float(r["brier"]) < 1 for r in rows(lpf, "a.h5")
    )
    assert {trial["status"] for trial in rows(lpf, "a.h5", "--trials")} == {"timeout"}


def test_equal_time_takes_the_most_particles_that_fit(lpf, tmp_path):
    table = lpf("run", write_config(tmp_path, equal_time=[1e-9, 1000], steps=3)).stdout
    assert len(re.findall(r"^1e-09 s .*none fits$", table, re.MULTILINE)) == 4
    assert len(re.findall(r"^1000 s +\d +\S+ +200 ", table, re.MULTILINE)) == 4


def test_bad_input_is_refused_before_anything_is_written(lpf, tmp_path):
    config = write_config(tmp_path, model={"domain": write_lamp(tmp_path)}, steps=None, trace="t.plan")
    (tmp_path / "t.plan").write_text("(press)\n(pres)\n")
    assert re.match(r"t\.plan:2:\d+: .*pres", lpf("run", config, status=2).stderr)
    (tmp_path / "t.plan").write_text("(press)\n")
    assert "wird" in lpf("run", config, "--set", "queries=(wird)", status=2).stderr
    assert "did you mean 'trials'" in lpf("run", config, "--set", "trails=2", status=2).stderr
    assert "4/4" in lpf("run", config, "--shard", "4/4", status=2).stderr
    assert lpf("run", config, "--dry-run").stdout.startswith("20 runs in 5 trials")
    assert not (tmp_path / "results").exists()
    (tmp_path / "t.plan").write_text("(press)\n(:observe (on))\n(:observe (not (wired)))\n")
    assert "t.plan:3:" in lpf("run", config, status=3).stderr


def test_foreign_and_damaged_files_are_refused_and_left_alone(lpf, tmp_path):
    config = write_config(tmp_path)
    lpf("run", config, "--out", "good.h5")
    whole = (tmp_path / "good.h5").read_bytes()
    (tmp_path / "cut.h5").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.h5").write_text("a,b\n")
    with h5py.File(tmp_path / "foreign.h5", "w") as file:
        file["runs"] = [1, 2]
    for name in ["later.h5", "gutted.h5"]:
        (tmp_path / name).write_bytes(whole)
    with h5py.File(tmp_path / "later.h5", "r+") as file:
        file.attrs["format_version"] = 99
    with h5py.File(tmp_path / "gutted.h5", "r+") as file:
        del file["runs/kl"]
    causes = {
        "cut": "cut short",
        "text": "not an HDF5",
        "foreign": "not one of",
        "later": "99",
        "gutted": "damaged",
    }
    for stem, cause in causes.items():
        name = f"{stem}.h5"
        before = (tmp_path / name).read_bytes()
        readers = [["export", name], ["report", name], ["status", name], ["compare", "good.h5", name]]
        for words in [*readers, ["merge", name, "good.h5"], ["run", config, "--out", name]]:
            assert re.fullmatch(f"{name}: .*{cause}.*\n", lpf(*words, status=2).stderr)
        assert (tmp_path / name).read_bytes() == before


def test_a_file_of_the_first_format_still_opens(lpf, root):
    (run,) = rows(lpf, root / "tests/end_to_end/format-1.h5")
    assert (run["family"], run["method"], run["status"], run["kl"]) == ("safe", "exact", "ok", "0")


def test_names_stay_text_in_the_csv(lpf, tmp_path):
    lpf("run", write_config(tmp_path, name="../" + AWKWARD, model={"domain": write_lamp(tmp_path, AWKWARD)}))
    (out,) = (tmp_path / "results").iterdir()
    assert {run["domain"] for run in rows(lpf, out)} == {"'" + AWKWARD}


def test_the_progress_bar_is_for_terminals_only(lpf, binary, tmp_path):
    assert "\r" not in lpf("run", write_config(tmp_path), "--out", "a.h5").stderr
    screen, terminal = pty.openpty()
    subprocess.run([binary, "run", "c.json"], cwd=tmp_path, stderr=terminal, check=True)
    assert b"/80 runs" in os.read(screen, 1000)


def test_the_shipped_sweeps_fit_the_schema_and_the_program(lpf, root):
    schema = json.loads((root / "configs/schema.json").read_text())
    sweeps = [path for path in (root / "configs").glob("*.json") if "./schema.json" in path.read_text()]
    assert len(sweeps) >= 2
    for path in sweeps:
        jsonschema.validate(json.loads(re.sub(r"^\s*//.*", "", path.read_text(), flags=re.MULTILINE)), schema)
        lpf("run", path, "--dry-run")
    keys = lpf("run", sweeps[0], "--set", "zzzzzz=1", status=2).stderr.split("the keys here are ")[1]
    assert set(keys.strip().split(", ")) <= set(schema["properties"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"trails": 3}, schema)
