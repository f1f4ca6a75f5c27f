from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb, log

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array

from exactness import binomial_test, fisher_exact
from exactness.arrays import adjust_log_pvalues, rank_test
from exactness.arrays.ranks import deals, inversion, spectra

from ..support import ALTERNATIVES


def close(logs):
    return pytest.approx(logs, rel=1e-9, abs=1e-9)


def distinct_rates(random, units, words):
    """Counts of words from rare to common, with lengths that leave no two rates equal."""
    counts = random.integers(1, 50, (units, words))
    counts *= random.random((units, words)) < np.linspace(0.02, 1.2, words)
    return counts, 100 + random.random(units)


def scores_of(rates, top):
    size, scores = len(rates), [0] * len(rates)
    for place, unit in enumerate(sorted(range(size), key=lambda i: -rates[i])):
        if rates[unit] and (size, place) != (2, 1):
            scores[unit] = -(-top * (size - place) // size)
    return scores


def share(totals, observed, alternative):
    whole = sum(totals.values())
    less = Fraction(sum(n for t, n in totals.items() if t <= observed), whole)
    greater = Fraction(sum(n for t, n in totals.items() if t >= observed), whole)
    return {"less": less, "greater": greater}.get(alternative, min(2 * less, 2 * greater, 1))


def every_deal(rates, labels, strata, top):
    """How many ways to deal the labels give each total, and the total that was observed."""
    observed, each = 0, []
    for stratum in set(strata):
        own = strata == stratum
        scores = scores_of(rates[own], top)
        observed += sum(np.array(scores)[labels[own]])
        each.append(list(map(sum, combinations(scores, labels[own].sum()))))
    return Counter(map(sum, product(*each))), observed


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize(
    ("shapes", "top"),
    [([(11, 4)], 11), ([(9, 8)], 9), ([(5, 2), (4, 1), (2, 1), (2, 1)], 5), ([(10, 3), (3, 2)], 8)],
)
def test_against_every_way_to_deal_the_rows(shapes, top, alternative):
    labels = np.concatenate([np.arange(size) < targets for size, targets in shapes])
    strata = np.arange(len(shapes)).repeat([size for size, _ in shapes])
    counts, lengths = distinct_rates(np.random.default_rng(0), len(labels), 25)
    found = rank_test(csr_array(counts), labels, alternative, strata=strata, lengths=lengths)
    dealt = [every_deal(column / lengths, labels, strata, top) for column in counts.T]
    assert found.statistic.tolist() == [observed for _, observed in dealt]
    assert found.log_pvalue == close([log(share(*x, alternative)) for x in dealt])


def shifted(seed, units, targets, words=40):
    """Words that the target uses from far less to far more."""
    random = np.random.default_rng(seed)
    labels = random.permutation(units) < targets
    means = np.exp(random.normal(0, 2, words) + np.outer(labels, random.normal(0, 3, words)))
    return csr_array(random.poisson(means)), labels


@settings(max_examples=6)
@given(st.integers(0, 99), st.integers(70, 200), st.floats(0.03, 0.97), st.sampled_from([1, 1, 4]))
def test_fourier_inversion_agrees_with_the_sweep(seed, units, target_share, strata):
    matrix, labels = shifted(seed, units, int(target_share * units), words=20)

    def tails(most_swept):
        with pytest.MonkeyPatch.context() as patch:
            for name in "MOST_SWEPT", "_MOST_SWEPT_AMONG_SEVERAL":
                patch.setattr(deals, name, most_swept)
            patch.setattr(deals, "_DEEPEST_LOG", most_swept)
            patch.setattr(inversion, "_VALUES_AT_A_TIME", 4096)
            patch.setattr(spectra, "_NODES_AT_A_TIME", 4096)
            options = {"strata": np.arange(units) % strata, "lengths": np.ones(units)}
            return np.array([rank_test(matrix, labels, x, **options).log_pvalue for x in SIDES])

    assert tails(0) == close(tails(512))


SIDES = "less", "greater"


def test_a_rare_word_has_fishers_test_on_the_rows():
    for units, having, in_target in (200, 25, 20), (5000, 30, 3), (5000, 600, 400):
        column = np.zeros((units, 1), int)
        column[:in_target] = column[units - having + in_target :] = 2
        targets, elsewhere = units // 3, having - in_target
        table = [[in_target, targets - in_target], [elsewhere, units - targets - elsewhere]]
        for side in SIDES:
            found = rank_test(csr_array(column), np.arange(units) < targets, side)
            assert found.log_pvalue[0] == close(fisher_exact(table, side).log_pvalue)


@pytest.mark.parametrize(("wins", "losses"), [(9, 2), (3000, 0), (2600, 2400), (1, 4000)])
def test_pairs_have_the_sign_test(wins, losses):
    pairs = [(5, 2), (1, 0)] * (wins // 2) + [(1, 0)] * (wins % 2) + [(3, 4)] * losses
    column = np.array([*pairs, (2, 2), (0, 0)]).reshape(-1, 1)
    rows = np.arange(len(column))
    for side in ALTERNATIVES:
        found = rank_test(
            csr_array(column), rows % 2 == 0, side, strata=rows // 2, lengths=rows * 0 + 9
        )
        assert found.log_pvalue[0] == close(
            binomial_test(wins, wins + losses, 0.5, side).log_pvalue
        )


def test_a_p_value_far_below_the_smallest_float():
    rates = np.arange(40_000, 0, -1)[:, None]
    found = rank_test(csr_array(rates), rates > 30_000, "greater", lengths=np.ones(40_000))
    assert found.log_pvalue[0] == close(-log(comb(40_000, 10_000)))


def test_equal_rates_do_not_follow_the_labels_or_the_order_of_the_rows():
    random = np.random.default_rng(0)
    counts, labels = random.integers(1, 3, (400, 3)), np.arange(400) < 200
    found, order = rank_test(csr_array(counts), labels), random.permutation(400)
    assert (found.statistic == rank_test(csr_array(counts[order]), labels[order]).statistic).all()
    assert rank_test(csr_array(np.ones((400, 1))), labels).pvalue[0] > 0.01


@pytest.mark.parametrize("correction", ["bonferroni", "bh", "holm"])
def test_a_correction_sums_each_columns_own_chance(correction):
    random, labels = np.random.default_rng(1), np.arange(14) < 6
    counts, lengths = distinct_rates(random, 14, 20)
    counts[:6, ::3] *= 30
    found = rank_test(csr_array(counts), labels, lengths=lengths, correction=correction)
    nulls = [every_deal(x / lengths, labels, np.zeros(14), 14) for x in counts.T]
    pvalues = [share(*null, "two-sided") for null in nulls]
    outcomes = [[(share(x, t, "two-sided"), n / 3003) for t, n in x.items()] for x, _ in nulls]

    def by_chance(p, columns=range(20)):
        return sum(chance for i in columns for value, chance in outcomes[i] if value <= p)

    adjusted = np.exp(found.log_adjusted_pvalue)
    if correction == "holm":
        steps = {p: by_chance(p, [i for i in range(20) if pvalues[i] >= p]) for p in pvalues}
        least = [min(max(x for q, x in steps.items() if q <= p), 1) for p in pvalues]
        assert (adjusted > np.array(least) - 1e-12).all()
        assert (adjusted < np.array([by_chance(p) for p in pvalues]) + 1e-12).all()
    else:
        ranks = {p: sum(q <= p for q in pvalues) if correction == "bh" else 1 for p in pvalues}
        steps = {p: by_chance(p) / ranks[p] for p in pvalues}
        expected = [max(min(1, *(x for q, x in steps.items() if q >= p)), p) for p in pvalues]
        assert adjusted == pytest.approx(list(map(float, expected)))
    assert adjusted.min() < np.exp(adjust_log_pvalues(found.log_pvalue, correction)).min() < 0.05


def test_columns_that_could_never_pass_do_not_count():
    matrix, labels = shifted(0, 600, 300, 5)
    lengths = 1 + np.arange(600) * 1e-9  # or else the new columns would reorder equal rates
    options = {"strata": np.arange(600) % 3, "lengths": lengths, "correction": "holm"}
    alone = rank_test(matrix, labels, **options)
    beside = rank_test(csr_array(np.hstack([matrix.toarray(), np.eye(600)])), labels, **options)
    assert beside.log_adjusted_pvalue[:5] == close(alone.log_adjusted_pvalue)
    within_reach_of_all = alone.log_pvalue > -50
    plain = adjust_log_pvalues(alone.log_pvalue, "holm")[within_reach_of_all]
    assert len(plain) > 1 and alone.log_adjusted_pvalue[within_reach_of_all] == close(plain)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["a", "b", "a"]}, "True or False"),
        ({"labels": [1, 2, 1]}, "True or False"),
        ({"labels": [1, 1, 1]}, "each side"),
        ({"labels": [1, 0]}, "3 rows"),
        ({"strata": [1, None, 1]}, "no value"),
        ({"lengths": [1, 0, 1]}, "positive"),
        ({"matrix": csr_array([[0.5], [1], [2]])}, "whole number"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        rank_test(**{"matrix": csr_array([[1], [1], [2]]), "labels": [1, 0, 1]} | options)


def test_an_empty_matrix_and_strata_with_one_side_give_no_evidence():
    assert rank_test(csr_array((2, 3)), [1, 0]).pvalue.tolist() == [1, 1, 1]
    found = rank_test(csr_array([[5, 1], [1, 5]]), [1, 0], strata=["a", "b"], correction="holm")
    assert found.pvalue.tolist() == [1, 1] and found.log_adjusted_pvalue.tolist() == [0, 0]
