"""A word's collocates under each grammatical relation."""

from __future__ import annotations

import numpy as np
from typing_extensions import Unpack

from ...arrays.arithmetic import Floats
from ...arrays.ranks.totals import Entries
from ...core.measure import BY_NAME, Definition, Measure
from ..counting.tally import tallied
from ..counting.words import entries_at
from ..finding.features import RelatedToNode
from ..finding.neighbours import leading_out
from ..finding.nodes import Node, label_of, occurrences
from ..finding.relations import Relation, counts_in_any_relation, pairs_under, sketch_pairs
from ..reading.objects import Sentences, contents_of
from ..results.ranking import Ranking
from ..scoring.dispersion import shares_of_documents
from ..scoring.options import Options, Request
from ..scoring.pipeline import ranked
from ..scoring.tables import Cells, Figures, Tables
from ..scoring.words import RowWords
from ..store.contents import Contents
from ..store.ragged import Counts, Positions, Rows, packed, unpacked

# Words under these relations show the grammar of a sentence, and not the habits of the node.
_GRAMMAR = frozenset({"aux", "auxpass", "cc", "cop", "dep", "det", "mark"})


def word_sketch(
    corpus: Sentences,
    node: Node,
    *,
    measure: Measure = "fisher",
    min_count: int = 2,
    top: int | None = 5,
    **options: Unpack[Options],
) -> Ranking:
    """List the `top` collocates of a word under each grammatical relation of a parsed corpus.

    A relation includes its subtypes, so ``nsubj`` covers ``nsubj:pass``. A preposition makes a
    relation of its own: *take into account* is *account* under ``obl:into``.

    A pair that is rarer than chance predicts is left out, unless `alternative` asks for repulsion.
    So are punctuation and the node's auxiliaries, determiners and conjunctions, which `collocates`
    gives for a relation such as ``"det"``.

    Parameters
    ----------
    corpus
        A parsed corpus, from `read_conllu` or from spaCy. Count it by its layer ``"lemma"``.
    node
        Any node. A query chooses the part of speech, as in ``'[lemma="take" & tag="VERB"]'``.
    measure, min_count, options
        As in `collocates`. The `Options` are ``stop_words``, ``min_documents``, ``predicate``,
        ``second``, ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    Ranking
        The relations come in the order of their best rows. The columns are those of `collocates`,
        and these two:

        ``relation``
            ``"obj"`` if the collocate is the node's object, and ``"obj_of"`` if the node is the
            collocate's. A row's table is over all the pairs in its relation.
        ``log_dice``
            Sketch Engine's score, 14 + log2(2 count / (a + b)). Here a counts the node's pairs in
            this relation, and b counts the collocate's pairs in all relations.

    Examples
    --------
    >>> from io import StringIO
    >>> from exactness.corpus import read_conllu
    >>> rows = ["1 Take take VERB _ _ 0 root _ _", "2 into into ADP _ _ 3 case _ _",
    ...         "3 account account NOUN _ _ 1 obl _ _", "", ""]
    >>> treebank = read_conllu(StringIO("\\n".join(rows).replace(" ", "\\t") * 2))
    >>> [(row.relation, row.words[1], row.count) for row in word_sketch(treebank, "take")]
    [('obl:into', 'account', 2)]
    """
    request, contents = Request.checked(measure, min_count, top, options), contents_of(corpus)
    request = request_for_node(request, node, contents)
    if request.extra is None:
        effects = (name for name in ("pmi", "log_dice") if name != request.measure.name)
        request = request._replace(extra=[(name, BY_NAME[name]) for name in effects])
    ranking = Ranking(ranked(RelationTables(contents, node, None), request._replace(top=None)))
    is_shown = ranking.figures["count"] >= ranking.figures["expected"]
    is_shown |= request.alternative not in (None, "greater")
    groups: dict[str, list[int]] = {}
    for row in np.flatnonzero(is_shown).tolist():
        if (relation := ranking.figures["relation"][row]) not in _GRAMMAR:
            groups.setdefault(relation, []).append(row)
    return ranking.take(
        np.array([row for x in groups.values() for row in x[: request.top]], np.intp)
    )


def request_for_node(request: Request, node: Node, contents: Contents) -> Request:
    """Settle what `first` and `second` ask for, in a ranking whose first word is its node."""
    first, vocabulary = request.fixed.get(0, node), contents.vocabulary
    if label_of(first, vocabulary) != label_of(node, vocabulary):
        raise ValueError("a row's first word is its node; choose the collocate with second=")
    second = {place: word for place, word in request.fixed.items() if place}
    return request._replace(fixed=second).resolved_in(contents)


class NodeTables(Tables):
    """Tables of a node's collocates, which know on which side of it each one stands."""

    #: For each row, how often the collocate comes before the node.
    left: Counts

    def count_documents(self, contents: Contents, rows: Rows, places: Positions) -> None:
        """Count each row in each document, given the row and the place of each occurrence."""
        self.size = len(contents.ids)
        if contents.has_documents:
            entries = entries_at(contents.documents.of_tokens(places), rows)
            self.documents = np.bincount(entries.words, minlength=len(self.counts))
            self._spread = entries, shares_of_documents(contents)

    def count_columns(self, rows: Rows) -> Figures:
        counts, left = self.counts[rows], self.left[rows]
        return {"count": counts, "left": left, "right": counts - left} | super().count_columns(rows)

    def spread(self) -> tuple[Entries, Floats]:
        return self._spread


class RelationTables(NodeTables):
    """A table for each relation and collocate, over all the pairs in that relation.

    With no `relation`, the relations are all those of a word sketch.
    """

    def __init__(self, contents: Contents, node: Node, relation: Relation | None) -> None:
        vocabulary, ids = contents.vocabulary, contents.ids
        related = sketch_pairs(contents) if relation is None else pairs_under(contents, relation)
        own, other, kinds, self._names = related
        is_node = leading_out(occurrences(contents, node), related)
        pairs = packed(kinds, ids[other])
        everywhere = tallied(pairs)
        keys, rows = np.unique(pairs[is_node], return_inverse=True)
        self._kinds, collocates = unpacked(keys)
        self.counts = np.bincount(rows, minlength=len(keys))
        self.left = np.bincount(rows[(other < own)[is_node]], minlength=len(keys))
        self._row_totals, self._totals = np.bincount(kinds[is_node]), np.bincount(kinds)
        self._column_totals = everywhere.counts[everywhere.keys.searchsorted(keys)]
        self._in_any_relation = counts_in_any_relation(contents)[collocates]
        self.family, self.largest_total = len(everywhere.keys), int(self._totals.max(initial=0))
        label = label_of(node, vocabulary)
        self.words = RowWords(vocabulary, (collocates,), ("node", "collocate"), (label,))
        self.feature = RelatedToNode(contents.counted_by, node, is_sketch=relation is None)
        self.count_documents(contents, rows, own[is_node])

    def cells(self, rows: Rows, measure: Definition) -> Cells:
        kinds, columns = self._kinds[rows], self._column_totals[rows]
        return Cells.from_marginals(
            self.counts[rows], self._row_totals[kinds], columns, self._totals[kinds]
        )

    def count_columns(self, rows: Rows) -> Figures:
        relations = np.array(self._names, object)[self._kinds[rows]]
        return {"relation": relations} | super().count_columns(rows)

    def column(self, measure: Definition, rows: Rows, cells: Cells) -> Floats:
        if measure.is_overlap:
            # Sketch Engine counts the collocate over all relations, and not just in this one.
            elsewhere = np.maximum(self._in_any_relation[rows] - cells.n11, cells.n21)
            cells = cells._replace(n21=elsewhere)
        return cells.scores(measure)
