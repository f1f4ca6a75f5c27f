"""How evenly a row is spread over the documents."""

import numpy as np

from ...arrays.arithmetic import Floats
from ...arrays.ranks.totals import Entries
from ..store.contents import Contents


def shares_of_documents(contents: Contents) -> Floats:
    return np.diff(contents.documents.starts) / (len(contents.ids) or 1)


def deviations_of_proportions(entries: Entries, shares: Floats, width: int) -> Floats:
    """Gries's DP: half the sum over documents of |share of the row - share of the text|.

    The `entries` count each of `width` rows in each document, and `shares` has each document's
    share of the text. DP is 0 for a row that is spread as the text is, near 1 for one in a single
    short document, and NaN for one that does not occur.

    Both kinds of share add up to 1. So DP is also the sum of the excesses alone, and documents that
    lack the row can be passed over.
    """
    documents, rows, counts = entries
    totals = np.bincount(rows, counts, width)
    excess = np.maximum(counts / totals[rows] - shares[documents], 0)
    return np.where(totals > 0, np.bincount(rows, excess, width), np.nan)
