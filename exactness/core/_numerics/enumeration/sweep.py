"""Tables of three rows and two or three columns, where nothing merges and a graph would not fit.

With two columns left, the third row's cell fixes the margins of a 2x2 block, whose share of p is
its two tails. Let the block have row totals r and q, and s in its first column, and let L(s, m)
sum the weights w(s, x) = C(r, x) C(q, s - x) over x <= m. Then

    (s + 1) L(s + 1, m) = (r + q - s) L(s, m) - (r - m) w(s, m).

So each tail follows from its neighbour's in a step or two. Sweeping outwards from the likeliest
block shrinks every weight, which keeps the recurrence stable and lets a tail only gain terms.
"""

from math import exp, inf, log

from ..arithmetic import log_sum
from ..fixed_point import Memo
from .network import Network, Node
from .problem import Problem, first_true, positive_range

_STEPS_PER_SWEEP = 100
_STEPS_PER_BLOCK = 4


def swept_log_pvalue(problem: Problem, rows: list[int], columns: list[int]) -> float:
    unit = problem.logs.unit
    choose: Memo[int, Memo[int, int]] = Memo(
        lambda n: Memo(lambda k: _charged_log_choose(problem, n, k))
    )
    layers = Network(problem, rows, columns, len(columns) - 2).layers
    ends = set(layers[-1])
    closed: Memo[tuple[Node, int], float] = Memo(
        lambda key: _two_columns(problem, choose, *key[0].state[1:], problem.threshold - key[1])
    )

    def log_mass(node: Node, past: int) -> float:
        if node in ends:
            return closed[node, past]
        ways = [edge * unit + log_mass(child, past + edge) for edge, child in node.edges]
        return log_sum([node.log_dead, *ways])

    return log_mass(layers[0][0], 0)


def _charged_log_choose(problem: Problem, n: int, k: int) -> int:
    problem.spend(_STEPS_PER_BLOCK)
    return problem.logs.log_choose(n, k)


def _two_columns(
    problem: Problem,
    choose: Memo[int, Memo[int, int]],
    rows: tuple[int, ...],
    draws: int,
    threshold: int,
) -> float:
    """The log probability that the last two columns are no more probable than the threshold."""
    third, r, q = rows
    both = r + q
    needed = threshold + choose[both + third][draws]

    def margin(s: int) -> int:
        mode = (r + 1) * (s + 1) // (both + 2)
        return choose[third][draws - s] + choose[r][mode] + choose[q][s - mode] - needed

    live = positive_range(margin, max(0, draws - third), min(both, draws))
    masses = problem.log_outside(live, both, third, draws)
    if live:
        problem.spend(4 * _STEPS_PER_SWEEP + _STEPS_PER_BLOCK * (live.stop - live.start))
        # Going down in s is going up in the block's second column.
        middle = min(max((both + 1) * (draws + 1) // (both + third + 2), live.start), live.stop)
        up = range(middle, live.stop)
        down = range(both - middle + 1, both - live.start + 1)
        tails = sum(
            _sweep(problem, choose, first, second, third, column, blocks, needed)
            for first, second in ((r, q), (q, r))
            for column, blocks in ((draws, up), (both + third - draws, down))
            if blocks
        )
        masses.append(threshold * problem.logs.unit + log(tails) if tails else -inf)
    return log_sum(masses)


def _sweep(
    problem: Problem,
    choose: Memo[int, Memo[int, int]],
    r: int,
    q: int,
    third: int,
    draws: int,
    blocks: range,
    needed: int,
) -> float:
    """The left tails of the blocks, in units of the threshold. Each block's mode is live."""
    unit = problem.logs.unit
    first, second, outer = choose[r], choose[q], choose[third]
    s = blocks.start
    base = outer[draws - s] - needed
    mode = (r + 1) * (s + 1) // (r + q + 2)
    # m is the last count that is not live, and `term` its weight.
    m = first_true(lambda x: base + first[x] + second[s - x] > 0, max(0, s - q), mode) - 1
    term = tail = total = 0.0
    if m >= max(0, s - q):
        term = exp((base + first[m] + second[s - m]) * unit)
        log_share = problem.log_from(s - m, q, r, s)
        tail = total = exp((base + choose[r + q][s]) * unit + log_share)
    for s in blocks[1:]:
        if s - m > q:
            m = s - q - 1
            term = tail = 0.0
        else:
            shrink = (draws - s + 1) / (third - draws + s)
            tail = (tail * (r + q - s + 1) - (r - m) * term) * shrink / s
            term *= shrink * (q - s + m + 1) / (s - m)
        base = outer[draws - s] - needed
        while (value := base + first[m + 1] + second[s - m - 1]) <= 0:
            m += 1
            term = exp(value * unit)
            tail += term
        total += tail
    return total
