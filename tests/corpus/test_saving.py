import io
import os
import pickle
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from exactness.command import main
from exactness.corpus import Corpus, collocations, concordance, phrases, read_conllu
from exactness.corpus.reading.objects import contents_of
from exactness.corpus.store import container, ragged, spelling
from exactness.corpus.store.ragged import Lengthening
from exactness.corpus.text.user_words import spelt

from .samples import TREEBANK, documents, zipf_text

TEXTS = ["Thé (noir), tea.", None, "Old ale. Cold ale."]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "a.corpus"


@pytest.fixture(scope="module", params=["file", "pickle", "both"])
def again(request, path):
    def copy_of(corpus):
        if request.param != "pickle":
            corpus.save(path)
            corpus = Corpus.open(path)
        return corpus if request.param == "file" else pickle.loads(pickle.dumps(corpus))

    return copy_of


@settings(max_examples=35)
@given(documents, st.data())
def test_a_selection_comes_back_the_same(again, texts, data):
    mask = [data.draw(st.booleans()) for _ in texts]
    corpus = Corpus.from_documents(texts, {"n": range(len(texts))}).select(mask)
    opened = again(corpus)
    assert (list(opened), opened.documents) == (list(corpus), corpus.documents)
    assert opened.metadata == corpus.metadata and collocations(opened) == collocations(corpus)


def test_the_text_as_written_and_its_options(again):
    corpus = again(Corpus.from_texts(TEXTS, hyphens="keep"))
    assert concordance(corpus, "noir")[0][:4] == ("0", "Thé (", "noir", "), tea.")
    assert concordance(corpus.select(document=2), "cold")[0][1:4] == ("Old ale. ", "Cold", " ale.")
    assert spelt("Well-known", contents_of(corpus).vocabulary) == ("well-known",)


def test_layers_and_relations(again):
    lemmas = read_conllu(io.StringIO(TREEBANK)).layer("lemma")
    opened = again(lemmas)
    assert repr(opened) == repr(lemmas) and opened.layers == lemmas.layers
    assert all(list(opened.layer(x)) == list(lemmas.layer(x)) for x in lemmas.layers)
    assert collocations(opened, relation="obj") == collocations(lemmas, relation="obj")
    assert phrases(opened, min_count=1) == phrases(lemmas, min_count=1)


VALUES = [
    *("", "1990", "\0\n\ud83d\ude00", 1990, 2**70, 1.0, float("inf"), True, None, b"\xff"),
    *(date(1990, 1, 2), time(1, 2), timedelta(1, 2, 3), Decimal("1.10"), Fraction(1, 3)),
    *(datetime(1990, 1, 2, 3), datetime(1990, 1, 2, tzinfo=timezone.utc), Path("a/b"), UUID(int=1)),
    *(("can", ("AUX", 1)), frozenset({1}), np.float32(0.5), np.int8(3), np.datetime64("1990-01")),
]


def test_metadata_and_tokens_keep_their_types(again):
    values = [*VALUES, ["a", 1], {"list": [1], 2: {}}, {1}]
    metadata = {"mixed": values, "label": ["a", None, "b"] * 9}
    opened = again(Corpus.from_documents([[[x]] for x in range(len(values))], metadata))
    assert repr(dict(opened.metadata)) == repr({k: tuple(x) for k, x in metadata.items()})
    tokens = Corpus([[x for x in VALUES if x is not None]])
    assert repr(list(again(tokens))) == repr(list(tokens))


def test_rows_stay_units(again):
    assert contents_of(again(Corpus([["a"], ["b"]]).select([True]))).rows_are_units
    assert not contents_of(again(Corpus.from_documents([[["a"], ["b"]]]))).rows_are_units


def test_a_users_tokenizer_is_not_stored(again):
    corpus = again(Corpus.from_texts(["A+b C"], tokenizer=lambda text: text.split("+")))
    assert list(again(corpus)) == [["a", "b c"]]
    assert spelt("B C", contents_of(corpus).vocabulary) == ("b c",)


@pytest.fixture(scope="module")
def many_words():
    """A corpus with more distinct chunks than two bytes can number."""
    return Corpus.from_texts(["First", " ".join(f"W{i}," for i in range(70_000))])


def test_many_words_and_many_blocks(again, many_words, monkeypatch):
    monkeypatch.setattr(container, "_PAGES_AT_A_TIME", 3)
    monkeypatch.setattr(spelling, "_STRIDES_AT_A_TIME", 50)
    for corpus in (whole := again(many_words)), whole.select(document=1):
        line = concordance(corpus, "w69998", context=1)[0]
        assert line[1:4] == ("W69997, ", "W69998", ", W69999,")


@pytest.mark.parametrize("at_a_time", [1, 2, 3, 100])
def test_an_array_widens_as_it_lengthens(monkeypatch, at_a_time):
    monkeypatch.setattr(ragged, "_VALUES_AT_A_TIME", at_a_time)
    values = Lengthening(np.uint8)
    for more in np.uint8([1]), np.uint16([300]), np.uint8([2]), np.uint32([70_000]):
        values.extend(more)
    assert values.finished().tolist() == [1, 300, 2, 70_000]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "a.corpus"
    Corpus([["old"]]).save(path)
    with pytest.raises(TypeError, match="the field 'x' cannot be saved, because of the object"):
        Corpus.from_texts(["a"], {"x": [object()]}).save(path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        Corpus([["new"]]).save(path)
    assert list(Corpus.open(path)) == [["old"]] and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="Windows does not replace a file that is mapped")
def test_saving_over_the_file_that_is_open(path):
    Corpus.from_texts(TEXTS).save(path)
    opened = Corpus.open(path)
    opened.save(path)
    opened.select(document=2).save(path)
    assert list(opened) == list(Corpus.from_texts(TEXTS)) and Corpus.open(path).size == 4


def test_any_change_to_the_file_is_refused(tmp_path):
    path = tmp_path / "a.corpus"
    for corpus, step in (Corpus.from_texts(TEXTS), 3), (Corpus(zipf_text(20_000)), 997):
        corpus.save(path)
        data = path.read_bytes()
        flipped = (
            data[:i] + bytes([data[i] ^ 4]) + data[i + 1 :] for i in range(0, len(data), step)
        )
        cut = (data[:i] for i in range(0, len(data), 7 * step))
        for changed in *flipped, *cut, data + b"\n", data.replace(b"\n", b"\r\n"):
            path.write_bytes(changed)
            with pytest.raises(ValueError, match=r"a\.corpus .*(damaged|later version)"):
                Corpus.open(path)
    path.write_bytes(data[:-9000] + data[-4904:-808] + data[-9000:-4904] + data[-808:])
    with pytest.raises(ValueError, match="contents have been changed"):
        Corpus.open(path)


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "a.corpus"
    path.write_bytes(pickle.dumps(Corpus()))
    with pytest.raises(ValueError, match="not a saved corpus"):
        Corpus.open(path)
    container.write_arrays(path, 2, {}, [])
    with pytest.raises(ValueError, match="later version"):
        Corpus.open(path)


def test_the_command_saves_what_its_subcommands_take(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("body,year\nOld Ale. Old Ale!,1990\nStrong (old) tea,2020\n")
    options = ["--text-column", "body", "--keep-case"]
    assert main(["save", "a.csv", *options, "--output", "a.corpus"]) == 0
    assert "saved 2 documents, 7 tokens, in a.corpus" in capsys.readouterr().err
    for command in ["phrases"], ["concordance", "old", "--select", "year=2020"]:
        assert main([*command, "a.csv", *options]) == 0
        expected = capsys.readouterr().out
        assert main([*command, "a.corpus"]) == 0 and capsys.readouterr().out == expected
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path, output in (
        ("a.csv", "a.csv"),
        ("a.corpus", "a.corpus"),
        ("a.corpus", "-"),
        ("a.corpus", "no/b"),
    ):
        assert main(["save", path, "--output", output]) == 1
        assert capsys.readouterr().err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_words_are_found_before_and_after_a_dict_is_built(path):
    Corpus([[f"w{i}" for i in range(40)]]).save(path)
    vocabulary = contents_of(Corpus.open(path)).vocabulary
    first = vocabulary.numbers
    for i in range(40):
        for numbers in first, vocabulary.numbers:
            assert numbers[f"w{i}"] == i and f"x{i}" not in numbers and numbers.get(i) is None
    assert type(vocabulary.numbers) is dict and dict(first) == vocabulary.numbers
    ranking = collocations(Corpus.open(path), first="w1")
    assert pickle.loads(pickle.dumps(ranking)) == ranking


def test_the_missing_values_of_pandas_stay_missing(path):
    pandas = pytest.importorskip("pandas")
    days = [pandas.NaT, pandas.NA, pandas.Timestamp("1990-01-02")]
    Corpus.from_texts(TEXTS, {"day": days}).save(path)
    assert Corpus.open(path).metadata["day"] == (None, None, datetime(1990, 1, 2))
