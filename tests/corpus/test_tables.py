import csv
import io
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exactness.corpus import read_table, tokenize

TABLE = "id,text\n1,Strong tea\n"


def stream(text):
    return io.BytesIO(text.encode())


cells = st.text('ab,;\t"\n é', max_size=8)


@given(
    st.lists(st.tuples(cells, cells), max_size=5),
    st.sampled_from(",;\t"),
    st.booleans(),
    st.booleans(),
)
def test_tables_as_spreadsheets_save_them(rows, delimiter, title, bom):
    # With both in one cell, a spreadsheet's TSV can be a valid file from a script too.
    assume(delimiter != "\t" or not any({"\t", "\n"} <= set(x) for row in rows for x in row))
    saved = io.StringIO()
    above = [["Our reviews", "", ""], ["", "", ""]] * title
    body = [[i, text, note] for i, (text, note) in enumerate(rows)]
    csv.writer(saved, delimiter=delimiter).writerows(
        [*above, ["id", "text", "note"], *body, ["", "", ""]]
    )
    corpus = read_table(stream("\ufeff" * bom + saved.getvalue()))
    assert list(corpus) == [sentence for text, _ in rows for sentence in tokenize(text)]
    assert corpus.metadata.get("note", ()) == tuple(note.strip() for _, note in rows)


@given(st.lists(st.text("ab. \n\u2028", max_size=9) | st.none(), min_size=1))
def test_json_lines(texts):
    lines = (json.dumps({"body": x, "n": i}, ensure_ascii=False) for i, x in enumerate(texts))
    corpus = read_table(stream("\n\n".join(lines)), "body")
    assert list(corpus) == [sentence for text in texts for sentence in tokenize(text or "")]
    assert corpus.metadata["n"] == tuple(range(len(texts)))


def test_a_very_long_cell_leaves_the_csv_module_as_it_was():
    limit = csv.field_size_limit()
    assert read_table(stream(f'text\n"{"tea " * 99_999}"')).size == 99_999
    assert csv.field_size_limit() == limit


def test_quotes_in_a_scripts_tsv_are_text():
    corpus = read_table(stream('id\ttext\n1\t"Strong tea\n2\told ale"\n'))
    assert list(corpus) == [["strong", "tea"], ["old", "ale"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "2,Old, ale\n", "line 3: the row has 3 cells"),
        (TABLE + '2,"Old ale\n3,x\n', "line 3: a quotation mark"),
        ("id,body\n1,tea\n", "line 1: there is no column 'text', only id, body"),
        ("text,text\na,b\n", "two columns"),
        ('{"text": "a"}\n{"text": \n', "line 2: not JSON"),
        ('{"text": ["a"]}', "line 1: 'text' holds a list"),
    ],
)
def test_a_malformed_line_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(stream(text))
