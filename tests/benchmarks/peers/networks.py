"""Unrolls a model into a Bayes net with multi-valued nodes, and a new node only where a value may change."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .families import ACCURACY, HANDLE, MOVE, OUTCOMES, TRY
from .instances import Briefcase, Model, RandomModel, Safe

Table: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Query:
    nodes: list[int]
    atoms: list[str]  # one for each of the last entries of the nodes' joint table, or of its readout
    readout: Table | None = None  # a matrix that turns the flattened joint table into the atoms' chances


@dataclass
class Network:
    """Nodes are numbered in time order. A table has an axis for each parent, then one for the node."""

    parents: list[list[int]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    evidence: dict[int, int] = field(default_factory=dict)
    queries: list[Query] = field(default_factory=list)

    def add(self, parents: list[int], table: Table) -> int:
        self.parents.append(parents)
        self.tables.append(table)
        return len(self.tables) - 1


def binary(chance: Table) -> Table:
    return np.stack([1 - chance, chance], axis=-1)


def uniform(size: int) -> Table:
    return np.full(size, 1 / size)


def safe_network(model: Safe) -> Network:
    """The safe is known to be shut before each try, so whether it opens hangs on the combination alone."""
    net = Network()
    right = net.add([], uniform(model.combinations))
    for tried in model.tries:
        opens = np.zeros(model.combinations)
        opens[tried] = TRY
        net.evidence[net.add([right], binary(opens))] = 0
    net.queries.append(Query([right], [f"(right c{number})" for number in range(model.combinations)]))
    return net


def briefcase_network(model: Briefcase) -> Network:
    """An item inside is in the case's room. So it is one node, a room or "inside", which no move changes."""
    net = Network()
    rooms = inside = model.rooms
    case = net.add([], uniform(rooms))
    items = [net.add([], np.append(uniform(rooms), 0)) for _ in range(model.items)]
    put_in, take_out = np.tile(np.eye(rooms + 1), (2, rooms, 1, 1))
    readout = np.zeros((rooms + 1, rooms, rooms + 1))
    for room in range(rooms):
        put_in[room, room, [room, inside]] = 1 - HANDLE, HANDLE
        take_out[room, inside, [room, inside]] = HANDLE, 1 - HANDLE
        readout[room, :, room] = readout[room, room, inside] = readout[inside, room, inside] = 1
    reading = binary(np.where(np.column_stack([np.eye(rooms), np.ones(rooms)]), ACCURACY, 1 - ACCURACY))
    ever_put_in = set()
    for step in model.steps:
        item = step.argument
        if step.action == "move":
            case = net.add([case], (1 - MOVE) * np.eye(rooms) + MOVE * np.eye(rooms)[step.argument])
        elif step.action == "put-in":
            items[item] = net.add([case, items[item]], put_in)
            ever_put_in.add(item)
        elif item in ever_put_in:
            items[item] = net.add([case, items[item]], take_out)
        net.evidence[net.add([case, items[step.sought]], reading)] = step.seen
    net.queries.append(Query([case], [f"(case-at r{room})" for room in range(rooms)]))
    for item, node in enumerate(items):
        atoms = [f"(at o{item} r{room})" for room in range(rooms)] + [f"(inside o{item})"]
        net.queries.append(Query([case, node], atoms, readout.reshape(rooms + 1, -1)))
    return net


def random_network(model: RandomModel) -> Network:
    net = Network()
    now = [net.add([], binary(np.array(model.chain[0][0])))]
    for chances in model.chain[1:]:
        now.append(net.add([now[-1]], binary(np.array(chances))))
    for step in model.steps:
        outcome = net.add([], np.array(OUTCOMES))
        before = now.copy()
        for changed in {effect.fluent for effect in step.effects}:
            effects = [effect for effect in step.effects if effect.fluent == changed]
            read = sorted({changed} | {fluent for effect in effects for fluent, _ in effect.conditions})
            chance = np.zeros([len(OUTCOMES)] + [2] * len(read))
            chance.swapaxes(0, 1 + read.index(changed))[1] = 1
            for effect in effects:
                wanted = {fluent: int(value) for fluent, value in effect.conditions}
                chance[(effect.outcome, *(wanted.get(fluent, slice(None)) for fluent in read))] = effect.value
            now[changed] = net.add([outcome, *(before[fluent] for fluent in read)], binary(chance))
        net.evidence[now[step.observed[0]]] = step.observed[1]
    net.queries = [Query([node], [f"(x{fluent})"]) for fluent, node in enumerate(now)]
    return net


def unroll(model: Model) -> Network:
    if isinstance(model, Safe):
        return safe_network(model)
    if isinstance(model, Briefcase):
        return briefcase_network(model)
    return random_network(model)
