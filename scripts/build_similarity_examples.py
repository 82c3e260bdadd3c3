"""Generate the bundled similarity examples from the bundled taxonomy. No person rated them.

    python scripts/build_similarity_examples.py [-o OUTPUT_FOLDER]

The first sentence of a pair has common words drawn at random, so it seldom makes sense. In the
second, each word gives way to a synonym (2 points), a sister in the taxonomy (1) or any word of its
class (0), always by first senses. The score is the mean of the points, scaled to run from 1 to 7.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from catgut._files import write_text
from catgut.experiments.similarity import EXAMPLES
from catgut.words.pack import english_pack
from catgut.words.taxonomy import Taxonomy
from catgut.words.vectors import Vectors

PAIRS = 120
MIN_TAGS = 3
TRANSITIVE_FRAME = 8  # Somebody ----s something.
UNRELATED, SISTER, SYNONYM = 0, 1, 2
"""The points for each kind of replacement."""
HEADER = [
    "# Generated from WordNet by scripts/build_similarity_examples.py, not rated by people.",
    "sent1\tsent2\tscore",
]

Option = TypeVar("Option")
Relatives = dict[str, dict[int, list[str]]]
"""For each word, the words that may replace it, by the points that they earn."""


def common_words(pos: str) -> list[str]:
    """The words of one part of speech that are often tagged, and have a vector and senses."""
    pack, vectors, taxonomy = english_pack(), Vectors.resolve(), Taxonomy.resolve()
    words = []
    for word in pack:
        if not word.isalpha() or len(word) <= 2 or pack.is_proper(word):
            continue
        senses = pack.senses(word).get(pos)
        if senses and senses.tags >= MIN_TAGS and word in vectors and taxonomy.senses(word, pos):
            words.append(word)
    return words


def relatives(words: list[str], pos: str) -> Relatives:
    """The relatives among these words, of each word that has all three kinds."""
    taxonomy = Taxonomy.resolve()
    graph = taxonomy.graph
    parent = {child: sense for sense in range(len(graph.pos)) for child in graph.children[sense]}
    first_sense = {word: taxonomy.sense_numbers(word, pos)[0] for word in words}
    words = [word for word in words if first_sense[word] in parent]

    def points(word: str, other: str) -> int:
        if first_sense[word] == first_sense[other]:
            return SYNONYM
        return SISTER if parent[first_sense[word]] == parent[first_sense[other]] else UNRELATED

    found = {}
    for word in words:
        groups: dict[int, list[str]] = {UNRELATED: [], SISTER: [], SYNONYM: []}
        for other in words:
            if other != word:
                groups[points(word, other)].append(other)
        if all(groups.values()):
            found[word] = groups
    return found


def file_text(template: str, slots: list[Relatives], generator: random.Random) -> str:
    """Scored pairs of sentences. Each gap in the template is filled from its slot."""

    def pick(options: Sequence[Option]) -> Option:
        # Only random() is the same in every Python.
        return options[int(generator.random() * len(options))]

    lines = list(HEADER)
    for _ in range(PAIRS):
        first = [pick(list(slot)) for slot in slots]
        points = [pick([UNRELATED, SISTER, SYNONYM]) for _ in slots]
        second = [pick(slot[word][earned]) for slot, word, earned in zip(slots, first, points)]
        score = 1 + 3 * sum(points) / len(slots)
        lines.append(f"{template.format(*first)}\t{template.format(*second)}\t{score:g}")
    return "\n".join(lines) + "\n"


def build(folder: Path) -> None:
    """Write the set of plain sentences and the set of elliptical ones."""
    pack = english_pack()
    nouns = common_words("n")
    people = relatives([noun for noun in nouns if pack.noun_class(noun) == "person"], "n")
    things = relatives([noun for noun in nouns if pack.noun_class(noun) == "artifact"], "n")
    transitive = [verb for verb in common_words("v") if TRANSITIVE_FRAME in pack.frames(verb)]
    verbs = relatives(transitive, "v")

    generator = random.Random(0)
    texts = [
        file_text("{} {} {}", [people, verbs, things], generator),
        file_text("{} {} {} and {} does too", [people, verbs, things, people], generator),
    ]
    for example, text in zip(EXAMPLES, texts, strict=True):
        write_text(folder / example.name, text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--output", type=Path, default=EXAMPLES[0].parent)
    build(parser.parse_args().output)
