import json
import math
from collections import Counter
from random import Random

import pytest

from exactness import Table, TooMuchWorkError, exact_conditional_test, fisher_exact
from exactness.command import main
from exactness.core._numerics.enumeration import problem
from exactness.core._numerics.sampling import importance
from exactness.core._numerics.sampling.plain import PlainDraws
from exactness.core._numerics.sampling.tables import filled

from .. import oracle
from ..support import DATA

STATISTICS = {
    "probability": None,
    "g2": lambda table: oracle.Fraction(str(oracle.g2(table))),
    "x2": oracle.x2,
}


def agrees(result, exact):
    return (
        abs(result.hits / result.samples - exact)
        <= 4 * (exact * (1 - exact) / result.samples) ** 0.5
    )


@pytest.mark.parametrize("table", [[[3, 1], [1, 3]], [[1, 0, 5], [2, 1, 1], [1, 2, 0]]])
@pytest.mark.parametrize("name", STATISTICS)
def test_against_enumeration(table, name):
    exact = oracle.conditional_pvalue(table, STATISTICS[name])
    assert agrees(exact_conditional_test(table, name, samples=30_000), exact)


@pytest.mark.parametrize(
    "table",
    [
        [[210, 180], [170, 190]],
        [[2, 100], [9000, 1381647]],
        [[10**9 + 50_000, 10**9], [10**9, 10**9 - 7]],
        [[10**40 + 3 * 10**20, 10**40], [10**40, 10**40]],
        [[30, 25, 32, 18, 20, 28, 35], [29, 30, 26, 21, 33, 15, 20]],
    ],
)
def test_against_fishers_test_at_any_size(table):
    assert agrees(exact_conditional_test(table, samples=2500), fisher_exact(table).pvalue)


def test_against_the_table_that_has_no_reference_value():
    rows = json.loads((DATA / "tables-rxc.json").read_text())
    (table,) = (row["table"] for row in rows if row["pvalue"] is None)
    assert agrees(exact_conditional_test(table), fisher_exact(table).pvalue)


@pytest.mark.parametrize(
    "table",
    [
        [[3, 4], [5, 6]],
        [[1, 1], [90, 900]],
        [[60, 2], [70, 1]],
        [[450, 450], [450, 450]],
        [[600, 600], [900, 700]],
        [[20, 20], [10**9, 3 * 10**9]],
    ],
)
def test_draws_follow_the_hypergeometric_distribution(table):
    margins = Table(table).row_totals, Table(table).column_totals
    drawn = Counter(filled(*margins, 20_000, PlainDraws(Random(0).random))[0])
    ways = oracle.weights(table)
    assert set(drawn) <= set(ways)
    for n11, weight in ways.items():
        expected = 20_000 * weight / sum(ways.values())
        assert abs(drawn[n11] - expected) <= 4 * expected**0.5 + 1


def test_seed_and_estimate():
    table = [[5, 3, 4], [2, 6, 4]]
    result = exact_conditional_test(table, samples=999, seed=7)
    assert result == exact_conditional_test(table, samples=999, seed=7)
    assert result != exact_conditional_test(table, samples=999, seed=8)
    assert result.pvalue == (result.hits + 1) / 1000
    assert result.standard_error == (result.pvalue * (1 - result.pvalue) / 999) ** 0.5


SMALL = [
    (row["table"], math.log(row["pvalue"]))
    for name in ("tables-rxc.json", "tables-rxc-hard.json")
    for row in json.loads((DATA / name).read_text())
    if (row.get("pvalue") or 1) < 0.005
]
CORNERS = [[[20, 0, 0], [0, 20, 0], [0, 0, 20]], [[40, 3, 0, 9, 1], [2, 50, 31, 1, 12]]]


def bursty(counts, documents, size=1000):
    counts = counts + [0] * (documents - len(counts))
    return [counts, [size - n for n in counts]], oracle.log(oracle.bursty_pvalue(counts, size))


def diagonal(size, count):
    """It ties with each other order of its rows, and with nothing else."""
    table = [[count * (i == j) for j in range(size)] for i in range(size)]
    return table, Table(table).log_probability() + math.lgamma(size + 1)


SMALL += [(table, fisher_exact(table).log_pvalue) for table in CORNERS]
SMALL += [bursty([12, 9, 5, 2, 1, 1], 60), bursty([9], 50, 10**9), diagonal(4, 30)]


@pytest.mark.parametrize(("table", "log_p"), SMALL)
def test_a_small_p_has_its_true_size_and_an_honest_error(monkeypatch, table, log_p):
    monkeypatch.setattr(importance, "_FIRST_SIZE", 400)
    monkeypatch.setattr(importance, "_PILOT_SIZE", 40)
    monkeypatch.setattr(importance, "_GOOD", 0.09)
    result = exact_conditional_test(table, samples=1000)
    assert result.weighted_samples and result.standard_error < 0.1 * result.pvalue
    assert abs(math.exp(log_p) - result.pvalue) < 3.5 * result.standard_error


@pytest.mark.parametrize("name", ["g2", "x2"])
def test_a_small_p_by_another_statistic(name):
    table = [[9, 0, 1], [0, 7, 0], [1, 0, 4]]
    result = exact_conditional_test(table, name, samples=2000)
    exact = oracle.conditional_pvalue(table, STATISTICS[name])
    assert abs(exact - result.pvalue) < 3.5 * result.standard_error < 0.3 * exact


def test_a_small_p_with_huge_counts(monkeypatch):
    monkeypatch.setattr(importance, "_PILOT_SIZE", 15)
    monkeypatch.setattr(importance, "_FIRST_SIZE", 400)
    monkeypatch.setattr(importance, "_GOOD", 0.075)
    table = [[10**20 + 9 * 10**10, 10**20, 10**20], [10**20, 10**20 + 5 * 10**10, 10**20]]
    result = exact_conditional_test(table, samples=400)
    assert (
        abs(result.log_pvalue - Table(table).g_test().log_pvalue) < 4 * result.relative_error < 0.3
    )


@pytest.mark.parametrize("shape", [(200, 200), (2, 15_000)])
def test_too_many_draws_are_refused_with_the_number_that_would_do(shape):
    with pytest.raises(TooMuchWorkError, match=r"samples=\d+"):
        exact_conditional_test([[1] * shape[1]] * shape[0])


def test_the_estimate_is_never_zero_and_is_one_without_evidence():
    for far in [[900, 0], [0, 900]], [[10**30, 0], [0, 10**30]]:
        result = exact_conditional_test(far, samples=9)
        assert not result.is_upper_bound
        assert result.log_pvalue == pytest.approx(fisher_exact(far).log_pvalue)
    assert exact_conditional_test([[5, 2], [0, 0]]).pvalue == 1


@pytest.mark.parametrize("options", [{"statistic": "t"}, {"samples": 0}, {"samples": 10**9}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        exact_conditional_test([[1, 2], [3, 4]], **options)


def test_a_table_too_large_to_size_gets_a_bound():
    table = [[50 + 400 * (i == j) for j in range(70)] for i in range(70)]
    result = exact_conditional_test(table, samples=5)
    assert result.is_upper_bound and Table(table).log_probability() < result.log_pvalue < -10_000


@pytest.fixture
def unsettled(monkeypatch):
    monkeypatch.setattr(importance, "STEPS", 10_000)
    monkeypatch.setattr(importance, "_SETTLED", 0.001)


@pytest.mark.parametrize("name", STATISTICS)
@pytest.mark.parametrize("table", [[[9, 0, 1], [0, 7, 0], [1, 0, 4]], [[12, 0, 0], [0, 9, 9]]])
def test_an_estimate_that_does_not_settle_is_an_upper_bound(unsettled, table, name):
    result = exact_conditional_test(table, name, samples=500)
    assert oracle.conditional_pvalue(table, STATISTICS[name]) <= result.pvalue < 0.06
    assert result.is_upper_bound and result.relative_error == result.standard_error == math.inf
    assert "pvalue=at most " in repr(result)


def test_a_report_and_the_command_mark_a_bound(unsettled, monkeypatch, capsys):
    monkeypatch.setattr(problem, "MOST_STEPS", 0)
    main(["table", *["20", "0", "0", "/", "0", "20", "0", "/", "0", "0", "20"]])
    for text in capsys.readouterr().out, Table(CORNERS[0]).report().to_html():
        assert "test, at most" in text and "upper bound" in text and "estimated" not in text
