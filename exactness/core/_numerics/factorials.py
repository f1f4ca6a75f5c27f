"""The probability of a small 2x2 table, straight from its nine factorials.

Each factorial is listed as a mantissa and a power of 2, so nothing overflows and nothing cancels.
"""

from functools import cache
from math import log

from .arithmetic import FLOATS, Arithmetic, Number

_LOG_2 = log(2)
_LISTED = int(FLOATS.factorials_below)
_KEPT_BITS = 96  # so that thousands of products lose nothing that a float could show


@cache
def listed_factorials(size: int) -> list[tuple[float, float]]:
    factorials, product, dropped = [(1.0, 0.0)], 1, 0
    for n in range(1, size):
        product *= n
        excess = max(product.bit_length() - _KEPT_BITS, 0)
        product, dropped = product >> excess, dropped + excess
        power = product.bit_length() - 1
        factorials.append((product / (1 << power), float(power + dropped)))
    return factorials


def by_factorials(
    ops: Arithmetic, a: Number, b: Number, c: Number, d: Number, det: Number
) -> tuple[Number, Number]:
    """(scale, exponent) with P = scale * exp(exponent)."""
    above, above_power = _product(ops, (a + b, c + d, a + c, b + d))
    below, below_power = _product(ops, (a + b + c + d, a, b, c, d))
    return above / below, (above_power - below_power) * _LOG_2


def _product(ops: Arithmetic, counts: tuple[Number, ...]) -> tuple[Number, Number]:
    """The product of the counts' factorials, as a mantissa and a power of 2."""
    product: Number = 1.0
    powers: Number = 0.0
    for mantissa, power in ops.lookup_pairs(listed_factorials(_LISTED), counts):
        product *= mantissa
        powers += power
    return product, powers
