"""The elements of a vertical file, and the documents that they make."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from html.entities import html5

from ..store.builder import Document

# Only a tab before an attribute can be inside a tag. Any other parts the fields of a token.
_TAG = re.compile(r"\s*<(/?)([A-Za-z_][\w.:-]*)((?=\s)(?:[^\t]|\t(?=[\w.:-]+=))*?|)(/?)>\s*")
_BETWEEN_TAGS = re.compile(r"(?<=>) *(?=</?[A-Za-z_][^<>]*>)")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))""")
_ENTITY = re.compile(r"&(\w{2,31};|#\d{1,7};|#[xX][0-9a-fA-F]{1,6};)")
_SENTENCE_ELEMENTS = ("s", "sentence", "sent")
# Elements that mark a few words. They end no sentence even in a file that has no <s>.
_INLINE_NAMES = """
    g a b i em hi q ne ner entity name persname placename orgname rs date time num ref term foreign
    mwe mw phr chunk np pp vp ap corr err sic unclear pb lb page line
"""
_INLINE_ELEMENTS = frozenset(_INLINE_NAMES.split())
_DOCUMENT_ELEMENTS = ("doc", "text")


@dataclass(eq=False)
class Element:
    """An element, or with an empty name the whole file."""

    name: str
    attributes: dict[str, str]
    around: tuple[Element, ...]  # those that were open at its start, from the outermost
    start: int  # in tokens
    stop: int = -1  # until it is closed


class Structure:
    """Follows the tags of a file. Its elements may overlap, and need not be closed."""

    def __init__(self, whole: Element, document: str | None) -> None:
        self.elements: list[Element] = []  # those that may say something of a document
        self.sentence_ends: list[int] = []
        self.has_sentences = self.is_in_a_sentence = False
        self._open, self._document = {"": whole}, document
        self._blocks = set(_DOCUMENT_ELEMENTS)

    def add(self, tag: re.Match[str], place: int) -> None:
        closes, name, attributes, is_empty = tag.groups()
        opens, kind = not closes and not is_empty, name.lower()
        if kind in _SENTENCE_ELEMENTS:
            self.sentence_ends.append(place)
            self.has_sentences, self.is_in_a_sentence = True, opens
        elif kind not in _INLINE_ELEMENTS and not self.is_in_a_sentence:
            self.sentence_ends.append(place)
        if name in self._open:
            self._open.pop(name).stop = place
        if not closes and (name == self._document or self._may_describe(kind, attributes)):
            around = tuple(self._open.values())
            self.elements.append(Element(name, _attributes(name, attributes), around, place))
            if is_empty:
                self.elements[-1].stop = place
            else:
                self._open[name] = self.elements[-1]

    def _may_describe(self, kind: str, attributes: str) -> bool:
        """Whether an element may be a document or have its metadata."""
        if kind in _SENTENCE_ELEMENTS or kind == "p":
            return False
        if kind in _INLINE_ELEMENTS:  # such as <date value="1990"/> above the text
            return bool(attributes) and not self.is_in_a_sentence
        if not self.is_in_a_sentence:
            self._blocks.add(kind)
        return kind in self._blocks  # the last <s> may never be closed


def tags_on(line: str, following: Iterator[tuple[int, str]]) -> list[re.Match[str]] | None:
    """The tags on a line, or None if it is a token. A comment is passed over to its end."""
    if (text := line.strip()).startswith(("<?", "<!")) and "\t" not in text:
        if text.startswith("<!--") and "-->" not in text:
            next((x for _, x in following if "-->" in x), None)
            return []
        return [] if text.endswith(">") else None
    parts = _BETWEEN_TAGS.split(line) if line.count("<") > 1 else [line]
    tags = [tag for part in parts if (tag := _TAG.fullmatch(part))]
    if len(tags) == len(parts) and all(part.count('"') % 2 == 0 for part in parts):
        return tags
    return [whole] if (whole := _TAG.fullmatch(line)) else None


def _attributes(name: str, text: str) -> dict[str, str]:
    if "=" not in text and text.strip():  # the Corpus Workbench writes <text_year 1990>
        return {name: unescaped(text.strip())}
    return {key: unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(text)}


def unescaped(text: str) -> str:
    """An entity needs its semicolon, so that an address with ``&copy=2`` stays as it is."""
    return _ENTITY.sub(lambda x: unescape(x[0]) if x[1][0] == "#" else html5.get(x[1], x[0]), text)


def _document_element(elements: list[Element]) -> str | None:
    counts = Counter(element.name for element in elements)
    named = [name for name in _DOCUMENT_ELEMENTS if name in counts]
    described = [x for x in elements if x.attributes and x.name.lower() not in _INLINE_ELEMENTS]
    names = named or [x.name for x in sorted(described, key=lambda x: len(x.around))]
    return min(names, key=lambda name: counts[name] == 1, default=None)


def documents_of(whole: Element, elements: list[Element], name: str | None) -> list[Document]:
    """A document for each element of this name, and for each stretch of tokens outside them."""
    name = name or _document_element(elements)
    file, chosen = whole.attributes["file"], [x for x in elements if x.name == name]
    inner: dict[Element, list[Element]] = {element: [] for element in chosen}
    for element in elements:
        for outer in element.around:
            inner.get(outer, []).append(element)
    within = {x for some in inner.values() for x in some}
    counts = (Counter(x.name for x in some) for some in inner.values())
    repeated = {name for times in counts for name in times if times[name] > 1}
    documents: list[Document] = []
    done = whole.start
    for element in chosen:
        if element.start > done:
            documents.append((done, "", whole.attributes))
        done = whole.stop if element.stop < 0 else element.stop
        # One that began in an earlier document, or ends inside this one, is not about it.
        others = [x for x in element.around[:0:-1] if x not in within and not 0 <= x.stop < done]
        others += [x for x in inner[element] if x.name not in repeated and _heads(x, element)]
        fields = whole.attributes | element.attributes
        for other in others:
            for key, value in other.attributes.items():
                fields[f"{other.name}_{key}" if key in fields else key] = value
        documents.append((element.start, element.attributes.get("id", ""), fields))
    if done < whole.stop or not documents:
        documents.append((done, "" if documents else file, whole.attributes))
    return [(i, label or f"{file}:{n}", x) for n, (i, label, x) in enumerate(documents, 1)]


def _heads(element: Element, document: Element) -> bool:
    """An inline element is metadata only if it stands above the text and holds none of it."""
    is_above = element.start == element.stop == document.start
    return is_above or element.name.lower() not in _INLINE_ELEMENTS
