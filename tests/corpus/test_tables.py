import csv
import io
import json

import pytest
from hypothesis import assume, given, strategies as st

from exactness.corpus import read_table, tokenize
from exactness.corpus.reading import delimited, records
from exactness.corpus.reading.files import files_of
from exactness.corpus.reading.tables import rows_in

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
        ("type,body\ntext,tea\ntext,ale\nimage,\n", "line 1: there is no column 'text'"),
        ('{"text": {"0": "tea", "1": "ale"}}', 'holds an object.*orient="records"'),
        ("text,text\na,b\n", "two columns"),
        ('{"text": "a"}\n{"text": \n', "line 2: not JSON"),
        ('{"text": ["a"]}', "stream:1: 'text' holds a list"),
    ],
)
def test_a_malformed_line_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(stream(text))


@pytest.mark.parametrize(
    "text",
    [
        '"id"\t"text"\n"1"\t7\t"green tea"\n"2"\t8\tNA\n',
        '"","id","text"\n"1",7,"green tea"\n"2",8,NaN\n',
        'id, text\n7, "green, tea"\n8,\n',
        'id,"long\nnote",Text\n7,x,green tea\n\ufeffid,"long\nnote",Text\n8,y,#N/A',
        'id\ttext\n7\t"green\n\ttea"\n8\t\n',
        "Text\n\nid;text;\n7;green tea;\n8;null;\n",
        '{"id": 7, "text": "green tea"}\n{"id": 8, "text": NaN}\n',
        '[\n {\n  "id": 7,\n  "text": "green tea"\n },\n {"id": 8, "text": null}\n]',
    ],
)
def test_layouts_and_missing_texts(text):
    corpus = read_table(stream(text))
    assert (list(corpus), corpus.metadata["id"]) == ([["green", "tea"]], (7, 8))


def test_a_single_column_may_hold_any_delimiter():
    corpus = read_table(stream("text\nGood, cheap\nCall; text; email\n"))
    assert list(corpus) == [["good", "cheap"], ["call", "text", "email"]]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("1990 -4 NA", (1990, -4, None)),
        ("1990.0  7.0", (1990, None, 7)),
        ("1.0 1.10", ("1.0", "1.10")),
        ("02134 10001", ("02134", "10001")),
        ("1 x", ("1", "x")),
        ("Whig NA", ("Whig", None)),
        ("NA ZA", ("NA", "ZA")),
    ],
)
def test_a_column_of_integers_holds_integers(written, values):
    table = "n,text\n" + "".join(f"{cell},tea\n" for cell in written.split(" "))
    assert read_table(stream(table)).metadata["n"] == values


CHATS = [
    {"id": 1, "reply": None, "turns": []},
    {
        "id": 2,
        "reply": {"text": "Green tea", "by": {"name": "A"}},
        "turns": [{"role": "user", "say": "Tea"}, {"role": "bot", "say": "Ale"}],
    },
]


@pytest.fixture(params=["json", "jsonl", "parquet", "feather", "arrow"])
def chats(request, tmp_path):
    path = tmp_path / f"chats.{request.param}"
    if "json" in request.param:
        path.write_text(
            json.dumps(CHATS) if request.param == "json" else "\n".join(map(json.dumps, CHATS))
        )
        return path
    table = pytest.importorskip("pyarrow").Table.from_pylist(CHATS)
    from pyarrow import ipc, parquet

    writers = {"parquet": parquet.ParquetWriter, "feather": ipc.new_file, "arrow": ipc.new_stream}
    with writers[request.param](str(path), table.schema) as writer:
        writer.write_table(table)
    return path


@pytest.mark.parametrize("at_a_time", [1, 100])
def test_nested_fields(chats, monkeypatch, at_a_time):
    monkeypatch.setattr(records, "_RECORDS_AT_A_TIME", at_a_time)
    replies = read_table(chats, "reply.text", fields=["id", "reply.by.name"])
    assert list(replies) == [["green", "tea"]]
    assert replies.metadata == {"id": (1, 2), "reply.by.name": (None, "A")}
    turns = read_table(chats, "turns.say")
    assert list(turns.select(**{"turns.role": "bot", "id": 2})) == [["ale"]]
    assert turns.documents == (f"{chats}:2.1", f"{chats}:2.2")
    for wrong in "reply.txt", "text":
        with pytest.raises(ValueError, match=f"no column '{wrong}', only id"):
            read_table(chats, wrong)


def test_a_table_that_is_cut_short_is_refused(chats):
    chats.write_bytes(chats.read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"chats.*(damaged|not JSON)"):
        read_table(chats, "reply.text")


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_array_longer_than_a_block(indent):
    rows = [{"text": "tea " * (i % 50), "n": i, "ok": True} for i in range(2000)]
    corpus = read_table(stream(json.dumps(rows, indent=indent)))
    assert (corpus.size, corpus.metadata["n"]) == (49_000, tuple(range(2000)))


def test_several_files_with_different_columns(tmp_path):
    (tmp_path / "a.csv").write_text("year,text\n1990,tea\n")
    (tmp_path / "b.csv").write_text("text,party\nale,Whig\n")
    metadata = read_table(tmp_path).metadata
    assert (metadata["year"], metadata["party"]) == ((1990, None), (None, "Whig"))
    assert metadata["file"] == (str(tmp_path / "a.csv"), str(tmp_path / "b.csv"))


def test_a_table_is_not_read_ahead_of_its_rows(monkeypatch):
    monkeypatch.setattr(delimited, "_CHARACTERS_AT_A_TIME", 1000)
    source = stream(TABLE + "2,Old ale\n" * 100_000)
    next(rows_in(*files_of(source, "utf-8"), "text"))
    assert source.tell() < 100_000


@pytest.mark.parametrize(
    "text",
    [
        "text\n" + "a" * 999_999,
        '{"text": "' + "a" * 999_999,
        "text," + ",".join(f"c{i}" for i in range(10_000)),
        json.dumps({"text": "a"} | dict.fromkeys(range(10_000 + 1))),
    ],
    ids=["line", "record", "columns", "fields"],
)
def test_input_past_a_limit_is_refused(monkeypatch, text):
    for module in delimited, records:
        monkeypatch.setattr(module, "LONGEST_CELL", 300_000)
    with pytest.raises(ValueError, match="limit"):
        read_table(stream(text))


@given(
    st.sampled_from(
        [
            'Title\nid;text\n1;"a\nb"\n',
            'id\ttext\n1\t"a\nb"\n',
            '[{"text": "a", "n": {"m": [1]}}]\n',
        ]
    ),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.text('\t\n 1,;"[]{}a', max_size=3))),
)
def test_a_damaged_table_is_read_or_refused_but_never_crashes(text, changes):
    for where, length, new in changes[:3]:
        at = int(where * len(text))
        text = text[:at] + new + text[at + length :]
    try:
        corpus = read_table(stream(text))
    except ValueError as error:
        assert "the stream" in str(error)
    else:
        assert {len(values) for values in corpus.metadata.values()} <= {len(corpus.documents)}


def test_a_stray_quote_in_a_tsv_swallows_no_rows():
    corpus = read_table(stream('n\ttext\n1\t"Tea\nNA\tale\n3\tjam"\n4\t"Old\nale"\n'))
    assert list(corpus) == [["tea"], ["ale"], ["jam"], ["old", "ale"]]


def test_one_tables_own_file_column_leaves_the_others_their_names(tmp_path):
    (tmp_path / "a.csv").write_text("file,text\nmine,tea\n")
    (tmp_path / "b.csv").write_text("text\nale\n")
    assert read_table(tmp_path).metadata["file"] == ("mine", str(tmp_path / "b.csv"))


def test_the_nameless_index_of_pandas_is_no_field(tmp_path):
    pytest.importorskip("pyarrow")
    frame = pytest.importorskip("pandas").DataFrame({"text": list("abc"), "n": 1}, [5, 2, 9])
    frame.to_parquet(tmp_path / "a.parquet")
    assert list(read_table(tmp_path / "a.parquet").metadata) == ["n"]
