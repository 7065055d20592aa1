"""Decides which peer runs are worth their time, and remembers their results."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from . import agrum, programs, samplers
from .instances import Instance, Marginals, Model
from .measure import Result, run_peer

Sampler = Callable[[Model, int, int], Marginals]

ENGINES: dict[str, Callable[[Model], Marginals]] = {
    "time order": agrum.time_order,
    "junction tree": agrum.junction_tree,
    "elimination": agrum.elimination,
    "ProbLog sdd": partial(programs.problog, compiler="sdd"),
    "ProbLog ddnnf": partial(programs.problog, compiler="ddnnf"),
}


class Bench:
    def __init__(self, cache: Path | None, patience: float) -> None:
        self.cache = cache
        self.patience = patience
        saved = json.loads(cache.read_text()) if cache and cache.exists() else {}
        self.results = {key: Result(**result) for key, result in saved.items()}
        self.failures: list[tuple[str, Instance, float]] = []
        agrum.use_one_thread()
        samplers.compile_resampler()

    def run(self, name: str, instance: Instance, solve: Callable[[], Marginals], limit: float) -> Result:
        key = f"{instance.label} {instance.digest} {name}"
        known = self.results.get(key)
        if known and (not known.failure or known.seconds >= limit):
            return known
        result = self.results[key] = run_peer(solve, limit)
        print(f"  {instance.label}, {name}: {result.failure} {result.seconds:.3g} s", file=sys.stderr)
        if self.cache:
            draft = self.cache.with_name(self.cache.name + ".new")
            draft.write_text(json.dumps({key: asdict(result) for key, result in self.results.items()}))
            draft.replace(self.cache)
        return result

    def sample(self, sampler: Sampler, instance: Instance, limit: float, count: int, seed: int) -> Result:
        name = f"{sampler.__name__} {count} seed {seed}"
        return self.run(name, instance, partial(sampler, instance.model, count, seed), limit)

    def failed_on_smaller(self, name: str, instance: Instance, limit: float) -> bool:
        # pyAgrum's engines overtake one another as sizes change, so theirs must have had as much time.
        # ProbLog is so far behind that any failure counts.
        return any(
            engine == name and instance.outgrows(other) and (seconds >= limit or name.startswith("ProbLog"))
            for engine, other, seconds in self.failures
        )

    def solve(self, name: str, instance: Instance, limit: float) -> Result:
        if self.failed_on_smaller(name, instance, limit):
            return Result(limit, "skipped")
        result = self.run(name, instance, partial(ENGINES[name], instance.model), limit)
        if result.failure:
            self.failures.append((name, instance, result.seconds))
        return result

    def race(self, instance: Instance, cap: float) -> dict[str, Result]:
        """Only the best time counts, so an engine gets more than `patience` only while it could still win."""
        results = {name: self.solve(name, instance, min(self.patience, cap)) for name in ENGINES}
        for allowed in (min(8 * self.patience, cap), cap):
            for name in ENGINES:
                limit = min([allowed] + [result.seconds for result in results.values() if not result.failure])
                if results[name].failure and results[name].seconds < limit:
                    results[name] = self.solve(name, instance, limit)
        return results
