"""What the tagger sees of a token: its spelling, the marks beside it, and what WordNet knows."""

from __future__ import annotations

import functools
import math
import re
import unicodedata
from collections.abc import Sequence

from catgut.english.names import GIVEN_NAMES
from catgut.english.tokens import STOPS
from catgut.grammar.tokens import Tokens, straighten
from catgut.words.pack import Analysis, english_pack

IDENTITY = "word="
"""The prefix of the cues that name a word, which training hides now and then."""
_LEFT_SMALL = {"a", "an", "and", "as", "at", "but", "by", "for", "from", "in", "into", "of", "on"}
_LEFT_SMALL |= {"or", "the", "to", "with"}
"""Words that a title may leave in lower case."""


@functools.lru_cache(maxsize=20_000)
def word_analyses(word: str) -> dict[Analysis, float]:
    """The commonest lemma for each part of speech and inflection, with about how often it is used.

    >>> [analysis.lemma for analysis in word_analyses("routing")]
    ['route']
    """
    pack = english_pack()
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    found = pack.analyses(word)
    if not found and "-" in word:
        found = pack.analyses(word.replace("-", "")) or pack.analyses(word.rpartition("-")[2])
    best: dict[tuple[str, str], Analysis] = {}
    for analysis in sorted(found, key=_rank, reverse=True):
        if analysis.lemma != "be":
            best.setdefault((analysis.pos, analysis.inflection), analysis)
    return {analysis: _weight(analysis) for analysis in best.values()}


def _weight(analysis: Analysis) -> float:
    """An inflected form has a share of its lemma's count."""
    number, tags = english_pack().senses(analysis.lemma).get(analysis.pos, (1, 0))
    share = 0.4 if analysis.pos == "v" or analysis.inflection != "base" else 1.0
    return share * (tags + (0.25 if analysis.pos == "v" else 0.5) * (min(number, 4) + 1))


def _rank(analysis: Analysis) -> float:
    """WordNet counts few verbs' senses, so a stem's use in other parts of speech also tells."""
    senses = english_pack().senses(analysis.lemma).values()
    return _weight(analysis) + 0.1 * sum(sense.tags for sense in senses)


def is_title(tokens: Sequence[str]) -> bool:
    """Whether a sentence is in Title Case, where a capital says nothing."""
    words = [token for token in tokens if token[0].isalpha()]
    capitalised = [word for word in words if word[0].isupper()]
    pack = english_pack()
    return (
        len(capitalised) > 1
        and all(word[0].isupper() or word in _LEFT_SMALL for word in words)
        and any(
            word.lower() not in GIVEN_NAMES and analysis.pos == "v"
            for word in capitalised[1:]
            for analysis in pack.analyses(word)
        )
    )


def sightings(tokens: Tokens) -> list[tuple[str, str]]:
    """For each token of a sentence, its spelling and a summary of the marks around it."""
    spellings = [token.lower() for token in tokens] if is_title(tokens) else list(tokens)
    seen = []
    for index, spelling in enumerate(spellings):
        if spelling == "," or spelling in STOPS:
            spelling = straighten(tokens.typed(index)).replace('"', "").replace(" ", "")
        marks = ""
        if tokens.before(index)[-1:] in ('"', "“") and not index:
            marks += "<"
        after = straighten(tokens.after(index))
        if after:
            marks += "".join(mark for mark in '"?)' if mark in after)
        seen.append((spelling, marks))
    return seen


def cues(spelling: str, marks: str) -> list[str]:
    """The names of all that is known of one token.

    >>> cues("Cats", "?")[:4]
    ['word=cats', 'shape=Aa', 'start=ca', 'end=s']
    """
    word = re.sub(r"\d", "0", spelling.lower())
    found = [IDENTITY + word, f"shape={_shape(spelling)}", f"start={word[:2]}"]
    found += [f"end={word[-length:]}" for length in range(1, min(len(word), 5))]
    found += [f"mark={mark}" for mark in marks]
    if word in GIVEN_NAMES:
        found.append("given name")
    pack, analyses = english_pack(), word_analyses(word)
    if not analyses:
        return [*found, "unknown"]
    most = max(analyses.values())
    found.append(f"count={round(math.log(most, 4))}")
    for (lemma, pos, inflection), weight in analyses.items():
        rarity = min(4, round(math.log(most / weight, 3)))
        found += [f"{pos} {inflection}", f"{pos} {inflection} rarity={rarity}"]
        if rarity < 2 and pos == "n":
            found.append("proper" if pack.is_proper(lemma) else "common")
            found.append(f"class={pack.noun_class(lemma)}")
        if rarity < 3 and pos == "v":
            frames = pack.frames(lemma)
            top = max(frames.values(), default=0)
            found.append(f"{IDENTITY}{lemma} as a verb")
            found += [f"frame={frame}" for frame, count in frames.items() if 4 * count >= top]
    return list(dict.fromkeys(found))


def _shape(spelling: str) -> str:
    """Each run of capitals as "A", of small letters as "a" and of digits as "0"."""
    letters = (
        "A" if one.isupper() else "a" if one.isalpha() else "0" if one.isdigit() else one
        for one in spelling
    )
    return re.sub(r"(.)\1+", r"\1", "".join(letters))[:5]
