"""Finds how long a sampler takes to bring every marginal within a target of the reference."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from .instances import Marginals, largest_error
from .measure import Result

TARGET = 0.02
FEWEST_PARTICLES = 16
MOST_PARTICLES = 1 << 28


@dataclass(frozen=True)
class Reach:
    seconds: float
    how: str
    error: float = 0


def reach(name: str, run: Callable[[int, int], Result], reference: Marginals, limit: float) -> Reach | None:
    """Doubles the particles until two seeds of three meet the target, and gives one such run's time."""
    count = FEWEST_PARTICLES
    while count <= MOST_PARTICLES:
        met: list[tuple[float, float]] = []
        for seed in (1, 2, 3):
            result = run(count, seed)
            error = largest_error(result.marginals, reference) if result.marginals else 1
            if error <= TARGET:
                met.append((result.seconds, error))
            if len(met) == 2 or (met and result.exact):
                how = f"{name}, exact" if result.exact else f"{name}, N={count}"
                return Reach(statistics.mean(seconds for seconds, _ in met), how, max(e for _, e in met))
            if seed - len(met) == 2 or (not met and error > 3 * TARGET):
                break
        # Error falls with the root of the work, which tells early when the limit is far out of reach.
        hopeless = result.seconds > 1 and result.seconds * (error / TARGET) ** 2 > 3 * limit
        if hopeless or 2 * result.seconds > limit:
            break
        count *= 2
    return None
