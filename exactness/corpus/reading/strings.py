"""Strings of text to a source or to the contents of a corpus, by our tokenizer or the user's."""

from collections.abc import Iterable, Iterator, Mapping

from ..store.batch import Source
from ..store.builder import ContentsBuilder, check_sentence_length
from ..store.contents import Contents
from ..store.metadata import as_list
from ..text.encoder import EncodedText
from ..text.passages import Passage
from ..text.tokenizer import Tokenizer
from .token_lists import NEW_DOCUMENT, TokenLists


def texts_of(texts: Iterable[str | None]) -> Iterator[str]:
    """The strings of a user's list or column, with an empty one for a missing value."""
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
        raise TypeError(
            f"from_texts takes a string for each document, not a {type(texts).__name__}; pass "
            "[text] for one text, frame['text'] for a column, or the values of a mapping"
        )
    for number, text in enumerate(as_list(texts) if hasattr(texts, "to_pylist") else texts):
        if not isinstance(text, str) and str(text) not in ("None", "nan", "NaN", "NaT", "<NA>"):
            raise TypeError(
                f"text {number} is {text!r:.40}, not a string; for tokens use "
                "Corpus.from_documents, and for files read_texts"
            )
        yield text if isinstance(text, str) else ""


def source_of_texts(passages: Iterable[Passage], tokenizer: Tokenizer) -> Source:
    """A stream of the passages' words, which keeps none of them in memory."""
    if not tokenizer.function:
        return EncodedText(passages, tokenizer)
    sentences = _own_sentences(passages, tokenizer)
    source = TokenLists(
        NEW_DOCUMENT if x is None else list(map(tokenizer.cleaned, x)) for x in sentences
    )
    source.text_options = tokenizer.options
    return source


def contents_of_texts(passages: Iterable[Passage], tokenizer: Tokenizer) -> Contents:
    """Read the passages into memory, with the text as it was written for concordances."""
    if not tokenizer.function:
        text = EncodedText(passages, tokenizer, keep_spelling=True)
        read = Contents.of(text)
        return Contents(read.layers, read.gaps, read.documents, text.spelling())
    builder = ContentsBuilder(["word"])
    for tokens in _own_sentences(passages, tokenizer):
        if tokens is None:
            builder.documents.append((builder.size, "", {}))
        else:
            builder.add([tokens], [token + " " for token in tokens])
    return builder.build(tokenizer)


def _own_sentences(passages: Iterable[Passage], tokenizer: Tokenizer) -> Iterator[list[str] | None]:
    """The sentences by a user's tokenizer, with None before each document."""
    held: list[str] = []  # the parts of a sentence that has not ended yet
    words = 0
    for *finished, last in tokenizer.prepared_texts(passages):
        for text in finished:
            yield from tokenizer.written_sentences("".join([*held, text]))
            yield None
            held, words = [], 0
        if cut := tokenizer.last_sentence_end(last):
            yield from tokenizer.written_sentences("".join([*held, last[:cut]]))
            held, words = [], 0
        held.append(last := last[cut:])
        check_sentence_length(words := words + len(last.split()))
    yield from tokenizer.written_sentences("".join(held))
