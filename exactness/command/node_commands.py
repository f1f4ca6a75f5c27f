"""The subcommands that ask about a node, and their options."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable

_NODE = (
    "a word, a 'phrase', a pattern such as 'strong*', several such as 'big|large', or a query "
    """such as '[tag="ADJ"] [lemma="tea"]'"""
)


def add_node_commands(command: Callable[..., ArgumentParser]) -> dict[str, ArgumentParser]:
    """Add the subcommands, and return them by name for the options that they share with others."""
    near = command("collocates", "rank the words that occur near a node", _add_node)
    text = "count the node's dependents under this relation, such as obj, or its heads with obj_of"
    near.add_argument("--relation", action="append", metavar="NAME", help=text)
    sketch = command("sketch", "rank a word's collocates under each relation", _add_node)

    lines = command("concordance", "show each occurrence of a node in its context", _add_node)
    add = lines.add_argument
    add("--near", metavar="NODE", help="only lines with this node in the window")
    add("--context", type=int, metavar="K", help="tokens to show on each side (default 7)")
    add("--sort", choices=("left", "right", "node"), help="by the words there")
    add("--sample", type=int, metavar="N", help="only N lines, chosen at random")
    add("--seed", type=int, metavar="N", help="for the sample (default 0)")
    add("--forms", action="store_true", help="count the words that matched, in place of the lines")
    add("--forms-by", metavar="LAYER", help="count them by this layer, such as lemma")
    for windowed in near, lines:
        add = windowed.add_argument
        add("--left", type=int, metavar="K", help="the window's tokens before the node (default 4)")
        add("--right", type=int, metavar="K", help="and after it (default 4)")

    rates = command("distribution", "count a node in each year, genre or other group", _add_node)
    text = "the field whose values make the groups (default each document)"
    rates.add_argument("--by", metavar="FIELD", help=text)
    return {"collocates": near, "sketch": sketch, "concordance": lines, "distribution": rates}


def _add_node(parser: ArgumentParser) -> None:
    parser.add_argument("node", metavar="NODE", help=_NODE)
    parser.add_argument("--regex", action="store_true", help="nodes are regular expressions")
