"""The options that every ranking takes, and the filters among them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from math import log
from typing import Any, TypedDict

import numpy as np

from ..arrays import adjust_log_pvalues
from ..arrays.arithmetic import Floats, Integers
from ..core.checks import CORRECTIONS, Correction, check_option, proportion, whole_number
from ..core.measure import Measure, function_of, name_of
from .tables import TESTS, Tables


class Options(TypedDict, total=False):
    """The keyword options of every ranking. Filters choose rows, and never alter a table."""

    #: Leave out rows with any of these words. A node or a fixed word is exempt.
    stop_words: Iterable[Hashable] | None
    #: Keep the rows for which ``predicate(*words)`` is true.
    predicate: Callable[..., object] | None
    #: Keep the pairs with this first word.
    first: Hashable
    #: Keep the pairs with this second word.
    second: Hashable
    #: Further measures to carry as columns, in a list or a mapping from column name to measure.
    #: The default is one effect size, `log_ratio` for keywords, and otherwise `pmi`.
    extra: Iterable[Measure] | Mapping[str, Measure] | None
    #: Add p-values adjusted for multiple testing, as by `arrays.adjust_log_pvalues`.
    correction: Correction | None
    #: The number of hypotheses to correct for. The default is every one that could have been
    #: tested, which is each first word with each second word, or the whole vocabulary.
    family: int | None
    #: Keep the rows whose p-value, adjusted if there is a correction, is at most this.
    alpha: float | None


class Request:
    """What a ranking is to hold, checked before any text is read."""

    def __init__(
        self, measure: Measure | None, min_count: int, top: int | None, options: Options
    ) -> None:
        for name in options:
            check_option("option", name, Options.__annotations__)
        given: dict[str, Any] = {name: x for name, x in options.items() if x is not None}
        self.is_test = measure is not None and any(function_of(measure) is x for x in TESTS)
        self.min_count = whole_number(min_count, "min_count", 0)
        self.top = None if top is None else whole_number(top, "top", 0)
        self.fixed = {i: given[name] for i, name in enumerate(("first", "second")) if name in given}
        self.stop_words = set(_several(given.get("stop_words", ()), "stop_words"))
        self.predicate = given.get("predicate")
        if "predicate" in given and not callable(self.predicate):
            raise TypeError(f"predicate must be a function, not {self.predicate!r}")
        self.extra = _named(given["extra"]) if "extra" in given else None
        self._read_significance(given)

    def _read_significance(self, given: dict[str, Any]) -> None:
        for name in "correction", "alpha":
            if name in given and not self.is_test:
                tests = ", ".join(repr(name_of(test)) for test in TESTS)
                raise ValueError(f"{name} needs a measure with a p-value: {tests}")
        if "correction" in given:
            check_option("correction", given["correction"], CORRECTIONS)
        elif "family" in given:
            raise ValueError("family needs a correction")
        self.correction = given.get("correction")
        self.family = whole_number(given["family"], "family", 1) if "family" in given else None
        self.alpha = proportion(given["alpha"], "alpha") if "alpha" in given else None

    def filtered(self, tables: Tables) -> Tables:
        if self.min_count > 1:
            tables = tables[np.flatnonzero(tables.frequencies() >= self.min_count)]
        for place, word in self.fixed.items():
            tables = tables[np.flatnonzero(tables.ids[place] == id_of(word, tables.vocabulary))]
        if self.stop_words:
            wanted = np.array([word not in self.stop_words for word in tables.vocabulary], bool)
            for place in set(range(len(tables.ids))) - set(self.fixed):
                tables = tables[np.flatnonzero(wanted[tables.ids[place]])]
        if self.predicate is not None:
            kept = map(bool, map(self.predicate, *tables.words()))
            tables = tables[np.fromiter(kept, bool, len(tables))]
        return tables

    def adjusted(self, log_pvalues: Floats, tables: Tables) -> Floats:
        if not self.correction:
            return log_pvalues
        return adjust_log_pvalues(log_pvalues, self.correction, self.family or tables.family)

    def significant(self, log_pvalues: Floats) -> Integers:
        if not self.alpha:
            return np.arange(len(log_pvalues))
        return np.flatnonzero(log_pvalues <= log(self.alpha))


def id_of(word: Any, vocabulary: list[Any]) -> int:
    """A word that a user asked for by name must be there."""
    if word in vocabulary:
        return vocabulary.index(word)
    lower = word.lower() if isinstance(word, str) else word
    hint = f"; {lower!r} does" if lower in vocabulary else ""
    raise ValueError(f"{word!r} does not occur in the corpus{hint}")


def _several(values: Any, name: str) -> Any:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a collection, such as [{values!r}], not {values!r}")
    return values


def _named(extra: Any) -> list[tuple[str, Measure]]:
    if isinstance(extra, Mapping):
        return [(str(name), function_of(measure)) for name, measure in extra.items()]
    return [(name_of(measure), measure) for measure in _several(extra, "extra")]
