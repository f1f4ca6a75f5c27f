import io

import pytest

from exactness.corpus import concordance, read_xml

PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>The Mill</title><author><name>A. Lee</name><idno>7</idno></author></titleStmt></fileDesc>
<p>Kept out</p></teiHeader><text><body><div type="act" n="2"><head>Dawn</head>
<sp who="#ann" xml:id="s1"><speaker>ANN.</speaker><l>The wheel</l>

<l>turns <stage>aside</stage> on</l></sp>
<sp who="#bob"><p>So</p></sp></div></body></text></TEI>"""


def read(xml, *arguments, **options):
    return read_xml(io.BytesIO(xml.encode()), *arguments, **options)


def test_speeches_with_their_metadata():
    corpus = read(PLAY, "sp")
    assert list(corpus) == [["the", "wheel", "turns", "on"], ["so"]]
    expected = {
        "who": ("#ann", "#bob"),
        "speaker": ("ANN", None),
        "act": (2, 2),
        "id": ("s1", None),
    }
    expected |= {"title": ("The Mill",) * 2, "author": ("A. Lee",) * 2}
    assert {field: corpus.metadata[field] for field in expected} == expected
    assert list(read(PLAY)) == [["dawn"], ["the", "wheel", "turns"], ["aside"], ["on"], ["so"]]
    assert list(read(PLAY, "p")) == [["so"]]
    assert list(read(PLAY, "sp", skip=["l"])) == [["ann"], ["so"]]
    assert read(f"<teiCorpus>{PLAY * 2}</teiCorpus>").metadata["title"] == ("The Mill",) * 2


@pytest.mark.parametrize(
    "body",
    [
        "<p><date>Old</date> <hi>m</hi>ill<note>Sic.</note> wheel</p>",
        '<p>Old mi-\n <pb break="no"/><fw>12</fw><lb break="no"/>ll<pb/>\n<lb/>wheel</p>',
        "<p>Old <choice>\n<sic>mil</sic>\n<corr>mill</corr></choice> <del>x</del>wheel</p>",
        "<p><app><lem>Old</lem><rdg>Odd</rdg></app> <![CDATA[mill]]>&nbsp;wheel</p>",
        "<s><w>Old</w><w>mill</w>\n\n<w>wheel</w><pc>.</pc></s>",
    ],
)
def test_markup_inside_a_sentence(body):
    assert list(read(f"<TEI><text>{body}</text></TEI>")) == [["old", "mill", "wheel"]]


def test_records_in_other_xml():
    records = (
        "<all><r><stars>5</stars><note>Good <q>old</q> tea</note></r><r><stars>1</stars></r></all>"
    )
    assert list(read(records)) == [["5"], ["good", "old", "tea"], ["1"]]
    corpus = read(records, "r", text="note")
    assert (list(corpus), corpus.metadata["stars"]) == ([["good", "old", "tea"]], (5, 1))


@pytest.mark.parametrize("encoding", ["iso-8859-1", "windows-1252", "utf-16"])
def test_the_declared_encoding_is_heeded(encoding):
    data = f'<?xml version="1.0" encoding="{encoding}"?><p>café</p>'.encode(encoding)
    for given in None, encoding:
        assert list(read_xml(io.BytesIO(data), encoding=given)) == [["café"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a>\n<p></a>", "line 2: this is not well-formed"),
        ("<a><b/></a>", "no <p> to read; it has a, b"),
        ("<p>&mine;</p>", "&mine; is not defined"),
        ('<!DOCTYPE p [<!ENTITY one SYSTEM "one.xml">]><p>&one;</p>', "no other file is opened"),
        ('<?xml version="1.0" encoding="shift_jis"?><p/>', "encoding="),
        ("<p>" * 999, "limit of 250"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, "p")


def test_a_play_as_it_was_found(shared):
    corpus = read_xml(shared / "corpora/as-found/romeo-and-juliet.tei.xml.gz", "sp")
    assert len(corpus.documents) == 841 and set(corpus.metadata["act"]) == {None, 1, 2, 3, 4, 5}
    assert next(iter(corpus.select(who="#Juliet_Rom"))) == ["how", "now", "who", "calls"]


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        ("a &lt;script&gt; b &lt;/script&gt; &lt;label&gt;", "a script b script label"),
        ("a <app> <rdg>red</rdg> <rdg>blue</rdg> </app> door", "a red door"),
        ("a <app><rdgGrp><rdg>blue</rdg><lem>red</lem></rdgGrp></app> door", "a red door"),
        ('city<hi rend="sup">2</hi> 1<hi rend="sup">st</hi>', "city 2 1st"),
    ],
)
def test_no_word_is_lost_or_run_into_another(inside, words):
    assert list(read_xml(io.StringIO(f"<TEI><p>{inside}</p></TEI>"))) == [words.split()]


def test_escaped_markup_is_quoted_as_it_reads_unless_it_is_html():
    (line,) = concordance(read_xml(io.StringIO("<a>Q&amp;A &lt;b&gt; tea</a>")), "tea")
    assert line.left.strip() == "Q&A <b>"
    assert list(read_xml(io.StringIO("<rss><item>&lt;b&gt;tea</item></rss>"))) == [["tea"]]
    post = "<post><![CDATA[<p>Tea<br>ale</p>]]></post>"
    assert list(read_xml(io.StringIO(post))) == [["tea", "ale"]]
