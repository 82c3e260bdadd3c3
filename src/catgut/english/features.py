r"""Features on the atoms ``n``, ``np`` and ``s``, written ``s_ing`` or ``s_adj_pass``.

Two atoms meet if they share a feature. Features steer the search and are erased from its results.

**Sentences** carry the form of their verb: ``fin`` (finite; a bare ``s``), ``b`` (base), ``ing``, ``en``
(perfect), ``pass`` or ``adj`` (any other predicate). A prefix narrows a form to a phrase that an adverb may still
follow (``v``), one that is coordinated or has an adverb before it (``m``), or one under an auxiliary (``x``), so
that a modifier has one place. ``X`` stands for each form in turn, and ``Y`` for each but ``fin``. Besides these
there are ``to``, ``that``, ``wh``, ``copula`` ("is a doctor"),
``degree`` (an adjective that "very" can precede) ``clauses`` and ``joined`` (two
clauses, with "because" or with "and"; a bare ``s`` has these too), ``paused`` (joined after a comma, and so never
embedded) and ``text`` (several sentences).

**Noun phrases** are ``nom`` as subjects and ``acc`` as objects unless marked. Pronouns supply ``sb`` or ``ob``, a
coordination ``co``, and the subject of "there is" ``there``. A modifier asks for a ``head``, which a
coordination and a hypothetical subject are not. The missing object of a relative clause is a ``gap``.

**Nouns** can take a noun before them (``core``), an adjective (``pre``), or a modifier after them (``post``).
Some are also a ``time``.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from catgut.grammar.entries import Entry
from catgut.grammar.formulas import (
    Atom,
    Formula,
    Function,
    Product,
    parse_formula,
    without_features,
)

FORMS = ("fin", "b", "ing", "en", "pass", "adj")
_NAMES = [layer + form for form in FORMS for layer in "vmx"]
_NAMES += [
    "to",
    "that",
    "wh",
    "text",
    "clauses",
    "joined",
    "paused",
    "degree",
    "copula",
    "subject",
    "object",
    "head",
    "co",
    "gap",
    "there",
]
_NAMES += ["core", "pre", "post", "time"]
BITS = {name: 1 << place for place, name in enumerate(_NAMES)}
BITS |= {form: BITS["v" + form] | BITS["m" + form] | BITS["x" + form] for form in FORMS}
BITS |= {"nom": BITS["subject"] | BITS["co"], "acc": BITS["object"] | BITS["co"]}
BITS["any"] = BITS["nom"] | BITS["acc"] | BITS["head"]
BITS |= {"sb": BITS["subject"] | BITS["head"], "ob": BITS["object"] | BITS["head"]}
_MODIFIER = re.compile(r"\(np\\s_v(fin|b|ing|en)\)\\\(np\\s_\1\)")
_DEFAULTS = {"s": "fin_clauses_joined", "np": "sb_ob", "n": "core_pre_post"}


def refine(formula: Formula, case: str = "") -> Formula:
    r"""A formula whose atoms have the features that their names spell, or else the usual ones.

    >>> refine(parse_formula("s_ing")) == Atom("s", BITS["ing"])
    True
    """
    if isinstance(formula, Product):
        return Product(refine(formula.left), refine(formula.right))
    if isinstance(formula, Function):
        case = {"/": "acc", "\\": "nom"}.get(formula.slash, "any")
        return Function(formula.slash, refine(formula.argument, case), refine(formula.result))
    name, _, spelled = formula.name.partition("_")
    features = (spelled or (case if name == "np" else "") or _DEFAULTS.get(name, "")).split("_")
    if name not in _DEFAULTS or not all(feature in BITS for feature in features):
        return formula
    return Atom(name, functools.reduce(int.__or__, (BITS[feature] for feature in features)))


@functools.cache
def _types(text: str) -> tuple[tuple[str, Formula, Formula], ...]:
    forms = FORMS if "X" in text else FORMS[1:] if "Y" in text else ("",)
    texts = [text.replace("X", form).replace("Y", form) for form in forms]
    return tuple(
        (one, refined := refine(parse_formula(one)), without_features(refined)) for one in texts
    )


def typed(
    word: str, type_: str, role: str, lemma: str, cost: float, tags: Iterable[str]
) -> Iterator[Entry]:
    """An entry for each type that a type with features stands for. The tag ``as=`` keeps its spelling."""
    for text, refined, plain in _types(type_):
        yield Entry(word, plain, None, lemma, role, cost, frozenset((*tags, f"as={text}")), refined)


def around_gap(entry: Entry) -> Iterator[Entry]:
    """A modifier of verb phrases as one of verbs whose object is a gap: "the book that I read *yesterday*"."""
    text, count = _MODIFIER.subn(r"((np\\s_v\1)/np)\\((np\\s_\1)/np_gap)", spelling(entry))
    if count == 1:
        yield retyped(entry, text)


def retyped(entry: Entry, type_: str) -> Entry:
    """The entry with another type."""
    tags = entry.tags - {f"as={spelling(entry)}"}
    return next(typed(entry.word, type_, entry.role, entry.lemma, entry.cost, tags))


def spelling(entry: Entry) -> str:
    """An entry's type with its features, as it was written."""
    return next(tag for tag in entry.tags if tag.startswith("as="))[3:]


def adopt(entry: Entry) -> Entry:
    """A user's entry, tagged ``own``. A bare ``s`` in it is finite, as it is in English's entries."""
    if entry.refined is not None or "own" in entry.tags:
        return entry
    refined = entry.formula and refine(entry.formula)
    type_ = (
        entry.type if isinstance(entry.type, tuple) or not refined else without_features(refined)
    )
    return replace(
        entry,
        type=type_,
        refined=refined,
        tags=entry.tags | {"own", f"as={entry.type_text.replace(' ', '@')}"},
    )
