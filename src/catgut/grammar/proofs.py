"""Natural-deduction proofs, with the rules of Figure 1 of the LCC paper."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from catgut._limits import bounded_depth
from catgut.grammar import derivations as d, trees
from catgut.grammar.analysis import Analysis
from catgut.grammar.formulas import Formula
from catgut.grammar.terms import Apply, Const, Lambda, Pair, Project, Term, Var


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    r"""A proof of ``term : formula`` from ``premises``, which stand in the order of their words.

    ``rule`` is ``Lex``, ``Hyp``, ``E\``, ``E/``, ``E|``, ``I\``, ``I/``, ``I*``, ``E*1`` or ``E*2``. ``index`` is a
    word's position for ``Lex``. Elsewhere it is a label, which ties a hypothesis to the rule that discharges it, an
    anaphor to its antecedent, or the two conclusions of one ``E*``; only the first of those has the premise.
    ``marks`` are the labels under which this proof is an antecedent. Terms are as in the paper: lexical meanings are
    not put in, and nothing is reduced.
    """

    rule: str
    formula: Formula
    term: Term
    premises: tuple[Proof, ...] = ()
    index: int | None = None
    word: str | None = None
    marks: tuple[int, ...] = ()

    def walk(self) -> Iterator[Proof]:
        """Every subproof, this one first, from left to right."""
        stack = [self]
        while stack:
            proof = stack.pop()
            yield proof
            stack.extend(reversed(proof.premises))

    @property
    def latex(self) -> str:
        """The tree, for math mode. It needs no package."""
        return trees.as_latex(self)

    def __str__(self) -> str:
        return trees.as_text(self)

    def _repr_svg_(self) -> str:
        from catgut.drawing.figures import shown

        return shown(self)

    def __repr__(self) -> str:
        return f"<Proof of {self.term} : {self.formula}>"


def natural_deduction(analysis: Analysis) -> Proof:
    """The proof that an LCC analysis stands for."""
    labels = itertools.count(1)
    known: dict[d.Variable, Proof] = {}

    def build(node: Any) -> Proof:
        formula = node.formula
        if isinstance(node, d.Variable):
            return known[node]
        if isinstance(node, d.Lexical):
            constant: Const = analysis.constant(node.position)
            return Proof(
                "Lex", formula, constant, (), node.position, analysis.tokens[node.position].text
            )
        if isinstance(node, d.Application):
            function, argument = build(node.function), build(node.argument)
            premises = (function, argument) if node.slash == "/" else (argument, function)
            return Proof(f"E{node.slash}", formula, Apply(function.term, argument.term), premises)
        if isinstance(node, d.Pairing):
            first, second = build(node.first), build(node.second)
            return Proof("I*", formula, Pair(first.term, second.term), (first, second))
        if isinstance(node, d.Abstraction):
            label = next(labels)
            known[node.variable] = Proof("Hyp", node.variable.formula, Var(f"y{label}"), (), label)
            body = build(node.body)
            return Proof(
                f"I{formula.slash}", formula, Lambda(f"y{label}", body.term), (body,), label
            )
        if isinstance(node, d.Unpairing):
            pair, label = build(node.pair), next(labels)
            known[node.first] = Proof(
                "E*1", node.first.formula, Project(0, pair.term), (pair,), label
            )
            known[node.second] = Proof("E*2", node.second.formula, Project(1, pair.term), (), label)
            return build(node.body)
        antecedent, anaphor, label = build(node.antecedent), build(node.anaphor), next(labels)
        known[node.kept] = replace(antecedent, marks=(*antecedent.marks, label))
        term = Apply(anaphor.term, antecedent.term)
        known[node.resolved] = Proof("E|", node.resolved.formula, term, (anaphor,), label)
        return build(node.body)

    with bounded_depth("the proof"):
        return build(analysis.derivation)
