"""A reading in words: the sentence with its anaphors resolved, and whether that is strict or sloppy."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from catgut._limits import bounded_depth
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.formulas import Atom, Formula, Function, is_anaphor, spine
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Var, quote

_PREDICATE = Function("\\", Atom("np"), Atom("s"))


def paraphrase(analysis: Analysis) -> str:
    """The resolved sentence. A pronoun that a quantifier or a relative clause binds stays a pronoun."""
    if analysis.grammar == "pregroup":
        return analysis.text
    with bounded_depth("the reading"):
        term = quote(analysis.value(lambda position: _spoken(analysis, position)))
        text = " ".join(_Speller(analysis, term).check(term, analysis.goal, {}))
    text = re.sub(r" ('s|'re|'ve|'ll|'d|'m|'|n't|[,.;])(?= |$)", r"\1", text)
    return (
        re.sub(r"(^|\. )\w", lambda match: match[0].upper(), text)
        if analysis.text[0].isupper()
        else text
    )


def label(analysis: Analysis) -> str | None:
    """``strict``, ``sloppy`` or ``mixed``; or nothing if no copied phrase holds a pronoun.

    A copied pronoun is sloppy if it follows the argument of the copy, and strict if it is fixed outside the copy.
    """
    if analysis.grammar == "pregroup":
        return None
    found = set()

    def copy(value: Any, formula: Formula) -> tuple[Any, Any]:
        if isinstance(formula, Function):
            found.update(_identities(quote(value)))
        return value, value

    with bounded_depth("the reading"):
        quote(interpret(analysis.derivation, lambda position: _spoken(analysis, position), copy))
    return "mixed" if len(found) > 1 else next(iter(found), None)


def _identities(copied: Term) -> set[str]:
    parameters = []
    while isinstance(copied, Lambda):
        parameters.append(copied.name)
        copied = copied.parts[0]
    inner = [term.name for term in copied.walk() if isinstance(term, Lambda)]
    antecedents: dict[int | None, list[Term]] = {}
    for term in copied.walk():
        if (
            isinstance(term, Apply)
            and isinstance(pronoun := term.parts[0], Const)
            and pronoun.entry.is_pronoun
        ):
            antecedents.setdefault(pronoun.position, []).append(term.parts[1])
    return {
        "sloppy" if any(term.mentions(name) for term in terms for name in parameters) else "strict"
        for terms in antecedents.values()
        if not all(any(map(term.mentions, inner)) for term in terms)
    }


def _spoken(analysis: Analysis, position: int) -> Any:
    """Ellipsis markers give way to their meanings. All other words stay, pronouns too."""
    entry = analysis.tokens[position].entry
    return (
        analysis.meaning(position)
        if is_anaphor(entry.formula) and not entry.is_pronoun
        else analysis.constant(position)
    )


def _controlled(term: Term, subject: Term | None) -> Iterator[tuple[str, Term]]:
    """Each variable that stands for a subject handed down by an auxiliary, a modifier or a control verb."""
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
        objects = [
            one for step, one in zip(steps, arguments) if step.argument == _PREDICATE.argument
        ]
        if objects and (head.entry.role == "verb" or len(arguments) == len(steps)):
            subject = objects[0 if head.entry.role == "verb" else -1]
    for step, argument in zip(steps, arguments):
        yield from _controlled(argument, subject if step.argument == _PREDICATE else None)


class _Speller:
    """Puts each argument on the side of its function that the slash names."""

    def __init__(self, analysis: Analysis, term: Term) -> None:
        self.tokens = analysis.tokens
        self.subjects = dict(_controlled(term, None))
        self.copies = any(is_anaphor(entry.formula) for _, entry in self.tokens)
        self.uninflected = False  # The next verb follows a restored auxiliary: "did not leave".

    def check(self, term: Term, formula: Any, scope: Mapping[str, Formula]) -> list[str]:
        if isinstance(term, Lambda):
            return self.check(term.parts[0], formula.result, {**scope, term.name: formula.argument})
        if isinstance(term, Pair):
            return self.check(term.parts[0], formula.left, scope) + self.check(
                term.parts[1], formula.right, scope
            )
        return self.infer(term, scope)[0]

    def infer(self, term: Term, scope: Mapping[str, Formula]) -> tuple[list[str], Any]:
        if isinstance(term, Var):
            return [], scope[term.name]
        if isinstance(term, Const):
            return [self.spell(term)], term.entry.formula
        words, formula = self.infer(term.parts[0], scope)
        if isinstance(term, Project):
            return ([], formula.right) if term.index else (words, formula.left)
        argument = self.check(term.parts[1], formula.argument, scope)
        if formula.slash == "|":
            return self.resolve(term, words, argument, scope), formula.result
        return words + argument if formula.slash == "/" else argument + words, formula.result

    def resolve(
        self, term: Term, words: list[str], antecedent: list[str], scope: Mapping[str, Formula]
    ) -> list[str]:
        anaphor, source = term.parts
        entry = anaphor.entry if isinstance(anaphor, Const) else None
        while (
            isinstance(source, Apply)
            and isinstance(head := source.parts[0], Const)
            and head.entry.is_pronoun
        ):
            source = source.parts[1]
        while isinstance(source, Var) and source.name in self.subjects:
            source = self.subjects[source.name]
            antecedent = self.infer(source, scope)[0]
        possessive = entry is not None and entry.role == "possessive"
        if isinstance(source, Var) or not antecedent:
            return [*words, "own"] if possessive else words
        if possessive and isinstance(source, Const) and "unbound" in source.entry.tags:
            return words
        if possessive:
            is_plural = antecedent[-1].endswith("s") and entry and "pl" in entry.tags
            return [*antecedent, "'" if is_plural else "'s"]
        return (
            antecedent if entry and entry.is_identity else [*words, f"[= {' '.join(antecedent)}]"]
        )

    def spell(self, constant: Const) -> str:
        entry = constant.entry
        if constant.position is None:
            self.uninflected |= "auxiliary" in entry.tags and entry.lemma not in ("be", "have")
            return str(entry.word)
        if self.uninflected and entry.role == "verb":
            self.uninflected = False
            return str(entry.lemma)
        text = self.tokens[constant.position].text
        opens = not constant.position or self.tokens[constant.position - 1].entry.word == "."
        is_name = "name" in entry.tags or entry.word == "i"
        is_name |= (
            entry.refined is None and isinstance(entry.formula, Atom) and entry.lemma == entry.word
        )
        if opens and not is_name:
            text = entry.word + (" ," if text.endswith(" ,") else "")
        return str(text.removesuffix(" ,") if self.copies else text)
