"""A checker for natural-deduction proofs. It shares no code with the prover."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from catgut._limits import bounded_depth
from catgut.errors import CatgutError
from catgut.grammar.formulas import Formula, Function, Product
from catgut.grammar.proofs import Proof
from catgut.grammar.terms import Apply, Lambda, Pair, Project, Var

_Leaf = tuple[str, Any]
_PREMISES = {
    "Lex": 0,
    "Hyp": 0,
    "E*2": 0,
    "E|": 1,
    "E*1": 1,
    "I/": 1,
    "I\\": 1,
    "E/": 2,
    "E\\": 2,
    "I*": 2,
}


def check_proof(proof: Proof, formulas: Sequence[Formula], goal: Formula) -> None:
    """Raise an error unless the proof takes words of these types, in this order, to the goal."""
    earlier: dict[int | None, Proof] = {}  # Finished antecedents and pairs, by label.
    hypotheses: dict[int | None, Proof] = {}
    split: dict[int | None, list[_Leaf]] = {}

    def require(condition: object, node: Proof) -> None:
        if not condition:
            raise CatgutError(f"the proof misuses {node.rule} at {node.term} : {node.formula}")

    def join(left: list[_Leaf], right: list[_Leaf]) -> list[_Leaf]:
        """Where the two conclusions of an E* meet, they stand for the leaves of its premise."""
        if left and right and left[-1][0] == "E*1" and right[0] == ("E*2", left[-1][1]):
            return join(join(left[:-1], split[left[-1][1]]), right[1:])
        return left + right

    def leaves(node: Proof) -> list[_Leaf]:
        """Check a subproof. Return its words and open hypotheses in order."""
        rule, parts = node.rule, node.premises
        require(_PREMISES.get(rule) == len(parts), node)
        source = earlier.get(
            node.index
        )  # Looked up first: an antecedent ends before its anaphor starts.
        row: list[_Leaf] = []
        for part in parts:
            row = join(row, leaves(part))
        if rule == "Lex":
            require(
                node.index in range(len(formulas)) and formulas[node.index or 0] == node.formula,
                node,
            )
            row = [("word", node.index)]
        elif rule == "Hyp":
            require(node.index not in hypotheses and isinstance(node.term, Var), node)
            hypotheses[node.index], row = node, [("hypothesis", node.index)]
        elif rule in ("E/", "E\\", "E|"):
            function, argument = (
                (parts[0], source) if rule == "E|" else parts if rule == "E/" else parts[::-1]
            )
            require(
                argument and function.formula == Function(rule[1], argument.formula, node.formula),
                node,
            )
            require(argument and node.term == Apply(function.term, argument.term), node)
        elif rule in ("I/", "I\\"):
            require(
                len(row) > 1 and row.pop(-1 if rule == "I/" else 0) == ("hypothesis", node.index),
                node,
            )
            assumed = hypotheses[node.index]
            require(node.formula == Function(rule[1], assumed.formula, parts[0].formula), node)
            require(node.term == Lambda(str(assumed.term), parts[0].term), node)
        elif rule == "I*":
            require(node.formula == Product(parts[0].formula, parts[1].formula), node)
            require(node.term == Pair(parts[0].term, parts[1].term), node)
        else:
            pair: Any = parts[0] if parts else source
            require(pair and isinstance(pair.formula, Product), node)
            require(node.formula == (pair.formula.left if parts else pair.formula.right), node)
            require(node.term == Project(0 if parts else 1, pair.term), node)
            if parts:
                earlier[node.index], split[node.index] = pair, row
            row = [(rule, node.index)]
        earlier.update(dict.fromkeys(node.marks, node))
        return row

    with bounded_depth("the proof"):
        row = leaves(proof)
    require(
        row == [("word", index) for index in range(len(formulas))] and proof.formula == goal, proof
    )
    require(not any(_escapes(proof, str(assumed.term)) for assumed in hypotheses.values()), proof)


def _escapes(proof: Proof, variable: str) -> bool:
    """Whether an anaphor has carried a hypothesis out of its scope."""
    stack = [proof.term]
    while stack:
        term = stack.pop()
        if isinstance(term, Var) and term.name == variable:
            return True
        if not (isinstance(term, Lambda) and term.name == variable):
            stack.extend(term.parts)
    return False
