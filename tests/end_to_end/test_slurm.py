"""lpf submit, on a real one-node Slurm whose arrays hold two tasks."""

import os
import re
import shutil
import subprocess

import pytest
from sweeps import AWKWARD, long_sweep, numbers, saved_runs, wait_for, write_config, write_lamp


@pytest.fixture
def cluster(root, tmp_path, tmp_path_factory):
    """Runs a command on the cluster, and gives its output."""
    if not (shutil.which("slurmctld") and os.geteuid() == 0) and os.environ.get("CI") != "true":
        pytest.skip("needs root, and the packages slurm-wlm, munge and iproute2")
    folder = tmp_path_factory.mktemp("slurm")
    spaces = ["--net", "--mount", "--uts", "--ipc"]
    words = ["unshare", *spaces, root / "tests/end_to_end/slurm.sh", folder]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as slurm:
        assert slurm.stdout.readline() == b"started\n"

        def run(*words, status=0):
            inside = ["nsenter", f"--target={slurm.pid}", *spaces, f"--wd={tmp_path}", *map(str, words)]
            environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
            done = subprocess.run(inside, env=environment, capture_output=True, text=True, check=False)
            assert status in (None, done.returncode), done.stderr
            return done.stdout

        wait_for(lambda: run("sinfo", "-h", "-o", "%T", status=None) == "idle\n")
        yield run
        run("scancel", "--partition=main")
        wait_for(lambda: run("squeue", "-h") == "")
        slurm.stdin.close()


def test_an_array_with_one_task_cancelled_and_one_requeued(lpf, binary, cluster, tmp_path):
    config = write_config(tmp_path, name=AWKWARD, **long_sweep(binary))
    out = tmp_path / f"{AWKWARD}.h5"
    submit = [binary, "submit", config, "--out", out, "--shards", 3, "--", "--time=30", "--comment=passed on"]
    cluster(*submit, "--partition=absent", status=2)

    printed = cluster(*submit)
    first, second, merge = re.search(r"arrays: (\d+) (\d+)\nmerge: (\d+)", printed).groups()
    assert cluster("squeue", "-h", "-j", merge, "-o", "%k") == "passed on\n"
    (folder,) = out.with_name(out.name + ".shards").iterdir()
    wait_for(lambda: saved_runs(folder / "0.h5") > 0)
    cluster("scancel", "--batch", "--signal=USR1", f"{first}_0")
    cluster("scancel", f"{first}_1")
    wait_for(lambda: cluster("squeue", "-h", "-j", f"{first}_0", "-o", "%T") == "PENDING\n")
    assert "runs are missing" in lpf("status", out).stdout
    # Slurm would wait two minutes; and it fails a job that restarts in the second in which it ended.
    cluster("scontrol", "update", f"JobId={first}_0", "StartTime=now+3")
    wait_for(lambda: cluster("squeue", "-h") == "")
    assert re.search(
        r"stopped with \d+ more runs.* new runs", (folder / f"{first}_0.log").read_text(), re.DOTALL
    )
    assert f"{long_sweep(binary)['trials'] * 8 // 3} new runs" in (folder / f"{second}_0.log").read_text()
    assert "runs are missing" in (folder / "merge.log").read_text()

    cluster(*submit)
    wait_for(lambda: cluster("squeue", "-h") == "")
    assert "None is missing" in lpf("status", out).stdout
    assert "nothing was submitted" in cluster(*submit)
    lpf("run", config, "--out", "whole.h5")
    assert numbers(out) == numbers(tmp_path / "whole.h5")
    assert not list(tmp_path.rglob("gone"))


def test_the_printed_script_keeps_names_as_text(lpf, tmp_path):
    name = AWKWARD + "\n#SBATCH --mail-type=ALL"
    config = write_config(tmp_path, name=name, model={"domain": write_lamp(tmp_path, AWKWARD)})
    script = lpf("submit", config, "--shards", 1, "--out", AWKWARD + ".h5", "--print").stdout
    assert sorted(os.listdir(tmp_path)) == [AWKWARD, "c.json"]
    assert all(
        re.fullmatch(r"#SBATCH [\w=:@.-]+", line) for line in re.findall("^#SBATCH.*", script, re.MULTILINE)
    )
    (tmp_path / "elsewhere").mkdir()
    task = {**os.environ, "SLURM_ARRAY_TASK_ID": "0", "SLURM_CPUS_PER_TASK": "1"}
    for argument in ["0", "merge"]:
        subprocess.run(
            ["bash", "-c", script, "job", argument], cwd=tmp_path / "elsewhere", env=task, check=True
        )
    assert f"'{name}'" in lpf("status", AWKWARD + ".h5").stdout
    assert not list(tmp_path.rglob("gone"))
