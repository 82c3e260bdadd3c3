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

import numpy as np

from catgut._files import read_lines, write_whole
from catgut.errors import CatgutError
from catgut.words._storage import DATA, Ragged, encode
from catgut.words.counts import count_space, tokenise
from catgut.words.inflection import irregular_inflection
from catgut.words.taxonomy import Graph
from catgut.words.wordnet import FILE_NAMES, PARTS_OF_SPEECH, WordNet, read_wordnet

DIM = 50
MIN_GLOSS_COUNT = 3
SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def documents(wordnet: WordNet) -> Iterator[str]:
    """One line a synset: its gloss, its single-word lemmas three times, and those of its hypernyms."""
    for synset in wordnet.synsets.values():
        above = [
            lemma for hypernym in synset.hypernyms for lemma in wordnet.synsets[hypernym].lemmas
        ]
        yield " ".join(
            [synset.gloss, *(lemma for lemma in [*synset.lemmas * 3, *above] if "_" not in lemma)]
        )


def vector_arrays(wordnet: WordNet, lemmas: list[str]) -> dict[str, np.ndarray]:
    """Vectors of the lemmas and the glosses' other words: unit length, centred, and rounded to bytes."""
    space = count_space(documents(wordnet), window=None, contexts=None, smoothing=0.75, dim=DIM)
    in_glosses = Counter(
        word for synset in wordnet.synsets.values() for word in tokenise(synset.gloss)
    )
    wanted = {*lemmas, *(word for word, count in in_glosses.items() if count >= MIN_GLOSS_COUNT)}
    # A word that shares no context with the rest of the language is left with nothing but rounding error.
    words = sorted(word for word in wanted if word in space and np.linalg.norm(space[word]) > 1e-8)
    matrix = np.array([space[word] for word in words])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    matrix -= matrix.mean(axis=0)
    step = np.float32(abs(matrix).max() / 127)
    return {
        "words": encode(words),
        "matrix": np.rint(matrix / step).astype(np.int8),
        "step": np.array(step),
    }


def tag_counts(folder: Path) -> Counter[tuple[str, str, int, int]]:
    """How often each sense was tagged, by lemma, part of speech, lexicographer file and id in that file."""
    counts: Counter[tuple[str, str, int, int]] = Counter()
    for _, line in read_lines(folder / "cntlist.rev"):
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        kind, lexfile, lex_id = sense.split(":")[:3]
        counts[lemma, SENSE_KEY_POS[kind], int(lexfile), int(lex_id)] += int(count)
    return counts


def lexicon_arrays(wordnet: WordNet, lemmas: list[str], folder: Path) -> dict[str, np.ndarray]:
    """For each lemma: sense and tag counts, verb frames, whether it is a name, and its noun class."""
    counts = tag_counts(folder)
    totals: Counter[tuple[str, str]] = Counter()
    for (lemma, pos, _, _), count in counts.items():
        totals[lemma, pos] += count
    senses, proper, classes, frames = [], [], [], []
    for lemma in lemmas:
        by_pos = {
            pos: [wordnet.synsets[sense] for sense in wordnet.senses[lemma] if sense[0] == pos]
            for pos in PARTS_OF_SPEECH
        }
        senses.append([len(synsets) for synsets in by_pos.values()])
        proper.append(
            bool(by_pos["n"]) and not any(lemma in synset.lemmas for synset in by_pos["n"])
        )
        classes.append(by_pos["n"][0].lexfile if by_pos["n"] else 0)
        weights: Counter[int] = Counter()
        for synset in by_pos["v"]:
            place = [word.lower() for word in synset.lemmas].index(lemma)
            for frame in {frame for frame, word in synset.frames if word in (0, place + 1)}:
                weights[frame] += 1 + counts[lemma, "v", synset.lexfile, synset.lex_ids[place]]
        frames.append(sorted(weights.items()))
    return {
        "words": encode(lemmas),
        "senses": np.array(senses, np.uint8),
        "tags": np.array(
            [[totals[lemma, pos] for pos in PARTS_OF_SPEECH] for lemma in lemmas], np.uint16
        ),
        "proper": np.array(proper),
        "noun_class": np.array(classes, np.uint8),
        **Ragged.of([[frame for frame, _ in row] for row in frames]).to_arrays("frames"),
        "frame_weights": np.array([weight for row in frames for _, weight in row], np.int32),
    }


def irregular_arrays(wordnet: WordNet, lemmas: list[str], folder: Path) -> dict[str, np.ndarray]:
    """Each irregular form's bases, coded as 4 × lemma + part of speech, with lemma -1 for the form itself.

    A verb is ``strong`` if it has a past that does not end in -ed.
    """
    number = {lemma: place for place, lemma in enumerate(lemmas)}
    codes = defaultdict(list)
    strong = np.zeros(len(lemmas), bool)
    for place, (pos, name) in enumerate(FILE_NAMES.items()):
        for _, line in read_lines(folder / f"{name}.exc"):
            form, *bases = line.split()
            for base in bases if "_" not in form else []:
                if base == form:
                    codes[form].append(place - len(PARTS_OF_SPEECH))
                elif base in number and any(sense[0] == pos for sense in wordnet.senses[base]):
                    codes[form].append(len(PARTS_OF_SPEECH) * number[base] + place)
                    if irregular_inflection(form, pos) == "past" and not form.endswith("ed"):
                        strong[number[base]] = True
    forms = sorted(codes)
    table = Ragged.of([codes[form] for form in forms])
    return {"irregular_forms": encode(forms), "strong": strong, **table.to_arrays("irregular")}


def write(path: Path, arrays: dict[str, np.ndarray], compression: int = zipfile.ZIP_STORED) -> None:
    """An ``.npz`` file with no time stamps. Uncompressed, it is quicker to read."""
    with write_whole(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = compression
            with archive.open(member, "w") as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)
    print(f"{path}: {path.stat().st_size / 1e6:.2f} MB")


def build(folder: Path, output: Path) -> None:
    wordnet = read_wordnet(folder)
    lemmas = sorted(lemma for lemma in wordnet.senses if "_" not in lemma)
    output.mkdir(parents=True, exist_ok=True)
    write(output / "english-taxonomy.npz", Graph.from_wordnet(wordnet, lemmas).to_arrays())
    lexicon = lexicon_arrays(wordnet, lemmas, folder) | irregular_arrays(wordnet, lemmas, folder)
    write(output / "english-lexicon.npz", lexicon, zipfile.ZIP_DEFLATED)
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
