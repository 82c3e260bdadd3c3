"""How often the first reading restores the elided word, on the Hoosier Ellipsis Corpus.

    python benchmarks/ellipsis.py FOLDER [--held-out] [--show]

FOLDER has the English files of the corpus (Cavar et al.; dcavar/thec_eng on GitHub). Each entry is
a sentence with ``___`` for what is left out, a line of dashes, and the sentence in full. Of each
file, the first, third, ... entries are for tuning, and the others are held out.

An entry is *restored* if the paraphrase has its elided verb, in any form, as often as the full
sentence does. In the file of nominal ellipsis it is the noun. It is *exact* if the paraphrase and
the full sentence have the same content words, each as often. A sentence with no parse is neither.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import catgut
from catgut.words.pack import english_pack

_AUXILIARIES = frozenset(
    [
        *("be", "do", "have", "will", "would", "can", "could", "may", "might", "must", "shall"),
        "should",
    ]
)
_FUNCTION_WORDS = _AUXILIARIES | {
    *("a", "an", "the", "and", "but", "or", "nor", "not", "to", "too", "also", "as", "well", "so"),
    *("either", "neither", "that", "s", "i", "me", "my", "we", "us", "our", "you", "your"),
}
_PRONOUNS = frozenset(["he", "him", "his", "she", "her", "it", "its", "they", "them", "their"])


class Example(NamedTuple):
    """A sentence as it is said, and with nothing left out."""

    elliptical: str
    full: str


class Outcome(NamedTuple):
    """What the first reading makes of an example. ``paraphrase`` is None if there is none."""

    paraphrase: str | None
    is_restored: bool = False
    is_exact: bool = False


def examples(path: Path) -> Iterator[Example]:
    """The entries of a file, without comments or the context that ``A:`` or ``B:`` starts."""
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")):
        lines = [line.strip() for line in block.splitlines()]
        sentences = [line for line in lines if line and not re.match(r"#|--|[AB]:", line)]
        gapped = [line for line in sentences if "__" in line] or sentences[:1]
        full = [line for line in sentences if line not in gapped]
        if gapped and full:
            said = " ".join(re.sub(r"_{2,}", " ", gapped[0]).split())
            yield Example(re.sub(r" ([,.;?!])", r"\1", said), full[0])


def _lemmas(text: str, pos: str) -> list[str]:
    """The words in lower case, each as its lemma if it can have this part of speech."""
    text = text.lower().replace("’", "'").replace("won't", "will not").replace("can't", "can not")
    lemmas = []
    for word in re.findall(r"[^\W_]+", text.replace("n't", " not")):
        analyses = [one for one in english_pack().analyses(word) if one.pos == pos]
        inflected = [one for one in analyses if one.inflection != "base"]
        lemmas.append((inflected or analyses)[0].lemma if analyses else word)
    return lemmas


def outcome(example: Example, pos: str) -> Outcome:
    """Parse an example whose elided word is a verb (``v``) or a noun (``n``)."""
    try:
        paraphrase = catgut.parse(example.elliptical, limit=1)[0].paraphrase
    except catgut.CatgutError:
        return Outcome(None)
    said, full, found = (
        Counter(_lemmas(text, pos)) for text in (example.elliptical, example.full, paraphrase)
    )
    elided = [lemma for lemma in full - said if pos in english_pack().senses(lemma)]
    content = [lemma for lemma in elided if lemma not in _FUNCTION_WORDS]
    content.sort(key=lambda lemma: -english_pack().senses(lemma)[pos].tags)
    is_restored = all(found[lemma] >= full[lemma] for lemma in (content or elided)[:1])
    # A resolved pronoun repeats its antecedent, so with pronouns only a lack of words counts.
    wrong = full - found if _PRONOUNS & full.keys() else (full - found) + (found - full)
    is_exact = wrong.keys() <= _FUNCTION_WORDS | _PRONOUNS
    return Outcome(paraphrase, is_restored and bool(elided), is_restored and is_exact)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the restoring of elided words.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true", help="score the held-out half")
    parser.add_argument("--show", action="store_true", help="print each entry that is not exact")
    options = parser.parse_args()
    print(f"{'file':20} entries  parsed  restored  exact")
    for path in sorted(options.folder.glob("*.txt")):
        half = list(examples(path))[1 if options.held_out else 0 :: 2]
        outcomes = [outcome(example, "n" if "nominal" in path.name else "v") for example in half]
        parsed = sum(1 for one in outcomes if one.paraphrase is not None)
        restored = sum(1 for one in outcomes if one.is_restored)
        exact = sum(1 for one in outcomes if one.is_exact)
        print(f"{path.stem:20} {len(half):7} {parsed:7} {restored:9} {exact:6}")
        for example, one in zip(half, outcomes):
            if options.show and not one.is_exact:
                print(f"    {example.elliptical}\n      -> {one.paraphrase}")


if __name__ == "__main__":
    main()
