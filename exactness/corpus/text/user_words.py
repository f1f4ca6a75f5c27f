"""Spelling the words that a user gives as the corpus spells its own."""

import re
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize
from weakref import WeakKeyDictionary

from ..store.vocabulary import Vocabulary
from .characters import normalized
from .tokenizer import Tokenizer

# What the tokenizer may drop from either end of a word and leave it the same word, unlike a £.
_EDGE_MARKS = ".,;:!?'\"()\u201c\u201d\u00ab\u00bb"
_MOST_APOSTROPHES = 3
_WORD_OR_MARK = re.compile(r"[\w']+|\S")


def spelt(word: Hashable, vocabulary: Vocabulary) -> tuple[Hashable, ...]:
    """The token or tokens that a user's word would be in this corpus. They need not occur in it.

    A word that the corpus has stays as it is, and so does any that is not a string. Any other is
    read with the options that the corpus was read with, except that a ``*`` is kept.

    >>> text = Vocabulary([], Tokenizer().options)
    >>> spelt("Mr. O\u2019Neil", text), spelt("Well-known", text), spelt("Fog*", text)
    (('mr', "o'neil"), ('well', 'known'), ('fog*',))

    Tokens that came with no options show their own spelling. Case counts if any of them mixes
    capitals and small letters.

    >>> spelt("US", Vocabulary(["us", "monday"])), spelt("US", Vocabulary(["us", "Monday"]))
    (('us',), ('US',))
    """
    if not isinstance(word, str) or word in vocabulary.numbers:
        return (word,)
    options = vocabulary.text_options
    tokenizer = None if options is None else Tokenizer(**options)
    whole = tokenizer.cleaned(word) if tokenizer else _as_among_tokens(word, vocabulary)
    if whole in vocabulary.numbers or not (parts := word.split()):
        return (whole,)
    if parts != [word]:
        return tuple(token for part in parts for token in spelt(part, vocabulary))
    if tokenizer and "*" not in word:
        tokens = [token for sentence in tokenizer.sentences(word) for token in sentence]
        if tokens and (tokenizer.function or _reach_both_ends(tokens, whole)):
            return tuple(tokens)
    return (whole,)


def other_splits(word: str, vocabulary: Vocabulary) -> Iterator[Sequence[Hashable]]:
    """Other tokenizers keep punctuation as tokens, and make two of *don't* or *l'homme*."""
    if len(pieces := _WORD_OR_MARK.findall(word)) > 1:
        yield [x for piece in pieces for x in spelt(piece, vocabulary)]
    whole = "".join(map(str, spelt(word, vocabulary)))
    for mark in islice(re.finditer("n?['\u2019]", whole), _MOST_APOSTROPHES):
        yield from ([whole[:cut], whole[cut:]] for cut in mark.span())


def as_it_occurs(word: Hashable, vocabulary: Vocabulary) -> tuple[Hashable, ...]:
    """The tokens from `spelt`, unless the corpus lacks them and has one of the `other_splits`."""
    tokens, is_known = spelt(word, vocabulary), vocabulary.numbers.__contains__
    if not isinstance(word, str) or word.isalnum() or all(map(is_known, tokens)):
        return tokens
    return next((tuple(x) for x in other_splits(word, vocabulary) if all(map(is_known, x))), tokens)


def _reach_both_ends(tokens: list[str], word: str) -> bool:
    bare = word.strip(_EDGE_MARKS)
    first, last = tokens[0].strip(_EDGE_MARKS), tokens[-1].strip(_EDGE_MARKS)
    return bare.startswith(first) and bare.endswith(last)


def _as_among_tokens(word: str, vocabulary: Vocabulary) -> str:
    """The word in the case, the normal form and the apostrophes that the tokens have it in."""
    if vocabulary not in _HABITS:
        _HABITS[vocabulary] = _habits_of(vocabulary)
    known, in_their_case = _HABITS[vocabulary]
    plain = normalized(word) or word
    forms = (
        normalize(form, x.replace("'", apostrophe))
        for x in (plain, in_their_case(plain))
        for form in ("NFC", "NFD")
        for apostrophe in "'\u2019"
    )
    return next((x for x in (word, *forms) if x in known), in_their_case(word))


class _Habits(NamedTuple):
    """How some tokens are spelt."""

    words: Container[Hashable]
    in_their_case: Callable[[str], str]


_HABITS: WeakKeyDictionary[Vocabulary, _Habits] = WeakKeyDictionary()


def _habits_of(vocabulary: Vocabulary) -> _Habits:
    spellings = vocabulary.spellings
    words = vocabulary.numbers if spellings is vocabulary.words else set(spellings)
    strings = [x for x in spellings if isinstance(x, str)]
    with_capitals = [x for x in strings if not x.islower() and x != x.lower()]
    if not all(map(str.isupper, with_capitals)):
        return _Habits(words, str)
    # Text in lower case may still have placeholders such as UNK.
    in_capitals = with_capitals and not any(map(str.islower, strings))
    return _Habits(words, str.upper if in_capitals else Tokenizer().folded)
