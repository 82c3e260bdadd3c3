r"""A proof as a tree, for the terminal and for LaTeX.

An antecedent is ``[A]`` with a subscript, which its ``E|`` repeats. A hypothesis is ``[A]`` with a
superscript, which the rule that discharges it repeats.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from catgut._latex import escape
from catgut._limits import bounded_depth
from catgut.grammar.inferences import Inference

COLUMNS = 120
"""A tree that is wider than this is printed as an outline."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ARRAY = r"\begin{array}[b]{@{}c@{}}"
_CONNECTIVES = {"\\": r"\backslash ", "|": "{|}", "*": r"\bullet "}


class Step(NamedTuple):
    """A conclusion or a word, in its place.

    Attributes:
        part: The proof whose conclusion it is, or the word.
        row: Its height, counted from the root up.
        left: Where its text starts. ``right`` is where that ends.
        start: Where the bar over it starts. ``stop`` is where that ends, or is the same for no bar.
    """

    part: Inference | str
    row: int
    left: float
    right: float
    start: float = 0
    stop: float = 0

    def shifted(self, shift: float) -> Step:
        """The step, further to the right."""
        return self._replace(
            left=self.left + shift,
            right=self.right + shift,
            start=self.start + shift,
            stop=self.stop + shift,
        )


class _Edges(NamedTuple):
    """How far one row of a subproof reaches."""

    left: float
    right: float


def is_bracketed(proof: Inference) -> bool:
    """Whether a conclusion is a hypothesis or an antecedent, and so is written ``[A]``."""
    return proof.rule == "Hyp" or bool(proof.marks)


def rule_name(proof: Inference) -> tuple[str, int | None]:
    """What stands beside the bar: the rule and its label. Words and hypotheses have none."""
    return ("", None) if proof.rule in ("Lex", "Hyp") else (proof.rule, proof.index)


def arrange(
    proof: Inference,
    width: Callable[[Inference | str], float],
    rule_width: Callable[[Inference], float],
    gap: float,
) -> list[Step]:
    """Each conclusion centred under its premises, which come as close as their rows allow.

    Args:
        proof: The tree.
        width: The width of a conclusion or a word.
        rule_width: The width of what stands beside a conclusion's bar.
        gap: The least space between two premises.

    Returns:
        The steps, with the root first.
    """

    def place(part: Inference | str, row: int) -> tuple[list[Step], list[_Edges]]:
        """The steps of a subproof, and the edges of each of its rows from this one up."""
        size = width(part)
        if isinstance(part, str) or part.rule == "Hyp":
            return [Step(part, row, left=0, right=size)], [_Edges(0, size)]
        steps: list[Step] = []
        rows: list[_Edges] = []
        start, stop = 0.0, size
        for premise in [part.word] if part.word is not None else part.premises:
            found, own = place(premise, row + 1)
            shift = max((old.right + gap - new.left for old, new in zip(rows, own)), default=0)
            if not steps:
                start = found[0].left
            stop = found[0].right + shift
            steps += [step.shifted(shift) for step in found]
            own = [_Edges(left + shift, right + shift) for left, right in own]
            shared = [_Edges(old.left, new.right) for old, new in zip(rows, own)]
            rows = shared + rows[len(own) :] + own[len(rows) :]
        left = (start + stop - size) // 2
        start, stop = min(start, left), max(stop, left + size)
        edges = _Edges(start, stop + rule_width(part))
        if rows:  # The rule's name reaches into the row above.
            rows[0] = _Edges(min(rows[0].left, edges.left), max(rows[0].right, edges.right))
        root = Step(part, row, left=left, right=left + size, start=start, stop=stop)
        return [root, *steps], [edges, *rows]

    with bounded_depth("the proof"):
        return place(proof, 0)[0]


def as_text(proof: Inference) -> str:
    """The tree of types and then its term, or an outline if the tree is too wide."""
    steps = arrange(
        proof,
        width=lambda part: _columns(_conclusion(part)),
        rule_width=lambda part: len(_rule(part)),
        gap=2,
    )
    # Conclusions are on even lines and their bars on odd ones, counted from the bottom.
    lines: dict[int, list[tuple[float, str]]] = {}
    for step in steps:
        lines.setdefault(2 * step.row, []).append((step.left, _conclusion(step.part)))
        if not isinstance(step.part, str) and step.stop > step.start:
            bar = "─" * int(step.stop - step.start) + _rule(step.part)
            lines.setdefault(2 * step.row + 1, []).append((step.start, bar))
    margin = min(column for pieces in lines.values() for column, _ in pieces)
    rows = []
    for _, pieces in sorted(lines.items(), reverse=True):
        text = ""
        for column, piece in sorted(pieces):
            text += " " * int(column - margin - _columns(text)) + piece
        if _columns(text) > COLUMNS:
            rows = _outline(proof)
            break
        rows.append(text)
    return "\n".join([*rows, "", f"{proof.term} : {proof.formula}"])


def _conclusion(part: Inference | str) -> str:
    if isinstance(part, str):
        return part
    if not is_bracketed(part):
        return str(part.formula)
    above = str(part.index).translate(_SUPERSCRIPTS) if part.rule == "Hyp" else ""
    below = ",".join(map(str, part.marks)).translate(_SUBSCRIPTS)
    return f"[{part.formula}]{above}{below}"


def _rule(proof: Inference) -> str:
    name, label = rule_name(proof)
    return f"{name},{label}" if label else name


def _columns(text: str) -> int:
    """The width of a text in a terminal, where an accent takes no column and 猫 takes two."""
    wide = sum(1 for sign in text if unicodedata.east_asian_width(sign) in "WF")
    accents = sum(1 for sign in text if unicodedata.combining(sign))
    return len(text) + wide - accents


def _outline(root: Inference) -> list[str]:
    """A line for each step, with its premises indented below it."""
    rows, stack = [], [(root, "", "")]
    while stack:
        proof, branch, indent = stack.pop()
        if proof.word is None:
            rows.append(f"{branch}{_conclusion(proof)}  {_rule(proof)}".rstrip())
        else:
            rows.append(f"{branch}{proof.word} : {_conclusion(proof)}")
        for premise in reversed(proof.premises):
            if premise is proof.premises[-1]:
                stack.append((premise, indent + "└─ ", indent + "   "))
            else:
                stack.append((premise, indent + "├─ ", indent + "│  "))
    return rows


def as_latex(proof: Inference) -> str:
    """A formula for math mode, made of nested arrays. It needs no package."""
    with bounded_depth("the proof"):
        return _latex_tree(proof, "")


def _latex_tree(proof: Inference, indent: str) -> str:
    conclusion = latex_conclusion(proof)
    if proof.rule == "Hyp":
        return indent + conclusion
    if proof.word is not None:
        word = rf"\textrm{{{escape(proof.word)}}}"
        return rf"{indent}{_ARRAY}{word}\\ \hline {conclusion}\end{{array}}"
    premises = " \\quad\n".join([_latex_tree(premise, indent + " ") for premise in proof.premises])
    beside = rf"\raisebox{{1.5ex}}{{$\scriptstyle\,{latex_rule(proof)}$}}"
    return (
        f"{indent}{_ARRAY}\n{premises or indent}\\\\ \\hline\n"
        rf"{indent}{conclusion}\end{{array}}{beside}"
    )


def latex_conclusion(proof: Inference) -> str:
    """A step's type for math mode, in brackets if it is a hypothesis or an antecedent."""

    def symbol(match: re.Match[str]) -> str:
        return _CONNECTIVES.get(match[0]) or rf"\textit{{{escape(match[0])}}}"

    formula = re.sub(r"[\\|*]|[^\\|*/()]+", symbol, str(proof.formula))
    if not is_bracketed(proof):
        return formula
    above = f"^{{{proof.index}}}" if proof.rule == "Hyp" else ""
    below = f"_{{{','.join(map(str, proof.marks))}}}" if proof.marks else ""
    return f"{{[{formula}]}}{above}{below}"


def latex_rule(proof: Inference) -> str:
    """``E*1`` with label 3 is an E, a bullet with the subscript 1, and ",3"."""
    name, label = rule_name(proof)
    kind, connective, half = name[0], name[1], name[2:]
    subscript = f"_{half}" if half else ""
    return (
        kind + _CONNECTIVES.get(connective, connective) + subscript + (f",{label}" if label else "")
    )
