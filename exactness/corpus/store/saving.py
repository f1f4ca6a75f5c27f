"""Storing a corpus, in a pickle or in a file of its own.

A pickle's state is a format number, and then plain data that does not depend on NumPy. A file has
the same layout in its header, with the number of one of its arrays for each array or list.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .container import Path, check_replaceable, mapped_arrays, write_arrays
from .contents import Contents, Documents, Layer, Syntax
from .spelling import Spelling
from .stored_vocabulary import StoredVocabulary
from .values import decoded, encoded
from .vocabulary import TextRules, Vocabulary, VocabularyBuilder

#: What a pickle holds. Its shape depends on the format number that comes first.
State = tuple[Any, ...]
_PICKLE_FORMAT, _FILE_FORMAT = 2, 1


def saved_array(values: NDArray[Any]) -> tuple[str, bytes]:
    return values.dtype.str, values.tobytes()


def opened_array(saved: tuple[str, bytes]) -> NDArray[Any]:
    values = np.frombuffer(saved[1], saved[0])
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def check_format(state: State, latest: int, what: str) -> None:
    if state[0] > latest:
        raise ValueError(f"{what} saved by a later version of exactness")


class AbsentFunction:
    """Stands for a user's tokenizer. Only its name is stored, so that opening runs no code.

    It splits at spaces, which is enough to spell the words that a user asks about.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, text: str) -> list[str]:
        return text.split()


def saved_options(options: TextRules | None) -> TextRules | None:
    if options is None or (function := options.get("tokenizer")) is None:
        return options and dict(options)
    name = function.name if isinstance(function, AbsentFunction) else None
    name = name or getattr(function, "__qualname__", type(function).__name__)
    return {**options, "tokenizer": name}


def opened_options(options: TextRules | None) -> TextRules | None:
    if options is None or not isinstance(name := options.get("tokenizer"), str):
        return options
    return {**options, "tokenizer": str.split if name == "str.split" else AbsentFunction(name)}


class _InPickle:
    """How each kind of part is held in a pickle."""

    def put_array(self, values: NDArray[Any]) -> object:
        return saved_array(values)

    def get_array(self, saved: Any) -> NDArray[Any]:
        return opened_array(saved)

    def put_values(self, values: Sequence[object], what: str) -> object:
        return tuple(values)

    def get_values(self, saved: Any) -> tuple[Any, ...]:
        return tuple(saved)

    def put_words(self, vocabulary: Vocabulary) -> object:
        return vocabulary.words

    def get_words(self, saved: Any, options: TextRules | None) -> Vocabulary:
        return Vocabulary(saved, options)


class _InFile(_InPickle):
    """And in a file, where each part is one or two of its arrays."""

    def __init__(self, arrays: list[NDArray[Any]]) -> None:
        self.arrays = arrays

    def put_array(self, values: NDArray[Any]) -> object:
        self.arrays.append(values)
        return len(self.arrays) - 1

    def get_array(self, saved: Any) -> NDArray[Any]:
        return self.arrays[int(saved)]

    def put_values(self, values: Sequence[object], what: str) -> object:
        if set(map(type, values)) <= {str, type(None)}:
            # A label that many documents have is stored once, and opened as one string.
            distinct = VocabularyBuilder()
            ids = distinct.ids_of(values)
            labels, ids = Layer.of(distinct.build(), ids)
            if len(labels) < len(values):
                return self.put_array(encoded(labels.words, what)), self.put_array(ids)
        return self.put_array(encoded(values, what)), None

    def get_values(self, saved: Any) -> tuple[Any, ...]:
        values, ids = decoded(self.arrays[saved[0]]), saved[1]
        return values if ids is None else tuple(np.array(values, object)[self.arrays[ids]].tolist())

    def put_words(self, vocabulary: Vocabulary) -> object:
        words = encoded(vocabulary.words, "the tokens")
        return self.put_array(words), self.put_array(vocabulary.punctuation)

    def get_words(self, saved: Any, options: TextRules | None) -> Vocabulary:
        return StoredVocabulary(self.arrays[saved[0]], self.arrays[saved[1]], options)


def _laid_out(contents: Contents, parts: _InPickle) -> dict[str, Any]:
    def layer(x: Layer) -> State:
        options = saved_options(x.vocabulary.text_options)
        return parts.put_words(x.vocabulary), options, parts.put_array(x.ids)

    starts, names, metadata = contents.documents
    spelling, syntax = contents.spelling, contents.syntax
    return {
        "layers": {name: layer(x) for name, x in contents.layers.items()},
        "counts": {x: parts.put_array(contents.by_layer(x).counts) for x in contents.layers},
        "counted_by": contents.counted_by,
        "gaps": parts.put_array(contents.gaps),
        "starts": parts.put_array(starts),
        "names": None if names is None else parts.put_values(names, "the documents' names"),
        "metadata": {
            k: parts.put_values(x, f"the field {k!r}") for k, x in (metadata or {}).items()
        },
        "rows_are_units": contents.rows_are_units,
        "spelling": spelling and list(map(parts.put_array, spelling.arrays())),
        "syntax": syntax and (layer(syntax.relations), parts.put_array(syntax.to_head)),
    }


def _put_together(layout: dict[str, Any], parts: _InPickle) -> Contents:
    def layer(x: State) -> Layer:
        return Layer(parts.get_words(x[0], opened_options(x[1])), parts.get_array(x[2]))

    names, spelling, syntax = layout["names"], layout["spelling"], layout["syntax"]
    return Contents(
        {name: layer(x) for name, x in layout["layers"].items()},
        parts.get_array(layout["gaps"]),
        Documents(
            parts.get_array(layout["starts"]),
            None if names is None else parts.get_values(names),
            {field: parts.get_values(x) for field, x in layout["metadata"].items()},
        ),
        spelling and Spelling.from_arrays(*map(parts.get_array, spelling)),
        syntax and Syntax(layer(syntax[0]), parts.get_array(syntax[1])),
        layout["counted_by"],
        layout["rows_are_units"],
        {name: parts.get_array(x) for name, x in layout["counts"].items()},
    )


def save_to_file(contents: Contents, path: Path) -> None:
    check_replaceable(path)
    parts = _InFile([])
    write_arrays(path, _FILE_FORMAT, _laid_out(contents, parts), parts.arrays)


def opened_file(path: Path) -> Contents:
    layout, arrays = mapped_arrays(path, _FILE_FORMAT)
    return _put_together(layout, _InFile(arrays))


def saved_contents(contents: Contents) -> State:
    return _PICKLE_FORMAT, _laid_out(contents, _InPickle())


def opened_contents(state: State) -> Contents:
    check_format(state, _PICKLE_FORMAT, "this corpus was")
    return _put_together(state[1], _InPickle()) if state[0] > 1 else _of_format_1(state)


def _of_format_1(state: State) -> Contents:
    def layer(x: State) -> Layer:
        return Layer(Vocabulary(x[0]), opened_array(x[1]))

    _, layers, gaps, (starts, names, metadata), written, syntax, counted_by = state
    documents = Documents(opened_array(starts), names, metadata)
    return Contents(
        {name: layer(x) for name, x in layers.items()},
        opened_array(gaps),
        documents,
        written and Spelling(*map(opened_array, written)),
        syntax and Syntax(layer(syntax[0]), opened_array(syntax[1])),
        counted_by,
        # Only plain token lists had no metadata at all, not even an empty mapping.
        rows_are_units=metadata is None and len(documents.starts) == 2,
    )
