from collections import Counter
from math import log

import numpy as np
import pytest

from catgut.errors import CatgutError
from catgut.words import counts
from catgut.words.counts import count_space


@pytest.fixture
def lines(rng):
    return [" ".join(f"w{i}" for i in rng.geometric(0.1, size=rng.integers(12))) for _ in range(80)]


def by_definition(lines, window, contexts, min_count, smoothing):
    frequency = Counter(" ".join(lines).split())
    words = sorted(
        (w for w in frequency if frequency[w] >= min_count), key=lambda w: (-frequency[w], w)
    )
    columns, n = words[:contexts], Counter()
    for tokens in map(str.split, lines):
        for i, word in enumerate(tokens):
            n.update(
                (word, other)
                for j, other in enumerate(tokens)
                if 0 < abs(i - j) <= (window or len(tokens))
            )
    weight = {c: sum(n[w, c] for w in words) ** smoothing for c in columns}

    def entry(w, c):
        return n[w, c] and max(
            0, log(n[w, c] / sum(n[w, d] for d in columns) / (weight[c] / sum(weight.values())))
        )

    return words, np.array([[entry(w, c) for c in columns] for w in words])


@pytest.mark.parametrize("window", [1, 5, 100, None])
@pytest.mark.parametrize(("contexts", "min_count", "smoothing"), [(None, 1, 1), (7, 3, 0.75)])
def test_ppmi_by_definition(lines, monkeypatch, window, contexts, min_count, smoothing):
    monkeypatch.setattr(counts, "_CHUNK_TOKENS", 100)
    space = count_space(
        iter(lines), window=window, contexts=contexts, min_count=min_count, smoothing=smoothing
    )
    words, matrix = by_definition(lines, window, contexts, min_count, smoothing)
    assert list(space) == words
    np.testing.assert_allclose(list(space.values()), matrix, atol=1e-12)


@pytest.mark.parametrize("dim", [3, 15, 20])
def test_reduction_is_u_root_s(lines, dim):
    u, s, _ = np.linalg.svd(by_definition(lines, 5, 20, 1, 1)[1], full_matrices=False)
    space = count_space(lines, contexts=20, dim=dim)
    expected = (u * s**0.5)[:, :dim]
    expected *= np.sign(expected[abs(expected).argmax(0), range(dim)])
    np.testing.assert_allclose(list(space.values()), expected, atol=1e-7)
    assert space == count_space(lines, contexts=20, dim=dim)


def test_files_and_progress(tmp_path, lines):
    paths, stages = [tmp_path / "a.txt", tmp_path / "b.txt"], {}
    paths[0].write_text("\n".join(lines[:30]).upper())
    paths[1].write_text("\n".join(lines[30:]))
    assert count_space(paths) == count_space(*map(str, paths)) == count_space(lines)
    count_space(lines, dim=2, progress=stages.__setitem__)
    assert stages == dict.fromkeys(
        ["reading", "counting", "reducing"], len(" ".join(lines).split())
    )


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "empty"),
        (["a", "b"], {}, "no words are associated"),
        (["a b"], {"min_count": 2}, "no word occurs 2 times"),
        (["a b"], {"dim": 3}, "only 2 contexts"),
        (["a b"], {"window": 0}, "window"),
        (["a b"], {"smoothing": 0}, "smoothing"),
        ([["a", "b"]], {}, "not list"),
        ("absent.txt", {}, "cannot read"),
    ],
)
def test_bad_input(corpus, options, message):
    with pytest.raises(CatgutError, match=message):
        count_space(corpus, **options)
