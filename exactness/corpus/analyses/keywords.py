"""Which words mark one corpus out from another."""

from __future__ import annotations

from collections.abc import Mapping
from math import log
from typing import Any, Literal, get_args

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...core.checks import check_option, count_of
from ...core.measure import Definition, Measure
from ..counting.words import CountedWords, counted_words
from ..finding.features import WordSequence
from ..reading.frequencies import Frequencies
from ..reading.objects import Readable, Sentences, check_total
from ..results.ranking import KeywordRanking
from ..scoring.documents import DocumentTest, Side
from ..scoring.options import Options, Request, Tail
from ..scoring.pipeline import NO_DOCUMENTS, family_of, ranked, tail_of
from ..scoring.tables import Cells, Figures, Spread, Tables
from ..scoring.words import RowWords
from ..store.contents import Contents
from ..store.ragged import Ints

Unit = Literal["documents", "tokens"]
_USUAL_ALPHA = 0.05
# Any text with so many different words has some that occur once.
_SURE_TO_HAVE_A_HAPAX = 1000


def keywords(
    target: Sentences | Mapping[Any, int],
    reference: Sentences | Mapping[Any, int],
    *,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    unit: Unit | None = None,
    sizes: tuple[int | None, int | None] | None = None,
    **options: Unpack[Options],
) -> KeywordRanking:
    """Rank the words of either corpus, from most overused in `target` to most underused.

    A row's `words` are (word,), and its table is that of `Table.from_corpora`. Here ``"fisher"``
    is two-sided, and negative for underuse. `min_count` and ``min_documents`` apply to both corpora
    together.

    Parameters
    ----------
    target, reference
        Each is a `Corpus`, any sentences, `DocumentCounts`, or a mapping from word to count.
    unit
        Words come in bursts, so a test on tokens finds keywords between any two sets of documents.
        Where both corpora have two documents or more, a word must therefore pass as
        ``"documents"`` too, and its p-value is the larger one. ``"tokens"`` gives the test on
        tokens alone. The result's `unit` says which was used.
    sizes
        The true totals of the two corpora, where their counts list only some of the words.
    options
        As in `collocations`, the `Options`: ``stop_words``, ``min_documents``, ``predicate``,
        ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Examples
    --------
    >>> ranking = keywords({"oil": 9, "the": 20}, {"the": 60, "tea": 30})
    >>> [(row.words, round(row.score, 1)) for row in ranking]
    [(('oil',), 6.0), (('the',), 0.0), (('tea',), -4.0)]
    """
    request = keyword_request(Request(measure, min_count, top, options), unit)
    if sizes is not None and (isinstance(sizes, str) or len(sizes) != 2):
        raise ValueError(
            f"sizes are the totals of the two corpora, such as (1035, 1919): {sizes!r}"
        )
    layer = _common_layer(target, reference)
    corpora = [
        Compared(
            name, counted_words(given), size, given if isinstance(given, Frequencies) else None
        )
        for name, given, size in zip(
            ("target", "reference"), (target, reference), sizes or (None, None)
        )
    ]
    tables = KeywordTables(*corpora, unit=unit)
    tables.feature = WordSequence(layer)
    return keyword_ranking(tables, request)


def _common_layer(*corpora: object) -> str | None:
    """The layer that the corpora are counted by. Two annotated ones must agree."""
    sources = [corpus.source() for corpus in corpora if isinstance(corpus, Readable)]
    layers = [x.counted_by for x in sources if isinstance(x, Contents) and len(x.layers) > 1]
    if len(set(layers)) > 1:
        raise ValueError(f"the target is counted by {layers[0]}, but the reference by {layers[1]}")
    return layers[0] if layers else None


def keyword_request(request: Request, unit: Unit | None) -> Request:
    if request.fixed:
        raise ValueError("first and second choose pairs, but these rows are single words")
    if unit is not None:
        check_option("unit", unit, get_args(Unit))
    return request


class Compared:
    """One of the two corpora."""

    def __init__(
        self,
        name: str,
        counted: CountedWords,
        size: int | None = None,
        from_list: Frequencies | None = None,
    ) -> None:
        self.name, self.counted = name, counted
        self.listed = int(counted.counts.sum())
        size = size if size is not None or not from_list else from_list.size
        self.size = self.listed if size is None else count_of(size, f"the {name}'s size")
        check_total(self.size)
        if not self.size:
            raise ValueError(f"the {name} corpus has no words")
        if self.size < self.listed:
            raise ValueError(
                f"the {name}'s size is {self.size:,}, but its counts add up to {self.listed:,}"
            )
        #: A frequency list that was cut short hides words that are up to this frequent.
        self.ceiling = 0
        if from_list and self.listed:
            rarest = int(counted.counts.min())
            if size is not None:
                self.ceiling = min(rarest, self.size - self.listed)
            elif rarest > 1 and len(counted) >= _SURE_TO_HAVE_A_HAPAX:
                self.ceiling = rarest

    @property
    def has_documents(self) -> bool:
        return len(self.counted.lengths) > 1


class KeywordTables(Tables):
    effect, two_sided = "log_ratio", True

    def __init__(self, target: Compared, reference: Compared, *, unit: Unit | None) -> None:
        self.corpora = corpora = target, reference
        self.largest_total = target.size + reference.size
        words, theirs = target.counted.vocabulary.joined_with(reference.counted.vocabulary)
        numbers = np.arange(len(target.counted.vocabulary)), theirs
        self._sides = [Side(x.counted, rows) for x, rows in zip(corpora, numbers)]
        self._counts, self._documents = np.zeros((2, 2, len(words)), np.int64)
        for i, (counted, rows) in enumerate(self._sides):
            self._counts[i, rows] = counted.totals
            self._documents[i, rows] = np.bincount(counted.ids, minlength=len(rows))
        self._both = self._counts.sum(0)
        self.family = int(np.count_nonzero(self._both))
        self.unlisted = self._raise_to_ceilings()
        self.counts = self._counts[0]
        self.documents = self._documents[0] if target.has_documents else None
        self.words = RowWords(words, (np.arange(len(words)),), ("word",))

        possible = all(x.has_documents and x.size == x.listed for x in corpora)
        if unit == "documents" and not possible:
            raise ValueError(
                f'unit="documents" takes no sizes, and in each corpus it {NO_DOCUMENTS}'
            )
        self.by_documents = None
        if possible and unit != "tokens":
            self.by_documents = DocumentTest(self._sides[0], self._sides[1], self._both)

    def _raise_to_ceilings(self) -> list[int]:
        """Give the words that a list hides the most that they can have, and count them.

        One that the other corpus does not overuse even so cannot be judged, and is left out.
        """
        hidden = [(self._both > 0) & (corpus.ceiling > 0) for corpus in self.corpora]
        for i, (own, other) in enumerate([self.corpora, self.corpora[::-1]]):
            hidden[i][self._sides[i].rows] = False  # a word that is listed with 0 is known
            self._counts[i, hidden[i]] = own.ceiling
            self._both[hidden[i] & (self._counts[1 - i] / other.size <= own.ceiling / own.size)] = 0
        return [int(np.count_nonzero(x)) for x in hidden]

    def cells(self, rows: Ints, measure: Definition) -> Cells:
        (here, there), (target, reference) = self._counts[:, rows], self.corpora
        return Cells(here, target.size - here, there, reference.size - there)

    def frequencies(self) -> tuple[Ints, Ints | None]:
        known = [x for x, corpus in zip(self._documents, self.corpora) if corpus.has_documents]
        # A word that occurs nowhere, or cannot be judged, is below even a minimum of 0.
        return np.where(self._both > 0, self._both, -1), np.sum(known, 0) if known else None

    def count_columns(self, rows: Ints) -> Figures:
        columns = dict(zip(("count", "reference_count"), self._counts[:, rows]))
        named = zip(("documents", "reference_documents"), self._documents[:, rows], self.corpora)
        return columns | {name: x for name, x, corpus in named if corpus.has_documents}

    def rates(self, name: str, cells: Cells) -> Figures:
        target, reference = self.corpora
        here, there = 1e6 * cells.n11 / target.size, 1e6 * cells.n21 / reference.size
        return {name: here, f"reference_{name}": there}

    def spread(self) -> Spread:
        counted, rows = self._sides[0]
        documents = np.arange(len(counted.lengths)).repeat(np.diff(counted.bounds))
        return Spread(rows[counted.ids], documents, counted.counts, counted.lengths)

    def log_pvalues(self, measure: Definition, rows: Ints, tail: Tail) -> Floats:
        by_tokens = super().log_pvalues(measure, rows, tail)
        if not self.by_documents:
            return by_tokens
        directions = self.directions(measure, rows)
        return np.maximum(by_tokens, self.by_documents.log_pvalues(rows, directions, tail))

    def tie_breakers(self, measure: Definition, rows: Ints, tail: Tail) -> Floats | None:
        if not self.by_documents or not measure.scores_by_pvalue:
            return None
        return self.scores_from(super().log_pvalues(measure, rows, tail), measure, rows, tail)


def keyword_ranking(tables: KeywordTables, request: Request) -> KeywordRanking:
    ranking = KeywordRanking(ranked(tables, request))
    ranking.unit = "documents" if tables.by_documents else "tokens"
    notes = [
        f"The {corpus.name}'s list is cut short. The {words:,} words that it lacks count as "
        f"{corpus.ceiling:,}, the most that they can have, and are left out unless the other "
        "corpus overuses them even so."
        for corpus, words in zip(tables.corpora, tables.unlisted)
        if words
    ]
    if tables.by_documents and request.tested_by and not _can_pass(tables, request, ranking):
        counts = " and ".join(str(len(x.counted.lengths)) for x in tables.corpora)
        notes.append(
            f"With {counts} documents, there are too few for any word to pass a test on documents. "
            'unit="tokens" (--unit tokens) tests the tokens alone, which describes these texts but '
            "not the kinds of text that they stand for."
        )
    ranking.notes = tuple(notes)
    return ranking


def _can_pass(tables: KeywordTables, request: Request, ranking: KeywordRanking) -> bool:
    assert tables.by_documents
    level = log(request.alpha or _USUAL_ALPHA)
    smallest = tables.by_documents.smallest_log_pvalue(tail_of(tables, request))
    if not request.correction:
        return smallest <= level
    # Many rows together can pass a false discovery rate that one alone could not.
    passed = (ranking.figures["log_adjusted_pvalue"] <= level).any()
    return bool(passed) or smallest + log(family_of(tables, request)) <= level
