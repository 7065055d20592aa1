"""Reads an instance's files into the plain numbers from which each peer's model is built."""

import hashlib
import math
import re
from dataclasses import dataclass
from pathlib import Path

Marginals = dict[str, float]
Literal = tuple[int, bool]


@dataclass(frozen=True)
class Safe:
    combinations: int
    tries: list[int]  # none of which opened it


@dataclass(frozen=True)
class BriefcaseStep:
    action: str
    argument: int
    sought: int  # the item looked for in the case's room afterwards
    seen: bool


@dataclass(frozen=True)
class Briefcase:
    items: int
    rooms: int
    steps: list[BriefcaseStep]


@dataclass(frozen=True)
class Effect:
    outcome: int
    conditions: tuple[Literal, Literal]
    fluent: int
    value: bool


@dataclass(frozen=True)
class RandomStep:
    effects: list[Effect]  # deletes first, the order in which they apply
    observed: Literal


@dataclass(frozen=True)
class RandomModel:
    chain: list[tuple[float, float]]  # each fluent's chance if the one before is false, and if true
    steps: list[RandomStep]


Model = Safe | Briefcase | RandomModel


@dataclass(frozen=True)
class Instance:
    label: str
    family: str
    folder: Path
    model: Model
    sizes: tuple[int, ...]
    digest: str  # of the files, so that a cached result is never used for another instance

    def outgrows(self, other: "Instance") -> bool:
        """Whether this is of the same family, larger in some way and smaller in none."""
        if self.family != other.family or self.sizes == other.sizes:
            return False
        return all(mine >= theirs for mine, theirs in zip(self.sizes, other.sizes, strict=True))


def literals(text: str) -> list[Literal]:
    return [(int(fluent), not negated) for negated, fluent in re.findall(r"(\(not )?\(x(\d+)\)", text)]


def read_briefcase(items: int, rooms: int, trace: str) -> Briefcase:
    found = re.findall(r"\((\S+) [ro](\d+)\)\s+\(:observe (\(not )?\(exists.*?\(at o(\d+)", trace)
    steps = [
        BriefcaseStep(action, int(to), int(sought), not negated) for action, to, negated, sought in found
    ]
    return Briefcase(items, rooms, steps)


def read_random(domain: str, prior: str, trace: str) -> RandomModel:
    rows = [float(chance) for chance in re.findall(r"[\d.]+, ([\d.]+);", prior)]
    chain = [(rows[0], rows[0]), *zip(rows[1::2], rows[2::2], strict=True)]
    steps = []
    for action, observed in zip(domain.split("(:action")[1:], literals(trace), strict=True):
        effects = []
        for number, text in enumerate(action.split("(when")[1:]):
            first, second, (fluent, value) = literals(text)
            effects.append(Effect(number // 2, (first, second), fluent, value))
        steps.append(RandomStep(sorted(effects, key=lambda effect: effect.value), observed))
    return RandomModel(chain, steps)


def read(folder: Path) -> Instance:
    """The folder's name gives the family and sizes, and its files have the generated ones' form."""
    family, name = folder.name.split("-")
    sizes = tuple(int(size) for size in name.split("x"))
    files = [folder / file for file in ("domain.pddl", "problem.pddl", "prior.bif", "trace.plan")]
    domain, problem, prior, trace = (file.read_text() if file.exists() else "" for file in files)
    model: Model
    if family == "safe":
        model = Safe(sizes[0], [int(tried) for tried in re.findall(r"\(try c(\d+)\)", trace)])
    elif family == "briefcase":
        model = read_briefcase(sizes[0], sizes[1], trace)
    else:
        model = read_random(domain, prior, trace)
    digest = hashlib.sha256((domain + problem + prior + trace).encode()).hexdigest()[:16]
    return Instance(folder.name, family, folder, model, sizes, digest)


def largest_error(found: Marginals, reference: Marginals) -> float:
    gaps = [abs(found.get(atom, 0) - reference.get(atom, 0)) for atom in found.keys() | reference.keys()]
    return math.inf if any(map(math.isnan, gaps)) else max(gaps)
