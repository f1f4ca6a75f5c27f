"""``exactness table``, which needs only the core."""

import re
from decimal import Decimal, InvalidOperation

from .. import Report, Table
from ..core.frames import Label, Labelled, without_totals

_FORM = "give four counts, or rows with / between them: 1 0 10 / 2 1 1"


def report(
    counts: list[str], row_labels: list[str] | None = None, column_labels: list[str] | None = None
) -> Report:
    rows = [list(map(_count, row.split())) for row in " ".join(counts).split("/") if row.strip()]
    if len(rows) == 1:
        if len(rows[0]) != 4:
            raise ValueError(_FORM)
        rows = [rows[0][:2], rows[0][2:]]
    table = Table(rows)
    labels = _lowered(row_labels, table.shape[0]), _lowered(column_labels, table.shape[1])
    try:
        kept = without_totals(Labelled(list(map(list, table.counts)), *labels))
    except ValueError as error:
        cause = str(error).rpartition(";")[0]
        raise ValueError(f"{cause}; leave out totals, and give counts another label") from None
    return Table(kept.cells).report(
        row_labels and [x for x in row_labels if x.lower() in kept.rows],
        column_labels and [x for x in column_labels if x.lower() in kept.columns],
    )


def _lowered(labels: list[str] | None, size: int) -> list[Label]:
    if labels and len(labels) != size:
        raise ValueError(f"{size} labels are needed, not {len(labels)}: {' '.join(labels)}")
    return [label.lower() for label in labels] if labels else [None] * size


def _count(text: str) -> Decimal:
    """Exact, so that 1e30 is a count and 2.0000000000000001 is not."""
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", text):
        digits = re.sub(r"\D", "", text)
        raise ValueError(f"{text!r} may be in thousands; write counts in digits alone, as {digits}")
    try:
        count = Decimal(text)
        count.compare_signal(0)  # refuses NaN
        return count
    except InvalidOperation:
        raise ValueError(f"{text!r} is not a count; {_FORM}") from None
