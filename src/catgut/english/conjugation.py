"""The forms of an English verb, from its lemma."""

from __future__ import annotations

import enum
import re

from catgut.words.pack import Analysis, english_pack

_STRONG = """
    bear bore borne, beat beat beaten, become became become, begin began begun, bend bent,
    bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred,
    bring brought, build built, buy bought, catch caught, choose chose chosen, come came come,
    creep crept, deal dealt, dig dug, do did done, draw drew drawn, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
    find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, get got, give gave given, go went gone,
    grow grew grown, hang hung, have had, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, lay laid, lead led, leave left, lend lent, light lit, lose lost, make made,
    mean meant, meet met, pay paid, ride rode ridden, ring rang rung, rise rose risen, run ran run,
    say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, shine shone,
    shoot shot, show showed shown, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid,
    speak spoke spoken, spend spent, spin spun, stand stood, steal stole stolen, stick stuck,
    sting stung, strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung,
    take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
    understand understood, wake woke woken, wear wore worn, weep wept, win won, write wrote written
    """
"""Each lemma with its past tense, and its participle if that is another word."""
_PRINCIPAL_PARTS = {verb.split()[0]: verb.split()[1:] for verb in _STRONG.split(",")}
_STRESSED_AT_THE_END = r"(mit|cur|pel|trol|gret|(pre|re|de|con|in|trans)fer|begin|forget|forbid)$"


class Form(enum.Enum):
    """The forms of a verb: eat, eats, ate, eaten, eating."""

    BASE = enum.auto()
    THIRD_PERSON = enum.auto()
    PAST = enum.auto()
    PARTICIPLE = enum.auto()
    ING = enum.auto()


def conjugate(lemma: str, form: Form) -> str:
    """One form of a verb. For "be", the finite forms are those of the third person singular.

    >>> [conjugate("stop", form) for form in Form]
    ['stop', 'stops', 'stopped', 'stopped', 'stopping']
    >>> conjugate("write", Form.PARTICIPLE), conjugate("try", Form.THIRD_PERSON)
    ('written', 'tries')
    """
    if lemma == "be":
        return dict(zip(Form, ("be", "is", "was", "been", "being")))[form]
    if form is Form.BASE:
        return lemma
    if form is Form.THIRD_PERSON:
        if lemma == "have":
            return "has"
        if re.search(r"[^aeiou]y$", lemma):
            return lemma[:-1] + "ies"
        return lemma + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", lemma) else "s")
    if form is Form.ING:
        return _with_ending(re.sub(r"ie$", "y", lemma), "ing")
    if lemma in _PRINCIPAL_PARTS:
        return _PRINCIPAL_PARTS[lemma][0 if form is Form.PAST else -1]
    if Analysis(lemma, "v", "past") in english_pack().analyses(lemma):
        return lemma
    return _with_ending(re.sub(r"(?<=[^aeiou])y$", "i", lemma), "ed")


def _with_ending(stem: str, ending: str) -> str:
    """A last consonant doubles after a short, stressed vowel."""
    is_short_syllable = re.fullmatch(r"([^aeiou]+|qu)[aeiou][^aeiouwxy]", stem)
    if is_short_syllable or re.search(_STRESSED_AT_THE_END, stem):
        return stem + stem[-1] + ending
    keeps_e = ending == "ing" and re.search(r"[eoy]e$", stem)
    return (stem if keeps_e else stem.removesuffix("e")) + ending
