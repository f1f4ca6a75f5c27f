"""Phrases of any length, each as strong as its weakest link."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats, spans
from ...core.checks import whole_number
from ...core.measure import Definition, Measure
from ..counting.cuts import Cuts
from ..counting.features import hyphen_cuts
from ..counting.ngrams import LONGEST_PHRASE, NGrams, Places
from ..finding.features import WordSequence
from ..finding.nodes import as_words
from ..finding.tags import TagPattern
from ..reading.objects import Sentences, source_of
from ..results.ranking import Ranking
from ..scoring.dispersion import spread_of
from ..scoring.fragments import NO_STRETCH, first_of_each, is_mostly, judged
from ..scoring.options import Options, Request, Tail
from ..scoring.order import best_first, places_by
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Figures, Spread, Tables
from ..scoring.words import NO_WORD, PhraseWords
from ..store.batch import HYPHEN, SPACE
from ..store.contents import Contents
from ..store.ragged import Ints, Mask, joined, offsets_of, packed, sums_in_runs

_CUTS_AT_A_TIME = 1 << 17


def phrases(
    corpus: Sentences,
    min_length: int = 2,
    max_length: int = 5,
    min_count: int = 2,
    top: int | None = None,
    fragments: bool = False,
    pattern: str | None = None,
    *,
    measure: Measure = "fisher",
    **options: Unpack[Options],
) -> Ranking:
    """Rank the phrases of `min_length` to `max_length` words, by their weakest link.

    A phrase is cut in two at each place. Each cut makes a table over all n-grams of that length:
    those that begin with the left part against those that end with the right part. A row has the
    lowest score of its cuts and that cut's `table`, and the largest of their p-values. Phrases stop
    at punctuation, where the corpus knows it. Stop words may stand inside one, but not at its ends.

    Parameters
    ----------
    corpus
        A `Corpus`, what `read_texts` returns, or any sentences.
    min_length, max_length
        From 2 to 20 words.
    fragments
        Keep the phrases that are mostly just a part of something longer. By default a phrase is
        hidden if a longer one that passes the filters holds three quarters of its occurrences,
        or if it as often begins or ends in the middle of a hyphenated word.
    pattern
        Keep the phrases whose tags match this regular expression, such as ``"(ADJ|NOUN)+ NOUN"``,
        in at least half of their occurrences. ``.`` is any tag.
    options
        As in `collocations`, the `Options`: ``stop_words``, ``min_documents``, ``predicate``,
        ``first``, ``second``, ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Examples
    --------
    >>> text = [["bill", "of", "rights"], ["of", "course"], ["the", "bill", "of", "rights"]] * 3
    >>> [row.phrase for row in phrases(text, stop_words=["of", "the"])]
    ['bill of rights']
    """
    request = Request(measure, min_count, top, options)
    max_length = whole_number(max_length, "max_length", 2, LONGEST_PHRASE)
    lengths = range(whole_number(min_length, "min_length", 2, max_length), max_length + 1)
    if pattern is not None and not isinstance(pattern, str):
        raise TypeError(f"pattern must be a string of tags, such as 'ADJ NOUN', not {pattern!r}")
    contents = Contents.of(source_of(corpus))
    request.fixed = as_words(request.fixed, contents)
    tags = None if pattern is None else TagPattern(pattern, contents)
    return Ranking(ranked(_PhraseTables(contents, lengths, request, fragments, tags), request))


@dataclass(frozen=True, eq=False)
class _WordsOnDemand(PhraseWords):
    """It looks up the words of the rows that are asked for, and holds none."""

    ids_of: Callable[[Ints], tuple[Ints, ...]] = field(kw_only=True)

    def __getitem__(self, rows: Ints | slice) -> PhraseWords:
        assert not isinstance(rows, slice)
        return PhraseWords(self.vocabulary, self.ids_of(rows), self.names)


class _PhraseTables(Tables):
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
        self._levels = NGrams(contents, lengths[-1] + (not fragments), request.min_count).count()
        self._cuts = Cuts(contents, self._levels, lengths[-1])
        counts = [self._levels[length].counts for length in lengths]
        self._bounds = offsets_of(np.array(list(map(len, counts))))
        self.counts = joined(counts)
        self.words = _WordsOnDemand(contents.vocabulary, (), ("phrase",), ids_of=self._ids_of)
        self.largest_total, self.family = self._cuts.totals[lengths[0]], self._family()
        self.feature = WordSequence(contents.counted_by)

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

    def _lengths_of(self, rows: Ints) -> Ints:
        return self._bounds.searchsorted(rows, "right") + (self._lengths[0] - 1)

    def _by_length(self, rows: Ints) -> Iterator[tuple[int, Ints, Ints]]:
        """Each length, where its phrases are among the rows, and their numbers in its level."""
        lengths = self._lengths_of(rows)
        for length, start in zip(self._lengths, self._bounds):
            if len(at := np.flatnonzero(lengths == length)):
                yield length, at, rows[at] - start

    def _ids_of(self, rows: Ints) -> tuple[Ints, ...]:
        ids = np.full((self._lengths[-1], len(rows)), NO_WORD, np.int32)
        for length, at, grams in self._by_length(rows):
            level = self._levels[length]
            places = level.order.take(level.starts.take(grams)).astype(np.intp)
            for i in range(length):
                ids[i, at] = self._contents.ids[i:].take(places)
        return tuple(ids)

    def frequencies(self) -> tuple[Ints, Ints | None]:
        counts, gaps = self.counts, self._contents.gaps
        cuts_hyphens = not self._fragments and gaps.min(initial=SPACE) == HYPHEN

        def admitted_counts(length: int, found: Places) -> Ints:
            admitted = np.ones(len(found.counts), bool)
            if cuts_hyphens:
                admitted &= ~is_mostly(hyphen_cuts(gaps, found, length), found.counts)
            if self._tags:
                matches = self._tags.matches(found.places, length)
                admitted &= 2 * sums_in_runs(matches, found.counts) >= found.counts
            return np.where(admitted, found.counts, -1).astype(self.counts.dtype)

        if cuts_hyphens or self._tags:
            levels = (self._levels[n].in_blocks(partial(admitted_counts, n)) for n in self._lengths)
            counts = joined([block for level in levels for block in level])
        return counts, self.documents if self._request.min_documents > 1 else None

    @cached_property
    def documents(self) -> Ints | None:  # type: ignore[override]
        if not self._contents.has_documents:
            return None
        levels = (self._levels[n].in_blocks(self._count_documents) for n in self._lengths)
        return joined([block for level in levels for block in level])

    def _count_documents(self, found: Places) -> Ints:
        documents = self._contents.documents.of_tokens(found.places)
        keys = packed(np.arange(len(found.counts)).repeat(found.counts), documents)
        keys.sort()
        return sums_in_runs(np.diff(keys, prepend=-1) != 0, found.counts)

    def count_columns(self, rows: Ints) -> Figures:
        columns = {"length": self._lengths_of(rows), "count": self.counts[rows].astype(np.int64)}
        if self._contents.has_documents:
            documents = columns["documents"] = np.empty(len(rows), np.int64)
            for length, at, grams in self._by_length(rows):
                blocks = self._levels[length].in_blocks(self._count_documents, grams)
                documents[at] = joined(list(blocks))
        return columns

    def rates(self, name: str, rows: Ints, cells: Cells) -> Figures:
        return {name: 1e6 * cells.n11 / len(self._contents.ids)}

    def chosen(self, rows: Ints) -> Ints:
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

    def _best_of_each(self, rows: Ints, stretches: Ints) -> Mask:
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

    def _over_cuts(self, rows: Ints) -> Iterator[tuple[Ints, list[Cells]]]:
        """For some phrases of one length at a time, their places among the rows and their cuts."""
        for length, places, numbers in self._by_length(rows):
            for span in spans(len(places), -(-_CUTS_AT_A_TIME // (length - 1))):
                grams, total = numbers[span], self._cuts.totals[length]
                counts, margins = (
                    self._levels[length].counts[grams],
                    self._cuts.margins(length, grams),
                )
                yield places[span], [Cells.from_marginals(counts, *x, total) for x in margins]

    def _lowest(self, value: Callable[[Cells], Floats], rows: Ints) -> Floats:
        lowest = np.empty(len(rows))
        for at, cuts in self._over_cuts(rows):
            lowest[at] = _of_each(value, cuts).min(0)
        return lowest

    def cells(self, rows: Ints, measure: Definition) -> Cells:
        weakest = np.empty((4, len(rows)), np.int64)
        for at, cuts in self._over_cuts(rows):
            lowest = _of_each(lambda cells: cells.scores(measure), cuts).argmin(0)
            weakest[:, at] = np.array(cuts)[lowest, :, np.arange(len(at))].T
        return Cells(*weakest)

    def directions(self, measure: Definition, rows: Ints) -> Floats:
        return self._lowest(Cells.directions, rows)

    def log_pvalues(self, measure: Definition, rows: Ints, tail: Tail) -> Floats:
        test = measure.test
        assert test
        largest = -self._lowest(lambda cells: -cells.log_pvalues(test, tail), rows)
        if tail in ("two-sided", "observed"):
            highest = -self._lowest(lambda cells: -cells.directions(), rows)
            largest[highest != self.directions(measure, rows)] = 0.0  # the cuts disagree
        return largest

    def spread(self) -> Spread:
        places = joined([self._levels[n].places(slice(None)).places for n in self._lengths])
        rows = np.arange(len(self.counts)).repeat(self.counts)
        return spread_of(self._contents, rows, self._contents.documents.of_tokens(places))


def _of_each(value: Callable[[Cells], Floats], cuts: list[Cells]) -> Floats:
    """A value for each cut and phrase, from one call."""
    return value(Cells(*map(np.concatenate, zip(*cuts)))).reshape(len(cuts), -1)
