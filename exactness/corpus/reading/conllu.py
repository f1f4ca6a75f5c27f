"""CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import re

import numpy as np

from ..store.builder import Document, assembled
from ..store.contents import Layer
from ..store.numbering import PADDING, StringNumbers
from ..store.ragged import Bytes, Ints, Mask, eight_bytes, joined, ranges
from ..store.vocabulary import Vocabulary, VocabularyBuilder
from ..text.tokenizer import Tokenizer
from .corpus import Corpus
from .files import File, Paths, files_of, whole_lines

_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_LAYERS = {"word": "FORM", "lemma": "LEMMA", "tag": "UPOS", "xpos": "XPOS", "relation": "DEPREL"}
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*?))?\s*")
_FIELD = re.compile(r"#\s*(?:meta::|newdoc\s+)([^=]+?)\s*=\s*(.*?)\s*")
_COLUMN_NAMES = re.compile(r"\A(?:\s*#.*\n)*?#\s*global\.columns\s*=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")
_NO_SPACE = re.compile(b"SpaceAfter=No")
# Nearly every comment starts like one of these, and can be passed over unread.
_DULL_COMMENTS = np.frombuffer(b"# text =# sent_i# newpar", "<i8")


def read_conllu(
    paths: Paths, *, encoding: str = "utf-8", lowercase: bool = True, language: str | None = None
) -> Corpus:
    """A `Corpus` from CoNLL-U files, with heads and relations.

    Its layers are ``"word"``, ``"lemma"``, ``"tag"`` (UPOS) and ``"xpos"``, where the files have
    them. A document starts with each file and each ``# newdoc``. The tokens are the syntactic
    words, punctuation included: French *du* counts as *de le*, and empty nodes do not count.
    The parameters are those of `read_texts`.
    """
    tokenizer, columns = Tokenizer(lowercase, language), _Columns()
    documents: list[Document] = []
    files: list[_Treebank] = []
    size = 0
    for file in files_of(paths, encoding):
        files.append(treebank := _Treebank(file, columns))
        documents += treebank.documents(size)
        size += len(treebank.to_head)
    layers = {
        name: columns.layer(column, joined([x.words[column] for x in files]))
        for name, column in _LAYERS.items()
    }
    # A chunk of the text as written is a form, whether a space follows, and its number of words.
    keys, chunks = np.unique(joined([x.chunks for x in files]), return_inverse=True)
    forms = columns.labels["FORM"]
    written = Vocabulary(
        (forms[x >> 32] + " " * (x & 1), x >> 1 & 2**31 - 1) for x in keys.tolist()
    )
    to_head, ends = (
        joined([x.to_head for x in files]),
        np.flatnonzero(joined([x.places for x in files]) == 1),
    )
    return Corpus(assembled(layers, to_head, Layer.of(written, chunks), ends, documents, tokenizer))


class _Columns:
    """Numbers the labels in each column, across all the files."""

    def __init__(self) -> None:
        self._numbers = {name: StringNumbers() for name in ("ID", "HEAD", *_LAYERS.values())}
        self.labels: dict[str, list[str]] = {name: [] for name in self._numbers}

    def numbers(self, name: str, data: Bytes, starts: Ints, stops: Ints) -> Ints:
        """Each label is taken with the tab or line feed after it, so that none is empty."""
        numbers, new = self._numbers[name].numbers(data, starts, stops + 1 - starts)
        self.labels[name] += re.findall("(.*?)[\t\n]\n", new.tobytes().decode())
        return numbers

    def layer(self, name: str, ids: Ints) -> Layer:
        """Only the labels that words have. One at the end of a line may have a second number."""
        merged = VocabularyBuilder()
        numbers = merged.ids_of(self.labels[name])
        return Layer(merged.build(), numbers).of_tokens(ids)


class _Treebank:
    """One file. Its lines are found and cut at their tabs in arrays, a block at a time."""

    def __init__(self, file: File, columns: _Columns) -> None:
        self._file, self._columns, self._names = file, columns, _COLUMNS
        self._comments: list[tuple[int, str]] = []
        parts, lines = [], 0
        for block in whole_lines(file.blocks()):
            if not lines:
                self._read_column_names(block)
            parts.append(self._read_rows(block.replace("\n\ufeff", "\n"), lines + 1))
            lines += block.count("\n")
        self._read_sentences(
            {x: joined([part[x] for part in parts]) for x in ("line", "space", *columns.labels)}
        )

    def _read_column_names(self, start: str) -> None:
        if found := _COLUMN_NAMES.match(start):
            self._names = found[1].split()
            if self._names[:1] != ["ID"] or "FORM" not in self._names:
                raise self._file.fault(1, "the columns must start with ID, and include FORM")

    def _read_rows(self, block: str, first_line: int) -> dict[str, Ints]:
        """For each line that starts with a digit: its number, its labels, and any space."""
        text = b"".join([block.encode(errors="replace"), b"_\t", PADDING])
        data = np.frombuffer(text, np.uint8)
        separators = np.flatnonzero(data[: -len(PADDING) - 2] - np.uint8(ord("\t")) < 2)
        line_ends = np.flatnonzero(data.take(separators) == ord("\n"))
        stops = separators.take(line_ends)
        starts = np.append(0, stops[:-1] + 1)
        is_row = data.take(starts) - np.uint8(ord("0")) < 10
        self._read_comments(text, starts, stops, ~is_row & (stops > starts), first_line)

        rows, width = np.flatnonzero(is_row), len(self._names)
        fields = np.diff(line_ends, prepend=-1).take(rows)
        if (wrong := fields != width).any():
            message = f"CoNLL-U has {width} fields between tabs, not {fields[wrong][0]}"
            raise self._file.fault(first_line + rows[wrong][0], message)
        found: dict[str, Ints] = {"line": first_line + rows}
        first_tabs = line_ends.take(rows) - (width - 1)
        blank = np.full(len(rows), len(text) - len(PADDING) - 2)  # stands for a missing column
        for name in self._columns.labels:
            field = blank, blank + 1
            if name in self._names:
                ends = first_tabs + self._names.index(name)
                field = (
                    (starts.take(rows) if name == "ID" else separators.take(ends - 1) + 1),
                    separators.take(ends),
                )
            found[name] = self._columns.numbers(name, data, *field)
        spaces = np.ones(len(stops), np.int8)
        spaces[stops.searchsorted([x.start() for x in _NO_SPACE.finditer(text)])] = 0
        return found | {"space": spaces.take(rows)}

    def _read_comments(
        self, text: bytes, starts: Ints, stops: Ints, others: Mask, first_line: int
    ) -> None:
        eights = eight_bytes(np.frombuffer(text, np.uint8))
        lines = np.flatnonzero(others)
        lines = lines[(eights[starts[lines], None] != _DULL_COMMENTS).all(1)]
        for line, start, stop in zip(*(x.tolist() for x in (lines, starts[lines], stops[lines]))):
            comment = text[start:stop].decode().strip()
            if comment and not comment.startswith("#"):
                raise self._file.fault(
                    first_line + line, "a line of CoNLL-U starts with a number or #"
                )
            self._comments.append((first_line + line, comment))

    def _read_sentences(self, rows: dict[str, Ints]) -> None:
        lines, labels = rows["line"], self._columns.labels
        ids, sizes = np.array([_id(x) for x in labels["ID"]], np.int64).reshape(-1, 2)[rows["ID"]].T
        # A sentence is a run of adjacent lines. Each row must have the number of the next word.
        is_word, opens = sizes == 1, np.diff(lines, prepend=-1) != 1
        sentences, words_before = opens.cumsum() - 1, is_word.cumsum() - is_word
        bounds = np.append(words_before[opens], np.count_nonzero(is_word))
        expected, lengths = words_before - bounds[sentences] + 1, np.diff(bounds)[sentences]
        if (wrong := (ids != expected) & (sizes != 0)).any():
            row = int(wrong.argmax())
            given = labels["ID"][rows["ID"][row]]
            message = f"the ID is {given!r:.20}, where {expected[row]} should follow"
            raise self._file.fault(lines[row], message)

        spans = np.flatnonzero(sizes > 1)
        span_ends = words_before[spans] + sizes[spans]
        wrong = ids[spans] + sizes[spans] - 1 > lengths[spans]
        wrong[1:] |= words_before[spans][1:] < span_ends[:-1]
        if wrong.any():
            raise self._file.fault(
                lines[spans[wrong][0]], "the multiword token covers words that it cannot"
            )
        is_chunk, words = sizes > 0, np.flatnonzero(is_word)
        is_chunk[words[ranges(words_before[spans], sizes[spans])]] = False
        self.chunks = (rows["FORM"].astype(np.int64) << 32 | sizes << 1 | rows["space"])[is_chunk]

        heads = np.array([_head(x) for x in labels["HEAD"]], np.int64)[rows["HEAD"][words]]
        if (wrong := (heads < 0) | (heads > lengths[words])).any():
            row = words[wrong][0]
            message = (
                f"the head {labels['HEAD'][rows['HEAD'][row]]!r:.20} is no word of this sentence"
            )
            raise self._file.fault(lines[row], message)
        self.places, self._lines = ids[words], lines[words]
        self.to_head = np.where(heads > 0, heads - self.places, 0).astype(np.int32)
        self.words = {name: rows[name][words] for name in _LAYERS.values()}

    def documents(self, tokens_before: int) -> list[Document]:
        name = self._file.name
        fields: dict[str, object] = {"file": name}
        documents: list[Document] = [(tokens_before, name, fields)]
        places = self._lines.searchsorted([line for line, _ in self._comments]) + tokens_before
        for place, (line, comment) in zip(places.tolist(), self._comments):
            if found := _NEW_DOCUMENT.fullmatch(comment):
                fields = {"file": name}
                documents.append((place, found[1] or f"{name}:{line}", fields))
            elif found := _FIELD.fullmatch(comment):
                fields[found[1]] = found[2]
        # The file itself is a document only if it has words before its first # newdoc.
        return documents[1:] if documents[1:] and documents[1][0] == tokens_before else documents


def _id(text: str) -> tuple[int, int]:
    """A row's first word, and how many words it stands for: none for an empty node."""
    found = _ID.fullmatch(text)
    if not found or (found[2] and int(found[2]) <= int(found[1])):
        return -1, 1
    return int(found[1]), 0 if found[3] else int(found[2] or found[1]) - int(found[1]) + 1


def _head(text: str) -> int:
    return 0 if text == "_" else int(text) if text.isdecimal() and len(text) < 10 else -1
