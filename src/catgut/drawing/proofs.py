"""A natural-deduction proof as a tree: words at the top, and each conclusion under a bar."""

from __future__ import annotations

from catgut.drawing.lettering import Run, Text, italic, plain, slash_type, text_width
from catgut.drawing.picture import GREY, INK, RED, Canvas
from catgut.grammar.proofs import Proof
from catgut.grammar.trees import arrange, is_bracketed, rule_name

_ROW, _SIZE, _SMALL = 17.0, 10.0, 7.5


def _index(labels: list[int], script: int) -> Text:
    return (Run(",".join(map(str, labels)), "roman", script),) * bool(labels)


def _conclusion(proof: Proof | str) -> Text:
    if isinstance(proof, str):
        return plain(proof)
    text = slash_type(str(proof.formula))
    if not is_bracketed(proof):
        return text
    hypothesis = [proof.index or 0] * (proof.rule == "Hyp")
    return (Run("["), *text, Run("]"), *_index(hypothesis, 1), *_index(list(proof.marks), -1))


def _rule(proof: Proof) -> Text:
    name, label = rule_name(proof)
    return (
        italic(name[:1]) + plain(name[1:].replace("*", "•") + (f", {label}" if label else ""))
        if name
        else ()
    )


def proof_tree(proof: Proof) -> Canvas:
    """The tree of types, and under it the term that it builds. Steps that copy are coloured."""
    canvas = Canvas()
    steps = arrange(
        proof,
        lambda part: text_width(_conclusion(part), _SIZE),
        lambda part: text_width(_rule(part), _SMALL) + 3,
        12,
    )
    for part, row, left, right, start, stop in steps:
        y = -row * _ROW
        colour = RED if isinstance(part, Proof) and part.marks else INK
        canvas.label(_conclusion(part), complex((left + right) / 2, y), colour=colour)
        if isinstance(part, Proof) and stop > start:
            canvas.rule(complex(start, y - 11.3), complex(stop, y - 11.3))
            canvas.label(
                _rule(part),
                complex(stop + 2.5, y - 9.2),
                _SMALL,
                0,
                RED if part.rule == "E|" else GREY,
            )
    canvas.label(
        str(proof.term).replace("(\\", "(λ"),
        complex((steps[0].left + steps[0].right) / 2, 20),
        9,
        colour=GREY,
    )
    return canvas
