import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactness.corpus import (
    concordance,
    read_conllu,
    read_frequencies,
    read_vertical,
)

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
