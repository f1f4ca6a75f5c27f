import io
import json
import sys
import textwrap
from contextlib import contextmanager
from itertools import chain, repeat
from types import SimpleNamespace
from unicodedata import normalize
from unittest.mock import patch

import pytest
from hypothesis import given, strategies as st

from exactness.corpus import Corpus, concordance, phrases, read_texts, tokenize
from exactness.corpus.store import builder
from exactness.corpus.text import encoder, passages
from exactness.corpus.text.tokenizer import ReadyTokens, Tokenizer

from ..support import DATA

TEXT = (
    "The café's well-known crème brûlée isn't cheap, Mr. Müller said. It costs 1,000.50 in the "
    "U.S. today! 'Really?' Ёлка и йод. ΟΔΌΣ ≠ 한국어.\n\nA heading\n\nAnd the dogs' last line"
)
awkward = st.text("aAé\u0301Σ1.,'\u2019_!-\u3002 \n\r\t\xa0\xad\ufeff\u200d\u200b", max_size=30)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One two. Three! Four?! Five", "one two|three|four|five"),
        ("one\ntwo\n \t\nthree", "one two|three"),
        ("one\u2029two\u2028three", "one|two three"),
        ("'Tis the dogs' o'clock, rock'n'roll ''", "tis the dogs o'clock rock'n'roll"),
        ("well-known—and/or _so_ new_york", "well known and or so new_york"),
        ("3.14 or 1,000, in 1999. Then 1,a", "3.14 or 1,000 in 1999|then 1 a"),
        ("The U.S.A. and e.g. Dr. No. So am I. End", "the u.s.a. and e.g. dr no|so am i|end"),
        ("example.com waits... and… ends", "example.com waits|and|ends"),
        ('He said "stop." (Then left.) Ok', "he said stop|then left|ok"),
        ("ईद आयी है। कितना मनोहर", "ईद आयी है|कितना मनोहर"),
        ("می\u200cخواهم؟ بله", "می\u200cخواهم|بله"),
        ("one。two，six", "one|two six"),
        ("gov\xadern\u200bment ❤\ufe0f \u0301 👩\u200d💻 ok", "govern ment ❤\ufe0f 👩\u200d💻 ok"),
        ("Straße STRASSE", "straße strasse"),
        (" .\n\n?", ""),
    ],
)
def test_words_and_sentences(text, expected):
    assert "|".join(map(" ".join, tokenize(text))) == expected


@contextmanager
def small_blocks(size):
    with (
        patch.object(encoder, "BYTES_AT_A_TIME", size),
        patch.object(passages, "CHARACTERS_AT_A_TIME", size),
    ):
        yield


def trickle(text, size):
    stream = io.StringIO(text, newline="")
    return SimpleNamespace(read=lambda _: stream.read(size))


def shown(sentences):
    return "|".join(map(" ".join, sentences))


def test_case_can_be_kept():
    assert tokenize("MR. Oil.", lowercase=False) == [["MR", "Oil"]]


def wrapped(text):
    return "\n\n".join(textwrap.fill(paragraph, 12) for paragraph in text.split("\n\n"))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT,
        wrapped(TEXT),
        wrapped(TEXT).replace("\n", "\r\n"),
        wrapped(TEXT).replace("\n", " \r"),
        normalize("NFD", TEXT),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace(" ", "\u202f"),
        TEXT.replace("'", "\u2019"),
    ],
)
def test_the_way_a_text_was_saved_changes_nothing(saved):
    assert tokenize(saved) == tokenize(TEXT)


@given(awkward | st.text(st.characters(max_codepoint=0xDFF), max_size=20))
def test_any_text_composed_or_not(text):
    assert tokenize(normalize("NFD", text)) == tokenize(text)


@given(awkward | st.just(TEXT), st.integers(1, 9))
def test_blocks_may_be_cut_anywhere(text, size):
    with small_blocks(size):
        assert list(read_texts(trickle(text, size), input="text")) == tokenize(text)


def test_hindi_words_stay_whole(shared):
    text = (shared / "corpora/other-languages/premchand-eidgah.txt").read_text("utf-8")
    assert sum(map(len, tokenize(text))) == 5041


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="one string"):
        tokenize(b"text")


@pytest.mark.parametrize("case", json.loads((DATA / "text-cases.json").read_text("utf-8")))
def test_reference_cases(case):
    found = tokenize(case["text"], **case["options"])
    facts = {"tokens": found, "word_count": sum(map(len, found)), "sentence_count": len(found)}
    (kind,) = facts.keys() & case.keys()
    assert facts[kind] == case[kind]
    assert list(Corpus.from_texts([case["text"]], **case["options"])) == found


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("(www.a.org/b_(c)), a.b+c@d-e.org.", {}, "www.a.org/b_(c) a.b+c@d-e.org"),
        ("Go to http://a.org/b-c. C# #1 a@b", {}, "go to http://a.org/b-c|c# 1 a b"),
        ("A Ph.D. ended.Then file.c. Next", {}, "a ph.d. ended then file.c|next"),
        ("Dell'arte c'è un po' di", {"language": "it"}, "dell' arte c' è un po di"),
        ("В 1812 г. А. С. Пушкин жил. Он", {"language": "ru"}, "в 1812 г а с пушкин жил|он"),
        ("\x1b[32mGreen\x1b[0m tea", {}, "green tea"),
        ("Im Jahr 1990. Dann ca. 3", {"language": "de"}, "im jahr 1990|dann ca 3"),
        ("non\u2011stop -- a-", {"hyphens": "keep"}, "non-stop a"),
        ("Mr. A-b, c. D! e", {"tokenizer": str.split}, "mr. a-b, c.|d!|e"),
        ("a , b\nc", {"tokenizer": str.split, "breaks": "punctuation"}, "a|b c"),
    ],
)
def test_options_and_hard_cases(text, options, expected):
    for found in tokenize(text, **options), Corpus.from_texts([text], **options):
        assert "|".join(map(" ".join, found)) == expected


OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "lowercase": st.booleans(),
        "language": st.sampled_from(["fr", "de", "tr"]),
        "hyphens": st.just("keep"),
        "symbols": st.just(True),
        "breaks": st.sampled_from(["line", "punctuation"]),
    },
)
PIECES = [*"lIİ1.,;'@#-! \n\x85\0", "Mr", "\n \n", "://", "www.", "\u0301", "ג", '"', "long" * 5]
PIECES += [*"+*£👍\ufe0f\u200d\u20e3\xad<>&", "<br>", "<i>", "&amp;", "-\n", "ll"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | awkward, max_size=12), OPTIONS)
def test_tokenizing_by_distinct_chunks_changes_nothing(texts, options):
    expected = [sentence for text in texts for sentence in tokenize(text, **options)]
    assert list(Corpus.from_texts(texts, **options)) == expected


def test_a_long_run_of_marks_is_normalized_as_a_short_one_would_be():
    text = "a" + "\u0301\u0323\u0f73" * 300
    assert tokenize(text) == [[normalize("NFC", text)]]


def test_scripts_without_spaces_are_segmented():
    pytest.importorskip("icu4py")
    assert tokenize("你好。世界，再见") == [["你好"], ["世界", "再见"]]
    assert tokenize("我们喜欢中国。ภาษาไทย OK") == [["我们", "喜欢", "中国"], ["ภาษา", "ไทย", "ok"]]


def test_without_icu_they_are_refused_unless_they_are_few(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py", None)
    for read in tokenize, lambda text: Corpus.from_texts([text]):
        with pytest.raises(ImportError, match=r"\.\[icu\]"):
            read("我们喜欢中国。")
        assert list(read("They call it 中国 there")) == [["they", "call", "it", "中国", "there"]]
    with pytest.raises(ImportError):
        Corpus.from_texts(["tea " * 9000, "我们喜欢中国。" * 200])
    assert tokenize("我们 喜欢", tokenizer=str.split) == [["我们", "喜欢"]]


@pytest.mark.parametrize(
    "options", [{"language": "xx"}, {"hyphens": True}, {"break": "line"}, {"markup": 1}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match="choose from"):
        tokenize("a", **options)


def check(text, expected, **options):
    with small_blocks(3):
        streamed = list(read_texts(trickle(text, 2), input="text", **options))
    among_others = Corpus.from_texts([text] + [""] * 20, **options)
    for found in tokenize(text, **options), streamed, among_others:
        assert shown(found) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Slow.<br /><br />Fish &amp; chips can&#39;t <i>fail</i>", "slow|fish chips can't fail"),
        ("one<br>two<BR/>\nthree<br><br>four", "one two three|four"),
        ("<ul><li>tea</li><li>ale</li></ul><p>Jam", "tea|ale|jam"),
        ("<b>T</b>he<img src=a.png alt>end", "the end"),
        ("<a href=\"x.org/?a>b\"\n class='big one'>Ann</a>'s", "ann's"),
        ('<a href=\\"x.org\\">link</a> <a href=http://x.org/>too</a>', "link too"),
        ("<!DOCTYPE html><!-- a <b> note -->tea<script>if (a<b) go()</script>", "tea"),
        ('<style type="text/css">p {margin: 0}</style>tea<o:p></o:p><my-tag a="b"/>', "tea"),
        ("caf&eacute;&nbsp;it&#x2019;s it&#146;s &amp;quot;ok&amp;quot;", "café it's it's ok"),
        ("one&lt;br /&gt;two &#128077;", "one two 👍"),
        ("if a < b and c > d", "if a b and c d"),
        ("if a<b and c>d or x<y, i<3", "if a b and c d or x y i 3"),
        (
            "List<String> <sigh> <ann@a.org> <http://a.org>",
            "list string sigh ann@a.org http://a.org",
        ),
        (
            "AT&T; R&D &unknown; http://a.org/?a=1&copy=2",
            "at t r d unknown http://a.org/?a=1&copy=2",
        ),
    ],
)
def test_markup_is_not_words(text, expected):
    check(text, expected)


def test_markup_with_other_options():
    check("a<br>b &amp; c", "a br b amp c", markup="keep")
    check("a<br>b &amp; c", "a b & c", tokenizer=str.split)
    assert shown(read_texts(io.StringIO("<s> a &amp; </s>"), input="tokens")) == "<s> a &amp; </s>"


@pytest.mark.parametrize(
    "start", ["<!--", "<script>", '<a b=" c="', "<a ", "&amp;", "a-\n", "<a b=c"]
)
def test_markup_that_never_ends_takes_linear_time(start):
    assert tokenize(start * 20_000 + " . end")[-1] == ["end"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("The govern\xad\nment", {}, "the government"),
        ("govern\xad \r\n\n\f  ment", {"breaks": "line"}, "government"),
        ("Govern-\nment. Our government's", {}, "government|our government's"),
        ("GOVERNMENT, govern\u2010 \r\n ment", {}, "government government"),
        ("of-\nfice o\ufb03ce caf-\ne\u0301 café", {}, "office office café café"),
        ("govern-\nment governments", {}, "govern ment governments"),
        ("a well-\nknown pre-\nand post-war", {"hyphens": "keep"}, "a well-known pre and post-war"),
        ("tea-\nale", {"breaks": "line"}, "tea|ale"),
        ("a-\n\nRound around. to-\n\n\fday today", {}, "a|round around|today today"),
        ("12-\n34 1234 in -\nto into", {}, "12 34 1234 in to into"),
        ("to-\nday today", {"tokenizer": str.split}, "today today"),
    ],
)
def test_words_broken_at_the_end_of_a_line(text, options, expected):
    check(text, expected, **options)


@pytest.mark.parametrize(("far", "is_joined"), [("“Government”", True), ("misgovernment", False)])
def test_the_whole_word_may_be_anywhere_in_its_own_document(far, is_joined):
    text = "govern-\nment " + "tea " * 20_000 + far
    assert (next(iter(read_texts(trickle(text, 999))))[0] == "government") == is_joined
    assert shown(Corpus.from_texts(["govern-\nment", far.lower()])).startswith("govern ment|")


@pytest.mark.parametrize("options", [{}, {"tokenizer": str.split}])
@pytest.mark.parametrize("size", [7, 500, 10**5])
def test_a_long_document_is_cut_where_nothing_is_lost(monkeypatch, options, size):
    text = (
        'Some <a href="a b c d e f">linked</a> govern\xad\nment, and<br> <br>more. So\n\non ' * 60
    )
    expected = tokenize(text, **options) * 2
    monkeypatch.setattr(passages, "LONGEST_PART", 301)
    corpus = Corpus(read_texts([trickle(text, size), trickle(text, size)], input="text", **options))
    assert list(corpus) == expected and len(corpus.documents) == 2
    assert list(Corpus.from_texts(["", text, "", text], **options)) == expected


@pytest.mark.parametrize("size", range(1, 12))
def test_the_gap_between_two_blocks_is_kept(size):
    text = "aa bb\n\ncc dd . ee ff (gg hh , ii jj ... kk"
    with small_blocks(size):
        corpus = Corpus.from_texts([text, text])
    assert shown(corpus) == "|".join(["aa bb|cc dd|ee ff gg hh ii jj|kk"] * 2)
    expected = {"aa bb", "cc dd", "ee ff", "gg hh", "ii jj"}
    assert {row.phrase for row in phrases(corpus)} == expected


FAMILY, RAINBOW = "👨\u200d👩\u200d👧", "🏳\ufe0f\u200d🌈"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    "emoji",
    [
        "👍",
        "👍🏽",
        "✌🏿",
        "❤\ufe0f",
        "🇫🇷",
        "\u24c2\ufe0f",
        "1\ufe0f\u20e3",
        "‼\ufe0f",
        FAMILY,
        RAINBOW,
        WALES,
    ],
)
def test_an_emoji_is_one_word(emoji):
    check(f"Yes{emoji}{emoji}no' {emoji}. 2", f"yes {emoji} {emoji} no {emoji}|2")
    assert concordance(Corpus.from_texts([f"a{emoji}b"]), emoji)[0][1:4] == ("a", emoji, "b")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("❤ 🏳\u200d🌈 👍\ufe0f 1\u20e3", {}, f"❤\ufe0f {RAINBOW} 👍 1\ufe0f\u20e3"),
        ("Acme™ © 1990 a\ufe0fb", {}, "acme 1990 ab"),
        ("C++, C# and C/C++. F#'s g++ a+b a++b", {}, "c++ c# and c c++|f#'s g++ a b a b"),
        ("C++-based (C#).", {"hyphens": "keep"}, "c++-based c#"),
        ("**Cost:** £5, 10%!", {}, "cost 5 10"),
        ("**Cost:** £5, 10%! ## A", {"symbols": True}, "** cost ** £ 5 10 %|## a"),
        ("C++ #tea a@b.org “a”—b👍=", {"symbols": True}, "c++ #tea a@b.org a b 👍 ="),
    ],
)
def test_symbols(text, options, expected):
    check(text, expected, **options)


def test_symbols_that_are_kept_can_stand_in_a_phrase():
    corpus = Corpus.from_texts(["5% off", "5% off"], symbols=True)
    assert [row.phrase for row in phrases(corpus)] == ["5 % off"]


@given(OPTIONS)
def test_a_tokenizer_is_made_again_from_its_options(options):
    text = TEXT + " £5<br>govern\xad\nment"
    for made in Tokenizer(**options), ReadyTokens(Tokenizer(**options)):
        again = Tokenizer(**json.loads(json.dumps(made.options)))
        assert again.sentences(text) == made.sentences(text)


@pytest.mark.parametrize("options", [{}, {"tokenizer": str.split}, {"input": "tokens"}])
def test_an_endless_sentence_or_word_is_refused(monkeypatch, options):
    monkeypatch.setattr(builder, "LONGEST_SENTENCE", 1000)
    monkeypatch.setattr(passages, "LONGEST_PART", 500)
    options = {"input": "text", **options}
    assert Corpus(read_texts(io.StringIO("tea " * 1000 + "\n\nale"), **options)).size == 1001
    for piece, message in ("tea ", "more than 1,000 words"), ("tea", "500 characters"):
        blocks = chain(repeat(piece * 50, 1000), [None])
        with pytest.raises(ValueError, match=message):
            list(read_texts(SimpleNamespace(read=lambda _, x=blocks: next(x) + ""), **options))


def test_an_opening_that_is_read_ahead_still_shows_that_a_word_is_whole():
    text = "Government\r\n" + "tea " * 20_000 + "govern-\nment"
    (words,) = Corpus.from_texts([text])
    assert words == ["government", *["tea"] * 20_000, "government"]


@pytest.mark.parametrize("space", "\xa0\u2000\u200a\u202f\u3000")
def test_every_kind_of_space_parts_the_words_of_a_long_text(space):
    text = "thé " * 9000 + f"a{space}b"
    assert tokenize(text, tokenizer=lambda x: x.split(" "))[0][-2:] == ["a", "b"]
