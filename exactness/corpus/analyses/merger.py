"""Merging phrases in one text at a time, as a service does."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from typing_extensions import Unpack

from ..counting.ngrams import LONGEST_PHRASE
from ..finding.phrase_lists import Phrase, PhrasesInTokens
from ..reading.objects import source_of
from ..results.ranking import Ranking, layer_of
from ..store.saving import AbsentFunction, State, check_format, opened_options, saved_options
from ..store.vocabulary import TextRules, Vocabulary
from ..text.tokenizer import TextOptions, Tokenizer, tokenizer_for
from ..text.user_words import spelt

#: A ranking of phrases or pairs, or tuples of words with the best first.
Found = Ranking | Iterable[Sequence[Hashable]]
_FORMAT = 1
_PLAIN_LETTERS = re.compile("[a-z]+")


class PhraseMerger:
    """Join the words of each phrase into one token, in one text at a time.

    The phrases are prepared once, so a call on a short text takes microseconds. Call it on a string
    or on a list of tokens, and it returns one list of tokens. It merges as `merge_phrases` does,
    which is the quicker for a whole corpus. It serves as ``CountVectorizer(analyzer=merger)``, and
    its pickle opens in every later release.

    Parameters
    ----------
    found
        A ranking of phrases or pairs, or else tuples of words with the best first.
    delimiter
        What stands between the words of a merged token.
    options
        The `TextOptions` for strings. The default is those that the ranking's corpus was read with,
        so that serving agrees with training. If that corpus came as tokens, only their case is
        known, so call the merger on tokens that are made in the same way. If it was counted by
        another layer, such as the lemma, a string needs a ``tokenizer`` that gives that layer.

    Examples
    --------
    >>> from exactness.corpus import Corpus, phrases
    >>> merger = PhraseMerger(phrases(Corpus.from_texts(["I love New York.", "New York is big."])))
    >>> merger("New York? What's new, York?")
    ['new_york', "what's", 'new', 'york']
    >>> merger(["in", "new", "york"])
    ['in', 'new_york']
    """

    def __init__(self, found: Found, delimiter: str = "_", **options: Unpack[TextOptions]) -> None:
        tokenizer_for(options)  # to refuse an unknown option by its name
        phrases, tokenizer = phrases_of(found), Tokenizer(**{**_options_of(found), **options})
        if options or not isinstance(found, Ranking):
            phrases = with_spellings(phrases, Vocabulary([], tokenizer.options))
        self._prepare(phrases, checked_delimiter(delimiter), tokenizer.options)

    def _prepare(self, phrases: Sequence[Phrase], delimiter: str, options: TextRules) -> None:
        self._phrases, self._delimiter, self._options = tuple(phrases), delimiter, options
        self._merged, self._finder = merged_tokens(phrases, delimiter), PhrasesInTokens(phrases)
        tokenizer = Tokenizer(**options)
        # A phrase stops at punctuation. Only a user's own tokenizer gives that as tokens.
        self._by_line = tokenizer.breaks == "line" and not tokenizer.function
        self._whole_tokenizer = tokenizer
        breaks = tokenizer.breaks if tokenizer.function else "punctuation"
        self._tokenizer = Tokenizer(**{**options, "breaks": breaks})

    @property
    def phrases(self) -> tuple[tuple[Hashable, ...], ...]:
        """The words of each phrase, best first."""
        return self._phrases

    @property
    def delimiter(self) -> str:
        """What stands between the words of a merged token."""
        return self._delimiter

    def __call__(self, text: str | Iterable[Hashable] | None) -> list[Any]:
        if isinstance(text, list | tuple) and (not text or type(text[0]) in (str, int)):
            return self._merge(text)
        if text is None:
            return []
        stretches = self._stretches(text) if isinstance(text, str) else source_of([text])
        return list(chain.from_iterable(map(self._merge, stretches)))

    def _stretches(self, text: str) -> Iterator[list[str]]:
        """The words of each stretch of a text that no phrase may run out of."""
        if isinstance(function := self._tokenizer.function, AbsentFunction):
            raise ValueError(
                f"the words of these phrases were made by {function.name}, which this merger does "
                "not have; call it on tokens, or use PhraseMerger(found, tokenizer=function)"
            )
        parts = self._whole_tokenizer.prepared(text).split("\n") if self._by_line else [text]
        return chain.from_iterable(map(self._tokenizer.sentences, parts))

    def _merge(self, tokens: Sequence[Hashable]) -> list[Hashable]:
        try:
            winners = self._finder.winners(tuple(tokens))
        except TypeError as error:
            raise TypeError(f"a merger takes a string or a flat list of tokens ({error})") from None
        merged: list[Hashable] = []
        done = 0
        for rank, start, stop in sorted(winners, key=itemgetter(1)):
            merged += tokens[done:start]
            merged.append(self._merged[rank])
            done = stop
        merged += tokens[done:]
        return merged

    def __repr__(self) -> str:
        return f"<PhraseMerger: {len(self._phrases):,} phrase{'s' * (len(self._phrases) != 1)}>"

    def __getstate__(self) -> State:
        # A user's own tokenizer is pickled as any function is, by its name.
        is_absent = isinstance(self._tokenizer.function, AbsentFunction)
        options = saved_options(self._options) if is_absent else dict(self._options)
        return _FORMAT, self._phrases, self._delimiter, options

    def __setstate__(self, state: State) -> None:
        check_format(state, _FORMAT, "this merger was")
        _, phrases, delimiter, options = state
        self._prepare(phrases, delimiter, opened_options(options) or {})


PhraseMerger.__module__ = "exactness.corpus"  # the name in users' pickles


def _options_of(found: Found) -> dict[str, Any]:
    """How a ranking's corpus was read. Tokens that came with no options show only their case."""
    if not isinstance(found, Ranking):
        return {}
    vocabulary = found.words.vocabulary
    options = dict(
        vocabulary.text_options or {"lowercase": spelt("Aa Aa", vocabulary) == ("aa", "aa")}
    )
    if (layer := layer_of(found)) != "word":
        options["tokenizer"] = AbsentFunction(f"whatever gave each word its {layer}")
    return options


def checked_delimiter(delimiter: object) -> str:
    if not isinstance(delimiter, str):
        raise TypeError(f"delimiter must be a string, not {delimiter!r}")
    return delimiter


def phrases_of(found: Any) -> list[Phrase]:
    """The distinct phrases of a ranking or of a user's list, best first."""
    if isinstance(found, Ranking) and len(found.words.ids) > 1:
        return [words for words in dict.fromkeys(found.words.tuples()) if len(words) > 1]
    phrases = [getattr(phrase, "words", phrase) for phrase in found]
    for phrase in phrases:
        if not isinstance(phrase, tuple | list) or not 2 <= len(phrase) <= LONGEST_PHRASE:
            raise TypeError(
                f"a phrase is 2 to {LONGEST_PHRASE} words, such as ('new', 'york'), "
                f"not {phrase!r:.60}"
            )
    return list(dict.fromkeys(map(tuple, phrases)))


def with_spellings(phrases: Sequence[Phrase], vocabulary: Vocabulary) -> list[Phrase]:
    """Each phrase as it was given, and next to it as the text would spell it, if that differs."""
    words = set(chain.from_iterable(phrases))
    if spelt("plain letters", vocabulary) == ("plain", "letters"):  # which spares most words a look
        words = {x for x in words if isinstance(x, str) and not _PLAIN_LETTERS.fullmatch(x)}
    respelt = {x: tokens for x in words if (tokens := spelt(x, vocabulary)) != (x,)}
    if not respelt:
        return list(phrases)
    others = (tuple(token for x in own for token in respelt.get(x, [x])) for own in phrases)
    both = dict.fromkeys(chain.from_iterable(zip(phrases, others)))
    return [phrase for phrase in both if len(phrase) > 1]


def merged_tokens(phrases: Sequence[Phrase], delimiter: str) -> list[str]:
    return [delimiter.join(map(str, phrase)) for phrase in phrases]
