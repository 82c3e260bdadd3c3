"""A reading in words: the sentence with its anaphors resolved, and whether it is strict or sloppy.

Nothing here knows a language. The words come from the resolved term, each argument on the side that
its slash names, and a `Wording` smooths the result.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from catgut._limits import bounded_depth
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import Entry, Tag
from catgut.grammar.formulas import Atom, Formula, Function, Product, is_anaphor, spine
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Value, Var, quote

_NOUN_PHRASE = Atom("np")
_PREDICATE = Function("\\", _NOUN_PHRASE, Atom("s"))


@dataclass
class Spoken:
    """One word of a paraphrase.

    Attributes:
        text: How it is written.
        entry: Its entry, unless it is a mark that the paraphrase has added.
        position: Its place in the sentence, unless it comes from another word's meaning.
        subject: If it starts a predicate, the words of that predicate's subject.
    """

    text: str
    entry: Entry | None = None
    position: int | None = None
    subject: list[Spoken] | None = None


class Wording:
    """How a language writes a resolved sentence. This one changes no word."""

    def ellipsis(self, analysis: Analysis, position: int) -> Value:
        """What is said in place of the marker of ellipsis at a position."""
        return analysis.meaning(position)

    def possessive(self, pronoun: Spoken, owner: list[Spoken]) -> list[Spoken]:
        """A possessive pronoun with its antecedent, which has no words if a quantifier binds it."""
        return with_antecedent([pronoun], owner) if owner else [pronoun]

    def sentence(self, words: list[Spoken]) -> str:
        """The words in a row."""
        return " ".join(word.text for word in words)


def with_antecedent(anaphor: list[Spoken], antecedent: list[Spoken]) -> list[Spoken]:
    """An anaphor that cannot give way to its antecedent names it: ``son [= Jean]``."""
    return [*anaphor, Spoken(f"[= {' '.join(word.text for word in antecedent)}]")]


def paraphrase(analysis: Analysis, wording: Wording | None = None) -> str:
    r"""The resolved sentence. A pronoun stays if a quantifier or a relative clause binds it.

    Args:
        analysis: The reading.
        wording: What the language changes in copied words. By default, nothing.

    >>> from catgut.grammar.lexicon import Lexicon
    >>> from catgut.grammar.parser import analyses
    >>> french = Lexicon.parse(r'''
    ...     Jean : np
    ...     aime : (np\s)/np
    ...     son : np|(np/n) {role=possessive}
    ...     chat : n
    ... ''')
    >>> paraphrase(next(analyses("Jean aime son chat", french)))
    'Jean aime son [= Jean] chat'
    """
    if analysis.grammar == "pregroup":
        return analysis.text
    chosen = wording or Wording()
    with bounded_depth("the reading"):
        term = quote(analysis.value(lambda position: _spoken(analysis, position, chosen)))
        words = _Speller(analysis, term, chosen).check(term, analysis.goal_formula, {})
    text = re.sub(r" ([,.;])(?= |$)", r"\1", chosen.sentence(words))
    if not analysis.text[0].isupper():
        return text
    return re.sub(r"(^|\. )\w", lambda match: match[0].upper(), text)


def label(analysis: Analysis) -> str | None:
    """``strict``, ``sloppy`` or ``mixed``; or None if no copied phrase holds a pronoun.

    A copied pronoun is sloppy if it follows the argument of the copy, and strict if it is fixed
    outside the copy.
    """
    if analysis.grammar == "pregroup":
        return None
    found: set[str] = set()

    def copy(value: Value, formula: Formula) -> tuple[Value, Value]:
        if isinstance(formula, Function):
            found.update(_identities(quote(value)))
        return value, value

    def word(position: int) -> Value:
        return _spoken(analysis, position, Wording())

    with bounded_depth("the reading"):
        quote(interpret(analysis.derivation, word, copy))
    return "mixed" if len(found) > 1 else next(iter(found), None)


def _is_pronoun(entry: Entry) -> bool:
    """Whether an anaphor takes an atom and is said as it is, unlike a marker of ellipsis."""
    return entry.is_pronoun and Tag.ELLIPSIS not in entry.tags


def _identities(copied: Term) -> set[str]:
    """The labels of the pronouns in a copied function."""
    parameters = []
    while isinstance(copied, Lambda):
        parameters.append(copied.name)
        copied = copied.parts[0]
    inner = _bound_names(copied)
    antecedents: dict[int | None, list[Term]] = {}
    for term in copied.walk():
        pronoun = term.parts[0] if isinstance(term, Apply) else None
        if isinstance(pronoun, Const) and _is_pronoun(pronoun.entry):
            antecedents.setdefault(pronoun.position, []).append(term.parts[1])
    labels = set()
    for terms in antecedents.values():
        if all(any(map(term.mentions, inner - _bound_names(term))) for term in terms):
            continue  # It is bound inside the copy, and says nothing about the copy.
        follows = any(term.mentions(name) for term in terms for name in parameters)
        labels.add("sloppy" if follows else "strict")
    return labels


def _bound_names(term: Term) -> set[str]:
    return {part.name for part in term.walk() if isinstance(part, Lambda)}


def _spoken(analysis: Analysis, position: int, wording: Wording) -> Value:
    """Markers of ellipsis give way to their meanings. All other words stay, pronouns too."""
    entry = analysis.tokens[position].entry
    if is_anaphor(entry.formula) and not _is_pronoun(entry):
        return wording.ellipsis(analysis, position)
    return analysis.constant(position)


def _controlled(term: Term, subject: Term | None) -> Iterator[tuple[str, Term]]:
    """Each variable for a subject that an auxiliary, a modifier or a control verb hands down."""
    if isinstance(term, Lambda):
        if subject is not None:
            yield term.name, subject
        yield from _controlled(term.parts[0], None)
        return
    head, arguments = term.unapply()
    steps = spine(head.entry.formula)[0] if isinstance(head, Const) else []
    if steps[-1:] != [_PREDICATE]:
        subject = None
    elif isinstance(head, Const):
        nouns = [one for step, one in zip(steps, arguments) if step.argument == _NOUN_PHRASE]
        if nouns and head.entry.role == "verb":
            subject = nouns[0]
        elif nouns and len(arguments) == len(steps):
            subject = nouns[-1]
    for step, argument in zip(steps, arguments):
        yield from _controlled(argument, subject if step.argument == _PREDICATE else None)


_Scope = Mapping[str, Formula]


class _Phrase(NamedTuple):
    words: list[Spoken]
    formula: Formula


class _Speller:
    """Puts each argument on the side of its function that the slash names."""

    def __init__(self, analysis: Analysis, term: Term, wording: Wording) -> None:
        self.tokens, self.wording = analysis.tokens, wording
        self.subjects = dict(_controlled(term, None))
        self.copies = any(is_anaphor(entry.formula) for _, entry in self.tokens)

    def check(self, term: Term, formula: Formula, scope: _Scope) -> list[Spoken]:
        """The words of a term whose type is known."""
        if isinstance(term, Lambda) and isinstance(formula, Function):
            inner = {**scope, term.name: formula.argument}
            return self.check(term.parts[0], formula.result, inner)
        if isinstance(term, Pair) and isinstance(formula, Product):
            first = self.check(term.parts[0], formula.left, scope)
            return first + self.check(term.parts[1], formula.right, scope)
        return self.infer(term, scope).words

    def infer(self, term: Term, scope: _Scope) -> _Phrase:
        """The words and the type of a term that has a word or a variable at its head."""
        if isinstance(term, Var):
            return _Phrase([], scope[term.name])
        if isinstance(term, Const):
            spoken = Spoken(self.spell(term), term.entry, term.position)
            return _Phrase([spoken], term.entry.formula)
        words, formula = self.infer(term.parts[0], scope)
        if isinstance(term, Project):
            assert isinstance(formula, Product)
            return _Phrase([], formula.right) if term.index else _Phrase(words, formula.left)
        assert isinstance(formula, Function)
        argument = self.check(term.parts[1], formula.argument, scope)
        if formula.slash == "|":
            return _Phrase(self.resolve(term, words, argument, scope), formula.result)
        if formula == _PREDICATE and words and argument:
            words[0].subject = argument
        ordered = words + argument if formula.slash == "/" else argument + words
        return _Phrase(ordered, formula.result)

    def resolve(
        self, term: Term, anaphor: list[Spoken], antecedent: list[Spoken], scope: _Scope
    ) -> list[Spoken]:
        """The words of an anaphor that is applied to its antecedent."""
        function, source = term.parts
        while (
            isinstance(source, Apply)
            and isinstance(head := source.parts[0], Const)
            and head.entry.is_pronoun
        ):
            source = source.parts[1]
        while isinstance(source, Var) and source.name in self.subjects:
            source = self.subjects[source.name]
            antecedent = self.infer(source, scope).words
        if isinstance(source, Var):
            antecedent = []
        entry = function.entry if isinstance(function, Const) else None
        if entry is not None and entry.role == "possessive":
            return self.wording.possessive(anaphor[0], antecedent)
        if not antecedent:
            return anaphor
        is_identity = entry is not None and entry.is_identity
        return antecedent if is_identity else with_antecedent(anaphor, antecedent)

    def spell(self, constant: Const) -> str:
        """A word as it was typed, but for a capital that only opened its sentence."""
        entry: Entry = constant.entry
        if constant.position is None:
            return entry.word
        text = self.tokens[constant.position].text
        opens = constant.position == 0 or self.tokens[constant.position - 1].entry.word == "."
        is_bare_atom = entry.refined is None and isinstance(entry.formula, Atom)
        is_name = Tag.NAME in entry.tags or (is_bare_atom and entry.lemma == entry.word)
        if opens and not is_name:
            text = entry.word + (" ," if text.endswith(" ,") else "")
        return text.removesuffix(" ,") if self.copies else text
