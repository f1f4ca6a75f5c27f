"""Which words occur near a node."""

from __future__ import annotations

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...arrays.runs import numbered
from ...core.measure import Definition, Measure
from ..finding.features import NearNode
from ..finding.neighbours import checked_window, surroundings
from ..finding.nodes import Node, label_of, occurrences
from ..finding.relations import Relation
from ..reading.objects import Sentences, source_of
from ..results.ranking import Ranking
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells
from ..scoring.words import RowWords
from ..store.contents import Contents
from ..store.ragged import Rows
from .sketch import NodeTables, RelationTables, request_for_node


def collocates(
    corpus: Sentences,
    node: Node,
    left: int | None = None,
    right: int | None = None,
    *,
    relation: Relation | None = None,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank the words that occur up to `left` tokens before `node` or `right` tokens after it.

    Windows stop at sentence ends, and overlapping ones merge, so no token counts twice. The
    node's own tokens are left out. A row's table is::

        [[the word inside the windows, other tokens inside],
         [the word outside,            other tokens outside]]

    The overlap measures, such as ``"log_dice"``, use the frequencies of the node and of the word.

    Parameters
    ----------
    corpus
        A `Corpus`, what `read_texts` returns, or any sentences.
    node
        A word, a phrase, a pattern or a query, as in `concordance`.
    left, right
        The size of the window on each side, in tokens. The default is 4.
    relation
        In a parsed corpus, a relation to use in place of the window. With ``"obj"`` the collocates
        are the node's objects, and with ``"obj_of"`` the words whose object it is. ``"obl:into"``
        asks for a preposition. Tables and ``"log_dice"`` are then as in `word_sketch`.
    measure, min_count, top, options
        As in `collocations`. The `Options` are ``stop_words``, ``min_documents``, ``predicate``,
        ``second``, ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    Ranking
        A row for each ``collocate`` of the ``node``, the strongest first. It has the ``count``,
        how often the collocate stands to the ``left`` and to the ``right`` of the nearest node,
        the number of ``documents``, the ``expected`` count, the ``score``, the ``pvalue`` and
        the ``pmi``.

    Examples
    --------
    >>> collocates([["oil", "and", "oil", "wells", "and", "more"]], "oil", 1, 1)[0].table
    Table([[1, 1], [0, 2]])
    """
    request = Request.checked(measure, min_count, top, options)
    left, right = checked_window(left, right, relation)
    contents = Contents.of(source_of(corpus))
    request = request_for_node(request, node, contents)
    if relation is not None:
        return Ranking(ranked(RelationTables(contents, node, relation), request))
    return Ranking(ranked(_CollocateTables(contents, node, left, right), request))


class _CollocateTables(NodeTables):
    def __init__(self, contents: Contents, node: Node, left: int, right: int) -> None:
        nodes = occurrences(contents, node)
        around = surroundings(contents, nodes, left, right)
        places = np.append(around.left, around.right)
        ids, self._rows = numbered(contents.ids[places].astype(np.intp))
        self.counts, self._node_count = np.bincount(self._rows), len(nodes.starts)
        self.left = np.bincount(self._rows[: len(around.left)], minlength=len(ids))
        elsewhere = contents.counts.copy()
        np.subtract.at(elsewhere, contents.ids[around.own], 1)
        self._frequencies, self.family = elsewhere[ids], int(np.count_nonzero(elsewhere))
        self.largest_total = len(contents.ids) - len(around.own)
        label = label_of(node, contents.vocabulary)
        self.words = RowWords(contents.vocabulary, (ids,), ("node", "collocate"), (label,))
        self.feature = NearNode(contents.counted_by, (node,), left, right)
        self.count_documents(contents, self._rows, places)

    def cells(self, rows: Rows, measure: Definition) -> Cells:
        counts, frequencies = self.counts[rows], self._frequencies[rows]
        return Cells.from_marginals(counts, len(self._rows), frequencies, self.largest_total)

    def column(self, measure: Definition, rows: Rows, cells: Cells) -> Floats:
        if measure.is_overlap:
            # These formulas use only n11 and the two margins, so n12 may be negative.
            cells = cells._replace(n12=self._node_count - cells.n11)
        return cells.scores(measure)
