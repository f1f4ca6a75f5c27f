import io
import json
import math

import pytest

from exactness.corpus import Corpus, concordance, distribution, read_conllu

CORPUS = Corpus.from_texts(
    ["Tea, tea and tea.", "Tea or ale", "Ale", "", "Tea too", "More tea now please"],
    {
        "year": [1900.0, 1900.0, 950.0, 2000.0, math.nan, 1950.0],
        "genre": ["Part 10", "part 10 ", "Part 2", "Part 2", " ", "Part 10"],
        "count": list("aabbcc"),
    },
)


def test_every_value_has_a_row_in_natural_order():
    rows = distribution(CORPUS, "tea", by="year")
    assert [(x.year, x.count, x.words, x.documents, x.all_documents) for x in rows] == [
        (950, 0, 1, 0, 1),
        (1900, 4, 7, 2, 2),
        (1950, 1, 4, 1, 1),
        (2000, 0, 0, 0, 1),
    ]
    assert [x.per_million for x in rows] == pytest.approx([0, 4e6 / 7, 25e4, math.nan], nan_ok=True)
    assert rows.notes == (
        "Documents with no year are left out: 1 of 6, with 1 of the 6 occurrences.",
    )


def test_case_and_stray_space_make_no_new_value():
    rows = distribution(CORPUS, "tea", by="genre")
    assert [(x.genre, x.count) for x in rows] == [("Part 2", 0), ("Part 10", 5)]


@pytest.mark.parametrize("by", ["year", "genre", "count", "document"])
def test_a_row_leads_to_its_lines(by):
    rows = distribution(CORPUS, '"tea" []?', by=by)
    assert [len(concordance(CORPUS, row)) for row in rows] == list(rows.columns()["count"])
    assert sum(row.count for row in rows) >= 5


def test_it_slices_and_exports():
    stream = io.StringIO()
    distribution(CORPUS, "tea", by="year")[2:3].to_jsonl(stream)
    figures = {"count": 1, "words": 4, "documents": 1, "per_million": 25e4, "all_documents": 1}
    assert json.loads(stream.getvalue()) == {"year": 1950, **figures}
    assert distribution(CORPUS, "tea", by="count").columns()["document_count"] == ["a", "b", "c"]


def test_bad_requests():
    with pytest.raises(ValueError, match=r"no field 'yaer'.*year"):
        distribution(CORPUS, "tea", by="yaer")
    with pytest.raises(ValueError, match="no document has a value"):
        distribution(Corpus.from_texts(["tea"], {"year": [None]}), "tea", by="year")
    with pytest.raises(TypeError, match="one field"):
        distribution(CORPUS, "tea", by=["year", "genre"])


def test_the_picture_has_a_piece_for_each_document():
    figure = pytest.importorskip("matplotlib.figure").Figure
    rows, ax = distribution(CORPUS, "tea", by="year"), figure().subplots()
    rows.plot(ax).savefig(io.BytesIO(), format="svg")
    boxes = [path.get_extents() for path in ax.collections[0].get_paths()]
    pieces = [x for box in boxes for x in ((box.x0 + box.x1) / 2, box.y0, box.y1)]
    assert pieces == pytest.approx([1900, 0, 3e6 / 7, 1900, 3e6 / 7, 4e6 / 7, 1950, 0, 25e4])
    assert list(ax.lines[0].get_xdata()) == [950, 2000]
    for part in rows[:0], rows[:1], distribution(CORPUS, "tea", by="genre")[:0]:
        assert not part.plot(figure().subplots()).axes[0].collections[0].get_paths()


def test_documents_that_share_a_name_have_a_row_each():
    rows = [("1", "tea"), ("1", "ale"), ("1 (2)", "tea"), ("2", "tea")]
    text = "".join(f"# newdoc id = {name}\n1\t{word}" + "\t_" * 8 + "\n\n" for name, word in rows)
    corpus = read_conllu(io.StringIO(text))
    found = [
        (x.document, x.count, len(concordance(corpus, x))) for x in distribution(corpus, "tea")
    ]
    assert sorted(found) == [("1 (1)", 1, 1), ("1 (2)", 1, 1), ("1 (3)", 0, 0), ("2", 1, 1)]
