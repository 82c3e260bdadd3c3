"""Generate the bundled similarity examples from the bundled taxonomy. No person rated them.

    python scripts/build_similarity_examples.py [-o OUTPUT_FOLDER]

The first sentence of a pair has common words drawn at random, so it seldom makes sense. In the second, each word
gives way to a synonym (2 points), a sister in the taxonomy (1) or any word of its class (0), always by first senses.
The score is the mean of the points, scaled to run from 1 to 7.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

from catgut._files import write_text
from catgut.experiments.similarity import EXAMPLES
from catgut.words.pack import english_pack
from catgut.words.taxonomy import Taxonomy
from catgut.words.vectors import Vectors

PAIRS = 120
MIN_TAGS = 3
TRANSITIVE_FRAME = 8  # Somebody ----s something.


def relatives(words: list[str], pos: str) -> dict[str, list[list[str]]]:
    """For each word that has all three among these: the others, its sisters and its synonyms."""
    taxonomy = Taxonomy.resolve()
    graph = taxonomy.graph
    parent = {child: sense for sense in range(len(graph.pos)) for child in graph.children[sense]}
    sense = {word: taxonomy.sense_numbers(word, pos)[0] for word in words}
    words = [word for word in words if sense[word] in parent]
    found = {}
    for word in words:
        groups: list[list[str]] = [[], [], []]
        others, sisters, synonyms = groups
        for other in words:
            if other != word:
                if sense[other] == sense[word]:
                    synonyms.append(other)
                elif parent[sense[other]] == parent[sense[word]]:
                    sisters.append(other)
                else:
                    others.append(other)
        if all(groups):
            found[word] = groups
    return found


def build(folder: Path) -> None:
    pack, vectors, taxonomy = english_pack(), Vectors.resolve(), Taxonomy.resolve()

    def common(pos: str) -> list[str]:
        plain = (
            word for word in pack if word.isalpha() and len(word) > 2 and not pack.is_proper(word)
        )
        tagged = (
            word
            for word in plain
            if pos in pack.senses(word) and pack.senses(word)[pos].tags >= MIN_TAGS
        )
        return [word for word in tagged if word in vectors and taxonomy.senses(word, pos)]

    nouns = common("n")
    people, things = (
        relatives([n for n in nouns if pack.noun_class(n) == c], "n")
        for c in ("person", "artifact")
    )
    verbs = relatives([verb for verb in common("v") if TRANSITIVE_FRAME in pack.frames(verb)], "v")
    generator = random.Random(0)

    def pick(options: list[str]) -> str:
        return options[
            int(generator.random() * len(options))
        ]  # Only random() is the same in every Python.

    shapes = [
        ("{} {} {}", [people, verbs, things]),
        ("{} {} {} and {} does too", [people, verbs, things, people]),
    ]
    for path, (template, slots) in zip(EXAMPLES, shapes):
        lines = [
            "# Generated from WordNet by scripts/build_similarity_examples.py, not rated by people."
        ]
        lines.append("sent1\tsent2\tscore")
        for _ in range(PAIRS):
            first = [pick(list(slot)) for slot in slots]
            points = [int(3 * generator.random()) for _ in slots]
            second = [pick(slot[word][point]) for slot, word, point in zip(slots, first, points)]
            lines.append(
                f"{template.format(*first)}\t{template.format(*second)}\t{1 + 3 * sum(points) / len(slots):g}"
            )
        write_text(folder / path.name, "\n".join(lines) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--output", type=Path, default=EXAMPLES[0].parent)
    build(parser.parse_args().output)
