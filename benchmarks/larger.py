"""I x J tables, sampling, strata and the odds ratio. R takes part if Rscript is installed."""

import json
import shutil
import subprocess
import sys
from functools import partial
from math import isclose
from pathlib import Path

import numpy as np
import scipy.stats

from exactness import exact_conditional_test, fisher_exact, odds_ratio, stratified_fisher_exact

from .single import dense_table
from .timing import best_times, compare, duration

DATA = Path(__file__).parents[1] / "tests/data"
TABLES = json.loads((DATA / "tables-rxc.json").read_text())
TABLES += json.loads((DATA / "tables-rxc-hard.json").read_text())[:2]
_PATIENCE = 20


def elsewhere(command, script=None):
    """The time that a process prints, or why it printed none."""
    try:
        done = subprocess.run(
            command, input=script, capture_output=True, text=True, timeout=_PATIENCE
        )
    except subprocess.TimeoutExpired:
        return f"over {_PATIENCE} s"
    return "fails" if done.returncode else duration(float(done.stdout))


def timed_in_r(call):
    if not shutil.which("Rscript"):
        return "absent"
    warm_up = "x <- fisher.test(diag(3)); x <- Sys.time() - Sys.time()"
    timed = f"t <- Sys.time(); x <- {call}; t <- Sys.time() - t"
    return elsewhere(["Rscript", "-"], f"{warm_up}; {timed}; cat(as.numeric(t, units='secs'))\n")


def vector(counts):
    return "c(" + ",\n".join(map(str, np.ravel(counts))) + ")"


def in_r(table, options=""):
    return timed_in_r(f"fisher.test(matrix({vector(table)}, {len(table)}, byrow=TRUE){options})")


def strata_in_r(tables):
    return timed_in_r(
        f"mantelhaen.test(array({vector(tables)}, c(2, 2, {len(tables)})), exact=TRUE)"
    )


def in_exact_tests(table):
    timed = f"timeit.timeit(lambda: exact_tests.fisher_exact({table}), number=1)"
    return elsewhere([sys.executable, "-c", f"import exact_tests, timeit; print({timed})"])


def name(table):
    return f"{len(table)}x{len(table[0])}, N = {np.sum(table):,}"


def scipy_odds_ratio(table):
    return scipy.stats.contingency.odds_ratio(table).confidence_interval()


def scipy_monte_carlo(table):
    method = scipy.stats.MonteCarloMethod(n_resamples=9999, rng=np.random.default_rng(0))
    return scipy.stats.fisher_exact(table, method=method)


def run():
    for table, pvalue in ((row["table"], row["pvalue"]) for row in TABLES):
        if pvalue and not isclose(fisher_exact(table).pvalue, pvalue, rel_tol=1e-9):
            raise AssertionError(f"the p-value of {table} is not {pvalue}")
        (ours,) = best_times(partial(fisher_exact, table))
        peers = f"R {in_r(table):<12}exact-tests {in_exact_tests(table)}"
        print(f"{'exact, ' + name(table):<42}{duration(ours):>9}  {peers}", flush=True)
    for table in (TABLES[i]["table"] for i in (0, 4, 3, 8, 6)):
        work = f"9,999 samples, {name(table)}"
        (ours,) = best_times(partial(exact_conditional_test, table))
        try:
            theirs = duration(*best_times(partial(scipy_monte_carlo, table)))
        except ValueError:
            theirs = "fails"
        peers = f"R {in_r(table, ', simulate.p.value=TRUE, B=9999'):<12}SciPy {theirs}"
        print(f"{work:<42}{duration(ours):>9}  {peers}", flush=True)
    for columns in 60, 200:
        counts = [12, 9, 5, 2, 1, 1] + [0] * (columns - 6)
        table = [counts, [1000 - n for n in counts]]
        (ours,) = best_times(partial(exact_conditional_test, table))
        print(f"{'a small p, bursty ' + name(table):<42}{duration(ours):>9}", flush=True)
    for strata, most in (10, 50), (1000, 50), (10, 10_000), (1000, 10**6):
        tables = np.random.default_rng(0).integers(1, most, (strata, 2, 2))
        (ours,) = best_times(partial(stratified_fisher_exact, tables))
        work = f"{strata:,} strata, cells up to {most:,}"
        print(f"{work:<42}{duration(ours):>9}  R {strata_in_r(tables)}", flush=True)
    for table in [[8, 2], [1, 5]], dense_table(30_000):
        peer = "SciPy", partial(scipy_odds_ratio, table), 10
        compare(f"odds ratio and limits, {name(table)}", partial(odds_ratio, table), peer)
        print(f"{'':<53}{'R':<22}{in_r(table):>9}")
