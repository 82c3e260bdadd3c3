r"""CCG categories, read from text and turned to and from catgut's formulas.

CCG writes the result first on both sides, so its ``S\NP`` is our ``np\s``.
"""

from __future__ import annotations

import re

from catgut.errors import CatgutError, excerpt
from catgut.grammar.formulas import Atom, Formula, Function
from catgut.interop._names import CCGType, lambeq_module

_CCGBANK_ATOMS = {"S": "s", "N": "n", "NP": "np", "PP": "p"}
_CCGBANK_MARKS = ("LRB", "RRB", "LQU", "RQU")
_CONJUNCT = "[conj]"
_SYMBOL = re.compile(r"[()/\\]|[^()/\\\s]+")


def ccg_type(category: str) -> CCGType:
    r"""The ``CCGType`` of a category as lambeq or CCGbank spells it.

    Slashes group to the left, so ``S\NP/NP`` is ``(S\NP)/NP``. Features, as in ``S[dcl]``, are
    dropped. A mark such as ``,`` or ``LRB`` is lambeq's ``punc``, and ``X[conj]`` is ``X\X``.
    """
    symbols = _SYMBOL.findall(category.removesuffix(_CONJUNCT))[::-1]
    unreadable = CatgutError(f"cannot read the category {excerpt(category)}")

    def operand() -> CCGType:
        if not symbols or symbols[-1] in (")", "/", "\\"):
            raise unreadable
        if (symbol := symbols.pop()) != "(":
            return lambeq_module().CCGType(_atom(symbol))
        inside = compound()
        if not symbols or symbols.pop() != ")":
            raise unreadable
        return inside

    def compound() -> CCGType:
        result = operand()
        while symbols and symbols[-1] in ("/", "\\"):
            result = result.slash(symbols.pop(), operand())
        return result

    whole = compound()
    if symbols:
        raise unreadable
    return whole.slash("\\", whole) if category.endswith(_CONJUNCT) else whole


def _atom(symbol: str) -> str:
    name = symbol.partition("[")[0]
    if name in _CCGBANK_MARKS or not any(sign.isalnum() for sign in name):
        return "punc"
    return _CCGBANK_ATOMS.get(name, name)


def to_formula(category: CCGType) -> Formula:
    """A ``CCGType`` as a formula."""
    if category.is_atomic:
        return Atom(category.name)
    return Function(category.direction, to_formula(category.argument), to_formula(category.result))


def to_category(formula: Formula) -> CCGType:
    """A formula of the two slashes as a ``CCGType``."""
    if isinstance(formula, Atom):
        return lambeq_module().CCGType("p" if formula.name == "pp" else formula.name)
    if not isinstance(formula, Function) or formula.slash == "|":
        raise CatgutError(f"CCG has no category for the type {formula}")
    return to_category(formula.result).slash(formula.slash, to_category(formula.argument))
