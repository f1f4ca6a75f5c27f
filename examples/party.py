"""Party in the State of the Union: python party.py ADDRESSES PICTURE

ADDRESSES has a file for each, with a name such as 1961_john_f_kennedy_d.txt.
"""

import sys
from pathlib import Path

from exactness.corpus import Corpus, distribution, keywords, read_texts


def described(path):
    year, *name, party = path.stem.split("_")
    return {"file": path.name, "year": int(year), "president": " ".join(name), "party": party}


files = sorted(Path(sys.argv[1]).glob("*.txt"))
addresses = Corpus(read_texts(files, metadata=[described(path) for path in files]))
modern = addresses.select(year=lambda year: year >= 1933)
sides = modern.select(party="d"), modern.select(party="r")

for unit in "tokens", "documents", "president":
    found = keywords(*sides, unit=unit, correction="bh", alpha=0.05)
    print(found.notes[0])
    print(f"  {len(found):,} keywords", [row.words[0] for row in found[:6]])

word = keywords(*sides, top=1)[0].words[0]
distribution(modern, word, by="president").plot().savefig(sys.argv[2], dpi=110)
