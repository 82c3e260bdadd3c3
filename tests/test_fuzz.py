"""Whatever our own parsers are given, only our own errors come out."""

import contextlib
import json
import random

import numpy as np
import pytest
from support import REFERENCE, ROOT

import catgut
from catgut.grammar.pregroup import parse_type

PIECES = [
    *"\\/|*()<>,.:;=#{}-+ \n\t'\"\0é⊙λ²٣",
    "np",
    "s",
    "n.r",
    "x",
    "fst",
    "e",
    "1e999",
    "0.5",
    "\\x. ",
    "role=",
    "cost=",
]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    3,
    10**30,
    1.5,
    float("inf"),
    "",
    "x",
    "copy",
    "sum",
    "np|np",
    [],
    [[]],
    [["n", 1]],
    {},
    {"kind": "cup"},
]


def garble(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(["", *PIECES]) + text[at + rng.choice([0, 0, 1, 3]) :]
    return text


def damage(tree, rng):
    """Replace or drop one value, at any depth."""
    if not isinstance(tree, dict | list) or not tree or rng.random() < 0.08:
        return (
            garble(tree, rng)
            if isinstance(tree, str) and rng.random() < 0.5
            else rng.choice(ODD_VALUES)
        )
    tree = tree.copy()
    keys = list(tree) if isinstance(tree, dict) else range(len(tree))
    key = rng.choices(keys, [1 + len(json.dumps(tree[key])) ** 0.5 for key in keys])[0]
    tree[key] = damage(tree[key], rng)
    if rng.random() < 0.05:
        del tree[key]
    return tree


def outcomes(function, inputs):
    accepted = 0
    for value in inputs:
        with contextlib.suppress(catgut.CatgutError):
            function(value)
            accepted += 1
    return accepted


def use_lexicon(text):
    lexicon = catgut.Lexicon.parse(text)
    for reading in catgut.parse("gary loves his code and bob does too", lexicon=lexicon, limit=3):
        repr((reading, reading.paraphrase, reading.label))
        catgut.evaluate(reading, catgut.Vectors({entry.word: [1, 2] for entry in lexicon}))


@pytest.mark.parametrize(
    "function, seeds",
    [
        (parse_type, [r"((np\s)|(np\s))/(a*b)", "n.r s n.l.l"]),
        (
            lambda text: str(catgut.Term.parse(text).normal()),
            [r"(\f x. f <x, fst (f x)>) (\y. snd y) <a, b>", r"(\x. x x) (\x. x y)"],
        ),
        (
            lambda text: catgut.rule(text)(np.eye(2), np.eye(2)),
            ["ne-vs", "nvo-se", "0.5*mult + 2*traced-noun"],
        ),
        (
            use_lexicon,
            [
                (REFERENCE / "lcc.lexicon").read_text()
                + "code : n = who drinks student {cost=1 role=noun}"
            ],
        ),
        (lambda text: catgut.parse(text, limit=2), ["Gary's dog doesn't bark, and so does Bob."]),
    ],
    ids=["types", "terms", "rules", "lexicons", "sentences"],
)
def test_text(function, seeds):
    rng = random.Random(0)
    count = 1000 if len(seeds) > 1 else 150
    assert 0 < outcomes(function, (garble(rng.choice(seeds), rng) for _ in range(count))) < count


@pytest.mark.parametrize("name", ["lcc", "pregroup", "frobenius"])
def test_diagram_json(name):
    rng, tree = (
        random.Random(0),
        json.loads((ROOT / f"tests/fixtures/diagram-v1-{name}.json").read_text()),
    )

    def use(text):
        catgut.to_json(diagram := catgut.from_json(text))
        catgut.simplify(diagram)

    assert 0 < outcomes(use, (json.dumps(damage(tree, rng)) for _ in range(300))) < 300


def test_saved_rules(tmp_path):
    rng, saved, path = random.Random(0), ROOT / "tests/fixtures/rule-v1.npz", tmp_path / "rule.npz"
    arrays, data = dict(np.load(saved)), saved.read_bytes()

    def use(kind):
        if kind == "bytes":
            at = rng.randrange(len(data))
            path.write_bytes(data[:at] + rng.randbytes(1) + data[at + 1 :] * rng.choice([0, 1, 1]))
        elif kind == "header":
            np.savez(
                path,
                **arrays | {"header": json.dumps(damage(json.loads(arrays["header"].item()), rng))},
            )
        else:
            shape = [rng.randrange(4) for _ in range(rng.randrange(6))]
            np.savez(
                path, **arrays | {"kraus0": np.full(shape, rng.choice([1.0, np.nan, 1j, "a"]))}
            )
        catgut.rule(path)(np.eye(2), np.eye(2))

    assert 0 < outcomes(use, ["bytes", "header", "array"] * 200) < 600
