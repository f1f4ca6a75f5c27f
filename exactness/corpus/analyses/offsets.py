"""The mean-and-variance method: how fixed the distance between two words is."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...core._numerics.arithmetic import without_signed_zero
from ...core.checks import whole_number
from ...core.measure import Definition
from ..counting.links import WIDEST_WINDOW, CountedPairs, Links, places_in_windows, window_links
from ..counting.tally import Counted, Tally
from ..finding.features import WindowPair
from ..reading.objects import Sentences
from ..results.ranking import OffsetRanking
from ..scoring.options import Options, Request, Tail
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Figures, blockwise
from ..store.batch import Source
from ..store.contents import Contents
from ..store.numbering import IntegerNumbers
from ..store.ragged import Ints, packed, run_bounds, unpacked
from .collocations import PairTables, source_for


def offsets(
    corpus: Sentences,
    window: int = 4,
    *,
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> OffsetRanking:
    """Rank pairs of words, up to `window` tokens apart, by how fixed their distance is.

    An offset is the second word's position less the first's, so it may be negative. Each pair is
    listed once, in the order that makes its mean positive, unless `first` or `second` fixes the
    order. Raise `min_count` to see more than chance repeats. The other `Options` are
    ``stop_words``, ``min_documents``, ``predicate``, ``extra``, ``alternative``, ``correction``,
    ``family`` and ``alpha``.

    Returns
    -------
    Ranking
        A row for each pair, with ``word1``, ``word2``, its ``count`` and the ``expected`` count.
        ``mean`` is the mean of its offsets, and ``sd`` their sample standard deviation. The
        ``score`` is -sd, or NaN for a pair seen once. A row also has a ``histogram``, which is a
        dict from offset to count. A word paired with itself has no first and second, so each such
        pair is counted from both ends: "no no" has a count of 2, with the offsets -1 and 1.

    Examples
    --------
    >>> row = offsets([["knock", "on", "the", "door"], ["knock", "a", "door"]], first="door")[0]
    >>> row.words, row.mean, round(row.sd, 2), row.histogram
    (('door', 'knock'), -2.5, 0.71, {-3: 1, -2: 1})
    """
    request = Request.checked("frequency", min_count, top, options)
    request = request._replace(extra=request.extra or [])
    window = whole_number(window, "window", 1)
    source, request = source_for(corpus, request)
    tables = _OffsetTables(source, window, bool(request.fixed))
    ranking = OffsetRanking(ranked(tables, request))
    ranking.measure, ranking.histogram = "-sd", tables.histogram
    return ranking


class _OffsetTables(PairTables):
    """Every pair is counted once, with its lower-numbered word first, and then listed both ways."""

    def __init__(self, source: Source, window: int, order_is_fixed: bool) -> None:
        pairs, by_offset, by_document = IntegerNumbers(), Tally(), Tally(by_document=True)
        for batch in source.batches():
            documents = batch.documents()
            for here, there in places_in_windows(batch, window):
                first, second = batch.ids[here], batch.ids[there]
                numbers = pairs.numbers(
                    packed(np.minimum(first, second), np.maximum(first, second)) + 1
                )
                ahead = np.where(first <= second, there - here, here - there)
                by_offset.add(numbers, ahead + WIDEST_WINDOW)
                if source.may_have_documents:
                    by_document.add(numbers, np.zeros_like(numbers), documents[here])
        self._order_is_fixed = order_is_fixed
        keys, self._frequency, _ = by_offset.counted()
        numbers, shifted = unpacked(keys)
        self._offset, self._runs = shifted - np.int64(WIDEST_WINDOW), run_bounds(numbers)

        low, high = unpacked(pairs.keys[1:] - 1)
        two = np.flatnonzero(low != high)
        keys = np.append(packed(low, high), packed(high, low)[two])
        order = keys.argsort()
        self._pair = np.append(np.arange(len(low)), two)[order]
        # 1 for a row in the order that was counted, -1 for the reverse, and 0 for a word by itself.
        self._sign = np.append(low != high, np.full(len(two), -1, np.int8))[order]
        doubled = 1 + (low == high)
        counts = np.add.reduceat(self._frequency, self._runs[:-1]) * doubled
        spread = by_document.counted().documents if source.has_documents else None
        counted = Counted(
            keys[order], counts[self._pair], None if spread is None else spread[self._pair]
        )
        links = partial(_links_both_ways, source, window)
        second_pass = (source, links) if isinstance(source, Contents) else None
        feature = WindowPair(source.counted_by, window, in_either_order=True)
        super().__init__(CountedPairs(source.vocabulary, counted), feature, second_pass)
        mean, sd = self._moments(counts, doubled)
        self._mean, self._sd = without_signed_zero(mean[self._pair] * self._sign), sd[self._pair]

    def _moments(self, n: Ints, doubled: Ints) -> tuple[Floats, Floats]:
        """The mean and standard deviation for each pair. A word by itself counts both ways."""
        weighted = self._frequency * self._offset
        sums = np.add.reduceat(weighted, self._runs[:-1]) * (2 - doubled)
        squares = np.add.reduceat(weighted * self._offset, self._runs[:-1]) * doubled
        # Measured from a whole number near the mean, the sums stay exact and nothing cancels.
        centre = np.rint(sums / n).astype(np.int64)
        rest = sums - centre * n
        squares = squares - centre * (sums + rest)
        with np.errstate(invalid="ignore"):
            return sums / n, np.sqrt((squares - rest / n * rest) / (n - 1))

    def chosen(self, rows: Ints) -> Ints:
        """Drop the rows whose mirror image is there too, and reads better."""
        if self._order_is_fixed:
            return rows
        worse = self._mean[rows] < 0
        even = np.flatnonzero(self._mean[rows] == 0)
        worse[even] = [str(x) > str(y) for x, y in self.words[rows[even]].tuples()]
        return rows[~(worse & (np.bincount(self._pair[rows])[self._pair[rows]] > 1))]

    def scores(self, measure: Definition, rows: Ints, tail: Tail) -> Floats:
        return without_signed_zero(-self._sd[rows])

    def log_pvalues(self, measure: Definition, rows: Ints, tail: Tail) -> Floats:
        """A word beside itself is in its table twice over, which would double the evidence."""
        test = measure.test
        assert test

        def of_block(rows: Ints) -> Floats:
            halved = self._sign[rows] == 0
            return Cells(*(x >> halved for x in self.cells(rows, measure))).log_pvalues(test, tail)

        return blockwise(of_block, rows)

    def further_columns(self, rows: Ints, filtered: Ints, request: Request) -> Figures:
        return {"mean": self._mean[rows], "sd": self._sd[rows]}

    def histogram(self, first: int, second: int) -> dict[int, int]:
        row = self.keys.searchsorted(packed(first, second))
        run, sign = slice(*self._runs[self._pair[row] :][:2]), int(self._sign[row])
        counted = list(zip(self._offset[run].tolist(), self._frequency[run].tolist()))
        return dict(
            sorted((way * x, n) for way in ([sign] if sign else [1, -1]) for x, n in counted)
        )


def _links_both_ways(source: Source, window: int) -> Iterator[Links]:
    for first, second, documents in window_links(source.batches(), window, True):
        yield from ((first, second, documents), (second, first, documents))
