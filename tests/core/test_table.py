import math
import pickle
from functools import partial
from itertools import islice

import numpy as np
import pytest
import scipy.stats
from hypothesis import given

import exactness
from exactness import Table, measures

from .. import oracle
from ..support import OIL, REFERENCE, promised, relative, short_tables, small_tables

TAKES_A_TABLE = [
    Table,
    exactness.fisher_exact,
    exactness.g_test,
    exactness.chi2_test,
    exactness.t_test,
    exactness.odds_ratio,
    partial(exactness.exact_conditional_test, samples=200),
    measures.pmi,
]


def test_constructors_and_margins():
    oil = Table(OIL)
    assert oil == Table.from_marginals(17, 246, 952, 1382828)
    assert oil == Table.from_corpora(17, 246, 935, 1382582)
    assert (oil.shape, oil.counts) == ((2, 2), ((17, 229), (935, 1381647)))
    assert oil.expected[0] == (246 * 952 / 1382828, 246 * 1381876 / 1382828)


def test_is_a_value():
    oil = Table(OIL)
    assert len({oil, Table(oil), pickle.loads(pickle.dumps(oil)), eval(repr(oil))}) == 1
    for name in "counts", "total", "other":
        with pytest.raises(AttributeError):
            setattr(oil, name, 1)


@pytest.mark.parametrize("function", TAKES_A_TABLE)
def test_any_rows_of_counts(function):
    rows = [[200, 180], [250, 255]]
    for same in (
        Table(rows),
        tuple(map(tuple, rows)),
        map(iter, rows),
        np.array(rows, np.uint8),
        np.array(rows, np.float32),
        [[np.uint8(n) for n in row] for row in rows],
        [[200.0, 180], [250, 255]],
    ):
        assert function(same) == function(rows)


def test_crosstab():
    pandas = pytest.importorskip("pandas")
    crosstab = pandas.crosstab(pandas.Series(list("aabbb")), pandas.Series(list("xyxxy")))
    assert Table(crosstab).counts == ((1, 1), (2, 1))
    assert type(Table(crosstab).total) is int


@pytest.mark.parametrize("function", TAKES_A_TABLE)
@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        ([[1, 2.9], [3, 4]], ValueError, r"n12.*2\.9"),
        ([[1, 2], [7.999999999999999, 4]], ValueError, r"n21.*7\.999999999999999"),
        ([[1, 2], [3, -1]], ValueError, "n22.*-1"),
        ([[math.nan, 2], [3, 4]], ValueError, "n11.*nan"),
        ([[math.inf, 2], [3, 4]], ValueError, "n11.*inf"),
        ([["1", 2], [3, 4]], TypeError, "n11.*'1'"),
        ([[None, 2], [3, 4]], TypeError, "n11.*None"),
        ([[True, 2], [3, 4]], TypeError, "n11.*True"),
        ([[10**100, 1], [0, 0]], ValueError, r"10\*\*100"),
        ([[10**5000, 1], [0, 0]], ValueError, r"10\*\*100"),
        ([[1, 2], [3]], ValueError, "ragged"),
        ([[]], ValueError, "two rows"),
        ([1, 2, 3, 4], TypeError, "two dimensions"),
        ([b"ab", b"cd"], TypeError, "two dimensions"),
        ("1234", TypeError, "rows of counts"),
        (None, TypeError, "rows of counts"),
    ],
)
def test_bad_tables(function, table, error, message):
    with pytest.raises(error, match=message):
        function(table)


@pytest.mark.parametrize(
    ("marginals", "message"),
    [
        ((5, 4, 9, 20), r"n11 \(5\) exceeds row_total \(4\)"),
        ((5, 9, 4, 20), r"n11 \(5\) exceeds column_total \(4\)"),
        ((1, 9, 9, 16), r"row_total \(9\) \+ column_total \(9\).*total \(16\)"),
    ],
)
def test_conflicting_marginals(marginals, message):
    with pytest.raises(ValueError, match=message):
        Table.from_marginals(*marginals)


def test_reference_probabilities():
    for row in REFERENCE:
        assert Table(row["table"]).log_probability() == promised(row["log_pmf"]), row


@given(short_tables)
def test_probability(table):
    assert Table(table).log_probability() == promised(oracle.log(oracle.probability(table)))


def test_probability_of_larger_tables():
    for table, p in oracle.tables_like([[1, 0, 3], [2, 1, 1], [1, 0, 0]]):
        assert Table(table).probability() == relative(p)


@given(small_tables)
def test_distribution(table):
    ways, found = oracle.weights(table), dict(Table(table).distribution())
    assert found == {n: relative(w / sum(ways.values()), 1e-12) for n, w in ways.items()}
    assert math.fsum(found.values()) == pytest.approx(1, abs=1e-14)


def test_distribution_is_lazy():
    assert list(islice(Table([[10**50] * 2] * 2).distribution(), 2)) == [(0, 0), (1, 0)]


def test_multinomial():
    table = Table([[3, 1], [0, 6]])
    independent = scipy.stats.multinomial.logpmf([3, 1, 0, 6], 10, [0.12, 0.28, 0.18, 0.42])
    assert table.log_multinomial_probability() == relative(independent, 1e-12)
    even = table.log_multinomial_probability([[0.25, 0.25], [0.25, 0.25]])
    assert even == relative(math.log(840 / 4**10))
    assert table.log_multinomial_probability([[0, 0.5], [0.25, 0.25]]) == -math.inf
    with pytest.raises(ValueError, match="sum to 1"):
        table.log_multinomial_probability([[0.5, 0.5], [0.5, 0.5]])


def test_adjusted_residuals():
    assert Table(OIL).adjusted_residuals[0][0] ** 2 == pytest.approx(Table(OIL).chi2_test()[0])
    table = Table([[762, 327, 468], [484, 239, 477]])
    m, share = table.expected[0][2], (1 - 1557 / 2757) * (1 - 945 / 2757)
    assert table.adjusted_residuals[0][2] == pytest.approx((468 - m) / math.sqrt(m * share))
    assert math.isnan(Table([[0, 0], [1, 2]]).adjusted_residuals[0][0])
    assert Table([[10**99, 0], [0, 10**99]]).adjusted_residuals[0][1] == pytest.approx(-(2e99**0.5))
