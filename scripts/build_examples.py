"""Generate the bundled example sets for entailment from the bundled English pack.

    python scripts/build_examples.py [-o OUTPUT_FOLDER]
    python scripts/build_examples.py --swap mixed-SVO.txt > ordered-SVO.txt

A premise is made of common words drawn at random, so it need not make sense. Its conclusion has in
each place the nearest hypernym of the word's first sense. No person labelled anything. The same
pack gives the same bytes.

There are three kinds of negative: a pair reversed, an unrelated conclusion, and the conclusion with
its subject and object swapped. ``--swap`` adds the last kind to any file of three-word phrases.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from pathlib import Path

from catgut._files import write_text
from catgut.experiments.entailment_sets import EXAMPLES, SHAPES, EntailmentSet, read_set
from catgut.words.pack import english_pack
from catgut.words.taxonomy import Taxonomy

PREMISES = 60
MIN_TAGS = 8
NOUN_CLASSES = {
    "subject": ("animal", "person"),
    "object": ("artifact", "food", "plant", "communication"),
}
INTRANSITIVE, TRANSITIVE = 2, 8
"""WordNet's frames "Somebody ----s" and "Somebody ----s something"."""
HEADER = "# Generated from WordNet 3.0 by scripts/build_examples.py, and not labelled by people."

Pair = tuple[str, str]
"""A word or a phrase, and a more general one."""


def tag_count(word: str, pos: str) -> int:
    """How often a word was tagged in WordNet's corpus. A name or a very short word counts 0."""
    pack = english_pack()
    senses = pack.senses(word).get(pos)
    if senses is None or not word.isalpha() or len(word) <= 2 or pack.is_proper(word):
        return 0
    return senses.tags


def hypernyms(pos: str, min_tags: int = MIN_TAGS) -> dict[str, str]:
    """For each common lemma, the commonest lemma of the sense just above its first."""
    taxonomy = Taxonomy.resolve()
    graph = taxonomy.graph
    parent = {child: sense for sense in range(len(graph.pos)) for child in graph.children[sense]}
    found = {}
    for word in graph.words:
        if tag_count(word, pos) < min_tags:
            continue
        first_sense = taxonomy.sense_numbers(word, pos)[0]
        if first_sense not in parent:
            continue
        lemmas = [graph.words[index] for index in graph.lemmas[parent[first_sense]]]
        candidates = [lemma for lemma in lemmas if lemma != word and tag_count(lemma, pos) > 0]
        if candidates:
            found[word] = max(candidates, key=lambda lemma: tag_count(lemma, pos))
    # Two words that are each other's hypernyms show no direction.
    return {word: above for word, above in found.items() if found.get(above) != word}


def commonest_frame(verb: str) -> int:
    weights = english_pack().frames(verb)
    return max(weights, key=lambda frame: weights[frame])


def phrase_pairs(
    shape: str, nouns: dict[str, str], verbs: dict[str, str], generator: random.Random
) -> list[Pair]:
    """Premises of one shape with their conclusions, from these words and their hypernyms."""
    pack = english_pack()
    frame = INTRANSITIVE if shape == "SV" else TRANSITIVE
    columns = []
    for role in SHAPES[shape]:
        if role == "verb":
            pool = [(verb, verbs[verb]) for verb in verbs if commonest_frame(verb) == frame]
        else:
            classes = NOUN_CLASSES[role]
            pool = [(noun, nouns[noun]) for noun in nouns if pack.noun_class(noun) in classes]
        pool.sort(key=lambda _: generator.random())  # Only random() is the same in every Python.
        columns.append(pool[:PREMISES])
    pairs = []
    for row in zip(*columns):
        words, general_words = zip(*row)
        pairs.append((" ".join(words), " ".join(general_words)))
    return pairs


def file_text(pairs: list[Pair], with_unrelated: bool) -> str:
    """Each pair as true and its reverse as false, and perhaps a false, unrelated conclusion."""
    lines = [HEADER]
    for index, (premise, conclusion) in enumerate(pairs):
        lines += [f"{premise},{conclusion},T", f"{conclusion},{premise},F"]
        if with_unrelated:
            words = set(conclusion.split())
            others = (other for _, other in pairs[index:] + pairs[:index])
            unrelated = next(other for other in others if words.isdisjoint(other.split()))
            lines.append(f"{premise},{unrelated},F")
    return "\n".join(lines) + "\n"


def with_swapped(data: EntailmentSet) -> str:
    """A set's pairs, and after each true one a false one whose subject and object are swapped."""
    present = {pair.phrases for pair in data.pairs}
    lines = []
    for pair in data.pairs:
        premise, swapped = " ".join(pair.premise), pair.conclusion[::-1]
        lines.append(f"{premise},{' '.join(pair.conclusion)},{'T' if pair.label else 'F'}")
        if pair.label and (pair.premise, swapped) not in present and swapped != pair.premise:
            lines.append(f"{premise},{' '.join(swapped)},F")
    return "\n".join(lines) + "\n"


def example_sets() -> dict[str, str]:
    """The text of each file, by its name."""
    generator = random.Random(0)
    nouns, verbs = hypernyms("n"), hypernyms("v")
    texts = {}
    for shape in ("SV", "VO", "SVO"):
        pairs = phrase_pairs(shape, nouns, verbs, generator)
        texts[f"example-reversed-{shape}.txt"] = file_text(pairs, with_unrelated=False)
        texts[f"example-mixed-{shape}.txt"] = file_text(pairs, with_unrelated=True)
    with tempfile.TemporaryDirectory() as folder:
        mixed = Path(folder) / "mixed-SVO.txt"
        write_text(mixed, texts["example-mixed-SVO.txt"])
        texts["example-ordered-SVO.txt"] = f"{HEADER}\n{with_swapped(read_set(mixed))}"
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Generate the bundled example sets for entailment."
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=EXAMPLES, help="the folder to write them in"
    )
    parser.add_argument("--swap", type=Path, help="print this file with swapped negatives added")
    arguments = parser.parse_args()
    if arguments.swap:
        print(with_swapped(read_set(arguments.swap, "SVO")), end="")
        return
    folder = arguments.output
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in example_sets().items():
        write_text(folder / name, text)


if __name__ == "__main__":
    main()
