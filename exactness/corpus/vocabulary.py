"""Sentences to arrays of word numbers, a batch at a time."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from itertools import count
from operator import itemgetter
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from ..arrays.arithmetic import Integers, spans
from ..core.checks import is_sequence

Sentences = Iterable[Iterable[Hashable]]

# This many tokens stay in the processor's cache from being gathered until they are looked up.
_BATCH = 1 << 14


class Batch(NamedTuple):
    """Whole sentences, laid end to end."""

    ids: Integers
    bounds: Integers  # sentence i is ids[bounds[i] : bounds[i + 1]]


class Vocabulary:
    """Numbers words from 0 as they are first looked up."""

    def __init__(self) -> None:
        # Not a subclass: that would slow every lookup by a third.
        self.ids: defaultdict[Any, int] = defaultdict(count().__next__)

    def words(self) -> list[Any]:
        return list(self.ids)

    def ids_of(self, tokens: Sequence[Any]) -> Integers:
        if len(tokens) > 2 * _BATCH:
            return np.concatenate([self.ids_of(tokens[s]) for s in spans(len(tokens), _BATCH)])
        try:
            # The quickest way from a dict to an array. One key alone would not give a tuple.
            ids = (
                itemgetter(*tokens)(self.ids) if len(tokens) > 1 else [self.ids[x] for x in tokens]
            )
        except TypeError as error:
            raise TypeError(
                f"a token must be a string or another hashable value ({error}); pass a flat "
                "iterable of sentences, each a sequence of tokens"
            ) from None
        return np.frombuffer(Struct(f"{len(ids)}q").pack(*ids), np.int64)

    def batches(self, sentences: Sentences) -> Iterator[Batch]:
        if not is_sequence(sentences) and not isinstance(sentences, Set):
            raise _wrong_type(sentences, "the corpus", "an iterable of sentences")
        tokens: list[Any] = []
        bounds = [0]
        for sentence in sentences:
            if type(sentence) not in (list, tuple) and not is_sequence(sentence):
                raise _wrong_type(sentence, "a sentence", "a sequence of tokens")
            tokens.extend(sentence)
            bounds.append(size := len(tokens))
            if size >= _BATCH:
                yield Batch(self.ids_of(tokens), np.array(bounds, np.int64))
                tokens, bounds = [], [0]
        if tokens:
            yield Batch(self.ids_of(tokens), np.array(bounds, np.int64))


def _wrong_type(value: object, name: str, kind: str) -> TypeError:
    return TypeError(
        f"{name} must be {kind}, not the {type(value).__name__} {value!r:.40}. Pass "
        "tokenize(text) for a text, read_texts(paths) for files, or [tokens] for one sentence"
    )
