"""The mean-and-variance method: how fixed the distance between two words is."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..arrays.arithmetic import Floats, Integers
from ..core.checks import whole_number
from .options import Options, Request
from .ordering import best_first
from .pairs import PairCounts, keys_by_distance, packed, unpacked
from .ranking import PAIR, Ranking
from .tables import Tables
from .tally import Counted, Tally, in_order, merged
from .vocabulary import Sentences, Vocabulary

if TYPE_CHECKING:
    from typing_extensions import Unpack


def offsets(
    sentences: Sentences,
    window: int = 4,
    *,
    min_count: int = 1,
    top: int | None = None,
    **options: Unpack[Options],
) -> Ranking:
    """Rank pairs of words, up to `window` tokens apart, by how fixed their distance is.

    An offset is the second word's position less the first's, so it may be negative. A row has
    the offsets' `mean`, their sample standard deviation `sd`, and their `histogram`, a dict from
    offset to count. Its score is -sd, and NaN for a pair seen once; raise `min_count` to see more
    than chance repeats. Each pair is listed once, in the order that makes its mean positive,
    unless `first` or `second` fixes the order.

    >>> row = offsets([["knock", "on", "the", "door"], ["knock", "a", "door"]], first="door")[0]
    >>> row.words, row.mean, round(row.sd, 2), row.histogram
    (('door', 'knock'), -2.5, 0.71, {-3: 1, -2: 1})
    """
    request = Request(None, min_count, top, options)
    window = whole_number(window, "window", 1)
    vocabulary = Vocabulary()
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for batch in vocabulary.batches(sentences):
        for distance, keys in enumerate(keys_by_distance(batch, window), 1):
            tallies[distance].add(keys)
    by_distance = {distance: tally.counted() for distance, tally in tallies.items()}

    forward = merged(list(by_distance.values()))
    backward = in_order(packed(*unpacked(forward.keys)[::-1]), forward.counts)
    pairs = PairCounts._of(vocabulary.words(), merged([forward, backward]), window)
    tables = request.filtered(Tables.of_pairs(pairs))
    mean, sd = _mean_and_sd(tables, by_distance)
    rows = np.arange(len(tables)) if request.fixed else _unmirrored(tables, mean)
    rows = rows[best_first(tables[rows], -sd[rows], request.top)]
    values = {"score": 0.0 - sd[rows], "mean": mean[rows], "sd": sd[rows]}
    histogram = partial(_histogram, by_distance)
    return Ranking(tables[rows], PAIR, values, request.extra or (), histogram)


def _mean_and_sd(tables: Tables, by_distance: dict[int, Counted]) -> tuple[Floats, Floats]:
    sums, squares = np.zeros((2, len(tables)), np.int64)
    for sign in 1, -1:
        rows = in_order(packed(*tables.ids[::sign]), np.arange(len(tables)))
        for distance, (keys, counts) in by_distance.items():
            at, found = rows.find(keys)
            at, counts = rows.counts[at[found]], counts[found]
            sums[at] += sign * distance * counts
            squares[at] += distance**2 * counts
    n = tables.counts
    # Measured from a whole number near the mean, the sums stay exact and nothing cancels.
    centre = np.rint(sums / n).astype(np.int64)
    rest = sums - centre * n
    squares = squares - centre * (sums + rest)
    with np.errstate(invalid="ignore"):
        return sums / n, np.sqrt((squares - rest / n * rest) / (n - 1))


def _unmirrored(tables: Tables, mean: Floats) -> Integers:
    """The rows, less those whose mirror image is there too and reads better."""
    first, second = tables.ids
    worse = mean < 0
    even = np.flatnonzero(mean == 0)
    worse[even] = [str(x) > str(y) for x, y in zip(*tables[even].words())]
    mirrored = np.isin(packed(first, second), packed(second, first), assume_unique=True)
    return np.flatnonzero(~(worse & mirrored))


def _histogram(by_distance: dict[int, Counted], first: int, second: int) -> dict[int, int]:
    counts = {
        sign * distance: counted.count_of(key)
        for sign, key in ((-1, packed(second, first)), (1, packed(first, second)))
        for distance, counted in by_distance.items()
    }
    return {offset: n for offset, n in sorted(counts.items()) if n}
