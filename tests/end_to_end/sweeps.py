"""What the tests of sweeps share."""

import csv
import functools
import io
import json
import math
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import h5py

SMALL = {
    "name": "small",
    "model": {"family": "random", "fluents": [4, 5]},
    "steps": [3, 6],
    "trials": 5,
    "methods": ["smc", "s-actions"],
    "particles": [20, 200],
}

AWKWARD = '=<b>&"it\'s" $(touch gone) `touch gone` $x^$ %j'


def write_config(folder, file="c.json", **changes):
    config = {key: value for key, value in {**SMALL, **changes}.items() if value is not None}
    (folder / file).write_text(json.dumps(config))
    return file


@functools.cache
def long_sweep(binary):
    """Three seconds of work on any machine and build, for signals to arrive in the middle of."""
    changes = {"trials": 3, "particles": [20, 5000], "methods": "s-actions", "steps": [10, 20]}
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with tempfile.TemporaryDirectory() as folder:
        words = [binary, "run", write_config(Path(folder), **changes), "--threads", "1"]
        subprocess.run(words, cwd=folder, check=True)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    return {**changes, "trials": 3 * math.ceil(3 / seconds)}


def write_lamp(folder, file="lamp.pddl", chance=0.8):
    """A model whose answers are easy to work by hand."""
    (folder / file).write_text(
        f"""(define (domain lamp) (:predicates (on) (wired))
              (:action press :effect (when (wired) (probabilistic {chance} (on)))))
            (define (problem one) (:domain lamp) (:init (probabilistic 0.5 (wired))))"""
    )
    return file


def rows(lpf, file, *options):
    return list(csv.DictReader(io.StringIO(lpf("export", file, *options).stdout)))


def numbers(path):
    """Every dataset of a result file but the timings, as plain h5py reads them."""
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset) and not name.endswith("/seconds"):
            found[name] = item[:].tolist() if item.dtype.kind == "S" else item[:].tobytes()

    with h5py.File(path) as file:
        file.visititems(keep)
    return found


def saved_runs(out):
    """The runs in the finished parts of an output, all of which have to open."""
    count = 0
    for part in out.with_name(out.name + ".parts").glob("*.h5"):
        count += len(numbers(part)["runs/status"])
    return count


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
