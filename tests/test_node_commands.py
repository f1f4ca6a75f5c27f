import re
import shlex

import pytest

from exactness.command import main
from exactness.corpus import (
    collocates,
    collocations,
    concordance,
    distribution,
    read_conllu,
    read_table,
)

from .corpus.samples import TREEBANK


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank.conllu").write_text(TREEBANK, "utf-8")
    (tmp_path / "talks.csv").write_text("year,text\n1990,Green tea. Teas!\n2000,Old ale\n,tea\n")


def bank():
    return read_conllu("bank.conllu")


def talks():
    return read_table("talks.csv")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("distribution Tea talks.csv --by year", lambda: distribution(talks(), "tea", by="year")),
        ("distribution 'tea|ale' talks.csv", lambda: distribution(talks(), {"tea", "ale"})),
        ("concordance 'tea*' talks.csv --forms", lambda: concordance(talks(), "tea*").forms()),
        (
            "concordance 'tea*' bank.conllu --forms-by lemma",
            lambda: concordance(bank(), "tea*").forms("lemma"),
        ),
        (
            """concordance '[tag="ADJ|VERB"] [lemma="tea"]' bank.conllu""",
            lambda: concordance(bank(), '[tag="ADJ|VERB"] [lemma="tea"]'),
        ),
        (
            "concordance 'Green tea|ale' talks.csv --regex",
            lambda: concordance(talks(), re.compile("green tea|ale")),
        ),
        (
            """collocates '[lemma="tea"]' bank.conllu --relation obj_of""",
            lambda: collocates(bank(), '[lemma="tea"]', relation="obj_of"),
        ),
        (
            """collocations bank.conllu --second '[tag="NOUN"]' """,
            lambda: collocations(bank(), second={"tea", "teas"}),
        ),
    ],
)
def test_the_command_gives_what_python_gives(capsys, arguments, expected):
    assert main(shlex.split(arguments)) == 0
    assert capsys.readouterr() == (f"{expected()}\n", "") and len(expected())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("distribution tea talks.csv --by genre", "no field 'genre'"),
        ("collocates tea bank.conllu --relation amod --left 2", "not both"),
        ("""concordance '"tea" within <s/>' talks.csv""", "'within'"),
    ],
)
def test_errors(capsys, arguments, message):
    assert main(shlex.split(arguments)) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["distribution --by year", "concordance --forms"])
def test_pictures(tmp_path, command):
    pytest.importorskip("matplotlib")
    assert main([*command.split(), "tea", "talks.csv", "--output", "a.svg"]) == 0
    assert "one document" in (tmp_path / "a.svg").read_text("utf-8")
