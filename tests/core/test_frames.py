"""Frames are read by their labels."""

import copy
import io
import pickle

import pytest

from exactness import Table, fisher_exact, mcnemar_test, measures, stratified_fisher_exact, t_test

pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")

COUNTS = ((20, 9), (2, 5))


def items(yes, no):
    pairs = [(no, no)] * 5 + [(no, yes)] * 2 + [(yes, yes)] * 20 + [(yes, no)] * 9
    return pandas.DataFrame(pairs, columns=["a", "b"])


def crosstab(yes, no, **options):
    frame = items(yes, no)
    return pandas.crosstab(frame.a, frame.b, **options)


def in_polars(frame):
    return polars.DataFrame({str(name): column.tolist() for name, column in frame.items()})


@pytest.mark.parametrize("name", ["All", "Total", "Gesamt", "Σ"])
def test_margins_are_left_out(name):
    frame = crosstab("x", "y", margins=True, margins_name=name).rename(index={"x": "a", "y": "b"})
    for same in frame, frame.iloc[[2, 0, 1], [2, 0, 1]], in_polars(frame.reset_index()):
        assert Table(same).counts == COUNTS
        assert fisher_exact(same) == fisher_exact(COUNTS)


def test_other_forms_of_totals():
    frame, data = crosstab("x", "y", margins=True), items("x", "y")
    levels = pandas.crosstab([data.a, data.a], data.b, margins=True)
    for same in (
        frame[:2],
        frame.iloc[:, :2],
        frame.rename({"All": "Sum"}),
        levels,
        in_polars(frame),
    ):
        assert Table(same).counts == COUNTS


def test_counts_that_happen_to_be_sums_are_kept():
    rows = ((1, 2, 3), (2, 1, 3), (3, 3, 6))
    labelled = pandas.DataFrame(rows, list("abc"), list("xyz"))
    answers = pandas.DataFrame([[5, 1], [2, 1], [1, 1]], ["all", "some", "none"])
    tags = pandas.DataFrame([[1, 2], [4, 3], [3, 1]], ["adj", "n", "v"])
    assert Table(tags).shape == (3, 2)
    for same in pandas.DataFrame(rows), polars.DataFrame(rows, orient="row"), labelled:
        assert Table(same).counts == rows
    assert Table(answers).shape == (3, 2)


def test_what_may_be_totals_is_refused():
    agreement = pandas.DataFrame([[1, 0, 1], [0, 1, 1], [1, 1, 2]], list("abc"), list("abc"))
    part = crosstab("x", "y", margins=True).drop(index="y")
    for frame in agreement, in_polars(agreement), part:
        with pytest.raises(ValueError, match=r"totals.*to_numpy"):
            Table(frame)


@pytest.mark.parametrize(
    "answers", [(True, False), (1, 0), (1.0, 0.0), ("Yes", "No"), ("Y", "N"), ("T", "F")]
)
def test_yes_comes_first(answers):
    frame = crosstab(*answers)
    pivot = in_polars(items(*answers)).with_columns(n=1)
    for same in (
        frame,
        frame[::-1],
        frame.reset_index(),
        crosstab(*answers, margins=True, margins_name="zusammen"),
        crosstab(*answers, margins=True).reset_index(),
        items(*answers).assign(n=1).pivot_table(["n"], "a", "b", aggfunc="sum", margins=True),
        pandas.read_csv(io.StringIO(frame.to_csv()), index_col=0),
        pivot.pivot("b", index="a", values="n", aggregate_function="sum"),
    ):
        assert Table(same).counts == COUNTS
        assert mcnemar_test(same, "greater") == mcnemar_test(COUNTS, "greater")
        assert t_test(same) == t_test(COUNTS) and measures.pmi(same) == measures.pmi(COUNTS)


def test_an_answer_that_was_never_given():
    data = items(True, False)
    assert Table(pandas.crosstab(data.a | True, data.b)).counts == ((22, 14), (0, 0))


def test_other_frames_keep_their_order():
    groups = crosstab(True, False).rename(index={False: "control", True: "treated"})
    assert Table(pandas.DataFrame(COUNTS)).counts == COUNTS
    assert Table(groups).counts == ((5, 2), (9, 20))


def test_labels_are_matched_between_axes_and_between_strata():
    frame = crosstab("right", "wrong")
    assert mcnemar_test(frame.iloc[:, ::-1], "less") == mcnemar_test(COUNTS, "less")
    assert stratified_fisher_exact([frame, frame[::-1]]) == stratified_fisher_exact([COUNTS] * 2)


def test_a_reports_labels_follow_their_counts():
    table = Table(crosstab(True, False))
    report = table.report(["absent", "present"], ["yes", "no"])
    assert (report.row_labels, report.column_labels) == (("present", "absent"), ("yes", "no"))
    assert table.report().row_labels == ("True", "False")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"dose": [1, 2, 5], "0": [4, 5, 6], "1": [3, 2, 1]}, "'dose' may hold the rows' labels"),
        ({"group": ["a", "b", "c"], "outcome": [1, 0, 1]}, "must be a number"),
        ({"group": ["a", "a", "b"], "x": [1, 0, 1], "y": [1, 1, 0]}, "must be a number"),
    ],
)
def test_a_first_column_that_is_not_clearly_labels_is_refused(columns, message):
    for frame in pandas.DataFrame(columns), polars.DataFrame(columns):
        with pytest.raises((TypeError, ValueError), match=message):
            fisher_exact(frame)


@pytest.mark.parametrize(
    ("name", "labels"), [("year", [2019, 2020]), ("label", [0, 1]), ("stars", [1, 2])]
)
def test_numbers_that_label_the_rows(name, labels):
    frame = pandas.DataFrame(COUNTS, pandas.Index(labels, name=name), ["card", "other"])
    flat = frame.reset_index()
    was_crosstab = frame.rename_axis(index="q", columns="word").reset_index()
    for same in flat, in_polars(flat), was_crosstab:
        assert Table(same).counts == COUNTS
    for doubtful in flat.rename(columns={name: "q"}), flat.iloc[:, ::-1], flat.iloc[:, :2]:
        with pytest.raises(ValueError, match="may hold the rows' labels"):
            Table(doubtful)


def test_named_columns_of_counts_are_kept():
    frame = polars.DataFrame({"austen": [5, 9], "dickens": [10, 3], "eliot": [4, 8]})
    assert Table(frame).counts == ((5, 10, 4), (9, 3, 8))
    assert Table(pandas.DataFrame(COUNTS, columns=["group a", "group b"])).counts == COUNTS


@pytest.mark.parametrize("answers", [(1, 0), (7, 3), ("x", "y")])
def test_a_long_frame_is_refused(answers):
    data = items(*answers)
    long = in_polars(data).group_by("a", "b").len()
    for frame in long, long[:3], data.groupby(["a", "b"]).size().reset_index():
        with pytest.raises(ValueError, match="pivot"):
            fisher_exact(frame)


@pytest.mark.parametrize(
    "name",
    [
        "row_total",
        "Row Total",
        "row_sum",
        "rowsum",
        "total_count",
        "Total (n)",
        "Subtotal",
        "n",
        "count",
    ],
)
def test_names_of_totals(name):
    for frame in crosstab(True, False), crosstab(1, 0), crosstab("right", "wrong"):
        frame[name] = frame.sum(axis=1)
        for same in frame, in_polars(frame.reset_index()):
            assert Table(same).counts == COUNTS
        assert Table(frame.T).counts == tuple(zip(*COUNTS))


def test_a_word_or_a_margin_that_may_not_be_a_total_is_refused():
    words = pandas.DataFrame([[4, 3], [3, 0], [1, 3]], ["all", "both", "each"], ["x", "y"])
    data = items("x", "y").assign(word=list("abc") * 12)
    distinct = data.pivot_table("word", "a", "b", aggfunc="nunique", margins=True)
    for frame in words, words.T, distinct:
        with pytest.raises(ValueError, match=r"totals.*to_numpy"):
            Table(frame)


@pytest.mark.parametrize("labels", [[True, False], ["Y", "N"], ["a", "b"], ["all", "some"]])
def test_equal_counts_are_not_totals(labels):
    assert Table(pandas.DataFrame(5, labels, labels)).counts == ((5, 5), (5, 5))


def test_zeros_and_ones_without_names_give_no_direction():
    frame = crosstab(1, 0).rename_axis(index=None, columns=None)
    assert mcnemar_test(frame.iloc[:, ::-1]) == mcnemar_test(COUNTS)
    assert Table(pandas.DataFrame(COUNTS).iloc[[0, 1], [0, 1]]).counts == COUNTS
    assert mcnemar_test(pandas.DataFrame(COUNTS), "less") == mcnemar_test(COUNTS, "less")
    with pytest.raises(ValueError, match="rename_axis"):
        mcnemar_test(frame, "greater")


def test_mcnemar_matches_the_axes_or_refuses():
    for rows, columns in (
        (["new right", "new wrong"], ["old right", "old wrong"]),
        (["correct", "wrong"], ["correct", "incorrect"]),
        (["A+", "A-"], ["B+", "B-"]),
    ):
        frame = pandas.DataFrame(COUNTS, rows, columns)
        for same in frame, frame.iloc[:, ::-1], Table(frame.iloc[:, ::-1]):
            assert mcnemar_test(same, "less") == mcnemar_test(COUNTS, "less")
    mixed = crosstab(True, False).rename({True: "correct", False: "wrong"})
    for frame in mixed, mixed.T, mixed.rename(columns={True: "pass", False: "fail"}):
        with pytest.raises(ValueError, match="True and False for both"):
            mcnemar_test(frame)


@pytest.mark.parametrize(
    "again", [Table, copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_table_keeps_its_frames_labels(again):
    frame = crosstab("right", "wrong")
    strata = [again(Table(frame)), again(Table(frame.iloc[:, ::-1]))]
    assert stratified_fisher_exact(strata) == stratified_fisher_exact([COUNTS] * 2)
    report = again(Table(crosstab(True, False))).report(["absent", "present"])
    assert (report.row_labels, report.frequency) == (("present", "absent"), COUNTS)


def test_a_saved_table_with_labels_opens():
    saved = (
        b"cexactness.core.table\nTable\n(((I9\nI20\nt(I5\nI2\ntttR"
        b"(N(dV_labels\n((lVa\naVb\na(lVb\naVa\natstb."
    )
    assert mcnemar_test(pickle.loads(saved)) == mcnemar_test(COUNTS)


def test_columns_of_cells_in_different_orders_are_refused():
    arrays = pytest.importorskip("exactness.arrays")
    n11 = pandas.Series([20, 3], ["oil", "gas"])
    n12 = pandas.Series([1, 9], ["gas", "oil"])
    with pytest.raises(ValueError, match=r"n12.reindex_like\(n11\)"):
        arrays.fisher_exact(n11, n12, 2, 5)
    pvalues = arrays.fisher_exact(n11, n12.reindex_like(n11), 2, 5).pvalue
    assert pvalues[0] == pytest.approx(fisher_exact(COUNTS).pvalue)
