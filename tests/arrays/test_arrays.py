import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st

import exactness
from exactness import arrays, measures

from .. import oracle
from ..support import ALTERNATIVES, OIL, REFERENCE, any_tables, cells, promised, relative

CALLS = [
    *(("fisher_exact", {"alternative": x, "midp": m}) for x in ALTERNATIVES for m in (False, True)),
    *(("t_test", {"alternative": x}) for x in ALTERNATIVES),
    ("g_test", {}),
    ("chi2_test", {}),
    ("chi2_test", {"correction": True}),
]
# Each is exactly as probable as a table on the other side, which is not its mirror image.
TIES = [(4, 4, 14, 25), (5, 7, 13, 28), (17, 4, 11, 27), (6, 9, 16, 34)]
TESTS = [arrays.fisher_exact, arrays.g_test, arrays.chi2_test, arrays.t_test]


def test_reference_tables():
    columns = cells([row["table"] for row in REFERENCE])
    for alternative in ALTERNATIVES:
        expected = [promised(row["log_" + alternative.replace("-", "_")]) for row in REFERENCE]
        assert arrays.fisher_exact(*columns, alternative).log_pvalue.tolist() == expected
    assert arrays.g_test(*columns).statistic.tolist() == [relative(x["g2"]) for x in REFERENCE]
    assert arrays.chi2_test(*columns).statistic.tolist() == [relative(x["x2"]) for x in REFERENCE]


@given(st.lists(any_tables, min_size=1, max_size=6))
def test_arrays_equal_scalars(tables):
    for name, options in CALLS:
        found = getattr(arrays, name)(*cells(tables), **options)
        expected = [getattr(exactness, name)(table, **options) for table in tables]
        assert found.log_pvalue.tolist() == [promised(x.log_pvalue) for x in expected]
        assert found.statistic.tolist() == [relative(x.statistic) for x in expected]
        assert not (found.log_pvalue > 0).any()
        if name != "fisher_exact":
            assert found.df.tolist() == [float(x.df) for x in expected]


@pytest.mark.parametrize("test", TESTS)
def test_a_rows_answer_does_not_depend_on_its_neighbours(test):
    random = np.random.default_rng(0)
    columns = (10 ** random.uniform(0, [[3], [5], [5], [8]], (4, 70_000))).astype(np.int64)
    together = test(*columns).log_pvalue
    assert np.array_equal(test(*columns[:, ::-37]).log_pvalue, together[::-37])


def test_tables_that_share_their_margins():
    a, c = np.random.default_rng(0).zipf(1.5, (2, 3000)) % 5000
    for columns in (a, 9000 - a, c, 70_000 - c), (a, c, 9000 - a, 70_000 - c):
        expected = [exactness.fisher_exact([x[:2], x[2:]]).log_pvalue for x in zip(*columns)]
        assert arrays.fisher_exact(*columns).log_pvalue.tolist() == list(map(promised, expected))
    assert arrays.fisher_exact([0, 0], 0, [1, 2], [2, 1], midp=True).pvalue.tolist() == [1, 1]


@pytest.mark.parametrize("test", TESTS)
def test_shapes(test):
    grid = test(np.array([[1], [2], [3]], np.uint8), [250, 5], 200, 255)
    assert grid.pvalue.shape == (3, 2)
    assert grid.log_pvalue[2, 0] == test(3, 250, 200, 255).log_pvalue
    assert test([], [], [], []).pvalue.shape == (0,)
    with pytest.raises(ValueError, match="broadcast"):
        test([1, 2], [1, 2, 3], 1, 1)


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_data_frame_columns(package):
    series = pytest.importorskip(package).Series
    assert arrays.score("frequency", series([3, 4]), series([1.0, 2.0]), 1, 1).tolist() == [3, 4]
    with pytest.raises((TypeError, ValueError), match=r"n11\[1\]"):
        arrays.fisher_exact(series([3, None]), 1, 1, 1)


def test_large_integers_are_not_rounded():
    n = 2**63
    found = arrays.chi2_test(np.array([n + 1], np.uint64), [n], [n], np.array([n], np.uint64))
    assert found.statistic[0] == exactness.chi2_test([[n + 1, n], [n, n]]).statistic > 0


@pytest.mark.parametrize(
    ("column", "error", "message"),
    [
        ([1, 2.5, -1], ValueError, r"n21\[1\] is 2.5"),
        ([1] * 300_000 + [-1], ValueError, r"n21\[300000\] is -1"),
        ([[1, 2], [np.nan, 3]], ValueError, r"n21\[1, 0\] is nan"),
        ([1, None], TypeError, r"n21\[1\] is None"),
        ([1, "2"], TypeError, r"n21\[1\] is '2'"),
        (np.ma.array([1, 2], mask=[0, 1]), TypeError, r"n21\[1\]"),
        ([1, 10**100], ValueError, r"table\[1\].*10\*\*100"),
    ],
)
def test_bad_input_names_its_position(column, error, message):
    with pytest.raises(error, match=message):
        arrays.g_test(1, 1, column, 1)


def test_inputs_and_error_settings_are_left_alone():
    columns = np.array(cells([OIL, [[0, 0], [0, 0]], [[900, 0], [0, 900]]]), np.float64)
    columns.flags.writeable = False
    with np.errstate(all="raise"):
        for test in TESTS:
            test(*columns)
        assert set(np.geterr().values()) == {"raise"}


def test_repr_shows_true_sizes():
    assert "e-601" in repr(arrays.fisher_exact([1000], 0, 0, 1000))


def test_measures_by_name_by_function_and_ones_own():
    assert arrays.score("pmi", *cells([OIL])) == arrays.score(measures.pmi, *cells([OIL]))
    assert arrays.score(lambda table: table.total, [1, 10**30], 2, 3, 4).tolist() == [10, 1e30]
    with pytest.raises(TypeError, match="returned None"):
        arrays.score(lambda table: None, 1, 1, 1, 1)
    with pytest.raises(ValueError, match="'log_dice'"):
        arrays.score("logdice", 1, 1, 1, 1)


def test_working_memory_does_not_grow_with_the_rows():
    def working_memory(rows):
        n11 = np.arange(rows) % 14
        tracemalloc.start()
        arrays.fisher_exact(n11, 300, 200, 10**6, "greater")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - 2 * 8 * rows

    assert working_memory(1_200_000) < 1.1 * working_memory(600_000)


def test_negative_zero_is_the_count_zero():
    assert arrays.fisher_exact([3.0], [-0.0], [1.0], [2.0]).statistic[0] == np.inf
    assert arrays.score("pmi", [-0.0], 1, 1, 1)[0] == -np.inf


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("rows", [30, 700, 9000])
def test_every_way_through_the_arrays_agrees_with_the_scalars(alternative, rows):
    random = np.random.default_rng(rows)
    powers = np.array([[1, 2, 3, 7], [2, 2, 2, 2], [4, 5, 5, 6]])[random.integers(3, size=rows)]
    columns = (10 ** (powers * random.uniform(0.3, 1, (rows, 4)))).astype(np.int64).T - 1
    found = arrays.fisher_exact(*columns, alternative).log_pvalue[:300]
    tables = columns.T.reshape(-1, 2, 2)[:300].tolist()
    expected = [exactness.fisher_exact(x, alternative).log_pvalue for x in tables]
    assert found.tolist() == list(map(promised, expected))


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_many_small_tables_against_exact_fractions(alternative):
    random = np.random.default_rng(1)
    columns = np.hstack(
        [
            np.indices((5,) * 4).reshape(4, -1),
            random.integers(0, 50, (4, 300)),
            random.poisson([[3], [40], [300], [7700]], (4, 30)),
            random.poisson(150, (4, 10)),
            np.transpose(TIES),
        ]
    )
    found = arrays.fisher_exact(*columns, alternative).log_pvalue.tolist()
    tables = columns.T.reshape(-1, 2, 2).tolist()
    assert found == [promised(oracle.log(oracle.pvalue(x, alternative))) for x in tables]


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_the_largest_small_tables_agree_with_the_scalars(alternative):
    random = np.random.default_rng(2)
    columns = np.hstack([random.poisson(2045, (4, 300)), random.integers(0, 4000, (4, 300))])
    columns[:, :2] = [[4095, 0], [0, 4096], [0, 4095], [4096, 0]]
    found = arrays.fisher_exact(*columns, alternative).log_pvalue.tolist()
    tables = columns.T.reshape(-1, 2, 2).tolist()
    assert found == [promised(exactness.fisher_exact(x, alternative).log_pvalue) for x in tables]
