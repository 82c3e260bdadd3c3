r"""A proof as a tree, for the terminal and for LaTeX.

An antecedent is ``[A]`` with a subscript, which its ``E|`` repeats. A hypothesis is ``[A]`` with a superscript, which
the rule that discharges it repeats.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from catgut._latex import escape
from catgut._limits import bounded_depth

if TYPE_CHECKING:
    from catgut.grammar.proofs import Proof

COLUMNS = 120
"""A tree that is wider than this is printed as an outline."""
_ABOVE, _BELOW = (str.maketrans("0123456789", digits) for digits in ("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"))
_ARRAY = r"\begin{array}[b]{@{}c@{}}"
_CONNECTIVES = {"\\": r"\backslash ", "|": "{|}", "*": r"\bullet "}


class Step(NamedTuple):
    """A conclusion or a word, on a row from the root up. The bar over it runs from ``start`` to ``stop``."""

    part: Proof | str
    row: int
    left: float
    right: float
    start: float
    stop: float


def is_bracketed(proof: Proof) -> bool:
    return proof.rule == "Hyp" or bool(proof.marks)


def rule_name(proof: Proof) -> tuple[str, int | None]:
    """What stands beside the bar: the rule and its label. Words and hypotheses have none."""
    return ("", None) if proof.rule in ("Lex", "Hyp") else (proof.rule, proof.index)


def arrange(
    proof: Proof,
    width: Callable[[Proof | str], float],
    rule_width: Callable[[Proof], float],
    gap: float,
) -> list[Step]:
    """Each conclusion centred under its premises, which come as close as their rows allow. The root is first."""

    def place(part: Proof | str, row: int) -> tuple[list[Step], list[tuple[float, float]]]:
        """The steps, and the left and right edges of each row from this one up."""
        size = width(part)
        if isinstance(part, str) or part.rule == "Hyp":
            return [Step(part, row, 0, size, 0, 0)], [(0, size)]
        steps: list[Step] = []
        edges: list[tuple[float, float]] = []
        roots = []
        for premise in [part.word] if part.word is not None else part.premises:
            found, own = place(premise, row + 1)
            shift = max((a[1] + gap - b[0] for a, b in zip(edges, own)), default=0)
            roots.append(len(steps))
            steps += [Step(step.part, step.row, *(x + shift for x in step[2:])) for step in found]
            own = [(left + shift, right + shift) for left, right in own]
            edges = (
                [(a[0], b[1]) for a, b in zip(edges, own)] + edges[len(own) :] + own[len(edges) :]
            )
        start, stop = (steps[0].left, steps[roots[-1]].right) if steps else (0, size)
        left = (start + stop - size) // 2
        start, stop = min(start, left), max(stop, left + size)
        outer = (start, stop + rule_width(part))
        if edges:  # The rule's name reaches into the row above.
            edges[0] = (min(edges[0][0], start), max(edges[0][1], outer[1]))
        return [Step(part, row, left, left + size, start, stop), *steps], [outer, *edges]

    with bounded_depth("the proof"):
        return place(proof, 0)[0]


def _conclusion(proof: Proof | str) -> str:
    if isinstance(proof, str):
        return proof
    if not is_bracketed(proof):
        return str(proof.formula)
    hypothesis = str(proof.index).translate(_ABOVE) * (proof.rule == "Hyp")
    return f"[{proof.formula}]{hypothesis}" + ",".join(map(str, proof.marks)).translate(_BELOW)


def _rule(proof: Proof) -> str:
    name, label = rule_name(proof)
    return f"{name},{label}" if label else name


def _columns(text: str) -> int:
    return sum(
        (unicodedata.east_asian_width(sign) in "WF") + (not unicodedata.combining(sign))
        for sign in text
    )


def as_text(proof: Proof) -> str:
    """The tree of types and then its term, or an outline if the tree is too wide."""
    steps = arrange(
        proof, lambda part: _columns(_conclusion(part)), lambda part: len(_rule(part)), 2
    )
    lines: dict[int, list[tuple[float, str]]] = {}
    for part, row, left, _, start, stop in steps:
        lines.setdefault(2 * row, []).append((left, _conclusion(part)))
        if not isinstance(part, str) and stop > start:
            lines.setdefault(2 * row + 1, []).append((start, "─" * int(stop - start) + _rule(part)))
    margin, rows = min(x for pieces in lines.values() for x, _ in pieces), []
    for _, pieces in sorted(lines.items(), reverse=True):
        text = ""
        for x, piece in sorted(pieces):
            text += " " * int(x - margin - _columns(text)) + piece
        rows.append(text)
    if max(map(_columns, rows)) > COLUMNS:
        rows = _outline(proof)
    return "\n".join([*rows, "", f"{proof.term} : {proof.formula}"])


def _outline(root: Proof) -> list[str]:
    rows, stack = [], [(root, "", "")]
    while stack:
        proof, branch, indent = stack.pop()
        own = (
            f"{_conclusion(proof)}  {_rule(proof)}"
            if proof.word is None
            else f"{proof.word} : {_conclusion(proof)}"
        )
        rows.append((branch + own).rstrip())
        for index, premise in enumerate(reversed(proof.premises)):
            stack.append(
                (
                    premise,
                    indent + ("├─ " if index else "└─ "),
                    indent + ("│  " if index else "   "),
                )
            )
    return rows


def as_latex(proof: Proof) -> str:
    """A formula for math mode, made of nested arrays. It needs no package."""

    def symbols(text: str) -> str:
        return re.sub(
            r"[\\|*]|[^\\|*/()]+",
            lambda m: _CONNECTIVES.get(m[0]) or rf"\textit{{{escape(m[0])}}}",
            text,
        )

    def tree(part: Proof, indent: str) -> str:
        formula = symbols(str(part.formula))
        if is_bracketed(part):
            formula = f"{{[{formula}]}}" + f"^{{{part.index}}}" * (part.rule == "Hyp")
            formula += f"_{{{','.join(map(str, part.marks))}}}" * bool(part.marks)
        if part.rule == "Hyp":
            return indent + formula
        if part.word is not None:
            return (
                rf"{indent}{_ARRAY}\textrm{{{escape(part.word)}}}\\ \hline {formula}\end{{array}}"
            )
        name, label = rule_name(part)
        tag = "E" if name[0] == "E" else "I"
        tag += (
            _CONNECTIVES.get(name[1], name[1])
            + (f"_{name[2:]}" if name[2:] else "")
            + (f",{label}" if label else "")
        )
        premises = " \\quad\n".join(tree(premise, indent + " ") for premise in part.premises)
        return (
            f"{indent}{_ARRAY}\n{premises or indent}\\\\ \\hline\n"
            rf"{indent}{formula}\end{{array}}\raisebox{{1.5ex}}{{$\scriptstyle\,{tag}$}}"
        )

    with bounded_depth("the proof"):
        return tree(proof, "")
