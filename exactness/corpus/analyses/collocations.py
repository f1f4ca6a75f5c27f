"""Which pairs of words attract each other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import prod
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...arrays.ranks.totals import Entries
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
from ..counting.words import entries_at
from ..finding.features import Feature, RelatedPair, WindowPair
from ..finding.relations import Relation
from ..pairs import PairCounts, count_pairs
from ..reading.objects import Sentences, contents_of, counts_in, source_of
from ..results.ranking import Ranking
from ..scoring.dispersion import shares_of_documents
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Tables
from ..scoring.words import RowWords
from ..store.batch import Source
from ..store.contents import Contents
from ..store.ragged import Rows, joined, packed, unpacked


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
    request = Request.checked(measure, min_count, top, options)
    if relation is None:
        pairs, request = window_pairs(corpus, window, request)
        return Ranking(ranked(PairTables(*pairs), request))
    if window is not None:
        raise ValueError("a pair is either in a window or in a relation; give one of the two")
    contents = contents_of(corpus)
    relation = relation if isinstance(relation, str) else tuple(relation)  # it is read twice
    request = request.resolved_in(contents)
    links = partial(relation_links, contents, relation)
    feature = RelatedPair(contents.counted_by, relation)
    counted = counted_in_relation(contents, relation)
    tables = PairTables(counted, feature, (contents, links), ("head", "dependent"))
    return Ranking(ranked(tables, request))


#: A corpus, and a way to go through its pairs again.
SecondPass = tuple[Contents, Callable[[], Iterable[Links]]]


def window_pairs(
    given: Sentences | Mapping[Any, int], window: int | None, request: Request
) -> tuple[tuple[CountedPairs, Feature, SecondPass | None], Request]:
    """Count the pairs, and return the arguments of `PairTables` with the resolved request.

    Counts that are given no window keep their own.
    """
    if window is None:
        window = given.window if isinstance(given, PairCounts) else 1
    window = whole_number(window, "window", 1)
    if counts_in(given) is not None:
        return (count_pairs(given, window).arrays, WindowPair(None, window), None), request
    source, request = source_for(given, request)

    def links() -> Iterable[Links]:
        return window_links(source.batches(), window, source.may_have_documents)

    pairs = counted_in_windows(source, window, source.may_have_documents)
    feature = WindowPair(source.counted_by, window)
    return (pairs, feature, (source, links) if isinstance(source, Contents) else None), request


def source_for(sentences: Sentences, request: Request) -> tuple[Source, Request]:
    """The source, and the request resolved in it. Dispersion needs it in memory, to read twice."""
    source = Contents.of(source_of(sentences)) if request.wants_dispersion else source_of(sentences)
    return source, request.resolved_in(source)


class PairTables(Tables):
    """A pair's margins count the pairs that begin with its first word, and end with its second."""

    def __init__(
        self,
        pairs: CountedPairs,
        feature: Feature,
        second_pass: SecondPass | None,
        names: tuple[str, str] = ("word1", "word2"),
    ) -> None:
        self.keys, self.counts, self.documents = pairs.counted
        self._margins, self._second_pass, self.feature = pairs.margins, second_pass, feature
        self.words = RowWords(pairs.vocabulary, unpacked(self.keys), names)
        self.largest_total = int(self._margins[0].sum())
        self.size = pairs.tokens or self.largest_total
        self.family = prod(int(np.count_nonzero(totals)) for totals in self._margins)

    def cells(self, rows: Rows, measure: Definition) -> Cells:
        row, column = (totals[ids[rows]] for totals, ids in zip(self._margins, self.words.ids))
        return Cells.from_marginals(self.counts[rows], row, column, self.largest_total)

    def spread(self) -> tuple[Entries, Floats]:
        assert self._second_pass
        contents, links = self._second_pass
        rows, documents = [], []
        for first, second, in_documents in links():
            assert in_documents is not None
            rows.append(self.keys.searchsorted(packed(first, second)))
            documents.append(in_documents)
        return entries_at(joined(documents), joined(rows)), shares_of_documents(contents)
