"""How the collocates of two nodes differ."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from typing_extensions import Unpack

from ...arrays.runs import numbered
from ...core.measure import Measure
from ..comparing.plan import planned
from ..comparing.sides import Design, Sides
from ..counting.table import FeatureTable
from ..counting.words import entries_at, word_table
from ..finding.features import NearNode
from ..finding.neighbours import checked_window, collocate_places
from ..finding.nodes import Node, label_of
from ..finding.relations import Relation, relation_names
from ..reading.objects import Sentences, source_of
from ..results.ranking import KeywordRanking
from ..scoring.options import Options
from ..store.batch import Description
from ..store.contents import Contents
from ..store.ragged import Positions, joined, offsets_of
from .keywords import keyword_ranking, word_request


def contrast(
    corpus: Sentences,
    node: Node,
    other: Node,
    left: int | None = None,
    right: int | None = None,
    *,
    relation: Relation | None = None,
    unit: str | None = None,
    within: str | None = None,
    equal_lengths: bool = True,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> KeywordRanking:
    """Rank words from those that most prefer `node` to those that most prefer `other`.

    This is `keywords` with the collocates of `node` as the target and those of `other` as the
    reference. A token that is a collocate of both, or is a part of either node, is left out.
    The nodes, `left`, `right` and `relation` are as in `collocates`, and the rest as in `keywords`.
    The `Options` are ``stop_words``, ``min_documents``, ``predicate``, ``extra``, ``alternative``,
    ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    KeywordRanking
        It has the columns of `keywords`. ``count`` is how often a word is a collocate of `node`,
        and ``reference_count`` how often it is one of `other`.

    Examples
    --------
    >>> text = [["strong", "tea"], ["powerful", "car"]] * 5
    >>> [(row.words, round(row.score, 1)) for row in contrast(text, "strong", "powerful")]
    [(('tea',), 2.1), (('car',), -2.1)]
    """
    request = word_request(measure, min_count, top, options)
    design = Design.checked(unit, within, equal_lengths)
    checked_window(left, right, relation)
    relation = None if relation is None else relation_names(relation)
    contents, nodes = Contents.of(source_of(corpus)), (node, other)
    around = [collocate_places(contents, x, left, right, relation) for x in nodes]
    places = []
    for own, theirs, which in zip(around, around[::-1], nodes):
        both_sides = np.append(own.left, own.right)
        places.append(both_sides[~np.isin(both_sides, np.concatenate(theirs))])
        if not len(places[-1]):
            raise ValueError(f"{label_of(which)!r} has no collocates of its own")
    table, targets = _table(contents, places, rows_are_units=unit != "tokens")
    sides = Sides.of_two(table, targets, [f"\u201c{label_of(x)}\u201d" for x in nodes])
    feature = NearNode(contents.counted_by, nodes, left, right, relation)
    return keyword_ranking(planned(sides, design), request, feature)


def _table(
    contents: Contents, places: list[Positions], rows_are_units: bool
) -> tuple[FeatureTable, int]:
    """A row for the tokens of each side in each document, and how many rows the first side has."""
    whole = word_table(contents, rows_are_units)
    starts = offsets_of(whole.lengths)
    (own, own_rows), (theirs, their_rows) = (
        numbered(starts.searchsorted(side, "right") - 1) for side in places
    )
    documents, rows = np.append(own, theirs), np.append(own_rows, their_rows + len(own))
    numbers = documents.tolist()
    known = {"document": whole.names, **(whole.description.metadata or {})}
    metadata = {field: tuple(map(values.__getitem__, numbers)) for field, values in known.items()}
    table = replace(
        whole,
        entries=entries_at(rows, contents.ids[joined(places)]),
        lengths=np.bincount(rows),
        description=Description(None, metadata),
        # Two documents may well have the same few collocates without being copies.
        given_fingerprints=whole.fingerprints[documents],
    )
    return table, len(own)
