"""From stretches of tokens back to the text as it was written."""

from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, normalize

import numpy as np

from ...arrays.arithmetic import spans
from ..store.contents import Contents
from ..store.ragged import Mask, Positions
from ..store.spelling import Spelling
from ..text.characters import normalized

_LINES_AT_A_TIME = 1 << 12
# The context takes in whole chunks, unless they are as long as in text that has no spaces.
_MOST_TOKENS_IN_A_WORD = 5


class _Chunk(NamedTuple):
    """What stands between two spaces, with where each of its tokens starts and stops."""

    text: str
    edges: list[int]


class _Cuts(NamedTuple):
    """Points in the text. Each is the place of a chunk, its text, and a character of that."""

    places: Positions
    texts: list[str]
    offsets: list[int]


class Quoter:
    """Quotes from one corpus. It reads each chunk once, however many lines fall in that chunk."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._chunks: dict[int, _Chunk] = {}

    def quoted(self, starts: Positions, stops: Positions, context: int) -> list[list[str]]:
        """The text before each stretch, of it, and after it, as far as its document goes."""
        columns: list[list[str]] = [[], [], []]
        for span in spans(len(starts), _LINES_AT_A_TIME):
            for column, texts in zip(columns, self._part(starts[span], stops[span], context)):
                column += texts
        return columns

    def _part(self, starts: Positions, stops: Positions, context: int) -> list[list[str]]:
        spelling, bounds = self._contents.spelling, self._contents.documents.starts
        documents = self._contents.documents.of_tokens(starts)
        firsts = np.maximum(starts - context, bounds[documents])
        lasts = np.minimum(stops + context, bounds[documents + 1])
        if spelling is None:
            return [
                [" ".join([*x, ""]) for x in self._tokens(firsts, starts)],
                [" ".join(x) for x in self._tokens(starts, stops)],
                [" ".join(["", *x]) for x in self._tokens(stops, lasts)],
            ]
        opens, closes = firsts == bounds[documents], lasts == bounds[documents + 1]
        first, start = self._cuts(spelling, firsts, 0, opens), self._cuts(spelling, starts, 0)
        stop, last = self._cuts(spelling, stops - 1, 1), self._cuts(spelling, lasts - 1, 1, closes)
        # At the ends of a document, the punctuation beyond its outermost tokens is shown too.
        opening = np.maximum(spelling.starts[documents], first.places - opens * context)
        closing = np.minimum(spelling.starts[documents + 1], last.places + 1 + closes * context)
        before = zip(spelling.texts(opening, first.places), _between(spelling, first, start))
        after = zip(_between(spelling, stop, last), spelling.texts(last.places + 1, closing))
        return [
            [x + y for x, y in before],
            _between(spelling, start, stop),
            [(x + y).rstrip() for x, y in after],
        ]

    def _tokens(self, starts: Positions, stops: Positions) -> list[list[str]]:
        vocabulary, ids = self._contents.layers["word"]
        words, stretches = vocabulary.spellings, zip(starts.tolist(), stops.tolist())
        return [[str(words[x]) for x in ids[i:j].tolist()] for i, j in stretches]

    def _cuts(
        self, spelling: Spelling, tokens: Positions, side: int, at_end: Mask | None = None
    ) -> _Cuts:
        """The point before each token (side 0) or after it (side 1).

        `at_end` is given for the ends of the context, and says which are ends of a document too.
        """
        places, within = spelling.locate(tokens)
        numbers = spelling.chunks_at(places)
        sizes = spelling.sizes[numbers].astype(np.int64)
        is_whole = np.zeros(len(tokens), bool)
        if at_end is not None:
            is_whole = at_end | (sizes <= _MOST_TOKENS_IN_A_WORD)
        distinct, examples = np.unique(numbers, return_index=True)
        is_new = [number not in self._chunks for number in distinct.tolist()]
        new = examples[np.array(is_new)]
        texts = spelling.texts(places[new], places[new] + 1)
        words = self._tokens((tokens - within)[new], (tokens - within + sizes)[new])
        edges = map(_edges, texts, words)
        self._chunks.update(zip(numbers[new].tolist(), map(_Chunk, texts, edges)))
        chunks = [self._chunks[number] for number in numbers.tolist()]
        offsets = [
            side * len(chunk.text) if whole else chunk.edges[2 * place + side]
            for chunk, place, whole in zip(chunks, within.tolist(), is_whole.tolist())
        ]
        return _Cuts(places, [chunk.text for chunk in chunks], offsets)


def _between(spelling: Spelling, start: _Cuts, stop: _Cuts) -> list[str]:
    middles = spelling.texts(np.minimum(start.places + 1, stop.places), stop.places)
    in_one = (start.places == stop.places).tolist()
    pieces = zip(in_one, start.texts, start.offsets, middles, stop.texts, stop.offsets)
    return [x[i:j] if same else x[i:] + middle + y[:j] for same, x, i, middle, y, j in pieces]


def _edges(text: str, words: list[str]) -> list[int]:
    """Where each word starts and stops in a chunk.

    A word that is not spelt there, such as *dem* in German *im*, stands for the whole chunk.
    """
    if text.isascii():
        bare, places = text.lower(), list(range(len(text) + 1))
    else:
        letters = list(map(_bare, text))
        bare = "".join(letters)
        places = [i for i, letter in enumerate(letters) for _ in letter] + [len(text)]
    done = 0
    edges: list[int] = []
    for word in words:
        word = word.lower() if word.isascii() else "".join(map(_bare, word))
        start = bare.find(word, done) if word else -1
        if start >= 0:
            done = start + len(word)
            edges += places[start], max(places[done], places[done - 1] + 1)
        elif len(words) <= _MOST_TOKENS_IN_A_WORD:
            edges += 0, len(text.rstrip())
        else:
            edges += places[done], places[done]
    return edges


@lru_cache(maxsize=4096)
def _bare(character: str) -> str:
    """A character without its case and accents, as both the text and its tokens have it."""
    letters = normalize("NFKD", normalized(character)).casefold().replace("\u0131", "i")
    return "".join(c for c in letters if not combining(c))
