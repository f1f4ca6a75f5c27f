"""Which pairs of words attract each other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ...core.checks import whole_number
from ...core.measure import Definition, Measure
from ..counting.links import (
    CountedPairs,
    Links,
    counted_in_relation,
    counted_in_windows,
    relation_links,
    window_links,
)
from ..finding.features import Feature, RelatedPair, WindowPair
from ..finding.nodes import as_words
from ..finding.relations import Relation
from ..pairs import PairCounts, count_pairs
from ..reading.objects import Sentences, contents_of, counts_in, source_of
from ..results.ranking import Ranking
from ..scoring.dispersion import spread_of
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Spread, Tables
from ..scoring.words import RowWords
from ..store.batch import Source
from ..store.contents import Contents
from ..store.ragged import Ints, joined, packed, unpacked


def collocations(
    corpus: Sentences | Mapping[Any, int],
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    *,
    window: int | None = None,
    relation: Relation | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank ordered pairs of words by how strongly they attract each other.

    Parameters
    ----------
    corpus
        A `Corpus`, any sentences, `PairCounts`, or a mapping from pair to count.
    measure
        A name or function from `exactness.measures`, or your own function of a `Table`.
        With ``"fisher"`` the p-value is the right tail. With ``"g2"``, ``"x2"`` and ``"t"`` it is
        two-sided, and the score has the sign.
    min_count
        Leave out rarer pairs.
    top
        Keep only this many rows.
    window
        Count sentences as `count_pairs` does with this window; by default 1.
    relation
        In a parsed corpus, count (head, dependent) under this relation, such as ``"obj"``.
    options
        The `Options`: ``stop_words``, ``min_documents``, ``predicate``, ``first``, ``second``,
        ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    Ranking
        A row for each pair, best first. The columns are:

        - ``word1`` and ``word2``, or ``head`` and ``dependent`` under a relation.
        - ``count``, and ``documents``, how many documents have the pair, if there are several.
        - ``expected``: the count if the two words were independent.
        - ``score``: the measure, which by default is -log10 of the p-value.
        - ``pvalue``, if there is a test, and ``adjusted_pvalue`` with a correction.
        - ``pmi``, or the columns that ``extra`` names.

    See Also
    --------
    collocates : The words around one node.
    phrases : Sequences of any length.

    Examples
    --------
    >>> best = collocations([["strong", "tea"]] * 3 + [["weak", "ale"], ["old", "ale"]])[0]
    >>> best.words, best.table, round(best.pvalue, 3)
    (('strong', 'tea'), Table([[3, 0], [0, 2]]), 0.1)
    """
    request = Request(measure, min_count, top, options)
    if relation is None:
        return Ranking(ranked(PairTables(*window_pairs(corpus, window, request)), request))
    if window is not None:
        raise ValueError("a pair is either in a window or in a relation; give one of the two")
    contents, relation = contents_of(corpus), _reusable(relation)
    request.fixed = as_words(request.fixed, contents)
    links = partial(relation_links, contents, relation)
    feature = RelatedPair(contents.counted_by, relation)
    tables = PairTables(counted_in_relation(contents, relation), feature, (contents, links))
    tables.words = RowWords(contents.vocabulary, tables.words.ids, ("head", "dependent"))
    return Ranking(ranked(tables, request))


def _reusable(relation: Relation) -> Relation:
    return relation if isinstance(relation, str) else tuple(relation)


#: A corpus, and a way to go through its pairs again.
SecondPass = tuple[Contents, Callable[[], Iterable[Links]]]


def window_pairs(
    given: Sentences | Mapping[Any, int], window: int | None, request: Request
) -> tuple[CountedPairs, Feature, SecondPass | None]:
    """What `PairTables` takes. Counts that are given no window keep their own."""
    if window is None:
        window = given.window if isinstance(given, PairCounts) else 1
    window = whole_number(window, "window", 1)
    if counts_in(given) is not None:
        return count_pairs(given, window).arrays, WindowPair(None, window), None
    source = source_for(given, request)
    request.fixed = as_words(request.fixed, source)

    def links() -> Iterable[Links]:
        return window_links(source.batches(), window, source.may_have_documents)

    pairs = counted_in_windows(source, window, source.may_have_documents)
    feature = WindowPair(source.counted_by, window)
    return pairs, feature, (source, links) if isinstance(source, Contents) else None


def source_for(sentences: Sentences, request: Request) -> Source:
    """A stream stays one, unless dispersion is wanted, which takes a second pass."""
    source = source_of(sentences)
    return Contents.of(source) if request.wants_dispersion else source


class PairTables(Tables):
    """The margins are positional: the pairs with the first word first, and the second second."""

    def __init__(
        self, pairs: CountedPairs, feature: Feature, second_pass: SecondPass | None
    ) -> None:
        self.keys, self.counts, self.documents = pairs.counted
        self._margins, self._second_pass, self.feature = pairs.margins, second_pass, feature
        self.words = RowWords(pairs.vocabulary, unpacked(self.keys), ("word1", "word2"))
        self.largest_total = int(self._margins[0].sum())
        self.size = pairs.tokens or self.largest_total
        self.family = int(np.count_nonzero(self._margins[0])) * int(
            np.count_nonzero(self._margins[1])
        )

    def cells(self, rows: Ints, measure: Definition) -> Cells:
        row, column = (totals[ids[rows]] for totals, ids in zip(self._margins, self.words.ids))
        return Cells.from_marginals(self.counts[rows], row, column, self.largest_total)

    def spread(self) -> Spread:
        assert self._second_pass
        contents, links = self._second_pass
        rows, documents = [], []
        for first, second, in_documents in links():
            assert in_documents is not None
            rows.append(self.keys.searchsorted(packed(first, second)))
            documents.append(in_documents)
        return spread_of(contents, joined(rows), joined(documents))
