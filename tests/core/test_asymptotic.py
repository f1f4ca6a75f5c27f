import math
from fractions import Fraction

import pytest
import scipy.stats
from hypothesis import assume, given, strategies as st

from exactness import (
    Table,
    chi2_critical_value,
    chi2_test,
    g_test,
    one_sample_t_test,
    t_critical_value,
    t_test,
)
from exactness.core.asymptotic import chi_squared_result

from .. import oracle
from ..oracle import mp
from ..support import ALTERNATIVES, OIL, REFERENCE, any_tables, promised, relative, up_to


def test_oil_industry():
    assert g_test(OIL).statistic == pytest.approx(124.522403385805, abs=1e-12)
    assert chi2_test(OIL).statistic == pytest.approx(1674.07097774186, abs=1e-11)
    assert chi2_test(OIL).pvalue == 0 and "pvalue=5.9e-366" in repr(chi2_test(OIL))


def test_reference_tables():
    for row in REFERENCE:
        assert g_test(row["table"]).statistic == relative(row["g2"]), row
        assert chi2_test(row["table"]).statistic == relative(row["x2"]), row


@given(any_tables | st.lists(st.lists(up_to(30), min_size=3, max_size=3), min_size=2, max_size=4))
def test_statistics_against_their_definitions(table):
    assert g_test(table).statistic == relative(oracle.g2(table))
    assert chi2_test(table).statistic == relative(oracle.x2(table))


@given(any_tables)
def test_yates_never_passes_zero(table):
    expected = sum(
        max(abs(n - m) - Fraction(1, 2), 0) ** 2 / m for n, m in oracle.observed_and_expected(table)
    )
    assert chi2_test(table, correction=True).statistic == relative(expected)


@given(any_tables)
def test_g2_is_dunnings_likelihood_ratio(table):
    (a, b), (c, d) = table
    assume(a + b and c + d)

    def log_likelihood(*counts):
        return sum(k * oracle.log(Fraction(k, sum(counts))) for k in counts if k)

    log_lambda = log_likelihood(a + c, b + d) - log_likelihood(a, b) - log_likelihood(c, d)
    assert g_test(table).statistic == pytest.approx(float(-2 * log_lambda), rel=1e-13, abs=1e-190)


@given(st.floats(-12, 6), st.integers(1, 300) | st.just(1))
def test_chi_squared_tail(power, df):
    x = 10**power * df
    with mp.workdps(50):
        expected = mp.log(mp.gammainc(mp.mpf(df) / 2, mp.mpf(x) / 2, regularized=True))
    assert chi_squared_result(x, df).log_pvalue == promised(expected)


@given(st.floats(-6, 2.2) | st.floats(-6, 200), st.integers(1, 60) | up_to(12), st.booleans())
def test_student_tail(power, df, negative):
    assume(df)
    found = {
        side: one_sample_t_test((-1) ** negative * 10**power, df + 1, df + 1, 0, side)
        for side in ALTERNATIVES
    }
    with mp.workdps(50):
        t, n = mp.mpf(abs(found["less"].statistic)), mp.mpf(df)
        width = min((n + t * t) / (n * t), t + 1)

        first, second = width * 2 * t / (n + t * t), width**2 / (n + t * t)

        def over_the_density_at_t(u):
            return mp.exp(-(n + 1) / 2 * mp.log1p(u * (first + u * second)))

        with mp.workdps(17):
            area = mp.quad(over_the_density_at_t, [0, 4, mp.inf], maxdegree=5)
        density = mp.exp(-(n + 1) / 2 * mp.log1p(t * t / n)) / (mp.sqrt(n) * mp.beta(n / 2, 0.5))
        tail = area * width * density
        outward, inward = ("less", "greater") if negative else ("greater", "less")
        assert found["two-sided"].log_pvalue == promised(mp.log(2 * tail))
        assert found[outward].log_pvalue == promised(mp.log(tail))
        assert found[inward].log_pvalue == promised(mp.log1p(-tail))


def test_empty_rows_and_columns_are_no_evidence():
    for test in g_test, chi2_test:
        for table in [[0, 0], [3, 4]], [[3, 0], [4, 0]], [[0, 0], [0, 0]]:
            assert test(table) == (0, 1) and test(table).df == 0
        padded = test([[3, 0, 1], [0, 0, 0], [1, 0, 3]])
        assert padded == pytest.approx(test([[3, 1], [1, 3]])) and padded.df == 1


def test_larger_tables_agree_with_scipy():
    table = [[10, 20, 30], [6, 9, 17], [8, 1, 3]]
    for test, power in (chi2_test, 1), (g_test, 0):
        expected = scipy.stats.chi2_contingency(table, lambda_=power)
        assert (*test(table), test(table).df) == pytest.approx(expected[:3], rel=1e-12)


def test_t_without_cooccurrence_is_undefined():
    result = t_test([[0, 50], [50, 100]])
    assert all(map(math.isnan, (*result, result.log_pvalue)))


def test_t_is_equation_8():
    result = Table(OIL).t_test("greater")
    assert result.statistic == relative((17 - 246 * 952 / 1382828) / 17**0.5)
    assert result.df == 1382827
    assert result.pvalue == relative(scipy.stats.t.sf(result.statistic, 1382827), 1e-10)


@pytest.mark.parametrize("alpha", [0.9, 0.5, 0.05, 0.005, 1e-12])
@pytest.mark.parametrize("df", [1, 2, 7, 199, 10**6])
def test_critical_values(alpha, df):
    t = scipy.stats.t(df)
    assert t_critical_value(alpha, df) == pytest.approx(t.isf(alpha / 2), rel=1e-7)
    assert t_critical_value(alpha, df, "greater") == pytest.approx(t.isf(alpha), rel=1e-7, abs=1e-9)
    assert t_critical_value(alpha, df, "less") == pytest.approx(t.ppf(alpha), rel=1e-7, abs=1e-9)
    assert chi2_critical_value(alpha, df) == relative(scipy.stats.chi2.isf(alpha, df), 1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: t_critical_value(0, 5), "alpha"),
        (lambda: chi2_critical_value(0.05, 0), "df"),
        (lambda: one_sample_t_test(1, 0, 10, 0), "variance"),
        (lambda: one_sample_t_test(1, 1, 1, 0), "size"),
        (lambda: t_test([[1, 2, 3], [4, 5, 6]]), "2x2"),
        (lambda: chi2_test([[1, 2, 3], [4, 5, 6]], correction=True), "2x2"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
