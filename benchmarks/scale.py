"""Start-up, and how time and memory grow. The text is random, with Zipf's frequencies."""

import os
import subprocess
import sys
import tracemalloc
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryDirectory

import numpy as np
from nltk.collocations import BigramCollocationFinder

from exactness import arrays
from exactness.corpus import Corpus, collocations, concordance, count_pairs, phrases

from .timing import best_times, compare, duration, limit, show

_WORDS = 200_000


def zipf_sentences(tokens):
    random, words = np.random.default_rng(0), np.array([f"w{i}" for i in range(_WORDS)], object)
    shares = np.cumsum(np.arange(1, _WORDS + 1) ** -1.2)
    ids = (shares.searchsorted(random.uniform(0, shares[-1], (1000, 20))) for _ in range(tokens))
    return islice((sentence for x in ids for sentence in words[x].tolist()), tokens // 20)


def traced(job):
    """The result, and the bytes allocated at rest and at the peak."""
    tracemalloc.start()
    result = job()
    memory = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return result, *memory


def tenfold(work, job, small, large):
    short, long = best_times(partial(job, small), partial(job, large))
    limit(work, long / short, f"times as long ({duration(long)})", 12)


def scanned(sentences, node):
    having = (sentence for sentence in sentences if node in sentence)
    return [
        " ".join(x[max(i - 7, 0) : i + 8]) for x in having for i in range(len(x)) if x[i] == node
    ]


def import_time():
    """With bytecode cached, as it is after an install."""
    code = "from time import perf_counter as now; t = now(); import exactness; print(now() - t)"
    with TemporaryDirectory() as cache:
        cached = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        command = [sys.executable, "-c", code]
        return min(float(subprocess.check_output(command, env=cached)) for _ in range(7))


def run():
    limit("import exactness", import_time() * 1000, "ms", 30)

    sentences = list(zipf_sentences(20_000_000))
    tenth = sentences[: len(sentences) // 10]
    tenfold("top 100 of 20M tokens against 2M", partial(collocations, top=100), tenth, sentences)
    corpus, smaller = Corpus(sentences), Corpus(tenth)
    top_phrases = partial(phrases, min_count=5, top=100)
    tenfold("phrases of 20M tokens against 2M", top_phrases, smaller, corpus)
    growth = traced(partial(top_phrases, corpus))[2] / traced(partial(top_phrases, smaller))[2]
    limit("their peak memory", growth, "times as much", 12)
    twice = Corpus([list(chain.from_iterable(sentences[:25_000]))] * 2)
    peak = traced(partial(phrases, twice, max_length=20, top=10))[2]
    limit("20-word phrases of 1M tokens, duplicated", peak / 1e6, "MB", 400)
    scan = "a Python scan", partial(scanned, sentences, "w999"), 10
    compare("concordance in 20M tokens", lambda: list(concordance(corpus, "w999")), scan)
    shards = [count_pairs(sentences[i : i + 100]) for i in range(0, 100_000, 100)]
    tenfold("sum of 1,000 shards against 100", lambda x: len(sum(x)), shards[:100], shards)
    counts, at_rest, peak = traced(partial(count_pairs, iter(sentences)))
    limit(f"counts at rest, {len(counts):,} pairs", at_rest / len(counts), "bytes a pair", 50)
    _, _, theirs = traced(partial(BigramCollocationFinder.from_documents, iter(sentences)))
    sizes = [f"{x / 1e6:.0f} MB" for x in (peak, theirs)]
    show("peak while counting 20M tokens", sizes[0], "NLTK", sizes[1], theirs / peak, 4)

    peak = traced(partial(collocations, iter(sentences), top=100))[2]
    print(f"{'peak with the top 100 too':<42}{peak / 1e6:>6.0f} MB")

    columns = collocations(tenth).columns()
    rows = np.random.default_rng(0).integers(len(columns["count"]), size=10**7)
    cells = np.array([columns[name][rows] for name in ("count", "n12", "n21", "n22")])
    tenfold("10M tables against 1M", lambda x: arrays.fisher_exact(*x), cells[:, : 10**6], cells)
    # The tests allocate their last output after the work is done, which would hide it.
    _, at_rest, peak = traced(partial(arrays.score, "fisher", *cells))
    limit("working memory for 10M tables", (peak - at_rest) / 1e6, "MB", 100)
