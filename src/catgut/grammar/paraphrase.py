"""A reading in words: the sentence with its anaphors resolved, and whether that is strict or sloppy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from catgut._limits import bounded_depth
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.formulas import Atom, Formula, Function, is_anaphor
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Var, quote


def paraphrase(analysis: Analysis) -> str:
    """The resolved sentence. A pronoun that a quantifier or a relative clause binds stays a pronoun."""
    if analysis.derivation is None:
        return analysis.text
    with bounded_depth("the reading"):
        words = _Speller(analysis).check(quote(analysis.value(lambda i: _spoken(analysis, i))), analysis.goal, {})
    text = " ".join(words)
    for clitic in ("'s", "'", "n't", ",", ".", ";"):
        text = f"{text} ".replace(f" {clitic} ", f"{clitic} ").rstrip()
    return text[:1].upper() + text[1:] if analysis.text[0].isupper() else text


def label(analysis: Analysis) -> str | None:
    """``strict``, ``sloppy`` or ``mixed``; or nothing if no copied phrase holds a pronoun.

    A copied pronoun is sloppy if it follows the argument of the copy, and strict if it is fixed outside the copy.
    """
    if analysis.derivation is None:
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
        if isinstance(term, Apply) and isinstance(pronoun := term.parts[0], Const) and pronoun.entry.is_pronoun:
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


class _Speller:
    """Puts each argument on the side of its function that the slash names."""

    def __init__(self, analysis: Analysis) -> None:
        self.tokens = analysis.tokens

    def check(self, term: Term, formula: Any, scope: Mapping[str, Formula]) -> list[str]:
        if isinstance(term, Lambda):
            return self.check(term.parts[0], formula.result, {**scope, term.name: formula.argument})
        if isinstance(term, Pair):
            return self.check(term.parts[0], formula.left, scope) + self.check(term.parts[1], formula.right, scope)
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
            return self.resolve(term, words, argument), formula.result
        return words + argument if formula.slash == "/" else argument + words, formula.result

    def resolve(self, term: Term, words: list[str], antecedent: list[str]) -> list[str]:
        anaphor, source = term.parts
        entry = anaphor.entry if isinstance(anaphor, Const) else None
        while isinstance(source, Apply) and isinstance(head := source.parts[0], Const) and head.entry.is_pronoun:
            source = source.parts[1]
        possessive = entry is not None and entry.role == "possessive"
        if isinstance(source, Var) or not antecedent:
            return [*words, "own"] if possessive else words
        if possessive:
            return [*antecedent, "'s"]
        return antecedent if entry and entry.is_identity else [*words, f"[= {' '.join(antecedent)}]"]

    def spell(self, constant: Const) -> str:
        entry = constant.entry
        if constant.position is None:
            return str(entry.word)
        is_name = "name" in entry.tags or (isinstance(entry.formula, Atom) and entry.lemma == entry.word)
        return self.tokens[constant.position].text if constant.position or is_name else str(entry.word)
