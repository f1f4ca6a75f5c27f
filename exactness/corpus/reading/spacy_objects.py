"""spaCy's Docs, Spans and Tokens, with their annotations. spaCy itself is never imported."""

from collections.abc import Iterable
from typing import Any

from ..store.builder import ContentsBuilder
from ..store.contents import Contents
from ..text.languages import LANGUAGES
from ..text.tokenizer import Tokenizer


def spacy_kind(value: object) -> str | None:
    """``"Doc"``, ``"Span"`` or ``"Token"``, if the value is one."""
    for kind in type(value).__mro__:
        if kind.__module__.startswith("spacy.tokens") and kind.__name__ in ("Doc", "Span", "Token"):
            return kind.__name__
    return None


def contents_of_spacy(
    items: Iterable[Any], each_a_document: bool = False, lowercase: bool = True
) -> Contents:
    """Each item is a Doc, a Span or a sequence of Tokens, and those of one Doc make a document.

    With `each_a_document`, an item makes a document, and may be a list of such sentences too.
    Words and lemmas are spelt as a treebank's are, by the rules of the Docs' language.
    """
    builder = ContentsBuilder(["word", "lemma", "tag", "xpos", "relation"])
    current = None
    for item in items:
        sentences = _sentences(item)
        doc = item if spacy_kind(item) == "Doc" else next((x[0].doc for x in sentences), current)
        if each_a_document or doc is item or doc is not current:
            builder.documents.append((builder.size, str(len(builder.documents)), {}))
        current = doc
        for tokens in sentences:
            _add(builder, tokens)
    language = getattr(current, "lang_", None)
    return builder.build(Tokenizer(lowercase, language if language in LANGUAGES else None))


def _sentences(item: Any) -> list[list[Any]]:
    """The lists of Tokens in an item, cut where the Doc has a sentence start."""
    if isinstance(item, str) or not isinstance(item, Iterable):
        raise TypeError(f"spaCy's objects cannot be mixed with others, such as {item!r:.40}")
    tokens = list(item)
    if not spacy_kind(item) and not all(spacy_kind(x) == "Token" for x in tokens):
        return [sentence for part in tokens for sentence in _sentences(part)]
    sentences: list[list[Any]] = [[]]
    for token in tokens:
        if token.is_sent_start:
            sentences.append([])
        if token.text.strip():
            sentences[-1].append(token)
    return list(filter(None, sentences))


def _add(builder: ContentsBuilder, tokens: list[Any]) -> None:
    places = {token.i: place for place, token in enumerate(tokens)}
    labels = [(x.text, x.lemma_, x.pos_ or x.tag_, x.tag_, x.dep_) for x in tokens]
    written = [x.text + ("" if x.i + 1 in places and not x.whitespace_ else " ") for x in tokens]
    to_head = [places.get(x.head.i, place) - place for place, x in enumerate(tokens)]
    builder.add(list(zip(*labels)), written, to_head)
