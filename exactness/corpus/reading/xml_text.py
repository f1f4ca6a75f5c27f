"""The running text of an XML element, by the conventions of TEI where they apply."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: What TEI holds beside the text: descriptions, editors' notes, page furniture and deletions.
TEI_APPARATUS = _names(
    "teiHeader standOff facsimile sourceDoc note speaker castList fw figDesc desc del rdg rdgGrp "
    "gap index interp interpGrp"
)
# These always stand apart from the text around them.
_BLOCKS = _names(
    "p ab s u sp lg div head stage item cell row list table text body front back opener closer "
    "salute signed dateline byline trailer epigraph para sentence li td h1 h2 h3 h4"
)
# These never do. Any other element stands apart unless it is inside running text.
_INLINE = _names(
    "w c pc mw g hi emph seg foreign persName placeName orgName rs term ref choice app subst add "
    "supplied unclear corr reg expan ex lem milestone anchor b i em strong span a sub sup"
)
_RUNNING_TEXT = _names("rdg p ab s u l head stage item cell para sentence") | _INLINE
_LINE_BREAKS = _names("l lb pb cb br")
# Their children are alternatives, or parts of one word, so the space between them is only layout.
_WITHOUT_SPACES = _names("choice app subst")
_AS_FIRST_WRITTEN = _names("sic orig abbr am")
# Of the readings in an apparatus, the first of these that it has is the text.
_READINGS = ("lem", "rdgGrp/lem", "rdg", "rdgGrp/rdg")
# No XML can hold these characters. They mark a word's end, a break inside a word, and a line break.
_WORD_END, _JOIN, _LINE_BREAK = "\x01", "\x02", "\x03"
_AROUND_A_JOIN = re.compile(r"[-\xad\xac\u2010\u2e17]?(?<! ) *\x02[ \x02\x03]*")
_LINE_BREAKS_IN_A_ROW = re.compile(r"\x03[ \t\x03]*")
_BETWEEN_WORDS = re.compile(r"\x01(?=\w)")


def text_of(element: "Element", skipped: Collection[str], is_tei: bool) -> str:
    """Return the text, with a blank line wherever a sentence must end."""
    pieces: list[str] = []

    def add(text: str | None) -> None:
        if text:  # outside TEI, a blank line within some text is the writer's own
            pieces.append(text.replace("\n", " ") if is_tei or text.isspace() else text)

    def walk(parent: "Element") -> None:
        if parent.tag == "app" and "rdg" in skipped:
            parent = next((x for path in _READINGS for x in parent.iterfind(path)), parent)
        has_spaces = not (is_tei and parent.tag in _WITHOUT_SPACES)
        own_text = "".join(filter(None, [parent.text, *(child.tail for child in parent)]))
        is_running = parent.tag in _RUNNING_TEXT or bool(own_text.strip())
        add(parent.text if has_spaces else None)
        for child in _preferred(parent) if is_tei and parent.tag == "choice" else parent:
            if child.tag not in skipped:
                edge = _edge(child, is_running)
                pieces.append(edge)
                walk(child)
                pieces.append(_WORD_END if child.tag == "w" else edge)
            elif not is_running:
                pieces.append(" ")
            add(child.tail if has_spaces else None)

    walk(element)
    text = "".join(pieces)
    if _JOIN in text:
        text = _AROUND_A_JOIN.sub("", text)
    # Two breaks of line with nothing between them, as at the end of a page, are still only one.
    text = _LINE_BREAKS_IN_A_ROW.sub("\n", text)
    return _BETWEEN_WORDS.sub(" ", text).replace(_WORD_END, "")


def _preferred(choice: "Element") -> "list[Element]":
    """Of a reading and its correction, only the correction is text."""
    return sorted(choice, key=lambda child: child.tag in _AS_FIRST_WRITTEN)[:1]


def _edge(element: "Element", is_in_running_text: bool) -> str:
    if element.tag in _LINE_BREAKS:
        return _JOIN if element.get("break") == "no" else _LINE_BREAK
    if element.tag in _BLOCKS or not (is_in_running_text or element.tag in _INLINE):
        return "\n\n"
    is_raised = element.tag == "sup" or element.get("rend", "").startswith("sup")
    return " " if is_raised and "".join(element.itertext())[:1].isdigit() else ""
