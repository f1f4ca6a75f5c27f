"""Random tables whose probabilities are raised to a power, which makes extreme tables common.

At the power 1 the tables fall as chance has them, at 0 all are alike, and below 0 the counts gather
in a few cells. A table's probability is a constant times exp(-cost), summed over its cells.

A cell's draw divides what is left into four blocks: the cell, the rest of its row, the rest of its
column, and all else. A block of many cells can be filled in many ways, and its *outlook* is the log
of their tilted weight, as a function of its total. With outlooks a burst is as likely in the last
row as in the first. Those of two columns are exact but for interpolation. A wider table takes each
column against all the others, and resampling corrects what that misses.
"""

from bisect import bisect
from collections.abc import Callable, Iterable
from itertools import accumulate, repeat
from math import exp, lgamma, log, sqrt
from operator import add, sub
from typing import NamedTuple

from ..any_shape import Rows, log_probability, margins
from ..memo import Memo
from ..urns import LGAMMA_BELOW, Urn, mode_and_variance
from .curves import Curve, Grid, added, grid_between, interpolated, level
from .extreme import centred_term
from .resampling import resampled, traced
from .tables import Cell

# The even bins cover so many tilted sigmas, and a few counts more.
_SIGMAS, _SPARE_COUNTS = 6, 6
_CHECKS_FOR_RESAMPLING = 25
_DOMINANT_SHARE = 0.8
# A step is one bin weighed, some 0.2 microseconds.
_STEPS_PER_DRAW, _STEPS_PER_URN, _STEPS_PER_HUGE_BIN = 6, 40, 40
_MOST_OUTLOOK_STEPS = 10**6
_COUNTS_RECUR_UP_TO = 500  # so that their costs are looked up, however dear they are to compute


class Population(NamedTuple):
    """Random tables, with what makes a mean over them unbiased."""

    cells: list[Cell]
    #: The log of each table's probability over its chance of being drawn, up to its last cell.
    log_weights: list[float]
    #: The same for the tilted probability, up to a constant, and with the last cell.
    log_tilted_weights: list[float]
    #: Which of the first tables each descends from. Those with different founders are independent.
    founders: list[int]


class OutOfWorkError(Exception):
    """The tables took more steps than they were given."""


class TiltedTables:
    def __init__(self, rows: Rows, power: float, most_steps: float) -> None:
        self._rows, self._power, self._most_steps = rows, power, most_steps
        self._row_totals, self._column_totals = row_totals, column_totals = margins(rows)
        self._total = total = sum(row_totals)
        self._costs: Memo[int, Memo[int, float]] = Memo(lambda product: Memo(self._cost(product)))
        self._grids = Memo(grid_between)
        is_huge = total >= LGAMMA_BELOW and column_totals[-2] > _COUNTS_RECUR_UP_TO
        self._steps_per_bin = _STEPS_PER_HUGE_BIN if is_huge else 1
        #: The work done so far.
        self.steps = 0
        width = len(column_totals)
        self._steps_per_outlook = _MOST_OUTLOOK_STEPS // (len(rows) * (2 * width - 3))
        # Where counts gather, it matters which columns a table has used up, unless one takes all.
        self._columns_compete = power <= 0 and column_totals[-1] < _DOMINANT_SHARE * total
        # Each column's outlook counts the others too, so together they must count once.
        shares = [1 - c / total for c in column_totals] if width > 2 else [1.0, 0.0]
        #: For each column, its outlook from each row on.
        self._down = list(map(self._column_outlooks, column_totals, shares))

    def _cost(self, product: int) -> Curve:
        """Minus the log of a Poisson probability, for a block whose margins have this product."""
        if self._total >= LGAMMA_BELOW:
            return centred_term("probability", product, self._total)
        mean = product / self._total
        log_mean = log(mean)
        return lambda n: lgamma(n + 1) - n * log_mean + mean

    def _grid_for(self, urn: Urn) -> Grid:
        marked, others, draws = urn
        low, high = max(0, draws - others), min(marked, draws) + 1
        if self._power <= 0 or high - low <= _SPARE_COUNTS:
            return self._grids[low, low, high, high]
        mode, variance = mode_and_variance(*urn)
        reach = int(_SIGMAS * sqrt(variance / self._power) + _SPARE_COUNTS / self._power)
        start, stop = max(mode - reach, low), min(mode + reach + 1, high)
        return self._grids[max(low, start - 3 * reach), start, stop, min(high, stop + 3 * reach)]

    def _column_outlooks(self, column: int, share: float) -> list[Curve]:
        def tilted(size: int) -> Curve:
            mine, theirs = self._costs[column * size], self._costs[(self._total - column) * size]
            return lambda n: -self._power * (mine[n] + theirs[size - n])

        def shared(outlook: Curve) -> Curve:
            return lambda n: share * outlook(n)

        outlooks: list[Curve] = [level]
        sizes = self._row_totals
        for size, later in zip(sizes[-2:0:-1], accumulate(reversed(sizes))):
            urn = column, self._total - column, size + later
            ahead = added(tilted(later), outlooks[-1])
            outlooks.append(
                self._joined(tilted(size), size, ahead, tilted(size + later), urn)
                if share
                else level
            )
        return [level, *map(shared, reversed(outlooks))]

    def _joined(self, here: Curve, size: int, ahead: Curve, base: Curve, urn: Urn) -> Curve:
        """Less `base`, the log weight of all the ways to divide a count between here and ahead.

        The count is drawn from the urn, and `size` of the urn's draws are here.
        """
        here, ahead, later = Memo(here).__getitem__, Memo(ahead).__getitem__, urn[2] - size
        *knots, end = self._grid_for(urn).edges
        bins = len(self._grid_for((size, later, knots[len(knots) // 2])).middles)
        affordable = self._steps_per_outlook // (_STEPS_PER_URN + bins * self._steps_per_bin)
        knots = sorted({*knots[:: 1 + len(knots) // max(affordable, 4)], end - 1})
        values = []
        for n in knots:
            grid = self._grid_for((size, later, n))
            rests = map(ahead, map(sub, repeat(n), grid.middles))
            top, masses = self._masses(grid, map(add, map(here, grid.middles), rests))
            values.append(top + log(sum(masses)) - base(n))
        return interpolated(knots, values)

    def _masses(self, grid: Grid, heights: Iterable[float]) -> tuple[float, list[float]]:
        """The log of the largest bin's mass, and each bin's in units of that."""
        logs = list(map(add, heights, grid.log_widths))
        self.steps += _STEPS_PER_URN + len(logs) * self._steps_per_bin
        if self.steps > self._most_steps:
            raise OutOfWorkError
        top = max(logs)
        return top, list(map(exp, map(sub, logs, repeat(top))))

    def _block(self, product: int, outlook: Curve = level) -> Curve:
        cost = self._costs[product]
        weights: Memo[int, float] = Memo(lambda n: outlook(n) - self._power * cost[n])
        return weights.__getitem__

    def _row_outlooks(self, i: int) -> Memo[tuple[int, ...], Curve]:
        """By what is left of the last few columns, the outlook for row i's count in them."""
        row, left = self._row_totals[i], sum(self._row_totals[i:])

        def tilted(total: int, size: int, outlook: Curve = level) -> Curve:
            mine, theirs = self._costs[row * total], self._costs[(left - row) * total]
            return lambda n: outlook(size - n) - self._power * (mine[n] + theirs[size - n])

        def outlook(sizes: tuple[int, ...]) -> Curve:
            j, size, later = -len(sizes), sizes[0], sum(sizes[1:])
            column, down = self._column_totals[j], self._down[j][i + 1]
            if len(sizes) == 1:
                return lambda n: down(size - n)
            right = sum(self._column_totals[j + 1 :])
            ahead = added(tilted(right, later), outlooks[sizes[1:]])
            base, urn = tilted(column + right, size + later), (row, left - row, size + later)
            return self._joined(tilted(column, size, down), size, ahead, base, urn)

        outlooks: Memo[tuple[int, ...], Curve] = Memo(outlook)
        return outlooks

    def _draw(
        self,
        i: int,
        j: int,
        columns: list[Cell],
        others: Cell,
        draws: Cell,
        row_outlooks: Memo[tuple[int, ...], Curve],
        uniform: Callable[[], float],
    ) -> tuple[Cell, list[float]]:
        """A count for each table's cell, and the log of the chance that it had."""
        row, below = self._row_totals[i], sum(self._row_totals[i + 1 :])
        column, *later = self._column_totals[j:]
        cell = self._block(row * column)
        rest_of_column = self._block(below * column, self._down[j][i + 1])
        rest_of_row, all_else = self._block(row * sum(later)), self._block(below * sum(later))
        expected = tuple(c * (row + below) // self._total for c in later)
        own_outlook = self._columns_compete or len(later) == 1

        def bins(state: tuple[int, ...]) -> tuple[list[int], list[float], list[float], float]:
            draws, marked, others = state[0], state[1], sum(state[2:])
            grid, spare = self._grid_for((marked, others, draws)), others - draws
            outlook = row_outlooks[state[2:] if own_outlook else expected]
            heights = [
                cell(n)
                + rest_of_column(marked - n)
                + rest_of_row(draws - n)
                + all_else(spare + n)
                + outlook(draws - n)
                for n in grid.middles
            ]
            top, masses = self._masses(grid, heights)
            *cumulative, total = accumulate(masses)
            return grid.edges, [x / total for x in cumulative], heights, top + log(total)

        states = zip(draws, *columns[j:]) if own_outlook else zip(draws, columns[j], others)
        counts, log_chances = [], []
        for edges, cumulative, heights, log_total in map(Memo(bins).__getitem__, states):
            k = bisect(cumulative, uniform())
            n = edges[k]
            width = edges[k + 1] - n
            counts.append(n + int(uniform() * width) if width > 1 else n)
            log_chances.append(heights[k] - log_total)
        self.steps += _STEPS_PER_DRAW * len(counts)
        self._grids.clear()
        return counts, log_chances

    def population(self, size: int, uniform: Callable[[], float]) -> Population:
        """The tables grow side by side, a row at a time."""
        row_totals, column_totals, power = self._row_totals, self._column_totals, self._power
        columns, left = [[c] * size for c in column_totals], self._total
        log_weights, costs, log_chances = [0.0] * size, [0.0] * size, [0.0] * size
        history: list[tuple[list[Cell], list[int] | None]] = []
        rows_per_check = 1 + len(row_totals) // _CHECKS_FOR_RESAMPLING
        for i, row_total in enumerate(row_totals[:-1]):
            row, others, draws = [], [left] * size, [row_total] * size
            left, outlooks = left - row_total, self._row_outlooks(i)
            for j, marked in enumerate(columns[:-1]):
                others = list(map(sub, others, marked))
                counts, log_chances = self._draw(i, j, columns, others, draws, outlooks, uniform)
                log_weights = list(map(sub, log_weights, log_chances))
                draws = list(map(sub, draws, counts))
                row.append(counts)
            row.append(draws)
            columns = [list(map(sub, marked, counts)) for marked, counts in zip(columns, row)]
            costs = self._with_costs(costs, row_total, row)
            parents = None
            if i < len(row_totals) - 2 and (i + 1) % rows_per_check == 0:
                promises = self._promises(i + 1, costs, columns)
                log_mean, parents = resampled(list(map(add, log_weights, promises)), uniform)
                if parents:
                    log_weights = [log_mean - promises[k] for k in parents]
                    costs = [costs[k] for k in parents]
                    columns = [[counts[k] for k in parents] for counts in columns]
            history.append((row, parents))
        costs = self._with_costs(costs, left, columns)
        cells, founders = traced(history, size)
        log_scale = log_probability(self._rows) + sum(
            self._costs[r * c][n]
            for r, observed in zip(row_totals, self._rows)
            for c, n in zip(column_totals, observed)
        )
        cells += columns
        blocks = zip(cells[-len(columns) - 2], cells[-len(columns) - 1], cells[-2], cells[-1])
        last: Memo[tuple[int, ...], float]
        last = Memo(lambda block: log_probability((block[:2], block[2:])))
        log_lasts = map(sub, map(last.__getitem__, blocks), log_chances)
        return Population(
            cells,
            [w + log_scale - cost - x for w, cost, x in zip(log_weights, costs, log_lasts)],
            [w - power * cost for w, cost in zip(log_weights, costs)],
            founders,
        )

    def _promises(self, i: int, costs: list[float], columns: list[Cell]) -> list[float]:
        """The log tilted weight of all the ways to finish each table from row i on."""
        costs = self._with_costs(costs, sum(self._row_totals[i:]), columns)
        promises = [-self._power * cost for cost in costs]
        for outlooks, counts in zip(self._down, columns):
            promises = list(map(add, promises, map(Memo(outlooks[i]).__getitem__, counts)))
        return promises

    def _with_costs(self, costs: list[float], row_total: int, row: list[Cell]) -> list[float]:
        for c, counts in zip(self._column_totals, row):
            costs = list(map(add, costs, map(self._costs[row_total * c].__getitem__, counts)))
        return costs
