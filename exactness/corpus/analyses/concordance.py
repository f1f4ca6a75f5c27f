"""The lines of text behind a node, or behind a row of any ranking."""

from __future__ import annotations

from functools import partial
from random import Random
from typing import Literal, get_args

import numpy as np

from ...core.checks import check_option, whole_number
from ..counting.table import NO_WORD
from ..finding.matcher import Stretches
from ..finding.neighbours import checked_window, having_near
from ..finding.nodes import Node, label_of, occurrences
from ..reading.objects import Sentences, contents_of
from ..results.lines import Concordance
from ..results.ranking import Row
from ..scoring.words import RowWords
from ..store.contents import Contents
from ..store.ragged import Ints

Sort = Literal["left", "right", "node"]
WIDEST_CONTEXT = 1000
_WORDS_TO_SORT_BY = 4


def concordance(
    corpus: Sentences,
    node: Node | Row,
    *,
    near: Node | None = None,
    left: int = 4,
    right: int = 4,
    context: int = 7,
    sort: Sort | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Concordance:
    """Show each occurrence of a node in its context, in the text as it was written.

    Parameters
    ----------
    corpus
        A `Corpus`, what `read_texts` returns, or any sentences.
    node
        A word, a phrase such as ``"green tea"``, a pattern such as ``"strong*"``, a query such as
        ``'[tag="ADJ"] [lemma="tea"]'``, a compiled regular expression, or a set of any of these.
        :doc:`/queries` has the rules. A row of any result finds its own lines, which are the
        occurrences that it counts, except in `collocates`, `contrast` and `offsets`.
    near, left, right
        Keep the lines that have this node up to `left` tokens before or `right` tokens after.
    context
        How many tokens to show on each side, up to 1,000. It stops at the ends of the document.
    sort
        By the words to the ``"left"``, to the ``"right"``, or of the ``"node"``. The default is
        the order of the text.
    sample, seed
        Keep so many lines, chosen at random. The same seed gives the same lines.

    Returns
    -------
    Concordance
        A `Line` for each occurrence. Its columns are the name of the ``document``, the ``left``
        context, the ``node``, the ``right`` context, the ``position`` in the document in tokens,
        and each field of the documents' metadata. Its `~Concordance.forms` counts what matched.

    Examples
    --------
    >>> from exactness.corpus import Corpus
    >>> corpus = Corpus.from_texts(["I like (strong) tea.", "Stronger tea, please!", "Strong ale."])
    >>> print(concordance(corpus, "strong*", near="tea"))
    document      left  node      right
    0         I like (  strong    ) tea.
    1                   Stronger  tea, please!
    """
    left, right = checked_window(left, right)
    context = whole_number(context, "context", 0, WIDEST_CONTEXT)
    seed = whole_number(seed, "seed", 0)
    sample = None if sample is None else whole_number(sample, "sample", 0)
    if sort is not None:
        check_option("sort", sort, get_args(Sort))
    find = partial(_lines, node, near, (left, right), sort, sample, seed)
    return Concordance(contents_of(corpus), find, context, _label(node))


def _label(node: Node | Row) -> str:
    if not isinstance(node, Row):
        return str(label_of(node))
    words = getattr(node, "words", None)  # in a distribution, this is a number
    return " ".join(map(str, words)) if isinstance(words, tuple) else str(node.node)


def _lines(
    node: Node | Row,
    near: Node | None,
    window: tuple[int, int],
    sort: Sort | None,
    sample: int | None,
    seed: int,
    contents: Contents,
) -> Stretches:
    found = node.find_in(contents) if isinstance(node, Row) else occurrences(contents, node)
    if near is not None:
        found = having_near(contents, found, occurrences(contents, near), *window)
    if sample is not None and sample < len(found.starts):
        chosen = Random(seed).sample(range(len(found.starts)), sample)
        found = found.where(np.array(sorted(chosen), np.intp))
    return found.where(_order(contents, found, sort)) if sort else found


def _order(contents: Contents, found: Stretches, sort: Sort) -> Ints:
    vocabulary, ids = contents.layers["word"]
    documents, bounds = contents.documents.of_tokens(found.starts), contents.documents.starts
    nearest = {"left": found.starts - 1, "right": found.stops, "node": found.starts}[sort]
    columns = []
    for distance in range(_WORDS_TO_SORT_BY):
        places = nearest - distance if sort == "left" else nearest + distance
        inside = (places >= bounds[documents]) & (places < bounds[documents + 1])
        columns.append(np.where(inside, ids.take(places, mode="clip").astype(np.int64), NO_WORD))
    return np.lexsort(RowWords(vocabulary, tuple(columns), ()).alphabetical()[::-1])
