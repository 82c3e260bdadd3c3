"""Each case gives catgut and its peers as functions of no arguments, after checking that they agree."""

from __future__ import annotations

import functools
import itertools
import sys
from pathlib import Path

import numpy as np
from discopy import tensor
from discopy.grammar import pregroup
from measure import Process

import catgut

TESTS = Path(__file__).parent.parent / "tests"
sys.path.insert(0, str(TESTS))
from plain_search import plain_readings  # noqa: E402
from support import clauses, random_psd  # noqa: E402

LCC, PREGROUP = (
    catgut.Lexicon.load(TESTS / "reference" / f"{name}.lexicon") for name in ("lcc", "pregroup")
)
RNG = np.random.default_rng(0)


def agree(contenders, tolerance=1e-9):
    first, *others = (np.asarray(run()) for run in contenders.values())
    for other in others:
        np.testing.assert_allclose(other, first, rtol=tolerance, atol=tolerance * abs(first).max())
    return contenders


def _svo(m=50):
    """The diagram, its arrays, and DisCoPy's functor to a tensor diagram."""
    diagram = catgut.parse("clowns tell truth", lexicon=PREGROUP)[0].diagram
    arrays = {
        "clowns": RNG.normal(size=m),
        "tell": RNG.normal(size=(m, m, m)),
        "truth": RNG.normal(size=m),
    }
    functor = pregroup.Functor(
        lambda _: tensor.Dim(m),
        lambda box: tensor.Box(
            box.name, tensor.Dim(1), tensor.Dim(m) ** len(box.cod), arrays[box.name]
        ),
        cod=tensor.Category(tensor.Dim, tensor.Diagram),
    )
    return diagram, arrays, functor


def svo_compiled():
    from tensornetwork.contractors import auto

    diagram, arrays, functor = _svo()
    run, prepared = catgut.compile(diagram), functor(diagram)
    subject, cube, object_ = arrays.values()
    return agree(
        {
            "catgut": lambda: run(arrays),
            "DisCoPy with tensornetwork, given the arrays": lambda: (
                functor(diagram).eval(contractor=auto).array
            ),
            "the same, its tensor diagram already built": lambda: (
                prepared.eval(contractor=auto).array
            ),
            "hand-written NumPy": lambda: (
                (subject @ cube.reshape(50, -1)).reshape(50, 50) @ object_
            ),
        }
    )


def svo_first_time():
    from tensornetwork.contractors import auto

    diagram, arrays, functor = _svo()
    return agree(
        {
            "catgut": lambda: catgut.evaluate(diagram, arrays),
            "DisCoPy with tensornetwork": lambda: functor(diagram).eval(contractor=auto).array,
        }
    )


SHAPES = ["N I", "N T N", "A N I", "N T A N", "the A N T the N", "N who I T N", "N I and N I"]
TYPES = {"N": "n", "A": "n n.l", "I": "n.r s", "T": "n.r s n.l"}


def corpus(count, vocabulary):
    """Random sentences of mixed shapes, and for each shape its rows and its words' numbers."""
    numbers = {word: index for index, word in enumerate(itertools.chain(*vocabulary.values()))}
    texts, groups = [], {shape: ([], []) for shape in SHAPES}
    for row in range(count):
        shape = SHAPES[RNG.integers(len(SHAPES))]
        words = [
            vocabulary[p][RNG.integers(len(vocabulary[p]))] if p in TYPES else p
            for p in shape.split()
        ]
        texts.append(" ".join(words))
        groups[shape][0].append(row)
        groups[shape][1].append([numbers[word] for word in words if word in numbers])
    return texts, numbers, [(np.array(rows), np.array(words).T) for rows, words in groups.values()]


def by_hand(table, groups, count):
    result = np.empty((count, *table.shape[1:]))
    for rows, columns in groups:
        product = table[columns[0]]
        for column in columns[1:]:
            product *= table[column]
        result[rows] = product
    return result


def mixed_sentences(count=10_000):
    vocabulary = {
        kind: [f"{kind.lower()}{i}" for i in range(500 if kind == "N" else 170)] for kind in TYPES
    }
    lines = [f"{', '.join(words)} : {TYPES[kind]}" for kind, words in vocabulary.items()]
    lexicon = catgut.Lexicon.parse(
        "\n".join([*lines, "the : n n.l", "who : n.r n s.l n", "and : s.r s s.l"])
    )
    texts, numbers, groups = corpus(count, vocabulary)
    table = random_psd(RNG, 50, batch=(len(numbers),)) / 50
    arrays = dict(zip(numbers, table))
    return agree(
        {
            "catgut": lambda: catgut.evaluate_texts(
                texts, arrays, semantics="cpm", lexicon=lexicon
            ),
            "hand-batched NumPy": lambda: by_hand(table, groups, count),
        }
    )


def english_sentences(count=10_000):
    vocabulary = {
        "N": "cats dogs birds teachers farmers children horses doctors students soldiers",
        "A": "old young happy small tall hungry clever angry",
        "I": "arrived laughed slept vanished smiled complained",
        "T": "admired followed helped visited noticed watched",
    }
    vocabulary = {kind: words.split() for kind, words in vocabulary.items()}
    texts, numbers, groups = corpus(count, vocabulary)
    space = catgut.WordSpace()
    table = np.array([space[catgut.english_lexicon().lookup(word)[0].lemma] for word in numbers])
    return {
        "catgut": lambda: catgut.evaluate_texts(texts, space, semantics="cpm"),
        "hand-batched NumPy": lambda: by_hand(table, groups, count),
    }


def lambeq_batch(count=1000, m=16):
    import lambeq
    import torch
    from lambeq.backend.tensor import Dim

    from catgut.interop.lambeq import to_lambeq

    nouns, verbs = [f"n{i}" for i in range(100)], [f"t{i}" for i in range(30)]
    lexicon = catgut.Lexicon.parse(f"{', '.join(nouns)} : n\n{', '.join(verbs)} : n.r s n.l")
    texts = [f"{RNG.choice(nouns)} {RNG.choice(verbs)} {RNG.choice(nouns)}" for _ in range(count)]
    ansatz = lambeq.TensorAnsatz(
        {lambeq.AtomicType.NOUN: Dim(m), lambeq.AtomicType.SENTENCE: Dim(2)}
    )
    circuits = [ansatz(to_lambeq(catgut.parse(text, lexicon=lexicon)[0].diagram)) for text in texts]
    model = lambeq.PytorchModel.from_diagrams(circuits)
    model.initialise_weights()
    weights = {
        symbol.name.partition("_")[0]: weight
        for symbol, weight in zip(model.symbols, model.weights)
    }
    arrays = {
        word: weight.reshape(m, 2, m) if word in verbs else weight
        for word, weight in weights.items()
    }
    return agree(
        {
            "catgut": torch.no_grad()(
                lambda: catgut.evaluate_texts(texts, arrays, lexicon=lexicon)
            ),
            "lambeq's PytorchModel": torch.no_grad()(lambda: model(circuits)),
        },
        tolerance=1e-4,
    )


def pregroup_parse():
    text = "the old men with the old hats tell the old old truth"
    reading = catgut.parse(text, lexicon=PREGROUP, limit=1)[0]
    words = [box for box in reading.diagram.boxes if isinstance(box, pregroup.Word)]
    return {
        "catgut": lambda: next(catgut.iter_readings(text, lexicon=PREGROUP)).diagram,
        "DisCoPy's eager_parse": lambda: pregroup.eager_parse(*words),
    }


def whole_process():
    return {
        "catgut": Process(("-m", "catgut", "entails", "cats climb", "mammals move")),
        "import discopy": Process(("-c", "import discopy")),
    }


def _plain(count):
    analysis = catgut.parse(clauses(count), lexicon=LCC, limit=1)[0].analysis
    values = [analysis.meaning(index) for index in range(len(analysis.tokens))]
    return lambda: sorted(
        plain_readings([entry.type for _, entry in analysis.tokens], analysis.goal, values)
    )


def all_readings():
    def ours():
        return sorted(reading.term for reading in catgut.parse(clauses(4), lexicon=LCC))

    assert ours() == _plain(4)()
    return {"catgut": ours, "plain memoised search": _plain(4)}


def first_reading():
    return {
        "catgut": lambda: next(catgut.iter_readings(clauses(9), lexicon=LCC)).term,
        "plain search, three clauses": _plain(3),
    }


def list_rules():
    return {
        "catgut": Process(("-m", "catgut", "rules", "--inputs", "5", "--env", "all", "--json")),
        "import discopy": Process(("-c", "import discopy")),
    }


def closed_forms(batch=1000, m=50):
    """A case for each of the 22 rules."""
    n, v = random_psd(RNG, m, batch=(2, batch))
    eye, ones, at = np.eye(m), np.ones((m, m)), np.arange(m)

    def scalar(equation, *parts):
        return np.einsum(equation, *parts)[:, None, None]

    def diagonal(rows):
        result = np.zeros((batch, m, m))
        result[:, at, at] = rows
        return result

    def d(a):
        return np.diagonal(a, axis1=1, axis2=2)

    tr, total = functools.partial(scalar, "bii->b"), functools.partial(scalar, "bij->b")
    dot, diagonal_dot = (
        functools.partial(scalar, "bij,bij->b", n, v),
        functools.partial(scalar, "bii,bii->b", n, v),
    )
    by_hand = {
        "ne-vs": lambda: tr(n) / m * v,
        "ns-ve": lambda: tr(v) / m * n,
        "n-vs": lambda: total(n) / m * v,
        "ns-v": lambda: total(v) / m * n,
        "nvs": lambda: n * v,
        "nvse": lambda: diagonal(d(n) * d(v)),
        "n-vse": lambda: diagonal(total(n)[:, 0] / m * d(v)),
        "nse-v": lambda: diagonal(total(v)[:, 0] / m * d(n)),
        "ne-vse": lambda: diagonal(tr(n)[:, 0] / m * d(v)),
        "nse-ve": lambda: diagonal(tr(v)[:, 0] / m * d(n)),
        "nv-se": lambda: dot() / m * eye,
        "nve-se": lambda: diagonal_dot() / m * eye,
        "n-v-se": lambda: total(n) * total(v) / m**2 * eye,
        "ne-v-se": lambda: tr(n) * total(v) / m**2 * eye,
        "n-ve-se": lambda: total(n) * tr(v) / m**2 * eye,
        "ne-ve-se": lambda: tr(n) * tr(v) / m**2 * eye,
        "nv-s": lambda: dot() / m**2 * ones,
        "nve-s": lambda: diagonal_dot() / m**2 * ones,
        "n-v-s": lambda: total(n) * total(v) / m**3 * ones,
        "ne-v-s": lambda: tr(n) * total(v) / m**3 * ones,
        "n-ve-s": lambda: total(n) * tr(v) / m**3 * ones,
        "ne-ve-s": lambda: tr(n) * tr(v) / m**3 * ones,
    }
    return {
        id_: agree(
            {"catgut": lambda id_=id_: catgut.rule(id_)(n, v), "hand-written NumPy": formula}
        )
        for id_, formula in by_hand.items()
    }
