"""A made-up taxonomy with short vectors, sets of pairs over it, and the slow way to score them."""

import numpy as np

import catgut

KINDS = 12
TAXONOMY = [
    (f"{part}{kind}{'abc'[child]}", f"{part}{kind}")
    for part in "nv"
    for kind in range(KINDS)
    for child in range(3)
]
_rng = np.random.default_rng(0)
VECTORS = {
    word: _rng.normal(size=4) for word in sorted({word for pair in TAXONOMY for word in pair})
}
WORLD = {"vectors": VECTORS, "taxonomy": TAXONOMY}
PARTS = {"SV": "nv", "VO": "vn", "SVO": "nvn", "word": "n"}


def lines(shape, mixed=True, count=24):
    rng, found = np.random.default_rng(len(shape)), []
    for place in range(count):
        kinds = [place % KINDS if part == "v" else rng.integers(KINDS) for part in PARTS[shape]]
        broad = [f"{part}{kind}" for part, kind in zip(PARTS[shape], kinds)]
        premise, conclusion = (
            " ".join(word + rng.choice(list("abc")) for word in broad),
            " ".join(broad),
        )
        unrelated = " ".join(
            f"{part}{(kind + 5) % KINDS}" for part, kind in zip(PARTS[shape], kinds)
        )
        found += [
            f"{premise},{conclusion},T",
            f"{conclusion},{premise},F",
            *[f"{premise},{unrelated},F"] * mixed,
        ]
    return found


def write(folder, shape, mixed=True, count=24):
    path = folder / f"set-{shape}.txt"
    path.write_text("\n".join(lines(shape, mixed, count)))
    return path


def write_world(folder):
    """The options that give a command this world."""
    catgut.Vectors(VECTORS).save(folder / "vectors.txt")
    (folder / "taxonomy.txt").write_text("\n".join(map(",".join, TAXONOMY)))
    return ["--vectors", str(folder / "vectors.txt"), "--taxonomy", str(folder / "taxonomy.txt")]


def compose(rule, space, shape, words):
    matrices = [space[word] for word in words]
    if shape == "SVO":
        subject, verb, object_ = matrices
        return (
            rule(subject, verb, object_) if rule.inputs == 3 else rule(subject, rule(object_, verb))
        )
    return rule(*matrices) if shape == "SV" else rule(*matrices[::-1])


def plain_scores(data, rule, space, measure=catgut.k_E):
    rule = catgut.rule(rule)
    sides = ([compose(rule, space, data.shape, side) for side in pair[:2]] for pair in data.pairs)
    return np.array([measure(a, b) for a, b in sides]).round(12)
