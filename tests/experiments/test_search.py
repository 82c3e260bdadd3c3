import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from small_world import TAXONOMY, VECTORS, WORLD, plain_scores, write
from support import ROOT

import catgut
from catgut.experiments import executors, rounds, search
from catgut.experiments.candidates import enumerated
from catgut.experiments.checkpoints import Checkpoint
from catgut.experiments.entailment_sets import EXAMPLES, read_set

SMALL = WORLD | {
    "rules": ["mult", "ne-vs", "ne-vse"],
    "measures": ["k_E", "k_BA"],
    "pos": "all",
    "weights": "equal",
    "whiten": False,
    "bootstrap": 50,
}


@pytest.fixture
def files(tmp_path):
    return [write(tmp_path, shape) for shape in ("SV", "SVO")]


def test_the_choice_is_made_on_some_verbs_and_reported_on_the_others(files):
    result, areas = search(files, workers=1, **SMALL), {}
    for data, split in zip(map(read_set, files), result.extra["split"]):
        assert set(split["select_verbs"]).isdisjoint(split["test_verbs"])
        held = np.array([pair.premise[1] in split["test_verbs"] for pair in data.pairs])
        for normalise in ("eigenvalue", "none"):
            space = catgut.WordSpace(VECTORS, TAXONOMY, normalise=normalise)
            for rule in [*SMALL["rules"], "ne-ve-se"]:
                for measure in SMALL["measures"]:
                    scores = plain_scores(data, rule, space, getattr(catgut, measure))
                    found = [
                        roc_auc_score(data.labels[part], scores[part]) for part in (~held, held)
                    ]
                    areas.setdefault((rule, measure, normalise), []).append(found)
    means = {key: np.mean(found, 0) for key, found in areas.items()}
    rows = [row for row in result.rows if row["dataset"] == "all files"]
    assert [row["rank"] for row in rows] == [1, 2, 3] and rows[0]["select"] >= rows[1][
        "select"
    ] >= rows[2]["select"]
    for row in [*rows, result.extra["control"][0]]:
        assert [row["select"], row["auc"]] == pytest.approx(
            means[row["rule"], row["measure"], row["normalise"]]
        )
        assert row["select"] == pytest.approx(
            max(found[0] for key, found in means.items() if key[0] == row["rule"])
        )
        assert row["auc_low"] <= row["auc"] <= row["auc_high"]


def test_every_enumerated_rule_is_ranked_under_a_name_that_can_be_used(files):
    options = SMALL | {"rules": None, "normalise": "none", "bootstrap": 0}
    rows = search(files, workers=1, **options).rows
    ranked = {
        name: {row["rule"] for row in rows if row["dataset"] == name}
        for name in ("set-SV.txt", "set-SVO.txt")
    }
    assert ranked["set-SV.txt"] > {rule.id for rule in catgut.rules(env="all")}
    assert ranked["set-SVO.txt"] - ranked["set-SV.txt"] > {
        rule.id for rule in catgut.rules(3, "all")
    }
    assert {catgut.rule(name).inputs for name in ranked["set-SVO.txt"] if "+" in name} == {2, 3}


def test_results_do_not_depend_on_the_executor(files, monkeypatch):
    expected, environment = search(files, workers=1, **SMALL).to_json(), dict(os.environ)
    assert search(files, workers=2, **SMALL).to_json() == expected and os.environ == environment
    monkeypatch.setattr(executors, "BYTES_IN_FLIGHT", 0)
    with ThreadPoolExecutor(3) as threads:
        assert search(files, executor=threads, **SMALL).to_json() == expected
        assert threads.submit(abs, -1).result() == 1


def test_a_lambda_and_a_role_mapping_are_searched_with_any_workers(files):
    options = SMALL | {"rules": [{"subject": "ne-vs", "object": "ne-vs"}], "normalise": "none"}
    del options["measures"]
    expected = search(files, workers=1, measure="k_BA", **options | {"rules": "ne-vs"}).rows
    for workers in None, 2:
        rows = search(
            files, workers=workers, measure=lambda a, b: catgut.k_BA(a, b), **options
        ).rows
        assert rows[0]["rule"] == "ne-vs for subject, ne-vs for object, mult elsewhere"
        assert rows[0]["measure"] == "<lambda>"
        for key in "select", "auc", "auc_low":
            assert [row[key] for row in rows] == pytest.approx([row[key] for row in expected])


def test_only_functions_that_workers_can_import_go_to_them(tmp_path):
    (tmp_path / "script.py").write_text(
        "import numpy\nfrom catgut.experiments.executors import open_executor\ndef own(): pass\n"
        "for function in own, numpy.vdot:\n"
        "    with open_executor(None, None, 2, [function]) as pool: print(pool is None)"
    )
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (run.stdout.split(), run.stderr) == (["True", "False"], "")


def test_a_checkpoint_knows_a_lambda_by_what_it_computes(files, tmp_path, monkeypatch):
    options = SMALL | {"checkpoint": tmp_path / "search.json", "rules": [{"object": "diag"}]}
    first = search(files, **options | {"measures": lambda a, b: (b - a).trace()})
    monkeypatch.setattr(rounds, "_areas", None)
    again = search(files, **options | {"measures": lambda x, y: np.trace(y - x)})
    assert again.to_json() == first.to_json()
    with pytest.raises(catgut.CatgutError, match="with other options"):
        search(files, **options | {"measures": lambda a, b: (b - a).sum()})


def test_a_dask_cluster_gives_the_same_results(files):
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": None,
        "protocol": "tcp",
    }
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, **local
    ) as cluster:
        found = search(files, scheduler=cluster.scheduler_address, **SMALL)
    assert found.to_json() == search(files, workers=1, **SMALL).to_json()


def test_workers_have_one_blas_thread_and_do_not_rerun_an_unguarded_script(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os\nfrom catgut.experiments.executors import open_executor\nprint('start')\n"
        "with open_executor(None, None, 2) as pool:\n"
        "    print(pool.submit(os.getenv, 'OPENBLAS_NUM_THREADS').result())"
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "8"}
    run = subprocess.run(
        [sys.executable, tmp_path / "script.py"], env=environment, capture_output=True, text=True
    )
    assert (run.stdout.split(), run.stderr) == (["start", "1"], "")


def test_a_dead_worker_is_a_clear_error():
    with (
        pytest.raises(catgut.CatgutError, match="a worker has died"),
        executors.open_executor(None, None, 2) as pool,
    ):
        list(
            executors.run_tasks(
                pool, [executors.Task(key="key", size=0, function=os._exit, arguments=(1,))]
            )
        )


def test_an_interrupted_search_resumes(files, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if (stage, done) == ("scoring rules", 4):
            raise KeyboardInterrupt

    expected, options = (
        search(files, workers=1, **SMALL).to_json(),
        SMALL | {"checkpoint": tmp_path / "search.json"},
    )
    with pytest.raises(KeyboardInterrupt):
        search(files, workers=1, progress=interrupt, **options)
    calls, areas = [], rounds._areas
    monkeypatch.setattr(rounds, "_areas", lambda *given: calls.append(1) or areas(*given))
    assert search(files, workers=1, **options).to_json() == expected and len(calls) == 6 - 4


def test_a_checkpoint_from_another_search_is_refused_and_kept(files, tmp_path):
    (0.5 * catgut.rule("mult")).save(tmp_path / "rule.npz")
    options = SMALL | {
        "checkpoint": (path := tmp_path / "search.json"),
        "workers": 1,
        "rules": [tmp_path / "rule.npz"],
    }
    search(files, **options)
    before = path.read_bytes()
    changes = {
        "options": {"measures": "k_E"},
        "options and splits": {"seed": 1},
        "vectors or hyponyms": {"vectors": VECTORS | {"n1": np.ones(4)}},
        "rules": {"rules": "diag"},
    }
    for what, change in changes.items():
        with pytest.raises(catgut.CatgutError, match=f"with other {what}:"):
            search(files, **options | change)
    (0.5 * catgut.rule("diag")).save(tmp_path / "rule.npz")
    with pytest.raises(catgut.CatgutError, match="with other rules:"):
        search(files, **options)
    files[0].write_text(files[0].read_text().replace(",F", ",T", 1))
    with pytest.raises(catgut.CatgutError, match="with other data"):
        search(files, **options)
    assert path.read_bytes() == before


def test_checkpoints_of_version_1_load_and_damaged_ones_do_not(tmp_path):
    path = shutil.copy(ROOT / "tests" / "fixtures" / "search-v1.json", tmp_path / "search.json")
    given, saved = ({"data": [1]}, {"0/0": (1, 1, 2)}), json.loads(path.read_text())
    assert Checkpoint(path, *given).done["0/0"].tolist() == [[[0.75, 0.5]]]
    broken = [
        saved | {"done": done} for done in ({"0/0": [1]}, {"0/0": [7, None]}, {"9/9": [1, 1]}, [])
    ]
    for text in ["", "[]", "{", *map(json.dumps, broken)]:
        path.write_text(text)
        with pytest.raises(catgut.FormatError, match="not a search's checkpoint"):
            Checkpoint(path, *given)
    path.write_text(json.dumps(saved | {"version": 2}))
    with pytest.raises(catgut.FormatError, match="version 2"):
        Checkpoint(path, *given)


@pytest.mark.parametrize(
    ("shape", "count", "options", "message"),
    [
        ("word", 24, {}, "needs phrases"),
        ("SV", 1, {}, "too few unrelated verbs"),
        ("SV", 24, {"rules": "nvos"}, "shape SVO"),
        ("SV", 24, {"depth": []}, "at least one value"),
        ("SV", 24, {"normalise": "max"}, "unknown normalisation"),
        ("SV", 24, {"workers": 0}, "1 or more"),
        ("SV", 24, {"executor": object()}, "only one of"),
    ],
)
def test_bad_input(tmp_path, shape, count, options, message):
    with pytest.raises(catgut.CatgutError, match=message):
        search(write(tmp_path, shape, count=count), **SMALL | {"workers": 1} | options)


def test_the_new_families_are_ranked_on_swapped_conclusions(tmp_path):
    lines = (EXAMPLES / "example-ordered-SVO.txt").read_text().splitlines()
    (premise, conclusion, _), swapped = lines[1].split(","), lines[2]
    assert swapped == f"{premise},{' '.join(reversed(conclusion.split()))},F"
    (tmp_path / "set-SVO.txt").write_text("\n".join(lines[:81]))
    options = {"pos": "role", "normalise": "none", "weights": "rank", "whiten": False}
    found = search(
        tmp_path / "set-SVO.txt",
        ["traced-addition", *catgut.rules(3, 0, 1, colours=2).where("keeps-all")[:2]],
        family="shifted",
        measure="k_corr",
        bootstrap=0,
        workers=1,
        **options,
    )
    select = {row["rule"]: row["select"] for row in found.rows}
    assert "@" in found.rows[0]["rule"] and any("~" in name for name in select)
    assert select["0.6*ns-ve+0.4*ne-vs@v:shift"] > select["traced-addition"]
    assert {"nv~s", "ns-vo~n"} <= set(enumerated(["two-colour"]))
    with pytest.raises(catgut.CatgutError, match="two-colour"):
        search(family="two-color")
