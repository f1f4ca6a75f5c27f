"""From the command's paths and input options to corpora, and from its words to nodes."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, get_args

from .. import corpus
from ..corpus.reading.catalogue import NoFileNamed, without_tables
from ..corpus.reading.files import File, files_of
from ..corpus.reading.formats import KINDS_BY_EXTENSION, kind_of_lines
from ..corpus.reading.stop_words import StopList, all_of, read_stop_words, stop_words_of
from ..corpus.reading.tables import TableInput
from ..corpus.text.function_words import FUNCTION_WORDS
from ..corpus.text.tokenizer import Tokenizer
from .paths import expanded

_TOKENIZING = {name: name for name in ("hyphens", "breaks", "tokenizer")}
# Each kind of input has a reader, and options of its own with the reader's names for them.
_READERS: dict[str, tuple[Callable[..., Any], dict[str, str]]] = {
    **dict.fromkeys(
        ("text", "lines", "html", "subtitles"),
        (corpus.read_texts, _TOKENIZING | {"metadata": "metadata"}),
    ),
    "tokens": (corpus.read_texts, {"tokenizer": "tokenizer", "metadata": "metadata"}),
    **dict.fromkeys(
        get_args(TableInput),
        (corpus.read_table, _TOKENIZING | {"text_column": "text", "fields": "fields"}),
    ),
    "xml": (
        corpus.read_xml,
        _TOKENIZING
        | {"document_element": "document", "text_column": "text", "skip_elements": "skip"},
    ),
    "tagged": (corpus.read_tagged, {"tag_separator": "separator"}),
    "conllu": (corpus.read_conllu, {}),
    "vertical": (corpus.read_vertical, {"columns": "columns", "document_element": "document"}),
    "frequencies": (corpus.read_frequencies, {"count_column": "count"}),
}


class Inputs:
    """Takes the input options out of the command's options."""

    def __init__(self, options: dict[str, Any]) -> None:
        names = {name for _, own in _READERS.values() for name in own}
        self._own = {name: options.pop(name) for name in names if name in options}
        if "tokenizer" in self._own:
            self._own["tokenizer"] = _function(self._own["tokenizer"])
        self._encoding, self._errors = (
            options.pop("encoding", None),
            options.pop("errors", "strict"),
        )
        self._reference_encoding = options.pop("reference_encoding", None)
        self._regex = options.pop("regex", False)
        self._layer, self._selection = options.pop("layer", None), options.pop("select", [])
        lowercase, language = not options.pop("keep_case", False), options.pop("language", None)
        self._common = {"lowercase": lowercase, "language": language}
        lowercase &= self._layer in (None, "word", "lemma")
        self._tokenizer = Tokenizer(lowercase, language, self._own.get("hyphens", "split"))
        self._splits_words = False
        self._read_stdin = False

    def read(self, *sides: tuple[list[str], str | None]) -> list[Any]:
        """A corpus for each list of paths, with the kind of input that was given for it."""
        if self._reference_encoding and len(sides) == 1:
            raise ValueError("--reference-encoding needs a reference; use --encoding")
        encodings = self._encoding, self._reference_encoding or self._encoding
        files = [self._files(paths, x) for (paths, _), x in zip(sides, encodings)]
        if "metadata" in self._own:
            tables = self._own["metadata"] = self._files([self._own["metadata"]], self._encoding)
            files = [without_tables(side, tables) for side in files]
        given = [kind for _, kind in sides]
        if len(sides) > 1 and not given[1] and _alike(files[0], files[1], given[0]):
            given[1] = given[0]
        kinds = [kind or _kind_of(x) for x, kind in zip(files, given)]
        for name in self._own:
            if not any(name in _READERS[kind][1] for kind in kinds):
                option = "--" + name.replace("_", "-")
                raise ValueError(f"{option} does not apply to {kinds[0]} input; see --input")
        if "frequencies" in kinds and len(sides) == 1:
            raise ValueError("a frequency list has no sentences, so it serves only for keywords")
        self._splits_words = "hyphens" in _READERS[kinds[0]][1] and "tokenizer" not in self._own
        corpora = list(map(self._read, files, kinds, given, encodings, (False, True)))
        if self._selection:
            corpora[0] = held(corpora[0]).select(**conditions(self._selection))
        if self._layer:
            corpora = [
                x if kind == "frequencies" else held(x).layer(self._layer)
                for x, kind in zip(corpora, kinds)
            ]
        return corpora

    def _files(self, paths: list[str], encoding: str | None) -> list[File]:
        if paths.count("-") + self._read_stdin > 1:
            raise ValueError("standard input can be read only once")
        self._read_stdin |= "-" in paths
        stdin = getattr(sys.stdin, "buffer", sys.stdin)
        sources: list[Any] = [stdin if x == "-" else x for path in paths for x in expanded(path)]
        return files_of(sources, encoding or "utf-8", self._errors)

    def _read(
        self,
        files: list[File],
        kind: str,
        given: str | None,
        encoding: str | None,
        is_reference: bool,
    ) -> Any:
        reader, names = _READERS[kind]
        options = self._common | {names[x]: value for x, value in self._own.items() if x in names}
        if reader in (corpus.read_texts, corpus.read_table):
            options["input"] = given
        if reader is corpus.read_texts:
            options["progress"] = sys.stderr.isatty()
        if reader is corpus.read_xml:  # it heeds a file's own declaration unless told otherwise
            options |= {"encoding": encoding, "errors": self._errors}
        if is_reference and "metadata" in options:
            with suppress(NoFileNamed):  # the table may describe the target alone
                return reader(files, **options)
            del options["metadata"]
        return reader(files, **options)

    def stop_words(self, names: list[str]) -> StopList:
        """Each is a file if there is one of that name, and else a language."""
        return all_of(
            [
                stop_words_of(name)
                if name in FUNCTION_WORDS and not os.path.isfile(name)
                else read_stop_words(self._files([name], self._encoding), "utf-8", self._tokenizer)
                for name in names
            ]
        )

    def node(self, *texts: str) -> corpus.Node:
        """Any of these, once the corpus is read. Words are spelt as the corpus spells its own."""
        if self._regex:
            try:
                return re.compile("|".join(texts), re.I if self._tokenizer.lowercase else 0)
            except re.error as error:
                raise ValueError(f"{texts[0]!r} is not a regular expression: {error}") from None
        parts = [part for text in texts for part in re.split(r"(?<=[^|])\|(?=[^|])", text)]
        nodes = {" ".join(map(self._words_of, part.split())) for part in parts}
        return nodes if len(nodes) > 1 else nodes.pop()

    def _words_of(self, text: str) -> str:
        """The tokenizer's words, if they leave out nothing but hyphens."""
        whole = self._tokenizer.cleaned(text)
        if not self._splits_words:
            return whole
        words = [word for sentence in self._tokenizer.sentences(text) for word in sentence]
        same = "".join(words).replace("-", "") == re.sub(r"(?<=\w)-(?=\w)", "", whole)
        return " ".join(words) if same else whole


def _alike(target: list[File], reference: list[File], kind: str | None) -> bool:
    """Whether --input is meant for the reference too. A list is often set against text."""
    if {x.extension for x in target} != {x.extension for x in reference}:
        return False
    if kind != "frequencies" or reference[0].extension in KINDS_BY_EXTENSION:
        return True
    return bool(reference[0].size) and kind_of_lines(next(reference[0].blocks())) == kind


def _kind_of(files: list[File]) -> str:
    examples = {KINDS_BY_EXTENSION.get(file.extension, "text"): file.name for file in files}
    if len({_READERS[kind][0] for kind in examples}) > 1:
        found = " and ".join(f"{name} is {kind}" for kind, name in examples.items())
        raise ValueError(f"the files of one corpus must be of one kind, but {found}")
    return next(iter(examples))


def held(sentences: Any) -> corpus.Corpus:
    if isinstance(sentences, corpus.Frequencies):
        raise ValueError("a frequency list has no documents to choose from")
    return corpus.Corpus(sentences)


def conditions(texts: list[str]) -> dict[str, list[str]]:
    """FIELD=VALUE options. Several values for one field are alternatives."""
    fields: dict[str, list[str]] = {}
    for text in texts:
        field, equals, value = text.partition("=")
        if not equals:
            raise ValueError(
                f"documents are chosen as FIELD=VALUE, such as party=Whig, not {text!r}"
            )
        fields.setdefault(field, []).append(value)
    return fields


def _function(name: str) -> Callable[[str], list[str]]:
    try:
        function: Callable[[str], list[str]] = resolve_name(name)
    except AttributeError as error:
        raise ValueError(f"--tokenizer {name}: {error}") from None
    if not callable(function):
        raise ValueError(f"--tokenizer takes a function as MODULE:NAME, and {name} is not one")
    return function
