"""From tables to a ranking: filter, test, correct, score, and put in order."""

from functools import partial
from math import ceil, log
from typing import NamedTuple

import numpy as np

from ...arrays.arithmetic import Floats, spans
from ...arrays.evaluation import BLOCK
from ...core.measure import BY_NAME, Definition, definition_of
from ..finding.features import Feature
from ..finding.nodes import absent, words_matching
from ..store.ragged import Counts, Ints, Rows, joined, run_bounds
from .dispersion import deviations_of_proportions
from .options import Request, Tail
from .order import best_first, first_in_each, nth_largest, places_by, within_reach
from .tables import Cells, Figures, Tables
from .words import RowWords

# Scoring this many of the commonest rows for each one wanted gives a good floor for the rest.
_SAMPLE_PER_ROW, _FEWEST_TO_SAMPLE = 8, 64
# A confidence limit cannot be found at a level below 1e-50.
_MOST_TESTS = 10**40
# Two ways to the same log p-value agree far more closely than this share of it.
_ROUNDING = 1e-9
NO_DOCUMENTS = (
    "needs two documents or more; read them with read_texts or read_table, or build them with "
    "Corpus.from_texts or Corpus.from_documents"
)


class RankedRows(NamedTuple):
    """All that a ranking is made from."""

    words: RowWords
    cells: Cells | None  # a plain list of words has no tables
    figures: Figures
    feature: Feature
    measure: str


def ranked(tables: Tables, request: Request) -> RankedRows:
    measure = _for_family(request.measure, tables, request)
    tested_by, tail = request.tested_by, tables.tail_for(request)
    filtered = filtered_rows(tables.words, *tables.frequencies(), request)
    if tested_by and (request.correction or request.alpha):
        tested = _significant(tables, request, filtered, tested_by, tail)
        contenders = tables.chosen(tested.rows)
    else:
        contenders = _contenders(tables, measure, request.top, tables.chosen(filtered), tail)
        tested = _Tested(contenders, {})
        if measure.scores_by_pvalue:
            tested.logs["log_pvalue"] = tables.log_pvalues(measure, contenders, tail)
    if measure.scores_by_pvalue:
        scores = tables.scores_from(tested.of(contenders)["log_pvalue"], measure, contenders, tail)
    else:
        scores = tables.scores(measure, contenders, tail)
    rows, scores = _in_order(tables, request, contenders, scores, tail)

    logs = tested.of(rows)
    if tested_by and not logs:
        logs = {"log_pvalue": tables.log_pvalues(tested_by, rows, tail)}
    cells = tables.cells(rows, measure)
    figures = tables.count_columns(rows) | {"expected": cells.expected(), "score": scores}
    figures |= _with_pvalues(logs | tables.further_columns(rows, filtered, request))
    for name, column in _extra_columns(tables, request, rows, cells):
        if name in {*figures, *tables.words.names, *Cells._fields, "words", "table", "histogram"}:
            remedy = "give the new one another name with extra={name: measure}"
            raise ValueError(f"there is already a column {name!r}; {remedy}")
        figures[name] = column
    return RankedRows(tables.words[rows], cells, figures, tables.feature, measure.name)


class _Tested(NamedTuple):
    """Some rows, with any columns of log p-values that have been computed for them."""

    rows: Rows
    logs: dict[str, Floats]

    def of(self, rows: Rows) -> dict[str, Floats]:
        """The columns for some of those rows."""
        if not self.logs or rows is self.rows:
            return self.logs
        places = np.empty(int(self.rows.max(initial=0)) + 1, np.intp)
        places[self.rows] = np.arange(len(self.rows))
        return {name: column[places[rows]] for name, column in self.logs.items()}


def _for_family(measure: Definition, tables: Tables, request: Request) -> Definition:
    """A confidence limit is corrected for the family, unless the user has chosen otherwise."""
    if not measure.is_confidence_limit or "tests" in measure.options:
        return measure
    tests = min(request.family or tables.family or 1, _MOST_TESTS)
    return definition_of(partial(measure.function, tests=tests))  # type: ignore[call-arg]


def filtered_rows(
    words: RowWords, counts: Counts, documents: Counts | None, request: Request
) -> Rows:
    """The rows that are common enough, and whose words the request allows."""
    kept = counts >= request.min_count
    if request.min_documents > 1:
        if documents is None:
            raise ValueError(f"min_documents {NO_DOCUMENTS}")
        kept &= documents >= request.min_documents
    rows, wanted = np.flatnonzero(kept), {}
    for place, word in request.fixed.items():
        wanted[place - len(words.node)] = ids = words_matching(word, words.vocabulary)
        if not len(ids):
            raise absent(word, words.vocabulary)
    stops = request.stop_words.within(words.vocabulary) if request.stop_words.words else None
    if not wanted and stops is None and not request.predicate:
        return rows

    def passing(rows: Rows) -> Rows:
        own, kept = words[rows], np.ones(len(rows), bool)
        for place, ids in wanted.items():
            kept &= np.isin(own.ids[place], ids)
        if stops is not None:
            for ids, places in own.outer():
                kept &= ~stops[ids] | np.isin(places, list(request.fixed))
        if predicate := request.predicate:
            kept[kept] = [bool(predicate(*x)) for x in own[np.flatnonzero(kept)].tuples()]
        return rows[kept]

    # A block at a time, since long phrases have many words to a row.
    return joined([passing(rows[span]) for span in spans(len(rows), BLOCK)])


def _significant(
    tables: Tables, request: Request, rows: Rows, tested_by: Definition, tail: Tail
) -> _Tested:
    """The rows that pass, with their log p-values before and after any correction."""
    if request.alpha:
        lowest = tables.lowest_log_pvalues(tested_by, rows, tail)
        is_possible = lowest <= log(request.alpha)
        rows, lowest = rows[is_possible], lowest[is_possible]
        if request.correction and tables.groups is not None:
            # Twice alpha leaves room for Holm's steps, which depend a little on the rows' order.
            adjusted = tables.adjusted(lowest, rows, request.correction, request)
            rows = rows[adjusted <= log(2 * request.alpha)]
    judged = tables.log_pvalues(tested_by, rows, tail)
    tested = {"log_pvalue": judged}
    if request.correction:
        judged = tables.adjusted(judged, rows, request.correction, request)
        tested["log_adjusted_pvalue"] = judged
    if not request.alpha:
        return _Tested(rows, tested)
    kept = np.flatnonzero(judged <= log(request.alpha))
    if not request.alternative and not tables.two_sided:
        kept = kept[tables.directions(tested_by, rows[kept]) > 0]
    return _Tested(rows[kept], {name: x[kept] for name, x in tested.items()})


def _contenders(
    tables: Tables, measure: Definition, top: int | None, rows: Rows, tail: Tail
) -> Rows:
    """Drop the rows that cannot reach the top, so that few are scored and few scores are held."""
    if top and tables.groups is not None:
        return _contenders_in_groups(tables, tables.groups, measure, top, rows, tail)
    if not top or len(rows) <= _FEWEST_TO_SAMPLE * top:
        return rows
    if measure.bound and tail != "less":
        counts = tables.counts if len(rows) == len(tables.counts) else tables.counts[rows]
        commonest = rows[counts >= nth_largest(counts, _SAMPLE_PER_ROW * top)]
        floor = nth_largest(tables.scores(measure, commonest, tail), top)
        if floor > 1:  # the 1 leaves room for rounding
            rows = rows[counts >= ceil(measure.bound(floor - 1, tables.largest_total))]
    if len(rows) <= BLOCK:
        return rows
    blocks, sign = (rows[span] for span in spans(len(rows), BLOCK)), _best_sign(tail)
    return joined([x[within_reach(sign * tables.scores(measure, x, tail), top)] for x in blocks])


def _contenders_in_groups(
    tables: Tables, groups: Ints, measure: Definition, top: int, rows: Rows, tail: Tail
) -> Rows:
    """In each group, the rows that look best give a floor that the others must be able to reach."""
    if not measure.scores_by_pvalue:
        return rows
    lowest = tables.lowest_log_pvalues(measure, rows, tail)
    likely = rows[lowest.argsort()]
    likely = likely[first_in_each(groups[likely], top)]
    ceilings = np.full(int(groups.max(initial=0)) + 1, -np.inf)
    np.maximum.at(ceilings, groups[likely], tables.log_pvalues(measure, likely, tail))
    return rows.compress(lowest <= ceilings[groups[rows]] * (1 - _ROUNDING))


def _best_sign(tail: Tail) -> float:
    """The sign of the best scores. A search for repulsion shows the strongest first."""
    return -1.0 if tail == "less" else 1.0


def _in_order(
    tables: Tables, request: Request, rows: Rows, scores: Floats, tail: Tail
) -> tuple[Ints, Floats]:
    """The best rows, and their scores."""
    best = _best_sign(tail)
    reached = within_reach(best * scores, request.top if tables.groups is None else None)
    rows, scores = rows[reached], scores[reached]
    places = [places_by(best * scores)]
    if (second := tables.tie_breakers(request.measure, rows, tail)) is not None:
        places.append(places_by(best * second))
    order = best_first(places, tables.counts[rows], tables.words[rows])
    if tables.groups is None:
        order = order[: request.top]
    else:
        top = len(rows) if request.top is None else request.top
        order = order[first_in_each(tables.groups[rows[order]], top)]
    scores, ties = scores[order], run_bounds(places[0][order])
    # Tied rows show one score, so that rounding cannot make the column rise.
    return rows[order], scores[ties[:-1]].repeat(np.diff(ties))


def _with_pvalues(figures: Figures) -> Figures:
    """Put each p-value before the column of its log."""
    both: Figures = {}
    for name, column in figures.items():
        if name.startswith("log_") and name.endswith("pvalue"):
            with np.errstate(under="ignore"):
                both[name.removeprefix("log_")] = np.exp(column)
        both[name] = column
    return both


def _extra_columns(
    tables: Tables, request: Request, rows: Rows, cells: Cells
) -> list[tuple[str, Floats]]:
    wanted = request.extra
    if wanted is None:
        effect = BY_NAME[tables.effect]
        wanted = [] if request.measure.name == effect.name else [(effect.name, effect)]
    columns: list[tuple[str, Floats]] = []
    for name, column in wanted:
        if isinstance(column, Definition):
            columns.append((name, tables.column(_for_family(column, tables, request), rows, cells)))
        elif column == "per_million":
            columns += tables.rates(name, rows, cells).items()
        elif tables.documents is None:
            raise ValueError(f"dp {NO_DOCUMENTS}")
        else:
            dispersions = deviations_of_proportions(*tables.spread(), len(tables.counts))
            columns.append((name, dispersions[rows]))
    return columns
