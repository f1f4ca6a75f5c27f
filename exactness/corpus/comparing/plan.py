"""Choosing the test for a comparison, and saying in one line what it assumed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays.runs import distinct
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
    #: The test on units, or None if only the tokens are tested.
    test: UnitTest | None
    #: ``"tokens"``, ``"documents"``, or the field that the documents were pooled by.
    unit: str
    #: The first note says what was assumed.
    notes: list[str]


def planned(
    sides: Sides, design: Design, corpora: Corpora | None = None, rarest_phrase: int = 1
) -> Plan:
    """Settle which documents take part, count each row on both sides, and choose the test."""
    # The sides of which only counts are known.
    lists = [side for side in (0, 1) if corpora and corpora.sizes[side].is_list]
    if corpora and not lists:
        sides = sides.without_overlap(corpora.parts)
    if lists and design.within is not None:
        raise ValueError("within compares documents, but one of the corpora is only counts")
    values = None  # for each document, the number of the value that it is pooled by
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
    compared = _what_was_compared(sides, design, units, test, lists)
    line = "; ".join([compared, *_set_aside(sides, design, units)]) + "."
    return Plan(sides, rows, judged, test, unit, [line, *notes])


def _one_sided_punctuation(table: FeatureTable, parts: Sequence[FeatureTable]) -> Mask:
    """A treebank has punctuation as tokens, which text that was read by the tokenizer never has."""
    if not any(x.layer for x in parts) or all(x.vocabulary.punctuation.any() for x in parts):
        return np.zeros(0, bool)
    return table.vocabulary.punctuation


def _test(
    sides: Sides, design: Design, rows: RowCounts, units: DealtUnits, lists: list[int]
) -> UnitTest | None:
    """There is none if each side is one document or a list, unless the user named the units."""
    if not lists:
        has_test = len(units.groups) != 2 or design.pooled_by
        return RankTest(sides, units, rows, design.equal_lengths) if has_test else None
    side = 1 - lists[0]
    has_test = units.sizes(2)[side] > 1 or design.pooled_by
    return RecurrenceTest(units, side, rows) if has_test else None


def _what_was_compared(
    sides: Sides, design: Design, units: DealtUnits | None, test: UnitTest | None, lists: list[int]
) -> str:
    what = " with ".join(map(str, sides.labels))
    if design.by is not None:
        what = f"each of {np.count_nonzero(sides.documents):,} values of {design.by} with the rest"
    if not sides.taking_part.any():
        return f"Could not compare {what}"
    if not test or not units:
        return f"Compared {what} as tokens only, which describes these texts alone"
    sizes = units.sizes(len(sides.labels))
    counts = [len(units.groups)] if design.by else np.delete(sizes, lists).tolist()
    field = design.pooled_by
    kind = "documents" if field in (None, "document") else f"values of {field}"
    line = f"Compared {what} as {' against '.join(f'{x:,}' for x in counts)} {kind}"
    if lists:
        line += " against counts, so p is an approximation and shows only their overuse"
    if design.within is not None:
        line += f", within {units.strata.max() + 1:,} values of {design.within}"
    if not isinstance(test, RankTest):
        return line
    if test.evened:
        some = f" for {test.evened:,} of the groups" if test.evened < sides.tested else ""
        return f"{line}; lengths were evened{some}"
    reason = "no clear difference" if design.equal_lengths else "as asked"
    return f"{line}; lengths were not evened ({reason})"


def _set_aside(sides: Sides, design: Design, units: DealtUnits | None) -> Iterator[str]:
    """A clause for each kind of document that did not count as a unit of just one side."""
    if units:
        if units.copies:
            yield f"{_counted(units.copies, 'copy', 'copies')} counted only as tokens"
        shared = len(units.groups) - len(distinct(units.fingerprints))
        is_expected = (
            design.within or design.unit == "document" or sides.table.given_fingerprints is not None
        )
        if shared and not is_expected:
            yield f"{_counted(shared, 'text stands', 'texts stand')} on more than one side"
        if units.strays:
            yield (
                f"{_counted(units.strays, 'document', 'documents')} outside the main "
                f"{design.within} of their {design.pooled_by} counted only as tokens"
            )
    yield from (left_out(count, reason) for count, reason in sides.left_out)


def left_out(documents: int, reason: str) -> str:
    return f"left out {_counted(documents, 'document', 'documents')} {reason}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
