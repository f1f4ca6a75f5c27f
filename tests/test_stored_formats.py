"""What earlier releases saved must open whole. Never rewrite these files."""

import pickle
from fractions import Fraction

import pytest

import exactness as ex
from exactness.corpus import Corpus, collocations, concordance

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


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="later version"):
        Corpus().__setstate__((3,))
