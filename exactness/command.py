"""The ``exactness`` command: options in, one call to the library, and its result out."""

from __future__ import annotations

import os
import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from io import TextIOWrapper
from typing import Any, NoReturn

from . import Table, __version__, measures
from .core.checks import CORRECTIONS

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports the two signals
_TABLE_FORM = "give four counts, or rows with / between them: 1 0 10 / 2 1 1"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="exactness", description="Which words really go together.")
    parser.add_argument("--version", action="version", version=f"exactness {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        # An option that is not given keeps the library's default.
        return commands.add_parser(
            name, help=summary, description=summary, argument_default=SUPPRESS
        )

    add = command("table", "report every test on one table of counts").add_argument
    add("counts", nargs="+", metavar="COUNT", help="row by row; end rows with / unless it is 2x2")
    add("--row-labels", nargs="+", metavar="LABEL", help="a name for each row")
    add("--column-labels", nargs="+", metavar="LABEL", help="a name for each column")
    add("--format", choices=("text", "html"), default="text")

    paths: dict[str, Any] = {"nargs": "+", "metavar": "PATH"}
    text = "text files or folders; - is standard input"
    pairs = command("collocations", "rank the pairs of words in a corpus")
    pairs.add_argument("paths", **paths, help=text)
    pairs.add_argument("--window", type=int, metavar="K", help="count distances 1 to K (default 1)")
    pairs.add_argument("--first", metavar="WORD", help="only pairs with this first word")
    pairs.add_argument("--second", metavar="WORD", help="only pairs with this second word")

    near = command("collocates", "rank the words that occur near one word")
    near.add_argument("node", metavar="NODE", help="the word")
    near.add_argument("paths", **paths, help=text)
    near.add_argument("--left", type=int, metavar="K", help="tokens before it (default 4)")
    near.add_argument("--right", type=int, metavar="K", help="tokens after it (default 4)")

    key = command("keywords", "rank the words of a target corpus against a reference corpus")
    key.add_argument("paths", **paths, help=f"the target: {text}")
    key.add_argument("--reference", **paths, help="the reference, unless it is the second of two")

    for ranking in pairs, near, key:
        _add_ranking_options(ranking)
    return parser


def _add_ranking_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    names = ", ".join(measures.NAMES)
    add("--measure", metavar="NAME", help=f"one of {names} (default fisher)")
    add("--extra", type=_names, metavar="NAME,...", help="further measures to show as columns")
    add("--top", type=int, metavar="N", help="only the best N rows (default all)")
    add("--min-count", type=int, metavar="N", help="leave out rarer rows")
    add("--stop-words", metavar="FILE", help="leave out rows with any word of this file")
    add("--correction", choices=CORRECTIONS, help="add p-values adjusted for multiple testing")
    add("--family", type=int, metavar="N", help="correct for N hypotheses (default all possible)")
    add("--alpha", type=float, metavar="P", help="only rows with a (corrected) p of at most P")
    add("--format", choices=("text", "csv", "jsonl", "html"), default="text")
    add("--encoding", default="utf-8", help="of the input (default utf-8)")
    add("--keep-case", action="store_true", default=False, help="do not lower-case words")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = vars(build_parser().parse_args(arguments))
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        command, form = options.pop("command"), options.pop("format")
        result = _report(**options) if command == "table" else _ranking(command, **options)
        if form in ("csv", "jsonl"):
            getattr(result, f"to_{form}")(sys.stdout)
        elif form == "html":
            print(f'<!DOCTYPE html>\n<meta charset="utf-8">\n{result.to_html()}')
        else:
            print(result)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (OSError, ValueError, LookupError, ImportError) as error:
        filename = getattr(error, "filename", None)
        message = str(error) if filename is None else f"{filename}: {os.strerror(error.args[0])}"
        print("exactness: error:", *message.splitlines(), file=sys.stderr)
        return 1
    return 0


def _report(counts: list[str], **labels: Any) -> Any:
    rows = [list(map(_count, row.split())) for row in " ".join(counts).split("/") if row.strip()]
    if len(rows) == 1:
        if len(rows[0]) != 4:
            raise ValueError(_TABLE_FORM)
        rows = [rows[0][:2], rows[0][2:]]
    return Table(rows).report(**labels)


def _count(text: str) -> Decimal:
    """Exact, so that 1e30 is a count and 2.0000000000000001 is not."""
    try:
        count = Decimal(text)
        count.compare_signal(0)  # refuses NaN
        return count
    except InvalidOperation:
        raise ValueError(f"{text!r} is not a count; {_TABLE_FORM}") from None


def _ranking(command: str, paths: list[str], encoding: str, keep_case: bool, **options: Any) -> Any:
    from . import corpus

    if [*paths, *options.get("reference", ()), options.get("stop_words")].count("-") > 1:
        raise ValueError("standard input can be read only once")

    def read(paths: list[str]) -> Iterable[list[str]]:
        if "-" in paths and isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(encoding=encoding, errors="strict")
        sources = [sys.stdin if path == "-" else path for path in paths]
        return corpus.read_texts(
            sources, encoding=encoding, lowercase=not keep_case, progress=sys.stderr.isatty()
        )

    for name in {"node", "first", "second"} & set(options):
        match corpus.tokenize(options[name], lowercase=not keep_case):
            case [[word]]:
                options[name] = word
            case _:
                raise ValueError(f"{options[name]!r} is not one word, as the tokenizer sees it")
    if "stop_words" in options:
        options["stop_words"] = corpus.count_words(read([options["stop_words"]]))
    if command == "keywords":
        if "reference" not in options and len(paths) != 2:
            raise ValueError("give a target and a reference: two paths, or any with --reference")
        options["reference"] = read(options.get("reference") or [paths.pop()])
    return getattr(corpus, command)(read(paths), **options)
