"""A checker for natural-deduction proofs. It shares no code with what finds them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from catgut._limits import bounded_depth
from catgut.errors import CatgutError
from catgut.grammar.formulas import Formula, Function, Product
from catgut.grammar.inferences import Inference
from catgut.grammar.terms import Apply, Lambda, Pair, Project, Term, Var

_PREMISES = {
    **dict.fromkeys(("Lex", "Hyp", "E*2"), 0),
    **dict.fromkeys(("E|", "E*1", "I/", "I\\"), 1),
    **dict.fromkeys(("E/", "E\\", "I*"), 2),
}
"""How many premises each rule has."""


class _Leaf(NamedTuple):
    """A word, an open hypothesis or half of a pair: its rule, and its position or its label."""

    rule: str
    label: int | None


def check_proof(proof: Inference, formulas: Sequence[Formula], goal: Formula) -> None:
    """Raise `CatgutError` unless a proof takes words of these types, in this order, to the goal.

    Args:
        proof: The proof.
        formulas: The type of each word.
        goal: The type that it should prove.
    """
    checker = _Checker(formulas)
    with bounded_depth("the proof"):
        leaves = checker.leaves(proof)
    _require(leaves == [_Leaf("Lex", position) for position in range(len(formulas))], proof)
    _require(proof.formula == goal, proof)
    # An anaphor must not carry a hypothesis out of its scope.
    assumed = {str(hypothesis.term) for hypothesis in checker.hypotheses.values()}
    _require(assumed.isdisjoint(_free_variables(proof.term)), proof)


def _require(condition: bool, step: Inference) -> None:
    if not condition:
        raise _misuse(step)


def _misuse(step: Inference) -> CatgutError:
    return CatgutError(f"the proof misuses {step.rule} at {step.term} : {step.formula}")


class _Checker:
    """Checks each step from left to right, and remembers what later steps refer to by label."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.formulas = formulas
        self.finished: dict[int | None, Inference] = {}
        """The antecedents and the pairs whose proofs have ended."""
        self.hypotheses: dict[int | None, Inference] = {}
        self.leaves_of_pair: dict[int | None, list[_Leaf]] = {}

    def leaves(self, step: Inference) -> list[_Leaf]:
        """Check a subproof, and return its words and open hypotheses in order."""
        _require(_PREMISES.get(step.rule) == len(step.premises), step)
        # Looked up before the premises are: an antecedent ends before its anaphor starts.
        earlier = self.finished.get(step.index)
        leaves: list[_Leaf] = []
        for premise in step.premises:
            leaves = self._joined(leaves, self.leaves(premise))
        if step.rule == "Lex":
            position = -1 if step.index is None else step.index
            _require(0 <= position < len(self.formulas), step)
            _require(self.formulas[position] == step.formula, step)
        elif step.rule == "Hyp":
            _require(step.index not in self.hypotheses and isinstance(step.term, Var), step)
            self.hypotheses[step.index] = step
        elif step.rule in ("E/", "E\\", "E|"):
            self._check_elimination(step, earlier)
        elif step.rule in ("I/", "I\\"):
            leaves = self._discharged(step, leaves)
        elif step.rule == "I*":
            first, second = step.premises
            _require(step.formula == Product(first.formula, second.formula), step)
            _require(_same(step.term, Pair(first.term, second.term)), step)
        else:
            self._check_projection(step, earlier, leaves)
        self.finished.update(dict.fromkeys(step.marks, step))
        is_leaf = step.rule in ("Lex", "Hyp", "E*1", "E*2")
        return [_Leaf(step.rule, step.index)] if is_leaf else leaves

    def _joined(self, left: list[_Leaf], right: list[_Leaf]) -> list[_Leaf]:
        """Where the two conclusions of an ``E*`` meet, they stand for the leaves of its premise."""
        if left and right and left[-1].rule == "E*1" and right[0] == _Leaf("E*2", left[-1].label):
            pair = self.leaves_of_pair[left[-1].label]
            return self._joined(self._joined(left[:-1], pair), right[1:])
        return left + right

    def _check_elimination(self, step: Inference, antecedent: Inference | None) -> None:
        slash = step.rule[1]
        argument: Inference
        if slash == "/":
            function, argument = step.premises
        elif slash == "\\":
            argument, function = step.premises
        elif antecedent is None:
            raise _misuse(step)
        else:
            function, argument = step.premises[0], antecedent
        _require(function.formula == Function(slash, argument.formula, step.formula), step)
        _require(_same(step.term, Apply(function.term, argument.term)), step)

    def _discharged(self, step: Inference, leaves: list[_Leaf]) -> list[_Leaf]:
        """The leaves without the hypothesis, which must be at the slash's edge and not alone."""
        slash, (body,) = step.rule[1], step.premises
        _require(len(leaves) > 1, step)
        edge, rest = (leaves[-1], leaves[:-1]) if slash == "/" else (leaves[0], leaves[1:])
        _require(edge == _Leaf("Hyp", step.index), step)
        hypothesis = self.hypotheses[step.index]
        _require(step.formula == Function(slash, hypothesis.formula, body.formula), step)
        _require(_same(step.term, Lambda(str(hypothesis.term), body.term)), step)
        return rest

    def _check_projection(
        self, step: Inference, earlier: Inference | None, leaves: list[_Leaf]
    ) -> None:
        is_first = step.rule == "E*1"
        pair = step.premises[0] if is_first else earlier
        if pair is None or not isinstance(pair.formula, Product):
            raise _misuse(step)
        _require(step.formula == (pair.formula.left if is_first else pair.formula.right), step)
        _require(_same(step.term, Project(0 if is_first else 1, pair.term)), step)
        if is_first:
            self.finished[step.index], self.leaves_of_pair[step.index] = pair, leaves


def _same(term: Term, expected: Term) -> bool:
    """Equality of terms, which is quick for an application of the very same parts."""
    if isinstance(term, Apply) and isinstance(expected, Apply):
        return all(one is other or one == other for one, other in zip(term.parts, expected.parts))
    return term == expected


def _free_variables(term: Term) -> set[str]:
    free: set[str] = set()
    stack: list[tuple[Term, frozenset[str]]] = [(term, frozenset())]
    while stack:
        part, bound = stack.pop()
        if isinstance(part, Var) and part.name not in bound:
            free.add(part.name)
        inner = bound | {part.name} if isinstance(part, Lambda) else bound
        stack += [(below, inner) for below in part.parts]
    return free
