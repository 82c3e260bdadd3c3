"""Agreement and binding, checked by running a reading on phrases that hold nothing but grammatical tags.

- A finite verb agrees with its subject, unless that is a bare singular noun ("cat climb"), and a determiner with
  its noun.
- A pronoun agrees with its antecedent. A reflexive object is bound in its clause, and any other is not.
- Where two derivations differ only in a bracketing or a binding that changes nothing, one is kept.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from catgut.errors import CatgutError, LimitError
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product, is_anaphor, spine

_NUMBERS = frozenset(("sg", "pl"))
_PERSONS = frozenset(("first", "second"))
_GENDERS = {
    "male": {"male"},
    "female": {"female"},
    "person": {"male", "female"},
    "thing": {"thing"},
}
_NOMINAL = _NUMBERS | _PERSONS | set(_GENDERS)
_N, _NP, _S = Atom("n"), Atom("np"), Atom("s")
_Given = tuple[tuple[Function, Any], ...]
"""The arguments that a word has had so far, each with the type that took it."""


class _Phrase(NamedTuple):
    """The tags of a phrase's head, and the position of the word that introduced its referent.

    Some tags are marks left on the way: ``governed`` on a subject that has had its finite verb, ``passed`` on
    one handed down by a modifier or an auxiliary, ``trailed`` on one handed down by a preposition, ``joined`` on a
    coordination, and ``modified`` or ``stacked`` after one modifier or several.
    """

    tags: frozenset[str] = frozenset()
    referent: int | None = None

    def marked(self, *tags: str) -> _Phrase:
        return _Phrase(self.tags.union(tags), self.referent)

    def without(self, *tags: str) -> _Phrase:
        return _Phrase(self.tags.difference(tags), self.referent)


class _Clash(Exception):
    """The reading breaks a rule."""


def admits(analysis: Analysis) -> bool:
    """Whether a reading keeps every rule. A pregroup reduction must also be a chain of applications."""
    entries = [entry for _, entry in analysis.tokens]
    ellipses = [position for position, entry in enumerate(entries) if "ellipsis" in entry.tags]
    if any(entry.formula is None or "*" in entry.type_text for entry in entries):
        return True

    owners = [position for position, entry in enumerate(entries) for _ in entry.wires]
    if any(
        owners[i] == owners[j] and "own" not in entries[owners[i]].tags
        for i, j in analysis.cups or ()
    ):
        return False  # A word has taken the empty phrase as an argument.

    def word(position: int) -> Any:
        return _Word(entries[position], position, bool(ellipses)).value(
            entries[position].formula, ()
        )

    try:
        value = interpret(analysis.derivation, word, _copy)
        _saturate(value, analysis.goal_formula, _Phrase())
    except _Clash:
        return False
    except LimitError:
        raise
    except CatgutError:
        return any(isinstance(entry.type, tuple) for entry in entries)
    return True


def fits(pronoun: frozenset[str], antecedent: frozenset[str]) -> bool:
    """Whether the tags of a pronoun and of a noun phrase can be those of one referent.

    >>> fits(frozenset({"sg", "male"}), frozenset({"sg", "person"})), fits(frozenset({"pl"}), frozenset({"sg"}))
    (True, False)
    """
    genders = [_GENDERS[tag] for tags in (pronoun, antecedent) for tag in tags & _GENDERS.keys()]
    return (
        pronoun & _PERSONS == antecedent & _PERSONS
        and (_one_number(pronoun, antecedent) or "indefinite" in antecedent)
        and (len(genders) < 2 or bool(genders[0] & genders[1]))
        and "expletive" not in antecedent
    )


def binds(entry: Entry) -> bool:
    """Whether a word supplies the subject of its predicate, as a relative pronoun or a user's quantifier does."""
    if entry.role == "relative" or "own" not in entry.tags or entry.formula is None:
        return entry.role == "relative"
    return not any(map(_is_predicate, spine(entry.formula)[0]))


def _copy(value: Any, formula: Formula) -> tuple[Any, Any]:
    """A copied verb phrase may bind pronouns to its own subject: that is the sloppy reading."""
    if not _is_predicate(formula):
        return value, value

    def kept(subject: _Phrase) -> Any:
        _require("trailed" not in subject.tags)
        return value(subject.without("passed"))

    return kept, value


def _is_predicate(formula: Formula) -> bool:
    return isinstance(formula, Function) and formula.argument == _NP and formula.result == _S


def _require(condition: object) -> None:
    if not condition:
        raise _Clash


def _blank(formula: Formula) -> Any:
    if isinstance(formula, Product):
        return _blank(formula.left), _blank(formula.right)
    return (
        _Phrase(frozenset(["passed"]))
        if isinstance(formula, Atom)
        else lambda _: _blank(formula.result)
    )


def _saturate(value: Any, formula: Formula, subject: _Phrase) -> Any:
    """Give a function its subject, or the noun that it modifies, and blanks for its other arguments."""
    while isinstance(formula, Function):
        is_last = isinstance(formula.result, Atom) and isinstance(formula.argument, Atom)
        takes_subject = is_last and (formula.slash == "\\" or formula.result != _S)
        value = value(subject if takes_subject else _blank(formula.argument))
        formula = formula.result
    return value


class _Word(NamedTuple):
    entry: Entry
    position: int
    in_ellipsis: bool

    def value(self, formula: Any, given: _Given) -> Any:
        if isinstance(formula, Function):
            return lambda argument: self.value(formula.result, (*given, (formula, argument)))
        if given and is_anaphor(given[0][0]):
            antecedent, given = given[0][1], given[1:]
            if isinstance(antecedent, _Phrase):
                _require(fits(self.entry.tags, antecedent.tags) and "passed" not in antecedent.tags)
                if not given:
                    kind = "reflexive" if "reflexive" in self.entry.tags else "pronoun"
                    return _Phrase(self.entry.tags & _NOMINAL | {kind}, antecedent.referent)
        return self.clause(given) if formula == _S else self.nominal(given)

    def clause(self, given: _Given) -> _Phrase:
        tags, role = self.entry.tags, self.entry.role
        subject = _Phrase()
        if (
            given
            and given[-1][0].argument == _NP
            and (given[-1][0].slash == "\\" or "ellipsis" in tags)
        ):
            subject, given = given[-1][1], given[:-1]
        objects = [value for step, value in given if step.argument == _NP]
        if "existential" in tags and objects:
            _require(
                objects[0].tags & {"joined", "bare", "counted"}
                or _one_number(objects[0].tags, tags)
            )
        elif "emphatic" in tags:
            _require(subject.referent is None or fits(tags, subject.tags))
        elif role == "preposition":
            subject = subject.marked("trailed")
        elif role in ("verb", "adjective") or tags & {"auxiliary", "governs"}:
            _require(_agrees(tags, subject.tags))
            subject = (objects[0] if objects else subject).marked("governed").without("trailed")
        subject = subject if binds(self.entry) else subject.marked("passed")
        parts = [(step.argument, _saturate(value, step.argument, subject)) for step, value in given]
        inner = frozenset().union(
            *(part.tags for formula, part in parts if isinstance(formula, Function))
        )
        if role == "coordinator" and "and" in tags and parts and parts[-1][0] == _S:
            _require(self.in_ellipsis or "joined" not in parts[-1][1].tags)
            return _Phrase().marked("joined")
        _require("degree" not in tags or "stacked" not in inner)
        if role in ("adverb", "preposition"):
            is_simple = role == "adverb" and "modified" not in inner
            return (
                _Phrase().marked("modified")
                if is_simple
                else _Phrase().marked("modified", "stacked")
            )
        return _Phrase()

    def nominal(self, given: _Given) -> _Phrase:
        tags, role = self.entry.tags, self.entry.role
        if not given:
            return _Phrase(tags | {"free"} if "reflexive" in tags else tags, self.position)
        step, head = given[-1]
        if role == "noun":
            head = _Phrase(tags, self.position)
        elif role == "verb" or step.argument not in (_N, _NP):
            head = _Phrase(frozenset(["sg", "thing"]), self.position)
        governs = role == "verb" or "governs" in tags
        for other, value in given:
            if isinstance(other.argument, Function):
                subject = head.without("passed", "modified", "stacked")
                inner = _saturate(
                    value, other.argument, subject.marked("governed") if governs else subject
                ).tags
                _require("degree" not in tags or "stacked" not in inner)
        if len(given) == 2 and isinstance(complement := given[0][1], _Phrase) and role != "verb":
            _require(
                role == "coordinator"
                or head.referent is None
                or complement.referent != head.referent
            )
            if "apposition" in tags:
                _require(
                    not complement.tags & {"pronoun", "unbound"}
                    and _one_number(head.tags, complement.tags)
                )
                return head
        if role == "coordinator" and len(given) == 2 and isinstance(right := given[0][1], _Phrase):
            _require(step.argument == _NP or _one_number(head.tags, right.tags))
            number = (
                {"pl"} if "and" in tags and (step.argument == _NP or "pl" in head.tags) else set()
            )
            person = sorted((head.tags | right.tags) & _PERSONS)[:1]
            return _Phrase(frozenset({"joined", *number, *person}), self.position)
        if role != "verb" and step.slash == "/" and role != "possessive":
            _require(_one_number(head.tags, tags) or "counted" in head.tags)
        if "compound" in tags or "modified" in head.tags:
            head = head.marked("stacked")
        return head.marked("modified", *tags & {"bare", "counted", "indefinite"})


def _bind(subject: _Phrase, objects: list[_Phrase]) -> None:
    """Principles A and B of binding theory. A subject that no word introduces may be anything."""
    for index, one in enumerate(objects):
        others = [other.referent for other in (subject, *objects[:index])]
        if "reflexive" in one.tags:
            _require(
                None in others
                or one.referent in others
                or "free" in one.tags
                and fits(one.tags, subject.tags)
            )
        elif "pronoun" in one.tags and one.referent is not None:
            _require(one.referent not in others)


def _one_number(first: frozenset[str], second: frozenset[str]) -> bool:
    return len((first | second) & _NUMBERS) < 2


def _agrees(verb: frozenset[str], subject: frozenset[str]) -> bool:
    """``sg`` is the form of "eats", ``plain`` that of "eat" and "are", ``first`` "am", and ``was`` "was"."""
    if "governed" in subject or not subject & (_NUMBERS | _PERSONS):
        return True
    if (
        "bare" in subject
        and "sg" in subject
        and "plain" in verb
        or "uninflected" in subject
        and "ellipsis" in verb
    ):
        return True
    if "sg" in verb:
        return not subject & {"pl", "first", "second"} or bool(subject & {"counted"})
    if "plain" in verb:
        return "sg" not in subject or "first" in subject
    if "pl" in verb:
        return "sg" not in subject
    if "was" in verb:
        return not subject & {"pl", "second"}
    return "first" not in verb or {"first", "sg"} <= subject
