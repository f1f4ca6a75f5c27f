"""Text to sentences of words.

Matching every word is slow. So the patterns match only what lies between words, which is far
rarer, and `str.split` does the rest.
"""

from collections.abc import Iterable, Iterator
from sys import intern
from unicodedata import normalize

import regex

_END = "\x1e"  # the record separator, which stands for a sentence end
_APOSTROPHES = "\u2019\u2018\u02bc"
_MARK = r"\p{M}\u200c\u200d"  # the two joiners are spelling in Persian and in Indic scripts
_WORD = rf"\p{{L}}\p{{N}}{_MARK}"
_INITIAL = rf"(?<![{_WORD}'])\p{{LC}}"

# Each pattern opens with one class of characters, which the engine can scan for.
_INVISIBLE = regex.compile(
    rf"""[\p{{DI}}\p{{M}}] (?:
        (?<=\p{{DI}}) (?<![\u200b-\u200d])  # a BOM, a soft hyphen, a mark of direction
      | (?<!\S.) (?<!\u200b) [{_MARK}]*     # marks with nothing to sit on
    )""",
    regex.VERBOSE,
)
_SENTENCE_END = regex.compile(
    rf"""[\p{{STerm}}\u2026\u2029\n] (?:
        (?<![.\n])
      | (?<=\n) [^\S\n]*+ \n
      | (?<=\.) (?![\p{{L}}\p{{N}}]) (?<!{_INITIAL}\.\p{{LC}}\.)
        (?<! (?<![{_WORD}']) (?i:mr|mrs|ms|messrs|dr|prof) \.)
    ) [{_MARK}]*""",
    regex.VERBOSE,
)
_BETWEEN_WORDS = regex.compile(
    rf"""[^\s{_WORD}{_END}] (?!
        (?<=[{_WORD}]['_]) [\p{{L}}\p{{N}}]       # don't, new_york
      | (?<=\d[.,]) \d                            # 1,000.5
      | (?<={_INITIAL}\.) \p{{LC}} (?![{_WORD}])  # the first dot of u.s.
      | (?<={_INITIAL}\.\p{{LC}}\.) (?![{_WORD}]) # and the last
    ) [{_MARK}]*""",
    regex.VERBOSE,
)
# No pattern above looks across such a place.
_LAST_SAFE_CUT = regex.compile(r"(?r)[\p{L}\p{N}\p{P}](?=\s)|[\u3002\uff0c](?=\p{L})")


def tokenize(text: str, *, lowercase: bool = True) -> list[list[str]]:
    """The words of each sentence of a text.

    A word is a run of letters, digits and combining marks. It keeps an apostrophe or underscore
    inside it, the separators inside a number, and the dots of an initialism; a hyphen splits it.
    A sentence ends at a blank line, or at any script's full stop, question mark or exclamation
    mark, but not at the dot of an initialism or of Mr, Mrs, Ms, Messrs, Dr or Prof.

    Words come in Unicode's composed form, with straight apostrophes and no invisible characters.

    >>> tokenize("Dr. Lee doesn't drill. The U.S. oil-industry does!")
    [['dr', 'lee', "doesn't", 'drill'], ['the', 'u.s.', 'oil', 'industry', 'does']]
    """
    if not isinstance(text, str):
        raise TypeError(f"tokenize takes one string, not {type(text).__name__}")
    return list(filter(None, _token_lists(text, lowercase)))


def tokenize_blocks(blocks: Iterable[str], lowercase: bool) -> Iterator[list[str]]:
    """The same for a text that arrives in blocks, cut anywhere."""
    unfinished: list[str] = []
    for passage in _recut(blocks):
        first, *rest = _token_lists(passage, lowercase)
        # A text without sentence ends then costs a pointer a token, not a string.
        unfinished += map(intern, first)
        if rest:
            yield from filter(None, [unfinished, *rest[:-1]])
            unfinished = rest[-1]
    if unfinished:
        yield unfinished


def _recut(blocks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for block in blocks:
        if cut := _LAST_SAFE_CUT.search(block):
            yield "".join([*held, block[: cut.end()]])
            held, block = [], block[cut.end() :]
        held.append(block)
    yield "".join(held)


def _token_lists(text: str, lowercase: bool) -> Iterator[list[str]]:
    """The tokens before, between and after the sentence ends, even where there are none."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
        for apostrophe in _APOSTROPHES:
            text = text.replace(apostrophe, "'")
    text = normalize("NFC", text.lower() if lowercase else text)
    text = _BETWEEN_WORDS.sub(" ", _SENTENCE_END.sub(_END, text))
    return map(str.split, text.split(_END))
