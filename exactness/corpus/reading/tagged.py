"""Tagged text, as the Brown corpus and many taggers write it: word/TAG or word_TAG."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import pairwise

from ..store.builder import ContentsBuilder
from ..text.tokenizer import Tokenizer
from .corpus import Corpus
from .files import File, Paths, files_of, lines_of, with_start

_SEPARATORS = "/_"
_SENTENCE_MARKS = frozenset(".!?\u3002\u0964")
# CLAWS puts elements around sentences. The Penn Treebank brackets chunks and rules off paragraphs.
_MARKUP = re.compile(r"""(?<!\S)(?:</?\w+(?:\s+\w+=(?:"[^"]*"|\w+))*\s*/?>|\[|\]|={3,})(?!\S)""")


def read_tagged(
    paths: Paths,
    *,
    separator: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    lowercase: bool = True,
    language: str | None = None,
) -> Corpus:
    """Read text in which every token has its tag, as in ``tea/NN`` or ``tea_NN``.

    A sentence ends with its line, or at a full stop before a capital letter. In a file that has
    the Penn Treebank's brackets around chunks, it runs on to a blank line or such a full stop.
    Punctuation is kept as tokens.

    Parameters
    ----------
    paths, encoding, errors, lowercase, language
        As in `read_texts`.
    separator
        What stands between a word and its tag. By default it is ``/`` or ``_``, whichever the
        file's tokens have. A token without it is an error that names its line.

    Returns
    -------
    Corpus
        It has the layers ``word`` and ``tag``. Each file is a document, with the fields ``file``
        and ``folder``.

    Examples
    --------
    >>> from io import StringIO
    >>> corpus = read_tagged(StringIO("Strong/JJ tea/NN ./."))
    >>> list(corpus), list(corpus.layer("tag"))
    ([['strong', 'tea', '.']], [['JJ', 'NN', '.']])
    """
    tokenizer, builder = Tokenizer(lowercase, language), ContentsBuilder(["word", "tag"])
    files = files_of(paths, encoding, errors)
    names = {os.path.basename(file.name) for file in files}
    for file in files:
        start, blocks = with_start(file.blocks())
        tokens = start.split()
        if tokens and tokens[0] in names - {os.path.basename(file.name)}:
            continue  # an index of the other files, such as the Brown corpus's cats.txt
        found = max(_SEPARATORS, key=lambda sign: sum(sign in token for token in tokens))
        lines = enumerate(lines_of(blocks), 1)
        builder.documents.append((builder.size, file.name, file.fields))
        _read(file, lines, separator or found, "[" in tokens and "]" in tokens, builder)
    return Corpus(builder.build(tokenizer))


def _read(
    file: File,
    lines: Iterable[tuple[int, str]],
    separator: str,
    is_chunked: bool,
    builder: ContentsBuilder,
) -> None:
    words: list[str] = []
    tags: list[str] = []
    for number, line in lines:
        if "<" in line or is_chunked or "===" in line:
            line = _MARKUP.sub(" ", line)
        tokens = line.split()
        for token in tokens:
            word, _, tag = token.rpartition(separator)
            if not word or not tag:
                raise file.fault(
                    number,
                    f"{token!r:.40} is not a word and a tag with {separator} between them; name "
                    "another sign with separator= or --tag-separator, or use read_texts for prose",
                )
            words.append(word.replace("\\/", "/"))
            tags.append(tag)
        if not (is_chunked and tokens):
            _add_sentences(words, tags, builder)
            words, tags = [], []
    _add_sentences(words, tags, builder)


def _add_sentences(words: list[str], tags: list[str], builder: ContentsBuilder) -> None:
    pairs = enumerate(pairwise(words), 1)
    ends = [i for i, (word, after) in pairs if word in _SENTENCE_MARKS and after[0].isupper()]
    for i, j in pairwise([0, *ends, len(words)] if words else []):
        builder.add([words[i:j], tags[i:j]], [word + " " for word in words[i:j]])
