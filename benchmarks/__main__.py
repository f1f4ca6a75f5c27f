"""Time exactness beside its peers and print the ratios: python -m benchmarks FOLDER..."""

import argparse
import os
import platform
from importlib.metadata import version

from . import (
    accuracy,
    bulk,
    files,
    keywords,
    larger,
    merging,
    queries,
    ranking,
    saved,
    scale,
    single,
    terms,
)
from .timing import Text

ON_EACH_TEXT = {
    "single": single.on_text,
    "bulk": bulk.on_text,
    "ranking": ranking.on_text,
    "merging": merging.on_text,
    "files": files.on_text,
    "keywords": keywords.speed,
    "errors": keywords.errors,
}
ONCE = {
    "dense": single.dense,
    "conllu": files.conllu,
    "tables": files.tables,
    "terms": terms.run,
    "studies": keywords.studies,
    "groups": keywords.groups,
    "larger": larger.run,
    "scale": scale.run,
    "saved": saved.run,
    "queries": queries.run,
    "accuracy": accuracy.run,
}
PEERS = (
    "numpy",
    "scipy",
    "nltk",
    "exact-tests",
    "fast-fisher",
    "association-measures",
    "polars",
    "gensim",
    "scikit-learn",
    "pyconll",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("texts", nargs="*", metavar="FOLDER", help="a folder of .txt files in UTF-8")
parser.add_argument("--only", nargs="+", choices=[*ON_EACH_TEXT, *ONCE])
arguments = parser.parse_args()
wanted = arguments.only or [*ON_EACH_TEXT, *ONCE]

print(f"Python {platform.python_version()}, {os.cpu_count()} cores of {platform.machine()}")
print(", ".join(f"{name} {version(name)}" for name in PEERS))
for path in arguments.texts:
    text = Text(path)
    print(f"\n== {text.name}: {text.tokens:,} tokens, {len(text.cells[0]):,} distinct pairs")
    for name in filter(wanted.__contains__, ON_EACH_TEXT):
        ON_EACH_TEXT[name](text)
for name in filter(wanted.__contains__, ONCE):
    print(f"\n== {name}")
    ONCE[name]()
