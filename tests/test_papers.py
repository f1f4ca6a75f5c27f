"""The values printed in the two papers. The manual explains where the print is wrong."""

import csv

import pytest
from scipy.stats import spearmanr

from exactness import Table, chi2_test, g_test, one_sample_t_test, t_critical_value, t_test

from .support import DATA

LECTURE_TOTAL = 14_307_668
# The statistic, the counts of the two words, and the count of the pair.
TABLE_5_6 = [
    (4.4721, 42, 20, 20), (4.4721, 41, 27, 20), (4.4720, 30, 117, 20), (4.4720, 77, 59, 20),
    (4.4720, 24, 320, 20), (2.3714, 14907, 9017, 20), (2.2446, 13484, 10570, 20),
    (1.3685, 14734, 13478, 20), (1.2176, 14093, 14776, 20), (0.8036, 15019, 15629, 20),
]  # fmt: skip
TABLE_5_12 = [
    (1291.42, 12593, 932, 150), (99.31, 379, 932, 10), (82.96, 932, 934, 10),
    (80.39, 932, 3424, 13), (57.27, 932, 291, 6), (51.66, 932, 40, 4), (51.52, 171, 932, 5),
    (51.05, 932, 43, 4), (50.83, 4458, 932, 10), (50.75, 6252, 932, 11), (49.36, 932, 2064, 8),
    (48.78, 932, 591, 6), (47.42, 932, 2339, 8), (43.23, 932, 16, 3), (43.10, 932, 396, 5),
    (40.45, 932, 3694, 8), (36.36, 932, 47, 3), (36.15, 932, 268, 4), (35.24, 932, 5245, 8),
    (34.15, 932, 3, 2),
]  # fmt: skip


@pytest.mark.parametrize(
    ("test", "printed", "rank"),
    [
        (Table.fisher_exact, "exact", "exact_rank"),
        (Table.g_test, "g2_p", "g2_rank"),
        (Table.chi2_test, "x2_p", "x2_rank"),
    ],
)
def test_figure_8(test, printed, rank):
    rows = list(csv.DictReader((DATA / "figure-8.csv").read_text().splitlines()))
    marginals = "n11", "row_total", "column_total", "total"
    results = [test(Table.from_marginals(*(int(row[x]) for x in marginals))) for row in rows]
    assert [x.pvalue for x in results] == pytest.approx([float(x[printed]) for x in rows], abs=4e-4)
    assert spearmanr([-x.log_pvalue for x in results], [int(x[rank]) for x in rows])[0] > 0.99


def test_new_companies():
    table = Table.from_marginals(8, 15828, 4675, LECTURE_TOTAL)
    assert round(t_test(table).statistic, 6) == 0.999932
    assert round(chi2_test(table).statistic, 4) == 1.5489
    assert round(t_critical_value(0.005, LECTURE_TOTAL - 1, "greater"), 3) == 2.576


@pytest.mark.parametrize(
    ("test", "rows", "error"), [(t_test, TABLE_5_6, 2e-4), (g_test, TABLE_5_12, 1.2)]
)
def test_lecture_tables(test, rows, error):
    for printed, first, second, pair in rows:
        table = Table.from_marginals(pair, first, second, LECTURE_TOTAL)
        assert test(table).statistic == pytest.approx(printed, abs=error)


def test_heights():
    assert round(one_sample_t_test(169, 2600, 200, 158).statistic, 4) == 3.0509
    assert round(t_critical_value(0.005, 199), 4) == 2.8387
