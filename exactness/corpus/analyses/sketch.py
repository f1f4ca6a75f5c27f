"""A word's collocates under each grammatical relation."""

from __future__ import annotations

import numpy as np
from typing_extensions import Unpack

from ...core.measure import Definition, Measure
from ..counting.tally import tallied
from ..finding.features import RelatedToNode
from ..finding.nodes import Node, absent, label_of, words_matching
from ..finding.relations import INVERSE, Relation, related_places
from ..reading.objects import Sentences, contents_of
from ..results.ranking import Ranking
from ..scoring.dispersion import spread_of
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Figures, Spread, Tables
from ..scoring.words import RowWords
from ..store.contents import Contents
from ..store.ragged import Ints, joined_columns, packed, unpacked


def word_sketch(
    corpus: Sentences,
    node: Node,
    *,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = 5,
    **options: Unpack[Options],
) -> Ranking:
    """The `top` collocates of a word under each relation of a parsed corpus, as one ranking.

    A row's `relation` is ``"obj"`` if the collocate is the node's object, and ``"obj_of"`` if the
    node is the collocate's. Its table is over all pairs in that relation. The relations come in
    the order of their best rows, and punctuation is left out. The other parameters are those of
    `collocates`, with its `Options`: ``stop_words``, ``min_documents``, ``predicate``,
    ``second``, ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.
    """
    request = node_request(node, Request(measure, min_count, top, options))
    top, request.top = request.top, None
    ranking = Ranking(ranked(RelationTables(contents_of(corpus), node, None), request))
    groups: dict[str, list[int]] = {}
    for row, relation in enumerate(ranking.columns()["relation"]):
        groups.setdefault(relation, []).append(row)
    return ranking.take(np.array([row for x in groups.values() for row in x[:top]], np.intp))


def node_request(node: Node, request: Request) -> Request:
    if label_of(request.fixed.pop(0, node)) != label_of(node):
        raise ValueError("a row's first word is its node; choose the collocate with second=")
    return request


class NodeTables(Tables):
    """Tables of a node's collocates, which know on which side of it each one stands."""

    #: For each row, how often the collocate comes before the node.
    left: Ints

    def count_documents(self, contents: Contents, rows: Ints, places: Ints) -> None:
        """From the row and the place of each occurrence."""
        if contents.has_documents:
            self._spread = spread_of(contents, rows, contents.documents.of_tokens(places))
            self.documents = np.bincount(self._spread.rows, minlength=len(self.counts))

    def count_columns(self, rows: Ints) -> Figures:
        counts, left = self.counts[rows], self.left[rows]
        return {"count": counts, "left": left, "right": counts - left} | super().count_columns(rows)

    def spread(self) -> Spread:
        return self._spread


class RelationTables(NodeTables):
    """A table for each relation, side and collocate, over all the pairs in that relation."""

    def __init__(self, contents: Contents, node: Node, relation: Relation | None) -> None:
        vocabulary, ids = contents.vocabulary, contents.ids
        if not len(words := words_matching(node, vocabulary)):
            raise absent(node, vocabulary)
        own, other, kinds, self._names = _both_ways(contents, relation)
        is_node = np.isin(ids[own], words)
        pairs = packed(kinds, ids[other])
        everywhere = tallied(pairs)
        keys, rows = np.unique(pairs[is_node], return_inverse=True)
        self._kinds, collocates = unpacked(keys)
        self.counts = np.bincount(rows, minlength=len(keys))
        self.left = np.bincount(rows[(other < own)[is_node]], minlength=len(keys))
        self._row_totals, self._totals = np.bincount(kinds[is_node]), np.bincount(kinds)
        self._column_totals = everywhere.counts[everywhere.keys.searchsorted(keys)]
        self.family, self.largest_total = len(everywhere.keys), int(self._totals.max(initial=0))
        self.words = RowWords(vocabulary, (collocates,), ("node", "collocate"), (label_of(node),))
        self.feature = RelatedToNode(contents.counted_by, node)
        self.count_documents(contents, rows, own[is_node])

    def cells(self, rows: Ints, measure: Definition) -> Cells:
        kinds, columns = self._kinds[rows], self._column_totals[rows]
        return Cells.from_marginals(
            self.counts[rows], self._row_totals[kinds], columns, self._totals[kinds]
        )

    def count_columns(self, rows: Ints) -> Figures:
        relations = np.array(self._names, object)[self._kinds[rows]]
        return {"relation": relations} | super().count_columns(rows)


def _both_ways(contents: Contents, wanted: Relation | None) -> tuple[Ints, Ints, Ints, list[str]]:
    """Each pair as the places of a word and of its collocate, and the number of its relation."""
    if wanted is None:
        related_places(contents, ())  # refuses a corpus that is not parsed
        assert contents.syntax
        known = sorted(str(x) for x in contents.syntax.relations.vocabulary if x != "punct")
        names = [name + ending for name in known for ending in ("", INVERSE)]
    else:
        names = [wanted] if isinstance(wanted, str) else sorted(set(wanted))
    pairs = [
        related_places(contents, name.removesuffix(INVERSE))[:: -1 if name.endswith(INVERSE) else 1]
        for name in names
    ]
    own, other = joined_columns(pairs, 2)
    kinds = np.arange(len(names)).repeat(np.array([len(x) for x, _ in pairs], np.intp))
    return own, other, kinds, names
