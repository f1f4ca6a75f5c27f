import csv
import math
import pickle
from functools import partial
from itertools import product

import pytest
from hypothesis import assume, given
from scipy.stats import beta

from exactness import Table, arrays, measures

from . import oracle
from .oracle import Fraction, mp
from .support import OIL, any_tables, cells, relative, small_tables, square

inf, nan = math.inf, math.nan


def definitions(table):
    (a, b), (c, d) = table
    r1, r2, c1, c2, n = a + b, c + d, a + c, b + d, a + b + c + d
    m = Fraction(r1 * c1, n)
    excess, sign = mp.mpf(a * d - b * c) / n, 1 if a > m else -1
    ln, bit = oracle.log, mp.log(2)
    return {
        "g2": sign * oracle.g2(table),
        "x2": sign * oracle.x2(table),
        "t": excess / mp.sqrt(a),
        "z": excess / mp.sqrt(float(m)),
        "frequency": a,
        "pmi": ln(a / m) / bit,
        "npmi": ln(a / m) / -ln(Fraction(a, n)),
        "local_mi": a * ln(a / m) / bit,
        "dice": Fraction(2 * a, r1 + c1),
        "jaccard": Fraction(a, a + b + c),
        "minimum_sensitivity": min(Fraction(a, r1), Fraction(a, c1)),
        "phi": sign * mp.sqrt(float(oracle.x2(table) / n)),
        "delta_p": Fraction(a, r1) - Fraction(c, r2),
        "delta_p_reverse": Fraction(a, c1) - Fraction(b, c2),
        "log_odds_ratio": ln(Fraction(a * d, b * c)),
        "log_ratio": ln(Fraction(a, r1) / Fraction(c, r2)) / bit,
    }, {
        # These pass through 0 away from independence, so their error is not relative to them.
        "mi3": (ln(a**3 / m) / bit, math.log(n)),
        "poisson_stirling": (a * (ln(a / m) - 1), a),
        "log_dice": (14 + ln(Fraction(2 * a, r1 + c1)) / bit, 14),
    }


@given(any_tables)
def test_definitions(table):
    table = [[n + 1 for n in row] for row in table]
    exact, shifted = definitions(table)
    for name, value in exact.items():
        assert getattr(measures, name)(table) == relative(value), name
    for name, (value, scale) in shifted.items():
        expected = pytest.approx(float(value), rel=1e-13, abs=1e-13 * scale)
        assert getattr(measures, name)(table) == expected, name


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            [[0, 5], [5, 10]],
            {"fisher": 0, "t": nan, "pmi": -inf, "npmi": -1, "local_mi": 0, "mi3": -inf}
            | {
                "poisson_stirling": 0,
                "dice": 0,
                "log_dice": -inf,
                "log_ratio": math.log2(0.1 / (5 / 15)),
            },
        ),
        (
            [[5, 0], [0, 10]],
            {"npmi": 1, "log_dice": 14, "log_ratio": math.log2(1 / 0.05), "log_odds_ratio": inf},
        ),
        (
            [[0, 0], [5, 10]],
            {"g2": 0, "x2": 0, "z": nan, "pmi": nan, "phi": 0, "delta_p": nan, "log_ratio": nan}
            | {"conservative_log_ratio": 0},
        ),
    ],
)
def test_zero_cells(table, expected):
    found = {name: getattr(measures, name)(table) for name in expected}
    assert found == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("name", measures.NAMES)
def test_arrays_agree_on_every_pattern_of_zeros(name):
    tables = [OIL, *(square(*x) for x in product((0, 1, 30), repeat=4))]
    expected = [getattr(measures, name)(table) for table in tables]
    assert arrays.score(name, *cells(tables)) == pytest.approx(expected, rel=1e-12, nan_ok=True)


@given(small_tables)
def test_conservative_log_ratio_is_a_clopper_pearson_limit(table):
    (a, b), (c, d) = table
    assume(a * d > b * c)
    share = beta.ppf(0.005, a, c + 1)
    expected = max(math.log2(share / (1 - share) * (c + d) / (a + b)), 0)
    found = measures.conservative_log_ratio(table, alpha=0.1, tests=10)
    assert found == pytest.approx(expected, abs=1e-9)
    assert measures.conservative_log_ratio(table[::-1], alpha=0.01) == pytest.approx(-found)


@given(any_tables)
def test_conservative_log_ratio_lies_between_zero_and_the_log_ratio(table):
    ratio = measures.log_ratio(table)
    assume(ratio == ratio)
    found = measures.conservative_log_ratio(table, tests=10**12)
    assert min(ratio, 0) - 1e-12 <= found <= max(ratio, 0) + 1e-12


def gold(path):
    lines = [x for x in path.read_text("utf-8").splitlines() if not x.startswith("#")]
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    return rows, [Table.from_marginals(*(int(x[k]) for k in ("f", "f1", "f2", "N"))) for x in rows]


@pytest.mark.parametrize(
    ("name", "column", "scale"),
    [
        ("fisher", "Fisher.pv", 1),
        ("g2", "log.likelihood", 1),
        ("x2", "chi.squared", 1),
        ("t", "t.score", 1),
        ("z", "z.score", 1),
        ("frequency", "frequency", 1),
        ("dice", "Dice", 1),
        ("jaccard", "Jaccard", 1),
        ("minimum_sensitivity", "MS", 1),
        ("pmi", "MI", math.log2(10)),
        ("local_mi", "local.MI", math.log2(10)),
        ("mi3", "MI3", math.log2(10)),
        ("poisson_stirling", "Poisson.Stirling", math.log(10)),
    ],
)
def test_against_ucs(shared, name, column, scale):
    rows, tables = gold(shared / "reference/ucs/ucs-gold-100.ds")
    expected = [float(row["am." + column]) * scale for row in rows]
    assert list(map(getattr(measures, name), tables)) == pytest.approx(expected, rel=1e-7, abs=1e-9)


def test_against_everts_lrc(shared):
    rows, tables = gold(shared / "reference/ucs/log-ratio-gold.tsv")
    measure = partial(measures.conservative_log_ratio, tests=599)
    found = arrays.score(measure, *cells([table.counts for table in tables]))
    assert found == pytest.approx([float(row["lrc"]) for row in rows], abs=1e-9)


def test_measures_pickle_by_name():
    assert pickle.loads(pickle.dumps(measures.log_dice)) is measures.log_dice
