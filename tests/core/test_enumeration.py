"""Fisher's test on tables larger than 2x2."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactness import Table, TooMuchWorkError, fisher_exact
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
    assert result.pvalue == relative(oracle.conditional_pvalue(table), 1e-11)
    assert result.statistic == Table(table).probability()


@pytest.mark.parametrize("row", [row for row in LARGER if row["pvalue"]])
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
    assert fisher_exact(table).pvalue == relative(expected, 1e-11)


def test_too_much_work_is_refused_and_reported(monkeypatch):
    monkeypatch.setattr(problem, "MOST_STEPS", 50_000)
    table = Table([[(7 * i + 13 * j * j) % 40 for j in range(6)] for i in range(6)])
    with pytest.raises(TooMuchWorkError, match="exact_conditional_test"):
        table.fisher_exact()
    report = table.report()
    assert report.fisher_two_sided is None
    assert "Fisher's exact test is left out" in str(report)


@pytest.mark.parametrize("options", [{"alternative": "less"}, {"midp": True}, {"digits": 20}])
def test_larger_tables_take_no_options(options):
    with pytest.raises(ValueError, match="need a 2x2 table"):
        fisher_exact([[1, 2, 3], [4, 5, 6]], **options)
