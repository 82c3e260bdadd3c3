"""WordNet's database files: ``data.noun``, ``index.noun`` and their like."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from catgut._files import PathLike, read_lines
from catgut.errors import FormatError

PARTS_OF_SPEECH = ("n", "v", "a", "r")
FILE_NAMES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv")))

SynsetId = tuple[str, int]
"""A part of speech and an offset."""


@dataclass(frozen=True, slots=True)
class Synset:
    """One sense. ``frames`` pairs a verb frame with a lemma's place (from 1), or with 0 for all.

    ``pointers`` are all its links within its part of speech, each with WordNet's symbol.
    """

    lexfile: int
    lemmas: tuple[str, ...]
    lex_ids: tuple[int, ...]
    hyponyms: tuple[SynsetId, ...]
    hypernyms: tuple[SynsetId, ...]
    frames: tuple[tuple[int, int], ...]
    gloss: str
    pointers: tuple[tuple[str, SynsetId], ...] = ()


@dataclass(frozen=True)
class WordNet:
    """The synsets, and each lower-cased lemma's senses by part of speech and then by frequency.

    Hyponyms leave out instances (Paris is no kind of city), and hypernyms include them.
    """

    synsets: dict[SynsetId, Synset]
    senses: dict[str, list[SynsetId]]


def read_wordnet(folder: PathLike) -> WordNet:
    """Read a WordNet ``dict`` folder, or the folder that holds it."""
    root = next(
        (path for path in (Path(folder), Path(folder, "dict")) if (path / "data.noun").is_file()),
        None,
    )
    if root is None:
        raise FormatError(f"{folder} is not a WordNet folder: it has no data.noun")
    wordnet = WordNet({}, {})
    for pos, name in FILE_NAMES.items():
        for kind, add in ("data", _add_synset), ("index", _add_lemma):
            path = root / f"{kind}.{name}"
            for number, line in read_lines(path):
                if line and not line.startswith(" "):  # The licence at the top is indented.
                    try:
                        add(wordnet, pos, line)
                    except (ValueError, LookupError) as error:
                        raise FormatError(
                            f"{path}, line {number}: this is not a WordNet {kind} entry"
                        ) from error
    for (pos, offset), synset in wordnet.synsets.items():
        if not all(other in wordnet.synsets for other in synset.hyponyms):
            raise FormatError(
                f"{root / f'data.{FILE_NAMES[pos]}'}: a hyponym of synset {offset} is missing"
            )
    return wordnet


def _add_synset(wordnet: WordNet, pos: str, line: str) -> None:
    head, _, gloss = line.partition("|")
    fields = head.split()
    words_end = 4 + 2 * int(fields[3], 16)
    pointers_end = words_end + 1 + 4 * int(fields[words_end])
    pointers = [(fields[i], fields[i + 1]) for i in range(words_end + 1, pointers_end, 4)]
    frames = range(pointers_end + 1, len(fields), 3)
    wordnet.synsets[pos, int(fields[0])] = Synset(
        lexfile=int(fields[1]),
        # An adjective may carry a mark of its position, as in "galore(ip)".
        lemmas=tuple(word.partition("(")[0] for word in fields[4:words_end:2]),
        lex_ids=tuple(int(digit, 16) for digit in fields[5:words_end:2]),
        hyponyms=tuple((pos, int(offset)) for symbol, offset in pointers if symbol == "~"),
        hypernyms=tuple((pos, int(offset)) for symbol, offset in pointers if symbol in ("@", "@i")),
        frames=tuple((int(fields[i + 1]), int(fields[i + 2], 16)) for i in frames),
        gloss=gloss.strip(),
        pointers=tuple(
            (fields[i], (pos, int(fields[i + 1])))
            for i in range(words_end + 1, pointers_end, 4)
            if fields[i + 2].replace("s", "a") == pos  # "s" marks a satellite adjective.
        ),
    )


def _add_lemma(wordnet: WordNet, pos: str, line: str) -> None:
    fields = line.split()
    senses = [(pos, int(offset)) for offset in fields[-int(fields[2]) :]]
    if not all(sense in wordnet.synsets for sense in senses):
        raise LookupError(fields[0])
    wordnet.senses.setdefault(fields[0].lower(), []).extend(senses)
