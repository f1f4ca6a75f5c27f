"""Frames are read by their labels."""

import io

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
    for same in pandas.DataFrame(rows), polars.DataFrame(rows, orient="row"), labelled:
        assert Table(same).counts == rows
    assert Table(answers).shape == (3, 2)


def test_what_may_be_totals_is_refused():
    agreement = pandas.DataFrame([[1, 0, 1], [0, 1, 1], [1, 1, 2]], list("abc"), list("abc"))
    part = crosstab("x", "y", margins=True).drop(index="y")
    for frame in agreement, in_polars(agreement), part:
        with pytest.raises(ValueError, match=r"totals.*to_numpy"):
            Table(frame)


@pytest.mark.parametrize("answers", [(True, False), (1, 0), (1.0, 0.0), ("Yes", "No")])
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
