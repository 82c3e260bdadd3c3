"""Given names, and the gender of names and nouns where it is known."""

# ruff: noqa: SIM905

from __future__ import annotations

from catgut.english.features import Feature
from catgut.english.tokens import TITLES
from catgut.words.pack import english_pack

_MALE_NAMES = """
    aaron adam ahmed alan albert ali andrew andy anthony arthur ben benjamin bill bob brian bruce
    carl carlos charles charlie dan daniel dave david dennis diego donald ed edward eric ethan frank
    fred gary george greg hans harry henry ian ivan jack jacob jake james jason jeff jim joe john
    jonathan jose joseph josh juan kevin larry leo liam louis luis luke marco mark martin matt
    matthew max michael mike mohammed nick noah oliver omar oscar patrick paul pedro peter philip
    pierre ralph richard rob robert roger romeo ryan samuel scott simon socrates stephen steve
    steven ted thomas tim tom tony victor walter william
    """.split()
_FEMALE_NAMES = """
    alice amanda amy angela ann anna anne barbara beth betty carol caroline catherine charlotte
    chloe claire clara diana elena eliza elizabeth ella ellen emily emma eva eve fatima fiona grace
    hannah helen irene isabel jane janet jennifer jenny jessica jill joan julia julie juliet karen
    kate katie laura lily linda lisa lucy margaret maria marie martha mary maya megan mia molly
    nancy nina nora olivia patricia paula priya rachel rebecca rita rosa ruth sally sandra sara
    sarah sofia sophia sophie sue susan tina victoria wendy zoe
    """.split()
_MALE_NOUNS = """
    boy boyfriend bridegroom brother businessman dad daddy duke emperor father fireman fisherman
    gentleman grandfather grandpa grandson guy he husband king lad lord man monk nephew policeman
    postman prince salesman sir son uncle widower
    """.split()
_FEMALE_NOUNS = """
    actress aunt bride daughter duchess empress girl girlfriend goddess granddaughter grandma
    grandmother lady lass madam miss mom mother mum niece nun policewoman princess queen sister
    waitress widow wife woman
    """.split()

GIVEN_NAMES = dict.fromkeys(_MALE_NAMES, Feature.MALE) | dict.fromkeys(
    _FEMALE_NAMES, Feature.FEMALE
)
GIVEN_NAMES |= dict.fromkeys(("alex", "chris", "kim", "pat", "robin", "sam"), Feature.PERSON)
_GENDERS = dict.fromkeys([*_MALE_NOUNS, "mr"], Feature.MALE)
_GENDERS |= dict.fromkeys([*_FEMALE_NOUNS, "mrs", "ms"], Feature.FEMALE)


def noun_gender(lemma: str) -> list[Feature]:
    """A noun's gender. An animal has none, as any pronoun fits it.

    >>> [[str(one) for one in noun_gender(noun)] for noun in ("aunt", "teacher", "cat", "table")]
    [['female'], ['person'], [], ['thing']]
    """
    if lemma in _GENDERS:
        return [_GENDERS[lemma]]
    kind = english_pack().noun_class(lemma)
    if kind == "animal" or lemma == "baby":
        return []
    return [Feature.PERSON if kind == "person" else Feature.THING]


def name_features(name: str) -> list[Feature]:
    """The number and gender of a lower-case name of one word or several, where they are known."""
    first, pack = name.split()[0], english_pack()
    features = [] if name.endswith("s") and first not in GIVEN_NAMES else [Feature.SINGULAR]
    if gender := GIVEN_NAMES.get(first) or _GENDERS.get(first):
        features.append(gender)
    elif pack.is_proper(name) and pack.noun_class(name) != "person":
        features.append(Feature.THING)
    return features


def is_name(word: str) -> bool:
    """Whether a lower-case word is known to be a name, or a title that goes before one."""
    return word in GIVEN_NAMES or word in TITLES or english_pack().is_proper(word)
