"""The options that say how the command's files are read, and where its result goes."""

from argparse import ArgumentParser

from .output import FORMATS

INPUTS = (
    *("text", "lines", "tokens", "html", "subtitles"),
    *("csv", "tsv", "jsonl", "json", "parquet", "arrow"),
    *("xml", "tagged", "conllu", "vertical", "frequencies"),
)


def add_input(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    text = f"what the files are, if not what their extension says: {', '.join(INPUTS)}"
    add("--input", choices=INPUTS, metavar="KIND", help=text)
    add("--encoding", help="of the files (default utf-8)")
    text = "what to do with bytes that do not fit the encoding (default strict)"
    add("--errors", choices=("strict", "replace", "ignore"), help=text)
    add("--metadata", metavar="FILE", help="a table with a row for each file of text")
    text = "a table's column of text (default text), such as reply.text, or XML's element of text"
    add("--text-column", metavar="NAME", help=text)
    add(
        "--fields",
        type=names_with_spaces,
        metavar="NAME,...",
        help="keep only these other columns of a table",
    )
    text = "the columns of a vertical file (default word,tag,lemma)"
    add("--columns", type=names, metavar="NAME,...", help=text)
    add(
        "--document-element",
        metavar="NAME",
        help="the element of a document in XML or a vertical file, or its comment in CoNLL-U",
    )
    add("--skip-elements", type=names, metavar="NAME,...", help="what to leave out of XML")
    add("--tag-separator", metavar="SIGN", help="between a word and its tag (default / or _)")
    add("--workers", type=int, metavar="N", help="keep at most N cores busy (default all)")
    add("--layer", metavar="NAME", help="count by this layer, such as lemma")
    add("--select", action="append", metavar="FIELD=VALUE", help="only these documents")
    add(
        "--keep-case", action="store_false", dest="lowercase", help="do not put words in lower case"
    )
    add("--language", metavar="CODE", help="tokenize by the rules of this language, such as fr")
    add("--hyphens", choices=("split", "keep"), help="in words such as well-known (default split)")
    add("--breaks", choices=("sentence", "punctuation", "line"), help="what no pair may cross")
    add("--symbols", action="store_true", help="take symbols such as $, %% and ** for words")
    add("--markup", choices=("drop", "keep"), help="HTML tags and entities in text (default drop)")
    add("--tokenizer", metavar="MODULE:NAME", help="your own function from a sentence to tokens")


def add_input_and_output(parser: ArgumentParser) -> None:
    add_input(parser)
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, help="default text, or what the extension of --output says")
    text = "write to this file: .txt, .csv, .jsonl, .html, .xlsx, or a picture as .png, .svg, .pdf"
    add("--output", metavar="FILE", help=text)


def add_reference_input(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--reference-input", choices=INPUTS, metavar="KIND", help="--input for the reference alone")
    add("--reference-encoding", metavar="ENCODING", help="--encoding for the reference alone")
    for name, what in ("--word-column", "words"), ("--count-column", "counts"):
        add(name, metavar="NAME", help=f"a frequency list's column of {what}, by heading or number")


def option_of(name: str) -> str:
    """Return the option that sets an argument of the library."""
    return "--keep-case" if name == "lowercase" else "--" + name.replace("_", "-")


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def names_with_spaces(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
