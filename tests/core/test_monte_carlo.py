import json
from collections import Counter
from itertools import islice

import pytest

from exactness import Table, exact_conditional_test, fisher_exact
from exactness.core._numerics.sampling import random_tables

from .. import oracle
from ..support import DATA


def agrees(result, exact):
    return (
        abs(result.hits / result.samples - exact)
        <= 4 * (exact * (1 - exact) / result.samples) ** 0.5
    )


@pytest.mark.parametrize("table", [[[3, 1], [1, 3]], [[1, 0, 5], [2, 1, 1], [1, 2, 0]]])
@pytest.mark.parametrize(
    ("name", "statistic"),
    [
        ("probability", None),
        ("g2", lambda t: oracle.Fraction(str(oracle.g2(t)))),
        ("x2", oracle.x2),
    ],
)
def test_against_enumeration(table, name, statistic):
    exact = oracle.conditional_pvalue(table, statistic)
    assert agrees(exact_conditional_test(table, name, samples=30_000), exact)


@pytest.mark.parametrize(
    "table",
    [
        [[210, 180], [170, 190]],
        [[2, 100], [9000, 1381647]],
        [[10**9 + 50_000, 10**9], [10**9, 10**9 - 7]],
        [[10**40 + 3 * 10**20, 10**40], [10**40, 10**40]],
        [[30, 25, 32, 18, 20, 28, 35], [29, 30, 26, 21, 33, 15, 20]],
    ],
)
def test_against_fishers_test_at_any_size(table):
    assert agrees(exact_conditional_test(table, samples=2500), fisher_exact(table).pvalue)


def test_against_the_table_that_has_no_reference_value():
    rows = json.loads((DATA / "tables-rxc.json").read_text())
    (table,) = (row["table"] for row in rows if row["pvalue"] is None)
    assert agrees(exact_conditional_test(table), fisher_exact(table).pvalue)


@pytest.mark.parametrize(
    "table",
    [[[3, 4], [5, 6]], [[1, 1], [90, 900]], [[60, 2], [70, 1]], [[20, 20], [10**9, 3 * 10**9]]],
)
def test_draws_follow_the_hypergeometric_distribution(table):
    tables = random_tables(Table(table).row_totals, Table(table).column_totals, seed=0)
    drawn, ways = Counter(cells[0] for cells in islice(tables, 20_000)), oracle.weights(table)
    assert set(drawn) <= set(ways)
    for n11, weight in ways.items():
        expected = 20_000 * weight / sum(ways.values())
        assert abs(drawn[n11] - expected) <= 4 * expected**0.5 + 1


def test_seed_and_estimate():
    table = [[5, 3, 4], [2, 6, 4]]
    result = exact_conditional_test(table, samples=999, seed=7)
    assert result == exact_conditional_test(table, samples=999, seed=7)
    assert result != exact_conditional_test(table, samples=999, seed=8)
    assert result.pvalue == (result.hits + 1) / 1000
    assert result.standard_error == (result.pvalue * (1 - result.pvalue) / 999) ** 0.5


def test_the_estimate_is_never_zero_and_is_one_without_evidence():
    assert exact_conditional_test([[500, 0], [0, 500]], samples=99).pvalue == 0.01
    assert exact_conditional_test([[5, 2], [0, 0]]).pvalue == 1


@pytest.mark.parametrize("options", [{"statistic": "t"}, {"samples": 0}, {"samples": 10**9}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        exact_conditional_test([[1, 2], [3, 4]], **options)
