"""`catgut.torch.SentenceModel`: its speed on SICK, and its accuracy on lambeq's MC task.

    python benchmarks/sentence_model.py DATA [speed|lambeq|accuracy ...]

DATA has ``inference/SICK_train.txt`` and ``sentences/mc_train_data.txt``. Times are CPU seconds
on one thread, the least of several runs taken in turn.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import torch

import catgut
from catgut.torch import SentenceModel

DIM, SENTENCES, TARGET = 8, 500, 2.0
MC_TRAINING, MC_SEEDS, MC_STEPS, MC_RATE = 50, 10, 100, 0.02


def sick_sentences(data):
    """The first distinct sentences that have a reading."""
    rows = (data / "inference/SICK_train.txt").read_text(encoding="utf-8").splitlines()[1:]
    texts = list(dict.fromkeys(text for row in rows for text in row.split("\t")[1:3]))
    readings = []
    for text in texts:
        try:
            readings.append(next(catgut.iter_readings(text)))
        except catgut.ParseError:
            continue
        if len(readings) == SENTENCES:
            break
    return readings


def mc_sentences(data):
    rows = (data / "sentences/mc_train_data.txt").read_text(encoding="utf-8").splitlines()
    return [row[1:].strip() for row in rows], torch.tensor([int(row[0]) for row in rows])


def side_by_side(steps, runs=7):
    """For each step the time of its first run, and its least time after that."""
    times = {name: [] for name in steps}
    for _ in range(runs):
        for name, step in steps.items():
            start = time.process_time()
            step()
            times[name].append(time.process_time() - start)
    return {name: (own[0], min(own[1:])) for name, own in times.items()}


def step_of(model, texts, shuffled=False):
    def step():
        order = torch.randperm(len(texts)).tolist() if shuffled else range(len(texts))
        model.zero_grad()
        model([texts[index] for index in order]).square().mean().backward()

    return step


def plain_loop(texts):
    """One product of a matrix and a vector for each word."""
    sentences = [text.lower().split() for text in texts]
    matrices = {word: torch.eye(DIM, requires_grad=True) for one in sentences for word in one}

    def step():
        for matrix in matrices.values():
            matrix.grad = None
        rows = []
        for words in sentences:
            vector = torch.ones(DIM)
            for word in words:
                vector = matrices[word] @ vector
            rows.append(vector)
        torch.stack(rows).square().mean().backward()

    return step


def show(times):
    _, unit = next(iter(times.values()))
    for name, (first, least) in times.items():
        print(f"{name:42} {1000 * least:8.1f} ms {least / unit:7.2f}x   first step {first:.2f} s")


def speed(data):
    readings = sick_sentences(data)
    steps = {"a plain loop": plain_loop([reading.text for reading in readings])}
    tensors = SentenceModel(readings, DIM)
    steps["tensors"] = step_of(tensors, readings)
    steps["tensors, a new order at each step"] = step_of(tensors, readings, shuffled=True)
    for rule in ("mult", "learned"):
        model = SentenceModel(readings, DIM, semantics="cpm", rule=rule)
        steps[f"density matrices, {rule}"] = step_of(model, readings)
    times = side_by_side(steps)
    show(times)
    return times["tensors"][1] <= TARGET * times["a plain loop"][1]


def lambeq(data):
    """lambeq has a dense tensor for every word, so this is on sentences of small types."""
    import lambeq as library
    from lambeq.backend.tensor import Dim

    from catgut.interop.lambeq import CatgutParser

    texts, _ = mc_sentences(data)
    diagrams = CatgutParser().sentences2diagrams(texts)
    types = {library.AtomicType.NOUN: Dim(DIM), library.AtomicType.SENTENCE: Dim(DIM)}
    circuits = list(map(library.TensorAnsatz(types), diagrams))
    theirs = library.PytorchModel.from_diagrams(circuits)
    theirs.initialise_weights()
    ours = SentenceModel(texts, DIM)
    steps = {"SentenceModel": step_of(ours, texts), "PytorchModel": step_of(theirs, circuits)}
    show(side_by_side(steps))
    return True


def mc_accuracy(texts, labels, training, seed, semantics):
    """Train on the first so many sentences, with a linear layer on top, and test on the rest."""
    torch.manual_seed(seed)
    model = SentenceModel(texts[:training], DIM, semantics=semantics)
    network = torch.nn.Sequential(model, torch.nn.Flatten(), torch.nn.LazyLinear(2))
    network(texts[:1])
    optimiser = torch.optim.Adam(network.parameters(), lr=MC_RATE)
    for _ in range(MC_STEPS):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(texts[:training]), labels[:training]).backward()
        optimiser.step()
    return float((network(texts[training:]).argmax(1) == labels[training:]).float().mean())


def accuracy(data):
    texts, labels = mc_sentences(data)
    medians = []
    for semantics in ("tensor", "cpm"):
        found = [mc_accuracy(texts, labels, MC_TRAINING, s, semantics) for s in range(MC_SEEDS)]
        print(f"{semantics:8}", " ".join(f"{value:.2f}" for value in found))
        medians.append(statistics.median(found))
    return min(medians) >= 0.9


def main():
    parts = {"speed": speed, "lambeq": lambeq, "accuracy": accuracy}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    missed = [name for name in arguments.parts or parts if not parts[name](arguments.data)]
    return f"missed the target: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main())
