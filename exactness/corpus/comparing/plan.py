"""Choosing the test for a comparison, and saying in one line what it assumed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..counting.table import FeatureTable
from ..scoring.pipeline import NO_DOCUMENTS
from ..store.ragged import Mask
from .lists import RecurrenceTest, Size, with_sizes
from .ranks import RankTest, UnitTest
from .sides import Design, Sides
from .tokens import RowCounts, row_counts
from .units import DealtUnits, units_of


class Corpora(NamedTuple):
    """What is known of two corpora besides their table."""

    parts: Sequence[FeatureTable]
    sizes: Sequence[Size]


class Plan(NamedTuple):
    sides: Sides
    rows: RowCounts
    #: The rows that occur, and can be judged.
    judged: Mask
    #: None if there are only tokens.
    test: UnitTest | None
    #: ``"tokens"``, ``"documents"``, or the field that the documents were pooled by.
    unit: str
    #: The first says what was assumed.
    notes: list[str]


def planned(
    sides: Sides, design: Design, corpora: Corpora | None = None, rarest_phrase: int = 1
) -> Plan:
    lists = [side for side in (0, 1) if corpora and corpora.sizes[side].is_list]
    if corpora and not lists:
        sides = sides.without_overlap(corpora.parts)
    if lists and design.within is not None:
        raise ValueError("within compares documents, but one of the corpora is only counts")
    values = None
    if design.pooled_by is not None:
        sides, values = sides.having(design.pooled_by, exempt=lists)
    if design.within is not None:
        sides = sides.within(design.within)
    table = sides.table.only_in(sides.taking_part)
    sides = replace(sides, table=table.with_phrases(table.max_length, rarest_phrase))
    rows = row_counts(sides)
    judged, notes = rows.counts + rows.reference_counts > 0, list[str]()
    if corpora:
        rows, judged, notes = with_sizes(rows, corpora.sizes, sides.table, corpora.parts)
        if (marks := _one_sided_punctuation(sides.table, corpora.parts)).any():
            judged[: len(marks)] &= ~marks
            notes.append("Punctuation is left out, since only one corpus has it as tokens.")

    has_units = design.unit != "tokens" and len(lists) < 2
    units = units_of(sides, values, keeps_copies=design.unit == "document") if has_units else None
    test = units and _test(sides, design, rows, units, lists)
    if not test and design.unit == "documents":
        raise ValueError(f'unit="documents" {NO_DOCUMENTS}')
    unit = (design.pooled_by or "documents") if test else "tokens"
    line = "; ".join(_clauses(sides, design, units, test, lists)) + "."
    return Plan(sides, rows, judged, test, unit, [line, *notes])


def _one_sided_punctuation(table: FeatureTable, parts: Sequence[FeatureTable]) -> Mask:
    """A treebank has punctuation as tokens, which text that was read by the tokenizer never has."""
    if not any(x.layer for x in parts) or all(x.vocabulary.punctuation.any() for x in parts):
        return np.zeros(0, bool)
    return table.vocabulary.punctuation


def _test(
    sides: Sides, design: Design, rows: RowCounts, units: DealtUnits, lists: list[int]
) -> UnitTest | None:
    if lists:
        side = 1 - lists[0]
        return (
            RecurrenceTest(units, side, rows)
            if units.sizes(2)[side] > 1 or design.pooled_by
            else None
        )
    is_one_against_one = len(units.groups) == 2 and not design.pooled_by
    return None if is_one_against_one else RankTest(sides, units, rows, design.equal_lengths)


def _clauses(
    sides: Sides, design: Design, units: DealtUnits | None, test: UnitTest | None, lists: list[int]
) -> list[str]:
    if design.by is not None:
        what = f"each of {np.count_nonzero(sides.documents):,} values of {design.by} with the rest"
    else:
        what = " with ".join(map(str, sides.labels))
    if not sides.taking_part.any():
        clauses = [f"Could not compare {what}"]
    elif not test or not units:
        clauses = [f"Compared {what} as tokens only, which describes these texts alone"]
    else:
        sizes = units.sizes(len(sides.labels))
        counts = [len(units.groups)] if design.by else np.delete(sizes, lists).tolist()
        kind = (
            "documents"
            if design.pooled_by in (None, "document")
            else f"values of {design.pooled_by}"
        )
        dealt = f"{' against '.join(f'{x:,}' for x in counts)} {kind}"
        clauses = [f"Compared {what} as {dealt}"]
        if lists:
            clauses[0] += " against counts, so p is an approximation and shows only their overuse"
        if design.within is not None:
            clauses[0] += f", within {units.strata.max() + 1:,} values of {design.within}"
        if isinstance(test, RankTest):
            some = f" for {test.evened:,} of the groups" if 0 < test.evened < sides.tested else ""
            left_alone = (
                f"not evened ({'no clear difference' if design.equal_lengths else 'as asked'})"
            )
            clauses.append(f"lengths were {f'evened{some}' if test.evened else left_alone}")
    if units and units.copies:
        clauses.append(f"{_counted(units.copies, 'copy', 'copies')} counted only as tokens")
    if (
        units
        and (shared := len(units.groups) - len(np.unique(units.fingerprints)))
        and not (design.within or design.unit == "document")
    ):
        clauses.append(f"{_counted(shared, 'text stands', 'texts stand')} on more than one side")
    if units and units.strays:
        clauses.append(
            f"{_counted(units.strays, 'document', 'documents')} outside the main {design.within} "
            f"of their {design.pooled_by} counted only as tokens"
        )
    return clauses + [left_out(count, reason) for count, reason in sides.left_out]


def left_out(documents: int, reason: str) -> str:
    return f"left out {_counted(documents, 'document', 'documents')} {reason}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
