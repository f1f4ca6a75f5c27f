"""Tables, strategies and the accuracy promise, for all the tests."""

import json
from math import isqrt
from pathlib import Path

import pytest
from hypothesis import strategies as st

DATA = Path(__file__).parent / "data"
OIL = [[17, 229], [935, 1381647]]
TEA = [[[n, 4 - n], [4 - n, n]] for n in (4, 3, 2, 1, 0)]
ALTERNATIVES = ("two-sided", "less", "greater")
PROMISE = 1e-13

# The files give no G2 or X2 for a table with an empty row or column.
REFERENCE = [
    {"g2": 0, "x2": 0} | row
    for name in ("tables-2x2.json", "tables-that-break-peers.json")
    for row in json.loads((DATA / name).read_text())
]


def promised(log_p):
    """Equal to any log p within the accuracy promise."""
    return pytest.approx(float(log_p), rel=PROMISE, abs=PROMISE, nan_ok=True)


def relative(x, error=PROMISE):
    return pytest.approx(float(x), rel=error, abs=1e-300, nan_ok=True)


def square(a, b, c, d):
    return [[a, b], [c, d]]


def cells(tables):
    """The four columns that the array functions take."""
    return [[table[i][j] for table in tables] for i in (0, 1) for j in (0, 1)]


def up_to(power):
    """Counts of every magnitude."""
    return st.integers(0, 4 * power).flatmap(lambda k: st.integers(0, int(10 ** (k / 4))))


def _near_independence(row, column, rest, sigmas):
    total = row + column + rest + 1
    mean = row * column // total
    a = min(max(mean + round(sigmas * (isqrt(mean) + 1)), 0), row, column)
    return square(a, row - a, column - a, total - row - column + a)


def near_independence(margin_power, total_power):
    margins = up_to(margin_power)
    return st.builds(_near_independence, margins, margins, up_to(total_power), st.floats(-12, 12))


def _turned(table, turns):
    for _ in range(turns):
        table = [list(row) for row in zip(*table[::-1])]
    return table


small_tables = st.builds(square, *[st.integers(0, 40)] * 4)
# One margin is short, so exact fractions can follow.
short_tables = st.builds(
    _turned,
    st.one_of(
        small_tables,
        st.builds(square, st.integers(0, 26), st.integers(0, 120), up_to(12), up_to(17)),
        st.builds(square, st.integers(0, 9), st.integers(0, 9), up_to(99), up_to(99)),
    ),
    st.sampled_from([0, 0, 1, 2, 3]),
)
any_tables = st.one_of(
    short_tables,
    near_independence(15, 15),
    near_independence(99, 99),
    st.builds(square, *[up_to(16)] * 4),
    st.builds(square, *[up_to(99)] * 4),
)
