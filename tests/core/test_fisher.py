import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import mpmath
import pytest
import scipy.stats
from hypothesis import assume, example, given, settings, strategies as st

from exactness import Table, arrays, fisher_exact
from exactness.core._numerics.cutoff import exact_cutoff

from .. import oracle
from ..support import (
    ALTERNATIVES,
    OIL,
    REFERENCE,
    TEA,
    any_tables,
    near_independence,
    promised,
    relative,
    short_tables,
    square,
    up_to,
)

alternatives = st.sampled_from(ALTERNATIVES)


def test_oil_industry():
    assert fisher_exact(OIL, "greater").log_pvalue == promised(-64.548224693785580)
    assert fisher_exact(OIL).log_pvalue == promised(-64.548224693785580)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_reference_tables(alternative):
    for row in REFERENCE:
        expected = row["log_" + alternative.replace("-", "_")]
        result = fisher_exact(row["table"], alternative)
        assert result.log_pvalue == promised(expected), row
        assert 0 <= result.pvalue <= 1
        if alternative != "two-sided":  # a p next to 1 keeps its digits
            assert result.log_pvalue == relative(expected, 1e-11), row


@given(short_tables, alternatives, st.booleans())
@settings(max_examples=max(settings().max_examples, 400))
def test_against_fractions(table, alternative, midp):
    expected = oracle.log(oracle.pvalue(table, alternative, midp))
    assert fisher_exact(table, alternative, midp=midp).log_pvalue == promised(expected)


@pytest.mark.parametrize("midp", [False, True])
def test_every_tiny_table_ties_and_all(midp):
    for table in (square(*cells) for cells in product(range(8), repeat=4)):
        expected = math.log(oracle.pvalue(table, midp=midp))
        assert abs(fisher_exact(table, midp=midp).log_pvalue - expected) < 1e-13, table


@given(near_independence(7, 12))
def test_against_plain_sums_on_both_sides_of_quadrature(table):
    assume(min(map(sum, [*table, *zip(*table)])))
    for alternative, expected in oracle.summed_log_pvalues(table).items():
        assert fisher_exact(table, alternative).log_pvalue == promised(expected)


@pytest.mark.parametrize("n11", [0, 1, 9, 10, 24, 25])
def test_the_corners_of_the_sparse_method(n11):
    rests = list(product((0, 1500, 4119, 4120, 2**40 - 1, 2**40), repeat=3))
    for side in ALTERNATIVES:
        precise = {
            (b, c, d): fisher_exact(square(n11, b, c, d), side, digits=16).log_pvalue
            for b, c, d in rests
            if b <= c  # a table has the p-value of its transpose
        }
        in_arrays = arrays.fisher_exact(n11, *zip(*rests), side).log_pvalue
        for (b, c, d), in_array in zip(rests, in_arrays):
            expected = promised(precise[min(b, c), max(b, c), d])
            assert fisher_exact(square(n11, b, c, d), side).log_pvalue == expected, (b, c, d)
            assert in_array == expected, (b, c, d)


@pytest.mark.parametrize(
    "table",
    [
        [[686, 20440004440423727], [19223462142440427, 573617009564671211565244259381]],
        [[10**12 + 60, 10**16 - 60], [10**16 - 60, 10**20 + 60]],
        [[10**85 + 5, 10**85 - 2], [10**85, 10**85 + 1]],
    ],
)
def test_cells_too_large_for_a_float_to_count_up(table):
    for side in ALTERNATIVES:
        precise = float(fisher_exact(table, side, digits=20).log_pvalue)
        assert fisher_exact(table, side).log_pvalue == pytest.approx(precise, abs=1e-14)


@given(up_to(60), st.integers(1, 3), st.integers(0, 200), st.tuples(*[st.integers(0, 2)] * 3))
@example(42579824191507388510862860348004350558143, 2, 130, (196, 0, 63))
def test_near_ties_next_to_the_mode_of_a_huge_table(size, skew, distance, nudges):
    b, c, d = (n + nudge for n, nudge in zip((skew * size, size + distance, skew * size), nudges))
    table = square(size, b, c, d)
    assume(size > 300)
    likelier = tied = 0  # in units of the observed table's probability
    for w, x, y, z in (size, b, c, d), (b, size, d, c):
        term, t = oracle.Fraction(1), 0
        while (term := term * (x - t) * (y - t) / ((w + t + 1) * (z + t + 1))) >= 1:
            likelier, tied, t = likelier + (term > 1) * term, tied + (term == 1), t + 1
    mp = oracle.mp
    above = size + b, c + d, size + c, b + d
    below = size, b, c, d, size + b + c + d
    p = mp.exp(sum(mp.loggamma(n + 1) for n in above) - sum(mp.loggamma(n + 1) for n in below))
    rest = likelier + oracle.Fraction(tied + 1, 2)
    expected = mp.log1p(-p * rest.numerator / rest.denominator)
    found = fisher_exact(table, midp=True, digits=18).log_pvalue
    assert abs(expected - found) <= 1e-18 * abs(expected)
    assert fisher_exact(table, midp=True).log_pvalue == promised(expected)


@given(any_tables, alternatives, st.booleans())
def test_floats_agree_with_more_digits(table, alternative, midp):
    precise = fisher_exact(table, alternative, midp=midp, digits=20).log_pvalue
    assert fisher_exact(table, alternative, midp=midp).log_pvalue == promised(precise)


@given(any_tables)
def test_tails_overlap_in_the_observed_table(table):
    less, greater = (fisher_exact(table, side).pvalue for side in ("less", "greater"))
    assert less + greater - Table(table).probability() == pytest.approx(1, abs=2e-13)


@given(any_tables)
def test_symmetry(table):
    (a, b), (c, d) = table
    two, greater = fisher_exact(table).log_pvalue, fisher_exact(table, "greater").log_pvalue
    for other, side in [
        (square(a, c, b, d), "greater"),
        (square(d, c, b, a), "greater"),
        (square(c, d, a, b), "less"),
        (square(b, a, d, c), "less"),
    ]:
        assert fisher_exact(other).log_pvalue == promised(two)
        assert fisher_exact(other, side).log_pvalue == promised(greater)


@given(any_tables)
def test_one_step_right_never_raises_the_right_tail(table):
    (a, b), (c, d) = table
    assume(b and c)
    here = fisher_exact(table, "greater").log_pvalue
    further = fisher_exact(square(a + 1, b - 1, c - 1, d + 1), "greater").log_pvalue
    assert further < here or further == promised(here)


@pytest.mark.parametrize("table", [TEA[0], OIL])
def test_every_table_with_the_papers_margins(table):
    row, column, total = sum(table[0]), table[0][0] + table[1][0], sum(map(sum, table))
    ways = oracle.weights(table)
    assert math.fsum(p for _, p in Table(table).distribution()) == pytest.approx(1, abs=1e-14)
    for n11 in ways:
        other = Table.from_marginals(n11, row, column, total)
        greater = oracle.Fraction(sum(ways[n] for n in ways if n >= n11), sum(ways.values()))
        assert other.fisher_exact("greater").log_pvalue == promised(oracle.log(greater))
        tails = other.fisher_exact("less").pvalue + other.fisher_exact("greater").pvalue
        assert tails - other.probability() == pytest.approx(1, abs=1e-14)


@given(short_tables, alternatives, st.booleans(), st.sampled_from([1, 30, 100]))
def test_digits(table, alternative, midp, digits):
    p = oracle.pvalue(table, alternative, midp)
    result = fisher_exact(table, alternative, midp=midp, digits=digits)
    assert isinstance(result.pvalue, mpmath.mpf) and isinstance(result.log_pvalue, mpmath.mpf)
    allowed, log_p = oracle.mp.mpf(10) ** -digits, oracle.log(p)
    assert abs(log_p - result.log_pvalue) <= allowed * abs(log_p)
    assert abs(oracle.mp.exp(-log_p) * result.pvalue - 1) <= allowed


def test_digits_on_the_reference_tables():
    for row in REFERENCE[::7]:
        expected = oracle.mp.mpf(row["log_two_sided"])
        found = fisher_exact(row["table"], digits=25).log_pvalue
        assert abs(expected - found) <= 1e-19 * abs(expected), row


def test_no_global_state_changes_even_under_threads():
    before = mpmath.mp.prec, random.getstate()
    jobs = [(row["table"], digits) for row in REFERENCE[::60] for digits in (None, 5, 40)]

    def run(job):
        return fisher_exact(job[0], digits=job[1]).log_pvalue

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, jobs)) == list(map(run, jobs))
    assert (mpmath.mp.prec, random.getstate()) == before


def test_ordinary_tables_never_need_mpmath(monkeypatch):
    monkeypatch.setattr("exactness.core._numerics.precise.precision", None)
    for n11, row, column in product((1, 2, 11, 40, 900), (900, 1001, 150_000), (950, 60_000)):
        assert fisher_exact(Table.from_marginals(n11, row, column, 1_800_000)).log_pvalue <= 0


@pytest.mark.parametrize("table", [*TEA, OIL, [[0, 0], [3, 4]], [[0, 5], [3, 4]]])
def test_result_is_scipys(table):
    result = fisher_exact(table)
    odds, p = result
    assert (odds, p) == pytest.approx(tuple(scipy.stats.fisher_exact(table)), nan_ok=True)
    assert result[1] == result.pvalue == p


def test_result_pickles_and_shows_its_true_size():
    result = pickle.loads(pickle.dumps(fisher_exact([[1000, 0], [0, 1000]])))
    assert result == (math.inf, 0.0)
    assert "pvalue=9.8e-601" in repr(result)  # 2 / C(2000, 1000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alternative": "right"}, "'two-sided', 'less', 'greater'"),
        ({"digits": 101}, "from 1 to 100"),
        ({"digits": 0}, "from 1 to 100"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        fisher_exact([[1, 2], [3, 100_000]], **options)


@pytest.mark.parametrize("start", [299, 300, 301])
def test_an_exact_tie_far_from_the_mode_is_settled_by_integers(start):
    # No number of digits can tell the mirror image, 300 steps down, from the observed table.
    assert exact_cutoff(start, 650, 350, 350, 650) == (300, 0)


@pytest.mark.parametrize(("nudge", "expected"), [(1, (300, -1)), (-1, (301, -1))])
def test_a_near_tie_that_takes_the_second_round_of_digits(nudge, expected):
    size = 10**90  # one count from a symmetric table, the gap is about 1 / size**2
    a, b, c, d = size + 300 + nudge, size - 1, size + 1, size + 300 - nudge
    a, b, c, d = (a, size, size, d) if nudge > 0 else (size + 300, b, c, size + 300)
    down, up = (
        math.perm(a, 300) * math.perm(d, 300),
        math.perm(b + 300, 300) * math.perm(c + 300, 300),
    )
    assert 0 < abs(down - up) * size < up and (down < up) == (expected[0] == 300)
    assert exact_cutoff(300, a, b, c, d) == expected
