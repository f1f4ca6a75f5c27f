"""Keywords: how often they are false, how many true ones are found, and how long they take."""

import csv
import gzip
from functools import cache, partial

import numpy as np
from scipy.stats import binom, mannwhitneyu

from exactness.arrays.ranks import outcomes
from exactness.corpus import Corpus, DocumentCounts, count_words, keywords, read_table, read_texts
from exactness.corpus.counting import words

from .timing import SHARED, best_times, compare, limit

SPLITS = 100
CORPORA = SHARED / "corpora"


def found(*corpora, correction="holm", **options):
    return len(keywords(*corpora, correction=correction, alpha=0.05, **options))


def found_afresh(*corpora):
    """Without the word counts and the null distribution that an earlier question leaves behind."""
    words._KNOWN.clear()
    outcomes._swept.cache_clear()
    return found(*corpora)


def false_keywords(work, split, most=5, **options):
    """The share of random splits with any keyword, against a bound with a binomial margin."""
    random, with_any = np.random.default_rng(0), np.zeros(2)
    for _ in range(SPLITS):
        sides = split(random)
        with_any += [found(*sides, correction=x, **options) > 0 for x in ("holm", "bh")]
    by_holm, by_rate = 100 * with_any / SPLITS
    margin = round(100 * binom.ppf(0.99, SPLITS, most / 100) / SPLITS)
    detail = f"% of splits (Holm {by_holm:.0f}, BH {by_rate:.0f}; aim {most})"
    limit(work, max(by_holm, by_rate), detail, margin)


def errors(text):
    corpus, order = text.corpus, np.arange(len(text.corpus.documents))
    matrix, _ = DocumentCounts(corpus).to_matrix()
    numbers = {word: i for i, word in enumerate(DocumentCounts(corpus))}
    tokens = [
        np.array([numbers[x] for row in corpus.select(order == i) for x in row]) for i in order
    ]

    def whole(chosen):
        return DocumentCounts.from_matrix(matrix[chosen])

    def cut(chosen, parts, random):
        """From a random place, going round, since the starts and ends of texts really differ."""
        texts = (np.roll(tokens[i], random.integers(len(tokens[i]))) for i in chosen)
        return DocumentCounts(x[: len(x) // parts + 1] for x in texts)

    def split(size, others=None, parts=1):
        def sides(random):
            target, reference = np.split(random.permutation(order), [size])
            return whole(target) if parts == 1 else cut(target, parts, random), whole(
                reference[:others]
            )

        return sides

    half, tenth, most = (int(share * len(order)) for share in (0.5, 0.1, 0.8))
    for size, others in (half, None), (tenth, None), (10, 10), (5, 5), (1, None):
        false_keywords(f"{size} against {others or 'the rest'}", split(size, others))
    for size, others in (half, None), (most, None), (10, 10), (5, 5):
        for parts in 2, 5, 20:
            work = f"{size} cut to 1/{parts}, against {others or 'the rest'}"
            false_keywords(work, split(size, others, parts), most=10)
    for size in tenth, half, len(order) - tenth:

        def against_counts(random, size=size):
            target, reference = split(size)(random)
            return target, dict(reference)

        false_keywords(f"{size} against a list of the rest", against_counts)


def speed(text):
    corpus = text.corpus
    matrix, _ = DocumentCounts(corpus).to_matrix()
    dense = matrix[:, np.flatnonzero((matrix > 0).sum(0) >= 5)].toarray() / matrix.sum(1)[:, None]
    alternate = np.arange(len(dense)) % 2 == 0
    for work, mask in ("alternate documents", alternate), ("two halves", np.array(text.first_half)):
        sides, rates = (corpus.select(mask), corpus.select(~mask)), (dense[mask], dense[~mask])
        peer = "SciPy mannwhitneyu", partial(mannwhitneyu, *rates, method="asymptotic"), 2
        compare(f"keywords of {work}, by Holm", partial(found, *sides), peer)
        compare(
            "the same, asked for the first time", partial(found_afresh, *sides), (*peer[:2], None)
        )


@cache
def addresses():
    """The State of the Union, with what each file's name says."""
    texts = Corpus(read_texts(CORPORA / "state-of-the-union"))
    names = [name.rsplit("/")[-1].split(".")[0].split("_") for name in texts.documents]
    years, presidents = np.array([int(x[0]) for x in names]), ["_".join(x[1:-1]) for x in names]
    metadata = {"year": years, "period": years // 20, "president": presidents}
    return Corpus.from_documents((texts.select(document=x) for x in texts.documents), metadata)


def studies():
    """Power and error on the corpora in ../shared."""
    austen, dickens = (Corpus(read_texts(CORPORA / "novels" / x)) for x in ("austen", "dickens"))
    limit("Austen against Dickens", found(austen, dickens, correction="bh"), "by BH", least=1800)
    corpus, order, random = addresses(), np.arange(233), np.random.default_rng(0)

    def sides(mask):
        return corpus.select(mask), corpus.select(~mask)

    limit("the first 110 addresses", found(*sides(order < 110)), "by Holm", least=1250)
    limit("the last 20", found(*sides(order > 212)), "by Holm", least=350)
    draws = [
        [np.isin(order, random.choice(x, 20, False)) for x in np.split(order, [110])]
        for _ in range(8)
    ]
    mean = np.mean([found(*map(corpus.select, masks)) for masks in draws])
    limit("20 early against 20 late, mean of 8", mean, "by Holm", least=85)
    early, late = sides(order < 110)
    limit("the first 110 against a list", found(early, count_words(late)), "by Holm", least=250)

    presidents, periods = (np.array(corpus.metadata[x]) for x in ("president", "period"))

    def by_president(random):
        names = np.unique(presidents)
        return sides(np.isin(presidents, random.choice(names, len(names) // 2, False)))

    false_keywords("presidents dealt at random", by_president, unit="president")
    chances = np.interp(periods, [periods.min(), periods.max()], [0.1, 0.9])
    false_keywords(
        "labels that follow the period", lambda x: sides(x.random(233) < chances), within="period"
    )
    false_keywords(
        "random halves, phrases of up to 4",
        lambda x: sides(x.permutation(order) < 116),
        max_length=4,
    )

    answers = Corpus(read_table(CORPORA / "labelled/answers.jsonl.xz"))
    models, prompts = (
        np.array(answers.metadata["model"]),
        np.unique(answers.metadata["prompt"], return_inverse=True)[1],
    )
    pair = answers.select(model="gpt-4o"), answers.select(model="davinci-003")
    limit(
        "gpt-4o against davinci-003 by prompt",
        found(*pair, within="prompt", correction="bh"),
        "by BH",
        least=65,
    )

    def swapped(random):
        is_first = (models == "gpt-4o") == (random.random(len(prompts)) < 0.5)[prompts]
        return [answers.select((models != "llama-3-70b") & (is_first == x)) for x in (True, False)]

    false_keywords("their answers swapped at random", swapped, within="prompt")


def groups():
    """Every category's top ten from the texts, and the growth of time with the documents."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.preprocessing import LabelBinarizer, normalize

    with gzip.open(CORPORA / "labelled/banking77.csv.gz", "rt", encoding="utf-8") as file:
        texts, labels = zip(*((row["text"], row["category"]) for row in csv.DictReader(file)))

    def c_tf_idf():
        vectorizer = CountVectorizer()
        counts = LabelBinarizer(sparse_output=True).fit_transform(
            labels
        ).T @ vectorizer.fit_transform(texts)
        weights = np.log1p(counts.sum(1).mean() / np.asarray(counts.sum(0)))
        scores = normalize(counts, "l1").multiply(weights).toarray()
        return vectorizer.get_feature_names_out()[np.argsort(-scores)[:, :10]]

    for work, options in ("", {}), (", by Holm", {"correction": "holm", "alpha": 0.05}):
        compare(
            f"top ten of 77 categories{work}",
            lambda options=options: keywords(
                Corpus.from_texts(texts, {"category": labels}), by="category", top=10, **options
            ),
            ("c-TF-IDF", c_tf_idf, 0.25),
        )

    random = np.random.default_rng(0)
    sizes = 100_000, 1_000_000
    sides = [
        [Corpus(random.zipf(1.2, (n // 2, 12 + i)) % 100_000) for i in range(2)] for n in sizes
    ]
    small, large = best_times(*(lambda pair=pair: found(*pair) for pair in sides))
    limit(
        "1,000,000 documents against 100,000", large / small, f"times as long ({large:.1f} s)", 15
    )
