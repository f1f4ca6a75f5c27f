"""Saying why a node was not found. That it does not occur is only one of the reasons."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator

from ..store.contents import Contents
from ..store.vocabulary import Vocabulary
from ..text.tokenizer import Tokenizer
from ..text.user_words import spelt
from .cql import QueryReader, is_query

# A layer with no more labels than this has tags, which an error can list.
_FEW_LABELS = 200
_LONGEST_WORD = 40
_SYNTAX = re.compile(r"\\[A-Za-z](?:\{.*?\})?|\[.*?\]|\{.*?\}|\(\?[<:=!\w]*|(?<!\\)[.?*+|()^$]|\\")


def why_absent(
    label: Hashable, texts: Iterable[object], contents: Contents, occurs: Callable[[str], bool]
) -> str:
    """The message for a node that has these strings and expressions, and was found nowhere."""
    for text in texts:
        for reason in _reasons(text, contents, occurs):
            return f"{label!r:.200} {reason}"
    return f"{label!r:.200} does not occur in the corpus"


def _reasons(text: object, contents: Contents, occurs: Callable[[str], bool]) -> Iterator[str]:
    vocabulary, layer = contents.vocabulary, contents.counted_by
    if hasattr(text, "pattern"):
        yield from _dropped(_literal_part(str(text.pattern)), vocabulary)
    if not isinstance(text, str):
        return
    if is_query(text):
        yield from _unmet(text, contents)
        return
    if "?" in text.rstrip("?") and " " not in text:
        yield 'has a ?, which is no wildcard; a query such as "st.r" takes a regular expression'
    if len(contents.layers) == 1:
        yield from _dropped(text, vocabulary)
    for guess in text.lower(), text.capitalize(), text.title(), text.upper():
        if guess != text and occurs(guess):
            yield f"does not occur in the corpus; {guess!r} does"
    words = [str(x) for x in spelt(text, vocabulary)]
    if len(words) > 1 and (merged := "_".join(words)) in vocabulary.numbers:
        yield f"is one token in this corpus; try {merged!r}"
    loose = " ".join(
        '"' + re.escape(x).replace(r"\*", ".*").replace('"', r"\"") + '"' for x in words
    )
    if len(words) > 1 and occurs(loose):
        yield f"occurs only with punctuation inside it; the query {loose!r} finds that"
    for cut in range(1, min(len(text), _LONGEST_WORD)) if len(words) == 1 else ():
        halves = words[0][:cut], words[0][cut:]
        if all(x in vocabulary.numbers for x in halves) and occurs(guess := " ".join(halves)):
            yield f"is not a token of the corpus; try {guess!r}"
    if layer != "word":
        yield f'is not a {layer} in the corpus; to find a word, use a query such as [word="tea"]'
    if (tokenizer := _tokenizer(vocabulary)) and len(tokenizer.sentences(text)) > 1:
        yield "runs across the end of a sentence, which no match does; look for a part of it"
    if re.search(r"\w[^\w\s*]|[^\w\s*]\w", text) and len(contents.layers) > 1:
        yield "is not a token of the corpus; put a space between its tokens, as the corpus has them"


def _unmet(query: str, contents: Contents) -> Iterator[str]:
    reader = QueryReader(query, contents)
    reader.read()
    for name, (vocabulary, _), value in reader.unmet:
        if len(contents.layers) == 1:
            yield from _dropped(_literal_part(value), vocabulary)
        known = ""
        if name not in ("word", "lemma") and len(vocabulary) <= _FEW_LABELS:
            known = f"; the corpus has {', '.join(sorted(map(str, vocabulary))):.400}"
        yield f"has no match, since no {name} matches {value!r}{known}"
    yield "has no match in the corpus"


def _literal_part(expression: str) -> str:
    """A regular expression without its syntax."""
    return _SYNTAX.sub("", expression)


def _tokenizer(vocabulary: Vocabulary) -> Tokenizer | None:
    return None if vocabulary.text_options is None else Tokenizer(**vocabulary.text_options)


def _dropped(text: str, vocabulary: Vocabulary) -> Iterator[str]:
    """The reason, if the text has a mark that the tokenizer does not keep."""
    if not (tokenizer := _tokenizer(vocabulary)) or {".", ","} & vocabulary.numbers.keys():
        return
    for word in text.split():
        kept = "".join(x for sentence in tokenizer.sentences(word) for x in sentence)
        asked = "".join(map(str, spelt(word, vocabulary)))
        kept += "*-" if "*" in word else ""
        if word not in vocabulary.numbers and (lost := [x for x in asked if x not in kept]):
            yield (
                f"cannot be looked for, since the tokenizer drops {lost[0]!r}; leave it out, or "
                "read the text with symbols=True or with a tokenizer of your own"
            )
