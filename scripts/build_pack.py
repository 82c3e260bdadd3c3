"""Build the bundled English pack from WordNet 3.0 alone.

    python scripts/build_pack.py [WORDNET_FOLDER] [-o OUTPUT_FOLDER]

The default folder is where Debian's wordnet-base puts WordNet. The same input gives the same bytes.
"""

from __future__ import annotations

import argparse
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catgut._files import read_lines, write_whole
from catgut.errors import CatgutError
from catgut.words._storage import DATA, Ragged, encode
from catgut.words.counts import count_space, tokenise
from catgut.words.inflection import irregular_inflection
from catgut.words.taxonomy import Graph
from catgut.words.wordnet import (
    FILE_NAMES,
    PARTS_OF_SPEECH,
    Synset,
    SynsetId,
    WordNet,
    read_wordnet,
)

DIM = 50
MIN_GLOSS_COUNT = 3
"""A word that is no lemma gets a vector if the glosses have it this often."""
LEMMA_REPEATS = 3
POS_OF_SENSE_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
EVERY_WORD = 0
"""A verb frame with this word number holds for all the words of its synset."""

Arrays = dict[str, np.ndarray]


class SenseKey(NamedTuple):
    """A sense as cntlist.rev names it, with its lexicographer file and its id in that file."""

    lemma: str
    pos: str
    lexfile: int
    lex_id: int


def is_single_word(lemma: str) -> bool:
    return "_" not in lemma


def documents(wordnet: WordNet) -> Iterator[str]:
    """A line for each synset: its gloss, its lemmas three times, and those of its hypernyms."""
    for synset in wordnet.synsets.values():
        lemmas = list(synset.lemmas) * LEMMA_REPEATS
        for hypernym in synset.hypernyms:
            lemmas += wordnet.synsets[hypernym].lemmas
        yield " ".join([synset.gloss, *filter(is_single_word, lemmas)])


def vector_arrays(wordnet: WordNet, lemmas: list[str]) -> Arrays:
    """Vectors of the lemmas and the glosses' words: unit length, centred, and rounded to bytes."""
    space = count_space(documents(wordnet), window=None, contexts=None, smoothing=0.75, dim=DIM)
    in_glosses = Counter(
        word for synset in wordnet.synsets.values() for word in tokenise(synset.gloss)
    )
    wanted = {*lemmas, *(word for word, count in in_glosses.items() if count >= MIN_GLOSS_COUNT)}
    # A word that shares no context with the rest is left with nothing but rounding error.
    words = sorted(word for word in wanted if word in space and np.linalg.norm(space[word]) > 1e-8)
    matrix = np.array([space[word] for word in words])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    matrix -= matrix.mean(axis=0)
    step = np.float32(abs(matrix).max() / np.iinfo(np.int8).max)
    return {
        "words": encode(words),
        "matrix": np.rint(matrix / step).astype(np.int8),
        "step": np.array(step),
    }


def tag_counts(folder: Path) -> Counter[SenseKey]:
    """How often each sense was tagged in WordNet's corpus."""
    counts: Counter[SenseKey] = Counter()
    for _, line in read_lines(folder / "cntlist.rev"):
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        kind, lexfile, lex_id = sense.split(":")[:3]
        counts[SenseKey(lemma, POS_OF_SENSE_KEY[kind], int(lexfile), int(lex_id))] += int(count)
    return counts


def synsets_of(wordnet: WordNet, lemma: str, pos: str) -> list[Synset]:
    """A lemma's senses in one part of speech, the commonest first."""
    return [wordnet.synsets[sense] for sense in wordnet.senses[lemma] if sense[0] == pos]


def frame_weights(
    lemma: str, synsets: list[Synset], counts: Counter[SenseKey]
) -> list[tuple[int, int]]:
    """A verb's frames in order. Each sense that has a frame adds 1 and its tags to the weight."""
    weights: Counter[int] = Counter()
    for synset in synsets:
        index = [word.lower() for word in synset.lemmas].index(lemma)
        tags = counts[SenseKey(lemma, "v", synset.lexfile, synset.lex_ids[index])]
        frames = {frame for frame, number in synset.frames if number in (EVERY_WORD, index + 1)}
        for frame in frames:
            weights[frame] += 1 + tags
    return sorted(weights.items())


def lexicon_arrays(wordnet: WordNet, lemmas: list[str], folder: Path) -> Arrays:
    """For each lemma: sense and tag counts, verb frames, whether it is a name, and a noun class."""
    counts = tag_counts(folder)
    tags_by_pos: Counter[tuple[str, str]] = Counter()
    for key, count in counts.items():
        tags_by_pos[key.lemma, key.pos] += count

    senses, tags, is_name, noun_classes, frames = [], [], [], [], []
    for lemma in lemmas:
        senses.append([len(synsets_of(wordnet, lemma, pos)) for pos in PARTS_OF_SPEECH])
        tags.append([tags_by_pos[lemma, pos] for pos in PARTS_OF_SPEECH])
        nouns = synsets_of(wordnet, lemma, "n")
        is_ever_lower_case = any(lemma in synset.lemmas for synset in nouns)
        is_name.append(len(nouns) > 0 and not is_ever_lower_case)
        noun_classes.append(nouns[0].lexfile if nouns else 0)
        frames.append(frame_weights(lemma, synsets_of(wordnet, lemma, "v"), counts))
    return {
        "words": encode(lemmas),
        "senses": np.array(senses, np.uint8),
        "tags": np.array(tags, np.uint16),
        "proper": np.array(is_name),
        "noun_class": np.array(noun_classes, np.uint8),
        **Ragged.of([[frame for frame, _ in row] for row in frames]).to_arrays("frames"),
        "frame_weights": np.array([weight for row in frames for _, weight in row], np.int32),
    }


def irregular_arrays(wordnet: WordNet, lemmas: list[str], folder: Path) -> Arrays:
    """The bases of each irregular form, and which verbs are ``strong``.

    A base is coded as 4 × its index among the lemmas + its part of speech. The index -1 stands for
    the form itself. A verb is strong if it has a past that does not end in -ed.
    """
    index_of = {lemma: index for index, lemma in enumerate(lemmas)}
    codes = defaultdict(list)
    strong = np.zeros(len(lemmas), bool)
    for pos_index, (pos, name) in enumerate(FILE_NAMES.items()):
        for _, line in read_lines(folder / f"{name}.exc"):
            form, *bases = line.split()
            if not is_single_word(form):
                continue
            for base in bases:
                if base == form:
                    index = -1
                elif base in index_of and synsets_of(wordnet, base, pos):
                    index = index_of[base]
                    if irregular_inflection(form, pos) == "past" and not form.endswith("ed"):
                        strong[index] = True
                else:
                    continue
                codes[form].append(len(PARTS_OF_SPEECH) * index + pos_index)
    forms = sorted(codes)
    table = Ragged.of([codes[form] for form in forms])
    return {"irregular_forms": encode(forms), "strong": strong, **table.to_arrays("irregular")}


def relation_arrays(wordnet: WordNet, folder: Path) -> Arrays:
    """Every lemma's senses with their tag counts, and the links of each sense that proofs use.

    A sense is ``above`` another if it is its hypernym, what a verb entails, or the head of a
    satellite adjective. An adjective that has an antonym is a head.
    """
    counts = tag_counts(folder)
    number = {sense: index for index, sense in enumerate(wordnet.synsets)}
    spelt = {lemma.replace("_", " "): lemma for lemma in wordnet.senses}
    words = sorted(spelt)

    def tags(lemma: str, sense: SynsetId) -> int:
        synset = wordnet.synsets[sense]
        index = [word.lower() for word in synset.lemmas].index(lemma)
        return counts[SenseKey(lemma, sense[0], synset.lexfile, synset.lex_ids[index])]

    def linked(synset: Synset, *symbols: str) -> list[int]:
        return sorted({number[other] for symbol, other in synset.pointers if symbol in symbols})

    def is_name(lemma: str, sense: SynsetId) -> bool:
        return sense[0] == "n" and lemma not in wordnet.synsets[sense].lemmas

    senses = []
    for word in words:
        every = wordnet.senses[spelt[word]]
        senses.append([sense for sense in every if not is_name(spelt[word], sense)] or every)
    synsets = wordnet.synsets.values()
    opposites = [linked(synset, "!") for synset in synsets]
    above = [
        linked(synset, "@", "@i", "*") + ([] if opposite else linked(synset, "&"))
        for synset, opposite in zip(synsets, opposites)
    ]
    tagged = [tags(spelt[word], sense) for word, row in zip(words, senses) for sense in row]
    return {
        "words": encode(words),
        **Ragged.of([[number[sense] for sense in row] for row in senses]).to_arrays("senses"),
        "tags": np.array(tagged, np.uint16),
        "pos": np.array([PARTS_OF_SPEECH.index(pos) for pos, _ in wordnet.synsets], np.uint8),
        "lexfile": np.array([synset.lexfile for synset in synsets], np.uint8),
        **Ragged.of(above).to_arrays("above"),
        **Ragged.of(opposites).to_arrays("opposites"),
    }


def write(path: Path, arrays: Arrays, compression: int = zipfile.ZIP_STORED) -> None:
    """An ``.npz`` file with no time stamps. Uncompressed, it is quicker to read."""
    with write_whole(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = compression
            with archive.open(member, "w") as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)
    print(f"{path}: {path.stat().st_size / 1e6:.2f} MB")


def build(folder: Path, output: Path) -> None:
    """Write the pack's four files in ``output``, from the WordNet in ``folder``."""
    wordnet = read_wordnet(folder)
    lemmas = sorted(filter(is_single_word, wordnet.senses))
    output.mkdir(parents=True, exist_ok=True)
    write(output / "english-taxonomy.npz", Graph.from_wordnet(wordnet, lemmas).to_arrays())
    lexicon = lexicon_arrays(wordnet, lemmas, folder) | irregular_arrays(wordnet, lemmas, folder)
    write(output / "english-lexicon.npz", lexicon, zipfile.ZIP_DEFLATED)
    write(output / "english-relations.npz", relation_arrays(wordnet, folder), zipfile.ZIP_DEFLATED)
    write(output / "english-vectors.npz", vector_arrays(wordnet, lemmas))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the bundled English pack from WordNet 3.0.")
    parser.add_argument("wordnet", nargs="?", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("-o", "--output", type=Path, default=DATA)
    arguments = parser.parse_args()
    try:
        build(arguments.wordnet, arguments.output)
    except CatgutError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
