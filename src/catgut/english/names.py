"""Proper names and numerals, and the gender of names and nouns where it is known."""

# ruff: noqa: SIM905

from __future__ import annotations

from collections.abc import Iterator

from catgut.english.features import typed
from catgut.english.tokens import TITLES
from catgut.grammar.entries import Entry
from catgut.words.pack import english_pack

_MALE_NAMES = """
    aaron adam ahmed alan albert ali andrew andy anthony arthur ben benjamin bill bob brian bruce carl carlos
    charles charlie dan daniel dave david dennis diego donald ed edward eric ethan frank fred gary george greg
    hans harry henry ian ivan jack jacob jake james jason jeff jim joe john jonathan jose joseph josh juan kevin
    larry leo liam louis luis luke marco mark martin matt matthew max michael mike mohammed nick noah oliver omar
    oscar patrick paul pedro peter philip pierre ralph richard rob robert roger romeo ryan samuel scott simon
    socrates stephen steve steven ted thomas tim tom tony victor walter william
    """.split()
_FEMALE_NAMES = """
    alice amanda amy angela ann anna anne barbara beth betty carol caroline catherine charlotte chloe claire clara
    diana elena eliza elizabeth ella ellen emily emma eva eve fatima fiona grace hannah helen irene isabel jane
    janet jennifer jenny jessica jill joan julia julie juliet karen kate katie laura lily linda lisa lucy margaret
    maria marie martha mary maya megan mia molly nancy nina nora olivia patricia paula priya rachel rebecca rita
    rosa ruth sally sandra sara sarah sofia sophia sophie sue susan tina victoria wendy zoe
    """.split()
_MALE_NOUNS = """
    boy boyfriend bridegroom brother businessman dad daddy duke emperor father fireman fisherman gentleman
    grandfather grandpa grandson guy he husband king lad lord man monk nephew policeman postman prince salesman sir
    son uncle widower
    """.split()
_FEMALE_NOUNS = """
    actress aunt bride daughter duchess empress girl girlfriend goddess granddaughter grandma grandmother lady lass
    madam miss mom mother mum niece nun policewoman princess queen sister waitress widow wife woman
    """.split()

GIVEN_NAMES = dict.fromkeys(_MALE_NAMES, "male") | dict.fromkeys(_FEMALE_NAMES, "female")
GIVEN_NAMES |= dict.fromkeys(("alex", "chris", "kim", "pat", "robin", "sam"), "person")
_GENDERS = dict.fromkeys(_MALE_NOUNS, "male") | dict.fromkeys(_FEMALE_NOUNS, "female")


def noun_gender(lemma: str) -> list[str]:
    """``male``, ``female``, ``person`` (either) or ``thing``. An animal has no tag: any pronoun fits it.

    >>> [noun_gender(noun) for noun in ("aunt", "teacher", "cat", "table")]
    [['female'], ['person'], [], ['thing']]
    """
    kind = english_pack().noun_class(lemma)
    if lemma in _GENDERS:
        return [_GENDERS[lemma]]
    return (
        [] if kind == "animal" or lemma == "baby" else ["person" if kind == "person" else "thing"]
    )


def name_entries(word: str, cost: int) -> Iterator[Entry]:
    """A name of one word or several: alone, after an article ("the Alps") and before a noun."""
    first = word.split()[0]
    gender = GIVEN_NAMES.get(first) or TITLES.get(first) or _GENDERS.get(first)
    if (
        not gender
        and english_pack().is_proper(word)
        and english_pack().noun_class(word) != "person"
    ):
        gender = "thing"
    tags = ["name", *([gender] if gender else [])]
    number = [] if word.endswith("s") and first not in GIVEN_NAMES else ["sg"]
    yield from typed(word, "np", "noun", word, cost, tags + number)
    yield from typed(word, "n", "noun", word, cost + 2, tags + number)
    cost += 2 * (first in GIVEN_NAMES)
    yield from typed(word, "n/n_pre", "adjective", word, cost + 2, ["name"])
    yield from typed(word, "np/n_core", "adjective", word, cost + 3, ["name", "bare"])


def numeral_entries(word: str) -> Iterator[Entry]:
    """A number in digits. Its value is no part of its meaning."""
    yield from typed(word, "np/n", "transparent", word, 0, ["placeholder"])
    yield from typed(word, "n_pre_post/n_pre", "transparent", word, 1, ["placeholder"])
    yield from typed(word, "np", "noun", word, 0, ["name", "thing", "placeholder"])
    yield from typed(word, "n", "noun", word, 1, ["name", "thing", "placeholder"])
    yield from typed(word, r"np_head\np", "transparent", word, 3, ["placeholder"])
