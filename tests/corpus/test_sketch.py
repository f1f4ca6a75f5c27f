import io
import math

import pytest

from exactness.corpus import collocates, collocations, concordance, read_conllu, word_sketch
from exactness.corpus.finding.features import NearNode
from exactness.corpus.finding.neighbours import collocate_places
from exactness.corpus.reading.objects import contents_of


def parsed(*sentences):
    """Each word is form/tag/head/relation."""
    rows = (
        [
            f"{i}|{form}|{form}|{tag}|_|_|{head}|{relation}|_|_"
            for i, (form, tag, head, relation) in words
        ]
        for words in (enumerate((x.split("/") for x in text.split()), 1) for text in sentences)
    )
    return read_conllu(io.StringIO("".join("\n".join(x) + "\n\n" for x in rows).replace("|", "\t")))


BANK = parsed(
    *["take/VERB/0/root it/PRON/1/obj into/ADP/4/case account/NOUN/1/obl ./PUNCT/1/punct"] * 2,
    *["take/VERB/0/root care/NOUN/1/obj"] * 3,
    *["see/VERB/0/root it/PRON/1/obj"] * 9,
    *["a/DET/3/det hot/ADJ/3/amod take/NOUN/0/root"] * 2,
    "care/NOUN/3/nsubj:pass is/AUX/3/aux:pass take/VERB/0/root",
    "care/NOUN/2/nsubj take/VERB/0/root time/NOUN/2/obj",
    "take/VERB/0/root because/ADP/4/case of/ADP/2/fixed rain/NOUN/1/obl today/NOUN/1/obl:tmod",
)
VERB = '[lemma="take" & tag="VERB"]'


def triples(ranking):
    return {(row.relation, row.words[1], row.count) for row in ranking}


def test_a_sketch_has_recurring_attracted_pairs_with_subtypes_and_prepositions():
    expected = {("obj", "care", 3), ("nsubj", "care", 2), ("obl:into", "account", 2)}
    assert triples(word_sketch(BANK, VERB)) == expected
    assert triples(word_sketch(BANK, "take")) == expected | {("amod", "hot", 2)}
    assert ("obj", "it", 2) in triples(word_sketch(BANK, VERB, alternative="less"))
    assert ("obl:into_of", "take", 2) in triples(word_sketch(BANK, "account"))
    rare = triples(word_sketch(BANK, VERB, min_count=1))
    assert {("obl:because of", "rain", 1), ("obl", "today", 1)} <= rare


def test_log_dice_counts_the_collocate_over_all_relations():
    # "take" has 6 objects, and "care" is 3 times an object and twice a subject.
    expected = pytest.approx(14 + math.log2(2 * 3 / (6 + 5)))
    assert word_sketch(BANK, VERB)[0].log_dice == expected
    assert collocates(BANK, VERB, relation="obj", measure="log_dice")[0].score == expected


def test_a_relation_includes_its_subtypes():
    assert [x.count for x in collocations(BANK, relation="nsubj")] == [2]
    assert [x.count for x in collocations(BANK, relation="nsubj:pass")] == [1]
    assert [x.words for x in collocations(BANK, relation="obl:into")] == [("take", "account")]
    assert {x.words[1] for x in collocates(BANK, VERB, relation="obl")} == {
        "account",
        "rain",
        "today",
    }


def test_a_preposition_may_head_its_noun():
    bank = parsed("take/VERB/0/ROOT into/ADP/1/prep account/NOUN/2/pobj")
    assert ("prep:into", "account", 1) in triples(word_sketch(bank, "take", min_count=1))


def test_a_phrase_has_the_relations_that_lead_out_of_it():
    assert triples(word_sketch(BANK, "take it")) == {("obl:into", "account", 2)}


def test_rows_lead_to_their_lines():
    for ranking in word_sketch(BANK, VERB, min_count=1), collocates(BANK, VERB, relation="obl"):
        assert [len(concordance(BANK, row)) for row in ranking] == [row.count for row in ranking]


def test_the_places_of_related_collocates():
    contents = contents_of(BANK)
    left, right, _ = collocate_places(contents, VERB, relation=["nsubj", "obl:into"])
    words = [contents.vocabulary.words_of(contents.ids[x]) for x in (left, right)]
    assert words == [["care"] * 2, ["account"] * 2]
    feature = NearNode("word", (VERB, "see"), None, None, "obj")
    assert len(feature.occurrences(contents, ("it",), {}).starts) == 11


@pytest.mark.parametrize("window", [{"left": 4}, {"right": 0}])
def test_a_relation_takes_no_window(window):
    with pytest.raises(ValueError, match="not both"):
        collocates(BANK, "take", relation="obj", **window)


def test_a_rate_is_per_million_words():
    for options in {}, {"relation": "obj"}:
        row = collocates(BANK, "see", extra=["per_million"], **options)[0]
        assert row.per_million == pytest.approx(9e6 / BANK.size)
