"""Entries for nouns, verbs, adjectives and adverbs, ranked by WordNet's sense counts and verb frames."""

# ruff: noqa: SIM905

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from catgut.english.features import typed
from catgut.english.names import noun_gender
from catgut.english.verbs import verb_entries
from catgut.grammar.entries import Entry
from catgut.words.pack import Analysis, english_pack

MAX_RARITY = 5
_MASS_CLASSES = {"substance", "food", "feeling", "phenomenon", "attribute", "state", "process"}
_MASS_NOUNS = frozenset(
    """
    advice art baseball basketball bed biology business camp cash chemistry chess church class clothing college
    court data education electricity equipment evidence exercise football fun furniture golf grass hair help history
    home homework ice information jazz knowledge land language law life luggage mail math mathematics medicine money
    music nature news paint peace physics poetry practice prison progress research school science sleep soccer
    society software space spring summer autumn winter television tennis time today town traffic travel trouble tv
    war work noon midnight night dawn
    """.split()
)
_COLLECTIVES = frozenset(
    """
    audience band class committee couple crew crowd data family government lot majority number pair percent rest staff
    team
    """.split()
)
_UNITS = frozenset("block degree foot lot point size step time while".split())
_MEASURED = frozenset("deep early high late long old short tall thick wide".split())
_DOUBTFUL = frozenset("certain clear sure unclear unsure".split())
# Everyday words that WordNet 3.0 lacks, as forms of a word that it has.
_MODERN = {
    "app": Analysis("application", "n", "base"),
    "apps": Analysis("application", "n", "plural"),
    "smartphone": Analysis("phone", "n", "base"),
    "smartphones": Analysis("phone", "n", "plural"),
    "texted": Analysis("write", "v", "past"),
    "texting": Analysis("write", "v", "ing"),
}
_LOOKS_PLURAL = re.compile(r"[^siu]s$")  # WordNet has "remains" and "news" alike as lemmas.
_PLURAL_NOUNS = frozenset(
    "cattle clothes jeans pants people personnel police scissors trousers".split()
)


def content_entries(word: str, extra: int = 0) -> list[Entry]:
    """The entries of an open-class word. Each part of speech costs more the rarer it is for this form.

    A word that WordNet lacks may have the entries of another, such as its last part. They are tagged ``borrowed``.
    """
    pack, analyses = english_pack(), _analyses(word)
    weights = {analysis: _weight(analysis) for analysis in analyses}
    entries: list[Entry] = []
    for analysis, weight in weights.items():
        cost = extra + min(MAX_RARITY, round(math.log(max(weights.values()) / weight, 4)))
        entries += _BUILDERS[analysis.pos](word, analysis, cost)
    if word in _MODERN or (
        "-" in word and not (pack.analyses(word) or pack.analyses(word.replace("-", "")))
    ):
        return [replace(entry, tags=entry.tags | {"borrowed"}) for entry in entries]
    return entries


def _analyses(word: str) -> list[Analysis]:
    """The commonest lemma for each part of speech and inflection."""
    pack = english_pack()
    word = "".join(
        letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter)
    )
    found = [_MODERN[word]] if word in _MODERN else pack.analyses(word)
    if not found and "-" in word:
        found = pack.analyses(word.replace("-", "")) or pack.analyses(word.rpartition("-")[2])
        found += [Analysis(one.lemma, "a", "base") for one in found[:1]]
    best: dict[tuple[str, str], Analysis] = {}
    for analysis in sorted(found, key=_weight, reverse=True):
        if analysis.lemma != "be":
            best.setdefault(analysis[1:], analysis)
    return list(best.values())


def _weight(analysis: Analysis) -> float:
    """About how often the form is used so: an inflected form has a share of its lemma's count."""
    number, tags = english_pack().senses(analysis.lemma).get(analysis.pos, (1, 0))
    share = 0.4 if analysis.pos == "v" or analysis.inflection != "base" else 1.0
    return share * (tags + (0.25 if analysis.pos == "v" else 0.5) * (min(number, 4) + 1))


def _noun(word: str, analysis: Analysis, cost: int) -> Iterator[Entry]:
    lemma, kind = analysis.lemma, english_pack().noun_class(analysis.lemma)
    plural = analysis.inflection == "plural" or word in _PLURAL_NOUNS
    number = (
        ["pl"] if plural else [] if lemma in _COLLECTIVES or _LOOKS_PLURAL.search(word) else ["sg"]
    )
    tags = (
        number
        + noun_gender(lemma)
        + (["unit"] if kind in ("time", "quantity") or lemma in _UNITS else [])
    )
    is_mass = kind in _MASS_CLASSES or lemma in _MASS_NOUNS or word.endswith("ing")
    yield from typed(word, "n", "noun", lemma, cost + (kind == "time"), tags)
    if kind == "time" or lemma in ("time", "weekend", "summer", "winter", "spring"):
        yield from typed(word, "n_time", "noun", lemma, cost, tags)
    bare = ["bare"] if word != lemma else ["bare", "uninflected"]
    yield from typed(
        word, "np", "noun", lemma, cost + (0 if plural else 1 if is_mass else 2), tags + bare
    )
    yield from typed(
        word, "n_pre_post/(s_fin/np_gap_acc)", "noun", lemma, cost + 3, tags
    )  # The film we saw.
    if plural:
        yield from typed(word, "np/(s_fin/np_gap_acc)", "noun", lemma, cost + 4, tags)
    cost += 4 if plural else 2
    yield from typed(word, "n/n_core", "adjective", lemma, cost, ["compound"])
    yield from typed(word, "np/n_core", "adjective", lemma, cost + 2, ["compound", "bare"])


def _adjective(word: str, analysis: Analysis, cost: int) -> Iterator[Entry]:
    lemma = analysis.lemma
    yield from typed(word, "n_pre_post/n_pre", "adjective", lemma, cost, [])
    yield from typed(word, "np/n_pre", "adjective", lemma, cost + 1, ["bare"])
    yield from typed(word, r"np\s_adj_degree", "adjective", lemma, cost, [])
    yield from typed(word, r"(np\s_madj_degree)/(np\s_to)", "adjective", lemma, cost + 1, [])
    yield from typed(word, r"(np\s_madj_degree)/((np\s_to)/np)", "adjective", lemma, cost + 2, [])
    yield from typed(word, r"(np\s_madj_degree)/s_that", "adjective", lemma, cost + 1, [])
    yield from typed(word, r"(np\s_madj_degree)/s", "adjective", lemma, cost + 3, [])
    if lemma in _DOUBTFUL:
        yield from typed(word, r"(np\s_madj_degree)/s_wh", "adjective", lemma, cost, [])
    if analysis.inflection == "comparative" or word in _MEASURED:
        yield from typed(word, r"np_ob\(np\s_adj)", "adjective", lemma, cost, ["measure"])
    if analysis.inflection == "superlative":
        yield from typed(word, "n_post", "noun", lemma, cost + 2, [])


def _adverb(word: str, analysis: Analysis, cost: int) -> Iterator[Entry]:
    lemma, flat = analysis.lemma, 0 if word.endswith("ly") else 2
    yield from typed(word, r"(np\s_vX)\(np\s_X)", "adverb", lemma, cost, [])
    yield from typed(word, r"(np\s_mX)/(np\s_X)", "adverb", lemma, cost + 1 + flat, [])
    yield from typed(word, "s/s", "adverb", lemma, cost + 2 + flat, [])
    if flat:
        yield from typed(word, r"np\s_adj", "adjective", lemma, cost + 2, [])
    else:
        yield from typed(
            word, "(n_pre_post/n_pre)/(n_pre/n_pre)", "adverb", lemma, cost + 1, ["degree"]
        )
        yield from typed(
            word, "(np/n_pre)/(n_pre/n_pre)", "adverb", lemma, cost + 2, ["bare", "degree"]
        )


_BUILDERS = {"n": _noun, "v": verb_entries, "a": _adjective, "r": _adverb}
