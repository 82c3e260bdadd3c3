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
from catgut.grammar.formulas import Atom, Formula, Function, Product, is_anaphor

_NUMBERS = frozenset(("sg", "pl"))
_PERSONS = frozenset(("first", "second"))
_GENDERS = {"male": {"male"}, "female": {"female"}, "person": {"male", "female"}, "thing": {"thing"}}
_NOMINAL = _NUMBERS | _PERSONS | set(_GENDERS)
_MODIFIERS = ("adverb", "preposition", "coordinator", "relative")
_NP, _S = Atom("np"), Atom("s")


class _Phrase(NamedTuple):
    """The tags of a phrase's head, and the position of the word that introduced its referent.

    Some tags are marks left on the way: ``governed`` on a subject that has had its finite verb, ``passed`` on
    one handed down by a modifier or an auxiliary, and ``joined`` on a coordination.
    """

    tags: frozenset[str] = frozenset()
    referent: int | None = None

    def marked(self, *tags: str) -> _Phrase:
        return _Phrase(self.tags.union(tags), self.referent)


class _Clash(Exception):
    """The reading breaks a rule."""


def admits(analysis: Analysis) -> bool:
    """Whether a reading keeps every rule. A pregroup reduction must also be a chain of applications."""
    entries = [entry for _, entry in analysis.tokens]
    ellipses = [position for position, entry in enumerate(entries) if "ellipsis" in entry.tags]
    if ellipses and not any(
        entry.role == "verb" or "finite" in entry.tags or "auxiliary" in entry.tags for entry in entries[: ellipses[0]]
    ):
        return False
    if any(entry.formula is None or "*" in entry.type_text for entry in entries):
        return True

    def word(position: int) -> Any:
        return _Word(entries[position], position, bool(ellipses)).value(entries[position].formula, ())

    try:
        value = interpret(analysis.derivation, word, _copy) if analysis.derivation else analysis.value(word)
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
        and (len((pronoun | antecedent) & _NUMBERS) < 2 or "indefinite" in antecedent)
        and (len(genders) < 2 or bool(genders[0] & genders[1]))
        and "expletive" not in antecedent
    )


def _copy(value: Any, formula: Formula) -> tuple[Any, Any]:
    """A copied verb phrase may bind pronouns to its own subject: that is the sloppy reading."""
    if not _is_predicate(formula):
        return value, value

    def kept(subject: _Phrase) -> Any:
        _require("trailed" not in subject.tags)
        return value(_Phrase(subject.tags - {"passed"}, subject.referent))

    return kept, value


def _is_predicate(formula: Formula) -> bool:
    return isinstance(formula, Function) and formula.argument == _NP and formula.result == _S


def _require(condition: object) -> None:
    if not condition:
        raise _Clash


def _blank(formula: Formula) -> Any:
    if isinstance(formula, Product):
        return _blank(formula.left), _blank(formula.right)
    return _Phrase(frozenset(["passed"])) if isinstance(formula, Atom) else lambda _: _blank(formula.result)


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

    def value(self, formula: Any, given: tuple[tuple[Function, Any], ...]) -> Any:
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

    def clause(self, given: tuple[tuple[Function, Any], ...]) -> _Phrase:
        tags, role = self.entry.tags, self.entry.role
        subject = _Phrase()
        if given and given[-1][0].argument == _NP and (given[-1][0].slash == "\\" or "ellipsis" in tags):
            subject, given = given[-1][1], given[:-1]
        objects = [value for step, value in given if step.argument == _NP]
        if role not in _MODIFIERS:
            if "existential" in tags:
                _require(
                    objects[0].tags & {"joined", "bare"}
                    or len((objects[0].tags | tags) & _NUMBERS) < 2
                    or "governed" in subject.tags
                )
            else:
                _require(_agrees(tags, subject.tags))
            subject = _Phrase(subject.tags - {"trailed"} | {"governed"}, subject.referent)
        elif role == "preposition":
            subject = subject.marked("trailed")
        for index, one in enumerate(objects):
            others = [other.referent for other in (subject, *objects[:index])]
            if "reflexive" in one.tags:
                _require(None in others or one.referent in others or "reflexive" in one.tags and "free" in one.tags)
            elif "pronoun" in one.tags and one.referent is not None:
                _require(one.referent not in others)
        if objects and role == "verb":
            subject = objects[0].marked("governed")
        for step, value in given:
            _saturate(value, step.argument, subject.marked("passed"))
        if role == "coordinator" and "and" in tags and given[-1][0].argument == _S:
            _require(self.in_ellipsis or "joined" not in given[-1][1].tags)
            return _Phrase(frozenset(["joined"]))
        return _Phrase()

    def nominal(self, given: tuple[tuple[Function, Any], ...]) -> _Phrase:
        tags, role = self.entry.tags, self.entry.role
        if not given:
            return _Phrase(tags | {"free"} if "reflexive" in tags else tags, self.position)
        step, head = given[-1]
        if role == "verb" or not isinstance(head, _Phrase):
            head = _Phrase(frozenset(["sg", "thing"]), self.position)
        for other, value in given:
            result = _saturate(value, other.argument, _Phrase(head.tags - {"passed"}, head.referent))
            if "degree" in tags and other is given[0][0] and isinstance(other.argument, Function):
                _require("compounded" not in result.tags - head.tags)
        if role == "coordinator" and len(given) == 2:
            persons = (head.tags | given[0][1].tags) & _PERSONS
            number = {"pl"} if "and" in tags and step.argument == _NP else set()
            return _Phrase(frozenset({"joined", *number, *sorted(persons)[:1]}), self.position)
        if "compound" in tags:
            head = head.marked("compounded")
        if role == "possessive" or "bare" in tags:
            return head.marked(*tags & {"bare"})
        if role != "verb" and step.slash == "/":
            _require(len((head.tags | tags) & _NUMBERS) < 2 or "counted" in head.tags)
            if "counted" in tags:
                head = head.marked("counted")
            if "indefinite" in tags:
                head = head.marked("indefinite")
        return head


def _agrees(verb: frozenset[str], subject: frozenset[str]) -> bool:
    """``sg`` is the form of "eats", ``plain`` that of "eat" and "are", ``first`` "am", and ``was`` "was"."""
    if "governed" in subject or not subject & (_NUMBERS | _PERSONS):
        return True
    if "sg" in verb:
        return not subject & {"pl", "first", "second"} or bool(subject & {"counted"})
    if "plain" in verb:
        return "sg" not in subject or "bare" in subject or "first" in subject
    if "pl" in verb:
        return "sg" not in subject
    if "was" in verb:
        return not subject & {"pl", "second"}
    return "first" not in verb or {"first", "sg"} <= subject
