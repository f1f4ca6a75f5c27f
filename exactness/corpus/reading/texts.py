"""Streaming the sentences of plain-text files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Literal, NoReturn, get_args

from typing_extensions import Unpack

from ...core.checks import check_option
from ..store.batch import Description, Source
from ..store.contents import Contents
from ..text.encoder import Passage
from ..text.tokenizer import ReadyTokens, TextOptions, Tokenizer, tokenizer_for
from .files import File, Paths, files_of, lines_of
from .formats import check_prose
from .objects import Readable
from .strings import contents_of_texts, source_of_texts

if TYPE_CHECKING:
    from tqdm import tqdm

TextInput = Literal["text", "lines", "tokens"]


def read_texts(
    paths: Paths,
    *,
    input: TextInput | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    progress: bool = False,
    **options: Unpack[TextOptions],
) -> Texts:
    """The sentences of plain-text files, split as by `tokenize` and streamed.

    Each file is a document. The result reads the files afresh each time that it is used; pass it
    to `Corpus` to read them once. Files that end in .gz, .bz2 or .xz are unpacked on the way.

    Parameters
    ----------
    paths
        One or more files, folders or open streams. A folder stands for every file below it, in
        order of name, except hidden ones. A file that is reached twice is read once.
    input
        ``"lines"`` takes each line for a document. ``"tokens"`` takes each line for a sentence
        whose tokens stand between spaces. By default a file that is plainly not prose is refused;
        ``"text"`` reads it as prose all the same.
    encoding
        Of all the files. One that does not decode is an error that names it and the line.
    errors
        What to do with bytes that cannot be decoded, as in `open`: ``"replace"`` or ``"ignore"``.
    progress
        Show a progress bar for long work, if standard error is a terminal.
    options
        How to tokenize: see `TextOptions`.
    """
    if input is not None:
        check_option("input", input, get_args(TextInput))
    tokenizer = tokenizer_for(options)
    tokenizer = ReadyTokens(tokenizer) if input == "tokens" else tokenizer
    return Texts(files_of(paths, encoding, errors), tokenizer, input, progress)


class Texts(Readable):
    """What `read_texts` returns."""

    def __init__(
        self, files: list[File], tokenizer: Tokenizer, input: TextInput | None, progress: bool
    ) -> None:
        self._files, self._tokenizer = files, tokenizer
        self._input, self._progress = input, progress

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.source())

    def source(self) -> Source:
        documents: list[tuple[str, str]] = []
        source = source_of_texts(self._passages(documents), self._tokenizer)
        source.describe = partial(_description, documents)
        return source

    def contents(self) -> Contents:
        documents: list[tuple[str, str]] = []
        contents = contents_of_texts(self._passages(documents), self._tokenizer)
        return contents.described(*_description(documents))

    def _passages(self, documents: list[tuple[str, str]]) -> Iterator[Passage]:
        """The text, with the name and file of each document noted in `documents`."""
        with self._progress_bar() if self._progress else nullcontext() as bar:
            for file in self._files:
                for passage, name in self._passages_of(file):
                    if name:
                        documents.append((name, file.name))
                    if bar is not None:
                        bar.update(len(passage.encode(errors="replace")))
                    yield passage, bool(name)

    def _passages_of(self, file: File) -> Iterator[tuple[str, str | None]]:
        blocks = file.blocks()
        start = next(blocks)
        if self._input is None:
            check_prose(file.name, file.extension, start)
        if self._input == "lines":
            numbered = enumerate(lines_of(chain([start], blocks)), 1)
            yield from ((line, f"{file.name}:{n}") for n, line in numbered if line.strip())
        else:
            yield start, file.name
            yield from ((block, None) for block in blocks if block)

    def _progress_bar(self) -> tqdm[NoReturn]:
        from tqdm import tqdm

        sizes = [file.size for file in self._files]
        total = None if None in sizes else sum(filter(None, sizes))
        return tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False, disable=None)


def _description(documents: list[tuple[str, str]]) -> Description:
    names, files = zip(*documents) if documents else ((), ())
    return Description(names, {"file": files})
