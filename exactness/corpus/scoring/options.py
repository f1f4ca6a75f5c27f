"""The options that every ranking takes, checked before any text is read."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Literal, TypedDict, get_args

from ...core.checks import (
    CORRECTIONS,
    LARGEST_TOTAL,
    Correction,
    check_option,
    proportion,
    whole_number,
)
from ...core.measure import BY_NAME, Definition, Measure, definition_of
from ..finding.nodes import Node
from ..reading.stop_words import StopWords, stop_words_of

#: The tail of a ranking's test.
Tail = Literal["greater", "less", "two-sided", "observed"]
#: The columns that `extra` offers beside the measures.
CountColumn = Literal["dp", "per_million"]
COUNT_COLUMNS = get_args(CountColumn)


class Options(TypedDict, total=False):
    """The keyword options of every ranking. Filters choose rows, and never alter a table."""

    #: Leave out rows with any of these words, or phrases that begin or end with one: a collection,
    #: an open file, a path, or a language such as ``"en"``. A node or a fixed word is exempt.
    stop_words: StopWords | None
    #: Leave out rows that occur in fewer documents.
    min_documents: int | None
    #: Keep the rows for which ``predicate(*words)`` is true.
    predicate: Callable[..., object] | None
    #: Keep the rows with this first word, or with any of a set or a pattern.
    first: Node
    #: The same for the second word.
    second: Node
    #: Further columns, in a list or a mapping from column name: any measure, ``"per_million"``,
    #: or ``"dp"`` for Gries's dispersion. The default is `log_ratio` for keywords, else `pmi`.
    extra: Iterable[Measure | CountColumn] | Mapping[str, Measure | CountColumn] | None
    #: The tail to test: ``"greater"`` for attraction, ``"less"`` for repulsion, ``"two-sided"``,
    #: or ``"observed"``, the one tail in each row's own direction.
    alternative: Tail | None
    #: Add p-values adjusted for multiple testing, as by `arrays.adjust_log_pvalues`.
    correction: Correction | None
    #: The number of hypotheses to correct for. The default is every one that could have been
    #: tested, such as each first word with each second word.
    family: int | None
    #: Keep the rows whose p-value, adjusted if there is a correction, is at most this.
    alpha: float | None


class Request:
    """What a ranking is to hold."""

    def __init__(self, measure: Measure, min_count: int, top: int | None, options: Options) -> None:
        for name in options:
            check_option("option", name, Options.__annotations__)
        given: dict[str, Any] = {name: x for name, x in options.items() if x is not None}
        self.measure = definition_of(measure)
        self.min_count = whole_number(min_count, "min_count", 0)
        self.min_documents = whole_number(given.get("min_documents", 0), "min_documents", 0)
        self.top = None if top is None else whole_number(top, "top", 0)
        #: The words that `first` and `second` ask for, by their place in a row.
        self.fixed: dict[int, Node] = {
            place: given[name] for place, name in enumerate(("first", "second")) if name in given
        }
        self.stop_words = stop_words_of(given.get("stop_words", ()))
        self.predicate: Callable[..., object] | None = given.get("predicate")
        if "predicate" in given and not callable(self.predicate):
            raise TypeError(f"predicate must be a function, not {self.predicate!r}")
        self.extra = _named(given["extra"]) if "extra" in given else None
        self._read_significance(given)

    def _read_significance(self, given: dict[str, Any]) -> None:
        self.alternative: Tail | None = given.get("alternative")
        if "alternative" in given:
            check_option("alternative", self.alternative, get_args(Tail))
        if "correction" in given:
            check_option("correction", given["correction"], CORRECTIONS)
        elif "family" in given:
            raise ValueError("family needs a correction")
        self.correction: Correction | None = given.get("correction")
        self.family: int | None = given.get("family")
        if self.family is not None:
            self.family = whole_number(self.family, "family", 1, LARGEST_TOTAL)
        self.alpha = proportion(given["alpha"], "alpha") if "alpha" in given else None
        #: The measure whose test gives the p-values, if any are wanted.
        self.tested_by: Definition | None = self.measure if self.measure.test else None
        if not self.tested_by and (self.alternative or self.correction or self.alpha):
            self.tested_by = BY_NAME["fisher"]

    @property
    def wants_dispersion(self) -> bool:
        return any(column == "dp" for _, column in self.extra or ())


def _named(extra: Any) -> list[tuple[str, Definition | str]]:
    if isinstance(extra, str | bytes) or not isinstance(extra, Iterable):
        raise TypeError(f"extra must be a collection, such as [{extra!r}], not {extra!r}")
    named: Iterable[tuple[Hashable, Any]] = (
        extra.items() if isinstance(extra, Mapping) else ((None, x) for x in extra)
    )
    columns: list[tuple[str, Definition | str]] = []
    for name, measure in named:
        if not callable(measure):
            check_option("measure", measure, [*BY_NAME, *COUNT_COLUMNS])
        column = measure if measure in COUNT_COLUMNS else definition_of(measure)
        columns.append((str(getattr(column, "name", column) if name is None else name), column))
    return columns
