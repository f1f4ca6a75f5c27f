import pickle
import tracemalloc
from datetime import datetime
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from exactness.corpus import (
    Corpus,
    DocumentCounts,
    collocations,
    count_pairs,
    keywords,
    merge_phrases,
    read_texts,
)
from exactness.corpus.counting.links import CountedPairs

from .samples import documents, zipf_text

TEXTS = ["Strong tea.", None, "Old ale. Cold ale.", "Tea!"]
FIELDS = {"party": ["A", "B", "B", None], "year": ["1990", "1991", "1992", "1993"]}


@given(documents, st.data())
def test_selecting_is_building_from_those_documents(texts, data):
    mask = [data.draw(st.booleans()) for _ in texts]
    chosen = pickle.loads(pickle.dumps(Corpus.from_documents(texts).select(mask)))
    kept = [text for text, wanted in zip(texts, mask) if wanted]
    assert list(chosen) == [sentence for text in kept for sentence in text if sentence]
    assert chosen.documents == tuple(str(i) for i, wanted in enumerate(mask) if wanted)
    options = {"correction": "bonferroni"}  # its family depends on the vocabulary
    assert collocations(chosen, **options) == collocations(Corpus.from_documents(kept), **options)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"party": "B"}, "12"),
        ({"party": " b"}, "12"),
        ({"party": "B", "year": 1992}, "2"),
        ({"year": range(1992, 2000)}, "23"),
        ({"party": lambda party: party is None}, "3"),
        ({"document": ["0", "3"]}, "03"),
    ],
)
def test_selecting_by_metadata(conditions, expected):
    assert "".join(Corpus.from_texts(TEXTS, FIELDS).select(**conditions).documents) == expected


@pytest.mark.parametrize("row", [list, tuple, iter, np.array, partial(np.array, dtype=object)])
@pytest.mark.parametrize("rows", [[["a", "b"], [], ["c"]], [[1, 2], [], [3]]])
def test_a_document_may_be_a_flat_row(rows, row):
    corpus = Corpus.from_documents(map(row, rows), {"n": [1, 2, 3]})
    assert list(corpus) == [rows[0], rows[2]] and list(corpus.select(n=3)) == [rows[2]]


def test_a_document_for_each_row_of_an_array():
    ids = np.array([[5, 6, 0], [0, 0, 7]])
    for corpus in (
        Corpus.from_documents(ids, padding=0),
        Corpus.from_documents(np.ma.masked_equal(ids, 0)),
    ):
        assert list(corpus) == [[5, 6], [7]] and corpus.documents == ("0", "1")


@pytest.mark.parametrize("kind", ["pandas", "nullable pandas", "polars", "pyarrow"])
def test_missing_cells_never_become_words(kind):
    package, tokens = pytest.importorskip(kind.split()[-1]), [["a", "b"], None, ["nan", None]]
    fields = {"party": ["A", None, "NA"], "day": [datetime(1990, 1, 2), None, None]}
    columns = {"text": ["A b", None, "NaN"], "tokens": tokens, **fields}
    frame = package.table(columns) if kind == "pyarrow" else package.DataFrame(columns)
    if kind == "nullable pandas":
        frame = frame.convert_dtypes().set_axis([7, 7, 3])
    for corpus in (
        Corpus.from_texts(frame["text"], frame.to_batches()[0] if kind == "pyarrow" else frame),
        Corpus.from_documents([["a", "b"], float("nan"), ["nan"]], frame),
        Corpus.from_documents(frame["tokens"], {x: frame[x] for x in fields}),
    ):
        assert list(corpus) == [["a", "b"], ["nan"]]
        assert {x: list(corpus.metadata[x]) for x in fields} == fields
    assert list(merge_phrases(frame["tokens"], [("a", "b")])) == [["a_b"], [], ["nan"]]


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_columns_and_frames(package):
    frame = pytest.importorskip(package).DataFrame({"text": TEXTS, **FIELDS})
    corpus = Corpus.from_texts(frame["text"], frame[["year"]])
    assert list(corpus) == list(Corpus.from_texts(TEXTS)) and corpus.metadata["year"][3] == "1993"
    assert (corpus.select(frame["year"] == "1992").size, len(corpus)) == (4, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda corpus: corpus.select(party="C"), "'A', 'B'"),
        (lambda corpus: corpus.select(side="A"), "party, year"),
        (lambda corpus: corpus.select([0, 1, 0, 1]), "True or False"),
        (lambda corpus: corpus.layer("lemma"), "no layer"),
        (lambda corpus: Corpus.from_texts(TEXTS, {"year": [1]}), "1 values"),
        (lambda corpus: Corpus.from_texts("one text"), r"\[text\]"),
        (lambda corpus: Corpus.from_texts([["a"]]), "from_documents"),
        (lambda corpus: Corpus.from_documents(["a", "b"]), "from_texts"),
        (lambda corpus: Corpus.from_documents([["Old ale.", "Cold ale."]]), "from_texts"),
        (
            lambda corpus: Corpus.from_documents([[("ale", "NN"), (".", "."), ("a", "DT")]]),
            "tagged words",
        ),
        (lambda corpus: Corpus.from_documents([["a", ["b"]]]), "a token must be"),
        (lambda corpus: Corpus.from_documents([[["a"], "b"]]), "a sentence must be"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(Corpus.from_texts(TEXTS, FIELDS))


def test_a_corpus_and_a_stream_give_the_same_in_any_order_of_files(tmp_path, shrink_blocks):
    shrink_blocks()
    paths = [tmp_path / f"{i}.txt" for i in range(4)]
    for i, path in enumerate(paths):
        path.write_text(". ".join(map(" ".join, zipf_text(800, seed=i))))
    held = Corpus(read_texts(paths[::-1]))
    assert collocations(held, top=300) == collocations(read_texts(paths), top=300)
    halves = [held.select(file=list(map(str, half))) for half in (paths[:2], paths[2:])]
    assert keywords(*halves) == keywords(read_texts(paths[:2]), read_texts(paths[2:]))


@pytest.mark.large
def test_plain_text_takes_under_12_bytes_a_token(request):
    if request.config.getoption("--tiny-blocks"):
        pytest.skip("it measures the real block sizes")
    text = ". ".join(map(" ".join, zipf_text(300_000, words=20_000)))
    tracemalloc.start()
    corpus = Corpus.from_texts([text])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 12 * corpus.size


def test_adding_many_shards_copies_each_only_a_few_times(monkeypatch):
    copied, sum_of = [], CountedPairs.sum_of
    counting = staticmethod(lambda parts: copied.append(sum(map(len, parts))) or sum_of(parts))
    monkeypatch.setattr(CountedPairs, "sum_of", counting)
    total = sum(count_pairs([[i, -i]]) for i in range(1, 1001))
    assert len(total) == 1000 and sum(copied) < 3000


@settings(max_examples=50)
@given(documents, documents)
def test_document_counts_pickle_and_add_up(some, others):
    parts = [
        pickle.loads(pickle.dumps(DocumentCounts(Corpus.from_documents(x)))) for x in (some, others)
    ]
    whole, reference = Corpus.from_documents(some + others), Corpus.from_texts(["a b", "c"])
    if whole.size:
        assert keywords(sum(parts), reference) == keywords(whole, reference)
    assert sum(parts).documents == sum(any(text) for text in some + others)


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
def test_dates_are_chosen_alike_however_they_came(unit):
    days = np.array(["2020-01-01", "NaT", "2020-01-02"], f"M8[{unit}]")
    waits = np.array([1, 2, 3], "m8[D]").astype(f"m8[{unit}]")
    written = ["2020-01-01T00:00:00Z", None, "2020-01-01T00:00:01"]
    sizes = np.array([0.1, 0.2, 0.3], np.float32)
    fields = {"day": days, "wait": waits, "written": written, "size": sizes}
    corpus = Corpus.from_texts(["a", "b", "c"], fields)
    assert corpus.metadata["day"][0].year == 2020 and corpus.metadata["wait"][1].days == 2
    for day in "2020-01-01", datetime(2020, 1, 1), datetime(2020, 1, 1).date(), days[0]:
        assert corpus.select(day=day).documents == corpus.select(written=day).documents == ("0",)
    assert corpus.select(size=0.1, wait=waits[0]).documents == ("0",)
    with pytest.raises(ValueError, match=r"are '2020-01-01[^']*', '2020-01-02[^']*'$"):
        corpus.select(day="1999")
