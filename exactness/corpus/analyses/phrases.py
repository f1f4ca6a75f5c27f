"""Phrases of any length, each as strong as its weakest link."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...core.checks import whole_number
from ...core.measure import Definition, Measure
from ..counting.ngrams import LONGEST_PHRASE, NGrams, Places
from ..finding.features import WordSequence
from ..finding.tags import TagPattern
from ..reading.objects import Sentences, source_of
from ..results.ranking import Ranking
from ..scoring.dispersion import spread_of
from ..scoring.options import Options, Request, Tail
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Figures, Spread, Tables, blockwise
from ..scoring.words import NO_WORD, PhraseWords
from ..store.batch import HYPHEN, SPACE
from ..store.contents import Contents
from ..store.ragged import Ints, Mask, joined, narrowed, offsets_of, sums_in_runs

# A phrase is a fragment if something longer holds this share of its occurrences.
_MOST = 0.75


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
    tags = None if pattern is None else TagPattern(pattern, contents)
    return Ranking(ranked(_PhraseTables(contents, lengths, request, fragments, tags), request))


class _PhraseTables(Tables):
    """The rows are the n-grams of each length in turn."""

    def __init__(
        self,
        contents: Contents,
        lengths: range,
        request: Request,
        fragments: bool,
        tags: TagPattern | None,
    ) -> None:
        self._contents, self._lengths, self._fragments = contents, lengths, fragments
        self._grams = NGrams(contents, lengths[-1], request.min_count)
        self._kept: list[Places] = []
        documents, admitted = [], []
        sizes = np.diff(contents.documents.starts)
        self._document_numbers = narrowed(np.arange(len(sizes)), len(sizes)).repeat(sizes)
        for length, found in self._grams:
            if length in lengths:
                admitted.append(self._admitted(found, length, tags))
                if contents.has_documents:
                    documents.append(self._documents_of(found))
                if request.wants_dispersion:
                    self._kept.append(found)
        levels = [self._grams.levels[length] for length in lengths]
        self._bounds = offsets_of(np.array([len(level.counts) for level in levels]))
        self._length_of = np.array(lengths, np.int8).repeat(np.diff(self._bounds))
        self._is_admitted = np.concatenate(admitted)
        self.counts = joined([level.counts for level in levels])
        self.documents = joined(documents) if documents else None
        starts = joined([level.examples for level in levels]).astype(np.intp)
        ids = tuple(
            np.where(
                i < self._length_of,
                contents.ids.take(starts + i, mode="clip").astype(np.int32),
                NO_WORD,
            )
            for i in range(lengths[-1])
        )
        self.words = PhraseWords(contents.vocabulary, ids, ("phrase",))
        self.largest_total, self.family = self._grams.totals[lengths[0]], self._family()
        self.feature = WordSequence(contents.counted_by)

    def _admitted(self, found: Places, length: int, tags: TagPattern | None) -> Mask:
        """Which n-grams match the pattern, and are not just a piece of a hyphenated word."""
        admitted, gaps = np.ones(len(found.counts), bool), self._contents.gaps
        if not self._fragments and gaps.min(initial=SPACE) == HYPHEN:
            places = found.places.astype(np.intp)
            cut = (gaps.take(places - 1) == HYPHEN) | (gaps[length - 1 :].take(places) == HYPHEN)
            admitted &= sums_in_runs(cut, found.counts) < _MOST * found.counts
        if tags:
            admitted &= (
                2 * sums_in_runs(tags.matches(found.places.astype(np.intp), length), found.counts)
                >= found.counts
            )
        return admitted

    def _documents_of(self, found: Places) -> Ints:
        documents = self._document_numbers.take(found.places)
        is_new = np.ones(len(documents), bool)
        is_new[1:] = documents[1:] != documents[:-1]
        is_new[offsets_of(found.counts)[:-1]] = True
        return sums_in_runs(is_new, found.counts)

    def _family(self) -> int:
        """Every left part with every right part, for each cut of each length.

        A phrase is a false discovery if some cut is due to chance, and it is found only if that
        cut passes. So it is enough to correct for all the cuts that could have been tested. There
        are no more distinct parts of k words than V**k, nor than there are n-grams.
        """
        words = self._grams.levels[1]
        family = 0
        for n in self._lengths:
            parts = [min(len(words.counts) ** k, self._grams.totals[n]) for k in range(n)]
            lefts = [0, int(np.count_nonzero(words.beginning[n])), *parts[2:]]
            rights = [0, int(np.count_nonzero(words.ending[n])), *parts[2:]]
            family += sum(lefts[k] * rights[n - k] for k in range(1, n))
        return family

    def frequencies(self) -> tuple[Ints, Ints | None]:
        return np.where(self._is_admitted, self.counts, -1), self.documents

    def count_columns(self, rows: Ints) -> Figures:
        return {"length": self._length_of[rows].astype(np.int64)} | super().count_columns(rows)

    def chosen(self, rows: Ints) -> Ints:
        if self._fragments:
            return rows
        passing = np.zeros(len(self.counts), np.int64)
        passing[rows] = self.counts[rows]
        # For each phrase, the count of the commonest passing one that contains it.
        held = np.zeros_like(passing)
        for i in range(len(self._lengths) - 1, 0, -1):
            level, (shorter, start, stop) = (
                self._grams.levels[self._lengths[i]],
                self._bounds[i - 1 : i + 2],
            )
            counts = np.maximum(passing[start:stop], held[start:stop])
            for parts in level.prefixes, level.suffixes:
                np.maximum.at(held, shorter + parts, counts)
        return rows[held[rows] < _MOST * self.counts[rows]]

    def _over_cuts(self, rows: Ints) -> list[tuple[Ints, list[Cells]]]:
        """For each length, where its phrases are among the rows, and the cells of each cut."""
        groups: list[tuple[Ints, list[Cells]]] = []
        for length, start in zip(self._lengths, self._bounds):
            if len(at := np.flatnonzero(self._length_of[rows] == length)):
                counts, total = self.counts[rows[at]], self._grams.totals[length]
                margins = self._grams.margins(length, rows[at] - start)
                groups.append((at, [Cells.from_marginals(counts, *x, total) for x in margins]))
        return groups

    def _lowest(self, value: Callable[[Cells], Floats], rows: Ints) -> Floats:
        def of_block(rows: Ints) -> Floats:
            lowest = np.empty(len(rows))
            for at, cuts in self._over_cuts(rows):
                lowest[at] = _of_each(value, cuts).min(0)
            return lowest

        return blockwise(of_block, rows)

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
        places = joined([found.places for found in self._kept])
        rows = np.arange(len(self.counts)).repeat(self.counts)
        return spread_of(self._contents, rows, self._contents.documents.of_tokens(places))


def _of_each(value: Callable[[Cells], Floats], cuts: list[Cells]) -> Floats:
    """A value for each cut and phrase, from one call."""
    return value(Cells(*map(np.concatenate, zip(*cuts)))).reshape(len(cuts), -1)
