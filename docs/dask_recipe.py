from functools import partial

import dask.bag

from exactness.corpus import DocumentCounts, count_pairs, keywords, read_texts


def on_cluster(client, paths, count):
    """Count shards of the files and add them up. Every worker must be able to open the paths."""
    shards = dask.bag.from_sequence(paths)
    total = shards.reduction(lambda shard: count(read_texts(shard)), sum, split_every=4)
    return client.compute(total).result()


def count_on_cluster(client, paths, window=1):
    return on_cluster(client, paths, lambda texts: count_pairs(texts, window))


def keywords_on_cluster(client, target, reference, max_length=1, **options):
    count = partial(DocumentCounts, max_length=max_length)
    counts = [on_cluster(client, paths, count) for paths in (target, reference)]
    return keywords(*counts, max_length=max_length, **options)
