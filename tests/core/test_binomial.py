from fractions import Fraction
from math import comb, log

import pytest
import scipy.stats
from hypothesis import given, strategies as st

from exactness import binomial_test, mcnemar_test

from .. import oracle
from ..support import ALTERNATIVES, promised

chances = st.fractions(0, 1, max_denominator=12) | st.sampled_from(
    [1e-300, 1e-9, 0.3137, 1 - 2**-50]
)


@given(st.integers(0, 70), st.integers(0, 70), chances, st.sampled_from(ALTERNATIVES))
def test_against_exact_fractions(k, misses, p, alternative):
    n, exact = k + misses, Fraction(p)
    hit, miss = exact.numerator, exact.denominator - exact.numerator
    ways = [comb(n, j) * hit**j * miss ** (n - j) for j in range(n + 1)]
    kept = {
        "less": ways[: k + 1],
        "greater": ways[k:],
        "two-sided": [w for w in ways if w <= ways[k]],
    }
    expected = oracle.log(Fraction(sum(kept[alternative]), exact.denominator**n))
    assert binomial_test(k, n, p, alternative).log_pvalue == promised(expected)


@pytest.mark.parametrize(
    ("k", "n"), [(300_900, 10**6), (291_000, 10**6), (1210, 3999), (4, 10**30)]
)
def test_large_counts_against_plain_sums(k, n):
    p = Fraction(3, 10) if n < 10**9 else Fraction(1, n)
    # A second column this large makes the hypergeometric distribution the binomial.
    b, d = (int(10**140 * x) for x in (p, 1 - p))
    for alternative, expected in oracle.summed_log_pvalues(
        [[k, b - k], [n - k, d - n + k]]
    ).items():
        assert binomial_test(k, n, p, alternative).log_pvalue == promised(expected)


@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1, 3)])
def test_the_largest_counts_are_normal(p):
    n = 9 * 10**99
    sigma = oracle.mp.sqrt(n * p.numerator * (p.denominator - p.numerator)) / p.denominator
    expected = oracle.mp.log(oracle.mp.erfc(3 / oracle.mp.sqrt(2)))
    assert binomial_test(int(n * p) + int(3 * sigma), n, p).log_pvalue == promised(expected)


def test_a_tie_for_the_fraction_that_a_float_stands_for():
    assert binomial_test(0, 9, 0.1).pvalue == scipy.stats.binomtest(0, 9, 0.1).pvalue == 1


def test_mcnemar():
    assert mcnemar_test([[9, 1], [9, 7]]) == pytest.approx((1, 22 / 1024))
    assert mcnemar_test([[9, 1], [9, 7]], "less").pvalue == pytest.approx(11 / 1024)
    assert mcnemar_test([[9, 0], [0, 7]]).pvalue == 1


@pytest.mark.parametrize(
    "arguments", [(3, 2), (1.5, 2), (1, 2, 1.5), (1, 2, 0.5, "up"), (0, 10**101)]
)
def test_bad_input(arguments):
    with pytest.raises(ValueError):
        binomial_test(*arguments)


@pytest.mark.parametrize(("k", "n"), [(9, 10), (700, 1000)])
@pytest.mark.parametrize("nudge", [-1, 1])
def test_a_near_tie_is_decided_exactly(k, n, nudge):
    p = Fraction(1, 2) + Fraction(nudge, 10**30)  # the mirror image counts only if p is above 1/2
    one_tail = sum(comb(n, j) for j in range(k, n + 1))
    expected = Fraction(2 * one_tail - comb(n, k) * (nudge < 0), 2**n)
    assert binomial_test(k, n, p).log_pvalue == promised(oracle.log(expected))


@pytest.mark.parametrize(("k", "n"), [(7, 50), (0, 9), (9, 9), (1, 1), (300_000, 10**6)])
@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_scipys_attributes(k, n, alternative):
    ours, theirs = (test(k, n, 0.3, alternative) for test in (binomial_test, scipy.stats.binomtest))
    for name in "k", "n", "alternative", "statistic", "proportion_estimate":
        assert getattr(ours, name) == getattr(theirs, name)
    for options in (), (0.4,), (0.99, "wilson"), (0.9, "wilsoncc"):
        assert ours.proportion_ci(*options) == pytest.approx(theirs.proportion_ci(*options), 1e-9)


def test_the_interval_of_a_rare_event_keeps_its_digits():
    assert binomial_test(0, 10**30).proportion_ci().high * 10**30 == pytest.approx(log(40), 1e-12)
    for method in "exact", "wilson":
        assert binomial_test(0, 0).proportion_ci(method=method) == (0, 1)
