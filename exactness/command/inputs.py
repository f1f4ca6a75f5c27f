"""From the command's paths and input options to corpora, and from its words to nodes."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple, get_args

from .. import corpus
from ..corpus.finding.cql import is_query
from ..corpus.reading.catalogue import NoFileNamed, without_tables
from ..corpus.reading.files import File, files_of
from ..corpus.reading.formats import KINDS_BY_EXTENSION, kind_of_lines
from ..corpus.reading.stop_words import StopList, all_of, read_stop_words, stop_words_of
from ..corpus.reading.tables import TableInput
from ..corpus.text.function_words import FUNCTION_WORDS
from ..corpus.text.tokenizer import Tokenizer
from .input_options import option_of
from .paths import expanded
from .saved import SavedCorpora

_BAR = re.compile(r"(?<=[^|])\|(?=[^|])")


def _named_alike(*names: str) -> dict[str, str]:
    return {name: name for name in names}


_SPELLING = _named_alike("lowercase", "language")
_TOKENIZING = _SPELLING | _named_alike("hyphens", "breaks", "symbols", "markup", "tokenizer")
_OF_TEXTS = _TOKENIZING | _named_alike("metadata")
_OF_TABLES = _TOKENIZING | {"text_column": "text", "fields": "fields"}
_OF_XML = {"document_element": "document", "text_column": "text", "skip_elements": "skip"}
# Each kind of input has a reader, and options of its own with the reader's names for them.
_READERS: dict[str, tuple[str, dict[str, str]]] = {
    **dict.fromkeys(("text", "lines", "html", "subtitles"), ("read_texts", _OF_TEXTS)),
    "tokens": ("read_texts", _SPELLING | _named_alike("tokenizer", "metadata")),
    **dict.fromkeys(get_args(TableInput), ("read_table", _OF_TABLES)),
    "xml": ("read_xml", _TOKENIZING | _OF_XML),
    "tagged": ("read_tagged", _SPELLING | {"tag_separator": "separator"}),
    "conllu": ("read_conllu", _SPELLING | {"document_element": "document"}),
    "vertical": (
        "read_vertical",
        _SPELLING | {"columns": "columns", "document_element": "document"},
    ),
    "frequencies": (
        "read_frequencies",
        _SPELLING | {"word_column": "word", "count_column": "count"},
    ),
}


class _Side(NamedTuple):
    """The files of one corpus."""

    files: list[File]
    given_kind: str | None
    encoding: str | None
    is_reference: bool

    @property
    def kind(self) -> str:
        return self.given_kind or _kind_of(self.files)


class Inputs:
    """Takes the input options out of the command's options, and reads by them."""

    def __init__(self, options: dict[str, Any]) -> None:
        names = {name for _, own in _READERS.values() for name in own}
        self._given = {name: options.pop(name) for name in sorted(names & set(options))}
        if "tokenizer" in self._given:
            self._given["tokenizer"] = _function(self._given["tokenizer"])
        self._encoding, self._errors = options.pop("encoding", None), options.pop("errors", None)
        self._reference_encoding = options.pop("reference_encoding", None)
        self._regex = options.pop("regex", False)
        self._layer, self._selection = options.pop("layer", None), options.pop("select", [])
        self.has_selection = bool(self._selection)
        self._saved = SavedCorpora([*options["paths"], *options.get("reference", ())])
        self._options = self._saved.text_options | self._given
        lowercase = self._options.get("lowercase", True) and self._layer in (None, "word", "lemma")
        self._tokenizer = Tokenizer(lowercase, self._options.get("language"))
        self._read_stdin = self._read_a_file = False

    def read(self, *sides: tuple[list[str], str | None]) -> list[Any]:
        """Return a corpus for each pair of some paths and the kind that was given for them."""
        saved = [self._saved.at(paths) for paths, _ in sides]
        unsaved = [self._side(*side, i > 0) for i, side in enumerate(sides) if saved[i] is None]
        if len(unsaved) == 2 and not unsaved[1].given_kind and _alike(*unsaved):
            unsaved[1] = unsaved[1]._replace(given_kind=unsaved[0].given_kind)
        if any(kind and x is not None for (_, kind), x in zip(sides, saved)):
            raise ValueError("a saved corpus is of no other kind, so it takes no --input")
        self._check_that_options_apply(unsaved)
        if len(sides) == 1 and unsaved and unsaved[0].kind == "frequencies":
            raise ValueError("a frequency list has no sentences, so it serves only for keywords")
        read = map(self._read, unsaved)
        corpora = [next(read) if x is None else x for x in saved]
        if self._selection:
            corpora[0] = held(corpora[0]).select(**conditions(self._selection))
        if self._layer:
            corpora = [
                x if isinstance(x, corpus.Frequencies) else held(x).layer(self._layer)
                for x in corpora
            ]
        return corpora

    def _side(self, paths: list[str], kind: str | None, is_reference: bool) -> _Side:
        encoding = (is_reference and self._reference_encoding) or self._encoding
        files = self._files(paths, encoding)
        if "metadata" in self._options:
            files = without_tables(files, self._metadata)
        return _Side(files, kind, encoding, is_reference)

    @cached_property
    def _metadata(self) -> list[File]:
        return self._files([self._options["metadata"]], self._encoding)

    def _check_that_options_apply(self, sides: list[_Side]) -> None:
        kinds = [side.kind for side in sides]
        unused = [x for x in self._given if not any(x in _READERS[kind][1] for kind in kinds)]
        if not self._read_a_file:
            unused += ["encoding"] * bool(self._encoding) + ["errors"] * bool(self._errors)
        for name in unused:
            what = (
                f"{kinds[0]} input; see --input"
                if kinds
                else "a saved corpus, which is read already"
            )
            raise ValueError(f"{option_of(name)} does not apply to {what}")
        if self._reference_encoding and not any(side.is_reference for side in sides):
            raise ValueError("--reference-encoding needs a reference that is read from text")
        self._saved.check_read_alike(self._given, {x for kind in kinds for x in _READERS[kind][1]})

    def _files(self, paths: list[str], encoding: str | None) -> list[File]:
        if paths.count("-") + self._read_stdin > 1:
            raise ValueError("standard input can be read only once")
        self._read_stdin, self._read_a_file = self._read_stdin or "-" in paths, True
        stdin = getattr(sys.stdin, "buffer", sys.stdin)
        sources: list[Any] = [stdin if x == "-" else x for path in paths for x in expanded(path)]
        return files_of(sources, encoding or "utf-8", self._errors or "strict")

    def _read(self, side: _Side) -> Any:
        name_of_reader, names = _READERS[side.kind]
        reader = getattr(corpus, name_of_reader)
        options = {names[name]: value for name, value in self._options.items() if name in names}
        if name_of_reader in ("read_texts", "read_table"):
            options["input"] = side.given_kind
        if name_of_reader == "read_texts":
            options["progress"] = sys.stderr.isatty()
        if name_of_reader == "read_xml":  # it heeds a file's own declaration unless told otherwise
            options |= {"encoding": side.encoding, "errors": self._errors or "strict"}
        if options.pop("metadata", None):
            # The table may describe the target alone.
            with suppress(NoFileNamed) if side.is_reference else nullcontext():
                return reader(side.files, metadata=self._metadata, **options)
        return reader(side.files, **options)

    def stop_words(self, names: list[str]) -> StopList:
        """Join some lists. Each name is a file if there is such a file, and else a language."""
        for name in names:
            if name.isalpha() and name not in FUNCTION_WORDS and not os.path.exists(name):
                raise ValueError(
                    f"--stop-words takes a file or a language's code, and {name} is neither; the "
                    f"codes are {', '.join(FUNCTION_WORDS)}"
                )
        return all_of(
            [
                stop_words_of(name)
                if name in FUNCTION_WORDS and not os.path.isfile(name)
                else read_stop_words(self._files([name], self._encoding), "utf-8", self._tokenizer)
                for name in names
            ]
        )

    def node(self, *texts: str) -> corpus.Node:
        """Return a node for any of these, as typed. Outside a query, a bar parts alternatives."""
        if self._regex:
            try:
                return re.compile("|".join(texts))
            except re.error as error:
                raise ValueError(f"{texts[0]!r} is not a regular expression: {error}") from None
        nodes = {x for text in texts for x in ([text] if is_query(text) else _BAR.split(text))}
        return nodes if len(nodes) > 1 else nodes.pop()


def _alike(target_side: _Side, reference_side: _Side) -> bool:
    """Tell whether --input is meant for the reference too. A list is often set against text."""
    target, reference, kind = target_side.files, reference_side.files, target_side.given_kind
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
