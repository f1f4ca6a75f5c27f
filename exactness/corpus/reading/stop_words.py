"""Stop words: a collection, a file, or the function words of a language."""

import os
import re
from collections.abc import Hashable, Iterable, Sequence
from typing import IO, Any, NamedTuple

import numpy as np

from ..store.metadata import as_list
from ..store.ragged import Mask
from ..store.vocabulary import Vocabulary
from ..text.tokenizer import Tokenizer
from ..text.user_words import spelt
from .files import files_of

#: Words, a file with them, or the code of a language.
StopWords = Iterable[Hashable] | str | os.PathLike[str] | IO[str]

# "# a note" is a comment and "#tea" a hashtag. Snowball's lists start their comments with a bar.
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\w)|\||//).*|^#\S+\s+\S.*")
_SEPARATORS = re.compile(r"[,;]*\s+|(?<=\w)[,;]+")


class StopList(NamedTuple):
    words: frozenset[Hashable]
    #: Whether the words are to be matched in any case, as those of a file or a language are.
    any_case: bool = False
    #: A language's list also covers the tokens that have no letter: punctuation and numbers.
    language: str | None = None

    def within(self, vocabulary: Vocabulary) -> Mask:
        """Which words of a vocabulary are stop words. A (word, tag) tuple goes by its word too."""
        folded, words = Tokenizer(language=self.language).cleaned, self.words
        if self.language is None:
            words = words.union(*(spelt(word, vocabulary) for word in words))

        def stops(word: Hashable) -> bool:
            if not self.any_case or not isinstance(word, str):
                return word in words
            if word.isascii() and word.islower():
                return word in words
            no_letter = self.language is not None and not any(map(str.isalpha, word))
            return no_letter or folded(word) in words

        found = vocabulary.where(stops)
        if vocabulary.spellings is not vocabulary.words:
            found |= np.fromiter(map(self.words.__contains__, vocabulary), bool, len(vocabulary))
        return found


def stop_words_of(given: Any) -> StopList:
    if isinstance(given, StopList):
        return given
    if isinstance(given, os.PathLike) or hasattr(given, "read"):
        return read_stop_words(given, "utf-8", Tokenizer())
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        from ..text.function_words import FUNCTION_WORDS

        if given not in FUNCTION_WORDS:
            raise TypeError(
                f"stop_words must be a collection, such as [{given!r}], an open file or a Path, "
                f"or one of the languages {', '.join(FUNCTION_WORDS)}; not {given!r}"
            )
        return StopList(frozenset(FUNCTION_WORDS[str(given)].split()), True, str(given))
    if hasattr(type(given), "columns"):
        raise TypeError("stop_words must be one column of the data frame")
    words = as_list(given)
    # The lines of a file, from readlines(), still have their ends.
    return StopList(frozenset(words + [x.strip() for x in words if isinstance(x, str)]))


def all_of(lists: Sequence[StopList]) -> StopList:
    language = next((x.language for x in lists if x.language), None)
    words = frozenset[Hashable]().union(*(x.words for x in lists))
    return StopList(words, any(x.any_case for x in lists), language)


def read_stop_words(path: Any, encoding: str, tokenizer: Tokenizer) -> StopList:
    """The words of a file, without its comments."""
    words: set[Hashable] = set()
    for file in files_of(path, encoding):
        for line in file.lines():
            for word in filter(None, _SEPARATORS.split(_COMMENT.sub("", line.strip()))):
                bare = word.strip('".') if word[0].isalnum() or word[0] == '"' else word
                words |= {tokenizer.cleaned(x) for x in (word, bare) if x}
    return StopList(frozenset(words), any_case=tokenizer.lowercase)
