"""The manual's accuracy table, as CSV: the error of log p on the reference tables, by regime.

An error is relative to max(1, |log p|). Each table counts three times, once for each alternative.
"""

import csv
import json
import math
import multiprocessing
import statistics
import sys
import warnings
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import exact_tests
import scipy.stats
from fast_fisher import fast_fisher_python as fast

from exactness import fisher_exact

TABLES = json.loads((Path(__file__).parents[1] / "tests/data/tables-2x2.json").read_text())
_FAST = {"two-sided": fast.mlnTest2t, "less": fast.mlnTest2l, "greater": fast.mlnTest2r}
_PATIENCE = 1.0  # seconds for one answer


def log_p(tool, table, side):
    warnings.simplefilter("ignore")
    (a, b), (c, d) = table
    if tool == "exactness":
        return fisher_exact(table, side).log_pvalue
    if tool == "exact-tests":
        return exact_tests.fisher_exact(table, side, logp=True)
    if tool == "SciPy":
        return math.log(scipy.stats.fisher_exact(table, side).pvalue)
    return -_FAST[side](a, a + b, a + c, a + b + c + d)


def errors_of(tool):
    """None stands for no answer: an error, an underflow to 0, or too long a wait."""
    errors = defaultdict(list)
    pool = multiprocessing.Pool(1)
    for row in TABLES:
        for side in _FAST:
            true = Decimal(row["log_" + side.replace("-", "_")])
            try:
                found = pool.apply_async(log_p, (tool, row["table"], side)).get(_PATIENCE)
            except multiprocessing.TimeoutError:
                pool.terminate()
                pool, found = multiprocessing.Pool(1), math.nan
            except Exception:
                found = math.nan
            error = abs(Decimal(found) - true) / max(1, abs(true))
            errors[row["kind"]].append(float(error) if error.is_finite() else None)
    pool.terminate()
    return errors


def summary(errors):
    given = [x for x in errors if x is not None]
    if not given:
        return "none"
    missing = f" ({len(errors) - len(given)})" if None in errors else ""
    return f"{max(given):.0e} / {statistics.median(given):.0e}{missing}".replace("0e+00", "0")


def run():
    tools = {name: errors_of(name) for name in ("exactness", "exact-tests", "SciPy", "fast-fisher")}
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["regime", "p-values", *tools])
    for kind, errors in tools["exactness"].items():
        writer.writerow([kind, len(errors), *(summary(x[kind]) for x in tools.values())])
