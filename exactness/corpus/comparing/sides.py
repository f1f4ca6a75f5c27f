"""Which documents are set against which, and which are left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os.path import basename
from typing import NamedTuple

import numpy as np

from ...arrays.runs import distinct
from ..counting.table import FeatureTable
from ..store.metadata import Groups, column_of, grouped
from ..store.ragged import Counts, Ints, Mask, sums_by

LEFT_OUT, TARGET, REFERENCE = -1, 0, 1
SIDE_NAMES = "target", "reference"
# Bare token lists with fewer words than this may all recur in another corpus by chance.
_TOO_LONG_FOR_CHANCE = 20
_MOST_MARKS = 3  # the fields that may be quoted in the name of a side


class Design(NamedTuple):
    """The choices that a comparison takes, as the user gave them."""

    unit: str | None = None
    within: str | None = None
    equal_lengths: bool = True
    by: str | None = None

    @classmethod
    def checked(
        cls, unit: str | None, within: str | None, equal_lengths: bool, by: str | None = None
    ) -> Design:
        for name, field in ("unit", unit), ("within", within), ("by", by):
            if field is not None and not isinstance(field, str):
                raise TypeError(f"{name} takes the name of a field, not {field!r:.40}")
        if equal_lengths not in (True, False):
            raise TypeError(f"equal_lengths must be True or False, not {equal_lengths!r}")
        if unit == "tokens" and within is not None:
            raise ValueError('within compares documents, so it cannot go with unit="tokens"')
        if by is not None and by == within:
            raise ValueError(f"by and within are both {by!r}, which leaves nothing to compare")
        return cls(unit, within, equal_lengths, by)

    @property
    def pooled_by(self) -> str | None:
        """The field whose values are the units, if they are not just the documents."""
        return None if self.unit in ("documents", "tokens") else self.unit


@dataclass(frozen=True, eq=False)
class Sides:
    """The documents of a table, in groups. Each tested group is set against all the others."""

    table: FeatureTable
    #: For each document, the number of its group, or LEFT_OUT.
    groups: Ints
    #: What each group is called.
    labels: Sequence[object]
    #: How many groups are tested. It is 1 for a target and a reference, and all of them for `by`.
    tested: int
    #: For each document, the number of its stratum.
    strata: Ints
    #: How many documents were left out for each reason.
    left_out: tuple[tuple[int, str], ...] = ()

    @classmethod
    def of_two(cls, table: FeatureTable, targets: int, names: Sequence[object] | None) -> Sides:
        """The first so many documents against the rest."""
        groups = (np.arange(len(table.lengths)) >= targets).astype(np.intp)
        labels = names or _names(table, targets)
        groups[table.lengths == 0] = LEFT_OUT
        return cls(table, groups, labels, 1, np.zeros_like(groups))

    @classmethod
    def of_groups(cls, table: FeatureTable, field: str) -> Sides:
        """Each value of a field against all the others."""
        labels, numbers = values_of(table, field)
        together, strata = np.where(table.lengths > 0, 0, LEFT_OUT), np.zeros_like(numbers)
        sides = cls(table, together, (), 0, strata).without(numbers < 0, f"with no {field}")
        groups = np.where(sides.groups == LEFT_OUT, LEFT_OUT, numbers)
        if len(distinct(groups[groups != LEFT_OUT])) < 2:
            raise ValueError(f"by needs two groups that have text, but {field} does not give two")
        return replace(sides, groups=groups, labels=labels, tested=len(labels))

    @cached_property
    def taking_part(self) -> Mask:
        chosen: Mask = self.groups != LEFT_OUT
        return chosen

    @cached_property
    def sizes(self) -> Counts:
        """The number of words in each group."""
        return sums_by(self.groups + 1, self.table.lengths, len(self.labels) + 1)[1:]

    @cached_property
    def documents(self) -> Counts:
        """The number of documents in each group."""
        return np.bincount(self.groups + 1, minlength=len(self.labels) + 1)[1:]

    def without(self, unwanted: Mask, reason: str) -> Sides:
        """Leave these documents out, and note how many they are."""
        if not (count := int(np.count_nonzero(unwanted & self.taking_part))):
            return self
        groups = np.where(unwanted, LEFT_OUT, self.groups)
        return replace(self, groups=groups, left_out=(*self.left_out, (count, reason)))

    def having(self, field: str, exempt: Sequence[int] = ()) -> tuple[Sides, Ints]:
        """Keep the documents that have a value of this field, and number each one's value."""
        numbers = np.where(np.isin(self.groups, exempt), 0, values_of(self.table, field).numbers)
        sides = self.without(numbers < 0, f"with no {field}")
        if self.tested == 1 and not sides.documents.all():
            name = SIDE_NAMES[int(sides.documents.argmin())]
            raise ValueError(f"no document of the {name} has a value of {field!r}")
        return sides, np.maximum(numbers, 0)

    def within(self, field: str) -> Sides:
        """Put the documents in strata by a field, and leave out any that holds only one group."""
        sides, strata = self.having(field)
        own, groups = strata[sides.taking_part], sides.groups[sides.taking_part]
        any_group = np.zeros(strata.max(initial=0) + 1, np.intp)
        any_group[own] = groups
        is_mixed = np.bincount(own, groups != any_group[own], len(any_group)) > 0
        reason = f"whose {field} occurs on one side only"
        return replace(sides.without(~is_mixed[strata], reason), strata=strata)

    def without_overlap(self, parts: Sequence[FeatureTable]) -> Sides:
        """Count a document that is in both corpora only once.

        It is the same document if it has the same words, and either it has the same name or one
        corpus lies wholly inside the other. It stays in the target, unless it is the reference
        that lies inside.
        """
        prints, members = self.table.fingerprints, [self.groups == x for x in (TARGET, REFERENCE)]
        here, there = (distinct(prints[own]) for own in members)
        common = np.intersect1d(here, there, assume_unique=True)
        if not len(common):
            return self
        suspects = [np.flatnonzero(own & np.isin(prints, common)) for own in members]
        keys: list[list[object]] = [prints[own].tolist() for own in suspects]
        shared = Counter(keys[0]) & Counter(keys[1])
        is_inside = self.documents == shared.total()
        if is_inside.all():
            return self  # a corpus against itself simply has no keywords
        if all(part.description.metadata is None for part in parts):
            is_inside &= self.sizes >= _TOO_LONG_FOR_CHANCE
        if not is_inside.any():
            if any(part.description.names is None for part in parts):
                return self
            names = self.table.names
            keys = [[(prints[i], basename(names[i])) for i in own.tolist()] for own in suspects]
            shared = Counter(keys[0]) & Counter(keys[1])
        outer = TARGET if is_inside[REFERENCE] else REFERENCE
        twice = np.zeros(len(prints), bool)
        for i in _same_names_first(self.table, suspects, outer):
            twice[suspects[outer][i]] = shared[keys[outer][i]] > 0
            shared[keys[outer][i]] -= 1
        reason = f"of the {SIDE_NAMES[outer]} that the {SIDE_NAMES[1 - outer]} has too"
        return self.without(twice, reason)


def _same_names_first(table: FeatureTable, suspects: Sequence[Ints], outer: int) -> list[int]:
    """Of several copies, the one to leave out is the one that the other corpus was taken from."""
    names = table.names
    taken = {names[i] for i in suspects[1 - outer].tolist()}
    is_other = [names[i] not in taken for i in suspects[outer].tolist()]
    return sorted(range(len(is_other)), key=is_other.__getitem__)


def values_of(table: FeatureTable, field: str) -> Groups:
    """Group the documents by a field. The field ``"document"`` is each one's name."""
    metadata = table.description.metadata or {}
    columns = metadata if field in metadata else {"document": table.names, **metadata}
    return grouped(column_of(columns, field), field)


def _names(table: FeatureTable, targets: int) -> list[str]:
    """Call each side by the values that all its documents have, and not all of the other's."""
    parts = slice(targets), slice(targets, None)
    marks: list[dict[str, str]] = [{}, {}]
    for field, values in (table.description.metadata or {}).items():
        own = [_only_value(values[part], field) for part in parts]
        for side, value in enumerate(own):
            is_known_there = any(x is not None for x in values[parts[1 - side]])
            if value and own[0] != own[1] and (is_known_there or field == "file"):
                marks[side][field] = value
    has_one_field = len(marks[0]) == 1 and marks[0].keys() == marks[1].keys()
    if has_one_field and all(_speaks_for_itself(*own.values()) for own in marks):
        return [value for own in marks for value in own.values()]
    described = (
        " and ".join(f"{k} {x:.40}" for k, x in list(own.items())[:_MOST_MARKS]) for own in marks
    )
    return [
        own.get("file") or text or f"the {usual}"
        for own, text, usual in zip(marks, described, SIDE_NAMES)
    ]


def _speaks_for_itself(value: str) -> bool:
    """A name such as Austen does, but 1990 or R needs its field before it."""
    return len(value) > 2 and value[0].isalpha() and value not in ("True", "False")


def _only_value(values: Sequence[object], field: str) -> str | None:
    """The value that all these documents share, if there is one."""
    # A sample is enough to rule out most fields.
    for sample in values[:: len(values) // 16 + 1], values:
        labels, numbers = grouped(sample, field)
        if len(labels) != 1 or numbers.min() < 0:
            return None
    return basename(str(labels[0])) if field == "file" else str(labels[0])
