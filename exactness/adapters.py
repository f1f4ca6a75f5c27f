"""Any measure as a scoring function for NLTK, gensim or scikit-learn. None of them is imported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isnan, nan
from typing import Any

from . import measures
from .core.checks import count_of, whole_number
from .core.measure import Measure, definition_of
from .core.table import Table

__all__ = ["gensim_scorer", "nltk_scorer", "sklearn_scorer"]

# How far from a whole number a count may be after NLTK has divided it and we have multiplied.
_ROUNDING = 1e-12


def nltk_scorer(
    measure: Measure = measures.fisher, *, window_size: int = 2
) -> Callable[..., float]:
    """A ``score_fn`` for NLTK's bigram, trigram and quadgram finders.

    A trigram or quadgram scores as its weakest link: the lowest score of the tables that cut it in
    two. For a bigram finder with a window, give the same `window_size`. NLTK divides those counts
    by ``window_size - 1``, and this restores them.

    >>> round(nltk_scorer("fisher")(17.0, (246, 952), 1382828), 2)
    28.03
    """
    return _NltkScorer(definition_of(measure).function, whole_number(window_size, "window_size", 2))


def gensim_scorer(measure: Measure = measures.fisher) -> Callable[..., float]:
    """A ``scoring`` function for gensim's ``Phrases``. It is picklable if the measure is.

    A pair seen fewer than ``min_count`` times scores -inf.

    >>> round(gensim_scorer("fisher")(246, 952, 17, 50_000, 5, 1382828), 2)
    28.03
    """
    return _GensimScorer(definition_of(measure).function)


def sklearn_scorer(measure: Measure = measures.fisher) -> Callable[[Any, Any], Any]:
    """A ``score_func`` for scikit-learn's ``SelectKBest`` and its relatives.

    It takes a document-term matrix, sparse or dense, and a target: the class of each document, or
    for several labels a column of 0s and 1s for each. A continuous target is refused. A table
    counts the documents that have a term and those that lack it, in one class and in the rest.

    It returns each term's best score over the classes. If the measure has a test, it returns
    p-values too: that class's right tail, times the number of classes. It needs the extra
    ``corpus``.

    >>> scores, pvalues = sklearn_scorer()([[1, 0], [1, 1], [0, 1], [0, 0]], ["a", "a", "b", "b"])
    >>> pvalues.round(2)
    array([0.33, 1.  ])
    """
    return _SklearnScorer(definition_of(measure).function)


@dataclass(frozen=True)
class _NltkScorer:
    measure: Callable[[Table], float]
    window_size: int = 2

    def __call__(self, count: float, *margins: Any) -> float:
        match margins:
            case (first, second), total:
                span = self.window_size - 1
                return self.measure(
                    _table(self._whole(count * span), first * span, second * span, total * span)
                )
            case (first_two, _, last_two), (first, _, last), total:
                cuts = [(first, last_two), (first_two, last)]
            case (first_three, _, _, last_three), (first_two, _, _, _, last_two, _), ones, total:
                cuts = [(ones[0], last_three), (first_two, last_two), (first_three, ones[-1])]
            case _:
                raise TypeError("the scorer takes the counts of NLTK's finders for 2, 3 or 4 words")
        scores = [self.measure(_table(count, left, right, total)) for left, right in cuts]
        return nan if any(map(isnan, scores)) else min(scores)

    def _whole(self, count: float) -> int:
        if abs(count - round(count)) > _ROUNDING * count:
            raise ValueError(
                f"the count {count} is not whole; give nltk_scorer the window_size of the finder, "
                f"which is not {self.window_size}"
            )
        return round(count)


# Users' saved gensim models refer to this class and its field by name.
@dataclass(frozen=True)
class _GensimScorer:
    measure: Callable[[Table], float]

    def __call__(
        self,
        worda_count: int,
        wordb_count: int,
        bigram_count: int,
        len_vocab: int,
        min_count: int,
        corpus_word_count: int,
    ) -> float:
        if bigram_count < min_count:
            return -inf
        return self.measure(_table(bigram_count, worda_count, wordb_count, corpus_word_count))


@dataclass(frozen=True)
class _SklearnScorer:
    measure: Callable[[Table], float]

    def __call__(self, matrix: Any, classes: Any) -> Any:
        from .arrays.features import feature_scores

        return feature_scores(definition_of(self.measure), matrix, classes)


def _table(count: float, left: int, right: int, total: int) -> Table:
    """The table from word counts, which other libraries use for margins and which need not fit.

    A word occurs at least as often as a pair that holds it, and there are at least as many pairs
    as those with either word. So a margin or a total that falls short is raised.
    """
    a, row, column = (
        count_of(count, "the count"),
        count_of(left, "a margin"),
        count_of(right, "a margin"),
    )
    size = count_of(total, "the total")
    b, c = max(row - a, 0), max(column - a, 0)
    return Table.of_checked(((a, b), (c, max(size - a - b - c, 0))))
