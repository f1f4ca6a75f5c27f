"""Fisher's test on tables larger than 2x2."""

import json
import math

import pytest
from hypothesis import given, strategies as st

from exactness import Table, TooMuchWorkError, exact_conditional_test, fisher_exact
from exactness.core._numerics.enumeration import problem

from .. import oracle
from ..support import (
    DATA,
    promised,
    relative,
)

LARGER = json.loads((DATA / "tables-rxc.json").read_text())


@st.composite
def larger_tables(draw):
    rows, columns, most = draw(
        st.sampled_from(
            [
                (2, 3, 25),
                (3, 2, 9),
                (2, 4, 8),
                (2, 7, 2),
                (3, 3, 5),
                (3, 4, 2),
                (4, 4, 1),
                (5, 3, 1),
            ]
        )
    )
    row = st.lists(st.integers(0, most), min_size=columns, max_size=columns)
    return draw(st.lists(row, min_size=rows, max_size=rows))


@given(larger_tables())
def test_larger_tables_against_enumeration(table):
    result = fisher_exact(table)
    assert result.pvalue == relative(oracle.conditional_pvalue(table), 1e-13)
    assert result.statistic == Table(table).probability()


# The seventh is a dense 3x3, like the one below but slower. The benchmarks check it.
@pytest.mark.parametrize("row", [row for row in LARGER[:6] + LARGER[7:] if row["pvalue"]])
def test_larger_reference_tables(row):
    assert fisher_exact(row["table"]).pvalue == relative(row["pvalue"], 1e-9)


def test_larger_table_does_not_underflow():
    table = [[900, 0, 0], [0, 500, 400]]  # it ties with its mirror image alone
    assert fisher_exact(table).log_pvalue == promised(math.log(2) - math.log(math.comb(1800, 900)))


def test_larger_table_with_corpus_sized_counts():
    table = [[3, 0, 5], [10**9, 2 * 10**9, 10**8]]
    columns = [sum(column) for column in zip(*table)]
    ways = [
        math.prod(map(math.comb, columns, (i, j, 8 - i - j)))
        for i in range(9)
        for j in range(9 - i)
    ]
    observed = math.prod(map(math.comb, columns, table[0]))
    expected = sum(w for w in ways if w <= observed) / sum(ways)
    assert fisher_exact(table).pvalue == relative(expected, 1e-13)


def test_too_much_work_is_refused_and_reported(monkeypatch):
    monkeypatch.setattr(problem, "MOST_STEPS", 50_000)
    table = Table([[(7 * i + 13 * j * j) % 5 + 3 for j in range(6)] for i in range(6)])
    with pytest.raises(TooMuchWorkError, match="exact_conditional_test"):
        table.fisher_exact()
    report = table.report()
    assert report.fisher_two_sided is None
    assert report.fisher_estimate == exact_conditional_test(table)
    assert "Fisher's test, estimated" in str(report) and "standard error of" in str(report)


@pytest.mark.parametrize("options", [{"alternative": "less"}, {"digits": 20}])
def test_larger_tables_take_no_options(options):
    with pytest.raises(ValueError, match="need a 2x2 table"):
        fisher_exact([[1, 2, 3], [4, 5, 6]], **options)


@given(larger_tables())
def test_mid_p_against_enumeration(table):
    tables, others = zip(*oracle.tables_like(table))
    observed = others[tables.index(table)]
    expected = sum(p / (1 + (p == observed)) for p in others if p <= observed)
    assert fisher_exact(table, midp=True).pvalue == relative(expected if others[1:] else 1, 1e-13)


def test_mid_p():
    assert fisher_exact([[6, 3, 1], [2, 4, 7]], midp=True).pvalue == relative(2857 / 81719)


@pytest.mark.parametrize(
    ("table", "pvalue", "steps"),
    [
        ([[34, 22, 13, 6], [20, 14, 11, 10], [11, 9, 8, 9]], 0.283903692226, 640_000),
        ([[80, 104, 116], [102, 94, 104], [120, 96, 84]], 0.00778383924806, 1_030_000),
    ],
)
def test_ordinary_dense_tables_take_few_steps(monkeypatch, table, pvalue, steps):
    """The p-values are R's. The benchmarks check the same tables at sizes close to the limit."""
    monkeypatch.setattr(problem, "MOST_STEPS", steps)
    assert fisher_exact(table).pvalue == relative(pvalue, 1e-9)


@pytest.mark.parametrize(
    "table", [[[60, 1, 0], [0, 50, 45]], [[2, 0, 3], [10**17, 10**18, 10**16]]]
)
def test_sweeps_whose_weights_or_counts_are_beyond_floats(table):
    columns, size = [sum(column) for column in zip(*table)], sum(table[0])
    rows = [(i, j, size - i - j) for i in range(size + 1) for j in range(size + 1 - i)]
    ways = [math.prod(map(math.comb, columns, row)) for row in rows]
    observed = math.prod(map(math.comb, columns, table[0]))
    expected = oracle.Fraction(sum(w for w in ways if w <= observed), sum(ways))
    assert fisher_exact(table).log_pvalue == promised(oracle.log(expected))
