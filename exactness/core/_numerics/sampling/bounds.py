"""Upper bounds on a p-value that sampling could not size."""

from math import isqrt, log, sqrt

from ..any_shape import Rows, g2, log_multinomial, log_probability, margins, x2
from ..arithmetic import log_sum
from ..urns import log_at_least

_LOG_RISK = log(10**6)  # the bound from the hits fails less than once in a million runs
_ROUNDING = 1e-12


def log_upper_bound(rows: Rows, statistic: str, hits: int, samples: int) -> float:
    """The lesser of a bound that is certain, and Chernoff's on the rate of plain hits."""
    by_hits = log((hits + _LOG_RISK + sqrt(_LOG_RISK * (_LOG_RISK + 2 * hits))) / samples)
    if statistic == "x2":
        certain = _by_the_worst_cell(rows)
    else:
        log_most = log_probability(rows)
        if statistic == "g2":  # no table's probability is above exp(-G2/2) over that of its margins
            log_most = -g2(rows) / 2 - sum(log_multinomial(x, x) for x in margins(rows))
        certain = log_most + min(
            _log_tables(*totals) for totals in (margins(rows), margins(rows)[::-1])
        )
    return min(by_hits, certain * (1 - _ROUNDING), 0.0)


def _log_tables(row_totals: tuple[int, ...], column_totals: tuple[int, ...]) -> float:
    """There are at most so many tables: each row but the largest is filled on its own."""
    free = sorted(column_totals)[:-1]
    return sum(
        min(
            sum(log(1 + r / k) for k in range(1, len(free) + 1)),
            sum(log(min(r, c) + 1) for c in free),
        )
        for r in sorted(row_totals)[:-1]
    )


def _by_the_worst_cell(rows: Rows) -> float:
    """In a table with as large an X2, some cell adds at least an even share of it."""
    row_totals, column_totals = margins(rows)
    total = sum(row_totals)
    share = int(x2(rows) * (1 - _ROUNDING) / (len(row_totals) * len(column_totals)))
    tails = []
    for r in row_totals:
        for c in column_totals:
            gap = isqrt(share * r * c * total)  # times the total, as r * c is
            tails.append(log_at_least(-(-(r * c + gap) // total), r, total - r, c))
            tails.append(log_at_least(c - (r * c - gap) // total, total - r, r, c))
    return log_sum(tails)
