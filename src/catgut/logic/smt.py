"""Formulas in SMT-LIB, the language that Z3 reads.

`Encoder` is for proofs, and speaks of all finite worlds at once. What it writes is weaker than
truth in two places. "The owl" is a constant, which is right if there is at most one owl. And the
size of a set is a whole number that obeys some laws of counting, though not all of them.
`FiniteEncoder` is for countermodels, and is exact in a world of one size.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut._limits import Work
from catgut.logic.first_order.printing import show
from catgut.logic.first_order.propositions import (
    And,
    Binder,
    Connective,
    Counted,
    Equal,
    Exists,
    ForAll,
    Holds,
    Implies,
    Name,
    Not,
    Or,
    Outnumbers,
    Predicate,
    Proposition,
    Quantity,
    Term,
    Unique,
    Variable,
    all_of,
    negate,
)
from catgut.logic.relations import MANY

MAX_SPELLED_OUT = 3
"""The largest numeral that is written as so many distinct things."""
MAX_SIZE = 200_000
"""Subformulas in one problem for Z3."""
_CONNECTIVES = {Not: "not", And: "and", Or: "or", Implies: "=>"}


class Shape(NamedTuple):
    """A set up to the names of its variables: its formula with gaps, and the terms in the gaps."""

    text: str
    terms: tuple[Term, ...]


def shape_of(variable: Variable, body: Proposition) -> Shape:
    """The shape of the set of all values of a variable that satisfy a body."""
    terms: list[Term] = []

    def gap(term: Term) -> str:
        terms.append(term)
        return "_"

    kinds = [part.predicate.kind[0] for part in body.walk() if isinstance(part, Holds)]
    text = show(Exists(variable, (body,)), outer=gap)
    return Shape(f"{text} {''.join(kinds)}", tuple(terms))


class _Set(NamedTuple):
    """A set whose size is an unknown: a function of the free variables of its body."""

    size: str
    parameters: tuple[Variable, ...]
    variable: Variable
    body: Proposition


def _call(function: str, arguments: Sequence[str]) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


class Encoder:
    """Writes formulas, and declares the symbols that they use.

    Args:
        propositions: All that will be encoded. Their numerals decide how counting is written.
    """

    sort = "Entity"

    def __init__(self, propositions: Sequence[Proposition]) -> None:
        self.declarations = ["(declare-sort Entity 0)"]
        self.predicates: dict[Predicate, str] = {}
        self.names: dict[Name, str] = {}
        self._symbols: dict[object, str] = {}
        self._variables: dict[Variable, str] = {}
        self._sets: dict[tuple[str, tuple[object, ...]], _Set] = {}
        self._vague: list[str] = []
        self._work = Work("writing the problem for Z3", MAX_SIZE)
        self._is_arithmetic = any(
            _needs_arithmetic(part) for proposition in propositions for part in proposition.walk()
        )

    def symbol(self, key: object, arguments: int, result: str) -> str:
        """The symbol for a key, which is declared when it is first used."""
        if key not in self._symbols:
            self._symbols[key] = name = f"s{len(self._symbols)}"
            sorts = " ".join([self.sort] * arguments)
            self.declarations.append(f"(declare-fun {name} ({sorts}) {result})")
        return self._symbols[key]

    def term(self, term: Term) -> str:
        """A variable or a constant."""
        if isinstance(term, Variable):
            return self._variables.setdefault(term, f"x{len(self._variables)}")
        return self.names.setdefault(term, self.symbol(term, 0, self.sort))

    def formula(self, proposition: Proposition) -> str:
        """The text of a formula."""
        self._work.spend()
        match proposition:
            case Holds(predicate, terms):
                self.predicates[predicate] = self.symbol(predicate, len(terms), "Bool")
                return _call(self.predicates[predicate], [self.term(term) for term in terms])
            case Equal(left, right):
                return f"(= {self.term(left)} {self.term(right)})"
            case And(()):
                return "true"
            case Connective(operands):
                return _call(_CONNECTIVES[type(proposition)], list(map(self.formula, operands)))
            case Unique():
                return self.unique(proposition)
            case Outnumbers(variable, (first, second)):
                return f"(> {self.size(variable, first)} {self.size(variable, second)})"
            case Counted():
                return self.counted(proposition)
        assert isinstance(proposition, Exists | ForAll)
        return self.quantified(proposition)

    def quantified(self, proposition: Binder) -> str:
        """A formula under ∃ or ∀."""
        word = "exists" if isinstance(proposition, Exists) else "forall"
        return self._binding(
            word, [self.term(proposition.variable)], self.formula(*proposition.bodies)
        )

    def _binding(self, word: str, names: Sequence[str], body: str) -> str:
        declared = " ".join(f"({name} {self.sort})" for name in names)
        return f"({word} ({declared}) {body})" if names else body

    def at(self, variable: Variable, value: str, body: Proposition) -> str:
        """A body with a value for its variable."""
        return f"(let (({self.term(variable)} {value})) {self.formula(body)})"

    def referent(self, description: Unique) -> str:
        """The thing that a description picks out, as a function of the terms in it."""
        shape = shape_of(description.variable, *description.bodies)
        function = self.symbol(("the", shape.text), len(shape.terms), self.sort)
        return _call(function, [self.term(term) for term in shape.terms])

    def unique(self, description: Unique) -> str:
        """That a term is the thing that a description picks out."""
        referent = self.referent(description)
        fits = self.at(description.variable, referent, *description.bodies)
        return f"(and (= {self.term(description.term)} {referent}) {fits})"

    def whatever_fits(self, description: Unique) -> str:
        """That anything which fits a description is the thing that it picks out."""
        (body,), variable = description.bodies, description.variable
        names = [self.term(one) for one in dict.fromkeys([*body.free, variable])]
        is_it = f"(= {self.term(variable)} {self.referent(description)})"
        return self._binding("forall", names, f"(=> {self.formula(body)} {is_it})")

    def counted(self, proposition: Counted) -> str:
        """A numeral, "most", "few" or "many"."""
        variable, (restrictor, scope) = proposition.variable, proposition.bodies
        both, number = all_of(proposition.bodies), proposition.number or 0
        match proposition.quantity:
            case Quantity.MOST:
                rest = all_of([restrictor, negate(scope)])
                return f"(> {self.size(variable, both)} {self.size(variable, rest)})"
            case Quantity.FEW:
                return f"(< {self.size(variable, both)} {self.threshold(None)})"
            case Quantity.MANY:
                threshold = self.threshold(shape_of(variable, restrictor).text)
                return f"(>= {self.size(variable, both)} {threshold})"
            case Quantity.AT_LEAST:
                return self.at_least(number, variable, both)
        at_most = f"(not {self.at_least(number + 1, variable, both)})"
        if proposition.quantity == Quantity.AT_MOST:
            return at_most
        return f"(and {self.at_least(number, variable, both)} {at_most})"

    def threshold(self, noun: str | None) -> str:
        """How many are "many" of a noun, or with None how many are no longer "few"."""
        few = self.symbol(("threshold", None), 0, "Int")
        own = self.symbol(("threshold", noun), 0, "Int")
        self._vague.append(f"(and (>= {few} 2) (>= {own} {few}))")
        return own

    def at_least(self, number: int, variable: Variable, body: Proposition) -> str:
        """That a body holds of so many things."""
        if self._is_arithmetic:
            return f"(>= {self.size(variable, body)} {number})"
        return self._distinct(number, variable, body)

    def _distinct(self, number: int, variable: Variable, body: Proposition) -> str:
        names = [self.term(Variable()) for _ in range(number)]
        parts = [self.at(variable, name, body) for name in names]
        if number > 1:
            parts.append(_call("distinct", names))
        return self._binding("exists", names, _call("and", ["true", *parts]))

    def size(self, variable: Variable, body: Proposition) -> str:
        """The number of things that a body holds of."""
        parameters = tuple(one for one in body.free if one is not variable)
        shape = shape_of(variable, body)
        gaps = [parameters.index(one) if isinstance(one, Variable) else one for one in shape.terms]
        key = shape.text, tuple(gaps)
        function = self.symbol(key, len(parameters), "Int")
        self._sets.setdefault(key, _Set(function, parameters, variable, body))
        return _call(function, [self.term(parameter) for parameter in parameters])

    def laws(self) -> Iterator[str]:
        """What holds of the sizes that have been used, in any finite world."""
        done: list[_Set] = []
        while len(done) < len(self._sets):  # The body of one set may count another.
            new = list(self._sets.values())[len(done)]
            yield self._small_sizes(new)
            for old in [*done, *([new] if new.parameters else [])]:
                yield self._subset(old, new)
                yield self._subset(new, old)
            done.append(new)
        yield from dict.fromkeys(self._vague)

    def _small_sizes(self, counted: _Set) -> str:
        names = [self.term(parameter) for parameter in counted.parameters]
        size, laws = _call(counted.size, names), []
        for number in (0, 1, 2):
            witnesses = self._distinct(number, counted.variable, counted.body)
            laws.append(f"(= (>= {size} {number}) {witnesses})")
        return self._binding("forall", names, _call("and", laws))

    def _subset(self, smaller: _Set, larger: _Set) -> str:
        """A subset is no larger."""
        member = self.term(Variable())
        names, sizes, members = [], [], []
        for counted in (smaller, larger):
            own = [self.term(Variable()) for _ in counted.parameters]
            belongs = self.at(counted.variable, member, counted.body)
            for parameter, name in zip(counted.parameters, own):
                belongs = f"(let (({self.term(parameter)} {name})) {belongs})"
            names += own
            sizes.append(_call(counted.size, own))
            members.append(belongs)
        inclusion = self._binding("forall", [member], _call("=>", members))
        return self._binding("forall", names, f"(=> {inclusion} {_call('<=', sizes)})")


def _needs_arithmetic(proposition: Proposition) -> bool:
    if isinstance(proposition, Counted):
        return proposition.number is None or proposition.number > MAX_SPELLED_OUT
    return isinstance(proposition, Outnumbers)


class FiniteEncoder(Encoder):
    """Writes formulas over the entities ``0, 1, …``, with each quantifier spelled out.

    Args:
        entities: How many there are.
    """

    sort = "Int"

    def __init__(self, entities: int) -> None:
        super().__init__(())
        self._entities = [str(entity) for entity in range(entities)]

    def _instances(self, variable: Variable, body: Proposition) -> list[str]:
        return [self.at(variable, entity, body) for entity in self._entities]

    def quantified(self, proposition: Binder) -> str:
        word = "or" if isinstance(proposition, Exists) else "and"
        return _call(word, self._instances(proposition.variable, *proposition.bodies))

    def unique(self, description: Unique) -> str:
        fits = self.at(description.variable, self.term(description.term), *description.bodies)
        return f"(and {fits} (= {self.size(description.variable, *description.bodies)} 1))"

    def threshold(self, noun: str | None) -> str:
        return str(MANY)

    def at_least(self, number: int, variable: Variable, body: Proposition) -> str:
        return f"(>= {self.size(variable, body)} {number})"

    def size(self, variable: Variable, body: Proposition) -> str:
        ones = [f"(ite {instance} 1 0)" for instance in self._instances(variable, body)]
        return _call("+", ["0", *ones])

    def laws(self) -> Iterator[str]:
        for constant in self.names.values():
            yield f"(and (<= 0 {constant}) (< {constant} {len(self._entities)}))"

    def tuples(self, predicate: Predicate) -> Iterator[tuple[int, ...]]:
        """Every tuple that a predicate could hold of."""
        self._work.spend(len(self._entities) ** predicate.arity)
        return itertools.product(range(len(self._entities)), repeat=predicate.arity)
