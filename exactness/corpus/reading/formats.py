"""Recognizing files that are not prose, so that they are never read as prose."""

import re
from itertools import islice

#: The characters at the start of a file that show what it is.
LOOKED_AT = 20_000
#: The kind of input that each extension stands for. Any other stands for text.
KINDS_BY_EXTENSION = {
    extension: kind
    for kind, extensions in {
        "html": ".html .htm .xhtml",
        "subtitles": ".srt .vtt .sbv",
        "csv": ".csv",
        "tsv": ".tsv",
        "jsonl": ".jsonl .ndjson",
        "json": ".json",
        "parquet": ".parquet .pq",
        "arrow": ".arrow .arrows .feather .ipc",
        "xml": ".xml .tei",
        "tagged": ".pos .tagged",
        "conllu": ".conllu .conllup .conll",
        "vertical": ".vrt .vert",
        "frequencies": ".freq",
    }.items()
    for extension in extensions.split()
}
# What each kind is called, and its reader, if that is not `read_texts`.
_READERS = {
    "csv": ("a table", "read_table"),
    "tsv": ("a table", "read_table"),
    "jsonl": ("JSON Lines", "read_table"),
    "json": ("JSON", "read_table"),
    "parquet": ("a Parquet file", "read_table"),
    "arrow": ("an Arrow file", "read_table"),
    "xml": ("XML", "read_xml"),
    "tagged": ("tagged text", "read_tagged"),
    "conllu": ("CoNLL-U", "read_conllu"),
    "vertical": ("a vertical file", "read_vertical"),
    "frequencies": ("a frequency list", "read_frequencies"),
}
_SIGNATURES = {
    b"%PDF-": "a PDF; extract its text first, with pdftotext for example",
    b"PK\x03\x04": "an office file or a zip archive; save it as text or CSV, or give the path of "
    "an archive whose name ends with .zip",
    b"\xd0\xcf\x11\xe0": "an office file; save it as text or CSV",
    b"{\\rtf": "an RTF file; save it as text",
    b"PAR1\x15": 'a Parquet file; read it with read_table and input="parquet", or --input parquet',
    b"ARROW1\0": 'an Arrow file; read it with read_table and input="arrow", or --input arrow',
    b"\x89exactness": "a saved corpus, which must be a file on disk that is not packed; "
    "give the path of that file to Corpus.open or to the command",
    b"\x89PNG": "a picture; name only the files of text",
    b"\xff\xd8\xff": "a picture; name only the files of text",
    b"\x1f\x8b": "compressed with gzip; unpack it, or end its name with .gz",
    b"BZh91AY": "compressed with bzip2; unpack it, or end its name with .bz2",
    b"\xfd7zXZ": "compressed with xz; unpack it, or end its name with .xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it, or end its name with .zst",
}
_TAR_SIGNATURE = slice(257, 262)

#: The line that gives the times of a subtitle. Its two groups are the start and the end.
CUE_TIMES = re.compile(
    r"[ \t]*((?:\d+:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?)(?:[ \t]*--?>[ \t]*|,(?=\d:\d\d:\d\d\.\d{3}$))"
    r"((?:\d+:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?).*",
    re.MULTILINE,
)
_SUBTITLES = re.compile(rf"(?:WEBVTT\b|(?:\d+[ \t]*\n+)?{CUE_TIMES.pattern})", re.MULTILINE)
_PROLOG = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:[^-]|-(?!->))*-->\s*)*"
_HTML = re.compile(rf"{_PROLOG}<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HTML_END_TAG = re.compile(r"</(?:p|div|span|a|li|td|h\d)>", re.IGNORECASE)
_XML = re.compile(rf"\s*<\?xml|{_PROLOG}<(?:!doctype|tei|\w+[^<>]*\sxmlns)", re.IGNORECASE)
#: The start of an object, or of an array of objects or strings.
JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*"')

_NUMBER, _WORD, _GAP = r'"?\d[\d.,]*"?', r"[^\s,;]+", r"[ \t,;]+"
# A file is of a kind if nearly all of its first lines, comments and tags apart, look like this.
_LINES = {
    "conllu": re.compile(r"\d[\d.-]*(?:\t[^\t]*){9}"),
    "jsonl": re.compile(r'\s*\{\s*".*\}\s*'),
    "frequencies": re.compile(
        rf"\s*(?:{_NUMBER}{_GAP})?(?:{_WORD}{_GAP}){{1,2}}{_NUMBER}(?:{_GAP}{_NUMBER}){{0,5}}\s*"
        rf"|\s*(?:\d+\s+){{1,2}}\S+(?:\s+[\w-]{{1,4}})?\s*"
    ),
    "vertical": re.compile(r"\S+(?:\t\S+)+"),
    "tsv": re.compile(r"[^\t]*\S\t.*"),
}
_ONE_IN = 4  # lines may look otherwise, such as a title and a header
_FEWEST_LINES, _MOST_LINES, _LONGEST_WORD_LINE = 3, 24, 200
_LONGEST_TITLES = 100  # characters, above a short list
_MOST_COLUMNS = 12  # of a frequency list
_CSV_HEADER = re.compile(r'"?\w+"?(?:([,;])"?\w+"?)+')

# The tags of Brown, Penn, CLAWS, STTS and UD, such as nn-tl, PRP$, NN1, $. and PROPN.
_TAGGED = re.compile(r"\S+[/_](?:[A-Z$][A-Z\d$*+|.,:(-]{0,11}|[a-z]{2,4}[$*]*(?:[-+]\S+)?|\W{1,2})")
_TAGGED_LOOKED_AT, _FEWEST_TAGGED = 1000, 4  # characters, and tokens
_MARKUP_AMONG_TAGS = re.compile(r"<[^<>]*>|(?<!\S)(?:\[|\]|=+)(?!\S)")

_DATE, _TIME = r"\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4}\.?", r"\d\d?[:.]\d\d"
_ANY_TIME, _FIRST_STAMP_WITHIN = re.compile(r"[:.]\d\d"), 1000  # characters
# A bare "3:16" is not enough, since the verses of scripture start like that.
_STAMPED_LINE = re.compile(
    rf"[\u200e\u200f ]*(?:[\[(]?{_DATE}(?:,? (?:\w+ )?|T){_TIME}|[\[(]{_TIME}[^\])]{{0,9}}[\])]"
    rf"|{_TIME}(?::\d\d\b| +<)|[A-Z][a-z]{{2}} +\d+(?:, \d{{4}},?)? {_TIME}"
    rf"|.{{1,40}}(?:, \[| \u2014 | - ){_DATE},? {_TIME}|\S.{{0,40}}  \[?{_TIME}(?: [AP]M)?\]?\s*$)"
)


def check_not_binary(name: str, start: bytes) -> None:
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            raise ValueError(f"{name} is {what}")
    if start[_TAR_SIGNATURE] == b"ustar" and b"\0" in start:
        raise ValueError(f"{name} is a tar archive; unpack it")


def kind_of_prose(name: str, extension: str, start: str) -> str:
    """Tell plain "text" from "html" and "subtitles", and refuse a file that is none of them."""
    start = start[:LOOKED_AT]
    kind = _kind_by_marker(start.lstrip(), KINDS_BY_EXTENSION.get(extension))
    if kind in ("html", "subtitles"):
        return kind
    to_force = 'input="text" or --input text reads it as prose all the same'
    by_lines = kind_of_lines(start)
    if kind is None and by_lines != "jsonl" and _is_stamped(start):
        raise ValueError(
            f"{name} looks like a chat or a log, whose times and names are not words; make it a "
            f"table with a column of text, for read_table; {to_force}"
        )
    if kind := by_lines or kind or (_is_tagged(start) and "tagged") or None:
        what, reader = _READERS[kind]
        raise ValueError(
            f"{name} looks like {what}, not prose; read it with {reader}, or with --input {kind} "
            f"(--reference-input {kind} for a reference); {to_force}"
        )
    if start.startswith("[Script Info]"):
        raise ValueError(f"{name} holds SubStation subtitles; save them as SRT; {to_force}")
    return "text"


def _kind_by_marker(start: str, by_extension: str | None) -> str | None:
    if by_extension in ("html", "subtitles"):
        return by_extension
    for kind, marker in ("subtitles", _SUBTITLES), ("html", _HTML), ("xml", _XML), ("json", JSON):
        if marker.match(start):
            return kind
    if not by_extension and start.startswith("<") and _HTML_END_TAG.search(start):
        return None if kind_of_lines(start) or _is_tagged(start) else "html"
    return by_extension


def _is_stamped(start: str) -> bool:
    """Tell whether lines start with times. A message may have several lines, so not all need to."""
    if not _ANY_TIME.search(start, 0, _FIRST_STAMP_WITHIN):
        return False
    lines = list(filter(str.strip, start.split("\n", 2 * _MOST_LINES)[: 2 * _MOST_LINES]))
    if len(lines) < _FEWEST_LINES or _CSV_HEADER.fullmatch(lines[0]):
        return False
    stamped = [bool(_STAMPED_LINE.match(line)) for line in lines]
    return sum(stamped) >= max(_FEWEST_LINES, len(lines) / (_ONE_IN if stamped[0] else 2))


def _is_tagged(start: str) -> bool:
    start = start[:_TAGGED_LOOKED_AT]
    if start.count("/") + start.count("_") < _FEWEST_TAGGED:
        return False
    tokens = _MARKUP_AMONG_TAGS.sub(" ", start).split()
    tagged = sum("://" not in token and bool(_TAGGED.fullmatch(token)) for token in tokens)
    return tagged >= max(_FEWEST_TAGGED, len(tokens) - len(tokens) // _ONE_IN)


def kind_of_lines(start: str) -> str | None:
    """Return the kind of input that a file's first lines show, or None for prose."""
    lines = [x for x in start[:LOOKED_AT].split("\n") if x.strip() and x[0] not in "#<"]
    if not lines:
        return None
    header = _CSV_HEADER.fullmatch(lines[0])
    is_table = header and lines[1:] and all(header[1] in line for line in lines[:_FEWEST_LINES])
    # Spread out, so that a book's table of contents does not pass for a list.
    lines = lines[:: len(lines) // _MOST_LINES + 1]
    for kind, pattern in _LINES.items():
        others = (x for x in lines if not (_may_be(kind, x) and pattern.fullmatch(x)))
        enough = len(lines) >= _FEWEST_LINES or kind in ("conllu", "jsonl")
        misfits = list(islice(others, len(lines) // _ONE_IN + 1))
        # A paragraph with a few figures below it is prose, though most of its lines are not.
        is_prose = sum(map(len, misfits)) > max(_LONGEST_TITLES, sum(map(len, lines)) // 2)
        if enough and len(misfits) <= len(lines) // _ONE_IN and not is_prose:
            return kind
    return "csv" if is_table else None


def _may_be(kind: str, line: str) -> bool:
    """Rule most lines of prose out at once, which the patterns are slow to do."""
    if kind == "frequencies":
        return (
            len(line) <= _LONGEST_WORD_LINE
            and len(line.split(None, _MOST_COLUMNS)) <= _MOST_COLUMNS
        )
    return kind == "jsonl" or "\t" in line
