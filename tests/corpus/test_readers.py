import io
from collections import Counter

import pytest
from hypothesis import given, strategies as st

from exactness.corpus import (
    collocations,
    concordance,
    read_conllu,
    read_frequencies,
    read_vertical,
    word_list,
)
from exactness.corpus.reading import vertical
from exactness.corpus.store import builder

from .samples import TREEBANK

VERTICAL = """\
<?xml version="1.0"?>
<corpus name="c">
<doc id="one" party="A &amp; B">
<s>
Teas|NNS|tea
<g/>
,|,|,
<|SYM|<
&amp;|CC|<unknown>
</s>
</doc>
<doc id='two'>
<s>
Ale|NN|ale
</s>
</doc>
</corpus>
""".replace("|", "\t")


def stream(text):
    return io.BytesIO(text.encode())


def test_conllu():
    corpus = read_conllu(stream(TREEBANK.replace("\n", "\r\n")))
    assert next(iter(corpus)) == ["we", "do", "n't", "drink", "strong", "tea", "."]
    assert list(corpus.layer("lemma"))[1:] == [
        ["strong", "tea", "she", "drink"],
        ["pour", "strong", "tea"],
    ]
    assert next(iter(corpus.select(genre="talk").layer("tag")))[:2] == ["PRON", "AUX"]
    assert corpus.documents == ("one", "two")
    assert list(read_conllu(stream(TREEBANK), lowercase=False))[2][0] == "Pour"


@given(
    st.lists(
        st.lists(st.text("ab#_ <é", min_size=1, max_size=3).filter(str.strip), min_size=1),
        min_size=1,
    )
)
def test_any_tokens_come_back_from_conllu_and_vertical_files(sentences):
    conllu = "\n".join(
        "".join(f"{i}\t{x}" + "\t_" * 8 + "\n" for i, x in enumerate(s, 1)) for s in sentences
    )
    vertical = "".join("<s>\n" + "".join(f"{x}\tT\tl\n" for x in s) + "</s>\n" for s in sentences)
    assert list(read_conllu(stream(conllu))) == list(read_vertical(stream(vertical))) == sentences


def test_vertical():
    corpus = read_vertical(stream(VERTICAL))
    assert list(corpus.layer("lemma")) == [["tea", ",", "<", "&"], ["ale"]]
    assert corpus.documents == ("one", "two") and corpus.metadata["party"] == ("A & B", None)
    assert corpus.metadata["name"] == ("c", "c") and concordance(corpus, "teas")[0].right == ", < &"
    assert list(read_vertical(stream("A\n.\nB\n"), ["word"])) == [["a", "."], ["b"]]


@pytest.mark.parametrize(
    ("text", "size"),
    [
        (
            "#Word Types: 3\n#Word Tokens: 5000\n#Search Hits: 0\n"
            "1\t1200\tthe\t\n2\t34\tThe\t\n3\t7\t1990\t\n4\t1\tx\t\n",
            5000,
        ),
        (
            "Type\tPOS\tRank\tFreq\tRange\tNormFreq\nthe\t\t1\t1234\t3\t9.5\n1990\t\t2\t7\t1\t0.2\nx\t\t3\t1\t1\t0.1\n",
            None,
        ),
        ("\ufeffthe 1234\n1990 7\nx 1", None),
        ("1\tthe\t1234\n2\t1990\t7\n3\tx\t1\n", None),
        (
            '"corpus","c"\n"subcorpus","-"\n"Item","Frequency","Relative frequency"\n'
            '"the","1,234",9.5\n"1990",7,0.2\n"x",1,0.1\n',
            None,
        ),
        ("My list\n\nword;count\nthe;1234\n;\n1990;7\nx;1\n", None),
        (
            "5000 !!WHOLE_CORPUS !!ANY 4\n1200 the at0 4\n34 the unc 2\n7 1990 crd 1\n1 x zz0 1\n",
            5000,
        ),
        ("   1234 the\n      7 1990\n      1 x\n", None),
        ("word, count\nthe, 1.234E+03\n1990, 7\nx, 1\nTotal, 1242\n", None),
        ("the 1,234\n1990 7\nx 1\n", None),
        ("1990,7\nthe,1234\nx,1\n", None),
    ],
)
def test_layouts_of_frequency_lists(text, size):
    found = read_frequencies(stream(text))
    assert (found, found.size) == ({"the": 1234, "1990": 7, "x": 1}, size)


@given(
    st.lists(
        st.tuples(st.text("aAé'#\",;", min_size=1, max_size=3), st.integers(1, 10**9)), min_size=1
    ),
    st.sampled_from(["{i}\t{word}\t{n}", "{word} {n}", "{i}\t{n}\t{word}\t"]),
)
def test_any_words_come_back_from_a_list(rows, layout):
    rows, expected = [("the", 9), ("of", 5), *rows, *[("to", 2)] * len(rows)], Counter()
    for word, n in rows:
        expected["x" + word.lower()] += n
    lines = (layout.format(i=i, word="x" + word, n=n) for i, (word, n) in enumerate(rows, 1))
    assert read_frequencies(stream("\n".join(lines))) == expected


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_conllu, TREEBANK.replace("\tPRP\t_\t4", "\t4", 1), "line 4: CoNLL-U has 10 fields"),
        (read_conllu, TREEBANK.replace("6\tamod", "9\tamod"), "line 10: the head '9'"),
        (read_conllu, TREEBANK.replace("6\tamod", "x\tamod"), "line 10: the head 'x'"),
        (read_conllu, TREEBANK.replace("\n\n1\tPour", "\n1\tPour"), "line 19: the ID is '1'"),
        (read_conllu, "Strong tea.", "line 1"),
        (read_vertical, VERTICAL.replace("NN\tale", "NN"), "line 14: there are 2 fields"),
        (read_vertical, "".join(f"w\tlemma{i}\tT\n" for i in range(200)), "another order"),
        (read_frequencies, "the 61.8\nof 29.3\n", "line 1: .*rates"),
        (read_frequencies, "word\tper million\nthe\t61847\nof\t29391\n", "rates"),
        (read_frequencies, "\tWord\tPoS\tFreq\n\tthe\tDet\t61847\n\tof\tPrep\t29391\n", "rates"),
        (read_frequencies, "the 9\nof many\nto 3\nin 2\n", "line 2: 'many' is not a count"),
        (read_frequencies, "of many\nthe 9\nto 3\nin -2\n", "line 4: '-2'"),
        (read_frequencies, "verb\tditr\tdat\ngive\t4\t1\ntell\t1\t2\n", "count="),
        (read_frequencies, "#Word Tokens: 5\n1\t9\tthe\n2\t1\tof\n", "states 5"),
        (read_frequencies, "Strong tea is good.\n", "not a frequency list"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, read, text, message):
    (tmp_path / "file").write_text(text)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / "file")


SAMPLES = [
    (read_conllu, TREEBANK),
    (read_vertical, VERTICAL),
    (read_frequencies, "#Word Tokens: 99\n1\t9\tthe\n2\t5\tof\n"),
    (read_frequencies, '"corpus","c"\nword,freq\nthe,9\nof,5\n'),
]
edits = st.tuples(
    st.floats(0, 1), st.integers(0, 12), st.text('\t\n\r 019-_.,;"#<>/a²', max_size=3)
)


@given(st.sampled_from(SAMPLES), st.lists(edits, max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(sample, changes):
    read, text = sample
    for where, length, new in changes:
        at = int(where * len(text))
        text = text[:at] + new + text[at + length :]
    try:
        found = read(stream(text))
        words = [word for sentence in found for word in sentence]
    except ValueError as error:
        assert "the stream" in str(error)
    else:
        assert (
            read is read_frequencies
            or not words
            or len(list(concordance(found, "*"))) == len(words)
        )


def test_the_shared_samples(shared):
    treebanks, lists = shared / "corpora/treebanks", shared / "reference/frequency-lists"
    assert read_conllu(treebanks / "en_ewt-ud-dev.conllu.gz").size == 25_147
    assert read_conllu(treebanks / "fr_gsd-ud-test.conllu.gz").size == 10_018
    assert len(read_vertical(treebanks / "bundestag.vrt.gz").documents) == 230
    antconc = read_frequencies(lists / "antconc.txt")
    assert (antconc["the"], antconc.size) == (79_404, 1_236_723)
    assert read_frequencies(lists / "symspell.txt")["the"] == 23_135_851_162


def test_conllu_plus_with_fewer_columns_and_a_multiword_token_at_the_end():
    text = "# global.columns = ID UPOS FORM\n1\tVERB\tVas\n2-3\t_\tdu\n2\tADP\tde\n3\tDET\tle\n"
    corpus = read_conllu(stream(text))
    assert (list(corpus), corpus.layers) == ([["vas", "de", "le"]], ("word", "tag"))
    assert concordance(corpus, "le")[0][1:3] == ("Vas ", "du")
    with pytest.raises(ValueError, match="line 3: the multiword token"):
        read_conllu(stream(text.replace("2-3", "2-4")))
    with pytest.raises(ValueError, match="line 6: a line of CoNLL-U"):
        read_conllu(stream(text + "stray\n"))


def tokens(text):
    """A vertical file from its lines with spaces between them, and + for a space in a tag."""
    return stream("\n".join(x.replace("+", " ") for x in text.split()) + "\n")


def shown(corpus):
    return "|".join(map(" ".join, corpus))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<s> we <persName> met </persName> at <pb+n="2"/> noon </s>', "we met at noon"),
        ("<s> <np> tea </np> <odd+a=1> with </odd> <odd+a=2> milk </odd> </s>", "tea with milk"),
        ("<doc> <col+n=1> <s> a </col> <col+n=2> b </s> <s> c </s> </col>", "a b|c"),
        ("<page+n=1> <s> a </page> <page+n=2> b + c </s> <s> d </s> </page>", "a b c|d"),
        ("<p><s> a </s><s> b </s></p> <s> c <s> d", "a|b|c|d"),
        ("<p> a <date> b </date> c </p> <p> d </p> <head> e", "a b c|d|e"),
        ("<!--+a +long comment--> it&#x27;s caf&#xE9; &eacute; &x; <3", "it's café é &x; <3"),
    ],
)
def test_the_sentences_of_a_vertical_file(monkeypatch, text, expected):
    monkeypatch.setattr(vertical, "_ROWS_AT_A_TIME", 2)
    assert shown(read_vertical(tokens(text), ["word"])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<doc+year=1990> a </doc> <doc+year=NA> b </doc>", {"year": (1990, None)}),
        (
            '<doc+url="x/?a=1&copy=2"+t="a><b"> a </doc>',
            {"url": ("x/?a=1&copy=2",), "t": ("a><b",)},
        ),
        (
            "<doc+id=a> <text+id=t+genre=news> a </text> </doc> <doc+id=b> <text+genre=blog> b",
            {"id": ("a", "b"), "text_id": ("t", None), "genre": ("news", "blog")},
        ),
        ("<doc> <meta+a=x> a </doc> <doc> b </doc>", {"a": ("x", None)}),
        ("<doc> <date+y=1/> a <name+t=x> b </name> </doc> <doc> c </doc>", {"y": (1, None)}),
        ("<doc> <div+n=1> a </div> <div+n=2> b </div> </doc> <doc> <div+n=3> c </div> </doc>", {}),
        ("<doc+a=x> a </doc> stray <doc+a=y> b </doc> more", {"a": ("x", None, "y", None)}),
        ("<vol+n=1> <doc> a </doc> </vol> <doc> b </doc>", {"n": (1, None)}),
        (
            "<doc+a=x> <text+b=1> a </text> <text+b=2> b </text> </doc>",
            {"b": (1, 2), "a": ("x", "x")},
        ),
        ("<sp+who=Ann> <s> a <sp+who=Bo> <s> b", {"who": ("Ann", "Bo")}),
        ("<text> <text_year+1990> a </text_year> </text>", {"text_year": (1990,)}),
    ],
)
def test_attributes_go_to_their_own_document(text, expected):
    found = dict(read_vertical(tokens(text), ["word"]).metadata)
    assert set(found.pop("file")) == {"the stream"} and found == expected


def test_a_missing_lemma_from_r_is_no_word():
    corpus = read_vertical(stream("Teas\tX\tNA\nna\tX\tNaN\nales\tX\tale\n"))
    assert shown(corpus.layer("lemma")) == "teas na ale"


def test_a_sentence_of_a_vertical_file_has_a_limit(monkeypatch):
    monkeypatch.setattr(builder, "LONGEST_SENTENCE", 2)
    assert read_vertical(tokens("a b <s> c d"), ["word"]).size == 4
    with pytest.raises(ValueError, match="more than 2 words"):
        read_vertical(tokens("a <s> b c d"), ["word"])


def treebank(text):
    """A file from its comments and its sentences of one word, with bars between them."""
    rows = (x if x[0] == "#" else f"1\t{x}" + "\t_" * 8 + "\n" for x in text.split("|"))
    return stream("\n".join(rows) + "\n")


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        (
            "# meta::g = x|# newdoc id = a|w|# meta::g = y|# newdoc id = b|w",
            "ab",
            {"g": ("x", "y")},
        ),
        (
            "# newdoc = a|# year = 1990|w|w|# newdoc_id=b|# year = NA|w",
            "ab",
            {"year": (1990, None)},
        ),
        ("# newdoc a|# text_en = w|# text_type = x|w|# note = late|w", "a", {"text_type": ("x",)}),
        (
            "# newdoc a|# by = A|w|# by = B|w|# newdoc b|# by = A|w|# by = A|w",
            "ab",
            {"by": (None, "A")},
        ),
        (
            "# newdoc a|# g = x|# newdoc b|# newdoc title = T|w",
            "ab",
            {"g": ("x", None), "title": (None, "T")},
        ),
    ],
)
def test_comments_go_to_their_own_document(text, names, expected):
    corpus = read_conllu(treebank(text))
    assert corpus.documents == tuple(names)
    assert {key: x for key, x in corpus.metadata.items() if key != "file"} == expected


def test_a_comment_of_each_sentence_can_make_the_documents():
    text = "# by = A|a|# by = A|b|# by = B|c|d|# by = A|e"
    corpus = read_conllu(treebank(text), document="by")
    assert corpus.metadata["by"] == ("A", "B", "A") and shown(corpus.select(by="B")) == "c|d"
    with pytest.raises(ValueError, match="no file has a comment"):
        read_conllu(treebank(text), document="speaker")


def test_a_token_of_spaces_is_no_word():
    rows = [
        (" ", 2, "dep"),
        ("strong", 4, "amod"),
        (" ", 2, "dep"),
        ("tea", 0, "root"),
        ("x", 3, "dep"),
    ]
    text = "".join(f"{i}\t{x}\t_\t_\t_\t_\t{h}\t{r}\t_\t_\n" for i, (x, h, r) in enumerate(rows, 1))
    corpus = read_conllu(stream(text + "\n" + text))
    assert shown(corpus) == "strong tea x|strong tea x"
    (row,) = collocations(corpus, relation="amod")
    assert (set(row.words), row.count) == ({"strong", "tea"}, 2)
    assert [line.node for line in concordance(corpus, "tea")] == ["tea", "tea"]


@pytest.mark.parametrize(
    ("read", "line"),
    [
        (read_conllu, b"1\tt\xe9" + b"\t_" * 8),
        (read_vertical, b"t\xe9\tX\tx"),
        (read_frequencies, b"t\xe9 5"),
    ],
)
def test_bad_bytes_can_be_passed_over(read, line):
    with pytest.raises(ValueError, match="line 1"):
        read(io.BytesIO(line + b"\n"))
    assert list(read(io.BytesIO(line + b"\n"), errors="ignore")) in ([["t"]], ["t"])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "N\tWord\tFreq.\t%\tTexts\tLemmas\n1\tTHE\t900\t5.9\t5\t\n2\tTEA\t40\t0.2\t4\ttea[30]\n3\tALE\t7\t\t2\t",
            {},
        ),
        (",0,1\n0,the,900\n1,tea,40\n2,ale,7", {}),
        (",count\nthe,900\ntea,40\nale,7", {}),
        (",0\nthe,900\ntea,40\nale,7", {}),
        ('"word","n"\n"the",9e+02\n"tea",40\n"ale",7', {}),
        ('"word" "n"\n"1" "the" 900\n"2" "tea" 40\n"3" "ale" 7', {}),
        ("    900 the\n     55 \n     40 tea\n      7 ale", {}),
        ("word\tcount\nthe\t900\ntea\t40\nale\t7\n[TOTAL]\t1000", {}),
        ("# a list\n#\n#   from example.org/a%20b\nword\tcount\nthe\t900\ntea\t40\nale\t7", {}),
        ("# word list of 2019\nthe 900\ntea 40\nale 7", {}),
        ("Wort;Anzahl\nthe;900\ntea;40\nale;7", {}),
        ("type,word,freq\nx,the,900\ny,tea,40\nz,ale,7", {}),
        ("1 900 the det\n2 40 tea n\n5 7 ale n", {}),
        ("900 the at0 4\n40 tea nn1 2\n7 ale nn1 1", {}),
        ("the\tAT0\t900\ntea\tNN1\t30\ntea\tVVB\t10\nale\tNN1\t7", {}),
        ("1\tthe\t900\t95.04\n2\ttea\t40\t4.22\n3\tale\t7\t0.74", {}),
        ("the 1990 900\ntea 1990 40\nale 1991 7", {"count": 3}),
        ("der\tthe\t900\ntee\ttea\t40\nbier\tale\t7", {"word": "2"}),
        ("de,en,a,b\nder,the,1,900\ntee,tea,5,40\nbier,ale,2,7", {"word": "EN", "count": "b"}),
    ],
)
def test_more_layouts_of_frequency_lists(text, options):
    assert read_frequencies(stream(text), **options) == {"the": 900, "tea": 40, "ale": 7}
    if options:
        with pytest.raises(ValueError, match=f"{next(iter(options))}="):
            read_frequencies(stream(text))


@pytest.mark.parametrize("word", ["#", "#tea", "corpus", "total", "tokens", "word", "null", "1990"])
@pytest.mark.parametrize("delimiter", " \t,")
def test_the_first_word_of_a_list_is_never_taken_for_a_title(word, delimiter):
    text = f"{word} 900\nthe 40\ntea 7\n".replace(" ", delimiter)
    assert read_frequencies(stream(text)) == {word: 900, "the": 40, "tea": 7}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 the\n2 tea\n3 ale\n4 jam", "ranks"),
        ("word,rank\nthe,1\ntea,5\nale,9", "count="),
        ("word,count\nthe,#N/A\ntea,40\nale,7", "line 2"),
        ("the,#N/A\ntea,40\nale,7", "line 1"),
        ("green tea 900\nold ale 40\nbrown bread 7", "word="),
        ("the 900\nnew york 40\ntea 7\nale 5", "line 2"),
        ("the,1.23E+07\ntea,40\nale,7", "line 1: .* lost digits"),
        ("Words per million\nthe\t61847\nof\t29391", "rates"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_frequencies(stream(text))


def stopped(tmp_path, text, name="stop.txt"):
    (tmp_path / name).write_text(text)
    words = ["a", "the", "is", "word", "x", "1", "smart"]
    found = collocations([[word, "tea"] for word in words], stop_words=tmp_path / name)
    return set(words) - {row.words[0] for row in found}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('["a","the",\n "is"]\n', "stop.json"),
        ("STOP = {'a', 'the', 'is'}", "stop.txt"),
        ("'a', \"the\",'is'", "stop.txt"),
        ("word\na\nthe\nis\n", "stop.csv"),
        ('"x"\n"a"\n"the"\n"is"\n', "stop.csv"),
        ("[\n(\na\nthe\nis\n", "stop.txt"),
    ],
)
def test_layouts_of_stop_lists(tmp_path, text, name):
    assert stopped(tmp_path, text, name) == {"a", "the", "is"}


@pytest.mark.parametrize(
    "text",
    [
        '"","x"\n"1","a"\n"2","the"\n"3","is"\n',
        ",0\n0,a\n1,the\n",
        "word,source\na,smart\nthe,other\n",
        "a\tsmart\nthe\tsmart\nis\tsmart\n",
        "the 900\na 40\n",
        '{"en": ["a", "the"], "de": ["der"]}',
    ],
)
def test_a_table_is_not_read_as_a_stop_list(tmp_path, text):
    with pytest.raises(ValueError, match="stop_words="):
        stopped(tmp_path, text)


def test_conllu_plus_with_no_ids():
    text = "# global.columns = FORM UPOS\n3\tNUM\n#\tSYM\n\n# text = tea\ntea\tNOUN\n"
    assert shown(read_conllu(stream(text))) == "3 #|tea"


def test_our_own_word_list_is_read_back_whole(tmp_path):
    words = ["@ann", "'@ann", "-", "=x", "'tis", "tea", "tea"]
    word_list([words]).to_csv(tmp_path / "a.csv")
    assert read_frequencies(tmp_path / "a.csv") == Counter(words)


def test_dots_between_thousands_are_named_as_a_cause():
    with pytest.raises(ValueError, match="dots between its thousands"):
        read_frequencies(io.StringIO("der;1.234\ndie;987\n"))
