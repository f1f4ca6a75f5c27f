"""The command's files: every kind is read, none is lost, and a failure is one line."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from exactness.command import analyses, main
from exactness.corpus import Corpus, concordance, read_tagged, read_texts

FILES = {
    "r.csv": "year,text\n1990,Strong tea\n",
    "texts/a.txt": "Strong tea",
    "texts/b.txt": "Old ale",
    "stop.txt": "old",
    "books.csv": "file,year\na,1990\nb,2020\n",
    "r.json": '[{"reply": {"text": "Strong tea"}}]',
    "r.xml": "<a><sp>Strong tea</sp><p>Old ale</p></a>",
    "r.pos": "Strong|JJ tea|NN",
    "r.html": "Strong <b>tea</b><script>old ale</script>",
    "r.srt": "1\n00:00:01,000 --> 00:00:02,000\nStrong tea\n",
}
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and limits")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("texts")
    for name, text in FILES.items():
        Path(name).write_text(text)


def failure(capsys, arguments):
    assert main(shlex.split(arguments)) == 1
    error = capsys.readouterr().err
    assert error.count("\n") == 1
    return error


@pytest.mark.parametrize(
    "arguments",
    [
        "r.json --text-column reply.text",
        "r.csv --fields year --select year=1990",
        "r.xml --document-element sp",
        "r.xml --skip-elements p",
        "r.pos --tag-separator |",
        "r.html",
        "r.srt",
        "**/a.t?t",
        "texts --metadata books.csv --select year=1990",
        "texts/a.txt stop.txt --select folder=texts",
    ],
)
def test_each_kind_of_input(capsys, arguments):
    main(["collocations", "texts/a.txt"])
    expected = capsys.readouterr().out
    assert main(["collocations", *arguments.split()]) == 0
    assert capsys.readouterr() == (expected, "")


def test_the_reference_has_its_own_encoding_and_need_not_be_in_the_metadata(capsys):
    Path("old.txt").write_text("café noir", "cp1252")
    arguments = "keywords texts old.txt --metadata books.csv"
    assert "old.txt, line 1" in failure(capsys, arguments)
    assert main([*arguments.split(), "--reference-encoding", "cp1252"]) == 0
    assert main([*arguments.split(), "--errors", "replace"]) == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "collocations r.csv --output r.csv",
        "collocations r.csv --output ./texts/../r.csv",
        "collocations r.csv --output soft.csv",
        "collocations hard.csv --output r.csv",
        "collocations texts --output texts/b.txt",
        "collocations texts --output stop.txt",
        "collocations texts/*.txt --output texts/b.txt",
        "collocations - --output r.csv",
        "keywords texts r.csv --output r.csv",
        "keywords texts --reference r.csv --output r.csv",
        "collocations r.csv --stop-words stop.txt --output stop.txt",
        "collocations texts --metadata books.csv --output books.csv",
    ],
)
@linux
def test_an_input_is_never_overwritten(capsys, monkeypatch, arguments):
    os.symlink("r.csv", "soft.csv"), os.link("r.csv", "hard.csv")
    os.symlink("../stop.txt", "texts/link.txt")
    with open("r.csv") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert "would overwrite" in failure(capsys, arguments)
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_another_file_is_overwritten():
    assert main(["collocations", "texts", "--output", "r.csv"]) == 0
    assert Path("r.csv").read_text().startswith("word1,")


@pytest.mark.parametrize("output", ["nowhere/a.csv", "texts", "new/", "r.csv/a.csv", "a" * 300])
def test_an_unwritable_output_is_found_before_the_work(capsys, monkeypatch, output):
    monkeypatch.setattr(analyses, "Inputs", None)
    assert f"{output}: " in failure(capsys, f"collocations r.csv --output {output}")


def test_a_pattern_that_matches_nothing(capsys):
    assert "no file matches *.text" in failure(capsys, "collocations *.text")


def test_running_out_of_memory(capsys, monkeypatch):
    monkeypatch.setattr(analyses, "Inputs", lambda _: bytes(2**62))
    assert "out of memory" in failure(capsys, "collocations r.csv")


@linux
@pytest.mark.parametrize("output", ["", "--output a.xlsx"])
def test_a_full_disk(output):
    pytest.importorskip("xlsxwriter")
    Path("long").write_text(" ".join(f"w{i}" for i in range(12)))
    command = f"ulimit -f 1; {shlex.quote(sys.executable)} -Bm exactness collocations long {output}"
    done = subprocess.run(
        command + " --extra g2,t,pmi >out", shell=True, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "too large" in done.stderr
    assert not os.path.exists("a.xlsx")


@linux
def test_a_file_name_that_is_not_utf_8(capsys):
    Path(os.fsdecode(b"texts/caf\xe9.txt")).write_text("Black coffee")
    assert main(["concordance", "coffee", "texts", "--format", "csv"]) == 0
    assert r"caf\xe9.txt" in capsys.readouterr().out
    assert "No such file" in failure(capsys, "collocations " + os.fsdecode(b"th\xe9.txt"))


def printed(capsys, arguments):
    assert main(shlex.split(arguments)) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [
        "collocations {} --select folder=texts",
        "phrases {} --min-count 1",
        "collocates Strong {} --stop-words stop.txt",
        "concordance 'Strong tea' {}",
        "concordance 's.*' {} --regex",
        "keywords {} --reference stop.txt r.html --format csv",
        "keywords r.srt --reference {} --format csv",
    ],
)
@pytest.mark.parametrize("lowercase", [True, False])
def test_a_saved_corpus_gives_what_its_files_give(capsys, arguments, lowercase):
    Path("texts/c.txt").write_text("So strong an ale")
    Corpus(read_texts("texts", lowercase=lowercase)).save("saved")
    expected = printed(capsys, arguments.format("texts") + " --keep-case" * (not lowercase))
    assert printed(capsys, arguments.format("saved")) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("collocations saved --keep-case", "--keep-case does not apply to a saved corpus"),
        ("collocations saved --encoding cp1252", "--encoding does not apply"),
        ("collocations saved --input lines", "no --input"),
        ("collocations saved stop.txt", "cannot be joined"),
        ("keywords r.csv saved --hyphens keep", "not read with this --hyphens"),
        ("keywords r.csv saved --reference-encoding cp1252", "needs a reference"),
        ("keywords r.csv own", "tokenized by str.splitlines"),
    ],
)
def test_options_that_do_not_fit_a_saved_corpus(capsys, arguments, message):
    Corpus(read_texts("texts")).save("saved")
    Corpus(read_texts("texts", tokenizer=str.splitlines)).save("own")
    assert message in failure(capsys, arguments)


def test_symbols_and_markup(capsys):
    Path("a.txt").write_text("It is <b>5 %</b>")
    assert '"5","%"' in printed(capsys, "collocations a.txt --symbols --format csv")
    assert '"b","5"' in printed(capsys, "collocations a.txt --markup keep --format csv")


def test_a_query_reaches_the_library_as_typed(capsys):
    query = '[tag="JJ" | word="old|new"] [tag="NN"]'
    found = printed(capsys, f"concordance '{query}' r.pos --tag-separator '|'")
    assert found == f"{concordance(read_tagged('r.pos', separator='|'), query)}\n"


def test_the_columns_of_a_frequency_list(capsys):
    Path("one.freq").write_text("tea 9\nale 3\n")
    Path("two.freq").write_text("a,b,c,d\nx,tea,1,9\ny,ale,2,3\n")
    arguments = "keywords texts {}.freq --format csv"
    expected = printed(capsys, arguments.format("one"))
    assert (
        printed(capsys, arguments.format("two") + " --word-column 2 --count-column d") == expected
    )


def test_saving_replaces_only_a_saved_corpus(capsys):
    assert "not replaced" in failure(capsys, "save --output texts/a.txt texts/b.txt")
    corpus = Corpus(read_texts("texts/a.txt"))
    with pytest.raises(FileExistsError, match="not a saved corpus"):
        corpus.save("texts/a.txt")
    assert Path("texts/a.txt").read_text() == "Strong tea"
    Path("empty").touch()
    corpus.save("empty")
    corpus.save("empty")
    assert Corpus.open("empty").size == 2


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("--tokenizer builtins:print", "list of strings, not None"),
        ("--encoding base64", "one for text"),
        ("--stop-words english", " en,"),
    ],
)
def test_a_wrong_option_is_told_what_would_work(capsys, options, hint):
    assert hint in failure(capsys, f"words texts {options}")
