import dask.bag

from exactness.corpus import count_pairs, read_texts


def count_on_cluster(client, paths, window=1):
    """Every worker must be able to open the paths."""

    def count(shard):
        return count_pairs(read_texts(shard), window)

    shards = dask.bag.from_sequence(paths)
    return client.compute(shards.reduction(count, sum, split_every=4)).result()
