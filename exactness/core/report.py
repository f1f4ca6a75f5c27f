"""Everything about one table, as SAS PROC FREQ gives it in the appendix of Pedersen (1996)."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from math import exp, log, nan, sqrt
from typing import NamedTuple

from ._numerics import any_shape, statistics
from ._numerics.arithmetic import FLOATS
from ._numerics.errors import TooMuchWorkError
from .asymptotic import chi2_test, chi_squared_result, g_test
from .checks import Counts
from .display import aligned, format_pvalue, html_table
from .fisher import fisher_exact
from .monte_carlo import MonteCarloResult, exact_conditional_test
from .result import Result

# Cochran's rule: chi-squared is in doubt if more than a fifth of the expected counts are under 5.
SMALL_EXPECTED = 5
_DOUBTFUL_SHARE = 0.2

Grid = tuple[tuple[float, ...], ...]


class _Section(NamedTuple):
    rows: list[list[str]]
    flush_left: range


class Report:
    """What `Table.report` returns. ``str()`` gives aligned text, and a notebook shows HTML.

    Per-cell values are tuples of rows. What applies only to 2x2 tables is None for larger ones.
    """

    row_labels: tuple[str, ...]  #:
    column_labels: tuple[str, ...]  #:
    frequency: Counts  #:
    expected: Grid  #:
    deviation: Grid  #: Frequency less expected.
    percent: Grid  #:
    row_percent: Grid  #:
    column_percent: Grid  #:
    chi2: Result[float]  #: Pearson's X2.
    g2: Result[float]  #: The likelihood-ratio chi-square.
    continuity_adjusted: Result[float] | None = None  #: X2 with Yates's correction.
    mantel_haenszel: Result[float]  #: (N - 1) r**2, with rows and columns scored 1, 2, ...
    fisher_left: Result[float] | None = None  #:
    fisher_right: Result[float] | None = None  #:
    fisher_two_sided: Result[float] | None = None  #: None beyond the limit of work.
    #: Only beyond that limit: an estimate or an upper bound, from `exact_conditional_test`.
    fisher_estimate: MonteCarloResult | None = None
    probability: float  #: Of this table, given its margins.
    log_probability: float  #:
    phi: float  #: Signed for a 2x2 table.
    contingency_coefficient: float  #:
    cramers_v: float  #: Signed for a 2x2 table.
    sample_size: int  #:
    share_expected_under_5: float  #: Of the cells outside empty rows and columns, from 0 to 1.
    warning: str | None = None  #: Set if that share is over a fifth.

    def __init__(
        self,
        counts: Counts,
        row_labels: Iterable[object] | None = None,
        column_labels: Iterable[object] | None = None,
    ) -> None:
        self.row_labels = _labels(row_labels, len(counts), "row")
        self.column_labels = _labels(column_labels, len(counts[0]), "column")
        self._describe_cells(counts)
        self._test(counts)

    def _describe_cells(self, counts: Counts) -> None:
        row_totals, column_totals = any_shape.margins(counts)
        total = self.sample_size = sum(row_totals)
        self.frequency = counts
        self.expected = any_shape.expected(counts)
        deviations = any_shape.deviations(counts)
        self.deviation = tuple(tuple(next(deviations)[2] for _ in row) for row in counts)
        self.percent = tuple(tuple(_percent(n, total) for n in row) for row in counts)
        self.row_percent = tuple(
            tuple(_percent(n, r) for n in row) for row, r in zip(counts, row_totals)
        )
        self.column_percent = tuple(tuple(map(_percent, row, column_totals)) for row in counts)
        small = [
            r * c < SMALL_EXPECTED * total for r in row_totals for c in column_totals if r and c
        ]
        self.share_expected_under_5 = sum(small) / len(small) if small else 1.0
        if self.share_expected_under_5 > _DOUBTFUL_SHARE:
            self.warning = (
                f"{self.share_expected_under_5:.0%} of the cells have expected counts under "
                f"{SMALL_EXPECTED}, so the chi-square tests may mislead."
            )

    def _test(self, counts: Counts) -> None:
        self.chi2, self.g2 = chi2_test(counts), g_test(counts)
        self.mantel_haenszel = chi_squared_result(_linear_trend(counts), min(self.chi2.df, 1))
        self.log_probability = any_shape.log_probability(counts)
        self.probability = exp(self.log_probability)
        mean_square = self.chi2.statistic / (self.sample_size or 1)
        self.contingency_coefficient = sqrt(mean_square / (1 + mean_square))
        match counts:
            case [[a, b], [c, d]]:
                self.phi = self.cramers_v = float(
                    statistics.phi(FLOATS, *FLOATS.convert(a, b, c, d))
                )
                self.continuity_adjusted = chi2_test(counts, correction=True)
                self.fisher_left = fisher_exact(counts, "less")
                self.fisher_right = fisher_exact(counts, "greater")
            case _:
                shorter = min(sum(map(bool, totals)) for totals in any_shape.margins(counts))
                self.phi = sqrt(mean_square)
                self.cramers_v = sqrt(mean_square / max(shorter - 1, 1))
        try:
            self.fisher_two_sided = fisher_exact(counts)
        except TooMuchWorkError:
            with suppress(TooMuchWorkError):
                self.fisher_estimate = exact_conditional_test(counts)

    def __str__(self) -> str:
        sections = [aligned(*self._cells()), aligned(*self._statistics())]
        return "\n\n".join([*sections, "\n".join(self._notes())])

    __repr__ = __str__

    def to_html(self) -> str:
        """The report as HTML tables."""
        notes = [f"<p>{note}</p>" for note in self._notes()]
        return "\n".join([html_table(*self._cells()), html_table(*self._statistics()), *notes])

    _repr_html_ = to_html

    def _cells(self) -> _Section:
        row_totals, column_totals = any_shape.margins(self.frequency)

        def percents(counts: Iterable[int]) -> list[str]:
            return [_fixed(_percent(n, self.sample_size), 2) for n in counts]

        rows = [["", "", *self.column_labels, "Total"]]
        for i, (label, total) in enumerate(zip(self.row_labels, row_totals)):
            rows += [
                [label, "Frequency", *map(str, self.frequency[i]), str(total)],
                ["", "Expected", *map(_count_like, self.expected[i]), ""],
                ["", "Deviation", *map(_count_like, self.deviation[i]), ""],
                ["", "Percent", *percents([*self.frequency[i], total])],
                ["", "Row percent", *(_fixed(x, 2) for x in self.row_percent[i]), ""],
                ["", "Column percent", *(_fixed(x, 2) for x in self.column_percent[i]), ""],
            ]
        totals = [*column_totals, self.sample_size]
        rows += [["Total", "Frequency", *map(str, totals)], ["", "Percent", *percents(totals)]]
        return _Section(rows, range(2))

    def _statistics(self) -> _Section:
        bound = self.fisher_estimate and self.fisher_estimate.is_upper_bound
        rows = [["Statistic", "df", "Value", "p"]]
        for name, test in (
            ("Chi-square (X2)", self.chi2),
            ("Likelihood-ratio chi-square (G2)", self.g2),
            ("Continuity-adjusted chi-square", self.continuity_adjusted),
            ("Mantel-Haenszel chi-square", self.mantel_haenszel),
            ("Fisher's exact test, left", self.fisher_left),
            ("Fisher's exact test, right", self.fisher_right),
            ("Fisher's exact test, two-sided", self.fisher_two_sided),
            (f"Fisher's test, {'at most' if bound else 'estimated'}", self.fisher_estimate),
        ):
            if test is not None:
                figures = ["", ""] if test.df is None else [str(test.df), _fixed(test.statistic, 3)]
                rows.append([name, *figures, _probability(test.log_pvalue)])
        rows += [
            ["Probability of the table", "", "", _probability(self.log_probability)],
            ["Phi coefficient", "", _fixed(self.phi, 3), ""],
            ["Contingency coefficient", "", _fixed(self.contingency_coefficient, 3), ""],
            ["Cramer's V", "", _fixed(self.cramers_v, 3), ""],
        ]
        return _Section(rows, range(1))

    def _notes(self) -> list[str]:
        notes = [f"Sample size = {self.sample_size}"]
        if self.warning:
            notes.append(f"Warning: {self.warning}")
        estimate = self.fisher_estimate
        if estimate and estimate.is_upper_bound:
            notes.append(
                "This table is beyond the exact test's limit of work, and sampling did not settle. "
                "The p-value shown is an upper bound; the true one may be far smaller."
            )
        elif estimate:
            notes.append(
                "This table is beyond the exact test's limit of work. Its p-value is estimated "
                f"from {estimate.weighted_samples or estimate.samples:,} random tables, with a "
                f"standard error of {estimate.relative_error:.1%} of its size."
            )
        elif self.fisher_two_sided is None:
            notes.append("Fisher's test is left out: this table is too large even to sample.")
        return notes


def _labels(given: Iterable[object] | None, size: int, kind: str) -> tuple[str, ...]:
    if given is None:
        return tuple(f"{kind} {i + 1}" for i in range(size))
    if isinstance(given, str):
        raise TypeError(f"{kind}_labels is one string; give a list with a label for each {kind}")
    labels = tuple(map(str, given))
    if len(labels) != size:
        raise ValueError(f"the table has {size} {kind}s, but {kind}_labels has {len(labels)}")
    return labels


def _linear_trend(counts: Counts) -> float:
    """(N - 1) times the squared correlation of the row and column numbers."""
    margins = any_shape.margins(counts)
    total = sum(margins[0])
    sums = [sum(i * n for i, n in enumerate(totals)) for totals in margins]
    squares = [sum(i * i * n for i, n in enumerate(totals)) for totals in margins]
    products = sum(i * j * n for i, row in enumerate(counts) for j, n in enumerate(row))
    spread = (total * squares[0] - sums[0] ** 2) * (total * squares[1] - sums[1] ** 2)
    return (total - 1) * (total * products - sums[0] * sums[1]) ** 2 / spread if spread else 0.0


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else nan


def _fixed(x: float, places: int) -> str:
    return f"{x:.{places}f}" if abs(x) < 1e12 else f"{x:.6g}"


def _count_like(x: float) -> str:
    """Four decimals at most; four significant digits below 1."""
    return _fixed(x, 4).rstrip("0").rstrip(".") if 1 <= abs(x) < 1e12 else f"{x:.4g}"


def _probability(log_p: float) -> str:
    """Three decimals, as in the paper, unless they would all be 0."""
    return f"{exp(log_p):.3f}" if log_p > log(0.0005) else format_pvalue(log_p)
