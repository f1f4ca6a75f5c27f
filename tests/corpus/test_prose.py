"""Only the text itself is read from books, web pages and subtitles."""

import io

import pytest

from exactness.corpus import Corpus, read_texts, tokenize

HEADER = "The Project Gutenberg EBook of The Mill\n\nThis is free for all.\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n"
LICENCE = "\nTerms of use follow.\n"


def read(text, **options):
    return list(read_texts(io.BytesIO(text.encode()), **options))


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (START, END),
        (START.replace(" ", "\xa0", 2), END),
        (START.replace("THE P", "THIS P"), "End of Project Gutenberg's The Mill\n\n" + END),
        (START.replace("*** ", "***"), END.replace("*** ", "***")),
        (START.replace("THE MILL", "THE\nMILL") + "\nProduced by A and\nB\n", END),
        (START.replace(" ***", ""), "End of the Project Gutenberg EBook of The Mill\n"),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n",
            "End of Project Gutenberg Etext of The Mill\n",
        ),
        ("*END THE SMALL PRINT! Ver.02/11/02*END*\n\nMore terms.\n\n" + START, END),
        ("*SMALL PRINT! Ver.04.29.93 FOR COPYRIGHT PROTECTED ETEXTS*END*\n", END),
    ],
)
@pytest.mark.parametrize("times", [1, 3635])
def test_a_gutenberg_book_is_read_between_its_markers(start, end, times):
    book = f"{HEADER}{start}\n" + "The wheel turned.\n" * times + f"\n{end}{LICENCE}"
    assert read(book * 2) == [["the", "wheel", "turned"]] * times * 2


def test_a_marker_is_found_wherever_a_block_ends():
    for spaces in range(0, 70, 9):
        assert read(f"{START}Tea{' ' * (65_420 + spaces)}\n{END}{LICENCE}") == [["tea"]]


def test_text_about_gutenberg_is_kept_and_so_is_all_of_a_book_if_asked():
    essay = "This was the\nend of Project Gutenberg's first year. It went on."
    assert read(essay) == tokenize(essay)
    assert read(HEADER + START + END, input="text") == tokenize(HEADER + START + END)


def test_a_book_as_it_was_found(shared):
    corpus = Corpus(read_texts(shared / "corpora/as-found/alice-gutenberg.txt"))
    words = [word for sentence in corpus for word in sentence]
    assert "gutenberg" not in words and words[0] == "alice's" and words[-2:] == ["the", "end"]


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}We left\nin\n\n2\n00:00:02,100 --> 00:00:03,000\n"
        '<font color="red">1990</font>\n\n3\n00:01:00,000 --> 00:01:01,000 X1:40\n<i>42</i>\n',
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue {color: red}\n\nfirst cue\n00:01.000 --> 00:02.000 "
        "align:start\n<v Ann Lee>We left in 1990\n\nNOTE a remark\n\n01:00.000 --> 01:01.000\n42\n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nWe<00:01.500><c> left</c>\n\n00:02.000 --> "
        "00:03.000\nWe left\nin<00:02.500><c> 1990.</c>\n\n00:03.000 --> 00:04.000\nin 1990.\n42\n",
        "0:00:01.000,0:00:02.000\nWe left in 1990\n\n0:01:00.000,0:01:01.000\n42\n",
    ],
)
def test_subtitles_give_their_text(text):
    assert read(text) == read(text.replace("\n", "\r\n")) == [["we", "left", "in", "1990"], ["42"]]


def test_a_web_page_gives_what_a_browser_shows():
    page = (
        "<!DOCTYPE html><head><title>Shop</title><style>p {margin: 0}</style><body><nav>Home</nav>"
        "<script>if (a < b) go('<p>')</script><!-- a <b>note</b> --><![odd]><h1>Menu</h1>"
        "<p>Str<b>ong</b>\n\ntea &amp; caf&eacute;<br>noir<ul><li>Ale<li>Jam</ul>"
    )
    assert read(page) == [["menu"], ["strong", "tea", "café", "noir"], ["ale"], ["jam"]]
    assert read(f"<html><p>Free</p><div>{START}</div><p>Tea<div>{END}</div>Terms") == [["tea"]]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("<p>A &lt;script&gt;</p><p>b</p><p>&lt;/script&gt; c</p>", "a script b script c"),
        ("<p>A &lt;!--</p><p>b</p><p>--&gt; c</p>", "a b c"),
        ("<p>List&lt;Label&gt; &lt;p&gt; &amp;amp;</p>", "list label p amp"),
        ("<div><nav>menu</div><p>Real text</p>", "real text"),
        ("<nav><nav>one</nav><div>two</div>three</nav>Real text", "real text"),
        ("<div><nav>menu<main>Real text</main></div>", "real text"),
        ("<body><nav>menu<p>Real text</p></body>", "menu real text"),
        ("<div><select><option>one</div>Real text", "real text"),
        ('the city<sup><a href="#f">2</a></sup> grew 1<sup>st</sup>', "the city 2 grew 1st"),
        ('<sup>12</sup>In town<sup><a href="#f">b</a></sup>', "12 in town b"),
    ],
)
@pytest.mark.parametrize("markup", ["drop", "keep"])
def test_a_page_gives_the_words_that_it_shows(page, words, markup):
    sentences = read_texts(io.StringIO(page), input="html", markup=markup)
    assert [word for sentence in sentences for word in sentence] == words.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A &lt;script&gt; b &lt;/script&gt; c", "a script b script c"),
        ("&lt;!-- a --&gt; b", "a b"),
        ("List&lt;Label&gt; or Vec<Option>", "list label or vec option"),
        ('city<sup><a href="#f">2</a></sup> grew 1<sup>st</sup>', "city 2 grew 1st"),
        ("I don\xb4t see Fig. 3 of Jan. 5", "i don't see fig 3 of jan 5"),
    ],
)
def test_a_string_loses_no_word_and_stays_one_sentence(text, words):
    assert tokenize(text) == list(Corpus.from_texts([text])) == [words.split()]


def test_a_paragraph_with_figures_below_it_is_prose():
    text = "It would be a yellow creature with a long tail. " * 4 + "\nHP: 20" * 6
    assert len(list(read_texts(io.StringIO(text)))) == 5
