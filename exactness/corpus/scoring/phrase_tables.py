"""The tables of phrases: one for each cut, of which the weakest stands for the phrase."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from ...arrays.arithmetic import Floats, spans
from ...arrays.ranks.totals import Entries
from ...core.measure import Definition
from ..counting.cuts import Cuts
from ..counting.features import cuts_a_word
from ..counting.ngrams import Places, recurring_ngrams
from ..counting.table import NO_WORD
from ..counting.words import entries_at
from ..finding.features import WordSequence
from ..finding.tags import TagPattern
from ..store.batch import HYPHEN, SPACE
from ..store.contents import Contents
from ..store.ragged import (
    Counts,
    Ints,
    Mask,
    Rows,
    joined,
    joined_columns,
    offsets_of,
    packed,
    sums_in_runs,
)
from .dispersion import shares_of_documents
from .fragments import NO_STRETCH, first_of_each, is_mostly, judged
from .options import Request, Tail
from .order import best_first, places_by
from .tables import Cells, Figures, Tables
from .words import PhraseWords

_CUTS_AT_A_TIME = 1 << 17


@dataclass(frozen=True, eq=False)
class _WordsOnDemand(PhraseWords):
    """The words of phrases, which are looked up only for the rows that are asked for."""

    ids_of: Callable[[Ints], tuple[Ints, ...]] = field(kw_only=True)

    def __getitem__(self, rows: Rows | slice) -> PhraseWords:
        assert not isinstance(rows, slice)
        return PhraseWords(self.vocabulary, self.ids_of(rows), self.names)


class PhraseTables(Tables):
    """The rows are the n-grams of each length in turn.

    There may be several for every token, so little more than its count is held for each.
    """

    def __init__(
        self,
        contents: Contents,
        lengths: range,
        request: Request,
        fragments: bool,
        tags: TagPattern | None,
    ) -> None:
        self._contents, self._lengths, self._request = contents, lengths, request
        self._fragments, self._tags = fragments, tags
        # The n-grams that are one word too long show which pieces belong to one stretch.
        self._levels = recurring_ngrams(contents, lengths[-1] + (not fragments), request.min_count)
        self.counts = joined([self._levels[n].counts for n in lengths])
        self._bounds = offsets_of(np.array([len(self._levels[n].counts) for n in lengths]))
        for n, counts in zip(lengths, np.split(self.counts, self._bounds[1:-1])):
            self._levels[n] = replace(self._levels[n], counts=counts)  # a view, to save the room
        self._cuts = Cuts(contents, self._levels, lengths[-1])
        self.words = _WordsOnDemand(contents.vocabulary, (), ("phrase",), ids_of=self._ids_of)
        self.largest_total, self.family = self._cuts.totals[lengths[0]], self._family()
        self.feature, self.size = WordSequence(contents.counted_by), len(contents.ids)

    def for_request(self, request: Request) -> PhraseTables:
        """The same tables, for a request that differs only by a higher `min_count`."""
        tables = copy(self)
        tables._request = request
        return tables

    def _family(self) -> int:
        """Every left part with every right part, for each cut of each length.

        A phrase is a false discovery if some cut is due to chance, and it is found only if that
        cut passes. So it is enough to correct for all the cuts that could have been tested. There
        are no more distinct parts of k words than V**k, nor than there are n-grams.
        """
        words, family = len(self._contents.words), 0
        for n in self._lengths:
            parts = [min(words**k, self._cuts.totals[n]) for k in range(n)]
            lefts, rights = (
                [0, int(np.count_nonzero(margin(n, 1, slice(None)))), *parts[2:]]
                for margin in (self._cuts.beginning, self._cuts.ending)
            )
            family += sum(lefts[k] * rights[n - k] for k in range(1, n))
        return family

    def _lengths_of(self, rows: Rows) -> Ints:
        return self._bounds.searchsorted(rows, "right") + (self._lengths[0] - 1)

    def _by_length(self, rows: Rows) -> Iterator[tuple[int, Ints, Ints]]:
        """Each length, where its phrases are among the rows, and their numbers in its level."""
        lengths = self._lengths_of(rows)
        for length, start in zip(self._lengths, self._bounds):
            if len(at := np.flatnonzero(lengths == length)):
                yield length, at, rows[at] - start

    def _ids_of(self, rows: Rows) -> tuple[Ints, ...]:
        ids = np.full((self._lengths[-1], len(rows)), NO_WORD, np.int32)
        for length, at, grams in self._by_length(rows):
            level = self._levels[length]
            places = level.order.take(level.starts.take(grams)).astype(np.intp)
            for i in range(length):
                ids[i, at] = self._contents.ids[i:].take(places)
        return tuple(ids)

    def _candidates(self) -> Iterator[tuple[int, Ints, Ints]]:
        """Each length, with its phrases that are common enough, as rows and by their numbers."""
        for length, start in zip(self._lengths, self._bounds):
            grams = np.flatnonzero(self._levels[length].counts >= self._request.min_count)
            yield length, grams + start, grams

    def _from_places(self, value: Callable[[int, Places], Ints]) -> Ints:
        """A value for each row that is common enough, and -1 for the others."""
        values = np.full_like(self.counts, -1)
        for length, rows, grams in self._candidates():
            blocks = self._levels[length].in_blocks(partial(value, length), grams)
            values[rows] = joined(list(blocks))
        return values

    def frequencies(self) -> tuple[Counts, Counts | None]:
        gaps = self._contents.gaps
        cuts_hyphens = not self._fragments and gaps.min(initial=SPACE) == HYPHEN

        def admitted_counts(length: int, found: Places) -> Ints:
            admitted = np.ones(len(found.counts), bool)
            if cuts_hyphens:
                is_cut = cuts_a_word(gaps, found.places, length)
                admitted &= ~is_mostly(sums_in_runs(is_cut, found.counts), found.counts)
            if self._tags:
                matches = self._tags.matches(found.places, length)
                admitted &= 2 * sums_in_runs(matches, found.counts) >= found.counts
            return np.where(admitted, found.counts, -1).astype(self.counts.dtype)

        counts = self._from_places(admitted_counts) if cuts_hyphens or self._tags else self.counts
        return counts, self.documents if self._request.min_documents > 1 else None

    @cached_property
    def documents(self) -> Counts | None:  # type: ignore[override]
        if not self._contents.has_documents:
            return None
        return self._from_places(lambda _, found: self._count_documents(found))

    def _count_documents(self, found: Places) -> Ints:
        documents = self._contents.documents.of_tokens(found.places)
        keys = packed(np.arange(len(found.counts)).repeat(found.counts), documents)
        keys.sort()
        return sums_in_runs(np.diff(keys, prepend=-1) != 0, found.counts)

    def count_columns(self, rows: Rows) -> Figures:
        columns = {"length": self._lengths_of(rows), "count": self.counts[rows].astype(np.int64)}
        if self._contents.has_documents:
            documents = columns["documents"] = np.empty(len(rows), np.int64)
            for length, at, grams in self._by_length(rows):
                blocks = self._levels[length].in_blocks(self._count_documents, grams)
                documents[at] = joined(list(blocks))
        return columns

    def chosen(self, rows: Rows) -> Rows:
        if self._fragments:
            return rows
        firsts = rows.searchsorted(self._bounds)
        levels = [self._levels[n] for n in range(self._lengths[0], self._lengths[-1] + 2)]
        kept, pieces, stretches = np.empty(len(rows), bool), [], []
        for i, is_whole, stretch in judged(
            levels, lambda i: rows[firsts[i] : firsts[i + 1]] - self._bounds[i]
        ):
            kept[firsts[i] : firsts[i + 1]] = is_whole
            at = np.flatnonzero(is_whole & (stretch != NO_STRETCH))
            pieces.append(at + firsts[i])
            stretches.append(stretch[at])
        every_piece = joined(pieces)
        kept[every_piece] = self._best_of_each(rows[every_piece], joined(stretches))
        return rows[kept]

    def _best_of_each(self, rows: Rows, stretches: Ints) -> Mask:
        """Which of these pieces would be ranked above all the others of their stretch."""
        is_best: Mask = np.bincount(stretches)[stretches] == 1
        rivals, tail = np.flatnonzero(~is_best), self.tail_for(self._request)
        scores = self.scores(self._request.measure, rows[rivals], tail)
        places = places_by(-scores if tail == "less" else scores)
        highest = np.full(stretches.max(initial=0) + 1, len(rows))
        np.minimum.at(highest, stretches[rivals], places)
        tied = rivals[places == highest[stretches[rivals]]]
        tied = tied[best_first([], self.counts[rows[tied]], self.words[rows[tied]])]
        is_best[tied] = first_of_each(stretches[tied])
        return is_best

    def _over_cuts(self, rows: Rows) -> Iterator[tuple[Ints, list[Cells]]]:
        """For some phrases of one length at a time, their places among the rows and their cuts."""
        for length, places, numbers in self._by_length(rows):
            for span in spans(len(places), -(-_CUTS_AT_A_TIME // (length - 1))):
                grams, total = numbers[span], self._cuts.totals[length]
                counts = self._levels[length].counts[grams]
                margins = self._cuts.margins(length, grams)
                yield places[span], [Cells.from_marginals(counts, *x, total) for x in margins]

    def _lowest(self, value: Callable[[Cells], Floats], rows: Rows) -> Floats:
        lowest = np.empty(len(rows))
        for at, cuts in self._over_cuts(rows):
            lowest[at] = _of_each(value, cuts).min(0)
        return lowest

    def cells(self, rows: Rows, measure: Definition) -> Cells:
        weakest = np.empty((4, len(rows)), np.int64)
        for at, cuts in self._over_cuts(rows):
            lowest = _of_each(lambda cells: cells.scores(measure), cuts).argmin(0)
            weakest[:, at] = np.array(cuts)[lowest, :, np.arange(len(at))].T
        return Cells(*weakest)

    def directions(self, measure: Definition, rows: Rows) -> Floats:
        return self._lowest(Cells.directions, rows)

    def log_pvalues(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        test = measure.test
        assert test
        largest = -self._lowest(lambda cells: -cells.log_pvalues(test, tail), rows)
        if tail in ("two-sided", "observed"):
            highest = -self._lowest(lambda cells: -cells.directions(), rows)
            largest[highest != self.directions(measure, rows)] = 0.0  # the cuts disagree
        return largest

    def spread(self) -> tuple[Entries, Floats]:
        parts = ((rows, self._levels[n].places(grams)) for n, rows, grams in self._candidates())
        rows, places = joined_columns([(rows.repeat(x.counts), x.places) for rows, x in parts], 2)
        documents = self._contents.documents.of_tokens(places)
        return entries_at(documents, rows), shares_of_documents(self._contents)


def _of_each(value: Callable[[Cells], Floats], cuts: list[Cells]) -> Floats:
    """A value for each cut and phrase, from one call."""
    return value(Cells(*map(np.concatenate, zip(*cuts)))).reshape(len(cuts), -1)
