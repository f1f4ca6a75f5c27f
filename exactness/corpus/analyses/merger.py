"""Merging phrases in one text at a time, as a service does."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import Any

from typing_extensions import Unpack

from ..counting.ngrams import LONGEST_PHRASE
from ..finding.phrase_lists import Phrase, PhrasesInTokens
from ..finding.words import WordReader
from ..reading.objects import source_of
from ..reading.token_lists import is_missing
from ..results.ranking import Ranking, origin_of
from ..store.saving import AbsentFunction, State, check_format, opened_options, saved_options
from ..store.vocabulary import Merges, TextRules, Vocabulary
from ..text.tokenizer import TextOptions, Tokenizer, tokenizer_for
from ..text.user_words import as_it_occurs, spelt

#: A ranking of phrases or pairs, or tuples of words with the best first.
Found = Ranking | Iterable[Sequence[Hashable]]
_FORMAT = 1
_PLAIN_LETTERS = re.compile("[a-z]+")
_INNER_PUNCTUATION = re.compile(r"\w[^\w\s'\u2019.-]+\w")


class PhraseMerger:
    """Join the words of each phrase into one token, in one text at a time.

    The phrases are prepared once, so a call on a short text takes microseconds. Call it on a string
    or on a list of tokens, and it returns one list of tokens. It merges as `merge_phrases` does,
    which is the quicker for a whole corpus. It serves as ``CountVectorizer(analyzer=merger)``, and
    its pickle opens in every later release.

    Parameters
    ----------
    found
        A ranking of phrases or pairs, some of its rows, or else tuples of words with the best
        first. If the ranking's text had been through `merge_phrases`, that merging is done first.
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
        found, delimiter = listed(found), checked_delimiter(delimiter)
        known = options_of(found)
        phrases, tokenizer = phrases_of(found), Tokenizer(**{**known, **options})
        if options or not isinstance(found, Ranking):
            phrases = with_spellings(phrases, Vocabulary([], tokenizer.options))
        if "hyphens" not in known and delimiter:  # only text remembers how it was merged
            phrases = _with_unmerged(phrases, delimiter)
        self._prepare(phrases, delimiter, tokenizer.options)

    def _prepare(self, phrases: Sequence[Phrase], delimiter: str, options: TextRules) -> None:
        self._phrases, self._delimiter, self._options = tuple(phrases), delimiter, options
        vocabulary = Vocabulary([], options)
        earlier = [
            (with_spellings(list(map(tuple, x)), vocabulary), y) for x, y in merges_in(options)
        ]
        passes = [*earlier, (self._phrases, delimiter)]
        self._passes = [(PhrasesInTokens(x), merged_tokens(x, y)) for x, y in passes]
        self._bridges = {pair for x, _ in passes for pair in bridges_in(x, vocabulary)}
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
        if text is None or is_missing(text):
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
        split = self._bridged if self._bridges else self._tokenizer.sentences
        return chain.from_iterable(map(split, parts))

    def _bridged(self, text: str) -> list[list[str]]:
        """The stretches, joined again where the punctuation is a phrase's own, as in AT&T."""
        ends = {0, *accumulate(map(len, self._whole_tokenizer.sentences(text)))}
        stretches: list[list[str]] = []
        done = 0
        for words in self._tokenizer.sentences(text):
            if done in ends or (stretches[-1][-1], words[0]) not in self._bridges:
                stretches.append([])
            stretches[-1] += words
            done += len(words)
        return stretches

    def _merge(self, tokens: Sequence[Hashable]) -> list[Hashable]:
        for finder, names in self._passes:
            try:
                winners = finder.winners(tuple(tokens))
            except TypeError as error:
                raise TypeError(
                    f"a merger takes a string or a flat list of tokens ({error})"
                ) from None
            merged: list[Hashable] = []
            done = 0
            for rank, start, stop in sorted(winners, key=itemgetter(1)):
                merged += tokens[done:start]
                merged.append(names[rank])
                done = stop
            merged += tokens[done:]
            tokens = merged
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


def listed(found: Found) -> Ranking | list[Sequence[Hashable]]:
    if isinstance(found, PhraseMerger):
        raise TypeError("this is a merger already; call it, or make another from merger.phrases")
    return found if isinstance(found, Ranking) else list(found)


def options_of(found: Ranking | Sequence[object] | PhraseMerger) -> dict[str, Any]:
    """How a ranking's corpus was read. Tokens that came with no options show only their case."""
    if isinstance(found, PhraseMerger):
        return dict(found._options)
    origins = map(origin_of, [found] if isinstance(found, Ranking) else found)
    # Of the rows of several passes, those of the last know all the others.
    distinct = dict.fromkeys(filter(None, origins))
    if not distinct:
        return {}
    vocabulary, layer = max(distinct, key=lambda x: len(merges_in(x[0].text_options)))
    options = dict(
        vocabulary.text_options or {"lowercase": spelt("Aa Aa", vocabulary) == ("aa", "aa")}
    )
    if layer != "word":
        options["tokenizer"] = AbsentFunction(f"whatever gave each word its {layer}")
    return options


def merges_in(options: TextRules | None) -> Merges:
    merges: Merges = (options or {}).get("merges", ())
    return merges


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


def with_spellings(
    phrases: Sequence[Phrase], vocabulary: Vocabulary, treebank: WordReader | None = None
) -> list[Phrase]:
    """Each phrase as it was given, and next to it as the text would spell it, if that differs."""
    words = every_word = set(chain.from_iterable(phrases))
    if spelt("plain letters", vocabulary) == ("plain", "letters"):  # which spares most words a look
        words = {x for x in words if isinstance(x, str) and not _PLAIN_LETTERS.fullmatch(x)}
    respelt = {x: tokens for x in words if (tokens := as_it_occurs(x, vocabulary)) != (x,)}
    if treebank:
        respelt |= {x: y for x in every_word if isinstance(x, str) and (y := treebank.parts_of(x))}
    return _with_variants(phrases, respelt)


def _with_unmerged(phrases: Sequence[Phrase], delimiter: str) -> list[Phrase]:
    """Each phrase as it was given, and next to it with a word such as new_york taken apart."""
    words = {x for x in chain.from_iterable(phrases) if isinstance(x, str) and delimiter in x}
    return _with_variants(phrases, {x: tuple(x.split(delimiter)) for x in words})


def _with_variants(phrases: Sequence[Phrase], respelt: Mapping[Hashable, Phrase]) -> list[Phrase]:
    if not respelt:
        return list(phrases)
    others = (tuple(token for x in own for token in respelt.get(x, [x])) for own in phrases)
    both = dict.fromkeys(chain.from_iterable(zip(phrases, others)))
    return [phrase for phrase in both if len(phrase) > 1]


def bridges_in(phrases: Sequence[Phrase], vocabulary: Vocabulary) -> set[Phrase]:
    """The pairs of tokens that a word of some phrase has punctuation between, as AT&T has."""
    words = (x for x in set(chain.from_iterable(phrases)) if isinstance(x, str) and not x.isalnum())
    marked = filter(_INNER_PUNCTUATION.search, words)
    return {pair for word in marked for pair in pairwise(spelt(word, vocabulary))}


def merged_tokens(phrases: Sequence[Phrase], delimiter: str) -> list[str]:
    return [delimiter.join(map(str, phrase)) for phrase in phrases]
