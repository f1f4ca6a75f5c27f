"""Streaming the sentences of text files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Literal, NoReturn, get_args

from typing_extensions import Unpack

from ...core.checks import check_option
from ..store.batch import Description, Source
from ..store.contents import Contents
from ..store.metadata import Metadata, columns_of_records
from ..text.passages import Passage
from ..text.tokenizer import ReadyTokens, TextOptions, Tokenizer, tokenizer_for
from .catalogue import joined_to_files
from .files import File, PathOrStream, Paths, even_shares, files_of, lines_of, with_start
from .formats import kind_of_prose
from .gutenberg import without_gutenberg
from .objects import Readable
from .strings import contents_of_texts, source_of_texts
from .subtitles import spoken_text
from .web_pages import shown_text

if TYPE_CHECKING:
    from tqdm import tqdm

TextInput = Literal["text", "lines", "tokens", "html", "subtitles"]
#: The name of a document, and its file.
_Document = tuple[str, File]


def read_texts(
    paths: Paths,
    *,
    metadata: PathOrStream | Metadata | None = None,
    input: TextInput | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    progress: bool = False,
    **options: Unpack[TextOptions],
) -> Texts:
    """Stream the sentences of text files, web pages or subtitles, split as by `tokenize`.

    Only the text itself is read: not Project Gutenberg's header and licence, a page's scripts, or
    the times of subtitles. Files that end in .gz, .bz2, .xz or .zst are unpacked on the way.

    Parameters
    ----------
    paths
        One or more files, folders, zip archives or open streams. A folder or an archive stands
        for the files in it, in order of name. Hidden files are passed over, and so are those such
        as README, LICENSE and Thumbs.db. A file that is reached twice is read once.
    metadata
        A table with a row for each file: a path that `read_table` could read, a data frame, or a
        mapping of columns. One column names the files, with or without folders and extensions.
    input
        ``"lines"`` takes each line for a document. ``"tokens"`` takes each line for a sentence
        whose tokens stand between spaces. By default ``"html"`` and ``"subtitles"`` are
        recognized, and a file that is plainly not prose is refused. ``"text"`` reads every
        file as prose, from its first line to its last.
    encoding
        The encoding of all the files. A byte that does not fit it is an error that names its line.
    errors
        ``"replace"`` or ``"ignore"`` passes over such bytes, as it does in `open`.
    progress
        Show a progress bar for long work, if standard error is a terminal.
    options
        How to tokenize: see `TextOptions`.

    Returns
    -------
    Texts
        An iterable of sentences, each a list of words. It reads the files afresh each time that
        it is used; pass it to `Corpus` to read them once. Each file is a document, with the
        fields ``file``, ``folder`` (the name of the folder that holds it) and those of `metadata`.

    Examples
    --------
    >>> from io import StringIO
    >>> list(read_texts(StringIO("Strong tea. Old ale.")))
    [['strong', 'tea'], ['old', 'ale']]
    """
    if input is not None:
        check_option("input", input, get_args(TextInput))
    tokenizer = tokenizer_for(options)
    tokenizer = ReadyTokens(tokenizer) if input == "tokens" else tokenizer
    files = files_of(paths, encoding, errors)
    if metadata is None:
        return Texts({file: file.fields for file in files}, tokenizer, input, progress)
    return Texts(joined_to_files(metadata, files, encoding, errors), tokenizer, input, progress)


class Texts(Readable):
    """What `read_texts` returns."""

    def __init__(
        self,
        files: Mapping[File, Mapping[str, object]],
        tokenizer: Tokenizer,
        input: TextInput | None,
        progress: bool,
    ) -> None:
        self._files, self._tokenizer = files, tokenizer
        self._input, self._progress = input, progress

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.source())

    def source(self) -> Source:
        documents: list[_Document] = []
        source = source_of_texts(self._passages(documents), self._tokenizer)
        source.describe = partial(self._description, documents)
        source.shards = None if self._tokenizer.function else self._shards
        return source

    def _shards(self, most: int) -> list[Source]:
        """Only the first shows its progress, since they all go at the same pace."""
        return [
            Texts(
                {x: self._files[x] for x in files},
                self._tokenizer,
                self._input,
                self._progress and not i,
            ).source()
            for i, files in enumerate(even_shares(list(self._files), most))
        ]

    def contents(self) -> Contents:
        documents: list[_Document] = []
        contents = contents_of_texts(self._passages(documents), self._tokenizer)
        return contents.described(*self._description(documents))

    def _description(self, documents: list[_Document]) -> Description:
        columns = columns_of_records([self._files[file] for _, file in documents])
        return Description(tuple(name for name, _ in documents), columns)

    def _passages(self, documents: list[_Document]) -> Iterator[Passage]:
        """Yield the text, and note each document in `documents` as it starts."""
        with self._progress_bar() if self._progress else nullcontext() as bar:
            for file in self._files:
                for passage, name in self._passages_of(file):
                    if name:
                        documents.append((name, file))
                    if bar is not None:
                        bar.update(len(passage.encode(errors="replace")))
                    yield passage, bool(name)

    def _passages_of(self, file: File) -> Iterator[tuple[str, str | None]]:
        if self._input == "lines":
            numbered = enumerate(file.lines(), 1)
            yield from ((line, f"{file.name}:{n}") for n, line in numbered if line.strip())
        else:
            blocks = filter(None, self._prose(file))
            yield next(blocks, ""), file.name
            yield from ((block, None) for block in blocks)

    def _prose(self, file: File) -> Iterator[str]:
        if self._input in ("text", "tokens"):
            return file.blocks()
        start, blocks = with_start(file.blocks())
        kind = self._input or kind_of_prose(file.name, file.extension, start)
        if kind == "subtitles":
            return iter(["".join(spoken_text(lines_of(blocks)))])
        return without_gutenberg(shown_text(blocks) if kind == "html" else blocks)

    def _progress_bar(self) -> tqdm[NoReturn]:
        from tqdm import tqdm

        sizes = [file.size for file in self._files]
        total = None if None in sizes else sum(filter(None, sizes))
        return tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False, disable=None)
