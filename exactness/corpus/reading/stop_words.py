"""Stop words: a collection, a file, or the function words of a language."""

import os
import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple

import numpy as np

from ..store.metadata import as_list
from ..store.ragged import Mask
from ..store.vocabulary import Vocabulary
from ..text.tokenizer import Tokenizer
from ..text.user_words import as_it_occurs
from .files import File, files_of

#: Words, a file with them, or the code of a language.
StopWords = Iterable[Hashable] | str | os.PathLike[str] | IO[str]

# "# a note" is a comment and "#tea" a hashtag. Snowball's lists start their comments with a bar.
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\w)|\||//).*|^#\S+\s+\S.*")
_SEPARATORS = re.compile(r"""[,;]*\s+|(?<=[\w"'])[,;]+""")
_QUOTED = re.compile(r"""(["'])(.+)\1""")
_LITERAL = re.compile(
    r"""\s*(?:\w+\s*=\s*)?([\[{(]\s*(?:"[^"\n]*"|'[^'\n]*')\s*[,:\]})].*)""", re.S
)
_HEADINGS = frozenset(["word", "words", "stopword", "stopwords", "stop_word", "stop_words", "term"])


class StopList(NamedTuple):
    """Stop words as they were given. They are spelt as a corpus is when they are applied."""

    words: frozenset[Hashable]
    #: Whether the words are to be matched in any case, as those of a file or a language are.
    any_case: bool = False
    #: A language's list also covers the tokens that have no letter: punctuation and numbers.
    language: str | None = None

    def within(self, vocabulary: Vocabulary) -> Mask:
        """Which words of a vocabulary are stop words. A (word, tag) tuple goes by its word too."""
        folded, words = Tokenizer(language=self.language).cleaned, self.words
        if self.language is None:
            words = words.union(*(as_it_occurs(word, vocabulary) for word in words))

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
    """Read whatever a user may give for ``stop_words``."""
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
    """One list with the words of them all."""
    language = next((x.language for x in lists if x.language), None)
    words = frozenset[Hashable]().union(*(x.words for x in lists))
    return StopList(words, any(x.any_case for x in lists), language)


def read_stop_words(path: Any, encoding: str, tokenizer: Tokenizer) -> StopList:
    """The words of a file: between spaces, commas or lines, or in a list of JSON or Python."""
    words = [word for file in files_of(path, encoding) for word in _words_in(file)]
    return StopList(frozenset(map(tokenizer.cleaned, words)), any_case=tokenizer.lowercase)


def _words_in(file: File) -> list[str]:
    lines = list(file.lines())
    if literal := _LITERAL.fullmatch("\n".join(lines)):
        from ast import literal_eval

        with suppress(ValueError, SyntaxError, TypeError):
            words = literal_eval(literal[1])
            if isinstance(words, list | tuple | set) and all(isinstance(x, str) for x in words):
                return list(words)
        raise _not_a_list(file, "holds JSON or code, but not one list of words")
    cut = (_SEPARATORS.split(_COMMENT.sub("", line.strip())) for line in lines)
    rows = [row for cells in cut if (row := [_unquoted(x) for x in cells if x])]
    has_heading = bool(rows[1:]) and not _HEADINGS.isdisjoint(map(str.lower, rows[0]))
    if len({len(row) for row in rows[1:]}) == 1 and len(rows[1]) > 1:
        # A table has a heading, a column of numbers, or one that names the same source throughout.
        columns = list(zip(*rows[1:]))
        has_numbers = any(re.fullmatch(r"\d[\d.,]*", "".join(x)) for x in columns)
        if has_heading or has_numbers or (rows[2:] and any(len(set(x)) == 1 for x in columns)):
            raise _not_a_list(file, "is a table with several columns")
    is_from_r = lines[:1] == ['"x"']
    is_headed = file.extension in (".csv", ".tsv") and (
        is_from_r or (has_heading and not rows[0][1:])
    )
    return [word for row in rows[is_headed:] for word in row]


def _unquoted(word: str) -> str:
    quoted = _QUOTED.fullmatch(word)
    return quoted[2] if quoted else word


def _not_a_list(file: File, what: str) -> ValueError:
    return ValueError(
        f"{file.name} {what}; save the stop words alone, one on each line, or load the file and "
        "pass them as a list, as in stop_words=frame['word']"
    )
