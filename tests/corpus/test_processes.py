"""Shards of files are counted in processes, with the result of a single pass."""

import os
import subprocess
import sys

import pytest

from .samples import zipf_text

# A process of its own, since only one that has no other threads will fork.
SCRIPT = """
import os, sys
from exactness.corpus import *
from exactness.corpus import background
from exactness.corpus.reading import files

background._cores, files._SHARE_AT_A_TIME, forks = lambda: 4, 100, []
os.register_at_fork(after_in_parent=lambda: forks.append(1))

def results():
    texts = read_texts(sys.argv[1])
    pairs, counts = count_pairs(texts, 2), DocumentCounts(texts)
    ranked = collocations(texts, extra=["per_million"]).to_text()
    return ranked, list(pairs.items()), list(counts.items()), counts.metadata, [*counts.lengths]

with limit_workers(1):
    expected = results()
assert not forks
for workers in 2, 4:
    with limit_workers(workers):
        assert results() == expected
assert len(forks) == 3 * (1 + 3)

with open(os.path.join(sys.argv[1], "5.txt"), "ab") as file:
    file.write(bytes([255]))
try:
    count_pairs(read_texts(sys.argv[1]))
except ValueError as error:
    print(error)
try:
    os.wait()
except ChildProcessError:
    print("no child is left")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems use threads")
def test_any_number_of_processes_gives_the_same_counts_and_errors(tmp_path):
    for i in range(6):
        sentences = zipf_text(400, seed=i, words=80 + 50 * i)
        text = ". ".join(f"{' '.join(x)} é{i}-{x[0]}" for x in sentences)
        (tmp_path / f"{i}.txt").write_text(text, "utf-8")
    environment = {name: x for name, x in os.environ.items() if name != "EXACTNESS_WORKERS"}
    command = [sys.executable, "-c", SCRIPT, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert not done.stderr
    error, last = done.stdout.splitlines()
    assert "5.txt, line 1" in error and last == "no child is left"
