"""However a sweep is cut up or cut short, it ends with the same numbers."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from sweeps import long_sweep, numbers, rows, saved_runs, wait_for, write_config, write_lamp


@pytest.fixture(scope="module")
def undisturbed(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    subprocess.run(
        [binary, "run", write_config(folder, **long_sweep(binary)), "--out", "a.h5"], cwd=folder, check=True
    )
    return numbers(folder / "a.h5")


@pytest.fixture
def start(binary, tmp_path):
    words = [binary, "run", write_config(tmp_path, **long_sweep(binary)), "--out", "a.h5", "--threads", "1"]
    return lambda: subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True)


def test_kills(lpf, start, tmp_path, undisturbed):
    """LPF_KILLS=300 makes it a long test."""
    moments = random.Random(1)
    left = int(os.environ.get("LPF_KILLS", 8))
    while left > 0:
        (tmp_path / "a.h5").unlink(missing_ok=True)
        while left > 0:
            process = start()
            time.sleep(moments.uniform(0, 0.5))
            process.kill()
            if process.wait() == 0:
                break
            left -= 1
            saved_runs(tmp_path / "a.h5")
        lpf("run", "c.json", "--out", "a.h5")
        assert numbers(tmp_path / "a.h5") == undisturbed
        assert sorted(os.listdir(tmp_path)) == ["a.h5", "c.json"]


def test_signals_save_and_a_second_writer_is_refused(lpf, start, tmp_path, undisturbed):
    saved = 0
    for number in [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1]:
        process = start()
        wait_for(lambda: saved_runs(tmp_path / "a.h5") > 0)
        process.send_signal(signal.SIGSTOP)
        assert "another lpf is writing it" in lpf("run", "c.json", "--out", "a.h5", status=2).stderr
        assert "at work on it: 1" in lpf("status", "a.h5").stdout
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 4
        before, saved = saved, len(numbers(tmp_path / "a.h5")["runs/status"])
        assert f"stopped with {saved - before} more runs saved" in process.stderr.read()
    assert (
        f"{len(undisturbed['runs/status']) - saved} new runs" in lpf("run", "c.json", "--out", "a.h5").stderr
    )
    assert numbers(tmp_path / "a.h5") == undisturbed


@pytest.mark.parametrize(
    ("wrapper", "limit", "cause"),
    [
        ([], "ulimit -f $1", "File too large"),
        (["unshare", "--mount"], "mount -t tmpfs -o size=$1k none disk", "No space left"),
    ],
    ids=["file size", "full disk"],
)
def test_running_out_of_room(lpf, binary, tmp_path, wrapper, limit, cause):
    if subprocess.run([*wrapper, "true"], check=False).returncode != 0:
        pytest.skip("mounting a small disk needs root")
    lpf("run", write_config(tmp_path, trials=40), "--out", "whole.h5")
    whole = numbers(tmp_path / "whole.h5")
    script = f'{limit}; "$0" run c.json --out disk/a.h5 2>&1; echo $?; cp -r disk $1'
    for size in map(str, range(4, 10**6, int(os.environ.get("LPF_STEP_KB", 36)))):
        shutil.rmtree(tmp_path / "disk", ignore_errors=True)
        (tmp_path / "disk").mkdir()
        words = [*wrapper, "bash", "-c", script, binary, size]
        printed = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        if printed.endswith("\n0\n"):
            break
        assert printed.endswith("\n4\n") and cause in printed
        saved_runs(tmp_path / size / "a.h5")
        lpf("run", "c.json", "--out", f"{size}/a.h5")
        assert numbers(tmp_path / size / "a.h5") == whole
    assert int(size) > 100 and numbers(tmp_path / size / "a.h5") == whole


def test_a_grown_sweep_does_only_what_is_new(lpf, tmp_path):
    config = write_config(tmp_path)
    lpf("run", config, "--out", "whole.h5")
    smaller = ["--set", "trials=2", "--set", "particles=200", "--set", "model.fluents=5"]
    assert "8 new runs" in lpf("run", config, "--out", "a.h5", *smaller).stderr
    first = rows(lpf, "a.h5")
    assert "72 to do" in lpf("run", config, "--out", "a.h5", "--dry-run").stdout
    assert "72 new runs" in lpf("run", config, "--out", "a.h5").stderr
    assert numbers(tmp_path / "a.h5") == numbers(tmp_path / "whole.h5")
    assert all(run in rows(lpf, "a.h5") for run in first)
    assert "keeps 72 runs" in lpf("run", config, "--out", "a.h5", *smaller).stderr
    assert len(rows(lpf, "a.h5")) == 80


def test_another_model_seed_or_build_is_never_mixed_in(lpf, binary, tmp_path):
    config = write_config(tmp_path, model={"domain": write_lamp(tmp_path)})
    lpf("run", config)
    out = tmp_path / "results/small.h5"
    before = out.read_bytes()
    assert "the seed is '1'" in lpf("run", config, "--out", out, "--set", "seed=2", status=2).stderr
    with open(shutil.copy(binary, tmp_path / "other"), "ab") as other:
        other.write(b"another build")
    done = subprocess.run(
        ["./other", "run", config, "--out", out], cwd=tmp_path, capture_output=True, check=False
    )
    assert done.returncode == 2 and b"the build is" in done.stderr
    write_lamp(tmp_path, chance=0.7)
    assert "differ for domain=lamp.pddl" in lpf("run", config, "--out", out, status=2).stderr
    assert out.read_bytes() == before
    assert "now in results/small.1.h5" in lpf("run", config).stderr
    assert (tmp_path / "results/small.1.h5").read_bytes() == before
    assert "small.2.h5.\n40 new runs" in lpf("run", config, "--out", out, "--fresh").stderr


def test_merged_shards_equal_the_whole(lpf, tmp_path):
    config = write_config(tmp_path)
    lpf("run", config, "--out", "whole.h5")
    for index in range(3):
        lpf("run", config, "--out", f"{index}.h5", "--shard", f"{index}/3")
    assert [len(rows(lpf, f"{index}.h5")) for index in range(3)] == [28, 28, 24]
    missing = lpf("merge", "a.h5", "2.h5", "0.h5", "0.h5", status=1).stderr
    lost = rows(lpf, "1.h5")[0]
    assert missing.startswith("28 of 80 runs are missing:\n  family=random fluents=4")
    assert f"method=smc particles=20 resample_below=0.5 trial={lost['trial']}\n" in missing
    assert missing in lpf("status", "a.h5").stdout
    lpf("merge", "a.h5", "1.h5")
    assert numbers(tmp_path / "a.h5") == numbers(tmp_path / "whole.h5")
    for change in ["seed=2", "steps=3,6,9", "name=other"]:
        lpf("run", config, "--out", "odd.h5", "--shard", "1/3", "--set", change, "--fresh")
        assert "does not match" in lpf("merge", "b.h5", "0.h5", "odd.h5", status=2).stderr
    assert "cannot be read" in lpf("merge", "b.h5", "0.h5", "absent.h5", status=2).stderr
    assert not (tmp_path / "b.h5").exists()
