"""Vertical files, as the Corpus Workbench and Sketch Engine use them: a token to a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple

from ..store.builder import ContentsBuilder
from ..store.contents import Contents
from ..text.tokenizer import Tokenizer
from .corpus import Corpus
from .files import File, Paths, files_of

_TAG = re.compile(r"\s*<(/?)([A-Za-z_][\w.:-]*)((?:\s[^\t]*?)?)(/?)>\s*|\s*<[?!].*>\s*")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7});")
_DOCUMENT_ELEMENTS = ("doc", "text")
_SENTENCE_ELEMENTS = ("s", "sentence")
_SENTENCE_MARKS = frozenset(".!?\u2026\u3002\u0964")
# Elements that mark a few words inside a sentence.
_INLINE_ELEMENTS = ("g", "ne", "np", "name", "term", "hi", "mwe", "phr", "chunk", "corr", "err")
# No tag set is this large while there are fewer lemmas.
_MANY_TAGS = 100


class _Element(NamedTuple):
    name: str
    start: int
    depth: int
    own: dict[str, str]
    inherited: dict[str, str]


def read_vertical(
    paths: Paths,
    columns: Sequence[str] = ("word", "tag", "lemma"),
    *,
    document: str | None = None,
    encoding: str = "utf-8",
    lowercase: bool = True,
    language: str | None = None,
) -> Corpus:
    """A `Corpus` from vertical files, with a layer for each of their `columns`.

    `document` names the element that holds a document, whose attributes become metadata. By
    default it is ``doc`` or ``text``, or else the outermost element that repeats and has
    attributes. Sentences end at ``<s>`` and other block elements and at blank lines; in a file
    with neither ``<s>`` nor blank lines between sentences, also after a full stop. The rest is as
    in `read_texts`.
    """
    if isinstance(columns, str) or "word" not in columns or len(set(columns)) < len(columns):
        raise ValueError(f"columns must be different names, one of them 'word', not {columns!r}")
    # Heads are not read from these files, so a column of relations is a layer like any other.
    builder = ContentsBuilder(["deprel" if name == "relation" else name for name in columns])
    tokenizer = Tokenizer(lowercase, language)
    for file in files_of(paths, encoding):
        start = builder.size
        elements = _read(file, columns, builder)
        _add_documents(file, start, elements, document, builder)
    contents = builder.build(tokenizer)
    _check_order(contents)
    return Corpus(contents)


def _read(file: File, columns: Sequence[str], builder: ContentsBuilder) -> list[_Element]:
    word = list(columns).index("word")
    rows: list[list[str]] = []
    written: list[str] = []
    elements: list[_Element] = []
    opened: list[_Element] = []
    full_stops: list[int] = []
    blank_lines = 0

    def end_sentence() -> None:
        if rows:
            builder.add(list(zip(*rows)), written)
            del rows[:], written[:]

    for number, line in enumerate(file.lines(), 1):
        if tag := "<" in line[:9] and _TAG.fullmatch(line):
            closes, name, attributes, is_empty = tag.groups()
            if name == "g" and written:
                written[-1] = written[-1].rstrip()
            elif name and name not in _INLINE_ELEMENTS:
                end_sentence()
                depth = next((x.depth for x in opened if x.name == name), len(opened))
                del opened[depth:]
                if not closes and not is_empty:
                    own = {k: unescape(x or y) for k, x, y in _ATTRIBUTE.findall(attributes)}
                    inherited = opened[-1].inherited | opened[-1].own if opened else {}
                    opened.append(_Element(name, builder.size, depth, own, inherited))
                    if name not in _SENTENCE_ELEMENTS or not elements or name != elements[-1].name:
                        elements.append(opened[-1])
        elif not line.strip():
            blank_lines += bool(rows)
            end_sentence()
        else:
            if "&" in line:
                line = _ENTITY.sub(lambda found: unescape(found[0]), line)
            fields = line.rstrip("\t ").split("\t")
            if len(fields) != len(columns) and len(fields := line.split("\t")) != len(columns):
                raise file.fault(
                    number,
                    f"there are {len(fields)} fields between tabs, but the columns are "
                    f"{', '.join(columns)}; name them with columns= or --columns",
                )
            rows.append(fields)
            written.append(fields[word] + " ")
            if fields[word] in _SENTENCE_MARKS:
                full_stops.append(builder.size + len(rows))
    end_sentence()
    marked = any(element.name in _SENTENCE_ELEMENTS for element in elements)
    if not marked and 2 * blank_lines < len(full_stops):
        builder.ends += full_stops
    return elements


def _add_documents(
    file: File, start: int, elements: list[_Element], name: str | None, builder: ContentsBuilder
) -> None:
    wanted = name or _document_element(elements)
    chosen = [element for element in elements if element.name == wanted]
    if name and not chosen:
        raise ValueError(f"{file.name} has no element <{name}>")
    if not chosen or chosen[0].start > start:
        builder.documents.append((start, file.name, {"file": file.name}))
    for number, element in enumerate(chosen, 1):
        fields = {"file": file.name} | element.inherited | element.own
        label = element.own.get("id") or f"{file.name}:{number}"
        builder.documents.append((element.start, label, fields))


def _document_element(elements: list[_Element]) -> str | None:
    counts = Counter(element.name for element in elements)
    for name in _DOCUMENT_ELEMENTS:
        if name in counts:
            return name
    described = [x for x in elements if x.own and x.name not in (*_SENTENCE_ELEMENTS, "p")]
    described.sort(key=lambda element: (counts[element.name] == 1, element.depth))
    return described[0].name if described else None


def _check_order(contents: Contents) -> None:
    if {"tag", "lemma"} <= set(contents.layers):
        tags, lemmas = (len(contents.layers[name].vocabulary) for name in ("tag", "lemma"))
        if tags > max(_MANY_TAGS, 2 * lemmas):
            raise ValueError(
                f"there are {tags:,} different tags but only {lemmas:,} lemmas, so the columns "
                "seem to be in another order; name them with columns= or --columns"
            )
