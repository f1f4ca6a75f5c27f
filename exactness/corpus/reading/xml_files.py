"""TEI and other XML: a document for each file, or for each element of some name."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from typing_extensions import Unpack

from ..store.metadata import columns_of_records
from ..text.markup import guarded
from ..text.passages import Passage
from ..text.tokenizer import TextOptions, tokenizer_for
from .corpus import Corpus
from .fields import Fields, rows_of_records
from .files import File, Paths, files_of
from .strings import contents_of_texts
from .xml_text import TEI_APPARATUS, text_of

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_TEI_TEXTS = ("TEI", "TEI.2", "bncDoc")
_TEI_ROOTS = (*_TEI_TEXTS, "teiCorpus", "teiCorpus.2")
_FEED_ROOTS = ("rss", "feed", "RDF")  # whose text is HTML in its turn
# Exports of blogs and forums hold HTML too, which these tags show.
_HTML = re.compile(r"<br\s*/?>|</(?:p|div|a)>", re.IGNORECASE)
_DEEPEST = 250  # elements, one inside the next
#: The text of a document, and its fields.
_Document = tuple[str, dict[str, str]]


def read_xml(
    paths: Paths,
    document: str | None = None,
    *,
    text: str | None = None,
    skip: Collection[str] | None = None,
    encoding: str | None = None,
    errors: str = "strict",
    **options: Unpack[TextOptions],
) -> Corpus:
    """Read the text of TEI or other XML files.

    A paragraph, a heading or a speech ends a sentence. An element inside running text, such as a
    name, does not, and neither does a line of verse. Of TEI's ``choice`` the correction is read.

    Parameters
    ----------
    paths, errors, options
        As in `read_texts`.
    document
        The element that holds a document, such as ``"sp"`` for each speech of a play. Text outside
        those elements is left out. By default a document is a file, or a text of a ``teiCorpus``.
    text
        The element within a document that holds its text, if not all of it is text. The
        document's other children then become fields, as a review's ``<rating>`` should.
    skip
        The elements to leave out. In TEI the default is the header, notes, speakers' labels, the
        cast, running heads, deletions and variants; with ``document="sp"``, also stage directions.
    encoding
        By default each file is read in the encoding that it declares.

    Returns
    -------
    Corpus
        A document's fields are ``file``, ``folder``, and the attributes of its element and of
        those around it. TEI adds ``title``, ``author`` and ``speaker``, and ``<div type="act"
        n="2">`` gives the field ``act`` the value 2.

    Examples
    --------
    >>> from io import StringIO
    >>> play = '<play><sp who="Ann">Some <hi>tea</hi>?</sp><sp who="Bob">Ale.</sp></play>'
    >>> corpus = read_xml(StringIO(play), document="sp")
    >>> list(corpus), corpus.metadata["who"]
    ([['some', 'tea'], ['ale']], ('Ann', 'Bob'))
    """
    if isinstance(skip, str):
        raise TypeError(f"skip takes a list of names, such as [{skip!r}]")
    tokenizer, files = tokenizer_for(options), files_of(paths, encoding or "utf-8", errors)
    names: list[str] = []
    metadata = Fields()
    places: list[dict[str, str]] = []

    def passages() -> Iterator[Passage]:
        for file in files:
            blocks = file.blocks() if encoding or errors != "strict" else file.raw_blocks()
            parser, records = _Parser(file, document, text, skip), []
            for body, fields in parser.documents(blocks):
                records.append(fields)
                yield body, True
            numbers = range(1, len(records) + 1)
            is_whole = not document and len(records) == 1
            names.extend([file.name] if is_whole else [f"{file.name}:{n}" for n in numbers])
            places.extend([file.fields] * len(records))
            metadata.add(
                rows_of_records(numbers, records, file.name, None)._replace(untyped=True), file.name
            )

    contents = contents_of_texts(passages(), tokenizer)
    return Corpus(contents.described(names, metadata.columns() | columns_of_records(places)))


class _Parser:
    """Builds a tree of one document at a time, so that a file of any size can be read."""

    def __init__(
        self, file: File, document: str | None, text: str | None, skip: Collection[str] | None
    ) -> None:
        from xml.etree.ElementTree import TreeBuilder
        from xml.parsers.expat import ParserCreate

        self._file, self._document, self._text, self._skip = file, document, text, skip
        self._is_tei = self._is_feed = self._found_text = False
        self._names: dict[str, None] = {}
        # For each open element: its fields with those that it inherits, and whether it is skipped.
        self._open: list[tuple[dict[str, str], bool]] = []
        self._new_tree, self._tree = TreeBuilder, TreeBuilder()
        self._tree_depth: int | None = None
        self._finished: list[_Document] = []
        self._expat = expat = ParserCreate()
        expat.buffer_text = True
        expat.UseForeignDTD()  # so that an entity such as &mdash; is passed on, and not an error
        expat.StartElementHandler, expat.EndElementHandler = self._start, self._end
        expat.CharacterDataHandler, expat.SkippedEntityHandler = self._characters, self._entity
        expat.ExternalEntityRefHandler = self._external_entity

    def documents(self, blocks: Iterator[str | bytes]) -> Iterator[_Document]:
        from xml.parsers.expat import ErrorString, ExpatError

        count = 0
        for block in chain(blocks, [None]):
            try:
                self._expat.Parse(block or b"", block is None)
            except ExpatError as error:
                raise self._file.fault(
                    error.lineno,
                    f"this is not well-formed XML ({ErrorString(error.code)}); if the file does "
                    "not declare its encoding, give it with encoding= or --encoding",
                ) from None
            except (ValueError, LookupError) as error:
                if self._names:
                    raise
                raise self._fault(f"{error}; give it with encoding= or --encoding") from None
            count += len(self._finished)
            yield from self._finished
            self._finished = []
        if not count or (self._text and not self._found_text):
            wanted, names = self._text if count else self._document or "TEI", ", ".join(self._names)
            raise ValueError(f"{self._file.name} has no <{wanted}> to read; it has {names:.300}")

    def _fault(self, message: str) -> ValueError:
        return self._file.fault(self._expat.CurrentLineNumber, message)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, depth = _local(name), len(self._open)
        if depth >= _DEEPEST:
            raise self._fault(f"elements are nested past the limit of {_DEEPEST}")
        if not depth:
            self._settle_defaults(tag)
        self._names[tag] = None
        inherited, is_skipped = self._open[-1] if depth else ({}, False)
        if self._tree_depth is None:
            is_document = tag in self._documents and not is_skipped
            if is_document or (tag == "teiHeader" and depth):
                self._tree, self._tree_depth = self._new_tree(), depth
            inherited = inherited | _fields_of(tag, attributes)
        self._open.append((inherited, is_skipped or tag in self._skipped))
        if self._tree_depth is not None:
            self._tree.start(tag, attributes)

    def _settle_defaults(self, root: str) -> None:
        self._is_tei, self._is_feed = root in _TEI_ROOTS, root in _FEED_ROOTS
        whole = _TEI_TEXTS if root.startswith("teiCorpus") else [root]
        self._documents = {_local(self._document)} if self._document else set(whole)
        usual = TEI_APPARATUS if self._is_tei else {"teiHeader"}
        if self._document == "sp":
            usual |= {"speaker", "stage"}
        given = usual if self._skip is None else map(_local, self._skip)
        self._skipped = set(given) - {*self._documents, self._text}

    def _end(self, name: str) -> None:
        fields, _ = self._open.pop()
        if self._tree_depth is None:
            return
        element = self._tree.end(_local(name))
        if len(self._open) == self._tree_depth:
            self._tree_depth = None
            if element.tag in self._documents:
                self._finish(element, fields)
            else:
                self._open[-1][0].update(_fields_of_header(element))

    def _finish(self, element: Element, fields: dict[str, str]) -> None:
        parts = [element]
        if self._text:
            parts = list(_outermost(element, _local(self._text)))
            self._found_text |= bool(parts)
            others = (x for x in element if not len(x) and x.tag != _local(self._text))
            fields = {x.tag: _plain_text(x) for x in others} | fields
        if (header := element.find("teiHeader")) is not None:
            fields = fields | _fields_of_header(header)
        if (speaker := element.find("speaker")) is not None:
            fields = {"speaker": _plain_text(speaker).rstrip(".:")} | fields
        text = "\n\n".join(text_of(part, self._skipped, self._is_tei) for part in parts)
        is_html = self._is_feed or (not self._is_tei and _HTML.search(text))
        self._finished.append((text if is_html else guarded(text), fields))

    def _characters(self, text: str) -> None:
        if self._tree_depth is not None:
            self._tree.data(text)

    def _entity(self, name: str, is_parameter: bool) -> None:
        from html.entities import html5

        if f"{name};" in html5:
            self._characters(html5[f"{name};"])
        elif not is_parameter:
            raise self._fault(f"the entity &{name}; is not defined in the file itself")

    def _external_entity(self, context: str, base: object, path: str | None, _: object) -> int:
        raise self._fault(f"an entity stands for {path}, and no other file is opened; name it too")


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _fields_of(tag: str, attributes: dict[str, str]) -> dict[str, str]:
    fields = {
        _local(x): value for x, value in attributes.items() if not x.startswith(("xmlns", "xsi:"))
    }
    if tag.startswith("div") and "type" in fields and "n" in fields:
        fields.setdefault(fields["type"], fields["n"])
    return fields


def _fields_of_header(header: Element) -> dict[str, str]:
    found = {name: header.find(f"fileDesc/titleStmt/{name}") for name in ("title", "author")}
    return {name: _plain_text(x) for name, x in found.items() if x is not None}


def _plain_text(element: Element) -> str:
    return " ".join(text_of(element, ("idno", "note"), True).split())


def _outermost(element: Element, tag: str) -> Iterator[Element]:
    if element.tag == tag:
        yield element
    else:
        for child in element:
            yield from _outermost(child, tag)
