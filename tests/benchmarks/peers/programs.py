"""ProbLog, on ground programs with a new atom only where a value may change."""

from dataclasses import dataclass, field

from problog import get_evaluatable
from problog.formula import LogicFormula
from problog.program import PrologString

from .families import ACCURACY, HANDLE, MOVE, OUTCOMES, TRY
from .instances import Briefcase, Marginals, Model, RandomModel, Safe


@dataclass
class Program:
    clauses: list[str] = field(default_factory=list)
    now: dict[str, str] = field(default_factory=dict)  # the ProbLog atom that holds each fluent's value

    def define(self, *bodies: str) -> str:
        """A new atom that holds if any of the bodies does."""
        atom = f"a{len(self.clauses)}"
        self.clauses += [f"{atom} :- {body}" for body in bodies]
        return atom

    def choose(self, *chances: float) -> list[str]:
        atoms = [f"a{len(self.clauses)}_{number}" for number in range(len(chances))]
        self.clauses.append("; ".join(f"{p!r}::{atom}" for p, atom in zip(chances, atoms, strict=True)))
        return atoms

    def coin(self, chance: float) -> str:
        return self.choose(chance)[0]

    def observe(self, atom: str, value: bool) -> None:
        self.clauses.append(f"evidence({atom}, {str(value).lower()})")


def safe_program(model: Safe) -> Program:
    program = Program()
    right = program.choose(*[1 / model.combinations] * model.combinations)
    for tried in model.tries:
        program.observe(program.define(f"{right[tried]}, {program.coin(TRY)}"), False)
    program.now = {f"(right c{number})": atom for number, atom in enumerate(right)}
    return program


def briefcase_program(model: Briefcase) -> Program:
    """Until the queries, an item inside is in no room, so that a move changes only the case."""
    program = Program()
    case, *at = (program.choose(*[1 / model.rooms] * model.rooms) for _ in range(model.items + 1))
    inside: dict[int, str] = {}

    def beside(item: int) -> str:
        return program.define(*(f"{one}, {other}" for one, other in zip(case, at[item], strict=True)))

    def inside_already(item: int) -> list[str]:
        return [inside[item]] if item in inside else []

    def in_case_room(item: int, condition: str) -> list[str]:
        return [program.define(old, f"{condition}, {room}") for old, room in zip(at[item], case, strict=True)]

    for step in model.steps:
        item = step.argument
        if step.action == "move":
            moved = program.coin(MOVE)
            case = [
                program.define(old, moved) if room == step.argument else program.define(f"{old}, \\+{moved}")
                for room, old in enumerate(case)
            ]
        elif step.action == "put-in":
            enters = program.define(f"{beside(item)}, {program.coin(HANDLE)}")
            at[item] = [program.define(f"{old}, \\+{enters}") for old in at[item]]
            inside[item] = program.define(enters, *inside_already(item))
        elif item in inside:
            works = program.coin(HANDLE)
            at[item] = in_case_room(item, f"{inside[item]}, {works}")
            inside[item] = program.define(f"{inside[item]}, \\+{works}")
        here = program.define(beside(step.sought), *inside_already(step.sought))
        right = program.coin(ACCURACY)
        program.observe(program.define(f"{here}, {right}", f"\\+{here}, \\+{right}"), step.seen)
    for item, flag in inside.items():
        at[item] = in_case_room(item, flag)
        program.now[f"(inside o{item})"] = flag
    for room in range(model.rooms):
        program.now[f"(case-at r{room})"] = case[room]
        program.now |= {f"(at o{item} r{room})": rooms[room] for item, rooms in enumerate(at)}
    return program


def random_program(model: RandomModel) -> Program:
    program = Program()
    now = [program.coin(model.chain[0][0])]
    for if_false, if_true in model.chain[1:]:
        bodies = f"\\+{now[-1]}, {program.coin(if_false)}", f"{now[-1]}, {program.coin(if_true)}"
        now.append(program.define(*bodies))
    for step in model.steps:
        outcomes = program.choose(*OUTCOMES)
        before = now.copy()
        for effect in step.effects:
            tests = [("" if value else "\\+") + before[fluent] for fluent, value in effect.conditions]
            fires = program.define(", ".join([outcomes[effect.outcome], *tests]))
            old = now[effect.fluent]
            bodies_now = [old, fires] if effect.value else [f"{old}, \\+{fires}"]
            now[effect.fluent] = program.define(*bodies_now)
        program.observe(now[step.observed[0]], step.observed[1])
    program.now = {f"(x{fluent})": atom for fluent, atom in enumerate(now)}
    return program


def problog(model: Model, compiler: str) -> Marginals:
    if isinstance(model, Safe):
        program = safe_program(model)
    elif isinstance(model, Briefcase):
        program = briefcase_program(model)
    else:
        program = random_program(model)
    clauses = program.clauses + [f"query({atom})" for atom in program.now.values()]
    formula = LogicFormula.create_from(PrologString(".\n".join(clauses) + "."), propagate_evidence=True)
    results = get_evaluatable(compiler).create_from(formula).evaluate()
    chances = {str(atom): float(chance) for atom, chance in results.items()}
    return {fluent: chances[atom] for fluent, atom in program.now.items()}
