"""Runs a peer or lpf once, in a process of its own, within caps on time and memory."""

import contextlib
import json
import math
import multiprocessing
import os
import resource
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

from .instances import Instance, Marginals

MEMORY_CAP = 4 << 30

# A short run is repeated, and the fastest counts: that drops cold caches and other programs' noise.
REPEATS = 5
REPEAT_SECONDS = 0.5


@dataclass(frozen=True)
class Result:
    seconds: float  # after a failure, the time within which it is known not to finish
    failure: str = ""
    marginals: Marginals = field(default_factory=dict)  # empty if all particles died
    exact: bool = False


def fastest(run: Callable[[], Result]) -> Result:
    results = [run()]
    while (
        not results[-1].failure
        and len(results) < REPEATS
        and sum(r.seconds for r in results) < REPEAT_SECONDS
    ):
        results.append(run())
    return min(results, key=lambda result: result.seconds)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds() -> float:
    # While a CPU cap is set, Linux advances the process's clock only in ticks; the thread's stays exact.
    return time.thread_time() + children_seconds()


def timed(solve: Callable[[], Marginals], limit: float) -> Result:
    signal.setitimer(signal.ITIMER_PROF, limit)
    start = cpu_seconds()
    try:
        marginals = solve()
    except Exception as error:  # each peer has its own ways to run out of memory or depth
        spent = cpu_seconds() - start
        return Result(limit, "time") if spent > 0.9 * limit else Result(math.inf, type(error).__name__)
    return Result(cpu_seconds() - start, marginals=marginals)


def serve(solve: Callable[[], Marginals], limit: float, pipe: Connection) -> None:
    imported = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (imported + MEMORY_CAP,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Unlike the timer, this is inherited by the compiler that ProbLog starts.
    resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(limit + REPEAT_SECONDS),) * 2)
    pipe.send(fastest(lambda: timed(solve, limit)))


def run_peer(solve: Callable[[], Marginals], limit: float) -> Result:
    """CPU time. The child is forked, so it starts with the imports done."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=serve, args=(solve, limit, sender), daemon=True)
    child.start()
    sender.close()
    result: Result | None = None
    with receiver, contextlib.suppress(EOFError):
        result = receiver.recv()
    child.join()
    if result:
        return result
    return Result(limit, "time") if child.exitcode == -signal.SIGPROF else Result(math.inf, "crash")


def run_lpf(instance: Instance, limit: float, *options: str) -> Result:
    """The time lpf reports, or its whole process's CPU time if less, as on a busy machine."""
    folder = instance.folder
    command: list[str | Path] = [os.environ["LPF"], "filter"]
    command += [folder / "domain.pddl", folder / "problem.pddl", folder / "trace.plan"]
    if (folder / "prior.bif").exists():
        command += ["--prior", folder / "prior.bif"]
    command += ["--json", "--threads", "1", "--time-limit", str(limit), "--memory-limit", "4G", *options]

    def once() -> Result:
        start = children_seconds()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        spent = children_seconds() - start
        if done.returncode == 4:
            return Result(spent, done.stderr.strip())
        if done.returncode != 0:
            raise SystemExit(f"lpf failed on {instance.label} with status {done.returncode}: {done.stderr}")
        output = json.loads(done.stdout)
        return Result(min(output["seconds"], spent), marginals=output["marginals"], exact=output["exact"])

    return fastest(once)
