import numpy as np
import pytest
from hypothesis import given, strategies as st

from exactness.arrays import adjust_log_pvalues


def by_definition(pvalues, correction):
    m, ordered = len(pvalues), sorted(pvalues)
    harmonic = sum(1 / i for i in range(1, m + 1)) if correction == "by" else 1

    def adjusted(p):
        if correction == "bonferroni":
            return m * p
        if correction == "holm":
            return max((m - i) * q for i, q in enumerate(ordered) if q <= p)
        return min(m * harmonic * q / i for i, q in enumerate(ordered, 1) if q >= p)

    return [min(adjusted(p), 1) for p in pvalues]


@pytest.mark.parametrize("correction", ["bh", "by", "holm", "bonferroni"])
@given(st.lists(st.floats(1e-9, 1) | st.just(0.01), max_size=12), st.integers(0, 20))
def test_definitions(correction, pvalues, unseen):
    expected = by_definition(pvalues + [1] * unseen, correction)[: len(pvalues)]
    found = adjust_log_pvalues(np.log(pvalues), correction, len(pvalues) + unseen)
    assert np.exp(found) == pytest.approx(expected, rel=1e-12)


def test_tiny_pvalues_and_nan():
    found = adjust_log_pvalues([-50_000, np.nan], "bh", 10**30)
    assert found == pytest.approx([-50_000 + np.log(1e30), np.nan], nan_ok=True, rel=1e-15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(([0.05],), "log"), (([-1], "fdr"), "'holm'"), (([-1, -2], "bh", 1), "family")],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        adjust_log_pvalues(*arguments)
