"""Spelling the words that a user gives as the corpus spells its own."""

from collections.abc import Hashable

from ..store.vocabulary import Vocabulary
from .tokenizer import Tokenizer


def spelt(word: Hashable, vocabulary: Vocabulary) -> tuple[Hashable, ...]:
    """The token or tokens that a user's word would be in this corpus. They need not occur in it.

    A word that the corpus has stays as it is, and so does any that is not a string.
    """
    if not isinstance(word, str) or word in vocabulary.numbers or vocabulary.text_options is None:
        return (word,)
    return (Tokenizer(**vocabulary.text_options).cleaned(word),)
