"""The command on 100M words: from files and from a saved corpus, with its peak memory.

The files are the shared novels and addresses, again and again with their letters swapped. So
each copy brings new words and phrases, which is harder on memory than real text of that size.
"""

import lzma
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from exactness.corpus import Corpus

from .timing import SHARED, compare, limit

_COPIES = 16  # of 6.4M words each


def write_copies(folder, copies):
    corpora = SHARED / "corpora"
    paths = sorted([*corpora.glob("novels/*/*"), *corpora.glob("state-of-the-union/*")])
    for i, path in enumerate(paths):
        data = path.read_bytes()
        text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode()
        for copy in range(copies):
            letters = ascii_lowercase[copy:] + ascii_lowercase[:copy]
            table = str.maketrans(
                ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper()
            )
            (folder / f"{copy}-{i}.txt").write_text(text.translate(table), "utf-8")


def peak_of(*arguments):
    """Run the command, and return the most bytes that it had in memory."""
    command = [sys.executable, "-m", "exactness", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run(copies=_COPIES):
    with TemporaryDirectory() as temporary:
        folder, saved = Path(temporary, "texts"), Path(temporary, "texts.corpus")
        folder.mkdir()
        write_copies(folder, copies)
        peak = peak_of("save", folder, "--output", saved)
        size = Corpus.open(saved).size
        limit(f"peak while saving {size / 1e6:.0f}M tokens", peak / size, "bytes a token", 14)
        for given in folder, saved:
            peak = peak_of("phrases", given, "--top", 100)
            limit(f"peak of the top phrases of {given.name}", peak / size, "bytes a token", 20)
        search = partial(peak_of, "concordance", "hands in his pockets")
        limit("peak of a concordance of texts.corpus", search(saved) / 1e6, "MB", 600)
        compare("its time", partial(search, saved), ("from the files", partial(search, folder), 15))
