"""A tree of natural deduction, with the rules of Figure 1 of the LCC paper."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from catgut.grammar.formulas import Formula
from catgut.grammar.terms import Term


@dataclass(frozen=True, eq=False, repr=False)
class Inference:
    r"""``term : formula``, by one rule from its premises. `Proof` adds the ways to show it.

    Attributes:
        rule: ``Lex``, ``Hyp``, ``E\``, ``E/``, ``E|``, ``I\``, ``I/``, ``I*``, ``E*1`` or ``E*2``.
            Of the two conclusions of one ``E*``, only the first has the premise.
        formula: The type that is proved.
        term: Its term, as in the paper: lexical meanings are not put in, and nothing is reduced.
        premises: The proofs above it, in the order of their words.
        index: A word's position, for ``Lex``. Elsewhere a label, which ties a hypothesis to the
            rule that discharges it, an anaphor to its antecedent, or the two halves of one ``E*``.
        word: The word as it was typed, for ``Lex``.
        marks: The labels under which this proof is an antecedent.
    """

    rule: str
    formula: Formula
    term: Term
    premises: tuple[Self, ...] = ()
    index: int | None = None
    word: str | None = None
    marks: tuple[int, ...] = ()

    def walk(self) -> Iterator[Self]:
        """Every subproof, this one first, from left to right."""
        stack = [self]
        while stack:
            proof = stack.pop()
            yield proof
            stack.extend(reversed(proof.premises))
