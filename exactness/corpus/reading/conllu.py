"""CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from ..store.builder import Document, assembled
from ..store.contents import Layer
from ..store.numbering import PADDING, StringNumbers
from ..store.ragged import Bytes, Growing, Ints, Mask, eight_bytes, joined, offsets_of, ranges
from ..store.vocabulary import Vocabulary, VocabularyBuilder
from ..text.tokenizer import Tokenizer
from .corpus import Corpus
from .fields import with_typed_fields
from .files import File, Paths, files_of, whole_lines

_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_LAYERS = {"word": "FORM", "lemma": "LEMMA", "tag": "UPOS", "xpos": "XPOS", "relation": "DEPREL"}
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id)?(?:\s*=\s*(.*)|\s+([^=]*))?")
_FIELD = re.compile(r"#\s*(meta::|newdoc[\s_]+)?([^=]+?)\s*=\s*(.*)")
_ABOUT_A_SENTENCE = re.compile(r"(text|translit|sent_id|newpar)(\b.*|_[a-z]{2,3}|_id)|global\..*")
_COLUMN_NAMES = re.compile(r"\A(?:\s*#.*\n)*?#\s*global\.columns\s*=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")
_NO_SPACE = re.compile(b"SpaceAfter=No")
# Nearly every comment starts like one of these, and can be passed over unread.
_DULL_COMMENTS = np.frombuffer(b"# text =# sent_i# newpar", "<i8")


def read_conllu(
    paths: Paths,
    *,
    document: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    lowercase: bool = True,
    language: str | None = None,
) -> Corpus:
    r"""Read CoNLL-U files, the format of Universal Dependencies, with their heads and relations.

    Parameters
    ----------
    paths, encoding, errors, lowercase, language
        As in `read_texts`.
    document
        The key of a comment, such as ``"speaker"`` for ``# speaker = Ann``. A new document starts
        wherever its value changes. One always starts with a file and at ``# newdoc``.

    Returns
    -------
    Corpus
        Its tokens are the syntactic words, punctuation included. French *du* counts as *de le*,
        and empty nodes do not count. Its layers are ``"word"``, ``"lemma"``, ``"tag"`` (UPOS) and
        ``"xpos"``, where the files have them. Its metadata is each document's ``file`` and
        ``folder``, and each comment of the form ``# key = value`` that has one value throughout it.

    Examples
    --------
    >>> from io import StringIO
    >>> row = "1 Teas tea NOUN _ _ 0 root _ _".replace(" ", "\t")
    >>> corpus = read_conllu(StringIO(f"# newdoc id = a\n# year = 1990\n{row}\n"))
    >>> list(corpus.layer("lemma")), corpus.documents, corpus.metadata["year"]
    ([['tea']], ('a',), (1990,))
    """
    tokenizer, columns = Tokenizer(lowercase, language), _Columns()
    documents: list[Document] = []
    files: list[_Treebank] = []
    size = 0
    for file in files_of(paths, encoding, errors):
        files.append(treebank := _Treebank(file, columns, document))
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
    if document and not any(document in fields for _, _, fields in documents):
        raise ValueError(f"no file has a comment of the form '# {document} = ...'")
    to_head = joined([x.to_head for x in files])
    ends = offsets_of(joined([x.sentence_lengths for x in files]))
    contents = assembled(layers, to_head, Layer.of(written, chunks), ends, documents, tokenizer)
    return Corpus(with_typed_fields(contents))


class _Columns:
    """Numbers the labels in each column, across all the files."""

    def __init__(self) -> None:
        self._numbers = {name: StringNumbers() for name in ("ID", "HEAD", *_LAYERS.values())}
        self.labels: dict[str, list[str]] = {name: [] for name in self._numbers}
        self._is_blank = Growing(bool)

    def numbers(self, name: str, data: Bytes, starts: Ints, stops: Ints) -> Ints:
        """Each label is taken with the tab or line feed after it, so that none is empty."""
        numbers, new = self._numbers[name].numbers(data, starts, stops + 1 - starts)
        self.labels[name] += re.findall("(.*?)[\t\n]\n", new.tobytes().decode())
        return numbers

    def blank_forms(self) -> Mask:
        """Which forms are empty or all spaces."""
        new = self.labels["FORM"][len(self._is_blank.values) :]
        self._is_blank.extend(np.array([not form.strip() for form in new], bool))
        return self._is_blank.values

    def layer(self, name: str, ids: Ints) -> Layer:
        """Only the labels that words have. One at the end of a line may have a second number."""
        merged = VocabularyBuilder()
        numbers = merged.ids_of(self.labels[name])
        return Layer(merged.build(), numbers).of_tokens(ids)


class _Treebank:
    """One file. Its lines are found and cut at their tabs in arrays, a block at a time."""

    def __init__(self, file: File, columns: _Columns, document_key: str | None) -> None:
        self._document_key = document_key
        self._file, self._columns, self._names = file, columns, _COLUMNS
        self._comments: list[tuple[int, str]] = []
        parts, lines = [], 0
        blocks = whole_lines(file.blocks())
        first = next(blocks, "\n")
        if found := _COLUMN_NAMES.match(first):
            self._names = found[1].split()
        if "FORM" not in self._names or "ID" in self._names[1:]:
            raise file.fault(1, "the columns must include FORM, and any ID must be the first")
        blocks = chain([first], blocks)
        if "ID" not in self._names:
            self._names, blocks = ["ID", *self._names], _with_ids(blocks)
        for block in blocks:
            parts.append(self._read_rows(block.replace("\n\ufeff", "\n"), lines + 1))
            lines += block.count("\n")
        self._read_sentences(
            {x: joined([part[x] for part in parts]) for x in ("line", "space", *columns.labels)}
        )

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
        if not self._document_key:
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
        # Some parsers make a token of a run of spaces. It is no word, so the others move up.
        is_kept = is_word & ~self._columns.blank_forms()[rows["FORM"]]
        kept_before = offsets_of(is_kept[words])
        first = words_before[is_chunk]
        kept_sizes = kept_before[first + sizes[is_chunk]] - kept_before[first]
        forms = rows["FORM"][is_chunk].astype(np.int64)
        self.chunks = forms << 32 | kept_sizes << 1 | rows["space"][is_chunk]
        self.sentence_lengths = np.diff(kept_before[bounds])

        heads = np.array([_head(x) for x in labels["HEAD"]], np.int64)[rows["HEAD"][words]]
        if (wrong := (heads < 0) | (heads > lengths[words])).any():
            row = words[wrong][0]
            message = (
                f"the head {labels['HEAD'][rows['HEAD'][row]]!r:.20} is no word of this sentence"
            )
            raise self._file.fault(lines[row], message)
        own = np.flatnonzero(is_kept[words])
        heads = np.where(heads > 0, heads - ids[words], 0)[own] + own
        to_head = np.where(is_kept[words[heads]], kept_before[heads] - kept_before[own], 0)
        self.to_head, self._lines = to_head.astype(np.int32), lines[is_kept]
        self.words = {name: rows[name][is_kept] for name in _LAYERS.values()}

    def documents(self, tokens_before: int) -> list[Document]:
        file = self._file.name
        documents = [_Commented(tokens_before, file)]
        places = self._lines.searchsorted([line for line, _ in self._comments]) + tokens_before
        for place, above in groupby(zip(places.tolist(), self._comments), itemgetter(0)):
            comments = [comment for _, comment in above]
            # The comments above a sentence are about its document, even those before # newdoc.
            start = next(filter(None, (self._name_of_new(*x, documents[-1]) for x in comments)), "")
            if start:
                if len(documents) == 1 and place == tokens_before:
                    documents.clear()  # the file has no words before its first document
                documents.append(_Commented(place, start))
            has_started = False
            for line, comment in comments:
                if found := _NEW_DOCUMENT.fullmatch(comment):
                    name = found[1] or found[2] or f"{file}:{line}"
                    if has_started:  # the one before it is empty
                        documents.append(_Commented(place, name))
                    documents[-1].name, has_started = name, True
                elif found := _FIELD.fullmatch(comment):
                    key, value = found[2], found[3]
                    if (
                        found[1]
                        or key == self._document_key
                        or not _ABOUT_A_SENTENCE.fullmatch(key)
                    ):
                        documents[-1].note(
                            key, value, bool(found[1]) or place == documents[-1].start
                        )
        return [(x.start, x.name, {**self._file.fields, **x.fields}) for x in documents]

    def _name_of_new(self, line: int, comment: str, current: _Commented) -> str | None:
        """A name for the document that a comment starts, if it starts one."""
        found = _FIELD.fullmatch(comment)
        changes = (
            found and found[2] == self._document_key and found[3] != current.fields.get(found[2])
        )
        return f"{self._file.name}:{line}" if changes or _NEW_DOCUMENT.fullmatch(comment) else None


class _Commented:
    """A document, and what its comments say of it."""

    def __init__(self, start: int, name: str) -> None:
        self.start, self.name = start, name
        self.fields: dict[str, str | None] = {}

    def note(self, key: str, value: str, may_be_new: bool) -> None:
        """A key that changes its value, or first comes late, is about single sentences."""
        if key in self.fields:
            self.fields[key] = value if value == self.fields[key] else None
        elif may_be_new:
            self.fields[key] = value


def _with_ids(blocks: Iterable[str]) -> Iterator[str]:
    """CoNLL-U Plus may leave out the ID, and then each row is the next word."""
    number = 0
    for block in blocks:
        lines = block.split("\n")
        for i, line in enumerate(lines[:-1]):
            is_row = line.strip() and ("\t" in line or not line.startswith("# "))
            number = number + 1 if is_row else 0
            lines[i] = f"{number}\t{line}" if is_row else line
        yield "\n".join(lines)


def _id(text: str) -> tuple[int, int]:
    """A row's first word, and how many words it stands for: none for an empty node."""
    found = _ID.fullmatch(text)
    if not found or (found[2] and int(found[2]) <= int(found[1])):
        return -1, 1
    return int(found[1]), 0 if found[3] else int(found[2] or found[1]) - int(found[1]) + 1


def _head(text: str) -> int:
    return 0 if text == "_" else int(text) if text.isdecimal() and len(text) < 10 else -1
