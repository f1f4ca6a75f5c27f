"""A comparison's tables for the pipeline. A row must pass as tokens, and as units too."""

from __future__ import annotations

from functools import cached_property
from math import log

import numpy as np

from ...arrays.arithmetic import Floats
from ...arrays.ranks.family import Family
from ...arrays.ranks.null import log_pvalues_from
from ...arrays.ranks.totals import Entries
from ...core.checks import Correction
from ...core.measure import BY_NAME, Definition
from ..finding.features import Feature
from ..scoring.fragments import is_mostly, without_fragments
from ..scoring.options import USUAL_ALPHA, Request, Tail
from ..scoring.order import best_first, members_of, places_by
from ..scoring.tables import Cells, Figures, Tables
from ..scoring.words import words_of_features
from ..store.ragged import Counts, Ints, Rows, joined, sums_by
from .plan import Plan

_FISHER = BY_NAME["fisher"]


class KeywordTables(Tables):
    effect = "log_ratio"

    def __init__(
        self, plan: Plan, request: Request, feature: Feature, lengths: range, fragments: bool
    ) -> None:
        self._plan, self._request, self.feature = plan, request, feature
        self._sides, self._rows, table = plan.sides, plan.rows, plan.sides.table
        self._hides_fragments = lengths[-1] > 1 and not fragments
        self.two_sided = plan.sides.tested == 1
        self.groups = None if self.two_sided else plan.rows.groups
        self.words = words_of_features(table)[plan.rows.features]
        self.counts = plan.rows.counts
        self.largest_total = int((plan.rows.sizes + plan.rows.reference_sizes).max(initial=2))
        # A side that is a single document gets no column for its documents.
        names = "documents", "reference_documents"
        self._document_columns: dict[str, Ints] = {
            name: getattr(plan.rows, name)
            for name, count in zip(names, plan.sides.documents)
            if count > 1 or not self.two_sided
        }
        self.documents = self._document_columns.get("documents")
        in_range = table.feature_lengths >= lengths[0]
        self.family = int(np.count_nonzero(in_range & (table.totals > 0))) * plan.sides.tested
        if self._hides_fragments:
            cuts = sums_by(table.cuts.words, table.cuts.counts, table.width)
            in_range &= ~is_mostly(cuts, table.totals)
        self._is_wanted = plan.judged & in_range[plan.rows.features]
        self._by_tokens: dict[tuple[str, Tail], Floats] = {}

    def cells(self, rows: Rows, measure: Definition) -> Cells:
        return self._rows.cells(rows)

    def frequencies(self) -> tuple[Counts, Counts | None]:
        rows, known = self._rows, list(self._document_columns.values())
        wanted = self._is_wanted if self.two_sided else self._is_wanted & (self._directions > 0)
        # A row that is not wanted is below even a minimum of 0.
        counts = np.where(wanted, rows.counts + rows.reference_counts, -1)
        return counts, np.sum(known, 0) if known else None

    def count_columns(self, rows: Rows) -> Figures:
        own, columns = self._rows, Figures()
        if not self.two_sided:
            labels = self._sides.labels
            kind = np.int64 if all(type(x) is int and abs(x) < 2**63 for x in labels) else object
            columns["group"] = np.fromiter(labels, kind, len(labels))[own.groups[rows]]
        if self._sides.table.max_length > 1:
            columns["length"] = self._sides.table.feature_lengths[own.features[rows]]
        columns |= {"count": own.counts[rows], "reference_count": own.reference_counts[rows]}
        return columns | {name: column[rows] for name, column in self._document_columns.items()}

    def further_columns(self, rows: Rows, filtered: Rows, request: Request) -> Figures:
        if not self._plan.test or not request.tested_by:
            return {}
        tail = self.tail_for(request)
        return {
            "log_token_pvalue": self._token_logs(request.tested_by, rows, tail),
            "log_document_pvalue": self._unit_logs(rows, tail),
        }

    def rates(self, name: str, rows: Rows, cells: Cells) -> Figures:
        here, there = self._rows.sizes[rows], self._rows.reference_sizes[rows]
        return {name: 1e6 * cells.n11 / here, f"reference_{name}": 1e6 * cells.n21 / there}

    def spread(self) -> tuple[Entries, Floats]:
        """A row's spread is over the documents of its own group."""
        sides, rows = self._sides, self._rows
        documents, features, counts = sides.table.entries
        groups = sides.groups[documents]
        own = np.flatnonzero((groups >= 0) & (groups < sides.tested))
        keys = groups[own] * sides.table.width + features[own]
        numbers = (rows.groups * sides.table.width + rows.features).searchsorted(keys)
        shares = sides.table.lengths / np.maximum(sides.sizes[sides.groups], 1)
        return Entries(documents[own], numbers, counts[own]), shares

    def tail_for(self, request: Request) -> Tail:
        return super().tail_for(request) if self.two_sided else "greater"

    @cached_property
    def _directions(self) -> Floats:
        return super().directions(_FISHER, np.arange(len(self.counts)))

    def directions(self, measure: Definition, rows: Rows) -> Floats:
        return self._directions[rows]

    def log_pvalues(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        by_tokens = self._token_logs(measure, rows, tail)
        return np.maximum(by_tokens, self._unit_logs(rows, tail)) if self._plan.test else by_tokens

    def lowest_log_pvalues(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        return self._token_logs(measure, rows, tail)

    def _token_logs(self, measure: Definition, rows: Rows, tail: Tail) -> Floats:
        """The log p-values on tokens. Each is computed when it is first asked for."""
        if (key := (measure.name, tail)) not in self._by_tokens:
            self._by_tokens[key] = np.full(len(self.counts), np.nan)
        logs = self._by_tokens[key]
        new = rows[np.isnan(logs[rows])]
        logs[new] = super().log_pvalues(measure, new, tail)
        return logs[rows]

    def _unit_logs(self, rows: Rows, tail: Tail) -> Floats:
        """The log p-values on units. Only the tail that points the way the tokens do can count."""
        assert self._plan.test
        tails = self._plan.test.log_tails(rows)
        if tail in ("two-sided", "observed"):
            tails = np.where(self._directions[rows] == [[-1], [1]], tails, 0.0)
        return log_pvalues_from(tails, tail)

    @cached_property
    def _null_family(self) -> tuple[Family, Ints] | None:
        return self._plan.test.family(self.tail_for(self._request)) if self._plan.test else None

    def adjusted(
        self, logs: Floats, rows: Rows, correction: Correction, request: Request
    ) -> Floats:
        if request.family or not (known := self._null_family):
            return super().adjusted(logs, rows, correction, request)
        family, places = known
        return family.adjusted(logs, places[rows], correction)

    def column(self, measure: Definition, rows: Rows, cells: Cells) -> Floats:
        """A confidence limit is 0 for a row that does not pass on units at the same level."""
        values = cells.scores(measure)
        if not measure.is_confidence_limit or not self._plan.test:
            return values
        level = log(measure.options.get("alpha", USUAL_ALPHA))
        return np.where(self._adjusted_logs[rows] <= level, values, 0.0)

    @cached_property
    def _adjusted_logs(self) -> Floats:
        """Every row is adjusted, so that the filters cannot change which of them pass."""
        request, rows = self._request, np.flatnonzero(self._is_wanted)
        logs = self.log_pvalues(_FISHER, rows, self.tail_for(request))
        adjusted = np.zeros(len(self.counts))
        adjusted[rows] = self.adjusted(logs, rows, request.correction or "bh", request)
        return adjusted

    def tie_breakers(self, measure: Definition, rows: Rows, tail: Tail) -> Floats | None:
        if not self._plan.test or not (measure.scores_by_pvalue or measure.is_confidence_limit):
            return None
        return self.scores_from(self._token_logs(_FISHER, rows, tail), _FISHER, rows, tail)

    def chosen(self, rows: Rows) -> Rows:
        """Fragments are judged on the side that overuses them, and in each group alone."""
        if not self._hides_fragments:
            return rows
        own, table, kept = self._rows, self._sides.table, []
        strengths = -self._token_logs(_FISHER, rows, self.tail_for(self._request))
        rows = rows[best_first([places_by(strengths)], own.counts[rows], self.words[rows])]
        groups, is_underused = own.groups[rows], self._directions[rows] < 0
        for members in members_of(2 * groups + is_underused):
            group = groups[members[0]]
            first, last = own.groups.searchsorted([group, group + 1])
            counts = (own.reference_counts if is_underused[members[0]] else own.counts)[first:last]
            ids = list(table.ids[:, own.features[first:last]])
            best = rows[members] - first
            kept.append(first + without_fragments(ids, counts, best, table.max_length))
        return np.sort(joined(kept))

    def can_any_pass(self, request: Request) -> bool:
        """Whether there are enough units for any row to pass at all."""
        if not (known := self._null_family):
            return True
        # Many rows together can pass a false discovery rate that one alone could not.
        is_strict = request.correction in ("holm", "bonferroni")
        smallest = known[0].smallest_log_pvalue(adjusted=is_strict and not request.family)
        if is_strict and request.family:
            smallest += log(request.family)
        return smallest <= log(request.alpha or USUAL_ALPHA)
