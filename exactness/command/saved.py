"""Saved corpora among the command's inputs, and the options that they were read with."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from ..corpus import Corpus
from ..corpus.reading.objects import source_of
from ..corpus.store.container import SIGNATURE
from ..corpus.store.saving import saved_options
from .input_options import option_of
from .paths import expanded


class SavedCorpora:
    """They are known by their first bytes, whatever their names."""

    def __init__(self, paths: list[str]) -> None:
        files = [x for path in paths for x in expanded(path)]
        self._corpora = {path: Corpus.open(path) for path in files if _is_saved(path)}
        rules = ((path, source_of(x).text_options) for path, x in self._corpora.items())
        self._rules = {path: dict(options) for path, options in rules if options}
        #: Text that is compared with a saved corpus is read as that was, or the words would differ.
        self.text_options: dict[str, Any] = next(iter(self._rules.values()), {})

    def at(self, paths: list[str]) -> Corpus | None:
        files = [x for path in paths for x in expanded(path)]
        saved = [path for path in files if path in self._corpora]
        if saved and len(files) > 1:
            raise ValueError(
                f"{saved[0]} is a saved corpus, which cannot be joined with other files; save "
                "all of the texts as one corpus"
            )
        return self._corpora[saved[0]] if saved else None

    def check_read_alike(self, given: Mapping[str, Any], used: Collection[str]) -> None:
        """Refuse options that would give the other side of a comparison different words."""
        for path, rules in self._rules.items():
            for name, value in (saved_options(rules) or {}).items():
                if name == "tokenizer" and value and name in used and name not in given:
                    if rules[name] is not str.split:
                        raise ValueError(
                            f"{path} was tokenized by {value}; name it with --tokenizer"
                        )
                elif name in given and value != (saved_options(dict(given)) or {})[name]:
                    raise ValueError(
                        f"{path} was not read with this {option_of(name)}; leave it out, and the "
                        "other side is read as that corpus was"
                    )


def _is_saved(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(SIGNATURE)).startswith(SIGNATURE.partition(b"\r")[0])
