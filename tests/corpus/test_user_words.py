import io
from unicodedata import normalize

import pytest

from exactness.corpus import Corpus, collocations, keywords, read_conllu, read_texts, tokenize
from exactness.corpus.store.vocabulary import Vocabulary
from exactness.corpus.text.tokenizer import Tokenizer
from exactness.corpus.text.user_words import spelt

TEXT = "We\u2019ll sell fresh fish Monday Caf\u00e9"
ROWS = "".join(f"{i}\t{x}" + "\t_" * 8 + "\n" for i, x in enumerate(TEXT.split(), 1))


@pytest.mark.parametrize(
    "corpus",
    [
        lambda: Corpus.from_texts([TEXT]),
        lambda: Corpus.from_texts([TEXT], lowercase=False),
        lambda: Corpus.from_texts([TEXT], tokenizer=str.split),
        lambda: read_texts(io.StringIO(TEXT)),
        lambda: read_conllu(io.StringIO(ROWS)),
        lambda: tokenize(TEXT),
        lambda: [TEXT.split()],
        lambda: [normalize("NFD", TEXT).lower().split()],
    ],
)
@pytest.mark.parametrize("stop_words", [["We\u2019ll", "Caf\u00e9"], ["We'll", "Cafe\u0301"]])
def test_stop_words_are_spelt_as_the_text_is(corpus, stop_words):
    found = collocations(corpus(), stop_words=[*stop_words, "Monday"])
    assert sorted(row.words for row in found) == [("fresh", "fish"), ("sell", "fresh")]


def test_stop_words_against_counts():
    found = keywords({"monday": 9, "tea": 9}, {"monday": 1, "ale": 9}, stop_words=["Monday"])
    assert "monday" not in {row.words[0] for row in found}


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        ("New York", {}, ("new", "york")),
        ("New York", {"lowercase": False}, ("New", "York")),
        ("Well-Known", {"hyphens": "keep"}, ("well-known",)),
        ("AT&T", {}, ("at", "t")),
        ("U.S.", {}, ("u.s.",)),
        ("L\u2019\u00c9cole", {"language": "fr"}, ("l'", "\u00e9cole")),
        ("ILIK", {"language": "tr"}, ("\u0131l\u0131k",)),
        ("A/B", {"tokenizer": str.split}, ("a/b",)),
        ("\u00a35", {}, ("\u00a35",)),
        ("The * of", {}, ("the", "*", "of")),
        ("", {}, ("",)),
        (7, {}, (7,)),
    ],
)
def test_a_word_is_read_with_the_options_of_the_text(word, options, expected):
    assert spelt(word, Vocabulary([], Tokenizer(**options).options)) == expected


@pytest.mark.parametrize(
    ("word", "tokens", "expected"),
    [
        ("New York", ["new york", "UNK"], ("new york",)),
        ("New York", ["new", "york", 7], ("new", "york")),
        ("noun", ["NOUN", "."], ("NOUN",)),
        ("Fog*", ["foggy"], ("fog*",)),
        ("Monday", [("monday", "NN")], ("monday",)),
        ("May", ["may", "June"], ("May",)),
    ],
)
def test_tokens_with_no_options_show_their_spelling(word, tokens, expected):
    assert spelt(word, Vocabulary(tokens)) == expected
