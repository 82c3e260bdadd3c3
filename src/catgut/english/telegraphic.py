"""Text as research data sets write it: "man draw sword", in lower case with no inflection.

No treebank has such text, so the tagger is not asked. Each word has a few types, ranked by
WordNet's sense counts and verb frames. A bare noun is the rule, and a modifier the exception.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from catgut.english.content import noun_features, rarities
from catgut.english.features import Feature, typed
from catgut.english.function_words import definitions, function_entries
from catgut.english.names import is_name, name_features
from catgut.english.uses import Site, Use
from catgut.english.verbs import INTRANSITIVE, TRANSITIVE, Frame, verb_form
from catgut.grammar.entries import Entry, Tag
from catgut.grammar.ranking import Choice, Ranking, Stage
from catgut.words.pack import Analysis, english_pack

_JOINING_WORDS = ("and", "does", "too", "that", "who", "which")
_UNLISTED = 3  # A verb with an object, or without one, where WordNet has no such frame.
_DEAREST_VERB = 6  # Even the rarest verb must fit in the budget of a two-word sentence.
_PLAIN_SITES = Site.ARGUMENT | Site.PREDICATE | Site.AUXILIARY | Site.JOINS | Site.AFTER_NOUN


def is_telegraphic(tokens: Sequence[str]) -> bool:
    """Whether every token is an uninflected lower-case content word, or one that joins them.

    >>> is_telegraphic(["dog", "chase", "cat"]), is_telegraphic(["dogs", "chase", "it"])
    (True, False)
    """
    # The data sets have a few objects with a capital, as in "people judge Sniffing".
    return all(
        _is_telegraphic_word(token) or (place == 2 and _is_capitalised_object(token))
        for place, token in enumerate(tokens)
    )


def _is_capitalised_object(token: str) -> bool:
    return token.istitle() and token.lower() not in definitions()


@functools.lru_cache(maxsize=50_000)
def _is_telegraphic_word(token: str) -> bool:
    if token in _JOINING_WORDS:
        return True
    if not token.islower() or token not in english_pack():
        return False
    return token not in definitions() or token == "be" or _is_open(token)


def _is_open(word: str) -> bool:
    return any(Feature.OPEN in entry.tags for entry in function_entries(word))


class TelegraphicRanking(Ranking):
    """Each entry's own cost, within a budget: almost any string of nouns and verbs parses."""

    def stages(self, choices: Sequence[Choice]) -> Sequence[Stage]:
        least: dict[int, float] = {}
        for choice in choices:
            least[choice.start] = min(least.get(choice.start, math.inf), choice.cost)
        return [Stage(math.inf, 6 + sum(0.5 + cost for cost in least.values()))]


@functools.lru_cache(maxsize=50_000)
def telegraphic_entries(word: str) -> tuple[Entry, ...]:
    """The entries of a lower-case word or phrase. There are none for a word that WordNet lacks."""
    entries = [
        entry if isinstance(entry.use, Use) and entry.use.site & _PLAIN_SITES else _dearer(entry)
        for entry in function_entries(word)
    ]
    if " " in word or (entries and not _is_open(word)):
        return tuple(entries)
    for analysis, rarity in rarities(word).items():
        entries += _content_entries(word, analysis, rarity + (1 if word in definitions() else 0))
    if is_name(word):
        tags = [Tag.NAME, *name_features(word)]
        cost = 0 if english_pack().is_proper(word) else 1
        entries[:0] = typed(word, "np", "noun", word, cost, tags)
    return tuple(entries)


def _dearer(entry: Entry) -> Entry:
    return replace(entry, cost=entry.cost + 3)


def _content_entries(word: str, analysis: Analysis, rarity: int) -> Iterator[Entry]:
    def entries(type_: str, role: str, cost: int, *tags: str) -> Iterator[Entry]:
        return typed(word, type_, role, analysis.lemma, cost, [*tags, Tag.TELEGRAPHIC])

    if analysis.pos == "n":
        features = noun_features(word, analysis)
        yield from entries("n", "noun", rarity, *features - {Feature.UNINFLECTED})
        yield from entries("np", "noun", rarity, *features, Feature.BARE)
        yield from entries("n/n_core", "adjective", rarity + 5, Feature.COMPOUND)
        yield from entries("np/n_core", "adjective", rarity + 7, Feature.COMPOUND, Feature.BARE)
    elif analysis.inflection == "ing":
        yield from entries("np", "noun", rarity, Feature.SINGULAR, Feature.THING)
    elif analysis.pos == "v":
        form = verb_form(word, analysis.inflection)
        predicate = rf"np\s_{form.features}"
        for type_, frame in ((predicate, INTRANSITIVE), (f"({predicate})/np", TRANSITIVE)):
            cost = min(rarity + _frame_cost(analysis.lemma, frame), _DEAREST_VERB)
            yield from entries(type_, "verb", cost, *form.agreement)
    elif analysis.pos == "a":
        yield from entries("n_pre_post/n_pre", "adjective", rarity + 3)
        yield from entries("np/n_pre", "adjective", rarity + 4, Feature.BARE)
        yield from entries(r"np\s_adj_degree", "adjective", rarity + 3)
    else:
        yield from entries(r"(np\s_vfin)\(np\s_fin)", "adverb", rarity + 3)
        yield from entries(r"(np\s_mfin)/(np\s_fin)", "adverb", rarity + 6)


def _frame_cost(lemma: str, frame: Frame) -> int:
    weights = english_pack().frames(lemma)
    weight = sum(weights.get(number, 0) for number in frame.numbers)
    if not weight:
        return _UNLISTED
    return 1 if 8 * weight < max(weights.values()) else 0
