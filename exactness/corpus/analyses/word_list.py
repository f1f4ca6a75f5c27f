"""The commonest words or phrases of a corpus."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..documents import Countable, checked_lengths, table_of
from ..finding.features import WordSequence
from ..reading.frequencies import Frequencies
from ..reading.stop_words import StopWords
from ..results.ranking import Ranking
from ..scoring.dispersion import deviations_of_proportions
from ..scoring.options import Options, Request
from ..scoring.order import best_first, within_reach
from ..scoring.pipeline import RankedRows, filtered_rows
from ..scoring.tables import Figures
from ..scoring.words import words_of_features


def word_list(
    corpus: Countable,
    *,
    min_length: int = 1,
    max_length: int = 1,
    min_count: int = 1,
    min_documents: int | None = None,
    top: int | None = None,
    stop_words: StopWords | None = None,
    predicate: Callable[..., object] | None = None,
) -> Ranking:
    """List words or n-grams from the commonest down.

    Parameters
    ----------
    corpus
        A `Corpus`, what a reader returns, token lists with one for each document,
        `DocumentCounts`, or a mapping from word to count.
    min_length, max_length
        List the n-grams of so many words, up to 20. None runs across punctuation.
    min_count, min_documents
        Leave out those that are rarer, or that occur in fewer documents.
    top
        Keep only this many rows.
    stop_words, predicate
        As in the `Options`.

    Returns
    -------
    Ranking
        Its rows have no score or table. The columns are:

        - ``word``, or else ``phrase`` and ``length``.
        - ``count``, and ``per_million``, which is the count for each million words of the corpus.
        - ``documents``, how many documents have it, if there are two or more.
        - ``dp``, with those: Gries's dispersion, from 0 for an even spread to nearly 1 for a word
          that keeps to one short document.

    Examples
    --------
    >>> print(word_list([["tea", "for", "two"], ["tea"]], top=2))
    word  count  per_million  documents    dp
    tea       2    500000.00          2  0.25
    for       1    250000.00          1  0.25
    """
    options = Options(min_documents=min_documents, stop_words=stop_words, predicate=predicate)
    request = Request.checked("frequency", min_count, top, options)
    lengths = checked_lengths(min_length, max_length)
    rarest = max(request.min_count, request.min_documents, 1)
    table = table_of([corpus], lengths[-1], rarest)[0]
    size = (corpus.size if isinstance(corpus, Frequencies) else None) or int(table.lengths.sum())
    has_documents = np.count_nonzero(table.lengths) > 1
    documents = np.bincount(table.entries.words, minlength=table.width) if has_documents else None
    counts = np.where(table.feature_lengths >= lengths[0], table.totals, -1)
    words = words_of_features(table)
    rows = filtered_rows(words, counts, documents, request)
    rows = rows[within_reach(counts[rows].astype(np.float64), request.top)]
    rows = rows[best_first([], counts[rows], words[rows])[: request.top]]

    figures: Figures = {"length": table.feature_lengths[rows]} if lengths[-1] > 1 else {}
    figures |= {"count": counts[rows], "per_million": 1e6 * counts[rows] / (size or 1)}
    if documents is not None:
        shares = table.lengths / table.lengths.sum()
        dispersions = deviations_of_proportions(table.entries, shares, table.width)
        figures |= {"documents": documents[rows], "dp": dispersions[rows]}
    return Ranking(RankedRows(words[rows], None, figures, WordSequence(table.layer), "count"))
