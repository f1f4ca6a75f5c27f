"""The 2x2 tables of many words or pairs, in arrays, and their scores."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from .. import arrays, measures
from ..arrays.arithmetic import Floats, Integers, spans
from ..arrays.evaluation import BLOCK
from ..core.measure import Measure, function_of
from .pairs import PairCounts, unpacked

#: The measures that have a p-value, with the test that gives it.
TESTS: dict[Any, Any] = {
    measures.fisher: arrays.fisher_exact,
    measures.g2: arrays.g_test,
    measures.x2: arrays.chi2_test,
    measures.t: arrays.t_test,
}


@dataclass(frozen=True, eq=False)
class Tables:
    """One table for each word, or for each pair of words."""

    vocabulary: list[Any]
    ids: tuple[Integers, ...]  # a column for each word of a row
    counts: Integers
    # The margins go by word: row totals by a row's first word, column totals by its last.
    row_totals: Integers
    column_totals: Integers
    total: int
    family: int  # how many tables there could have been

    @classmethod
    def of_pairs(cls, pairs: PairCounts) -> Tables:
        keys, counts = pairs._counted
        rows, columns = pairs._margins
        family = int(np.count_nonzero(rows)) * int(np.count_nonzero(columns))
        return cls(pairs._words, unpacked(keys), counts, rows, columns, pairs.total, family)

    @classmethod
    def of_words(cls, vocabulary: list[Any], here: Integers, there: Integers) -> Tables:
        """Each word that occurs, by its counts in two places."""
        both = here + there
        ids = np.flatnonzero(both)
        size = np.broadcast_to(here.sum(), len(here))
        return cls(vocabulary, (ids,), here[ids], size, both, int(both.sum()), len(ids))

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: Any) -> Tables:
        return replace(self, ids=tuple(x[rows] for x in self.ids), counts=self.counts[rows])

    def words(self) -> list[list[Any]]:
        return [list(map(self.vocabulary.__getitem__, ids.tolist())) for ids in self.ids]

    def margins(self) -> tuple[Integers, Integers]:
        return self.row_totals[self.ids[0]], self.column_totals[self.ids[-1]]

    def cells(self) -> tuple[Integers, Integers, Integers, Integers]:
        row, column = self.margins()
        n21 = column - self.counts
        return self.counts, row - self.counts, n21, self.total - row - n21

    def expected(self) -> Floats:
        row, column = self.margins()
        return row.astype(np.float64) * column / self.total

    def frequencies(self) -> Integers:
        """What a minimum count applies to."""
        return self.counts

    def score(self, measure: Measure) -> Floats:
        """A block at a time, so that the cells of all the tables are never held at once."""
        scores = np.empty(len(self))
        for span in spans(len(self), BLOCK):
            scores[span] = self[span]._score(measure)
        return scores

    def _score(self, measure: Measure) -> Floats:
        return arrays.score(measure, *self.cells())

    def log_pvalues(self, measure: Measure, scores: Floats) -> Floats:
        function = function_of(measure)
        if function is measures.fisher:
            return 0.0 - abs(scores) * log(10)
        log_pvalues: Floats = TESTS[function](*self.cells()).log_pvalue
        return log_pvalues


class KeywordTables(Tables):
    """Here underuse is a finding too, and a word may be missing from the target."""

    def frequencies(self) -> Integers:
        return self.margins()[1]

    def _score(self, measure: Measure) -> Floats:
        if function_of(measure) is not measures.fisher:
            return super()._score(measure)
        cells = self.cells()
        sizes = arrays.fisher_exact(*cells).log_pvalue / log(10)
        return np.copysign(sizes, arrays.score(measures.delta_p, *cells)) + 0.0
