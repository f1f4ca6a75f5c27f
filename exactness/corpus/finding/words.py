"""From the words that a user types to a pattern of the corpus's own tokens."""

import re
from collections import Counter
from collections.abc import Hashable
from fnmatch import translate
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays.arithmetic import spans
from ..store.batch import HYPHEN, PUNCTUATION, SPACE
from ..store.contents import Contents
from ..store.ragged import Ints, joined
from ..store.vocabulary import is_punctuation
from ..text.tokenizer import Tokenizer
from ..text.user_words import other_splits, spelt
from .expressions import matched_by, parts_words, plain_alternatives
from .matcher import matches
from .patterns import (
    ANY_TOKEN,
    NO_TOKEN,
    AfterGap,
    Among,
    At,
    Pattern,
    Token,
    chained,
    either,
    preceded,
)

_CHUNKS_AT_A_TIME = 1 << 18


class WordReader:
    """Reads words and phrases for one corpus, in the layer that it is counted by."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._vocabulary = contents, contents.vocabulary
        self._layer = contents.layers[contents.counted_by]

    def token(self, word: Hashable) -> Pattern:
        """This very token. A word also finds the (word, tag) tuples that have it."""
        vocabulary = self._vocabulary
        if word in vocabulary.numbers:
            return Among(self._layer, np.array([vocabulary.numbers[word]]))
        numbers = self._tagged_numbers.get(word)
        return Among(self._layer, np.array(numbers)) if numbers else NO_TOKEN

    def phrase(self, text: str) -> Pattern:
        """A word, a pattern with ``*``, or several. Only its own punctuation may interrupt it."""
        if text in self._vocabulary.numbers:
            return either([self.token(text), self.multiword_token(text)])
        words = text.split()
        parts = [self._word(word, in_phrase=len(words) > 1) for word in words]
        for place, (before, word) in enumerate(pairwise(words), 1):
            is_bare = not (self._lost(before)[1] or self._lost(word)[0])
            parts[place] = self.after(SPACE if is_bare else PUNCTUATION, parts[place])
        whole, *others = spelt(text, self._vocabulary)
        return either([chained(parts), NO_TOKEN if others or len(words) < 2 else self.token(whole)])

    def split_alternatives(self, expression: str) -> list[Pattern]:
        """The plain words of an expression that are several tokens here, as *don't* may be."""
        words = (x for x in plain_alternatives(expression) if x not in self._vocabulary.numbers)
        patterns = [self._word(word, in_phrase=False) for word in words]
        return [x for x in patterns if not isinstance(x, Token)]

    def after(self, widest_gap: int, pattern: Pattern) -> Pattern:
        return preceded(pattern, AfterGap(self._contents.gaps, widest_gap))

    def _word(self, word: str, in_phrase: bool) -> Pattern:
        if re.search(r"[\w*]\|[\w*]", word) and word not in self._vocabulary.numbers:
            raise ValueError(f"{word!r:.200} is not a token; for any of several words, give a set")
        if "*" in word:
            pieces = [word]
            if re.search(r"[\w*]-[\w*]", word) and parts_words("-", self._vocabulary):
                pieces = re.split(r"(?<=[\w*])-(?=[\w*])", word)
            return self._joined([self._wildcard(x, in_phrase) for x in pieces], HYPHEN)
        tokens = spelt(word, self._vocabulary)
        gap = PUNCTUATION if re.search(r"[^\w'\u2019-]", word) else SPACE
        options = [self._joined(list(map(self.token, tokens)), gap)]
        if word not in self._vocabulary.numbers:
            splits = (
                [self.token(x) for x in split] for split in other_splits(word, self._vocabulary)
            )
            options += [chained(split) for split in splits if NO_TOKEN not in split]
        return either([*options, self.multiword_token(word)])

    def _joined(self, parts: list[Pattern], widest_gap: int) -> Pattern:
        return chained([parts[0], *(self.after(widest_gap, x) for x in parts[1:])])

    def _wildcard(self, word: str, in_phrase: bool) -> Pattern:
        """Within a phrase, ``*`` stands for a word and never for punctuation."""
        spelling = str(spelt(word, self._vocabulary)[0])
        expression = re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", spelling)))
        found = matched_by(expression, self._layer)
        if not in_phrase or not is_punctuation(word.replace("*", "") or "*"):
            return found
        literal = found.numbers == self._vocabulary.numbers.get(word, -1)
        return Among(
            self._layer, found.numbers[~self._vocabulary.punctuation[found.numbers] | literal]
        )

    def _lost(self, word: str) -> tuple[bool, bool]:
        """Whether spelling a word takes punctuation from its start, and whether from its end."""
        tokens = spelt(word, self._vocabulary)
        first, last = str(tokens[0])[:1], str(tokens[-1])[-1:]
        return is_punctuation(word[0]) > is_punctuation(first), is_punctuation(
            word[-1]
        ) > is_punctuation(last)

    def multiword_token(self, word: str) -> Pattern:
        """The tokens that a treebank has for one written word, as *in dem* for German *im*."""
        contents, (token, *others) = self._contents, spelt(word, self._vocabulary)
        is_annotated = len(contents.layers) > 1 or contents.syntax
        if not is_annotated and (others or token in self._vocabulary.numbers):
            return NO_TOKEN  # plain text has none, and its many chunks would be slow to search
        if not self._multiword_chunks:
            return NO_TOKEN
        chunks = np.array(self._multiword_chunks.get(self._tokenizer.cleaned(word), []), np.intp)
        options = []
        for size, places in self._first_tokens(chunks).items():
            options.append(chained([At(places), *[ANY_TOKEN] * (size - 1)]))
        return either(options)

    def parts_of(self, word: str) -> tuple[Hashable, ...]:
        """The commonest tokens that a treebank has for a multiword token, or else none."""
        if self._tokenizer.cleaned(word) not in self._multiword_chunks:
            return ()
        found = matches(self._contents, self.multiword_token(word))
        forms = Counter(
            tuple(self._vocabulary.words_of(self._layer.ids[i:j])) for i, j in zip(*found)
        )
        return max(forms, key=forms.__getitem__, default=())

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(**self._vocabulary.text_options or {"lowercase": False})

    @cached_property
    def _tagged_numbers(self) -> dict[Hashable, list[int]]:
        numbers: dict[Hashable, list[int]] = {}
        if self._vocabulary.spellings is not self._vocabulary.words:
            for number, word in enumerate(self._vocabulary.spellings):
                numbers.setdefault(word, []).append(number)
        return numbers

    @cached_property
    def _multiword_chunks(self) -> dict[str, list[int]]:
        """The distinct chunks that hold several tokens, by their spelling."""
        contents, spelling = self._contents, self._contents.spelling
        if not spelling or contents.counted_by != "word":
            return {}
        found: dict[str, list[int]] = {}
        ends = spelling.lengths.cumsum(dtype=np.int64)
        for chunk in np.flatnonzero(spelling.sizes > 1).tolist():
            written = spelling.text[ends[chunk] - spelling.lengths[chunk] : ends[chunk]].tobytes()
            text = self._tokenizer.cleaned(written.decode(errors="replace").strip())
            found.setdefault(text, []).append(chunk)
        return found

    def _first_tokens(self, chunks: Ints) -> dict[int, Ints]:
        """Where these chunks start among the tokens, by the number of tokens that they hold."""
        spelling, before, starts, sizes = self._contents.spelling, 0, [], []
        assert spelling
        for span in spans(int(spelling.starts[-1]) if len(chunks) else 0, _CHUNKS_AT_A_TIME):
            numbers = spelling.chunks_at(np.arange(span.start, min(span.stop, spelling.starts[-1])))
            lengths, is_wanted = spelling.sizes[numbers].astype(np.int64), np.isin(numbers, chunks)
            starts.append((lengths.cumsum() - lengths)[is_wanted] + before)
            sizes.append(lengths[is_wanted])
            before += int(lengths.sum())
        return {x: joined(starts)[joined(sizes) == x] for x in set(joined(sizes).tolist())}
