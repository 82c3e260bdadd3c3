"""Entries for verbs: each complement that WordNet's frames allow, in each form that the word can be."""

# ruff: noqa: SIM905

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from catgut.english.features import typed
from catgut.grammar.entries import Entry
from catgut.words.pack import Analysis, english_pack

UNLISTED = 3
"""The cost of using a verb with or without an object where WordNet has no such frame."""
_MOST = 6  # Even the rarest verb must fit in the budget of a two-word sentence.

_TO, _BASE, _ING, _ADJ, _QUALITY = (
    rf"(np\s_{form})" for form in ("to", "b", "ing", "adj", "degree")
)
_LINKING = "appear become feel get go grow keep look prove remain seem smell sound stay taste turn"
_GIVING = """
    ask award bake bring build buy call charge consider cook cost deny draw elect feed fetch find get give grant hand
    knit leave lend mail make name offer order owe pass pay pour promise read save sell send serve show sing take
    teach tell throw wish write
    """
_INTENDING = """
    afford agree aim appear arrange attempt begin choose claim continue decide deserve expect fail forget get happen
    hesitate hope intend learn like love manage mean need offer plan prefer prepare pretend promise refuse remember seem
    start struggle tend threaten try use volunteer vote wait want wish
    """
_URGING = """
    advise allow ask beg cause convince enable encourage expect force get help instruct invite like need order permit
    persuade remind require suppose teach tell urge warn
    """
_SAYING = """
    admit agree announce argue believe claim complain confirm decide discover doubt dream expect explain fear feel find
    forget guess hear hope imagine insist know learn mean notice predict promise prove realise realize remember report
    see seem show suggest suppose suspect understand warn wish worry
    """
_ENJOYING = """
    avoid begin come consider continue deny enjoy finish go hate keep like love mind miss practise practice prefer quit
    recommend regret remember risk start stop suggest try
    """
# The complements in the order in which they are taken, their least cost, WordNet's frames, and the verbs for which
# they are common whatever WordNet says.
_FRAMES: list[tuple[tuple[str, ...], int, tuple[int, ...], str]] = [
    ((), 0, (1, 2, 3, 4, 12, 13, 22, 23, 27), "eat help know read try understand win"),
    (("np",), 0, (8, 9, 10, 11, 15, 16, 17, 18, 19, 20, 21, 31), "become"),
    (("np", "np"), 1, (14,), _GIVING),
    ((_QUALITY,), 0, (), _LINKING),
    ((_QUALITY,), 1, (6, 7), "fall"),
    ((_ADJ,), 2, (), _LINKING),
    ((r"(np\s_pass)",), 1, (), "get"),
    (("np", r"(np\s_pass)"), 2, (), "get"),
    (("np", _ADJ), 1, (5,), "drive get keep leave paint"),
    ((_TO,), 0, (28,), _INTENDING),
    (("np", _TO), 0, (24,), _URGING),
    (("np", _BASE), 1, (25,), "feel hear help let make see watch"),
    (("np", _ING), 1, (), "catch find hear keep leave notice see spend watch"),
    ((_BASE,), 2, (), "dare help"),
    ((_ING,), 0, (33,), _ENJOYING),
    (("s_that_wh",), 0, (26, 29, 34), _SAYING + "ask wonder"),
    (("s",), 1, (26,), _SAYING),
    (("np", "s_that_wh"), 0, (), "ask assure convince inform promise remind show teach tell warn"),
    (("np", "s"), 1, (), "assure convince promise remind tell warn"),
]
_QUOTING = ("answer", "ask", "explain", "reply", "say", "shout", "whisper")
_PAST_ONLY = frozenset(
    """
    arose ate awoke became began bit blew broke came chose did drank drew drove fell flew forbade forgave forgot
    froze gave grew hid knew overcame ran rang rode rose sang sank saw shook shrank spoke sprang stole swam swore
    threw took tore undertook went withdrew woke wore wove wrote
    """.split()
)
_PARTICIPLE_ONLY = re.compile(
    r".*(en|wn|orn|orne|gone|done|come)|begun|drunk|lain|run|rung|sung|sunk|swum"
)


def verb_entries(word: str, analysis: Analysis, cost: int) -> Iterator[Entry]:
    lemma, inflection = analysis.lemma, analysis.inflection
    is_participle = inflection == "past" and word not in _PAST_ONLY
    forms, tags = {"base": ("fin_b", ["plain"]), "s": ("fin", ["sg"]), "ing": ("ing", [])}.get(
        inflection,
        ("en" if _PARTICIPLE_ONLY.fullmatch(word) else "fin_en" if is_participle else "fin", []),
    )

    def entries(
        result: str, complements: tuple[str, ...], cost: int, role: str = "verb"
    ) -> Iterator[Entry]:
        is_reduced = result == r"np_head\np"
        for complement in reversed(complements):
            result = f"({result})/{complement}"
        return typed(
            word, result, role, lemma, cost, tags if role == "verb" else ["reduced"] * is_reduced
        )

    for complements, rarity in frames(lemma).items():
        total = min(cost + rarity, _MOST) if complements in ((), ("np",)) else cost + rarity
        # An adverb after a clause belongs to that clause.
        closed = complements and complements[-1] not in ("np", _QUALITY)
        form = "_".join("m" + one for one in forms.split("_")) if closed else forms
        yield from entries(rf"np\s_{form}", complements, total)
        if is_participle and complements[:1] == ("np",):
            yield from entries(r"np\s_pass", complements[1:], total)
            if len(complements) == 1:
                yield from entries(r"n\n_post", (), total + 2, "adjective")
                yield from entries(r"np_head\np", (), total + 4, "adjective")
        if inflection == "ing" and complements in ((), ("np",), (_TO,)):
            yield from entries("np", complements, total + 2, "verb" if complements else "noun")
            yield from entries(r"n\n_post", complements, total + 2, "adjective")
            yield from entries(r"np_head\np", complements, total + 4, "adjective")
    if inflection == "ing":  # Smiling, she left.
        yield from entries("s/s", (), cost + 5, "adverb")
    if lemma in _QUOTING and "fin" in forms:  # "I won," said Tom; "I won," Tom said.
        yield from entries(r"(s\s_clauses)/np_nom", (), cost + 2)
        yield from entries(r"np\(s\s_clauses)", (), cost + 4)
    if is_participle or inflection == "ing":
        yield from typed(word, "n_pre_post/n_pre", "adjective", lemma, cost + 3, [])
        yield from typed(word, "np/n_pre", "adjective", lemma, cost + 4, ["bare"])


@functools.cache
def frames(lemma: str) -> dict[tuple[str, ...], int]:
    """The cost of each list of complements. Any verb can do with one object or with none.

    >>> frames("devour")
    {(): 3, ('np',): 0}
    """
    weights = english_pack().frames(lemma)
    top = max(weights.values(), default=1)
    costs: dict[tuple[str, ...], int] = {(): UNLISTED, ("np",): UNLISTED}
    for complements, least, numbers, verbs in _FRAMES:
        weight = (
            top if lemma in verbs.split() else sum(weights.get(number, 0) for number in numbers)
        )
        if weight:
            costs[complements] = min(costs.get(complements, UNLISTED), least + (8 * weight < top))
    return costs
