"""Vertical files, as the Corpus Workbench and Sketch Engine use them: a token to a line."""

from __future__ import annotations

from collections.abc import Sequence

from ..store.builder import ContentsBuilder
from ..store.contents import Contents
from ..text.tokenizer import Tokenizer
from .corpus import Corpus
from .fields import with_typed_fields
from .files import File, Paths, files_of
from .vertical_elements import Element, Structure, documents_of, tags_on, unescaped

_ROWS_AT_A_TIME = 1 << 12
_SENTENCE_MARKS = frozenset(".!?\u2026\u3002\u0964")
# No tag set is this large while there are fewer lemmas.
_MANY_TAGS = 100


def read_vertical(
    paths: Paths,
    columns: Sequence[str] = ("word", "tag", "lemma"),
    *,
    document: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    lowercase: bool = True,
    language: str | None = None,
) -> Corpus:
    r"""Read vertical files, which have a token on each line and elements such as ``<s>``.

    Nothing between ``<s>`` and ``</s>`` ends a sentence. Elsewhere one ends at a blank line and at
    a block element such as ``<p>``. In a file with neither ``<s>`` nor blank lines between its
    sentences, one also ends after a full stop.

    Parameters
    ----------
    paths, encoding, errors, lowercase, language
        As in `read_texts`.
    columns
        A name for each of the fields between tabs. One must be ``"word"``.
    document
        The element that holds a document. By default it is ``doc`` or ``text``, or else the
        outermost element that repeats and has attributes.

    Returns
    -------
    Corpus
        It has a layer for each column. A document's metadata is its ``file``, its ``folder``, and
        the attributes of its element, of those around it, and of those that no document has twice.
        Where two elements have the same attribute, the other's gets a name such as
        ``corpus_id``.

    Examples
    --------
    >>> from io import StringIO
    >>> text = '<doc id="a" year="1990">\n<s>\nGreen\tJJ\tgreen\nteas\tNNS\ttea\n</s>\n</doc>\n'
    >>> corpus = read_vertical(StringIO(text))
    >>> list(corpus.layer("lemma")), corpus.documents, corpus.metadata["year"]
    ([['green', 'tea']], ('a',), (1990,))
    """
    if isinstance(columns, str) or "word" not in columns or len(set(columns)) < len(columns):
        raise ValueError(f"columns must be different names, one of them 'word', not {columns!r}")
    # Heads are not read from these files, so a column of relations is a layer like any other.
    builder = ContentsBuilder(["deprel" if name == "relation" else name for name in columns])
    tokenizer = Tokenizer(lowercase, language)
    for file in files_of(paths, encoding, errors):
        whole = Element("", file.fields, (), builder.size)
        elements = _read(file, columns, builder, Structure(whole, document))
        whole.stop = builder.size
        builder.documents += documents_of(whole, elements, document)
        if document and all(element.name != document for element in elements):
            raise ValueError(f"{file.name} has no element <{document}>")
    contents = builder.build(tokenizer)
    _check_order(contents)
    return Corpus(with_typed_fields(contents))


def _read(
    file: File, columns: Sequence[str], builder: ContentsBuilder, structure: Structure
) -> list[Element]:
    """Add a file's tokens and sentences to the builder, and return its elements."""
    word, width = list(columns).index("word"), len(columns)
    rows: list[list[str]] = []
    written: list[str] = []
    full_stops: list[int] = []
    blank_lines: list[int] = []
    lines = enumerate(file.lines(), 1)
    for number, line in lines:
        if "<" in line[:9] and (tags := tags_on(line, lines)) is not None:
            for tag in tags:
                if tag[2] == "g" and written:  # glue: no space here
                    written[-1] = written[-1].rstrip()
                else:
                    structure.add(tag, builder.size + len(rows))
        elif not line.strip():
            if not structure.is_in_a_sentence:
                blank_lines.append(builder.size + len(rows))
        else:
            fields = line.rstrip("\t ").split("\t")
            if len(fields) != width and len(fields := line.split("\t")) != width:
                raise file.fault(
                    number,
                    f"there are {len(fields)} fields between tabs, but the columns are "
                    f"{', '.join(columns)}; name them with columns= or --columns",
                )
            if "&" in line:
                fields = list(map(unescaped, fields))
            if not fields[word].strip():
                continue
            if len(rows) >= _ROWS_AT_A_TIME:
                builder.add(list(zip(*rows)), written, is_whole=False)
                rows, written = [], []
            rows.append(fields)
            written.append(fields[word] + " ")
            if fields[word] in _SENTENCE_MARKS:
                full_stops.append(builder.size + len(rows))
    if rows:
        builder.add(list(zip(*rows)), written)
    builder.ends += structure.sentence_ends + blank_lines
    if not structure.has_sentences and 2 * len(set(blank_lines)) < len(full_stops):
        builder.ends += full_stops
    return structure.elements


def _check_order(contents: Contents) -> None:
    if {"tag", "lemma"} <= set(contents.layers):
        tags, lemmas = (len(contents.layers[name].vocabulary) for name in ("tag", "lemma"))
        if tags > max(_MANY_TAGS, 2 * lemmas):
            raise ValueError(
                f"there are {tags:,} different tags but only {lemmas:,} lemmas, so the columns "
                "seem to be in another order; name them with columns= or --columns"
            )
