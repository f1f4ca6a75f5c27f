import re

import pytest
import scipy.stats

from exactness import Table, format_pvalue

from ..support import OIL, TEA

# Pedersen's appendix: four chi-squares with their p, three Fisher p, P, and three coefficients.
APPENDIX = [
    "8.000 0.005 11.090 0.001 4.500 0.034 7.000 0.008 1.000 0.014 0.029 0.014 1.000 0.707 1.000",
    "2.000 0.157 2.093 0.148 0.500 0.480 1.750 0.186 0.986 0.243 0.486 0.229 0.500 0.447 0.500",
    "0.000 1.000 0.000 1.000 0.000 1.000 0.000 1.000 0.757 0.757 1.000 0.514 0.000 0.000 0.000",
    "2.000 0.157 2.093 0.148 0.500 0.480 1.750 0.186 0.243 0.986 0.486 0.229 -0.500 0.447 -0.500",
    "8.000 0.005 11.090 0.001 4.500 0.034 7.000 0.008 0.014 1.000 0.029 0.014 -1.000 0.707 -1.000",
]


@pytest.mark.parametrize(("table", "printed"), list(zip(TEA, APPENDIX)))
def test_appendix(table, printed):
    text = str(Table(table).report())
    assert re.findall(r"-?\d+\.\d{3}\b", text) == printed.split()
    assert "Sample size = 8" in text and "100% of the cells" in text


def test_cells():
    report = Table([[3, 1], [2, 4]]).report(["milk", "tea"], ["x", "y"])
    assert report.expected == ((2, 2), (3, 3))
    assert report.deviation == ((1, -1), (-1, 1))
    assert report.percent == ((30, 10), (20, 40))
    assert report.row_percent[0] == (75, 25) and report.column_percent[0] == (60, 20)
    assert str(report).splitlines()[1].split() == ["milk", "Frequency", "3", "1", "4"]


def test_oil_industry_stays_readable():
    report = Table(OIL).report()
    assert "9.3e-29" in str(report) and "5.9e-366" in str(report)
    assert max(map(len, str(report).splitlines())) < 100
    assert report.share_expected_under_5 == 0.25


def test_larger_table():
    rows = [[10, 20, 30], [16, 9, 17], [18, 11, 3]]
    report = Table(rows).report()
    scores = [(i, j) for i in range(3) for j in range(3) for _ in range(rows[i][j])]
    r = scipy.stats.pearsonr(*zip(*scores))[0]
    assert report.mantel_haenszel.statistic == pytest.approx((len(scores) - 1) * r * r)
    assert report.cramers_v == pytest.approx(scipy.stats.contingency.association(rows))
    assert report.fisher_left is report.continuity_adjusted is report.warning is None


def test_empty_table():
    assert Table([[0, 0], [0, 0]]).report().fisher_two_sided.pvalue == 1


def test_labels_stay_text():
    html = Table(OIL).report(["<b>", "&"])._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html
    with pytest.raises(ValueError, match="2 rows"):
        Table(OIL).report(["one"])


@pytest.mark.parametrize(
    ("log_p", "shown"),
    [
        (0.0, "1"),
        (-3.0, "0.05"),
        (-23.03, "1.0e-10"),
        (-2302.586, "1.0e-1000"),
        (-740.0, "4.2e-322"),
    ],
)
def test_format_pvalue(log_p, shown):
    assert format_pvalue(log_p) == shown
