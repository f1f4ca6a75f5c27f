"""How evenly a row is spread over the documents."""

import numpy as np

from ...arrays.arithmetic import Floats
from ..counting.tally import tallied
from ..store.contents import Contents
from ..store.ragged import Ints, packed, unpacked
from .tables import Spread


def spread_of(contents: Contents, rows: Ints, documents: Ints) -> Spread:
    """From the row and the document of each occurrence."""
    keys, counts, _ = tallied(packed(rows, documents))
    return Spread(
        *unpacked(keys), counts, np.diff(contents.documents.starts) / (len(contents.ids) or 1)
    )


def deviations_of_proportions(spread: Spread, rows: int) -> Floats:
    """Gries's DP: half the sum over documents of |share of the row - share of the text|.

    It is 0 for a row that is spread as the text is, and near 1 for one in a single short document.
    Both kinds of share add up to 1, so it is also the sum of the excesses alone, and documents that
    lack the row can be passed over. It is NaN for a row that does not occur.
    """
    totals = np.bincount(spread.rows, spread.counts, rows)
    excess = spread.counts / totals[spread.rows] - spread.shares[spread.documents]
    return np.where(totals > 0, np.bincount(spread.rows, np.maximum(excess, 0), rows), np.nan)
