"""What every part of an enumeration shares: the threshold, the logarithms and the work left."""

from collections.abc import Callable
from math import inf

from ..arithmetic import FLOATS
from ..errors import TooMuchWorkError
from ..fisher import log_greater
from ..fixed_point import FixedLogs
from ..general import Rows, margins

# A step is about one partial table extended by one cell: some 0.2 microseconds, and under 30 bytes
# kept. Dearer operations count as several.
MOST_STEPS = 25_000_000
_STEPS_PER_LOGARITHM = 120
_STEPS_PER_TAIL = 50


class Problem:
    def __init__(self, rows: Rows) -> None:
        row_totals, column_totals = margins(rows)
        total = sum(row_totals)
        self.steps_left = MOST_STEPS
        self._shape = f"{len(row_totals)}x{len(column_totals)}"
        self._tails: dict[tuple[int, int, int, int], float] = {}
        self.logs = FixedLogs(total, lambda: self.spend(_STEPS_PER_LOGARITHM))
        factorial = self.logs.log_factorial
        observed = (
            sum(factorial[n] for n in row_totals + column_totals)
            - sum(factorial[n] for row in rows for n in row)
            - factorial[total]
        )
        # A table counts towards p if its log probability is at most this.
        self.threshold = observed + self.logs.rounding

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooMuchWorkError(
                f"Fisher's exact test on this {self._shape} table takes more than the limit of "
                f"{MOST_STEPS:,} steps; exact_conditional_test estimates the same p-value"
            )

    def log_from(self, n: int, marked: int, others: int, draws: int) -> float:
        """log P(n or more of the draws are marked)."""
        if n <= max(0, draws - others):
            return 0.0
        if n > min(marked, draws):
            return -inf
        cells = n, marked - n, draws - n, others - draws + n
        if cells not in self._tails:
            self.spend(_STEPS_PER_TAIL)
            self._tails[cells] = log_greater(FLOATS, *cells, 1)
        return self._tails[cells]

    def log_outside(self, live: range, marked: int, others: int, draws: int) -> list[float]:
        """The log probabilities of the counts on either side of a range."""
        if not live:
            return [0.0]
        return [
            self.log_from(draws - live.start + 1, others, marked, draws),
            self.log_from(live.stop, marked, others, draws),
        ]


def first_true(test: Callable[[int], bool], low: int, high: int) -> int:
    """The first n in low..high - 1 from which `test` holds, else high. Any size of int."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


def positive_range(concave: Callable[[int], int], low: int, high: int) -> range:
    """Where in low..high a concave function is positive."""
    peak = first_true(lambda n: concave(n + 1) <= concave(n), low, high)
    return range(
        first_true(lambda n: concave(n) > 0, low, peak + 1),
        first_true(lambda n: concave(n) <= 0, peak, high + 1),
    )
