import math
import pickle

import pytest
from hypothesis import assume, given, settings, strategies as st
from scipy.stats import contingency, norm

from exactness import odds_ratio

from ..oracle import mp
from ..support import OIL, any_tables, near_independence, relative, small_tables


@given(small_tables, st.sampled_from([0.5, 0.95, 0.999]))
@settings(max_examples=settings().max_examples // 4)
def test_against_scipy(table, confidence):
    theirs = contingency.odds_ratio(table)
    expected = theirs.statistic, *theirs.confidence_interval(confidence)
    assert odds_ratio(table, confidence) == pytest.approx(expected, rel=1e-8, nan_ok=True)


def tilted(table, odds):
    """The noncentral probabilities of n11 less its observed value, out to where they vanish."""
    (a, b), (c, d) = table
    terms = {0: 1.0}
    for sign, (w, x, y, z), factor in (1, (a, b, c, d), odds), (-1, (b, a, d, c), 1 / odds):
        term, t = 1.0, 0
        while term > 1e-25:
            term *= (x - t) * (y - t) / ((w + t + 1) * (z + t + 1)) * factor
            t += 1
            terms[sign * t] = term
    total = math.fsum(terms.values())
    return {t: term / total for t, term in terms.items()}


@given(near_independence(7, 9) | st.just(OIL) | st.just([[50_000, 45_000], [40_000, 90_000]]))
def test_limits_and_estimate_meet_their_definitions(table):
    assume(min(map(min, table)))
    estimate, low, high = odds_ratio(table)
    assert math.fsum(p for t, p in tilted(table, low).items() if t >= 0) == relative(0.025, 1e-7)
    assert math.fsum(p for t, p in tilted(table, high).items() if t <= 0) == relative(0.025, 1e-7)
    assert abs(math.fsum(t * p for t, p in tilted(table, estimate).items())) < 1e-7


def test_huge_counts_meet_the_normal_limit():
    cells = 3 * 10**18, 10**18, 2 * 10**18, 4 * 10**18
    margin = float(norm.isf(0.025) * mp.sqrt(sum(1 / n for n in cells)))
    expected = 6, 6 * math.exp(-margin), 6 * math.exp(margin)
    assert odds_ratio([cells[:2], cells[2:]]) == pytest.approx(expected, rel=1e-14)


@given(any_tables, st.sampled_from([0.01, 0.95, 1 - 1e-15]))
def test_any_table_has_an_ordered_answer(table, confidence):
    estimate, low, high = odds_ratio(table, confidence)
    assert 0 <= low <= high * (1 + 1e-15)
    if confidence > 0.5 and not math.isnan(estimate):
        assert low * (1 - 1e-15) <= estimate <= high * (1 + 1e-15)


def test_bad_confidence():
    with pytest.raises(ValueError, match="confidence"):
        odds_ratio(OIL, 95)


@pytest.mark.parametrize("table", [[[8, 2], [1, 5]], [[0, 4], [3, 5]], [[0, 0], [3, 5]]])
@pytest.mark.parametrize("options", [(0.9, "two-sided"), (0.99, "less"), (0.3, "greater")])
def test_scipys_attributes(table, options):
    ours, theirs = pickle.loads(pickle.dumps(odds_ratio(table))), contingency.odds_ratio(table)
    assert ours.statistic == relative(theirs.statistic, 1e-8)
    interval, expected = ours.confidence_interval(*options), theirs.confidence_interval(*options)
    assert (interval.low, interval.high) == pytest.approx(expected, rel=1e-8)
