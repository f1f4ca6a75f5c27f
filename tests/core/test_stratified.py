import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from exactness import Table, TooMuchWorkError, binomial_test, fisher_exact, stratified_fisher_exact
from exactness.core._numerics.strata import integers

from .. import oracle
from ..support import ALTERNATIVES, OIL, promised, relative, small_tables, square, up_to

TWO = [[[8, 2], [4, 6]], [[5, 15], [1, 19]]]
tiny_tables = st.builds(square, *[st.integers(0, 3)] * 4)
sparse_tables = st.builds(square, st.integers(0, 5), st.integers(0, 5), up_to(99), up_to(99))


def check_against_enumeration(tables):
    for alternative, p in oracle.stratified_pvalues(tables).items():
        assert stratified_fisher_exact(tables, alternative).log_pvalue == promised(oracle.log(p))


@given(st.lists(tiny_tables | small_tables | sparse_tables, min_size=1, max_size=5))
def test_against_enumeration(tables):
    check_against_enumeration(tables)


def test_a_stratum_wide_enough_for_strides():
    check_against_enumeration([[[695, 542], [592, 691]], [[3, 2], [0, 3]]])


# Four cells for each stratum, and R 4.2.2's two-sided, left and right p-values.
FROM_R = [
    ("8 2 4 6  5 15 1 19", (0.0252626726787241, 0.998258580242386, 0.0126313363393621)),
    (
        "512 313 89 19  353 207 17 8  120 205 202 391  138 279 131 244  "
        "53 138 94 299  22 351 24 317",
        (0.227762526798206, 0.115993668960254, 0.899007838762791),
    ),
    (
        "0 6 0 5  3 3 0 6  6 0 2 4  5 1 6 0  2 0 5 0",
        (0.0399449035812672, 0.99862258953168, 0.0199724517906336),
    ),
    ("17 229 935 1381647  3 400 800 2000000", (4.96570024650707e-29, 1, 4.96570024650707e-29)),
    (
        "2100 1900 2000 2050  900 3100 850 3300  40 7 31 12",
        (0.000259463146425705, 0.999882746843269, 0.000134054288007065),
    ),
]


@pytest.mark.parametrize(("cells", "pvalues"), FROM_R)
def test_against_r(cells, pvalues):
    tables = [square(*map(int, stratum.split())) for stratum in cells.split("  ")]
    for alternative, p in zip(ALTERNATIVES, pvalues):
        assert stratified_fisher_exact(tables, alternative).pvalue == relative(p, 1e-11)


@pytest.mark.parametrize("most_bits", [integers._MOST_BITS, 0])
def test_a_tie_between_totals_that_are_not_mirror_images(monkeypatch, most_bits):
    monkeypatch.setattr(integers, "_MOST_BITS", most_bits)
    check_against_enumeration([[[0, 1], [1, 1]], [[0, 1], [1, 1]]])  # the ways are 4, 4 and 1
    check_against_enumeration([[[1, 0], [0, 2]], [[0, 1], [1, 1]]])


@pytest.mark.parametrize("nudge", [-1, 1])
@pytest.mark.parametrize("n", [10**9, 10**40])
def test_a_near_tie_is_not_a_tie(n, nudge):
    check_against_enumeration([[[4, 0], [n, n + 4 + nudge]], [[3, 1], [1, 3]]])


def test_pairs_are_the_sign_test():
    pairs = [[[1, 0], [0, 1]]] * 9000 + [[[0, 1], [1, 0]]] * 2000 + [[[1, 0], [1, 0]]] * 50
    for alternative in ALTERNATIVES:
        expected = binomial_test(9000, 11_000, 0.5, alternative).log_pvalue
        assert stratified_fisher_exact(pairs, alternative).log_pvalue == promised(expected)


@pytest.mark.parametrize("n", [10**6, 10**15, 10**90])
@pytest.mark.parametrize("sigmas", [-3, 0, 500])
def test_huge_counts_beside_a_stratum_that_says_nothing(n, sigmas):
    table = [[n + sigmas * math.isqrt(n), 2 * n], [3 * n, 6 * n]]
    for alternative in ALTERNATIVES if sigmas < 500 else ["less"]:
        found = stratified_fisher_exact([table, [[0, 1], [1, 10**99]]], alternative)
        assert found.log_pvalue == promised(fisher_exact(table, alternative).log_pvalue)


def test_the_most_extreme_tables_have_their_own_probability():
    tables = [[[10**6, 0], [0, 10**5]], [[900, 0], [3, 10**7]]]
    expected = sum(Table(table).log_probability() for table in tables)
    assert stratified_fisher_exact(tables, "greater").log_pvalue == promised(expected)


def test_the_statistic_and_strata_without_evidence():
    assert stratified_fisher_exact(TWO).statistic == relative((2.4 + 2.375) / (0.4 + 0.375))
    assert stratified_fisher_exact([OIL, [[0, 0], [0, 0]]]) == pytest.approx(fisher_exact(OIL))
    assert stratified_fisher_exact([[[0, 0], [3, 4]]]).pvalue == 1


def test_any_form_of_table():
    for same in map(Table, TWO), list(np.array(TWO)), np.array([*TWO, [[0, 0], [1, 1]]]):
        assert stratified_fisher_exact(same) == stratified_fisher_exact(TWO)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (np.array(TWO), "moveaxis"),
        (np.ones((2, 2, 5)), "moveaxis"),
        (np.ones((2, 2, 5)).tolist(), r"tables\[0\].*2x5"),
        (OIL, "list of 2x2 tables"),
        (Table(OIL), "list of 2x2 tables"),
        ({"a": OIL}, "list of 2x2 tables"),
        ([], "empty"),
        ([OIL, [[1, 2], [3, -4]]], r"tables\[1\].*negative"),
    ],
)
def test_bad_tables(tables, message):
    with pytest.raises((TypeError, ValueError), match=message):
        stratified_fisher_exact(tables)


def test_too_many_strata_are_refused():
    with pytest.raises(TooMuchWorkError, match="7,000 strata"):
        stratified_fisher_exact([[[10**4 + n, 10**4], [10**4, 10**4]] for n in range(7000)])
