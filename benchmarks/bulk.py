"""Arrays of tables."""

from functools import partial

import exact_tests
import numpy as np
import pandas
from association_measures import frequencies
from association_measures import measures as theirs

from exactness import arrays
from exactness.corpus import keywords

from .timing import compare

SHARED_MEASURES = {
    "g2": (theirs.log_likelihood, 20),
    "z": (theirs.z_score, 5),
    "t": (theirs.t_score, 5),
    "dice": (theirs.dice, 5),
    "minimum_sensitivity": (theirs.min_sensitivity, 5),
    "delta_p_reverse": (theirs.liddell, 5),
    "pmi": (theirs.mutual_information, 5),
    "local_mi": (theirs.local_mutual_information, 5),
    "log_ratio": (theirs.log_ratio, 5),
    "conservative_log_ratio": (theirs.conservative_log_ratio, 5),
}


def per_row(cells, side):
    test = exact_tests.fisher_exact
    rows = zip(*(x.tolist() for x in cells))
    return np.array([test([[a, b], [c, d]], side) for a, b, c, d in rows])


def without_score(function, frame):
    """association-measures is quicker without its `score`, which looks for repeated rows."""
    return function(frequencies.expected_frequencies(frame, observed=True))


def fisher(kind, cells, side, target=None):
    ours = partial(arrays.fisher_exact, *cells, side)
    peer = "exact-tests", partial(per_row, cells, side), target
    compare(f"arrays, {kind}, {side}", ours, peer, each=len(cells[0]))


def on_text(text):
    for side, target in ("greater", 3), ("two-sided", 2), ("less", None):
        fisher("corpus tables", text.cells, side, target)

    half = len(text.sentences) // 2
    columns = keywords(text.sentences[:half], text.sentences[half:]).columns()
    order = np.argsort(columns["word"])
    cells = [columns[name][order] for name in ("count", "n12", "n21", "n22")]
    fisher("keyword tables", cells, "two-sided")
    for mean in 10, 1000, 10**6:
        cells = np.random.default_rng(0).poisson([[mean], [2 * mean]] * 2, (4, 20_000))
        fisher(f"dense, n11 near {mean:,}", cells, "two-sided")

    frame = pandas.DataFrame(dict(zip(("O11", "O12", "O21", "O22"), text.cells)))
    for name, (function, target) in SHARED_MEASURES.items():
        peer = "association-measures", partial(theirs.score, frame, [function], freq=False), target
        ours = partial(arrays.score, name, *text.cells)
        parts = "its inner functions", partial(without_score, function, frame), None
        compare(f"arrays, {name}", ours, peer, parts, each=len(frame))
