"""How the collocates of two nodes differ."""

from __future__ import annotations

import numpy as np
from typing_extensions import Unpack

from ...core.measure import Measure
from ..counting.words import words_at
from ..finding.features import NearNode
from ..finding.neighbours import checked_window, collocate_places
from ..finding.nodes import Node, label_of
from ..reading.objects import Sentences, source_of
from ..results.ranking import KeywordRanking
from ..scoring.options import Options, Request
from ..store.contents import Contents
from .keywords import Compared, KeywordTables, Unit, keyword_ranking, keyword_request


def contrast(
    sentences: Sentences,
    node: Node,
    other: Node,
    left: int = 4,
    right: int = 4,
    *,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    unit: Unit | None = None,
    **options: Unpack[Options],
) -> KeywordRanking:
    """Rank words from those that most prefer `node` to those that most prefer `other`.

    This is `keywords` with the windows of `node` as the target and those of `other` as the
    reference. A token that is in the windows of both, or is a part of either node, is left out.
    Nodes and windows are as in `collocates`, and the `Options` are ``stop_words``,
    ``min_documents``, ``predicate``, ``extra``, ``alternative``, ``correction``, ``family`` and
    ``alpha``.

    >>> text = [["strong", "tea"], ["powerful", "car"]] * 5
    >>> [(row.words, round(row.score, 1)) for row in contrast(text, "strong", "powerful")]
    [(('tea',), 2.1), (('car',), -2.1)]
    """
    request = keyword_request(Request(measure, min_count, top, options), unit)
    left, right = checked_window(left, right)
    contents = Contents.of(source_of(sentences))
    around = [collocate_places(contents, x, left, right) for x in (node, other)]
    corpora = []
    for own, theirs, which in zip(around, around[::-1], (node, other)):
        places = np.append(own.left, own.right)
        places = places[~np.isin(places, np.concatenate(theirs))]
        if not len(places):
            raise ValueError(f"{label_of(which)!r} has no collocates of its own")
        documents = contents.documents.of_tokens(places)
        corpora.append(Compared("", words_at(contents.vocabulary, contents.ids[places], documents)))
    tables = KeywordTables(*corpora, unit=unit)
    tables.feature = NearNode(contents.counted_by, (node, other), left, right)
    return keyword_ranking(tables, request)
