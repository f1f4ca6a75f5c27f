"""The manual's recipe, on a real cluster."""

import os
import runpy
from pathlib import Path

import pytest

from exactness.corpus import count_pairs, keywords, read_texts

from .samples import zipf_text

RECIPE = Path(__file__).parents[2] / "docs" / "dask_recipe.py"


@pytest.mark.large
def test_two_worker_processes_give_the_single_pass_result(tmp_path):
    distributed = pytest.importorskip("dask.distributed")
    paths = [tmp_path / f"{i}.txt" for i in range(11)]
    for i, path in enumerate(paths):
        path.write_text(". ".join(map(" ".join, zipf_text(2000, seed=i))))
    recipe = runpy.run_path(str(RECIPE))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        assert recipe["count_on_cluster"](client, paths, 2) == count_pairs(read_texts(paths), 2)
        found = recipe["keywords_on_cluster"](client, paths[:5], paths[5:])
        assert found == keywords(read_texts(paths[:5]), read_texts(paths[5:]))
        assert found.unit == "documents"
        found = recipe["keywords_on_cluster"](client, paths[:5], paths[5:], max_length=3)
        assert found == keywords(read_texts(paths[:5]), read_texts(paths[5:]), max_length=3)
