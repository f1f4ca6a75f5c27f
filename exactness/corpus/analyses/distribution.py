"""How often a node occurs in each year, genre or other group of documents."""

from __future__ import annotations

import numpy as np

from ..finding.features import NodeInGroup, values_of
from ..finding.nodes import Node, label_of, occurrences
from ..reading.objects import Sentences, contents_of
from ..results.count_pictures import Pieces
from ..results.counts import Distribution, as_column, column_name
from ..store.metadata import grouped
from ..store.ragged import sums_by


def distribution(corpus: Sentences, node: Node, by: str = "document") -> Distribution:
    """Count a node for each value of a field, including the values where it is absent.

    Parameters
    ----------
    corpus
        A `Corpus`, or what a reader such as `read_table` returns.
    node
        A word, a phrase, a pattern or a query, as in `concordance`.
    by
        A field of the documents' metadata, such as ``"year"``. Values that differ only in case or
        in stray space are one value. Documents that have no value are left out, and a note says
        so. The default gives a row for each document. Those that share a name are numbered, as in
        ``minutes (1)`` and ``minutes (2)``.

    Returns
    -------
    Distribution
        A row for each value, in natural order: numbers by size, and text alphabetically. Give a
        row to `concordance` for the lines behind it. The first column has the value, under the
        name of the field. The others are:

        ``count``
            How often the node occurs in the documents with that value.
        ``words``
            How many tokens those documents have.
        ``documents``
            How many of them have the node.
        ``per_million``
            The count for each million words, or NaN if there are no words.
        ``all_documents``
            How many documents have the value.

    Examples
    --------
    >>> from exactness.corpus import Corpus
    >>> texts = ["Tea, more tea!", "Some ale", "Tea or ale, then", "No more ale"]
    >>> corpus = Corpus.from_texts(texts, {"year": [1900, 1900, 2000, 1950]})
    >>> print(distribution(corpus, "tea", by="year"))
    year  count  words  documents  per_million  all_documents
    1900      2      5          1    400000.00              2
    1950      0      3          0         0.00              1
    2000      1      4          1    250000.00              1
    """
    if not isinstance(by, str):
        raise TypeError(f"by must be the name of one field, such as 'year', not {by!r:.60}")
    contents = contents_of(corpus)
    labels, groups = grouped(values_of(contents, by), by)
    if not labels:
        raise ValueError(f"no document has a value for {by!r}")
    hits = contents.documents.of_tokens(occurrences(contents, node).starts)
    has_value, size = groups >= 0, len(labels)
    counted = hits[has_value[hits]]
    pieces = Pieces.of(groups[counted], counted)
    counts = np.bincount(groups[counted], minlength=size)
    words = sums_by(groups[has_value], np.diff(contents.documents.starts)[has_value], size)
    figures = {
        "count": counts,
        "words": words,
        "documents": np.bincount(pieces.rows, minlength=size),
        "per_million": 1e6 * counts / np.where(words, words, np.nan),
        "all_documents": np.bincount(groups[has_value], minlength=size),
    }
    column = column_name(by, [*figures, "node"])
    feature = NodeInGroup(contents.counted_by, node, by, column)
    rows = Distribution(
        str(label_of(node)), {column: as_column(labels), **figures}, pieces, feature
    )
    if not has_value.all():
        rows.notes = (
            f"Documents with no {by} are left out: {np.count_nonzero(~has_value):,} of "
            f"{len(groups):,}, with {len(hits) - len(counted):,} of the {len(hits):,} occurrences.",
        )
    return rows
