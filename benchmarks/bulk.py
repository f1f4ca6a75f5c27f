"""Arrays of tables."""

from functools import partial

import exact_tests
import numpy as np
import pandas
from association_measures import frequencies, measures as theirs

from exactness import arrays, fisher_exact
from exactness.corpus import keywords

from .timing import compare

FEW, MANY = 10_000, 300_000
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


def fisher(kind, cells, side="two-sided", target=2):
    ours = partial(arrays.fisher_exact, *cells, side)
    peer = "exact-tests", partial(per_row, cells, side), target
    compare(f"{kind}, {side}", ours, peer, each=len(cells[0]))


def hundred_rows(kind, cells):
    tables = np.transpose(cells)[:100].reshape(-1, 2, 2).tolist()
    loop = "our scalar function", lambda: [fisher_exact(table) for table in tables], 1
    compare(f"100 rows, {kind}", partial(arrays.fisher_exact, *(x[:100] for x in cells)), loop)


def on_text(text):
    for side, target in ("greater", 3), ("less", 2):
        fisher("all word pairs", text.cells, side, target)
    random, half = np.random.default_rng(0), np.array(text.first_half)
    columns = keywords(text.corpus.select(half), text.corpus.select(~half)).columns()
    here, there = columns["documents"], columns["reference_documents"]
    kinds = {
        "word pairs": text.cells,
        "keywords": [columns[name] for name in ("count", "n12", "n21", "n22")],
        "document counts": [here, half.sum() - here, there, (~half).sum() - there],
        **{f"cells up to {n:,}": random.integers(0, n, (4, MANY)) for n in (10, 50, 200, 1000)},
        **{f"n11 near {n:,}": random.poisson([[n], [2 * n]] * 2, (4, MANY)) for n in (10, 1000)},
    }
    # A text with too few tables of a kind gives some of them twice.
    kinds = {kind: random.permutation(np.array(cells), axis=1) for kind, cells in kinds.items()}
    kinds = {kind: x[:, np.arange(MANY) % x.shape[1]] for kind, x in kinds.items()}
    parts = [x[:, : -(-MANY // len(kinds))] for x in kinds.values()]
    kinds["mixed"] = random.permutation(np.hstack(parts), axis=1)
    for kind, cells in kinds.items():
        for rows, target in (FEW, 1), (MANY, 2):
            fisher(f"{rows:,} {kind}", np.ascontiguousarray(cells[:, :rows]), target=target)
    for kind in "word pairs", "keywords", "mixed":
        hundred_rows(kind, kinds[kind])

    frame = pandas.DataFrame(dict(zip(("O11", "O12", "O21", "O22"), text.cells)))
    for name, (function, target) in SHARED_MEASURES.items():
        peer = "association-measures", partial(theirs.score, frame, [function], freq=False), target
        ours = partial(arrays.score, name, *text.cells)
        parts = "its inner functions", partial(without_score, function, frame), None
        compare(f"arrays, {name}", ours, peer, parts, each=len(frame))
