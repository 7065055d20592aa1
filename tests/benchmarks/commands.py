"""Times every command as a whole process, on a small and a large input that are drawn from a seed.

Prints Markdown: wall seconds. Commands that take --threads get one. A run that is
short and changes no file counts its best of five. Set LPF to time another program than build/lpf.
"""

import argparse
import json
import os
import random
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peers.families import generate

LAMPS = Path(__file__).resolve().parents[2] / "configs/learning/lamps.pddl"

PEOPLE = ["Anna", "Bruno", "Clara", "David", "Emma", "Felix"]
ROOMS = ["kitchen", "garden", "office", "bedroom", "hallway", "garage"]
THINGS = ["apple", "book", "key", "cup", "ball", "letter"]
MATTER = ["water", "sand", "salt", "gas", "ice", "mud"]
PLACES = ["river", "ocean", "valley", "sky", "lake", "soil"]


@dataclass(frozen=True)
class Case:
    label: str
    size: str
    command: str  # what follows the program's name; "> FILE" at its end keeps the output
    repeat: bool = True


def model(name: str, seed: int) -> str:
    folder = generate(name, seed, Path())
    prior = f"--prior {folder}/prior.bif " if (folder / "prior.bif").exists() else ""
    return f"{prior}{folder}/domain.pddl {folder}/problem.pddl"


def model_cases(large: bool, seed: int) -> Iterator[Case]:
    def traced(label: str, command: str, name: str, more: str = "") -> Case:
        return Case(label, name.replace("-", " ") + more, f"{command} {model(name, seed)} {name}/trace.plan")

    long = "briefcase-40x9x100000" if large else "briefcase-4x3x30"
    yield traced("check", "check", long)
    steps = long.split("x")[-1]
    yield Case("simulate", long.replace("-", " "), f"simulate {model(long, seed)} --steps {steps}")
    filtering = "filter --json --threads 1"
    yield traced("filter, auto", filtering, "briefcase-35x7x900" if large else "briefcase-4x3x30")
    for method, name in [("exact", "random-17x3000"), ("paths", "random-11x16")]:
        yield traced(f"filter, {method}", f"{filtering} --method {method}", name if large else "random-7x9")
    for method in ["smc", "scai", "sr-actions", "s-actions"]:
        particles = (10**7 if method == "smc" else 10**5) if large else 1000
        command = f"{filtering} --method {method} --particles {particles}"
        yield traced(f"filter, {method}", command, "random-11x30", f", {particles:,} particles")
    stream = "briefcase-4x3x10000" if large else "briefcase-4x3x30"
    yield traced("filter --follow", f"{filtering} --follow", stream)
    walk = 100_000 if large else 300
    size = f"{walk:,} steps"
    yield Case("simulate --observe-all", size, f"simulate {LAMPS} --steps {walk} --observe-all > walk")
    yield Case("learn effects", size, f"learn effects walk --domain {LAMPS}")


def sweep_cases(large: bool, seed: int) -> Iterator[Case]:
    trials = 1500 if large else 2
    config = {
        "model": {"family": "random", "fluents": [5, 6]},
        "steps": 6,
        "seed": seed,
        "trials": trials,
        "methods": ["smc", "s-actions"],
        "particles": {"from": 10, "to": 34},
    }
    Path("sweep.json").write_text(json.dumps(config))
    size = f"{100 * trials:,} runs"
    run = "run sweep.json --threads 1"
    yield Case("run", size, f"{run} --out all.h5", repeat=False)
    yield Case("run, a shard of two", size, f"{run} --shard 0/2 --out half.h5", repeat=False)
    yield Case("merge", size, "merge merged.h5 half.h5 all.h5", repeat=False)
    yield Case("run, resumed halfway", size, f"{run} --out half.h5", repeat=False)
    for command in ["status", "export", "report"]:
        yield Case(command, size, f"{command} all.h5")
    yield Case("compare", size, "compare all.h5 merged.h5")


def story(draw: random.Random, sentences: int) -> str:
    lines: list[str] = []
    while len(lines) < sentences:
        person, thing = draw.choice(PEOPLE), draw.choice(THINGS)
        lines += [f"{person} took the {thing}.", f"{person} went to the {draw.choice(ROOMS)}."]
        lines.append(f"{person} dropped the {thing}.")
    return "\n".join(lines)


def process(draw: random.Random, sentences: int) -> str:
    forms = ["The {} flows into the {}.", "The wind carries the {} to the {}.", "The {} forms in the {}."]
    return "\n".join(
        draw.choice(forms).format(draw.choice(MATTER), draw.choice(PLACES)) for _ in range(sentences)
    )


def text_cases(large: bool, seed: int) -> Iterator[Case]:
    draw = random.Random(seed)
    sentences = 180 if large else 6
    text = story(draw, sentences)
    Path("story.txt").write_text(text)
    yield Case("ask", f"{sentences} sentences", f"ask story.txt 'Where is the {text.split()[-1][:-1]}?'")
    Path("process.txt").write_text(process(draw, sentences))
    yield Case("track", f"{sentences} sentences", f"track process.txt --entity {' '.join(MATTER)}")
    sentences = 1_000_000 if large else 3000
    Path("corpus.txt").write_text("\n".join([story(draw, 1000)] * (sentences // 1000)))
    yield Case("learn locations", f"{sentences:,} sentences", "learn locations corpus.txt")


def run_once(program: str, case: Case) -> float:
    command, _, output = case.command.partition(" > ")
    with open(output or os.devnull, "w") as out:
        start = time.perf_counter()
        done = subprocess.run([program, *shlex.split(command)], stdout=out, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(f"lpf {command} ended with status {done.returncode}: {done.stderr}")
    return seconds


def measure(program: str, large: bool, seed: int) -> Iterator[tuple[Case, float]]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for cases in (model_cases, sweep_cases, text_cases):
            for case in cases(large, seed):
                runs = [run_once(program, case)]
                while case.repeat and len(runs) < 5 and sum(runs) < 2:
                    runs.append(run_once(program, case))
                yield case, min(runs)
        os.chdir("/")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/timings", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    program = os.path.abspath(os.environ["LPF"])
    small = list(measure(program, False, seed))
    print("| Command | Small input | Seconds | Large input | Seconds |\n|---|---|---|---|---|")
    for (little, quick), (big, slow) in zip(small, measure(program, True, seed), strict=True):
        print(f"| {big.label} | {little.size} | {quick:.2g} | {big.size} | {slow:.2g} |", flush=True)


if __name__ == "__main__":
    main()
