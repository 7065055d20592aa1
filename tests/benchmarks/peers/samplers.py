"""Hand-vectorised models for the `particles` library. States are packed small and changed in place."""

from typing import Any, TypeAlias

import numpy as np
import particles
from numpy.typing import NDArray

from .families import ACCURACY, HANDLE, MOVE, OUTCOMES, TRY
from .instances import Briefcase, Marginals, Model, RandomModel, Safe

Array: TypeAlias = NDArray[Any]


class Sampler(particles.FeynmanKac):  # type: ignore[misc]
    """The library's interface in plainer words. Its time 0 is the state after the first action."""

    def __init__(self, steps: int, seed: int) -> None:
        super().__init__(steps)
        self.random = np.random.Generator(np.random.SFC64(seed))

    def M0(self, count: int) -> Any:
        return self.M(0, self.start(count))

    def M(self, time: int, states: Any) -> Any:
        self.act(time, states)
        return states

    def logG(self, time: int, _before: Any, states: Any) -> Any:
        return self.log_likelihood(time, states)

    def uniform(self, count: int) -> Array:
        return self.random.random(count, dtype=np.float32)


class Rows:
    """An array for each variable, so that an action reads contiguous memory. Indexing resamples."""

    def __init__(self, rows: list[Array]) -> None:
        self.rows = rows

    def __getitem__(self, ancestors: Array) -> "Rows":
        return Rows([row.take(ancestors, axis=0) for row in self.rows])


class SafeSampler(Sampler):
    def __init__(self, model: Safe, seed: int) -> None:
        super().__init__(len(model.tries), seed)
        self.model = model

    def start(self, count: int) -> Rows:
        kind = np.min_scalar_type(self.model.combinations)
        return Rows(
            [self.random.integers(self.model.combinations, size=count, dtype=kind), np.zeros(count, bool)]
        )

    def act(self, time: int, states: Rows) -> None:
        right, opened = states.rows
        hits = np.flatnonzero(right == self.model.tries[time])
        opened[hits] |= self.uniform(len(hits)) < TRY

    def log_likelihood(self, _time: int, states: Rows) -> Array:
        return np.where(states.rows[1], -np.inf, 0.0)

    def marginals(self, states: Rows, weights: Array) -> Marginals:
        return {f"(right c{c})": p for c, p in enumerate(np.bincount(states.rows[0], weights).tolist())}


class BriefcaseSampler(Sampler):
    """The last row is the case's room. An item's row holds its room, or `rooms` while it is inside."""

    def __init__(self, model: Briefcase, seed: int) -> None:
        super().__init__(len(model.steps), seed)
        self.model = model

    def rooms(self, count: int) -> Array:
        return self.random.integers(self.model.rooms, size=count, dtype=np.uint8)

    def start(self, count: int) -> Rows:
        return Rows([self.rooms(count) for _ in range(self.model.items + 1)])

    def act(self, time: int, states: Rows) -> None:
        step, case = self.model.steps[time], states.rows[-1]
        if step.action == "move":
            # Arithmetic, unlike a masked store, has no branch to mispredict.
            case += (np.uint8(step.argument) - case) * (self.uniform(len(case)) < MOVE)
        else:
            self.handle(step.action == "put-in", states.rows[step.argument], case)

    def handle(self, putting_in: bool, item: Array, case: Array) -> None:
        able = np.flatnonzero(item == (case if putting_in else self.model.rooms))
        done = able[self.uniform(len(able)) < HANDLE]
        item[done] = self.model.rooms if putting_in else case[done]

    def log_likelihood(self, time: int, states: Rows) -> Array:
        step = self.model.steps[time]
        item = states.rows[step.sought]
        here = (item == states.rows[-1]) | (item == self.model.rooms)
        # Only the ratio of the two likelihoods matters to the marginals.
        odds = np.log(ACCURACY / (1 - ACCURACY))
        weights: Array = here * (odds if step.seen else -odds)
        return weights

    def joint(self, item: Array, case: Array, weights: Array) -> Array:
        """The chance of each room for the case with each place for the item."""
        rooms = self.model.rooms
        cells = case.astype(np.intp) * (rooms + 1) + item
        return np.bincount(cells, weights, rooms * (rooms + 1)).reshape(rooms, rooms + 1)

    def marginals(self, states: Rows, weights: Array) -> Marginals:
        *items, case = states.rows
        found = {f"(case-at r{room})": p for room, p in enumerate(np.bincount(case, weights).tolist())}
        for number, item in enumerate(items):
            joint = self.joint(item, case, weights)
            at = joint[:, :-1].sum(axis=0) + joint[:, -1]
            found |= {f"(at o{number} r{room})": p for room, p in enumerate(at.tolist())}
            found[f"(inside o{number})"] = float(joint[:, -1].sum())
        return found


class PathSampler(BriefcaseSampler):
    """Samples only the case's path. Given that, items are independent, so each row holds exact chances."""

    def start(self, count: int) -> Rows:
        chances = np.append(np.full(self.model.rooms, 1 / self.model.rooms), 0).astype(np.float32)
        return Rows([np.tile(chances, (count, 1)) for _ in range(self.model.items)] + [self.rooms(count)])

    def handle(self, putting_in: bool, item: Array, case: Array) -> None:
        beside = np.arange(len(case)), case
        entering = HANDLE * (item[beside] if putting_in else -item[:, -1])
        item[beside] -= entering
        item[:, -1] += entering

    def log_likelihood(self, time: int, states: Rows) -> Array:
        step = self.model.steps[time]
        item, case = states.rows[step.sought], states.rows[-1]
        beside = np.arange(len(case)), case
        if_here = ACCURACY if step.seen else 1 - ACCURACY
        odds = if_here / (1 - if_here)
        item[beside] *= odds
        item[:, -1] *= odds
        total = item @ np.ones(item.shape[1], np.float32)
        item /= total[:, None]
        weights: Array = np.log(total, dtype=np.float64)
        return weights

    def joint(self, item: Array, case: Array, weights: Array) -> Array:
        return np.array([np.bincount(case, weights * chances, self.model.rooms) for chances in item.T]).T


class RandomSampler(Sampler):
    """A state is one word, with a bit for each of at most 64 fluents."""

    def __init__(self, model: RandomModel, seed: int) -> None:
        super().__init__(len(model.steps), seed)
        self.model = model
        self.word = np.min_scalar_type(2 ** len(model.chain) - 1).type

    def start(self, count: int) -> Array:
        states = np.zeros(count, self.word)
        value = np.zeros(count, bool)
        for fluent, (if_false, if_true) in enumerate(self.model.chain):
            draw = self.uniform(count)
            value = (value & (draw < if_true)) | (~value & (draw < if_false))
            states |= value * self.word(1 << fluent)
        return states

    def act(self, time: int, states: Array) -> None:
        draw = self.uniform(len(states))
        first, last = draw < OUTCOMES[0], draw >= 1 - OUTCOMES[2]
        happens = first, ~(first | last), last
        changes = []
        for effect in self.model.steps[time].effects:
            read = self.word(sum(1 << fluent for fluent, _ in effect.conditions))
            wanted = self.word(sum(value << fluent for fluent, value in effect.conditions))
            fires = ((states & read) == wanted) & happens[effect.outcome]
            changes.append((effect.value, fires * self.word(1 << effect.fluent)))
        for value, bits in changes:
            if value:
                states |= bits
            else:
                states &= ~bits

    def holds(self, fluent: int, states: Array) -> Array:
        found: Array = (states & self.word(1 << fluent)) != 0
        return found

    def log_likelihood(self, time: int, states: Array) -> Array:
        fluent, value = self.model.steps[time].observed
        table = np.array([-np.inf, 0] if value else [0, -np.inf])
        return table.take(self.holds(fluent, states).view(np.uint8))

    def marginals(self, states: Array, weights: Array) -> Marginals:
        return {f"(x{i})": float(weights @ self.holds(i, states)) for i in range(len(self.model.chain))}


def run(sampler: Sampler, count: int, seed: int) -> Marginals:
    np.random.seed(seed)  # the library resamples with NumPy's shared generator
    smc = particles.SMC(fk=sampler, N=count, resampling="systematic", ESSrmin=0.5, collect="off")
    with np.errstate(invalid="ignore"):
        for _ in smc:
            if np.isnan(smc.wgts.ESS):
                return {}  # every particle has died
    found: Marginals = sampler.marginals(smc.X, smc.W)
    return found


def bootstrap(model: Model, count: int, seed: int) -> Marginals:
    if isinstance(model, Safe):
        return run(SafeSampler(model, seed), count, seed)
    if isinstance(model, Briefcase):
        return run(BriefcaseSampler(model, seed), count, seed)
    return run(RandomSampler(model, seed), count, seed)


def case_paths(model: Model, count: int, seed: int) -> Marginals:
    assert isinstance(model, Briefcase)
    return run(PathSampler(model, seed), count, seed)


def compile_resampler() -> None:
    """The library compiles this on first use, which is no part of inference."""
    particles.resampling.systematic(np.full(2, 0.5))
