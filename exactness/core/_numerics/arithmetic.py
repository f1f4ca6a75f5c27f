"""The primitives that a formula takes from its caller, in their version for floats.

A formula never uses ``if`` or ``while`` on a number. It branches with `where` or `choose`, and
loops with `series`, `products` or `repeat`. An array arithmetic does each of these row by row.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import ParamSpec, TypeVar

from .number import Condition as Condition, Count as Count, Number as Number
from .stirling import stirling_error

P = ParamSpec("P")
T = TypeVar("T")
N = TypeVar("N", bound=Number)
#: From some steps and four numbers, the ratio of the term after each step to the term before it.
Ratios = Callable[[Iterable[Number], Number, Number, Number, Number], Iterator[Number]]

#: A number from the four cells of a table.
Formula = Callable[["Arithmetic", Count, Count, Count, Count], Number]

LONGEST_WALK = 128
# Floats are quicker than ints to add to floats.
_STEPS = list(map(float, range(LONGEST_WALK)))


class Arithmetic:
    """Python floats, with counts as Python ints. Subclasses replace what differs."""

    exp: Callable[[Number], Number]
    expm1: Callable[[Number], Number]
    log1p: Callable[[Number], Number]
    sqrt: Callable[[Number], Number]
    ceil: Callable[[Number], Count]
    copysign: Callable[[Number, Number], Number]
    number: Callable[[Count], Number]

    def __init__(self) -> None:
        self.exp, self.expm1, self.log1p, self.sqrt = math.exp, math.expm1, math.log1p, math.sqrt
        self.ceil, self.copysign, self.number = math.ceil, math.copysign, float
        self.tau: Number = math.tau
        self.bits = 53
        self.epsilon: Number = 2.0**-53  # the relative error of one operation
        self.tolerance: Number = 2.0**-54  # a term this small beside a sum cannot change it
        self.depth = 40  # a tail is followed until it has fallen by exp(-depth)
        # Closer to independence than this, a deviance computed directly would lose over 4 bits.
        self.deviance_series_below = 0.1
        self.factorials_below = 4096.0  # a smaller table's probability comes from listed factorials

    def log(self, x: Number) -> Number:
        """The natural logarithm, -inf at zero."""
        return math.log(x) if x else -math.inf

    def erf(self, x: Number) -> Number:
        return math.erf(x)

    def erfc(self, x: Number) -> Number:
        return math.erfc(x)

    def divide(self, x: Number, y: Number) -> Number:
        """x / y, infinite or NaN where y is zero."""
        return x / y if y else x * math.inf

    def minimum(self, x: Number, y: Number) -> Number:
        return y if y < x else x

    def maximum(self, x: Number, y: Number) -> Number:
        return y if y > x else x

    def lookup_pairs(
        self, pairs: Sequence[tuple[float, float]], indices: Iterable[Count]
    ) -> Iterable[tuple[Number, Number]]:
        """Some entries of a list of constant pairs."""
        return [pairs[int(index)] for index in indices]

    def ratio(self, numerator: int, denominator: int) -> Number:
        """A constant, rounded once."""
        return numerator / denominator

    def stirling_error(self, x: Number) -> Number:
        return stirling_error(x)

    def stirling_errors(self, *xs: Number) -> Iterable[Number]:
        return map(stirling_error, xs)

    def determinant(self, a: Count, b: Count, c: Count, d: Count) -> Count:
        """ad - bc without cancellation."""
        return a * d - b * c

    def convert(
        self, a: Count, b: Count, c: Count, d: Count
    ) -> tuple[Number, Number, Number, Number, Number]:
        """The cells and their determinant as numbers, each rounded once."""
        number = self.number
        return number(a), number(b), number(c), number(d), number(a * d - b * c)

    def octave(self, x: Number) -> int:
        """A lower bound on log2(x), by which to size a quadrature rule."""
        return int(x).bit_length() - 1

    def where(self, condition: Condition, if_true: T, if_false: T) -> T:
        """One of two values, or of two tuples of values."""
        return if_true if condition else if_false

    def choose(
        self, condition: Condition, if_true: Callable[P, T], if_false: Callable[P, T]
    ) -> Callable[P, T]:
        """One of two formulas, to be called as ``formula(ops, ...)``. The other is not run."""
        return if_true if condition else if_false

    def choose_harmless(
        self, condition: Condition, if_true: Callable[P, Number], if_false: Callable[P, Number]
    ) -> Callable[P, Number]:
        """The same for formulas with no loop, which may be run where they are not wanted too."""
        return if_true if condition else if_false

    def only_where(self, condition: Condition, formula: Callable[P, Number]) -> Callable[P, Number]:
        """`choose` between a formula and 0."""
        return formula if condition else _zero

    def series(self, ratios: Ratios, a: Number, b: Number, c: Number, d: Number) -> Number:
        """r(0) + r(0) r(1) + r(0) r(1) r(2) + ..., until the terms no longer matter."""
        total: Number = 0.0
        term: Number = 1.0
        tolerance = self.tolerance
        steps: Iterable[float] = count(0.0)
        for ratio in ratios(steps, a, b, c, d):
            term *= ratio
            total += term
            if term <= total * tolerance:
                break
        return total

    def products(
        self, terms: Count, ratios: Ratios, a: Number, b: Number, c: Number, d: Number
    ) -> tuple[Number, Number]:
        """Of so many terms of that series, from 1 to 128: the sum before the last, and the last."""
        total: Number = 0.0
        term: Number = 1.0
        last: Number = 0.0
        for ratio in ratios(_STEPS[: int(terms)], a, b, c, d):
            total += last
            last = term = term * ratio
        return total, last

    def repeat(self, step: Callable[["Arithmetic", T], Condition], state: T) -> T:
        """Run ``step(ops, state)``, which updates the state's fields, until it says it is done.

        Run again after it is done, a step must leave the results as they are, so that a row's
        answer does not depend on the rows beside it.
        """
        while not step(self, state):
            pass
        return state

    def sum_over(
        self,
        function: Callable[[Number, Number], Number],
        constants: Sequence[tuple[Number, Number]],
    ) -> Number:
        """The sum of a function over pairs of constants, such as a rule's nodes and weights."""
        return sum([function(x, y) for x, y in constants])

    def for_each(
        self, formula: Callable[..., Number], *arguments: Sequence[Number]
    ) -> Iterable[Number]:
        """`map` for a formula. Short arrays go through it all together."""
        return map(formula, repeat(self), *arguments)

    def each(
        self, function: Callable[[int, int, int, int, int], tuple[int, int]], *counts: Count
    ) -> tuple[Count, Count]:
        """Apply a function of Python ints."""
        return function(*map(int, counts))

    def distinct(
        self, formula: Callable[["Arithmetic", Number, Number], Number], x: Number, y: Number
    ) -> Number:
        """Evaluate a costly formula of two counts, once for each distinct pair."""
        return formula(self, x, y)


FLOATS = Arithmetic()


def _zero(*arguments: object, **options: object) -> Number:
    return 0.0


def unchanged(ops: Arithmetic, log_p: Number) -> Number:
    """The branch of a `choose` that has nothing to do."""
    return log_p


def without_signed_zero(x: N) -> N:
    """x, with 0.0 in place of -0.0."""
    return x + 0.0  # type: ignore[return-value]  # adding a float keeps the kind of number


def log_complement(ops: Arithmetic, log_p: Number) -> Number:
    """log(1 - p) for p < 1, with its digits whether p is near 0 or near 1."""
    # Subtracting from 0.0, unlike negating, never gives -0.0.
    return 0.0 - ops.log1p(ops.exp(log_p) / -ops.expm1(log_p))


def one_side(ops: Arithmetic, log_both: Number, sign: Number, alternative: str) -> Number:
    """The log p of a symmetric statistic, from its two-sided log p and its sign."""
    if alternative == "two-sided":
        return log_both
    outward = sign > 0 if alternative == "greater" else sign < 0
    return ops.choose(outward, unchanged, log_complement)(ops, log_both - math.log(2))


def log_sum(logs: list[float]) -> float:
    """log(sum(exp(x))) of floats."""
    top = max(logs, default=-math.inf)
    return top if top == -math.inf else top + math.log(sum([math.exp(x - top) for x in logs]))
