"""Sentences that are sequences of tokens, and the things that only look like them."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import filterfalse, pairwise
from numbers import Real
from typing import Any

import numpy as np

from ...core.checks import is_sequence
from ..store.batch import END, SPACE, Batch, Source
from ..store.values import is_missing_in_pandas
from ..store.vocabulary import TOKENS_AT_A_TIME, VocabularyBuilder

#: In place of a sentence, this starts a document.
NEW_DOCUMENT = object()

# The fields by which other libraries' token objects hold their text, and their place.
_TEXT_FIELDS = ("text", "form", "word", "surface", "token", "value")
_PLACE_FIELDS = ("i", "id", "idx", "start", "start_char", "start_pos", "offsets", "span")
# So many tokens, none of them equal to another, cannot be words.
_TOO_MANY_STRANGERS = 200
_ITEMS_LOOKED_AT = 20  # of each document


class TokenLists(Source):
    """One reading of some sequences of tokens."""

    is_read_in_arrays = False

    def __init__(self, sentences: Iterable[Any], padding: Collection[object] = ()) -> None:
        self.words: list[Hashable] = []
        self.has_documents = False
        self._sentences, self._padding = sentences, set(padding)
        self._vocabulary, self._documents = VocabularyBuilder(), 0

    def batches(self) -> Iterator[Batch]:
        tokens: list[Hashable] = []
        ends: list[int] = []
        starts: list[int] = []
        for sentence in self._sentences:
            if type(sentence) is not list or self._padding:
                if sentence is NEW_DOCUMENT:
                    starts.append(len(tokens))
                    continue
                sentence = self._tokens_of(sentence)
            tokens += sentence
            ends.append(size := len(tokens))
            if size >= TOKENS_AT_A_TIME:
                yield self._batch(tokens, ends, starts)
                tokens, ends, starts = [], [], []
        yield self._batch(tokens, ends, starts)

    def _tokens_of(self, sentence: Any) -> Iterable[Hashable]:
        if type(sentence) is not tuple and not is_sequence(sentence):
            raise wrong_type(sentence, "a sentence", "a sequence of tokens")
        tokens: Iterable[Hashable] = sentence
        if np.ma.isMaskedArray(sentence):
            sentence = sentence.compressed()
        if (
            isinstance(sentence, np.ndarray)
            and sentence.dtype.kind == "f"
            and (sentence % 1 > 0).any()
        ):
            raise TypeError("an array of fractions holds weights, not token ids or counts")
        if hasattr(sentence, "tolist"):  # the items of a tensor are all different objects
            tokens = sentence.tolist()
        if None in self._padding:
            tokens = filterfalse(is_missing, tokens)
        return [x for x in tokens if x not in self._padding] if self._padding else tokens

    def _batch(self, tokens: list[Hashable], ends: list[int], starts: list[int]) -> Batch:
        ids = self._vocabulary.ids_of(tokens)
        new = self._vocabulary.words_since(len(self.words))
        if not set(map(type, new)) <= {str, int}:
            _check_words(new, len(tokens))
        self.words += new
        gaps = np.full(len(tokens) + 1, SPACE, np.uint8)
        bounds = np.array([0, *ends], np.int64)
        gaps[bounds] = END
        before, self._documents = self._documents, self._documents + len(starts)
        self.has_documents = self._documents > 1
        return Batch(ids, gaps[1:], np.array(starts, np.int64), before, bounds)


def wrong_type(value: object, name: str, kind: str) -> TypeError:
    return TypeError(
        f"{name} must be {kind}, not the {type(value).__name__} {value!r:.40}. Pass "
        "tokenize(text) for a text, Corpus.from_texts(texts) for a list or a column of texts, "
        "read_texts(paths) for files, or [tokens] for one sentence"
    )


def is_missing(token: object) -> bool:
    if isinstance(token, float | np.floating):
        return bool(token != token)
    return token is None or is_missing_in_pandas(token)


def _check_words(words: list[Hashable], tokens: int) -> None:
    """Refuse missing values, and objects that would make every token a different word."""
    if any(word is not None and is_missing(word) for word in words):
        raise ValueError(
            "a token is a missing value, such as NaN; leave those out of the sentences, or "
            "pass Corpus(sentences, padding=None) to have that done"
        )
    for kind, word in {type(word): word for word in words}.items():
        if isinstance(word, str | bytes | Real) or type(word) is tuple:
            continue
        field = next((x for x in _TEXT_FIELDS if isinstance(getattr(word, x, None), str)), None)
        by_identity = kind.__hash__ is object.__hash__
        placed = any(hasattr(word, x) for x in _PLACE_FIELDS)
        strangers = by_identity and len(words) == tokens >= _TOO_MANY_STRANGERS
        if strangers or (field and (by_identity or placed)):
            raise TypeError(
                f"each {kind.__name__} object would count as a different word; pass their text, "
                f"as in [[token.{field or 'text'} for token in sentence] for sentence in sentences]"
            )


def check_not_counts(items: list[Any]) -> None:
    """Refuse the first items of `Counter.most_common`, which pass for sentences of two tokens."""
    if not items or not all(isinstance(x, tuple) and len(x) == 2 for x in items):
        return
    words, counts = zip(*items)
    if not all(isinstance(n, Real) for n in counts):
        return
    if all(isinstance(word, Real) for word in words):
        # Pairs of token ids are the likelier reading, unless they fall as only counts would.
        falling = all(x >= y > 0 for x, y in pairwise(counts)) and counts[0] > counts[-1]
        if len(items) < 10 or len(set(words)) < len(words) or not falling:
            return
    raise TypeError(
        f"items such as {items[0]!r:.40} look like words with their counts; pass dict(items) if "
        "they are, or lists in place of the tuples if each is a sentence of two tokens"
    )


def check_flat_documents(documents: list[Any]) -> None:
    """Refuse the first documents if it is not clear whether their items are tokens or sentences."""
    items = [
        x for doc in documents if isinstance(doc, list | tuple) for x in doc[:_ITEMS_LOOKED_AT]
    ]
    if 2 * sum(isinstance(x, str) and " " in x.strip() for x in items) > len(items):
        raise TypeError(
            f"the items of these documents, such as {items[0]!r:.40}, look like texts and not "
            "tokens; pass Corpus.from_texts(texts), or [[tokens] for tokens in documents] if they "
            "really are tokens"
        )
    pairs = [x for x in items if type(x) is tuple and len(x) == 2 and isinstance(x[1], str)]
    if len(pairs) == len(items) < 2 * sum(tag.isupper() for _, tag in pairs):
        raise TypeError(
            f"items such as {items[0]!r:.40} may be tagged words or sentences; pass [[tokens] for "
            "tokens in documents] for tagged words, or lists in place of the tuples for sentences"
        )
