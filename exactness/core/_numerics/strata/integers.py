"""The ways to reach each total, as the coefficients of a product of polynomials."""

from collections import Counter
from math import comb, log, prod

from .tilting import Cells

# Multiplying integers up to this long takes under a second.
_MOST_BITS = 3_000_000


def exact_two_sided(strata: Counter[Cells], observed: int) -> float | None:
    """The log p-value, or None if the integers would be too long. The strata are a `Total`'s."""
    totals = 1 + sum(b * times for (_, b, _, _), times in strata.items())
    if totals**2 > _MOST_BITS:  # there are at least 2**totals ways in all
        return None
    everything = prod(comb(b + c + d, b) ** times for (_, b, c, d), times in strata.items())
    width = everything.bit_length()
    if width * totals > _MOST_BITS:
        return None
    # With 2**width for the variable, each coefficient has its own digits of one long integer.
    product = prod(
        sum(comb(c, n) * comb(b + d, b - n) << width * n for n in range(b + 1)) ** times
        for (_, b, c, d), times in strata.items()
    )
    ways = [product >> width * n & (1 << width) - 1 for n in range(totals)]
    counted = sum(n for n in ways if n <= ways[observed])
    shift = width - counted.bit_length()
    return log((counted << shift) / everything) - shift * log(2)
