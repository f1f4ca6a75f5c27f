"""Which phrases one language model overuses: python model_phrases.py ANSWERS PICTURE

ANSWERS is a table with the fields model, prompt and text.
"""

import sys

from exactness.corpus import Corpus, concordance, keywords, read_table

answers = Corpus(read_table(sys.argv[1]))
habits = keywords(
    answers,
    by="model",
    within="prompt",
    min_length=2,
    max_length=4,
    correction="bh",
    alpha=0.05,
    top=8,
)
print(habits.notes[0])
for model in habits.sides:
    print(f"{model}:", ", ".join(row.phrase for row in habits if row.group == model))
habits.plot().savefig(sys.argv[2], dpi=110)

first = next(row for row in habits if row.group == "gpt-4o")
print(f"Lines behind {first.phrase!r}:", len(concordance(answers, first)))
