"""Regular expressions as descriptions of words."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..store.batch import SPACE
from ..store.contents import Contents, Layer
from ..store.vocabulary import Vocabulary
from ..text.characters import normalized
from .patterns import AfterGap, Among, Pattern, chained, either, preceded

#: A compiled regular expression, from the module ``re`` or ``regex``.
Expression = Any

# An escape, a class of characters, the opening of a group with its flags, or one character.
_PIECE = re.compile(
    r"\\[pPN]\{.*?\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?[a-zA-Z-]+[:)]|.", re.DOTALL
)
_SPACE = re.compile(r"\\? |\\s|\[(?!\^)(?!.*\\S).*(?: |\\s).*\]")
_PLAIN_WORD = re.compile(r"[\w'\u2019/&]+")
_CAPITALS = re.compile(r"\\p\{(?:Lu|Upper\w*)\}|\[(?!.*a-z).*(?:A-Z|:upper:).*\]")


def compiled(source: str, vocabulary: Vocabulary, like: Expression = None) -> Expression:
    """An expression that is spelt as the words are. It has the module and flags of `like`."""
    import regex

    module: Any = re if isinstance(like, re.Pattern) else regex
    flags, options = getattr(like, "flags", 0), vocabulary.text_options
    if options and options["lowercase"] and not flags & module.IGNORECASE:
        if any(map(_CAPITALS.fullmatch, _PIECE.findall(source))):
            raise ValueError(
                f"{source!r} asks for capitals, but the corpus was put in lower case; read it "
                "with lowercase=False, or with --keep-case"
            )
        flags |= module.IGNORECASE
    try:
        return module.compile(normalized(source) if options else source, flags)
    except module.error as error:
        raise ValueError(f"{source!r} is not a regular expression: {error}") from None


def matched_by(expression: Expression, layer: Layer) -> Among:
    """A token whose whole label matches."""
    match = expression.fullmatch
    return Among(
        layer, np.flatnonzero(layer.vocabulary.where(lambda x: isinstance(x, str) and match(x)))
    )


def check_one_token(source: str, vocabulary: Vocabulary) -> None:
    """Refuse an expression with a space or a hyphen that no word has, as it would lose matches."""
    pieces = _PIECE.findall(source)
    for mark, name in (" ", "space"), ("-", "hyphen"):
        if any(_is_mark(x, mark) for x in pieces) and parts_words(mark, vocabulary):
            raise ValueError(
                f"{source!r} describes one word, but a {name} stands between two; give each word "
                """its own quotes in a query, as in '"ice" "cream" | "sorbet"', or give a set of """
                "phrases"
            )


def expression_pattern(expression: Expression, contents: Contents) -> Pattern:
    """One word that matches, or several where the expression has spaces outside its brackets."""
    layer, vocabulary = contents.layers[contents.counted_by], contents.vocabulary
    whole = matched_by(compiled(expression.pattern, vocabulary, expression), layer)
    if expression.flags & re.VERBOSE:
        return whole
    options: list[Pattern] = [whole]
    for sources in _alternatives(expression.pattern, parts_words("-", vocabulary)):
        for source in sources:
            check_one_token(source, vocabulary)
        if len(sources) > 1 and all(sources):
            first, *rest = (matched_by(compiled(x, vocabulary, expression), layer) for x in sources)
            gap = AfterGap(contents.gaps, SPACE)
            options.append(chained([first, *(preceded(x, gap) for x in rest)]))
    return either(options)


def plain_alternatives(source: str) -> list[str]:
    """Those alternatives of an expression that are plain words, with no syntax in them."""
    words = (x[0] for x in _alternatives(source, split_at_hyphens=False) if len(x) == 1)
    return [word for word in words if _PLAIN_WORD.fullmatch(word)]


def _alternatives(source: str, split_at_hyphens: bool) -> Iterator[list[str]]:
    """The expression for each word of each alternative."""
    pieces, depth, words = _PIECE.findall(source), 0, [""]
    for piece, following in zip(pieces, [*pieces[1:], ""]):
        depth += (piece[0] == "(") - (piece[-1] == ")" and piece[0] != "\\")
        is_gap = piece in (" ", r"\ ", r"\s") or (split_at_hyphens and _is_mark(piece, "-"))
        if piece == "|" and not depth:
            yield words
            words = [""]
        elif is_gap and not depth and words[-1] and following not in ("?", "*", "{", "|", ""):
            words.append("")
        elif piece != "+" or words[-1]:  # the + of "\s+" has no word before it
            words[-1] += piece
    yield words


def _is_mark(piece: str, mark: str) -> bool:
    return bool(_SPACE.fullmatch(piece)) if mark == " " else piece in ("-", r"\-")


def parts_words(mark: str, vocabulary: Vocabulary) -> bool:
    """Whether this space or hyphen only ever stands between words."""
    options = vocabulary.text_options
    if mark == "-" and (not options or options["hyphens"] == "keep" or options.get("is_tokenized")):
        return False
    # An address may have a hyphen, even where words are split at theirs.
    words = (x for x in vocabulary.spellings if isinstance(x, str) and mark in x)
    return not any(mark == " " or x == mark or x.replace(mark, "").isalnum() for x in words)
