"""From files to results, in processes of their own. The Polars script is in ../shared/peers."""

import csv
import gzip
import subprocess
import sys
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyconll

from exactness.corpus import Corpus, read_conllu, read_table, read_texts

from .scale import traced
from .timing import SHARED, compare, duration, limit, show

# A child inherits its parent's peak memory, so a small process stands between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def seconds_and_megabytes(*arguments):
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    return tuple(map(float, subprocess.check_output(command).split()))


def on_text(text):
    large = text.tokens >= 4_000_000
    for name, options, longest, speed, memory in (
        (
            "collocations",
            [],
            [2],
            2 if text.tokens >= 10_000_000 else 1.4 if large else 1,
            3 if large else None,
        ),
        ("phrases", ["--min-count", 5], [5, 5], 2, 2),
    ):
        ours = "-m", "exactness", name, text.path, "--top", 100, *options
        peer = SHARED / "peers/polars_pipeline.py", text.path, *longest
        turns = [[seconds_and_megabytes(*command) for command in (ours, peer)] for _ in range(7)]
        (time, size), (their_time, their_size) = map(min, zip(*turns))
        show(
            f"the command: {name}",
            duration(time),
            "Polars",
            duration(their_time),
            their_time / time,
            speed,
        )
        show(
            "its peak memory",
            f"{size:.0f} MB",
            "Polars",
            f"{their_size:.0f} MB",
            their_size / size,
            memory,
        )
    corpus, held, _ = traced(lambda: Corpus(read_texts(text.path)))
    limit("a Corpus at rest", held / corpus.size, "bytes a token", 12)


def conllu():
    with TemporaryDirectory() as folder:
        path, packed = Path(folder, "all.conllu"), sorted(SHARED.glob("corpora/treebanks/en*.gz"))
        path.write_bytes(b"".join(gzip.decompress(x.read_bytes()) for x in packed) * 5)
        peer = "pyconll", lambda: sum(map(len, pyconll.iter_from_file(str(path)))), 3
        compare("reading CoNLL-U", partial(read_conllu, path), peer)


def tables():
    """A table of 300 MB with rows of 40 words, and its first tenth for the timing."""
    speeches = sorted(SHARED.glob("corpora/state-of-the-union/*.txt"))
    words = " ".join(path.read_text("utf-8") for path in speeches).split()
    texts = [" ".join(words[i : i + 40]) for i in range(0, len(words), 40)]

    def by_hand(path):
        with open(path, encoding="utf-8", newline="") as file:
            names, *rows = csv.reader(file)
        columns = dict(zip(names, zip(*rows)))
        return Corpus.from_texts(columns.pop("text"), columns)

    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for path, size in (small, 120_000), (large, 1_200_000):
            with open(path, "w", encoding="utf-8", newline="") as file:
                rows = ((i, 1900 + i % 100, texts[i % len(texts)]) for i in range(size))
                csv.writer(file).writerows(chain([("id", "year", "text")], rows))
        peer = "csv and from_texts", partial(by_hand, small), 0.9
        compare("reading CSV", partial(read_table, small), peer)
        code = f"from exactness.corpus import read_table; read_table({str(large)!r})"
        peak = seconds_and_megabytes("-c", code)[1] * 2**20 / large.stat().st_size
        limit("its peak memory", peak, "times the size of the file", 3)
