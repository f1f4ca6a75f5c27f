"""The subcommands and their options. One that is not given keeps the library's default."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NoReturn

from .. import __version__, measures
from ..core.checks import CORRECTIONS
from .comparisons import add_design, add_sides
from .input_options import add_input_and_output, names
from .node_commands import add_node_commands
from .save import add_save_command


class _Once(Action):
    """A second value must not silently replace the first."""

    def __call__(
        self, parser: ArgumentParser, given: Namespace, value: object, option: str | None = None
    ) -> None:
        if option and hasattr(given, self.dest):
            parser.error(f"{option} is given twice")
        setattr(given, self.dest, value)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="exactness", description="Which words really go together.")
    parser.add_argument("--version", action="version", version=f"exactness {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(
        name: str, summary: str, add_leading: Callable[[ArgumentParser], None] | None = None
    ) -> ArgumentParser:
        new = commands.add_parser(
            name, help=summary, description=summary, argument_default=SUPPRESS
        )
        new.register("action", None, _Once)
        if add_leading:
            add_leading(new)
        if name != "table":
            text = "files or folders; - is standard input"
            new.add_argument("paths", nargs="+", metavar="PATH", help=text)
        return new

    table = command("table", "report every test on one table of counts")
    add = table.add_argument
    add("counts", nargs="+", metavar="COUNT", help="row by row; end rows with / unless it is 2x2")
    add("--row-labels", nargs="+", metavar="LABEL", help="a name for each row")
    add("--column-labels", nargs="+", metavar="LABEL", help="a name for each column")
    add("--format", choices=("text", "html"))
    add("--output", metavar="FILE", help="write to this .txt or .html file")

    phrases = command("phrases", "rank phrases of any length by their weakest link")
    add = phrases.add_argument
    add("--pattern", metavar="TAGS", help="only these tags, such as '(ADJ|NOUN)+ NOUN'")

    pairs = command("collocations", "rank the pairs of words in a corpus")
    pairs.add_argument("--window", type=int, metavar="K", help="count distances 1 to K (default 1)")
    for ranking in phrases, pairs:
        for place in "first", "second":
            text = f"only rows with this {place} word; may be repeated"
            ranking.add_argument(f"--{place}", action="append", metavar="WORD", help=text)

    text = "count heads and their dependents under this relation, such as obj"
    pairs.add_argument("--relation", action="append", metavar="NAME", help=text)

    with_node = add_node_commands(command)
    near = with_node["collocates"]
    near.add_argument("--versus", metavar="NODE", help="contrast them with those of this node")

    key = command("keywords", "rank the words or phrases that mark some documents out from others")
    add_sides(key)
    for comparison in key, near:
        add_design(comparison)
    words = command("words", "list words or n-grams with their counts and dispersion")
    _add_filters(words)
    for ranking, fewest, most in (phrases, 2, 5), (key, 1, 1), (words, 1, 1):
        add = ranking.add_argument
        add("--min-length", type=int, metavar="N", help=f"the fewest words (default {fewest})")
        add("--max-length", type=int, metavar="N", help=f"the most words (default {most})")
        if ranking is not words:
            add("--fragments", action="store_true", help="keep the parts of longer phrases")

    for ranking in phrases, pairs, near, with_node["sketch"], key:
        _add_ranking_options(ranking)
    for analysis in phrases, pairs, key, words, *with_node.values():
        add_input_and_output(analysis)
    add_save_command(command)
    return parser


def _add_filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("choosing rows").add_argument
    add("--top", type=int, metavar="N", help="only the best N rows")
    add("--min-count", type=int, metavar="N", help="leave out rarer rows")
    add("--min-documents", type=int, metavar="N", help="leave out rows in fewer documents")
    text = "leave out the words of this file, or the function words of a language such as en"
    add("--stop-words", action="append", metavar="FILE", help=text)


def _add_ranking_options(parser: ArgumentParser) -> None:
    _add_filters(parser)
    add = parser.add_argument_group("ranking").add_argument
    several: dict[str, Any] = {"action": "extend", "type": names, "metavar": "NAME,..."}
    add("--measure", metavar="NAME", help=f"one of {', '.join(measures.NAMES)} (default fisher)")
    add("--extra", **several, help="further columns: measures, per_million or dp")
    add("--alternative", choices=("greater", "less", "two-sided", "observed"), help="the tail")
    add("--correction", choices=CORRECTIONS, help="add p-values adjusted for multiple testing")
    add("--family", type=int, metavar="N", help="correct for N hypotheses (default all possible)")
    add("--alpha", type=float, metavar="P", help="only rows with a (corrected) p of at most P")
