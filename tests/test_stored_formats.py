"""What earlier releases saved must open whole. Never rewrite these files."""

import pickle
from datetime import date
from fractions import Fraction

import pytest

import exactness as ex
from exactness.corpus import (
    Corpus,
    DocumentCounts,
    PhraseMerger,
    collocations,
    concordance,
    phrases,
    word_list,
)
from exactness.corpus.reading.objects import contents_of

from . import oracle
from .support import DATA, OIL


def opened(name):
    return pickle.loads((DATA / name).read_bytes())


def test_release_0_1():
    saved = opened("core-objects-0.1.pickle")
    assert saved["table"] == ex.Table(OIL) and saved["odds"] == pytest.approx(ex.odds_ratio(OIL))
    assert saved["fisher"].log_pvalue == pytest.approx(ex.fisher_exact(OIL).log_pvalue)
    assert saved["g2"].df == 1 and saved["g2"]._asdict()["statistic"] == pytest.approx(124.5224)
    assert saved["sampled"].hits == 45 and saved["sampled"].relative_error == pytest.approx(
        0.1089, 1e-3
    )
    assert saved["scorer"](246, 952, 17, 9, 1, 1382828) == pytest.approx(28.03, abs=0.01)
    strict = ex.measures.conservative_log_ratio(OIL, tests=9)
    assert saved["bound_scorer"](246, 952, 17, 9, 1, 1382828) == strict


def test_release_0_2():
    saved = opened("objects-0.2.pickle")
    text, treebank = saved["text"], saved["treebank"]
    assert list(text) == [["thé", "noir", "tea"], ["old", "ale"]] and text.metadata == {
        "year": (1, 2, 3)
    }
    assert concordance(text, "noir")[0][:4] == ("0", "Thé (", "noir", "), tea.")
    assert collocations(treebank, relation="obj")[0].words == ("drink", "tea")
    assert treebank.documents == ("one", "two") and treebank.layers == (
        "word",
        "lemma",
        "tag",
        "xpos",
    )
    assert saved["counts"] == {"a": 3, "b": 1} and saved["counts"].documents == 2
    assert saved["frequencies"] == {"thé": 5, "b": 1} and saved["frequencies"].size == 9
    assert abs(oracle.log(Fraction(17, 35)) - saved["digits"].log_pvalue) < 1e-40


def test_rows_of_release_0_2_are_units():
    rows = opened("rows-0.2.pickle")
    assert list(rows) == [[1, 2], [3]] and contents_of(rows).rows_are_units
    assert not contents_of(opened("objects-0.2.pickle")["text"]).rows_are_units


@pytest.mark.parametrize("form", ["pickle", "file"])
def test_corpora_of_release_0_3(form):
    text, treebank = (
        opened("corpus-and-merger-0.3.pickle")[name]
        if form == "pickle"
        else Corpus.open(DATA / f"{name}-format-1.corpus")
        for name in ("text", "treebank")
    )
    assert list(text) == [["thé", "noir", "well-known", "tea"], ["old", "ale"], ["old", "ale"]]
    assert text.metadata == {
        "year": (1, 2.5, None),
        "day": (date(1990, 1, 2),) * 3,
        "party": ("A", "A", None),
    }
    assert concordance(text, "Noir")[0][:4] == ("0", "Thé (", "noir", "), well-known tea.")
    assert PhraseMerger(phrases(text))("Old ale, so-so") == ["old_ale", "so-so"]
    assert collocations(treebank, relation="obj")[0].words == ("drink", "tea")
    assert treebank.documents == ("one", "two") and "counted by lemma" in repr(treebank)
    assert treebank.layers == ("word", "lemma", "tag", "xpos")


def test_rows_and_a_merger_of_release_0_3():
    saved = opened("corpus-and-merger-0.3.pickle")
    assert list(saved["rows"]) == [[1, 2], [3]] and contents_of(saved["rows"]).rows_are_units
    assert saved["merger"]("Well-known tea, old ale") == ["well-known+tea", "old+ale"]


def test_counts_of_release_0_3():
    saved = opened("counts-0.3.pickle")
    documents, pairs = saved["documents"], saved["pairs"]
    assert documents["old", "ale"] == documents["ale"] == 2 and len(documents) == 11
    assert documents.lengths.tolist() == [5, 0, 4] and documents.metadata == {"year": (1, 2, None)}
    assert word_list(documents, stop_words=["Ale"], top=1)[0].words == ("old",)
    best = collocations(pairs, extra=["per_million"])[0]
    assert pairs.window == 2 and best.per_million == pytest.approx(2e6 / 9)


@pytest.mark.parametrize(
    ("saved", "number"), [(Corpus(), 3), (PhraseMerger([]), 2), (DocumentCounts(), 3)]
)
def test_a_later_format_is_refused(saved, number):
    with pytest.raises(ValueError, match="later version"):
        saved.__setstate__((number,))
