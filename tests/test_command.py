import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest

from exactness import Table
from exactness.command import main
from exactness.corpus import (
    Corpus,
    collocates,
    collocations,
    concordance,
    contrast,
    keywords,
    phrases,
    read_conllu,
    read_table,
    read_texts,
    tokenize,
    word_sketch,
)

from .corpus.samples import TREEBANK
from .support import OIL

TEXT = "The Oil industry grew. The oil industry fell, and the café's oil ran out. " * 3
OTHER = "The tea ran out. Tea and the café's cake."
COMMAND = [sys.executable, "-m", "exactness"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "oil").write_text(TEXT, "utf-8")
    (tmp_path / "tea").write_text(OTHER, "utf-8")
    (tmp_path / "old").write_text(TEXT, "cp1252")
    (tmp_path / "stop").write_text("The\nand\n", "utf-8-sig")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("table 17 229 935 1381647", Table(OIL).report()),
        ("table 1 2 3 / 4 5 6 --row-labels a b", Table([[1, 2, 3], [4, 5, 6]]).report(["a", "b"])),
        (
            "table 1 2 / 3 4 / 4 6 --row-labels a b Total",
            Table([[1, 2], [3, 4]]).report(["a", "b"]),
        ),
        (
            "table 1 2 3 / 3 4 7 / 4 6 10 --column-labels a b Sum",
            Table([[1, 2], [3, 4]]).report(None, ["a", "b"]),
        ),
        ("table 1e30 8.0 0 1", Table([[10**30, 8], [0, 1]]).report()),
        ("collocations oil", collocations(tokenize(TEXT))),
        ("collocations old --encoding cp1252 --top 3", collocations(tokenize(TEXT), top=3)),
        ("collocations oil --keep-case", collocations(tokenize(TEXT, lowercase=False))),
        (
            "collocations oil --window 2 --second Industry --measure g2 --extra dice,t",
            collocations(tokenize(TEXT), "g2", window=2, second="industry", extra=["dice", "t"]),
        ),
        (
            "collocations oil --correction holm --family 99 --alpha 0.5 --min-count 4",
            collocations(tokenize(TEXT), correction="holm", family=99, alpha=0.5, min_count=4),
        ),
        (
            "collocates OIL oil --left 1 --right 2 --stop-words stop",
            collocates(tokenize(TEXT), "OIL", 1, 2, stop_words=["the", "and"]),
        ),
        (
            "keywords oil tea",
            keywords(*(Corpus.from_texts([x]) for x in (TEXT, OTHER)), names=("oil", "tea")),
        ),
        (
            "keywords oil --reference tea oil --names this others",
            keywords(
                Corpus.from_texts([TEXT]),
                Corpus.from_texts([OTHER, TEXT]),
                names=("this", "others"),
            ),
        ),
    ],
)
def test_prints_what_the_library_returns(capsys, arguments, expected):
    assert main(arguments.split()) == 0
    assert capsys.readouterr() == (f"{expected}\n", "")


@pytest.mark.parametrize(
    ("form", "start"), [("csv", "word1,word2,"), ("jsonl", '{"word1": '), ("html", "<!DOCTYPE")]
)
def test_formats(capsys, form, start):
    main(["collocations", "oil", "--format", form])
    assert capsys.readouterr().out.startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required"),
        ("table 1 2 3", "four counts"),
        ("table 1.000 2.000 3.000 4.000", "as 1000"),
        ("table 1 2 / 3 4 / 5 6 --row-labels a b Total", "leave out totals"),
        ("table 1 2 3 x", "'x'"),
        ("table 1 2 3 nan", "'nan'"),
        ("table 1 2 3 -4", "n22"),
        ("table 1 2 3 2.0000000000000001", "whole"),
        ("table 1 2 3 1e999999999", "limit"),
        ("collocations missing", "missing: No such file"),
        ("collocations old", "--encoding"),
        ("collocations oil --encoding klingon", "klingon"),
        ("collocations oil --measure best", "'fisher'"),
        ("collocations oil --top many", "--top"),
        ("collocates gas oil", "'gas' does not occur"),
        ("collocates oil-rig oil", "'oil rig' does not occur"),
        ("keywords oil", "a target and a reference"),
        ("keywords oil tea oil", "--reference"),
        ("keywords - -", "only once"),
    ],
)
def test_errors_are_one_line(capsys, arguments, message):
    with pytest.raises(SystemExit) as stop:
        sys.exit(main(arguments.split()))
    out, error = capsys.readouterr()
    assert stop.value.code and not out
    assert message in error and error.count("\n") == 1


def test_standard_input_in_any_locale():
    done = subprocess.run(
        [*COMMAND, "collocations", "-", "--format", "jsonl", "--first", "the"],
        input=TEXT.encode("utf-8-sig"),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert {json.loads(line)["word2"] for line in done.stdout.splitlines()} == {"oil", "café's"}
    assert (done.returncode, done.stderr) == (0, b"")


def started(stderr=subprocess.PIPE):
    """The command, once it is reading standard input."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        [*COMMAND, "collocations", "-"], stdin=pipe, stdout=pipe, stderr=stderr
    )
    process.stdin.write(TEXT.encode() * 3000)
    process.stdin.flush()
    return process


@posix
def test_a_closed_pipe_is_quiet():
    with started() as process:
        process.stdout.close()
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_an_interrupt_is_quiet(request):
    # A background job ignores interrupts, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with started() as process:
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"") and process.returncode == 130


@posix
def test_progress_shows_on_a_terminal_only():
    import fcntl
    import struct
    import termios

    def slow_run(stderr):
        with started(stderr) as process:
            time.sleep(0.6)
            return process.communicate(TEXT.encode() * 3000)[1]

    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    slow_run(terminal)
    os.close(terminal)
    assert b"B/s" in os.read(screen, 9999)
    os.close(screen)
    assert slow_run(subprocess.PIPE) == b""


@pytest.fixture
def more_files(tmp_path):
    rows = [
        f"{party};{year};{text}" for year in (1, 2) for party, text in (("A", TEXT), ("B", OTHER))
    ]
    (tmp_path / "talks.csv").write_text("\n".join(["party;year;body", *rows]), "utf-8")
    (tmp_path / "bank.conllu").write_text(TREEBANK)
    (tmp_path / "list").write_text("1\tThe\t900\n2\tthe\t100\n3\toil\t2\n")


def talks():
    return read_table("talks.csv", "body")


def bank():
    return read_conllu("bank.conllu")


@pytest.mark.usefixtures("more_files")
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("phrases oil --stop-words en", lambda: phrases(read_texts("oil"), stop_words="en")),
        ("phrases bank.conllu --pattern 'ADJ NOUN'", lambda: phrases(bank(), pattern="ADJ NOUN")),
        (
            "collocations oil --first The --first oil",
            lambda: collocations(tokenize(TEXT), first={"the", "oil"}),
        ),
        (
            "collocations oil --tokenizer builtins:str.split",
            lambda: collocations(tokenize(TEXT, tokenizer=str.split)),
        ),
        (
            "collocations oil --breaks punctuation",
            lambda: collocations(tokenize(TEXT, breaks="punctuation")),
        ),
        (
            "collocations bank.conllu --layer lemma --relation obj",
            lambda: collocations(bank().layer("lemma"), relation="obj"),
        ),
        ("collocates 'Ind*' oil", lambda: collocates(tokenize(TEXT), "Ind*")),
        ("collocates Oil-Industry oil", lambda: collocates(read_texts("oil"), "Oil-Industry")),
        ("collocates 'grew|fell' oil", lambda: collocates(tokenize(TEXT), {"grew", "fell"})),
        ("collocates 'o.+' oil --regex", lambda: collocates(tokenize(TEXT), re.compile("o.+"))),
        ("collocates ADJ bank.conllu --layer tag", lambda: collocates(bank().layer("tag"), "ADJ")),
        ("collocates grew oil --versus fell", lambda: contrast(read_texts("oil"), "grew", "fell")),
        ("sketch tea bank.conllu", lambda: word_sketch(bank(), "tea")),
        (
            "concordance oil oil --near ran",
            lambda: concordance(read_texts("oil"), "oil", near="ran"),
        ),
        (
            "keywords talks.csv --text-column body --target party=A",
            lambda: keywords(
                talks().select(party="A"), talks().select(party="B"), names=("party A", "the rest")
            ),
        ),
        (
            "collocations talks.csv --text-column body --select year=1",
            lambda: collocations(talks().select(year=1)),
        ),
        (
            "keywords oil list --reference-input frequencies",
            lambda: keywords(read_texts("oil"), {"the": 1000, "oil": 2}, names=("oil", "list")),
        ),
        (
            "keywords list oil --input frequencies",
            lambda: keywords({"the": 1000, "oil": 2}, read_texts("oil"), names=("list", "oil")),
        ),
    ],
)
def test_inputs_nodes_and_analyses(capsys, arguments, expected):
    assert main(shlex.split(arguments)) == 0
    assert capsys.readouterr() == (f"{expected()}\n", "") and len(expected())


@pytest.mark.usefixtures("more_files")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("keywords oil list", "--reference-input frequencies"),
        ("collocations talks.csv", "--text-column"),
        ("collocations list --input frequencies", "only for keywords"),
        ("collocations oil bank.conllu", "one kind"),
        ("collocations bank.conllu --hyphens keep", "does not apply"),
        ("collocations oil --layer lemma", "no layer"),
        ("collocations oil --top 1 --top 2", "twice"),
        ("collocations oil --output out.doc", "extension"),
        ("collocations oil --output nowhere/out.csv", "nowhere/out.csv: No such"),
        (f"collocations oil --correction bh --family {10**400}", "10**100"),
        ("collocates oil++ oil", "'oil++' does not occur"),
        ("keywords talks.csv --text-column body --target party=C", "'A', 'B'"),
    ],
)
def test_more_errors(capsys, arguments, message):
    test_errors_are_one_line(capsys, arguments, message)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.csv", b"word1,"),
        ("a.xlsx", b"PK"),
        ("a.png", b"\x89PNG"),
        ("a.svg", b"<?xml"),
        ("a.pdf", b"%PDF"),
    ],
)
def test_the_extension_of_the_output_chooses_its_format(tmp_path, name, start):
    pytest.importorskip("matplotlib"), pytest.importorskip("xlsxwriter")
    assert main(["collocations", "oil", "--output", name]) == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_terminal_gets_the_first_rows(capsys, monkeypatch, tmp_path):
    (tmp_path / "long").write_text(" ".join(f"w{i}" for i in range(500)))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["collocations", "long"])
    assert "459 more rows" in capsys.readouterr().out
    main(["collocations", "long", "--top", "99"])
    assert capsys.readouterr().out.count("\n") == 100
