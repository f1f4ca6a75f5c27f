"""The probability of the paths through a network that are no more probable than a threshold.

Paths are grown from both ends, always on the side that has fewer, until the two sides are one
layer apart. There each path of one side finds its partners on the other by bisection.
"""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate
from math import exp, inf, log, log1p

from ..arithmetic import log_sum
from .network import Node
from .problem import Problem

_STEPS_PER_BUNDLE = 10
_STEPS_PER_EDGE = 3
_STEPS_PER_KEPT_PATH = 6
# Masses within this many nats of each other can be added as plain floats.
_FLOAT_RANGE = 600


class Bundle:
    """The paths between one node and one end of the network.

    `values` are the distinct log probabilities of the live ones, ascending, and `counts` says how
    many paths have each. `log_below[i]` is the log mass of the dead ones and the first i values.
    """

    __slots__ = ("counts", "log_below", "log_masses", "values")

    def __init__(self, paths: dict[int, int], log_dead: float, unit: float) -> None:
        self.values = tuple(sorted(paths))
        self.counts = tuple(map(paths.__getitem__, self.values))
        log_masses = [v * unit + log(n) for v, n in zip(self.values, self.counts)]
        self.log_masses = tuple(log_masses)
        self.log_below = tuple(_running_log_sums([log_dead, *log_masses]))


def _running_log_sums(logs: list[float]) -> list[float]:
    if len(logs) == 1:
        return logs
    first, top = max(logs[:2]), max(logs)
    if top - first < _FLOAT_RANGE:
        sums = list(accumulate([exp(x - top) for x in logs]))
        return [logs[0]] + [top + log(x) for x in sums[1:]]
    return list(accumulate(logs, lambda x, y: max(x, y) + log1p(exp(-abs(x - y)))))


def meet_in_the_middle(problem: Problem, layers: list[list[Node]]) -> float:
    """The log p-value of a network that fills the whole table."""
    best_past, best_future = _best_paths(problem, layers)
    start = Bundle({0: 1}, -inf, problem.logs.unit)
    near, far = 0, len(layers) - 1
    pasts, futures = dict.fromkeys(layers[near], start), dict.fromkeys(layers[far], start)
    masses = []
    while True:
        masses += [past.log_below[-1] + node.log_dead for node, past in pasts.items()]
        while near + 1 < far and _backward_cost(layers[far - 1], futures) < _forward_cost(pasts):
            far -= 1
            futures = {
                node: _extend(
                    problem,
                    zip(node.values, map(futures.__getitem__, node.children)),
                    best_past[node],
                    node.log_dead,
                )
                for node in layers[far]
            }
        if near + 1 == far:
            break
        near += 1
        pasts = _advance(problem, pasts, layers[near], best_future)
    for node, past in pasts.items():
        masses += [_join(problem, past, edge, futures[child]) for edge, child in node.edges]
    return log_sum(masses)


def _best_paths(
    problem: Problem, layers: list[list[Node]]
) -> tuple[dict[Node, int], dict[Node, int]]:
    """The most probable way to each node, and from it."""
    hopeless = problem.threshold
    past = dict.fromkeys(layers[0], 0)
    for layer in layers:
        for node in layer:
            before = past[node]
            for edge, child in node.edges:
                if child not in past or before + edge > past[child]:
                    past[child] = before + edge
    future = dict.fromkeys(layers[-1], 0)
    for layer in reversed(layers[:-1]):
        for node in layer:
            future[node] = max([e + future[child] for e, child in node.edges], default=hopeless)
    return past, future


def _forward_cost(pasts: dict[Node, Bundle]) -> int:
    return sum(len(past.values) * len(node.children) for node, past in pasts.items())


def _backward_cost(layer: list[Node], futures: dict[Node, Bundle]) -> int:
    return sum([len(futures[child].values) for node in layer for child in node.children])


def _advance(
    problem: Problem, pasts: dict[Node, Bundle], layer: list[Node], best_future: dict[Node, int]
) -> dict[Node, Bundle]:
    edges: dict[Node, list[int]] = {node: [] for node in layer}
    sources: dict[Node, list[Bundle]] = {node: [] for node in layer}
    for node, past in pasts.items():
        for edge, child in node.edges:
            edges[child].append(edge)
            sources[child].append(past)
    return {
        node: _extend(problem, zip(edges.pop(node), sources.pop(node)), best_future[node], -inf)
        for node in layer
    }


def _extend(
    problem: Problem, sources: Iterable[tuple[int, Bundle]], best_rest: int, log_dead: float
) -> Bundle:
    """Lengthen each bundle by its edge and merge them, given the best that the rest can add."""
    unit = problem.logs.unit
    needed = problem.threshold - best_rest
    paths: dict[int, int] = {}
    known = paths.get
    dead = [log_dead]
    for edge, source in sources:
        cut = bisect(source.values, needed - edge)
        dead.append(source.log_below[cut] + edge * unit)
        before = len(paths)
        for value, count in zip(source.values[cut:], source.counts[cut:]):
            value += edge
            paths[value] = known(value, 0) + count
        kept = _STEPS_PER_KEPT_PATH * (len(paths) - before)
        problem.spend(_STEPS_PER_EDGE + len(source.values) - cut + kept)
    problem.spend(_STEPS_PER_BUNDLE)
    return Bundle(paths, log_sum(dead), unit)


def _join(problem: Problem, one: Bundle, edge: int, other: Bundle) -> float:
    """The log mass of the whole paths through an edge that count towards p."""
    if len(one.values) > len(other.values):
        one, other = other, one
    needed = problem.threshold - edge
    partners, log_below = other.values, other.log_below
    # Up to the cut, a path counts with every partner.
    cut = bisect(one.values, needed - partners[-1]) if partners else 0
    problem.spend(_STEPS_PER_EDGE + len(one.values) - cut)
    masses = [
        log_mass + log_below[bisect(partners, needed - value)]
        for value, log_mass in zip(one.values[cut:], one.log_masses[cut:])
    ]
    masses.append(one.log_below[cut] + log_below[-1])
    return log_sum(masses) + edge * problem.logs.unit
