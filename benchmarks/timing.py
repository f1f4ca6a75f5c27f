"""Timing two ways of doing one job, and the texts to do it on."""

from pathlib import Path
from time import perf_counter

from exactness.corpus import collocations, read_texts

_ROUNDS = 7
_PATIENCE = 3.0  # seconds, after which a side gets no more rounds


class Text:
    def __init__(self, path):
        self.path, self.name = path, Path(path).name
        self.sentences = list(read_texts(path))
        self.tokens = sum(map(len, self.sentences))
        columns = collocations(self.sentences).columns()
        # In the order of their words, not of their scores, which would group like with like.
        pairs = list(zip(columns["word1"], columns["word2"]))
        order = sorted(range(len(pairs)), key=pairs.__getitem__)
        self.cells = [columns[name][order] for name in ("count", "n12", "n21", "n22")]


def best_times(*jobs):
    """The jobs take turns, so that a noisy moment falls on all alike."""
    times = [[] for _ in jobs]
    for _ in range(_ROUNDS):
        for job, taken in zip(jobs, times):
            if sum(taken) < _PATIENCE:
                start = perf_counter()
                job()
                taken.append(perf_counter() - start)
    return [min(taken) for taken in times]


def duration(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9):
        if seconds >= size * 0.9995 or unit == "ns":
            return f"{seconds / size:.3g} {unit}"


def show(work, ours, peer, theirs, ratio, target=None):
    verdict = f"target {target}x {'met' if ratio >= target else 'MISSED'}" if target else ""
    figure = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    print(f"{work:<42}{ours:>9}  {peer:<22}{theirs:>9}{figure:>8}x  {verdict}", flush=True)


def compare(work, ours, *peers, each=1):
    """A peer is (name, job, target). `each` is the number of items that a job does."""
    mine, *others = best_times(ours, *(job for _, job, _ in peers))
    for (name, _, target), theirs in zip(peers, others):
        show(work, duration(mine / each), name, duration(theirs / each), theirs / mine, target)
