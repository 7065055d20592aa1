"""The three comparisons. Each prints a table; those that check answers return what they found wrong."""

import json
from functools import partial

from . import samplers
from .accuracy import TARGET, Reach, reach
from .bench import ENGINES, Bench, Sampler
from .instances import Briefcase, Instance, Marginals, largest_error
from .measure import Result, run_lpf
from .tables import Ratios, cell, figure, heading, row

AGREEMENT = 1e-8
SMC_PARTICLES = 100_000
REFERENCE_PATHS = 400_000
REFERENCE_SECONDS = 300
REFERENCE_SEED = 0  # no timed run uses it


def solved(results: dict[str, Result]) -> dict[str, Result]:
    return {name: result for name, result in results.items() if not result.failure}


def exact(bench: Bench, instances: list[Instance], cap: float) -> list[str]:
    columns = [*ENGINES, "lpf", "ratio", "largest difference"]
    heading("exact against pyAgrum and ProbLog, in seconds", "instance", *columns)
    ratios = Ratios("Against the best engine")
    faults = []
    for instance in instances:
        results = bench.race(instance, cap)
        ours = run_lpf(instance, cap, "--method", "exact")
        peers = solved(results)
        ratio = difference = ""
        if peers and ours.failure:
            faults.append(f"{instance.label}: a peer solves it and lpf does not: {ours.failure}")
        elif peers:
            ratio = ratios.add(instance.label, min(result.seconds for result in peers.values()), ours.seconds)
            gaps = {name: largest_error(result.marginals, ours.marginals) for name, result in peers.items()}
            difference = f"{max(gaps.values()):.0e}"
            faults += [
                f"{instance.label}: {name} and lpf differ by {gap:.3g}"
                for name, gap in gaps.items()
                if gap > AGREEMENT
            ]
        row(instance.label, *map(cell, [*results.values(), ours]), ratio, difference)
    ratios.summarise()
    return faults


def smc(bench: Bench, instances: list[Instance], cap: float) -> None:
    columns = [
        "particles, s",
        "lpf, s",
        "particles, M steps/s",
        "lpf, M steps/s",
        "ratio",
        "largest difference",
    ]
    heading(f"smc against the particles library, N={SMC_PARTICLES:,}", "instance", *columns)
    families: dict[str, Ratios] = {}
    for instance in instances:
        peer = bench.sample(samplers.bootstrap, instance, cap, SMC_PARTICLES, 1)
        ours = run_lpf(instance, cap, "--method", "smc", "--particles", str(SMC_PARTICLES))
        if not peer.marginals or not ours.marginals:
            row(instance.label, *(cell(r) if r.marginals else "fails" for r in (peer, ours)), "", "", "", "")
            continue
        family = instance.family
        ratio = families.setdefault(family, Ratios(family)).add(instance.label, peer.seconds, ours.seconds)
        rates = [figure(SMC_PARTICLES * instance.sizes[-1] / result.seconds / 1e6) for result in (peer, ours)]
        gap = largest_error(peer.marginals, ours.marginals)
        row(instance.label, cell(peer), cell(ours), *rates, ratio, f"{gap:.2g}")
    for summary in families.values():
        summary.summarise()


def reference(bench: Bench, instance: Instance, peers: dict[str, Result]) -> tuple[Marginals, str]:
    """The answer to measure errors from, and its source: lpf itself only as a last resort."""
    if (case := instance.folder / "case.json").exists():
        return json.loads(case.read_text())["marginals"], "given"
    if peers:
        return next(iter(peers.values())).marginals, "exact peer"
    if isinstance(instance.model, Briefcase):
        paths = bench.sample(
            samplers.case_paths, instance, REFERENCE_SECONDS, REFERENCE_PATHS, REFERENCE_SEED
        )
        return paths.marginals, f"{REFERENCE_PATHS:,} paths"
    return run_lpf(instance, REFERENCE_SECONDS, "--method", "exact").marginals, "lpf exact"


def soonest(bench: Bench, instance: Instance, truth: Marginals, best: Reach, sampler: Sampler) -> Reach:
    """The sampler's time, if it beats the best so far."""
    name = sampler.__name__.replace("_", " ")
    sampled = reach(name, partial(bench.sample, sampler, instance, best.seconds), truth, best.seconds)
    return sampled if sampled and sampled.seconds < best.seconds else best


def run_auto(instance: Instance, cap: float, count: int, seed: int) -> Result:
    return run_lpf(instance, cap, "--method", "auto", "--particles", str(count), "--seed", str(seed))


def auto(bench: Bench, instances: list[Instance], cap: float) -> list[str]:
    columns = ["reference", "best peer", "s", "best*", "s", "lpf", "s", "error", "ratio", "ratio*"]
    heading(f"auto against the best peer: seconds to a largest error of {TARGET}", "instance", *columns)
    ratios = Ratios("Against the best peer"), Ratios("Against the best, the tailored sampler (*) included")
    faults = []
    for instance in instances:
        peers = solved(bench.race(instance, cap))
        truth, source = reference(bench, instance, peers)
        if not truth:
            row(instance.label, "none found", *[""] * (len(columns) - 1))
            continue
        faults += [
            f"{instance.label}: {name} differs from the reference"
            for name, result in peers.items()
            if largest_error(result.marginals, truth) > TARGET
        ]
        exact_times = [Reach(result.seconds, name) for name, result in peers.items()]
        best = min([*exact_times, Reach(cap, "none")], key=lambda one: one.seconds)
        best = best_tailored = soonest(bench, instance, truth, best, samplers.bootstrap)
        if isinstance(instance.model, Briefcase):
            best_tailored = soonest(bench, instance, truth, best, samplers.case_paths)
        ours = reach("auto", partial(run_auto, instance, cap), truth, cap)
        if not ours:
            faults.append(f"{instance.label}: lpf does not reach the target; counted as {cap:g} s")
            ours = Reach(cap, "none", float("nan"))
        times = [text for one in (best, best_tailored, ours) for text in (one.how, figure(one.seconds))]
        gains = [
            summary.add(instance.label, rival.seconds, ours.seconds)
            for summary, rival in zip(ratios, (best, best_tailored), strict=True)
        ]
        row(instance.label, source, *times, f"{ours.error:.2g}", *gains)
    for summary in ratios:
        summary.summarise()
    return faults
