"""The text as it was written, kept as the numbers of its chunks.

A chunk is what stands between two spaces, such as ``(oil-rich),``. It holds any number of tokens.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

import numpy as np

from ...arrays.arithmetic import spans
from .ragged import Bytes, Counts, Ints, Lengthening, Mask, joined, narrowed, offsets_of, ranges

# The tokens before every so many chunks are noted, so that a token's chunk is quick to find.
_STRIDE = 32
_STRIDES_AT_A_TIME = 1 << 13
# Stored formats have the arrays in this order.
_STORED = ("_low", "_high", "text", "lengths", "sizes", "starts", "_tokens_before")


class ChunkNumbers:
    """The number of each chunk in turn, in two parts, since three bytes nearly always do."""

    def __init__(self) -> None:
        self.low, self.high = Lengthening(np.uint16), Lengthening(np.uint8)

    def __len__(self) -> int:
        return len(self.low)

    def extend(self, numbers: Ints) -> None:
        largest = int(numbers.max(initial=0))
        if largest >> 16 or len(self.high):
            self.high.extend(np.zeros(len(self.low) - len(self.high), np.uint8))
            self.high.extend(narrowed(numbers >> 16, largest >> 16))
        self.low.extend(numbers.astype(np.uint16))


class Spelling:
    """The chunks of a whole corpus, from which any stretch of its text can be quoted."""

    def __init__(
        self, chunks: Ints | ChunkNumbers, text: Bytes, lengths: Ints, sizes: Counts, starts: Ints
    ) -> None:
        if not isinstance(chunks, ChunkNumbers):
            numbers, chunks = chunks, ChunkNumbers()
            chunks.extend(numbers)
        # The high parts are left empty if they would all be 0.
        self._low, self._high = chunks.low.finished(), chunks.high.finished()
        #: The distinct chunks in UTF-8, each with the space after it if there is one.
        self.text = text
        #: For each distinct chunk, its length in bytes and in tokens.
        self.lengths = narrowed(lengths, int(lengths.max(initial=0)))
        self.sizes = narrowed(sizes, int(sizes.max(initial=0)))
        #: Where each document starts among the chunks, and last of all where they end.
        self.starts = starts
        marks = [
            np.add.reduceat(sizes, np.arange(0, len(sizes), _STRIDE), dtype=np.int64)
            for span in spans(len(chunks), _STRIDE * _STRIDES_AT_A_TIME)
            for sizes in [self.sizes.take(self._chunks(itemgetter(span)))]
        ]
        self._tokens_before = narrowed(before := offsets_of(joined(marks)), int(before[-1]))

    def arrays(self) -> list[Ints]:
        """All that it holds, as `from_arrays` takes it."""
        return [getattr(self, name) for name in _STORED]

    @classmethod
    def from_arrays(cls, *arrays: Ints) -> "Spelling":
        spelling = cls.__new__(cls)
        vars(spelling).update(zip(_STORED, arrays))
        return spelling

    @cached_property
    def _offsets(self) -> Ints:
        return offsets_of(self.lengths)

    def chunks_at(self, places: Ints) -> Ints:
        """The numbers of the chunks at these places. One past the end stands for the last."""
        return self._chunks(lambda part: part.take(places, mode="clip"))

    def _chunks(self, chosen_from: Callable[[Ints], Ints]) -> Ints:
        low = chosen_from(self._low)
        return low | chosen_from(self._high).astype(np.uint32) << 16 if len(self._high) else low

    def of_documents(self, chosen: Mask) -> "Spelling":
        lengths = np.diff(self.starts)
        kept, chunks = chosen.repeat(lengths), ChunkNumbers()
        for span in spans(len(kept), _STRIDE * _STRIDES_AT_A_TIME):
            chunks.extend(self._chunks(itemgetter(span))[kept[span]])
        return Spelling(chunks, self.text, self.lengths, self.sizes, offsets_of(lengths[chosen]))

    def locate(self, tokens: Ints) -> tuple[Ints, Ints]:
        """The place of each token's chunk, and how many of the chunk's tokens come before it."""
        before = self._tokens_before
        strides = before.searchsorted(tokens.astype(before.dtype), "right") - 1
        places = strides[:, None] * _STRIDE + np.arange(_STRIDE)
        sizes = self.sizes.take(self.chunks_at(places)).astype(np.int64)
        left = (tokens - before[strides])[:, None] - (sizes.cumsum(1) - sizes)
        found = np.arange(len(tokens)), (left < sizes).argmax(1)
        return places[found], left[found]

    def texts(self, starts: Ints, stops: Ints) -> list[str]:
        """The text of each stretch of chunks."""
        chunks = self.chunks_at(ranges(starts, stops - starts))
        lengths = self.lengths.take(chunks).astype(np.int64)
        data = self.text.take(ranges(self._offsets.take(chunks), lengths)).tobytes()
        cuts = offsets_of(lengths).take(offsets_of(stops - starts)).tolist()
        return [data[i:j].decode(errors="replace") for i, j in pairwise(cuts)]


class SpellingBuilder:
    """Gathers the chunks of a text, a block at a time, in as little room as they will end in."""

    def __init__(self) -> None:
        self._chunks, self._lines = ChunkNumbers(), Lengthening(np.uint8)
        self._starts: list[Ints] = []

    def add(self, numbers: Ints, new: Bytes, document_starts: Ints) -> None:
        """`new` has the chunks that were not met before, each with a line feed after it."""
        self._starts.append(document_starts + len(self._chunks))
        self._chunks.extend(numbers)
        self._lines.extend(new)

    def build(self, sizes: Counts) -> Spelling:
        """`sizes` has the number of tokens in each distinct chunk."""
        text = self._lines.finished()
        starts = joined([*self._starts, np.array([len(self._chunks)])])
        ends = np.flatnonzero(text == ord("\n"))
        text[ends] = ord(" ")
        return Spelling(self._chunks, text, np.diff(ends, prepend=-1), sizes, starts)
