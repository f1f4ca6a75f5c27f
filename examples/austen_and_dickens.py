"""What marks Austen from Dickens: python austen_and_dickens.py NOVELS PICTURE

NOVELS has the folders austen and dickens, with a file for each novel.
"""

import sys

from exactness.corpus import Corpus, keywords, read_texts

novels = Corpus(read_texts(sys.argv[1]))
austen, dickens = novels.select(folder="austen"), novels.select(folder="dickens")

words = keywords(austen, dickens, correction="bh")
print(words.notes[0])
print("Keywords:", sum(row.adjusted_pvalue <= 0.05 for row in words))
print("Austen's:", ", ".join(row.words[0] for row in words[:10]))
words.plot().savefig(sys.argv[2], dpi=110)

by_tokens = keywords(austen, dickens, unit="tokens", top=10)
print("As tokens alone:", ", ".join(row.words[0] for row in by_tokens))

habits = keywords(dickens, austen, min_length=3, max_length=5, correction="bh", alpha=0.05, top=8)
print("Dickens's phrases:", ", ".join(row.phrase for row in habits))
