"""What an analysis hands to the pipeline: a 2x2 table for each row that it might show.

Every method takes `rows`, the numbers of the rows that are still in the running, so that nothing
is computed for those that a filter has dropped.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import adjust_log_pvalues
from ...arrays.arithmetic import ARRAYS, Floats, spans
from ...arrays.evaluation import BLOCK, evaluate_unchecked
from ...arrays.ranks.totals import Entries
from ...arrays.scores import formula_and_length
from ...arrays.significance import without_repeats
from ...core._numerics.arithmetic import Arithmetic, Count, Number, without_signed_zero
from ...core.checks import Correction
from ...core.measure import Definition, Test
from ..finding.features import Feature
from ..store.ragged import Counts, Ints, Rows
from .options import Request, Tail
from .words import RowWords

#: Columns of figures, by name.
Figures = dict[str, NDArray[Any]]


class Cells(NamedTuple):
    n11: Counts
    n12: Counts
    n21: Counts
    n22: Counts

    @classmethod
    def from_marginals(
        cls, n11: Counts, row: Ints | int, column: Ints, total: Ints | int
    ) -> "Cells":
        n11 = n11.astype(np.int64, copy=False)
        return cls(n11, row - n11, column - n11, total - (row + (column - n11)))

    def take(self, rows: Rows | slice) -> "Cells":
        return Cells(*(x[rows] for x in self))

    def expected(self) -> Floats:
        a, b, c, d = self
        return (a + b).astype(np.float64) * (a + c) / (a + b + c + d)

    def directions(self) -> Floats:
        """1 where n11 is above its expected value, -1 where it is below, and else 0."""
        return np.sign(evaluate_unchecked(lambda ops, *x: ARRAYS.determinant(*x), self))

    def scores(self, measure: Definition) -> Floats:
        formula, length = formula_and_length(measure)
        return evaluate_unchecked(formula, self, length)

    def log_pvalues(self, test: Test, tail: Tail) -> Floats:
        def formula(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
            return without_repeats(ops, partial(_in_tail, test, tail), a, b, c, d)

        return evaluate_unchecked(formula, self)


def _in_tail(
    test: Test, tail: Tail, ops: Arithmetic, a: Count, b: Count, c: Count, d: Count
) -> Number:
    # No test changes if the table is transposed, and so the two then tie to the last digit.
    b, c = ops.minimum(b, c), ops.maximum(b, c)
    if tail != "observed":
        return test(ops, a, b, c, d, tail)

    def greater(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
        return test(ops, a, b, c, d, "greater")

    def less(ops: Arithmetic, a: Count, b: Count, c: Count, d: Count) -> Number:
        return test(ops, a, b, c, d, "less")

    return ops.choose(ops.determinant(a, b, c, d) >= 0, greater, less)(ops, a, b, c, d)


class Tables(ABC):
    """An analysis sets the attributes, gives the `cells`, and overrides what it does otherwise."""

    words: RowWords
    #: Each row's n11.
    counts: Counts
    #: How many tables there could have been.
    family: int
    #: The largest N among them.
    largest_total: int
    #: The number of words in the corpus.
    size: int
    #: What the rows count.
    feature: Feature
    #: In how many documents each row occurs, if there are documents.
    documents: Counts | None = None
    #: The number of each row's group, if each group is ranked on its own.
    groups: Ints | None = None
    #: The effect size to show unless the request names its own columns.
    effect = "pmi"
    #: Whether repulsion is a finding too, unless the request says otherwise.
    two_sided = False

    @abstractmethod
    def cells(self, rows: Rows, measure: Definition) -> Cells:
        """The tables of these rows. A row that has several gives the weakest by `measure`."""

    @abstractmethod
    def spread(self) -> tuple[Entries, Floats]:
        """Each row's count in each document, and each document's share of the text."""

    def frequencies(self) -> tuple[Counts, Counts | None]:
        """What a minimum count and a minimum number of documents apply to."""
        return self.counts, self.documents

    def count_columns(self, rows: Rows) -> Figures:
        """The columns that come before the expected count."""
        documents = {} if self.documents is None else {"documents": self.documents[rows]}
        return {"count": self.counts[rows], **documents}

    def further_columns(self, rows: Rows, filtered: Rows, request: Request) -> Figures:
        """The columns after the score. `filtered` has all the rows that passed the filters."""
        return {}

    def rates(self, name: str, rows: Rows, cells: Cells) -> Figures:
        """The count per million words."""
        return {name: 1e6 * cells.n11 / (self.size or 1)}

    def tail_for(self, request: Request) -> Tail:
        """By default, Fisher's test looks for attraction, and the other tests are two-sided."""
        if request.alternative:
            return request.alternative
        by_fisher = not request.tested_by or request.tested_by.scores_by_pvalue
        return "greater" if by_fisher and not self.two_sided else "two-sided"

    def adjusted(
        self, logs: Floats, rows: Rows, correction: Correction, request: Request
    ) -> Floats:
        """Correct these rows' log p-values for the whole family."""
        # With the observed tail, each row could have been tested in either direction.
        family = request.family or self.family * (2 if request.alternative == "observed" else 1)
        return adjust_log_pvalues(logs, correction, family)

    def lowest_log_pvalues(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        """A bound below each log p-value, where one is quicker to find than the value."""
        return np.full(len(rows), -np.inf)

    def chosen(self, rows: Rows) -> Rows:
        """A last filter, which sees the rows that have passed all the others."""
        return rows

    def column(self, measure: Definition, rows: Rows, cells: Cells) -> Floats:
        """A measure's value for these rows, which have these cells."""
        return cells.scores(measure)

    def scores(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        if measure.scores_by_pvalue:
            return self.scores_from(self.log_pvalues(measure, rows, tail), measure, rows, tail)
        return blockwise(lambda x: self.column(measure, x, self.cells(x, measure)), rows)

    def scores_from(
        self, log_pvalues: Floats, measure: Definition, rows: Rows, tail: Tail
    ) -> Floats:
        """The score is -log10 p, with a minus sign for repulsion."""
        signs = {"greater": 1.0, "less": -1.0}.get(tail) or self.directions(measure, rows)
        return without_signed_zero(np.copysign(log_pvalues / log(10), signs))

    def tie_breakers(self, measure: Definition, rows: Rows, tail: Tail) -> Floats | None:
        """A second score, for rows whose first is the same."""
        return None

    def directions(self, measure: Definition, rows: Rows) -> Floats:
        return blockwise(lambda x: self.cells(x, measure).directions(), rows)

    def log_pvalues(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        test = measure.test
        assert test
        return blockwise(lambda x: self.cells(x, measure).log_pvalues(test, tail), rows)


def blockwise(function: Callable[[Ints], Floats], rows: Rows) -> Floats:
    """A block at a time, so that the cells of all the tables are never held at once."""
    values = np.empty(len(rows))
    for span in spans(len(rows), BLOCK):
        values[span] = function(rows[span])
    return values
