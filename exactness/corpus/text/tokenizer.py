"""Text to sentences of words.

The rules work on the shape of the text (see `characters`), where each is a short pattern that
rewrites one byte. They add three kinds: ``w`` is punctuation inside a word, ``d`` is a dot inside
a word, and ``h`` is a hyphen between two words. No rule looks across a space, so a large text can
be tokenized one distinct chunk at a time (see `encoder`). What does reach across spaces is done
beforehand, by `Tokenizer.prepared`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import Literal, TypedDict, get_args
from unicodedata import normalize

import numpy as np
from typing_extensions import Unpack

from ...core.checks import check_option
from ..store.batch import END, HYPHEN, PUNCTUATION, SPACE
from ..store.ragged import Bytes, Ints
from ..store.vocabulary import Merges, TextRules, is_punctuation
from .broken_words import may_have_broken_words, rejoined
from .characters import BOUNDARY, code_points, normalized, plain_spaces, shape_of
from .languages import language_of
from .markup import GUARD, may_have_markup, unguarded, without_markup
from .passages import LONGEST_PART, Passage, opening_of, whole_texts
from .segmenting import check_segmentable, segmented

Hyphens = Literal["split", "keep"]
Breaks = Literal["sentence", "punctuation", "line"]
Markup = Literal["drop", "keep"]

#: The characters that stand for the gaps in marked text. `str.split` takes them all for spaces.
MARKS = {HYPHEN: "\x1c", SPACE: " ", PUNCTUATION: "\x1d", END: "\x1e"}
_IN_A_WORD = 255
_IS_SYMBOL = bytes(kind in b"$#@+" for kind in range(256))
_FEW_TEXTS = 8


class TextOptions(TypedDict, total=False):
    """The keyword options of everything that tokenizes text."""

    #: Whether to put words in lower case. The default is True.
    lowercase: bool
    #: A code such as ``"fr"``, for that language's abbreviations, elisions, ordinals and case.
    #: The default knows English abbreviations.
    language: str | None
    #: ``"split"``, the default, makes two words of *well-known*, and ``"keep"`` makes one.
    hyphens: Hyphens
    #: What no pair or window may cross. The default is the end of a ``"sentence"``;
    #: ``"punctuation"`` adds every comma, bracket and dash, and ``"line"`` every line end.
    breaks: Breaks
    #: Whether symbols such as £, % and ``**`` are words. The default is False. Emoji always are.
    symbols: bool
    #: ``"drop"``, the default, takes out HTML tags and reads entities such as ``&amp;``.
    #: ``"keep"`` reads them as any other text.
    markup: Markup
    #: Your own function from one sentence, as written, to its tokens.
    tokenizer: Callable[[str], Iterable[str]] | None


def tokenize(text: str, **options: Unpack[TextOptions]) -> list[list[str]]:
    """The words of each sentence of a text.

    A word is a run of letters, digits and combining marks, with some marks inside it, as in
    *don't* and *3.14*. A URL, an address, a hashtag, a handle and an emoji are each one word. HTML
    tags are left out. A sentence ends at a blank line, or at any script's full stop, question mark
    or exclamation mark, but not at the dot of an initial or of a known abbreviation.
    :doc:`/words` has all the rules.

    Parameters
    ----------
    text
        One string.
    options
        How to tokenize: see `TextOptions`.

    Returns
    -------
    list of list of str
        A list of words for each sentence that has any. The words are in Unicode's composed form,
        with straight apostrophes, no ligatures and no invisible characters.

    Examples
    --------
    >>> tokenize("Dr. Lee doesn't drill. The U.S. oil-industry does!")
    [['dr', 'lee', "doesn't", 'drill'], ['the', 'u.s.', 'oil', 'industry', 'does']]
    >>> tokenize("L'arc-en-ciel, dit-il.", language="fr", hyphens="keep", breaks="punctuation")
    [["l'", 'arc-en-ciel'], ['dit-il']]
    """
    if not isinstance(text, str):
        raise TypeError(f"tokenize takes one string, not {type(text).__name__}")
    return tokenizer_for(options).sentences(text)


def tokenizer_for(options: TextOptions) -> Tokenizer:
    for name in options:
        check_option("option", name, TextOptions.__annotations__)
    return Tokenizer(**options)


class Tokenizer:
    """The rules under one set of `TextOptions`. ``Tokenizer(**x.options)`` makes `x` again.

    With `is_tokenized`, the text has a sentence on each line and spaces between its tokens.
    `merges` only records the phrases that were merged afterwards, for a `PhraseMerger` to repeat.
    """

    def __init__(
        self,
        lowercase: bool = True,
        language: str | None = None,
        hyphens: Hyphens = "split",
        breaks: Breaks = "sentence",
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        symbols: bool = False,
        markup: Markup = "drop",
        is_tokenized: bool = False,
        merges: Merges = (),
    ) -> None:
        if tokenizer is not None and not callable(tokenizer):
            raise TypeError(f"tokenizer must be a function, such as str.split, not {tokenizer!r}")
        if symbols not in (True, False):
            raise TypeError(f"symbols must be True or False, not {symbols!r}")
        check_option("markup", markup, ("drop", "keep"))
        self.options: TextRules = {
            "lowercase": lowercase,
            "language": language,
            "hyphens": hyphens,
            "breaks": breaks,
            "tokenizer": tokenizer,
            "symbols": symbols,
            "markup": markup,
            "is_tokenized": is_tokenized,
            **({"merges": merges} if merges else {}),
        }
        self.lowercase, self.language, self.breaks = lowercase, language, breaks
        self.function = tokenizer or (str.split if is_tokenized else None)
        self._symbols, self._drops_markup = symbols, markup == "drop"
        self._is_tokenized = is_tokenized
        self._rules = _rules(language, hyphens, breaks)

    def sentences(self, text: str) -> list[list[str]]:
        """The words of each sentence of one document."""
        if len(text) <= LONGEST_PART:
            text = self.prepared(text)
        else:
            text = "".join(chain.from_iterable(self.prepared_texts([(text, True)])))
        if self.function:
            return [list(map(self.cleaned, tokens)) for tokens in self.written_sentences(text)]
        check_segmentable(text)
        marked = self.marked(self._rules.paragraph_end.sub(" ! ", text))
        return list(filter(None, map(str.split, marked.split(MARKS[END]))))

    def prepared(self, text: str) -> str:
        """A whole text with plain spaces, no markup and no broken words."""
        text = plain_spaces(text)
        if self._is_tokenized:
            return text
        if self._drops_markup and may_have_markup(text):
            text = without_markup(text)
        return rejoined(unguarded(text), keeps_lines=self.breaks == "line")

    def prepared_texts(self, passages: Iterable[Passage]) -> Iterator[list[str]]:
        """The lists of `whole_texts`, with each text prepared.

        An opening that needs no preparing comes by itself, so that a stream starts at once.
        """
        passages = iter(passages)
        first, starts_document = next(passages, ("", False))
        opening = plain_spaces(opening_of(first)) if starts_document else ""
        if opening := opening if _is_plain(opening) else "":
            yield ["", opening]
        for texts in whole_texts(chain([(first, starts_document and not opening)], passages)):
            # Short texts mostly need nothing, which one look at them all can show.
            if len(texts) <= _FEW_TEXTS or not _is_plain("|".join(texts)):
                texts = list(map(self.prepared, texts))
            texts[0], opening = texts[0][len(opening) :], ""
            yield texts

    def marked(self, text: str) -> str:
        """The words and the line feeds, with one of the `MARKS` for every other character."""
        text = normalized(text, beside_emoji=" ")
        if self._rules.elision:
            text = self._rules.elision.sub("'" + BOUNDARY, text)
        shape = shape_of(text)
        if b"c" in shape:
            text = segmented(text, shape)
            shape = shape_of(text)
        marks, codes = np.frombuffer(self._rules.applied(text, shape), np.uint8), code_points(text)
        if self._symbols:
            codes = _with_symbols(codes, marks, shape)
        else:
            codes = np.where(marks == _IN_A_WORD, codes, marks)
        return self.folded(codes.tobytes().decode("ascii" if text.isascii() else "utf-32-le"))

    def folded(self, text: str) -> str:
        """The text in lower case, if that is wanted."""
        if not self.lowercase:
            return text
        if self._rules.dotless_i:
            text = text.replace("I", "\u0131")
        if text.isascii():
            return text.lower()
        lower = normalize("NFC", text.replace("\u0130", "i").lower())
        return lower.replace("\u24dc\ufe0f", "\u24c2\ufe0f")  # the one emoji that has a small form

    def cleaned(self, token: str) -> str:
        """A token from elsewhere, spelt as our own would be."""
        return self.folded(token if token.isascii() else normalized(token) or token)

    def last_sentence_end(self, text: str) -> int:
        """A late place in a prepared text where a sentence ends, or 0 if none does."""
        if cut := text.rfind("\n" if self.breaks == "line" else "\n\n") + 1:
            return cut
        return 0 if self._is_tokenized else max(self._sentence_ends(text), default=0)

    def written_sentences(self, text: str) -> Iterator[list[str]]:
        """The tokens that the user's function finds in each sentence of a prepared text."""
        assert self.function
        for paragraph in self._rules.paragraph_end.split(text):
            for sentence in self._cut_into_sentences(paragraph):
                tokens = _checked_tokens(self.function(sentence)) if sentence else []
                if self.breaks == "punctuation":
                    yield from (list(x) for skip, x in groupby(tokens, is_punctuation) if not skip)
                elif tokens:
                    yield tokens

    def _cut_into_sentences(self, paragraph: str) -> list[str]:
        if self._is_tokenized:
            return [paragraph]
        cuts = [0, *self._sentence_ends(paragraph), len(paragraph)]
        return [paragraph[i:j].strip() for i, j in pairwise(cuts)]

    def _sentence_ends(self, text: str) -> list[int]:
        marks = self._rules.applied(text, shape_of(text), sentences_only=True)
        return [found.end() for found in _SENTENCE_END.finditer(marks)]


class ReadyTokens(Tokenizer):
    """For text that is already tokenized: a sentence to a line, and spaces between the tokens."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        options = {**tokenizer.options, "breaks": "line", "is_tokenized": True}
        super().__init__(**options)


def _is_plain(text: str) -> bool:
    """Whether it is sure that preparing the text would change nothing."""
    has_markup = GUARD in text or may_have_markup(text)
    return not (has_markup or plain_spaces(text) != text or may_have_broken_words(text))


def _with_symbols(codes: Ints, marks: Bytes, shape: bytes) -> Ints:
    """The marked text, in which each run of one symbol is a word too."""
    in_a_word = marks == _IN_A_WORD
    is_symbol = np.frombuffer(shape.translate(_IS_SYMBOL), bool) & ~in_a_word
    codes = np.where(in_a_word | is_symbol, codes, marks)
    edges = np.flatnonzero((is_symbol[1:] | is_symbol[:-1]) & (codes[1:] != codes[:-1]))
    return np.insert(codes, edges + 1, ord(" "))


class _NotTokensError(TypeError, ValueError):
    """It is a ValueError too, so that the command reports it as it does any bad input."""


def _checked_tokens(result: Iterable[str]) -> list[str]:
    tokens = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
    if tokens is None or not all(isinstance(token, str) for token in tokens):
        raise _NotTokensError(f"the tokenizer must return a list of strings, not {result!r:.60}")
    return [token for token in tokens if token.strip()]


_SENTENCE_END = re.compile(rb"\x1e[\x1d\x1e]*")
_LONE_MARKS = re.compile(rb"m(?<![aA0cm]m)m*")
# An emoji stands between spaces by now. Only a keycap or the like starts with another kind.
_EMOJI = re.compile(rb"[^ ]?[ev][evm]*")
_LETTERS = bytes.maketrans(b"mc", b"aa")
_HEBREW = "[\u0591-\u05f2]"
# These two need the letters themselves: a quote for Hebrew's abbreviation mark or its geresh, and
# the semicolon that is Greek's question mark.
_BY_SCRIPT = (
    (re.compile(f'"(?<={_HEBREW}.)(?={_HEBREW})'), b"w"),
    (re.compile("'(?<=[\u05d2\u05d6\u05e5\u05e6]')"), b"w"),
    (re.compile(";(?<=[\u0386-\u03ce\u1f00-\u1ffc];)"), b"!"),
)
_IN_A_URL = r"""[^\x00-\x20<>"`{}|\\()\[\]\u00ab\u00bb\u2013-\u206f\u3000-\u303f\uff00-\uff20]"""
_URL_REST = rf"(?:{_IN_A_URL}|\({_IN_A_URL}*\))+(?<![.,;:!?'*])"
# Each address is found by a fixed part, which is quick. Then it is followed back to its start.
_ADDRESSES = (
    ("://", re.compile("://" + _URL_REST), re.compile(r"[A-Za-z][A-Za-z0-9+]*\Z")),
    ("www.", re.compile(r"www\.(?<!\wwww\.)" + _URL_REST), re.compile(r"\Z")),
    ("@", re.compile(r"@[\w-]+(?:\.[\w-]+)+"), re.compile(r"\w[\w.+%-]*\Z")),
)
_LONGEST_NAME = 64  # before the @ of an address


class _Rules:
    """The patterns for one language and one choice of hyphens and breaks."""

    def __init__(self, code: str | None, hyphens: Hyphens, breaks: Breaks) -> None:
        check_option("hyphens", hyphens, get_args(Hyphens))
        check_option("breaks", breaks, get_args(Breaks))
        language = language_of(code)
        self.dotless_i = language.dotless_i
        self.paragraph_end = re.compile("\n" if breaks == "line" else "\n[\x00-\t\v- ]*\n")
        self.elision = language.elisions and _after("'", language.elisions, r"(?=\w)")
        self._abbreviation = language.abbreviations and _after(r"\.", language.abbreviations)
        # In English a lone "I." is far more often a sentence's last word than an initial.
        self._last_word = re.compile(r"\.(?<=[^\w.]I\.)(?!\w)") if code in (None, "en") else None

        lone = "[aA]" if language.letter_dots else "A"
        no_end = rf"(?<=(?<![aA0wd]){lone}\.)"
        if language.ordinal_dots:
            no_end += r"|(?<=(?<![aA0wd])0\.)|(?<=(?<![aA0wd])00\.)"
        initialism = r"(?<=(?<![aA0w])[aA]d[aA]\.)|(?<=(?<![aA0w])Aad[aA]\.)"
        rules = [
            (r"\+\+(?<=[aA]..)(?![aA+])", "aa"),  # C++
            (r"#(?<=(?<![aA0#])[aA]#)(?![aA#])", "a"),  # C#
            (r"\.(?:(?<=[aA]\.)(?=[aA])(?!Aa)|(?<=0\.)(?=0))", "d"),  # example.org, u.s, 3.14
            (rf"\.(?<=d[aA]\.)(?![aA0])(?:{initialism})", "d"),  # the last dot of u.s. and Ph.D.
            (r"'(?:(?<=[aA0d]')(?=[aA0s]))", "w"),  # don't, l'
            (r"_(?<=[aA0]_)(?=[aA0])", "w"),  # new_york
            (r",(?<=0,)(?=0)", "w"),  # 1,000
            (r":(?<=[aA]:)(?=[aA])", "w"),  # col·lecció
            (r"#(?<![aA0#]#)(?=[aA])", "w"),  # a hashtag
            (r"@(?<![aA0@]@)(?=[aA0])", "w"),  # a handle
            (r"-(?<=[aA0d]-)(?=[aA0])", "w" if hyphens == "keep" else "h"),
            (rf"\.(?:(?=[aA0])|{no_end})", " "),  # a dot that ends no sentence
        ]
        self._rules = [(re.compile(old.encode()), new.encode()) for old, new in rules]
        self._marks = _marks(END if breaks == "punctuation" else PUNCTUATION)

    def applied(self, text: str, shape: bytes, sentences_only: bool = False) -> bytes:
        """For each character, the mark of its gap, or 255 if it belongs to a word."""
        if not text.isascii():
            if not sentences_only and (b"e" in shape or b"v" in shape):
                shape = _EMOJI.sub(lambda run: b"w" * len(run[0]), shape)
            shape = _LONE_MARKS.sub(lambda run: b" " * len(run[0]), shape).translate(_LETTERS)
        by_text = bytearray(shape)
        for start, stop, kind in self._by_text(text):
            by_text[start:stop] = kind * (stop - start)
        shape = bytes(by_text)
        for pattern, kind in self._rules:
            shape = pattern.sub(kind, shape)
        return shape.translate(_marks(PUNCTUATION) if sentences_only else self._marks)

    def _by_text(self, text: str) -> Iterator[tuple[int, int, bytes]]:
        """The stretches whose kind depends on the very letters."""
        patterns = [(self._abbreviation, b" "), *(() if text.isascii() else _BY_SCRIPT)]
        for pattern, kind in patterns:
            if pattern:
                yield from ((found.start(), found.end(), kind) for found in pattern.finditer(text))
        if self._last_word and "I." in text:
            yield from (
                (x.start() - 1, x.start(), b"!") for x in self._last_word.finditer(" " + text)
            )
        for sign, rest, beginning in _ADDRESSES:
            for found in rest.finditer(text) if sign in text else ():
                at = found.start()
                if start := beginning.search(text, max(at - _LONGEST_NAME, 0), at):
                    yield start.start(), found.end(), b"w"


_rules = lru_cache(maxsize=64)(_Rules)


def _after(mark: str, words: str, ahead: str = r"(?!\w)") -> re.Pattern[str]:
    """A mark that follows one of the words. Each look-behind must have a single length."""
    by_length = groupby(sorted(words.split(), key=len), len)
    behind = "|".join(rf"(?<=(?<![\w.])(?i:{'|'.join(same)}).)" for _, same in by_length)
    too_long = max(map(len, words.split())) + 1  # one quick test rules out most words
    return re.compile(rf"{mark}{ahead}(?<!\w{{{too_long}}}.)(?:{behind})")


@lru_cache
def _marks(punctuation: int) -> bytes:
    marks = bytearray(MARKS[punctuation].encode() * 256)
    kinds = {b"aA0wdev": chr(_IN_A_WORD), b"\n": "\n", b" s'_": " "}
    for shapes, mark in (kinds | {b"h": MARKS[HYPHEN], b".!": MARKS[END]}).items():
        for shape in shapes:
            marks[shape] = ord(mark)
    return bytes(marks)
