"""From stretches of tokens back to the text as it was written."""

from functools import lru_cache
from itertools import pairwise
from unicodedata import combining, normalize

import numpy as np

from ..store.contents import Contents
from ..store.ragged import Ints, Mask
from ..store.spelling import Spelling
from ..text.characters import normalized

# The context takes in whole chunks, unless they are as long as in text that has no spaces.
_MOST_TOKENS_IN_A_WORD = 5


def quoted(contents: Contents, starts: Ints, stops: Ints, context: int) -> list[list[str]]:
    """The text before each stretch, of it, and after it, as far as its document goes."""
    documents, bounds = contents.documents.of_tokens(starts), contents.documents.starts
    firsts = np.maximum(starts - context, bounds[documents])
    lasts = np.minimum(stops + context, bounds[documents + 1])
    if contents.spelling is None or not len(starts):
        vocabulary, ids = contents.layers["word"]

        def tokens(i: int, j: int) -> list[str]:
            return [str(vocabulary.spellings[x]) for x in ids[i:j].tolist()]

        return [
            [" ".join([*tokens(i, j), ""]) for i, j in zip(firsts.tolist(), starts.tolist())],
            [" ".join(tokens(i, j)) for i, j in zip(starts.tolist(), stops.tolist())],
            [" ".join(["", *tokens(i, j)]) for i, j in zip(stops.tolist(), lasts.tolist())],
        ]
    spelling = contents.spelling
    first, start, stop, last = (
        _Edges(contents, spelling, tokens) for tokens in (firsts, starts, stops - 1, lasts - 1)
    )
    # At the ends of a document, the punctuation beyond its outermost tokens is shown too.
    opening = np.where(firsts == bounds[documents], spelling.starts[documents], first.places)
    closing = np.where(
        lasts == bounds[documents + 1], spelling.starts[documents + 1], last.places + 1
    )
    opening = np.maximum(opening, first.places - context)
    closing = np.minimum(closing, last.places + 1 + context)
    cuts = opening, start.places, stop.places + 1, closing
    texts = zip(*(spelling.texts(i, j) for i, j in pairwise(cuts)))
    margins = zip(
        first.margins(0, opening == first.places),
        start.margins(0),
        stop.margins(1),
        last.margins(1, closing == last.places + 1),
    )
    lines: list[list[str]] = [[], [], []]
    for (left, middle, right), (skipped, before, after, dropped) in zip(texts, margins):
        end = len(middle) - after
        right = middle[end:] + right
        lines[0].append((left + middle[:before])[skipped:])
        lines[1].append(middle[before:end])
        lines[2].append(right[: len(right) - dropped].rstrip())
    return lines


class _Edges:
    """Some tokens, each in its chunk."""

    def __init__(self, contents: Contents, spelling: Spelling, tokens: Ints) -> None:
        self._contents, self._spelling, self._tokens = contents, spelling, tokens
        self.places, self._within = spelling.locate(tokens)

    def margins(self, side: int, outermost: Mask | None = None) -> list[int]:
        """How many characters of its chunk come before each token (side 0) or after it (1)."""
        spelling, (vocabulary, ids) = self._spelling, self._contents.layers["word"]
        chunks = spelling.chunks_at(self.places)
        sizes = spelling.sizes[chunks].astype(np.int64)
        rows = np.arange(len(chunks))
        if outermost is not None:
            rows = rows[outermost & (sizes > _MOST_TOKENS_IN_A_WORD)]
        _, examples, inverse = np.unique(chunks[rows], return_index=True, return_inverse=True)
        examples = rows[examples]
        texts = spelling.texts(self.places[examples], self.places[examples] + 1)
        firsts = (self._tokens - self._within)[examples].tolist()
        found = [
            _margins(text, tuple(map(str, vocabulary.words_of(ids[first : first + size]))))
            for text, first, size in zip(texts, firsts, sizes[examples].tolist())
        ]
        margins = np.zeros(len(chunks), np.int64)
        margins[rows] = [
            found[i][k][side] for i, k in zip(inverse.tolist(), self._within[rows].tolist())
        ]
        result: list[int] = margins.tolist()
        return result


@lru_cache(maxsize=256)
def _margins(text: str, words: tuple[str, ...]) -> list[tuple[int, int]]:
    """How many characters come before and after each word. One that is not found takes them all."""
    letters = list(map(_bare, text))
    places = [i for i, letter in enumerate(letters) for _ in letter] + [len(text)]
    bare, done, margins = "".join(letters), 0, []
    for word in words:
        word = "".join(map(_bare, word))
        start = bare.find(word, done)
        if start < 0 or not word:
            margins.append((0, len(text) - len(text.rstrip())))
            continue
        done = start + len(word)
        margins.append((places[start], len(text) - max(places[done], places[done - 1] + 1)))
    return margins


@lru_cache(maxsize=4096)
def _bare(character: str) -> str:
    """A character without its case and accents, as both the text and its tokens have it."""
    letters = normalize("NFKD", normalized(character)).casefold().replace("\u0131", "i")
    return "".join(c for c in letters if not combining(c))
