"""Triples are the same wherever the corpus is parsed."""

import pytest

from catgut.experiments import extract_triples


def test_a_dask_cluster_gives_the_same_triples():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    corpus = ["Cats chase mice. The dog ate a bone."] * 15
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", **local
    ) as cluster:
        found = extract_triples(corpus, scheduler=cluster.scheduler_address)
    assert found.counts == {("cat", "chase", "mouse"): 15, ("dog", "eat", "bone"): 15}
