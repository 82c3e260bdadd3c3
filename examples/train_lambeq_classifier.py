"""Train a lambeq sentence classifier on catgut's parses.

    python examples/train_lambeq_classifier.py [FILE] [--seed N]

It needs the extra ``catgut[lambeq]`` and no download. FILE has a label and a sentence on each line,
such as ``1 gardener plants tree .``, as lambeq's mc_train_data.txt has. With no file, the sentences
are generated from two short lists of words, and some of them are elliptical.
"""

import argparse
import itertools
import random
import sys
import tempfile
from pathlib import Path

from catgut import CatgutError
from catgut.interop.lambeq import CatgutParser

TOPICS = {
    "garden": (["plants", "waters", "loves"], ["roses", "trees", "young tulips"]),
    "music": (["plays", "composes", "loves"], ["songs", "tunes", "loud marches"]),
}


def generated():
    subjects = ["Alice {} {}", "Bob {} {}", "Bob {} {} and Alice does too"]
    return [
        (topic, subject.format(verb, noun))
        for topic, (verbs, nouns) in TOPICS.items()
        for subject, verb, noun in itertools.product(subjects, verbs, nouns)
    ]


def read(path):
    rows = []
    for number, line in enumerate(Path(path).read_text(encoding="utf-8-sig").splitlines(), 1):
        if len(fields := line.split(maxsplit=1)) == 1:
            raise CatgutError(f"{path}, line {number}: expected a label and a sentence")
        if fields:
            rows.append(tuple(fields))
    return rows


def accuracy(rows, seed=0, epochs=15, held_out=0.25):
    """Train on some of the (label, sentence) rows, and return the accuracy on the others."""
    parser = CatgutParser(verbose="suppress")  # In the place of lambeq.BobcatParser().

    import torch
    from lambeq import AtomicType, Dataset, PytorchModel, PytorchTrainer, SpiderAnsatz
    from lambeq.backend.tensor import Dim

    rows = sorted(set(rows))  # A repeated sentence must not fall on both sides.
    random.Random(seed).shuffle(rows)
    classes, cut = sorted({label for label, _ in rows}), round(len(rows) * held_out)
    if len(classes) < 2 or not cut:
        raise CatgutError(
            "the data needs two labels or more, and enough sentences to hold some out"
        )
    labels = [classes.index(label) for label, _ in rows]
    diagrams = parser.sentences2diagrams([sentence for _, sentence in rows])
    dim = len(classes)
    ansatz = SpiderAnsatz({AtomicType.NOUN: Dim(dim), AtomicType.SENTENCE: Dim(dim)})
    networks = [ansatz(diagram) for diagram in diagrams]

    class Model(PytorchModel):
        """It starts as the multiplicative model: vectors near all ones, matrices near identities.

        From lambeq's own start, with random signs, a few dozen sentences can be fitted by accident.
        """

        def initialise_weights(self):
            start = {dim: torch.ones(dim), dim * dim: torch.eye(dim).ravel()}
            self.weights = torch.nn.ParameterList(
                start[s.size] + 0.01 * torch.randn(s.size) for s in self.symbols
            )

    model = Model.from_diagrams(networks)
    with tempfile.TemporaryDirectory() as logs:
        trainer = PytorchTrainer(
            model,
            loss_function=lambda scores, wanted: torch.nn.functional.cross_entropy(
                scores, wanted.long()
            ),
            epochs=epochs,
            learning_rate=0.02,
            log_dir=logs,
            verbose="suppress",
            seed=seed,
        )
        trainer.fit(Dataset(networks[cut:], labels[cut:], batch_size=8))
    with torch.no_grad():
        right = model(networks[:cut]).argmax(dim=1) == torch.tensor(labels[:cut])
    print(f"trained on {len(rows) - cut} sentences", end="; ")
    print(f"{int(right.sum())} of {cut} held-out sentences are right")
    return float(right.double().mean())


if __name__ == "__main__":
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("file", nargs="?")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    try:
        rows = read(arguments.file) if arguments.file else generated()
        print(f"accuracy {accuracy(rows, arguments.seed):.3f}")
    except (CatgutError, OSError, UnicodeDecodeError) as error:
        sys.exit(f"error: {error}")
