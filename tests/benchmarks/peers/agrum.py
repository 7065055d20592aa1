"""pyAgrum's exact engines, on an unrolled network."""

import operator
from collections.abc import Iterator
from functools import reduce
from typing import Any

import pyagrum

from .instances import Marginals, Model
from .networks import Network, Query, Table, unroll


def variables(net: Network) -> list[Any]:
    return [
        pyagrum.RangeVariable(str(node), "", 0, table.shape[-1] - 1) for node, table in enumerate(net.tables)
    ]


def answer(query: Query, posterior: Any) -> Marginals:
    # pyAgrum lists a tensor's variables from the fastest axis to the slowest.
    axes = [int(name) for name in reversed(posterior.names)]
    joint = posterior.toarray().transpose([axes.index(node) for node in query.nodes]).ravel()
    joint = joint / joint.sum()
    chances = joint if query.readout is None else query.readout @ joint
    return dict(zip(query.atoms, chances[-len(query.atoms) :].tolist(), strict=True))


def fill(tensor: Any, table: Table) -> None:
    tensor.fillWith(table.ravel())


def infer(engine_type: Any, net: Network) -> Marginals:
    bayes_net = pyagrum.BayesNet()
    for variable in variables(net):
        bayes_net.add(variable)
    bayes_net.beginTopologyTransformation()
    for node, parents in enumerate(net.parents):
        for parent in reversed(parents):
            bayes_net.addArc(parent, node)
    bayes_net.endTopologyTransformation()
    for node, table in enumerate(net.tables):
        fill(bayes_net.cpt(node), table)
    engine = engine_type(bayes_net)
    for node, value in net.evidence.items():
        engine.addEvidence(node, int(value))
    for query in net.queries:
        if len(query.nodes) == 1:
            engine.addTarget(query.nodes[0])
        else:
            engine.addJointTarget(set(query.nodes))
    engine.makeInference()
    marginals: Marginals = {}
    for query in net.queries:
        single = len(query.nodes) == 1
        posterior = engine.posterior(query.nodes[0]) if single else engine.jointPosterior(set(query.nodes))
        marginals |= answer(query, posterior)
    return marginals


def junction_tree(model: Model) -> Marginals:
    return infer(pyagrum.LazyPropagation, unroll(model))


def elimination(model: Model) -> Marginals:
    return infer(pyagrum.VariableElimination, unroll(model))


class Factors:
    """A product of tensors, multiplied out no sooner than needed."""

    def __init__(self) -> None:
        self.tensors: list[tuple[set[int], Any]] = []

    def take(self, nodes: set[int]) -> tuple[set[int], Any]:
        """Removes the tensors that mention any of the nodes, and returns their product."""
        taken = sorted((entry for entry in self.tensors if entry[0] & nodes), key=lambda entry: len(entry[0]))
        self.tensors = [entry for entry in self.tensors if not entry[0] & nodes]
        product = reduce(operator.mul, (tensor for _, tensor in taken))
        return set().union(*(scope for scope, _ in taken)), product

    def eliminate(self, nodes: set[int]) -> None:
        while nodes:
            scope, product = self.take({min(nodes, key=self.width)})
            done = (scope & nodes).difference(*(other for other, _ in self.tensors))
            nodes = nodes - done
            if scope - done:
                self.tensors.append((scope - done, product.sumOut([str(node) for node in done])))

    def width(self, node: int) -> int:
        return len(set().union(*(scope for scope, _ in self.tensors if node in scope)))

    def component(self, nodes: set[int]) -> set[int]:
        while (wider := nodes.union(*(scope for scope, _ in self.tensors if scope & nodes))) != nodes:
            nodes = wider
        return nodes


def answers(queries: list[Query], joint: Any) -> Iterator[Marginals]:
    """Halving the queries passes over the whole joint twice, rather than once for each."""
    if len(queries) == 1:
        yield answer(queries[0], joint)
        return
    for half in (queries[: len(queries) // 2], queries[len(queries) // 2 :]):
        yield from answers(half, joint.sumIn(list({str(node) for query in half for node in query.nodes})))


def time_order(model: Model) -> Marginals:
    """Sums each node out once its last child is in, with observed nodes cut from the tables beforehand."""
    net = unroll(model)
    nodes = variables(net)
    asked = {node for query in net.queries for node in query.nodes}
    last_use = {used: node for node, parents in enumerate(net.parents) for used in (*parents, node)}
    factors = Factors()
    for node, table in enumerate(net.tables):
        family = [*net.parents[node], node]
        hidden = [member for member in family if member not in net.evidence]
        if not hidden:
            continue
        tensor = pyagrum.Tensor()
        for member in reversed(hidden):
            tensor.add(nodes[member])
        fill(tensor, table[tuple(int(net.evidence[m]) if m in net.evidence else slice(None) for m in family)])
        factors.tensors.append((set(hidden), tensor))
        factors.eliminate({member for member in hidden if last_use[member] == node} - asked)
    known = [query for query in net.queries if query.nodes[0] in net.evidence]
    marginals = {query.atoms[0]: float(net.evidence[query.nodes[0]]) for query in known}
    waiting = [query for query in net.queries if query.nodes[0] not in net.evidence]
    while waiting:
        linked = set(waiting[0].nodes)
        for query in waiting:
            if linked.intersection(query.nodes):
                linked.update(query.nodes)
        scope, joint = factors.take(factors.component(linked))
        for found in answers([query for query in waiting if query.nodes[0] in scope], joint):
            marginals |= found
        waiting = [query for query in waiting if query.nodes[0] not in scope]
    return marginals


def use_one_thread() -> None:
    pyagrum.setNumberOfThreads(1)
