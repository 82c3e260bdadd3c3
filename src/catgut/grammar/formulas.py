r"""Formulas of LCC (Definition 1 of the paper): atoms, ``A\B``, ``B/A``, ``A|B`` and ``A*B``."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field

from catgut._limits import MAX_WIRES
from catgut.errors import LimitError, excerpt
from catgut.grammar.scanner import Scanner

ATOM = r"[^\W\dʳˡ][^\Wʳˡ]*"


@dataclass(frozen=True)
class Atom:
    """A basic type. Atoms of one name meet if their bit sets of ``features`` overlap.

    Only the search sees features: no result has them.
    """

    name: str
    features: int = field(default=-1, repr=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Function:
    r"""Takes ``argument`` on its left (``\``), its right (``/``) or from an antecedent (``|``)."""

    slash: str
    argument: Formula
    result: Formula

    def __hash__(self) -> int:
        return self._hash

    @functools.cached_property
    def _hash(self) -> int:
        """Formulas are the keys of many caches, and hashing one walks all of it."""
        return hash((self.slash, self.argument, self.result))

    def __reduce__(self) -> tuple[type[Function], tuple[str, Formula, Formula]]:
        return Function, (self.slash, self.argument, self.result)  # Hashes differ by process.

    def __str__(self) -> str:
        left, right = (
            (self.result, self.argument) if self.slash == "/" else (self.argument, self.result)
        )
        return _operand(left) + self.slash + _operand(right)


@dataclass(frozen=True)
class Product:
    """Two phrases side by side."""

    left: Formula
    right: Formula

    def __str__(self) -> str:
        return f"{_operand(self.left)}*{_operand(self.right)}"


Formula = Atom | Function | Product


def _operand(formula: Formula) -> str:
    return str(formula) if isinstance(formula, Atom) else f"({formula})"


def is_anaphor(formula: Formula | None) -> bool:
    """Whether a formula is an ``A|B``."""
    return isinstance(formula, Function) and formula.slash == "|"


@functools.lru_cache(maxsize=4096)
def is_lambek(formula: Formula) -> bool:
    """Whether a formula has only the two slashes: no ``|`` and no product."""
    if isinstance(formula, Function):
        return formula.slash != "|" and is_lambek(formula.argument) and is_lambek(formula.result)
    return isinstance(formula, Atom)


def spine(formula: Formula) -> tuple[list[Function], Atom | Product]:
    """The function types met while giving a formula all its arguments, and what is then left."""
    steps = []
    while isinstance(formula, Function):
        steps.append(formula)
        formula = formula.result
    return steps, formula


@functools.lru_cache(maxsize=4096)
def without_anaphora(formula: Formula) -> Formula:
    """Each ``A|B`` as the ``B`` that it stands for in the sentence."""
    if isinstance(formula, Atom):
        return formula
    if isinstance(formula, Product):
        return Product(without_anaphora(formula.left), without_anaphora(formula.right))
    if formula.slash == "|":
        return without_anaphora(formula.result)
    return Function(
        formula.slash, without_anaphora(formula.argument), without_anaphora(formula.result)
    )


@functools.lru_cache(maxsize=4096)
def without_features(formula: Formula) -> Formula:
    """The formula as results show it."""
    if isinstance(formula, Atom):
        return Atom(formula.name)
    if isinstance(formula, Product):
        return Product(without_features(formula.left), without_features(formula.right))
    return Function(
        formula.slash, without_features(formula.argument), without_features(formula.result)
    )


@functools.lru_cache(maxsize=4096)
def wire_features(formula: Formula) -> tuple[int, ...]:
    """The features of each wire of a formula's pregroup type, in which ``A|B`` is ``B``."""
    if isinstance(formula, Atom):
        return (formula.features,)
    if isinstance(formula, Product):
        return wire_features(formula.left) + wire_features(formula.right)
    argument = () if formula.slash == "|" else wire_features(formula.argument)[::-1]
    result = wire_features(formula.result)
    return result + argument if formula.slash == "/" else argument + result


def parse_formula(text: str) -> Formula:
    r"""Read a formula.

    ``*`` binds tightest and ``|`` loosest, and ``a\b\c/d/e`` is ``((a\(b\c))/d)/e``.

    >>> print(parse_formula(r"np | np\s/np"))
    np|((np\s)/np)
    """
    scanner = Scanner(text, "type", ATOM)
    if len(re.findall(ATOM, text)) > MAX_WIRES:
        raise LimitError(f"the type {excerpt(text)} has more than {MAX_WIRES} atoms")
    formula = _anaphor(scanner)
    scanner.expect("")
    return formula


def _anaphor(scanner: Scanner) -> Formula:
    formula = _under(scanner)
    while scanner.accept("/"):
        formula = Function("/", _product(scanner), formula)
        if scanner.peek() == "\\":
            raise scanner.error("a/b\\c is ambiguous: add brackets")
    return Function("|", formula, _anaphor(scanner)) if scanner.accept("|") else formula


def _under(scanner: Scanner) -> Formula:
    formula = _product(scanner)
    return Function("\\", formula, _under(scanner)) if scanner.accept("\\") else formula


def _product(scanner: Scanner) -> Formula:
    formula = _primary(scanner)
    while scanner.accept("*", "•"):
        formula = Product(formula, _primary(scanner))
    return formula


def _primary(scanner: Scanner) -> Formula:
    if not scanner.accept("("):
        return Atom(scanner.name())
    with scanner.nested():
        formula = _anaphor(scanner)
    scanner.expect(")")
    return formula
