"""Text to batches of word numbers, by way of its chunks.

A chunk is what stands between two spaces. Few chunks are distinct, so each is tokenized once, when
it is first met, and after that its tokens are copied. No Python object is made for a token.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..background import in_background
from ..store.batch import END, HYPHEN, SPACE, Batch, Source
from ..store.builder import check_sentence_length
from ..store.numbering import PADDING, StringNumbers, between_spaces
from ..store.ragged import Bytes, Growing, Ints, joined, offsets_of, ranges
from ..store.spelling import Spelling, SpellingBuilder
from .passages import Passage
from .segmenting import check_segmentable
from .tokenizer import MARKS, Tokenizer

#: The first blocks are smaller: they are the ones in which most chunks are new.
BYTES_AT_A_TIME = 1 << 20
_END_OF_A_CHUNK = re.compile(rb"[^\0- ](?=[\0- ])")
_LINE_FEED = ord("\n")
_GAP_OF_MARK = np.full(256, HYPHEN, np.uint8)
_GAP_OF_MARK[[ord(mark) for mark in MARKS.values()]] = list(MARKS)
_GAP_OF_MARK[_LINE_FEED] = SPACE
# A shorter text says too little of its script to be refused on its own.
_LONG_TEXT = 1000
# So many blocks keep the second thread busy while the next part of a long text is prepared.
_AHEAD = 8


class _Block(NamedTuple):
    """Text that is cut off at a space, in UTF-8."""

    data: Bytes
    document_starts: Ints


class _Chunks(NamedTuple):
    """A block as the numbers of its chunks."""

    numbers: Ints
    new: Bytes  # the chunks that were not met before, a line each
    paragraph_starts: Ints
    document_starts: Ints


class EncodedText(Source):
    """One reading of some passages of text."""

    def __init__(
        self, passages: Iterable[Passage], tokenizer: Tokenizer, keep_spelling: bool = False
    ) -> None:
        self.words: list[Hashable] = []
        self.has_documents, self.text_options = False, tokenizer.options
        self._passages, self._tokenizer = passages, tokenizer
        self._kept = SpellingBuilder() if keep_spelling else None
        self._sizes = Growing(np.int32)  # how many tokens each distinct chunk holds

    def batches(self) -> Iterator[Batch]:
        numbers, lexicon = StringNumbers(), _Lexicon(self._tokenizer, self.words, self._sizes)
        lines_apart = 1 if self._tokenizer.breaks == "line" else 2
        blocks, sentences = _blocks(self._passages, self._tokenizer), _WholeSentences()
        # Giving more of the steps a thread of their own is slower: they wait for the interpreter.
        for chunks in in_background(lambda x: _chunks(x, numbers, lines_apart), blocks, _AHEAD):
            if self._kept is not None:
                self._kept.add(chunks.numbers, chunks.new, chunks.document_starts)
            yield from sentences.add(*lexicon.tokens(chunks))
        yield from sentences.finish()
        self.has_documents = sentences.documents > 1

    def spelling(self) -> Spelling:
        """The text as written, once the batches are read."""
        assert self._kept
        return self._kept.build(self._sizes.values)


def _blocks(passages: Iterable[Passage], tokenizer: Tokenizer) -> Iterator[_Block]:
    """Join short texts and cut long ones, so that no chunk or blank line spans two blocks."""
    wanted = BYTES_AT_A_TIME >> 4
    for texts in tokenizer.prepared_texts(passages):
        data, starts = _encoded(texts)
        done = 0
        while done < len(data):
            # A block may be half as long again, so that none is left very short.
            found = len(data) - done > wanted * 3 // 2 and _END_OF_A_CHUNK.search(
                data, done + wanted
            )
            cut = found.end() if found else len(data)
            block = b"".join([memoryview(data)[done:cut], PADDING])
            first, last = starts.searchsorted([done, cut])
            yield _Block(np.frombuffer(block, np.uint8), starts[first:last] - done)
            done, wanted = cut, min(2 * wanted + 1, BYTES_AT_A_TIME)


def _encoded(texts: list[str]) -> tuple[bytes, Ints]:
    """The texts in UTF-8 with spaces between them, and the place of each of those spaces."""
    if len(texts) > 2 and (together := " ".join(texts)).isascii():
        data, lengths = together.encode(), map(len, texts)
    else:
        long = [text for text in texts if len(text) > _LONG_TEXT]
        for text in long if len(long) >= len(texts) - 1 > 0 else [*long, " ".join(texts)]:
            check_segmentable(text)
        encoded = [text.encode(errors="replace") for text in texts]
        data, lengths = b" ".join(encoded), map(len, encoded)
    return data, (np.fromiter(lengths, np.int64, len(texts)) + 1).cumsum()[:-1] - 1


def _chunks(block: _Block, known: StringNumbers, lines_apart: int) -> _Chunks:
    starts, lengths = between_spaces(block.data)
    # Line feeds that come before the same chunk have only blank lines between them.
    lines = starts.searchsorted(np.flatnonzero(block.data == _LINE_FEED))
    paragraphs = lines if lines_apart == 1 else lines[1:][lines[1:] == lines[:-1]]
    numbers, new = known.numbers(block.data, starts, lengths)
    return _Chunks(numbers, new, paragraphs, starts.searchsorted(block.document_starts))


class _Tokenized(NamedTuple):
    """The tokens of some chunks, before they have numbers."""

    data: Bytes
    # By token: where it is in the data, and the gap after it.
    starts: Ints
    lengths: Ints
    gaps: Bytes
    # By chunk: how many tokens it has, which is the first, and the gap before that.
    sizes: Ints
    firsts: Ints
    leads: Bytes


def _tokenized(lines: Bytes, tokenizer: Tokenizer) -> _Tokenized:
    """Tokenize a chunk on each line. Those in ASCII go by themselves, which is quicker."""
    line_ends = np.flatnonzero(lines == _LINE_FEED)
    is_ascii = np.ones(len(line_ends), bool)
    is_ascii[line_ends.searchsorted(np.flatnonzero(lines >= 0xC0))] = False
    in_ascii = is_ascii.repeat(np.diff(line_ends, prepend=-1))
    parts = [lines] if is_ascii.all() else [lines[in_ascii], lines[~in_ascii]]
    marked = (tokenizer.marked(part.tobytes().decode()).encode() for part in parts)
    data = np.frombuffer(b"".join([b"\n", *marked, PADDING]), np.uint8)
    starts, lengths = between_spaces(data)

    # Each line feed and each token opens a stretch, and its widest mark is the gap after it.
    opens = data == _LINE_FEED
    opens[starts] = True
    openings = np.flatnonzero(opens)
    gaps = np.maximum.reduceat(_GAP_OF_MARK.take(data), openings)
    is_token = data.take(openings) != _LINE_FEED
    line_feeds = np.flatnonzero(~is_token)
    last_tokens = line_feeds[1:] - 1
    gaps[last_tokens] = np.maximum(gaps.take(last_tokens), SPACE)

    sizes = np.diff(line_feeds) - 1
    places = np.where(is_ascii, is_ascii.cumsum(), (~is_ascii).cumsum() + is_ascii.sum()) - 1
    firsts, leads = offsets_of(sizes).take(places), gaps.take(line_feeds.take(places))
    # Back in the order of the chunks, so that words are numbered as they first occur.
    sizes, gaps = sizes.take(places), gaps.compress(is_token)
    if not is_ascii.all():
        order = ranges(firsts, sizes)
        starts, lengths, gaps = starts.take(order), lengths.take(order), gaps.take(order)
    return _Tokenized(data, starts, lengths, gaps, sizes, offsets_of(sizes)[:-1], leads)


class _Lexicon:
    """The tokens of each distinct chunk."""

    def __init__(self, tokenizer: Tokenizer, words: list[Hashable], sizes: Growing) -> None:
        self._tokenizer, self._words, self._numbers = tokenizer, words, StringNumbers()
        # By chunk: how many tokens, where they are listed, and the gap before the first.
        self._sizes, self._firsts, self._leads = sizes, Growing(np.int32), Growing(np.uint8)
        # By listed token: its word, and the gap after it.
        self._ids, self._gaps = Growing(np.int32), Growing(np.uint8)

    def tokens(self, chunks: _Chunks) -> tuple[Ints, Bytes, Ints]:
        """A block's words, the gaps before and after them all, and where its documents start."""
        if len(chunks.new):
            self._learn(_tokenized(chunks.new, self._tokenizer))
        numbers = chunks.numbers.astype(np.intp)
        sizes = self._sizes.values.take(numbers)
        before = offsets_of(sizes)
        listed = np.repeat(self._firsts.values.take(numbers) - before[:-1], sizes)
        listed += np.arange(len(listed))
        gaps = np.zeros(len(listed) + 1, np.uint8)
        self._gaps.values.take(listed, out=gaps[1:], mode="wrap")
        leads = self._leads.values.take(numbers)
        led = np.flatnonzero(leads > SPACE)
        np.maximum.at(gaps, before.take(led), leads.take(led))
        documents = before.take(chunks.document_starts)
        gaps[before.take(chunks.paragraph_starts)] = gaps[documents] = END
        return self._ids.values.take(listed), gaps, documents

    def _learn(self, new: _Tokenized) -> None:
        ids, words = self._numbers.numbers(new.data, new.starts, new.lengths)
        self._words += words.tobytes().decode().split("\n")[:-1]
        self._sizes.extend(new.sizes)
        self._firsts.extend(len(self._ids.values) + new.firsts)
        self._leads.extend(new.leads)
        self._ids.extend(ids)
        self._gaps.extend(new.gaps)


class _WholeSentences:
    """Holds back the sentence that a block leaves unfinished."""

    def __init__(self) -> None:
        self.documents = 0
        self._ids: list[Ints] = []
        self._gaps: list[Bytes] = []
        self._starts: list[Ints] = []
        self._size = 0

    def add(self, ids: Ints, gaps: Bytes, document_starts: Ints) -> Iterator[Batch]:
        if self._size:
            self._gaps[-1][-1] = max(self._gaps[-1][-1], gaps[0])
        cut = gaps.tobytes().rfind(END)
        check_sentence_length(self._size + (gaps.tobytes().find(END) if cut >= 0 else len(ids)))
        if cut >= 0:
            self._hold(ids[:cut], gaps[1 : cut + 1], document_starts)
            yield from self.finish()
            ids, gaps, document_starts = ids[cut:], gaps[cut:], document_starts[:0]
        self._hold(ids, gaps[1:], document_starts)

    def _hold(self, ids: Ints, gaps: Bytes, document_starts: Ints) -> None:
        self._starts.append(document_starts + self._size)
        if len(ids):
            self._ids.append(ids)
            self._gaps.append(gaps)
            self._size += len(ids)

    def finish(self) -> Iterator[Batch]:
        gaps = joined(list(self._gaps)).astype(np.uint8, copy=False)
        gaps[-1:] = END
        batch = Batch(joined(self._ids), gaps, joined(self._starts), self.documents)
        self.documents += len(batch.document_starts)
        self._ids, self._gaps, self._starts, self._size = [], [], [], 0
        yield batch
