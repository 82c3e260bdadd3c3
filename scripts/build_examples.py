"""Generate the bundled example sets for entailment from the bundled English pack.

    python scripts/build_examples.py [-o OUTPUT_FOLDER]

A premise is made of common words drawn at random, so it need not make sense. Its conclusion has in each place the
nearest hypernym of the word's first sense. No person labelled anything. The same pack gives the same bytes.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

from catgut._files import write_text
from catgut.experiments.entailment_sets import EXAMPLES, SHAPES
from catgut.words.pack import english_pack
from catgut.words.taxonomy import Taxonomy
from catgut.words.wordnet import PARTS_OF_SPEECH

PREMISES = 60
MIN_TAGS = 8
NOUN_CLASSES = {
    "subject": ("animal", "person"),
    "object": ("artifact", "food", "plant", "communication"),
}
INTRANSITIVE, TRANSITIVE = 2, 8
"""WordNet's frames "Somebody ----s" and "Somebody ----s something"."""


def hypernyms(pos: str) -> dict[str, str]:
    """For each common lemma, the commonest lemma of the sense just above its first."""
    pack, graph = english_pack(), Taxonomy.resolve().graph
    parent = {child: sense for sense in range(len(graph.pos)) for child in graph.children[sense]}

    def tags(word: str) -> int:
        senses = pack.senses(word).get(pos)
        return (
            senses.tags
            if senses and word.isalpha() and len(word) > 2 and not pack.is_proper(word)
            else 0
        )

    found = {}
    for number, word in enumerate(graph.words):
        if tags(word) >= MIN_TAGS:
            first = next(
                sense for sense in graph.senses[number] if PARTS_OF_SPEECH[graph.pos[sense]] == pos
            )
            above = (
                [graph.words[lemma] for lemma in graph.lemmas[parent[first]]]
                if first in parent
                else []
            )
            if above := [lemma for lemma in above if lemma != word and tags(lemma)]:
                found[word] = max(above, key=tags)
    return {word: above for word, above in found.items() if found.get(above) != word}


def example_sets() -> dict[str, str]:
    """The text of each file."""
    pack, rng, nouns, verbs, texts = (
        english_pack(),
        random.Random(0),
        hypernyms("n"),
        hypernyms("v"),
        {},
    )
    for shape in ("SV", "VO", "SVO"):
        frame, columns = INTRANSITIVE if shape == "SV" else TRANSITIVE, []
        for role in SHAPES[shape]:
            if role == "verb":
                pool = [
                    pair
                    for pair in verbs.items()
                    if max(f := pack.frames(pair[0]), key=f.__getitem__) == frame
                ]
            else:
                pool = [
                    pair for pair in nouns.items() if pack.noun_class(pair[0]) in NOUN_CLASSES[role]
                ]
            columns.append(sorted(pool, key=lambda _: rng.random())[:PREMISES])
        pairs = [[" ".join(side) for side in zip(*words)] for words in zip(*columns)]
        for kind in ("reversed", "mixed"):
            lines = [
                "# Generated from WordNet 3.0 by scripts/build_examples.py, and not labelled by people."
            ]
            for place, (premise, conclusion) in enumerate(pairs):
                lines += [f"{premise},{conclusion},T", f"{conclusion},{premise},F"]
                if kind == "mixed":
                    others = (other for _, other in pairs[place:] + pairs[:place])
                    unrelated = next(
                        text for text in others if not set(text.split()) & set(conclusion.split())
                    )
                    lines.append(f"{premise},{unrelated},F")
            texts[f"example-{kind}-{shape}.txt"] = "\n".join(lines) + "\n"
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Generate the bundled example sets for entailment."
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=EXAMPLES, help="the folder to write them in"
    )
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in example_sets().items():
        write_text(folder / name, text)


if __name__ == "__main__":
    main()
