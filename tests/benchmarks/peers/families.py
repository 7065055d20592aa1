"""Writes instances as files. The walks are drawn here, so they stay the same as lpf changes."""

import random
from pathlib import Path

SAFE = """(define (domain safe)
  (:types combination)
  (:predicates (right ?c - combination) (open))
  (:action try :parameters (?c - combination)
    :effect (when (right ?c) (probabilistic {TRY} (open)))))
"""

BRIEFCASE = """(define (domain briefcase)
  (:types room item)
  (:predicates (case-at ?r - room) (at ?o - item ?r - room) (inside ?o - item))
  (:action move :parameters (?to - room)
    :effect (probabilistic {MOVE}
      (and (case-at ?to)
           (forall (?r - room) (not (case-at ?r)))
           (forall (?o - item)
             (when (inside ?o) (and (at ?o ?to) (forall (?r - room) (not (at ?o ?r)))))))))
  (:action put-in :parameters (?o - item)
    :effect (when (exists (?r - room) (and (case-at ?r) (at ?o ?r)))
              (probabilistic {HANDLE} (inside ?o))))
  (:action take-out :parameters (?o - item)
    :effect (probabilistic {HANDLE} (not (inside ?o)))))
"""

# The chances that an action works, that a reading is right, and of a random action's outcomes.
TRY = 0.8
MOVE = 0.9
HANDLE = 0.8
ACCURACY = 0.9
OUTCOMES = (0.7, 0.2, 0.1)

Files = dict[str, str]


def repeated(count: int, pattern: str) -> str:
    return " ".join(pattern.format(number) for number in range(count))


def literal(formula: str, holds: bool) -> str:
    return formula if holds else f"(not {formula})"


def problem(domain: str, body: str) -> str:
    return f"(define (problem generated) (:domain {domain})\n  {body})\n"


def safe(draw: random.Random, combinations: int, steps: int) -> Files:
    """The safe stays shut: once it opens, nothing is left to infer."""
    objects = f"(:objects {repeated(combinations, 'c{}')} - combination)"
    tries = [f"(try c{draw.randrange(combinations)})\n(:observe (not (open)))\n" for _ in range(steps)]
    start = f"(:init (oneof {repeated(combinations, '(right c{})')}))"
    return {
        "domain.pddl": SAFE.format(TRY=TRY),
        "problem.pddl": problem("safe", f"{objects}\n  {start}"),
        "trace.plan": "".join(tries),
    }


def briefcase(draw: random.Random, items: int, rooms: int, steps: int) -> Files:
    case = draw.randrange(rooms)
    places = [draw.randrange(rooms) for _ in range(items)]
    inside = [False] * items
    trace = ""
    for _ in range(steps):
        action = draw.choice(["move", "put-in", "take-out"])
        if action == "move":
            room = draw.randrange(rooms)
            trace += f"(move r{room})\n"
            if draw.random() < MOVE:
                case = room
                places = [room if carried else place for place, carried in zip(places, inside, strict=True)]
        else:
            item = draw.randrange(items)
            trace += f"({action} o{item})\n"
            if places[item] == case and draw.random() < HANDLE:
                inside[item] = action == "put-in"
        sought = draw.randrange(items)
        seen = (places[sought] == case) == (draw.random() < ACCURACY)
        here = f"(exists (?r - room) (and (case-at ?r) (at o{sought} ?r)))"
        trace += f"(:observe {literal(here, seen)} {ACCURACY} {1 - ACCURACY:g})\n"
    objects = f"(:objects {repeated(rooms, 'r{}')} - room {repeated(items, 'o{}')} - item)"
    choices = ["(case-at r{})"] + [f"(at o{item} r{{}})" for item in range(items)]
    start = "".join(f"\n    (oneof {repeated(rooms, choice)})" for choice in choices)
    return {
        "domain.pddl": BRIEFCASE.format(MOVE=MOVE, HANDLE=HANDLE),
        "problem.pddl": problem("briefcase", f"{objects}\n  (:init{start})"),
        "trace.plan": trace,
    }


def chain_prior(draw: random.Random, fluents: int) -> tuple[str, list[bool]]:
    """A chain Bayes net in BIF, and a state drawn from it."""
    net = "".join(f"variable x{i} {{ type discrete [ 2 ] {{ false, true }}; }}\n" for i in range(fluents))
    state: list[bool] = []
    for i in range(fluents):
        chances = [draw.randint(100, 900) / 1000 for _ in range(2)]
        rows = [f"{1 - chance:.3f}, {chance:.3f};" for chance in chances]
        if i == 0:
            net += f"probability ( x0 ) {{ table {rows[0]} }}\n"
        else:
            net += f"probability ( x{i} | x{i - 1} ) {{ (false) {rows[0]} (true) {rows[1]} }}\n"
        state.append(draw.random() < chances[i > 0 and state[-1]])
    return net, state


def random_model(draw: random.Random, fluents: int, steps: int) -> Files:
    net, state = chain_prior(draw, fluents)
    domain = f"(define (domain random)\n  (:predicates {repeated(fluents, '(x{})')})"
    trace = ""
    for step in range(steps):
        domain += f"\n  (:action a{step} :effect (probabilistic"
        happens = draw.choices(range(len(OUTCOMES)), OUTCOMES)[0]
        changes = []
        for outcome, chance in enumerate(OUTCOMES):
            effects = []
            for _ in range(2):
                chosen = [*draw.sample(range(fluents), 2), draw.randrange(fluents)]
                parts = [(fluent, draw.random() < 0.5) for fluent in chosen]
                words = [literal(f"(x{fluent})", value) for fluent, value in parts]
                effects.append(f"(when (and {words[0]} {words[1]}) {words[2]})")
                if outcome == happens and all(state[fluent] == value for fluent, value in parts[:2]):
                    changes.append(parts[2])
            domain += f"\n    {chance} (and {' '.join(effects)})"
        domain += "))"
        for fluent, value in sorted(changes):  # deletes sort before adds
            state[fluent] = value
        seen = draw.randrange(fluents)
        trace += f"(a{step})\n(:observe {literal(f'(x{seen})', state[seen])})\n"
    return {
        "domain.pddl": domain + ")\n",
        "problem.pddl": problem("random", "(:init)"),
        "prior.bif": net,
        "trace.plan": trace,
    }


def generate(name: str, seed: int, parent: Path) -> Path:
    """Writes the instance with a name like briefcase-3x3x200 to a folder of that name."""
    family, sizes = name.split("-")
    draw = random.Random(f"{name} {seed}")
    numbers = [int(size) for size in sizes.split("x")]
    if family == "safe":
        files = safe(draw, *numbers)
    elif family == "briefcase":
        files = briefcase(draw, *numbers)
    else:
        files = random_model(draw, *numbers)
    folder = parent / name
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        (folder / file).write_text(text)
    return folder
