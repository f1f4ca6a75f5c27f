"""The subcommand that reads a corpus once, and saves it for all the others."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from ..core.writing import check_writable
from .input_options import add_input


def add_save_command(command: Callable[..., ArgumentParser]) -> None:
    parser = command("save", "read a corpus once into one file, which every subcommand takes")
    text = "the file to write, such as novels.corpus"
    parser.add_argument("--output", required=True, metavar="FILE", help=text)
    add_input(parser)


def save(options: dict[str, Any]) -> str:
    """Save the corpus, and return a line that says what was saved."""
    from ..corpus.store.container import check_replaceable
    from .inputs import Inputs, held  # the parser must load without the extra

    if (path := options["output"]) == "-":
        raise ValueError("a saved corpus is opened as a file, so --output must name one")
    check_writable(path)
    check_replaceable(path)
    (sentences,) = Inputs(options).read((options["paths"], options.get("input")))
    corpus = held(sentences)
    corpus.save(path)
    documents = len(corpus.documents)
    return (
        f"saved {documents:,} document{'s' * (documents != 1)}, {corpus.size:,} tokens, in {path}"
    )
