"""The three questions: which pairs, which neighbours of a word, and which words of a corpus."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.checks import whole_number
from ..core.measure import Measure, function_of
from .options import Options, Request, id_of
from .ordering import ranked
from .pairs import as_pair_counts
from .ranking import PAIR, Ranking
from .tables import KeywordTables, Tables
from .tally import Tally
from .vocabulary import Sentences, Vocabulary
from .words import around, word_counts

if TYPE_CHECKING:
    from typing_extensions import Unpack


def collocations(
    sentences_or_counts: Sentences | Mapping[Any, int],
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    *,
    window: int | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank ordered pairs of words by how strongly they attract each other.

    Parameters
    ----------
    sentences_or_counts
        Sentences, `PairCounts`, or a mapping from pair to count.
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
    options
        Filters, further columns and corrections: see `Options`.

    Examples
    --------
    >>> best = collocations([["strong", "tea"]] * 3 + [["weak", "ale"], ["old", "ale"]])[0]
    >>> best.words, best.table, round(best.pvalue, 3)
    (('strong', 'tea'), Table([[3, 0], [0, 2]]), 0.1)
    """
    request = Request(function_of(measure), min_count, top, options)
    tables = Tables.of_pairs(as_pair_counts(sentences_or_counts, window))
    return ranked(tables, request, measure, PAIR, "pmi")


def collocates(
    sentences: Sentences,
    node: Hashable,
    left: int = 4,
    right: int = 4,
    *,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank the words that occur up to `left` tokens before `node` or `right` tokens after it.

    Windows stop at sentence ends, and overlapping ones merge, so no token counts twice. The
    node's own tokens are left out. A row's `words` are (node, collocate), and its table is::

        [[the word inside the windows, other tokens inside],
         [the word outside,            other tokens outside]]

    The other parameters are those of `collocations`.

    >>> collocates([["oil", "and", "oil", "wells", "and", "more"]], "oil", 1, 1)[0].table
    Table([[1, 1], [0, 2]])
    """
    request = Request(function_of(measure), min_count, top, options)
    request.fixed.setdefault(0, node)
    left, right = whole_number(left, "left", 0), whole_number(right, "right", 0)
    if not left and not right:
        raise ValueError("left and right are both 0, so the windows are empty")
    vocabulary, everywhere, nearby = Vocabulary(), Tally(), Tally()
    for batch in vocabulary.batches(sentences):
        everywhere.add(batch.ids)
        if node in vocabulary.ids:
            nearby.add(around(batch, vocabulary.ids[node], left, right))
    words = vocabulary.words()
    node_id = id_of(node, words)
    anywhere, inside = everywhere.counted().dense(len(words)), nearby.counted().dense(len(words))
    anywhere[node_id] = inside[node_id] = 0
    tables = Tables.of_words(words, inside, anywhere - inside)
    tables = tables[tables.counts > 0]
    tables = replace(tables, ids=(np.full(len(tables), node_id), *tables.ids))
    return ranked(tables, request, measure, ("node", "collocate"), "pmi")


def keywords(
    target: Sentences | Mapping[Any, int],
    reference: Sentences | Mapping[Any, int],
    *,
    measure: Measure = "fisher",
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank the words of either corpus, from most overused in `target` to most underused.

    Each corpus is sentences, or a mapping from word to count. A row's `words` are (word,), and
    its table is that of `Table.from_corpora`. Here ``"fisher"`` is two-sided, and negative for
    underuse, and `min_count` applies to both corpora together. The other parameters are those of
    `collocations`.

    >>> ranking = keywords({"oil": 9, "the": 20}, {"the": 60, "tea": 30})
    >>> [(row.words, round(row.score, 1)) for row in ranking]
    [(('oil',), 6.0), (('the',), 0.0), (('tea',), -4.0)]
    """
    request = Request(function_of(measure), min_count, top, options)
    if request.fixed:
        raise ValueError("first and second choose pairs, but keywords ranks single words")
    vocabulary = Vocabulary()
    corpora = {"target": target, "reference": reference}
    counted = {name: word_counts(corpus, vocabulary) for name, corpus in corpora.items()}
    for name, (_, counts) in counted.items():
        if not counts.any():
            raise ValueError(f"the {name} corpus has no words")
    here, there = (x.dense(len(vocabulary.ids)) for x in counted.values())
    tables = KeywordTables.of_words(vocabulary.words(), here, there)
    return ranked(tables, request, measure, ("word",), "log_ratio")
