"""No result may depend on how the work is cut up."""

import threading
from collections import Counter
from itertools import chain

import pytest

from exactness.corpus import (
    Corpus,
    DocumentCounts,
    background,
    collocates,
    collocations,
    concordance,
    contrast,
    distribution,
    keywords,
    limit_workers,
    merge_phrases,
    phrases,
    read_texts,
    word_list,
)

from .samples import zipf_text

SENTENCES = zipf_text(8000, words=150)
# One long document, and many short ones.
DOCUMENTS = [SENTENCES[:200], *(SENTENCES[i : i + 5] for i in range(200, 400, 5))]
TEXTS = [
    "\n".join(f"{' '.join(x[:7])}, {'-'.join(x[7:9])} {' '.join(x[9:])}.".upper() for x in document)
    for document in DOCUMENTS
]
ANALYSES = [
    list,
    DocumentCounts,
    lambda x: collocations(x, extra=["dp"]),
    lambda x: collocations(x, window=3, top=5),
    lambda x: collocates(x, "w3 w0"),
    lambda x: concordance(x, "w2 * w0"),
    lambda x: contrast(x, "w1", "w2"),
    lambda x: distribution(x, "w5", by="folder"),
    lambda x: keywords(x, by="folder", max_length=3, correction="bh"),
    lambda x: phrases(x, top=20),
    lambda x: list(merge_phrases(x, [("w0", "w1"), ("w1", "w0", "w0")])),
    lambda x: word_list(x, max_length=2),
]


@pytest.mark.large  # it needs blocks of the full size to compare with
def test_tiny_blocks_give_the_same_results(tmp_path, shrink_blocks, monkeypatch):
    for i, text in enumerate(TEXTS):
        path = tmp_path / "ab"[i % 2] / f"{i:02}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    expected = [analysis(Corpus(read_texts(tmp_path))) for analysis in ANALYSES]
    assert expected[1] == Counter(chain(*SENTENCES))
    shrink_blocks()
    monkeypatch.setattr(background, "_cores", lambda: 6)
    assert collocations(read_texts(tmp_path), window=3, top=5) == expected[3]
    assert DocumentCounts(read_texts(tmp_path)) == expected[1]
    corpus = Corpus(read_texts(tmp_path))
    for analysis, result in zip(ANALYSES, expected):
        assert analysis(corpus) == result
    for workers in 1, 2:
        with limit_workers(workers):
            assert phrases(read_texts(tmp_path), top=20) == expected[9]


@pytest.mark.parametrize("workers", [1, 2, 4])
def test_no_more_workers_are_busy_than_the_limit(monkeypatch, workers):
    monkeypatch.setattr(background, "_cores", lambda: 6)
    monkeypatch.setenv("EXACTNESS_WORKERS", str(workers))
    busy, most = set(), []

    def work(item):
        busy.add(threading.get_ident())
        threading.Event().wait(0.002)
        most.append(len(busy))
        busy.remove(threading.get_ident())
        return item

    steps = background.side_by_side(work, background.side_by_side(work, range(30)))
    assert list(steps) == list(range(30)) and max(most) <= workers


def test_pruning_keeps_a_pair_whose_score_is_near_the_most_that_its_count_allows():
    counts = {(x, y): 10**11 for x in "ab" for y in "cd"} | {("a", i): 1 for i in range(100)}
    counts["rare", "perfect"] = 3
    assert collocations(counts, top=1)[0].words == ("rare", "perfect")
