"""The options that every ranking takes, checked before any text is read."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypedDict, get_args

from ...core.checks import (
    CORRECTIONS,
    LARGEST_TOTAL,
    Correction,
    check_option,
    proportion,
    whole_number,
)
from ...core.measure import BY_NAME, Definition, Measure, definition_of
from ..finding.nodes import Node, as_words
from ..reading.stop_words import StopList, StopWords, stop_words_of
from ..store.batch import Source

#: The tail of a ranking's test.
Tail = Literal["greater", "less", "two-sided", "observed"]
#: The columns that `extra` offers beside the measures.
CountColumn = Literal["dp", "per_million"]
COUNT_COLUMNS = get_args(CountColumn)
#: The level at which a row counts as passing, where the user has named none.
USUAL_ALPHA = 0.05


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


class Request(NamedTuple):
    """What a ranking is to hold. The fields are the arguments and the `Options`, once checked."""

    measure: Definition
    min_count: int
    min_documents: int
    top: int | None
    #: The words that `first` and `second` ask for, by their place in a row.
    fixed: dict[int, Node]
    stop_words: StopList
    predicate: Callable[..., object] | None
    extra: list[tuple[str, Definition | str]] | None
    alternative: Tail | None
    correction: Correction | None
    family: int | None
    alpha: float | None
    #: The measure whose test gives the p-values, if any are wanted.
    tested_by: Definition | None

    @classmethod
    def checked(
        cls, measure: Measure, min_count: int, top: int | None, options: Options
    ) -> "Request":
        for name in options:
            check_option("option", name, Options.__annotations__)
        given: dict[str, Any] = {name: x for name, x in options.items() if x is not None}
        if not callable(given.get("predicate", bool)):
            raise TypeError(f"predicate must be a function, not {given['predicate']!r}")
        for name, choices in ("alternative", get_args(Tail)), ("correction", CORRECTIONS):
            if name in given:
                check_option(name, given[name], choices)
        family = given.get("family")
        if family is not None and "correction" not in given:
            raise ValueError('family needs a correction, such as correction="holm"')
        definition = definition_of(measure)
        wants_a_test = given.keys() & {"alternative", "correction", "alpha"}
        return cls(
            definition,
            whole_number(min_count, "min_count", 0),
            whole_number(given.get("min_documents", 0), "min_documents", 0),
            None if top is None else whole_number(top, "top", 0),
            {place: given[name] for place, name in enumerate(("first", "second")) if name in given},
            stop_words_of(given.get("stop_words", ())),
            given.get("predicate"),
            _named(given["extra"]) if "extra" in given else None,
            given.get("alternative"),
            given.get("correction"),
            None if family is None else whole_number(family, "family", 1, LARGEST_TOTAL),
            proportion(given["alpha"], "alpha") if "alpha" in given else None,
            definition if definition.test else BY_NAME["fisher"] if wants_a_test else None,
        )

    def resolved_in(self, source: Source) -> "Request":
        """The same request, with any query in `first` or `second` turned into a set of words."""
        return self._replace(fixed=as_words(self.fixed, source))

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
