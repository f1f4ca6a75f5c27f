import io
import pickle
import tracemalloc
from functools import partial

from hypothesis import given, strategies as st

from exactness import corpus as ex
from exactness.core.display import width_of
from exactness.corpus import Corpus, concordance, read_conllu

from .samples import TREEBANK, zipf_text

TEXTS = ["“Thé ﬁne,” she said — a FINE-day.", "... Fine!", "No."]


def test_lines_are_as_written_and_stay_in_their_document():
    lines = concordance(Corpus.from_texts(TEXTS), "fine", context=2)
    assert list(lines) == [
        ("0", "“Thé ", "ﬁne", ",” she said", 1),
        ("0", "said — a ", "FINE", "-day.", 5),
        ("1", "... ", "Fine", "!", 0),
    ]
    assert concordance(Corpus.from_texts(TEXTS).select([False, True, True]), "fine")[0] == lines[2]


@given(st.lists(st.text("aAb\u0301\u2060.-(\u2019 \n", max_size=40), min_size=1, max_size=4))
def test_any_line_is_a_piece_of_its_document(texts):
    texts = [*texts, "a"]
    corpus = Corpus.from_texts(texts)
    lines = concordance(corpus, "*", context=3)
    assert [ex.tokenize(line.node) for line in lines] == [
        [[x]] for sentence in corpus for x in sentence
    ]
    for line in lines:
        assert line.left + line.node + line.right in " ".join(texts[int(line.document)].split())


def test_a_treebank_is_shown_as_written_whatever_its_layer():
    lemmas = read_conllu(io.StringIO(TREEBANK)).layer("lemma")
    assert concordance(lemmas, "drink")[0][:4] == ("one", "We don't ", "drink", " strong tea.")
    assert [line.node for line in concordance(lemmas, "strong tea")] == [
        "strong tea",
        "Strong teas",
        "strong tea",
    ]


def test_the_lines_behind_a_row_are_what_it_counted():
    corpus = Corpus.from_texts(", ".join(map(" ".join, zipf_text(600, i, 9))) for i in range(3))
    treebank = read_conllu(io.StringIO(TREEBANK))
    cases = [
        (corpus, ex.collocations(corpus)),
        (corpus, ex.collocations(corpus, window=3)),
        (corpus, ex.phrases(corpus, top=30)),
        (corpus, ex.keywords(corpus, {"other": 9})),
        (corpus, ex.offsets(corpus, predicate=str.__ne__)),
        (treebank, ex.collocations(treebank.layer("lemma"), relation="obj")),
        (treebank, ex.word_sketch(treebank.layer("lemma"), "tea")),
    ]
    for text, ranking in cases:
        assert [len(concordance(text, row)) for row in ranking] == [row.count for row in ranking]
    row = ex.collocates(corpus, "w3", 2, 1)[0]
    assert concordance(corpus, row) == concordance(corpus, "w3", near=row.words[1], left=2, right=1)


def test_near_sort_and_sample():
    lines = partial(
        concordance,
        [["b", "x", "c"], ["tea", "a", "x", "d"], ["c", "x", "a", "tea"]],
        "x",
        context=1,
    )
    assert [line.left for line in lines(sort="left")] == ["a ", "b ", "c "]
    assert [line.right for line in lines(sort="right")] == [" a", " c", " d"]
    assert [line.position for line in lines(near="tea")] == [5, 8]
    assert [line.position for line in lines(near="tea", left=1)] == [8]
    assert lines(sample=2, seed=1) == lines(sample=2, seed=1) != lines(sample=2, seed=0)
    assert len(lines(sample=2)) == 2 and lines(sample=9) == lines()


def test_wide_characters_line_up_and_fit_the_terminal():
    lines = concordance([["日本語" * 9, "x", "é" * 70], ["a", "x", "b"]], "x", context=1)
    _, *rows = lines.to_text(width=60).splitlines()
    assert len({width_of(row[: row.index("x")]) for row in rows}) == 1
    assert max(map(width_of, rows)) <= 60


def test_it_exports_as_a_ranking_does():
    lines, stream = (
        concordance(Corpus.from_texts(["=1 <b> tea"], markup="keep"), "tea"),
        io.StringIO(),
    )
    lines.to_csv(stream)
    assert stream.getvalue() == 'document,left,node,right,position\n"0","\'=1 <b> ","tea","",2\n'
    assert "&lt;b&gt;" in lines.to_html() and lines[:0].columns()["node"] == []


def test_context_is_cut_inside_text_that_has_no_spaces():
    corpus = Corpus.from_texts(["one two", "a,b,c,d,e,f,g,h,i", "(x) y!"])
    assert concordance(corpus, "e", context=2)[0][1:4] == ("c,d,", "e", ",f,g")
    assert concordance(corpus, "y", context=1)[0][1:4] == ("(x) ", "y", "!")
    assert concordance(Corpus.from_texts(["a", "b", "* x *"]), "x")[0][1:4] == ("* ", "x", " *")


def test_text_without_spaces_takes_linear_memory():
    def peak(words):
        corpus = Corpus.from_texts(["á,b," * words])
        tracemalloc.start()
        lines = concordance(corpus, "b", context=1).columns()
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert lines["left"] == ["á,"] * words
        return used

    assert peak(2000) < 6 * peak(500)


def test_lines_carry_their_documents_metadata():
    fields = {"year": [1990, 2020], "left": ["<b>", None]}
    lines, stream = concordance(Corpus.from_texts(["tea", "a tea"], fields), "tea"), io.StringIO()
    assert [(line.year, line.left) for line in lines] == [(1990, ""), (2020, "a ")]
    assert pickle.loads(pickle.dumps(lines[0])).metadata == {"year": 1990, "left": "<b>"}
    lines.to_csv(stream)
    assert stream.getvalue().splitlines() == [
        "document,left,node,right,position,year,document_left",
        '"0","","tea","",0,1990,"<b>"',
        '"1","a ","tea","",1,2020,""',
    ]
    assert "2020" in lines[1:].to_html() and "&lt;b&gt;" in lines.to_html()


def test_forms_count_the_lines_and_lead_back_to_them():
    corpus = Corpus.from_texts(["Old Fogg, old fog, old FOGG.", "Old Fogg. Foggy day. Fog"])
    lines = concordance(corpus, '"old"? "fog.*"')
    assert [(x.form, x.count, x.documents) for x in lines.forms()] == [
        ("old fogg", 3, 2),
        ("fog", 1, 1),
        ("foggy", 1, 1),
        ("old fog", 1, 1),
    ]
    for some in lines, lines[1:4], concordance(corpus, "fog*", near="old", sample=3), lines[:0]:
        forms = some.forms()
        assert [len(concordance(corpus, row)) for row in forms] == [row.count for row in forms]
        assert sum(row.count for row in forms) == len(some)
    by_lemma = concordance(read_conllu(io.StringIO(TREEBANK)), "tea*").forms("lemma")
    assert [(x.form, x.share) for x in by_lemma] == [("tea", 1)]


def test_a_phrase_of_tags_has_the_lines_that_it_counts():
    tags = ex.read_tagged(io.StringIO("tea/N and/C ale/N &/C jam/N ./P x/N y/P\n")).layer("tag")
    rows = ex.word_list(tags, max_length=3)
    assert {("N", "C"): 1, ("N", "P"): 1}.items() <= {x.words: x.count for x in rows}.items()
    assert [len(concordance(tags, row)) for row in rows] == [row.count for row in rows]
