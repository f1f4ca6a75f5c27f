"""Phrases of any length, each as strong as its weakest link."""

from __future__ import annotations

from typing_extensions import Unpack

from ...core.checks import whole_number
from ...core.measure import Measure
from ..counting.ngrams import LONGEST_PHRASE
from ..finding.tags import TagPattern
from ..reading.objects import Sentences, source_of
from ..results.ranking import Ranking
from ..scoring.fragments import MOST
from ..scoring.options import Options, Request
from ..scoring.order import nth_largest
from ..scoring.phrase_tables import PhraseTables
from ..scoring.pipeline import RankedRows, ranked
from ..store.contents import Contents

# For each row that is wanted, so many of the commonest are ranked first.
_ROWS_TRIED_FOR_EACH = 400


def phrases(
    corpus: Sentences,
    min_length: int = 2,
    max_length: int = 5,
    min_count: int = 2,
    top: int | None = None,
    fragments: bool = False,
    pattern: str | None = None,
    *,
    measure: Measure = "fisher",
    **options: Unpack[Options],
) -> Ranking:
    """Rank the phrases of `min_length` to `max_length` words, by their weakest link.

    A phrase is cut in two at each place. Each cut makes a table over all n-grams of that length:
    those that begin with the left part against those that end with the right part. A row has the
    lowest score of its cuts and that cut's `table`, and the largest of their p-values. Phrases stop
    at punctuation, where the corpus knows it. Stop words may stand inside one, but not at its ends.

    Parameters
    ----------
    corpus
        A `Corpus`, what `read_texts` returns, or any sentences.
    min_length, max_length
        From 2 to 20 words.
    min_count
        Leave out the phrases that occur less often.
    top
        Keep only so many of the best rows.
    fragments
        Keep the phrases that are mostly a part of something longer. By default three kinds are
        hidden. *Bill of* is, if *bill of rights* passes the filters and holds three quarters of its
        occurrences. Of the pieces of a repeated stretch that is longer than `max_length`, such as a
        copyright notice, all but the best are. So is *based policy*, if three quarters of its
        occurrences cut a hyphenated word, as in *rule-based policy*.
    pattern
        Keep the phrases whose tags match this regular expression, such as ``"(ADJ|NOUN)+ NOUN"``,
        in at least half of their occurrences. ``.`` is any tag.
    measure
        What to rank by: the name of a measure, or a function.
    options
        As in `collocations`, the `Options`: ``stop_words``, ``min_documents``, ``predicate``,
        ``first``, ``second``, ``extra``, ``alternative``, ``correction``, ``family`` and ``alpha``.

    Returns
    -------
    Ranking
        A row for each phrase, best first. Its columns are:

        - ``phrase``: the words with spaces between them. A row's ``words`` has them as a tuple.
        - ``length``: how many words that is.
        - ``count``: how often the phrase occurs.
        - ``documents``: in how many documents, if there are two or more.
        - ``expected``: the count that independence predicts at the weakest cut.
        - ``score``: the `measure` at that cut; by default, -log10 of Fisher's p-value.
        - ``pvalue`` and ``log_pvalue``: the largest of the cuts' p-values, and its natural log.
        - ``adjusted_pvalue`` and ``log_adjusted_pvalue``: only with a correction.
        - ``pmi``, or else the columns that ``extra`` names. ``per_million`` is per million words.

    See Also
    --------
    merge_phrases, PhraseMerger : Join each phrase into one token.
    keywords : With `max_length`, the phrases that mark one corpus from another.

    Examples
    --------
    >>> text = [["bill", "of", "rights"], ["of", "course"], ["the", "bill", "of", "rights"]] * 3
    >>> [row.phrase for row in phrases(text, stop_words=["of", "the"])]
    ['bill of rights']
    """
    request = Request.checked(measure, min_count, top, options)
    max_length = whole_number(max_length, "max_length", 2, LONGEST_PHRASE)
    lengths = range(whole_number(min_length, "min_length", 2, max_length), max_length + 1)
    if pattern is not None and not isinstance(pattern, str):
        raise TypeError(f"pattern must be a string of tags, such as 'ADJ NOUN', not {pattern!r}")
    contents = Contents.of(source_of(corpus))
    request = request.resolved_in(contents)
    tags = None if pattern is None else TagPattern(pattern, contents)
    tables = PhraseTables(contents, lengths, request, fragments, tags)
    return Ranking(_ranked_from_the_commonest(tables, request))


def _ranked_from_the_commonest(tables: PhraseTables, request: Request) -> RankedRows:
    """Rank only the commonest phrases, if their scores prove that no rarer one reaches the top."""
    bound, top = request.measure.bound, request.top
    if not bound or not top or request.correction or tables.tail_for(request) == "less":
        return ranked(tables, request)
    tried = _ROWS_TRIED_FOR_EACH * top
    least = int(nth_largest(tables.counts, tried)) if tried < len(tables.counts) else 0
    while least > request.min_count:
        trial = request._replace(min_count=least)
        rows = ranked(tables.for_request(trial), trial)
        scores = rows.figures["score"]
        if len(scores) < top or scores[-1] <= 1:
            least //= 4
            continue
        # The 1 leaves room for rounding. A phrase may be hidden by one that is somewhat rarer.
        needed = int(MOST * bound(scores[-1] - 1, tables.largest_total))
        if needed >= least:
            return rows
        least = needed
    return ranked(tables, request)
