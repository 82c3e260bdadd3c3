"""Pregroup types, and their translation to and from formulas."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple, TypeVar

from catgut._limits import MAX_WIRES, check_text
from catgut.errors import FormatError, LimitError, excerpt
from catgut.grammar.formulas import ATOM, Atom, Formula, Function, Product, parse_formula


class Simple(NamedTuple):
    """An atom with ``z`` right adjoints, or ``-z`` left ones.

    A cup reduces ``(x, z) (x, z + 1)``.
    """

    name: str
    z: int = 0

    def __str__(self) -> str:
        return self.name + ".r" * self.z + ".l" * -self.z


Wires = tuple[Simple, ...]
"""A pregroup type."""
_Item = TypeVar("_Item")


def show(wires: Wires) -> str:
    """A pregroup type as text. The unit is ``1``."""
    return " ".join(map(str, wires)) or "1"


def right_adjoint(wires: Wires) -> Wires:
    """The type that cancels this one from the right."""
    return tuple(Simple(name, z + 1) for name, z in reversed(wires))


def left_adjoint(wires: Wires) -> Wires:
    """The type that cancels this one from the left."""
    return tuple(Simple(name, z - 1) for name, z in reversed(wires))


@functools.lru_cache(maxsize=4096)
def to_wires(formula: Formula) -> Wires:
    r"""``A\B`` and ``A|B`` go to ``A.r B``, and ``B/A`` goes to ``B A.l``.

    >>> show(to_wires(parse_formula(r"(np\s)\(np\s)")))
    's.r np.r.r np.r s'
    """
    if isinstance(formula, Atom):
        return (Simple(formula.name),)
    if isinstance(formula, Product):
        return to_wires(formula.left) + to_wires(formula.right)
    if formula.slash == "/":
        return to_wires(formula.result) + left_adjoint(to_wires(formula.argument))
    return right_adjoint(to_wires(formula.argument)) + to_wires(formula.result)


def split_wires(
    formula: Function, wires: tuple[_Item, ...]
) -> tuple[tuple[_Item, ...], tuple[_Item, ...]]:
    r"""A function's wires as its argument's and its result's, each in the order of its own type.

    >>> split_wires(parse_formula(r"(np\s)\s"), ("s.r", "np.r.r", "s"))
    (('np.r.r', 's.r'), ('s',))
    """
    width = len(to_wires(formula.argument))
    if formula.slash == "/":
        return wires[-width:][::-1], wires[:-width]
    return wires[:width][::-1], wires[width:]


@functools.lru_cache(maxsize=4096)
def to_formula(wires: Wires) -> Formula | None:
    r"""A product-free formula with these wires, if any. It takes its right arguments first.

    >>> print(to_formula(parse_wires("n.r n s.l n")))
    (n\n)/(n\s)
    """
    for head, (name, z) in enumerate(wires):
        if z:
            continue
        lefts, rights = (
            _arguments(left_adjoint(wires[:head])),
            _arguments(right_adjoint(wires[head + 1 :])),
        )
        if lefts is not None and rights is not None:
            formula: Formula = Atom(name)
            for argument in lefts:
                formula = Function("\\", argument, formula)
            for argument in reversed(rights):
                formula = Function("/", argument, formula)
            return formula
    return None


def turned_back(wires: Wires) -> Wires:
    r"""The type of a word, before a swap took one of its arguments round to the other side.

    When a CCG's unary rule makes ``S/NP`` a noun modifier, lambeq gives the verb's object two
    more adjoints. A type that has a formula, or that was not made so, is returned as it is.

    >>> show(turned_back(parse_wires("n.r n n.r")))
    'n.r n n.l'
    """

    def wound(some: Wires, turns: int) -> Wires:
        return tuple(Simple(name, z + 2 * turns) for name, z in some)

    candidates = [wires]
    for size in range(1, len(wires)):
        candidates.append(wires[:-size] + wound(wires[-size:], -1))
        candidates.append(wound(wires[:size], 1) + wires[size:])
    return next((one for one in candidates if to_formula(one) is not None), wires)


@functools.lru_cache(maxsize=4096)
def _arguments(wires: Wires) -> tuple[Formula, ...] | None:
    """Formulas whose wires, side by side, are these."""
    if not wires:
        return ()
    for cut in range(1, len(wires) + 1):
        first = to_formula(wires[:cut])
        if first is not None and (rest := _arguments(wires[cut:])) is not None:
            return (first, *rest)
    return None


def parse_wires(text: str) -> Wires:
    """Read a pregroup type: ``n.r s n.l``, ``n.r @ s @ n.l``, ``n^r s n^l`` or ``nʳ s nˡ``."""
    parts = check_text(text, "the type").replace("@", " ").split()
    if len(parts) > MAX_WIRES:
        raise LimitError(f"the type {excerpt(text)} has more than {MAX_WIRES} atoms")
    wires = []
    for part in parts or [""]:
        match = re.fullmatch(rf"({ATOM})((?:[.^][lr]+|[ʳˡ])*)", part)
        if not match:
            raise FormatError(
                f"cannot read the type {excerpt(text)}: write it like n.r s n.l or (np\\s)/np"
            )
        marks = match[2].replace("ʳ", "r").replace("ˡ", "l")
        wires.append(Simple(match[1], marks.count("r") - marks.count("l")))
    return tuple(wires)


def parse_type(text: str) -> Formula | Wires:
    """Read a type of either grammar. A lone atom is a formula."""
    return _parse_type(check_text(text, "the type"))


@functools.lru_cache(maxsize=1024)
def _parse_type(text: str) -> Formula | Wires:
    if re.search(r"[\\/|*•()]", text) or re.fullmatch(ATOM, text.strip()):
        return parse_formula(text.strip())
    return parse_wires(text.strip())
