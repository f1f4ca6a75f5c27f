import csv
import io
import json
import pickle
import sys
from decimal import Decimal

import pytest

from exactness.corpus import collocations, keywords

AWKWARD = ["null", "=1+1", "<b>", "007", 'a,"b"\n', "'-x", "日本", "\x1b[2J"]
RANKING = collocations({("big", "pair"): 3000} | {(word, "x"): 900 for word in AWKWARD})
FIRST_WORDS = [row.words[0] for row in RANKING]


def written(method, **options):
    stream = io.StringIO()
    method(stream, **options)
    return stream.getvalue()


def test_is_a_sequence():
    rows = list(RANKING)
    assert [RANKING[i] for i in range(-9, 9)] == rows * 2
    assert list(RANKING[1::3]) == rows[1::3] and list(reversed(RANKING)) == rows[::-1]
    assert RANKING.index(rows[2]) == 2 and RANKING[1:] != RANKING
    assert pickle.loads(pickle.dumps(RANKING)) == RANKING
    with pytest.raises(IndexError):
        RANKING[9]


def test_changing_the_columns_leaves_the_ranking_alone():
    RANKING.columns()["count"][:] = 0
    assert RANKING[0].count == 3000


def test_text():
    header, best, *lines = str(RANKING).splitlines()
    assert header.split() == ["word1", "word2", "count", "expected", "score", "pvalue", "pmi"]
    assert best.split()[:6] == ["big", "pair", "3000", "882.35", "2681.50", "3.1e-2682"]
    assert {len(line) + 2 * ("日本" in line) for line in lines} == {len(header)}
    assert "\x1b" not in str(RANKING)
    assert "e-2682" in repr(RANKING[0])


def test_a_long_ranking_is_cut_at_the_prompt_but_not_in_print():
    ranking = collocations([range(5001)])
    assert len(str(ranking).splitlines()) == len(written(ranking.to_csv).splitlines()) == 5001
    assert repr(ranking).endswith("4,950 more rows") and "4,950" in ranking._repr_html_()


def test_html():
    html = RANKING._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html and "3.1e-2682" in html


def test_csv(tmp_path):
    RANKING.to_csv(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    guarded = {"=1+1": "'=1+1", "'-x": "''-x"}
    assert [row["word1"] for row in rows] == [guarded.get(word, word) for word in FIRST_WORDS]
    assert float(Decimal(rows[0]["pvalue"]).ln()) == pytest.approx(RANKING[0].log_pvalue, rel=1e-12)
    assert float(rows[0]["score"]) == RANKING[0].score
    plain = io.StringIO(written(RANKING.to_csv, guard_formulas=False))
    rows = list(csv.reader(plain.readlines()[1:], quoting=csv.QUOTE_NONNUMERIC))
    assert [row[0] for row in rows] == FIRST_WORDS


def test_json_lines():
    rows = [json.loads(x, parse_float=Decimal) for x in written(RANKING.to_jsonl).splitlines()]
    assert [row["word1"] for row in rows] == FIRST_WORDS
    assert float(rows[0]["pvalue"].ln()) == pytest.approx(RANKING[0].log_pvalue, rel=1e-12)


def test_json_lines_are_strict_json():
    ranking = keywords({"a": 1}, {"b": 1}, measure="t", extra=["log_odds_ratio"])
    rows = [
        json.loads(x, parse_constant=pytest.fail) for x in written(ranking.to_jsonl).splitlines()
    ]
    assert [float(row["log_odds_ratio"]) for row in rows] == [
        sys.float_info.max,
        -sys.float_info.max,
    ]
    assert rows[1]["score"] is rows[1]["pvalue"] is None


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_data_frames(package):
    pytest.importorskip(package)
    frame = getattr(RANKING, f"to_{package}")()
    assert list(frame["word1"]) == FIRST_WORDS
    assert frame["log_pvalue"][0] == RANKING[0].log_pvalue
    assert len(getattr(RANKING[:0], f"to_{package}")()) == 0


def test_an_empty_ranking():
    empty = collocations([], top=5, correction="bh")
    assert list(empty) == [] and str(empty).startswith("word1")
    assert written(empty.to_csv).count("\n") == 1 and written(empty.to_jsonl) == ""


class Unprintable:
    def __init__(self):
        self.printed = 0

    def __str__(self):
        self.printed += 1
        if self.printed > 1:  # the ranking spells it once, to sort
            raise RuntimeError
        return "x"


@pytest.mark.parametrize("method", ["to_csv", "to_jsonl"])
def test_a_file_is_written_whole_or_not_at_all(tmp_path, method):
    (path := tmp_path / "out").write_text("precious")
    path.chmod(0o640)
    with pytest.raises(RuntimeError):
        getattr(collocations([[Unprintable(), "a"]]), method)(path)
    assert path.read_text() == "precious" and list(tmp_path.iterdir()) == [path]
    getattr(RANKING, method)(path)
    assert "big" in path.read_text("utf-8") and path.stat().st_mode & 0o777 == 0o640


def test_one_enormous_token_does_not_pad_every_row():
    assert len(str(collocations([["x" * 50_000, *map(str, range(999))]]))) < 120_000


@pytest.mark.parametrize("word", ["\n=1", "＝1", "＋1", "－1", "＠a", " =1"])
def test_more_formulas_are_guarded(word):
    assert f'"\'{word}"' in written(collocations([[word, "a"]]).to_csv)


def test_words_stay_text_and_numbers_stay_numbers():
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    ranking = keywords({7: 5, ("run", "V"): 1}, {"b": 3})
    lines = io.StringIO(written(ranking.to_jsonl))
    for frame in ranking.to_polars(), ranking[:0].to_polars(), polars.read_ndjson(lines):
        assert (frame["word"].dtype, frame["log_ratio"].dtype) == (polars.String, polars.Float64)
    assert list(ranking.to_pandas()["word"]) == ["7", "('run', 'V')", "b"]
    assert not pandas.api.types.is_numeric_dtype(ranking[:0].to_pandas()["word"])


def test_a_workbook(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    ranking = keywords(
        {"café": 30_000, "=1+1": 9, "007": 1}, {"007": 30_000}, extra=["log_odds_ratio"]
    )
    ranking.to_excel(tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    cells = {cell.value: column for cell, column in zip(header, zip(*rows))}
    assert [(x.value, x.data_type) for x in cells["word"]] == [
        (x, "s") for x in ("café", "=1+1", "007")
    ]
    assert float(Decimal(cells["pvalue"][0].value).ln()) == pytest.approx(ranking[0].log_pvalue)
    assert cells["pvalue"][1].value == pytest.approx(ranking[1].pvalue)
    assert (cells["count"][0].value, cells["log_odds_ratio"][0].value) == (30_000, "inf")
