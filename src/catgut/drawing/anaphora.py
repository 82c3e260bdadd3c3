"""An LCC diagram in the style of a pregroup one: words in a row, evaluation as cups, and currying as caps.

What a `Copy` copies is tinted. One copy goes on down its wires, and the other goes over the words to its anaphor.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from discopy import closed

from catgut.diagram import category as lcc
from catgut.diagram.category import formula_of, placed_boxes
from catgut.drawing import words
from catgut.drawing.arcs import STEP, Arcs, Skyline
from catgut.drawing.curves import Bounds, line, rectangle, rounded
from catgut.drawing.layers import has_formula
from catgut.drawing.lettering import italic, slash_type
from catgut.drawing.picture import BLUE, PAPER, RED, Canvas, Shape, blend
from catgut.drawing.words import Piece
from catgut.grammar.pregroup import Simple, left_adjoint, right_adjoint, to_wires

_PHRASE_COLOURS, _PRONOUN_COLOURS = (BLUE, "#1d7a55", "#7146a6"), (RED, "#946400", "#ad2f6b")
_PITCH, _BAR = 21.0, 11.0


class NotASentence(Exception):
    """The diagram is not words, evaluations, curries and copies that go straight to their anaphors."""


@dataclass(eq=False)
class _Slot:
    """A place in the row: a ``word``, the ``legs`` on one side of a cap, an ``edge`` of a region, or a ``riser``."""

    kind: str
    name: str = ""
    formula: str = ""
    wires: list[_Wire] = field(default_factory=list)
    piece: Piece = field(default_factory=lambda: Piece(0))


@dataclass(eq=False)
class _Wire:
    type: Simple
    slot: _Slot
    end: complex = 0j
    copied: bool = False


@dataclass(eq=False)
class _Copy:
    wires: list[_Wire]
    riser: _Slot
    edges: tuple[_Slot, _Slot] | None
    colour: str
    anaphor: _Slot | None = None
    bottom: float = 0.0
    exit: complex = 0j


@dataclass(frozen=True, eq=False)
class _Value:
    """What one wire of the closed diagram carries: pregroup wires from a stretch of the row, or a travelling copy."""

    wires: list[_Wire]
    slots: tuple[_Slot, ...]
    copy: _Copy | None = None
    colour: str = ""


def linked_sentence(diagram: Any, names: Sequence[str] = ()) -> Canvas:
    """The picture of an LCC diagram. ``names`` are the words as they were typed."""
    if diagram.dom:
        raise NotASentence
    reader = _Reader(names)
    outputs = _wires(reader.read(diagram, []))
    if not reader.row:
        raise NotASentence
    reader.pull_straight(outputs)
    return _paint(reader, outputs)


def _wires(values: Sequence[_Value]) -> list[_Wire]:
    if any(value.copy for value in values):
        raise NotASentence
    return [wire for value in values for wire in value.wires]


def _types(typ: Any) -> tuple[Simple, ...]:
    if not all(map(has_formula, typ.inside)):
        raise NotASentence
    return to_wires(formula_of(typ)) if typ else ()


class _Reader:
    """Finds the row, and the cups and copies in the order in which they happen."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = iter(names)
        self.row: list[_Slot] = []
        self.steps: list[list[_Wire] | _Copy] = []
        self.caps: list[tuple[_Slot, _Slot]] = []
        self.needed: set[_Slot] = set()  # Legs of the caps that copying involves.
        self.colours = {
            True: itertools.cycle(_PRONOUN_COLOURS),
            False: itertools.cycle(_PHRASE_COLOURS),
        }

    def read(self, diagram: Any, scan: list[_Value]) -> list[_Value]:
        for box, offset in placed_boxes(diagram):
            given = scan[offset : offset + len(box.dom)]
            if isinstance(box, lcc.Swap):
                made = given[len(box.left) :] + given[: len(box.left)]
            elif isinstance(box, lcc.Copy) and given:
                made = self.copy(given)
            elif isinstance(box, closed.Eval):
                made = self.evaluate(box, given)
            elif isinstance(box, closed.Curry) and given:
                made = self.curry(box, given)
            elif isinstance(box, lcc.Word) and box.cod:
                slot = self.slot(
                    "word", _types(box.cod), self.span(scan[:offset])[1] + 1 if offset else 0
                )
                slot.name, slot.formula = next(self.names, box.name), str(formula_of(box.cod))
                made = self.values(box.cod, slot.wires, [slot])
            else:
                raise NotASentence
            scan[offset : offset + len(given)] = made
        return scan

    def slot(self, kind: str, types: Sequence[Simple], index: int) -> _Slot:
        slot = _Slot(kind)
        slot.wires = [_Wire(typ, slot) for typ in types]
        self.row.insert(index, slot)
        return slot

    def span(self, values: Sequence[_Value]) -> tuple[int, int]:
        places = [self.row.index(slot) for value in values for slot in value.slots]
        if not places:
            raise NotASentence
        return min(places), max(places)

    def values(
        self, typ: Any, wires: Sequence[_Wire], slots: Sequence[_Slot], colour: str = ""
    ) -> list[_Value]:
        rest = iter(wires)
        widths = [len(_types(closed.Ty(ob))) for ob in typ.inside]
        return [
            _Value(list(itertools.islice(rest, width)), tuple(slots), None, colour)
            for width in widths
        ]

    def evaluate(self, box: Any, given: list[_Value]) -> list[_Value]:
        function, arguments = (given[0], given[1:]) if box.left else (given[-1], given[:-1])
        own, count = _wires([function]), len(_types(box.exponent))
        taken, result = (
            (own[len(own) - count :], own[: len(own) - count])
            if box.left
            else (own[:count], own[count:])
        )
        if arguments and (copy := arguments[0].copy):
            anaphor = taken[0].slot
            whole = count == len(copy.wires) and all(
                argument.copy is copy for argument in arguments
            )
            if (
                not whole
                or anaphor.kind != "word"
                or any(w.slot is not anaphor or w.copied for w in taken)
            ):
                raise NotASentence
            copy.anaphor, anaphor.wires = (
                anaphor,
                [wire for wire in anaphor.wires if wire not in taken],
            )
            return self.values(box.cod, result, function.slots)
        left, right = (taken, _wires(arguments)) if box.left else (_wires(arguments), taken)
        self.steps += [[a, b] for a, b in zip(reversed(left), right)]
        return self.values(box.cod, result, [self.row[index] for index in self.span(given)])

    def curry(self, box: Any, given: list[_Value]) -> list[_Value]:
        exponent, (first, last) = box.cod.inside[0].exponent, self.span(given)
        types, count = _types(exponent), len(self.steps)
        if box.left:
            outer, inner = (
                self.slot("legs", left_adjoint(types), last + 1),
                self.slot("legs", types, last + 1),
            )
        else:
            inner, outer = (
                self.slot("legs", types, first),
                self.slot("legs", right_adjoint(types), first),
            )
        self.caps.append((inner, outer) if box.left else (outer, inner))
        bound = self.values(exponent, inner.wires, [inner])
        body = _wires(self.read(box.arg, given + bound if box.left else bound + given))
        if any(isinstance(step, _Copy) for step in self.steps[count:]):
            self.needed |= {inner, outer}
        slots = (outer, *(slot for value in given for slot in value.slots))
        return [_Value(body + outer.wires if box.left else outer.wires + body, slots)]

    def copy(self, given: list[_Value]) -> list[_Value]:
        wires, (first, last) = _wires(given), self.span(given)
        stretch = self.row[first : last + 1]
        self.needed |= {slot for slot in stretch if slot.kind == "legs"}
        again = given[0].colour if len(given) == 1 else ""
        riser, edges = self.slot("riser", (), last + 1), None
        if not again and any(slot.kind == "word" for slot in stretch):
            right = self.slot("edge", (), last + 1)
            edges = self.slot("edge", (), first), right
        copy = _Copy(wires, riser, edges, again or next(self.colours[len(wires) == 1]))
        self.steps.append(copy)
        for wire in wires:
            wire.copied = True
        kept = [_Value(value.wires, (self.row[first], riser), None, copy.colour) for value in given]
        return kept + [_Value([], (), copy) for _ in given]

    def pull_straight(self, outputs: list[_Wire]) -> None:
        """Remove the caps that have nothing to do with copying, by the snake equation."""
        for left, right in list(self.caps):
            for a, b in (
                zip(left.wires[::-1], right.wires[:]) if not self.needed & {left, right} else ()
            ):
                cups = [
                    step
                    for step in self.steps
                    if isinstance(step, list) and (a in step or b in step)
                ]
                others = [wire for cup in cups for wire in cup if wire not in (a, b)]
                if not others:
                    continue
                if len(others) == 2:
                    cups[1][:] = others
                else:
                    outputs[outputs.index(a if a in outputs else b)] = others[0]
                self.steps.remove(cups[0])
                left.wires.remove(a)
                right.wires.remove(b)
            if not left.wires:
                self.caps.remove((left, right))
                self.row = [slot for slot in self.row if slot not in (left, right)]


def _piece(slot: _Slot) -> Piece:
    types = [wire.type for wire in slot.wires]
    if slot.kind == "word":
        return words.word(slot.name, types, slash_type(slot.formula), _PITCH)
    if slot.kind == "legs":
        width, ports = words.spread(types, 0, _PITCH)
        return words.typed(Piece(width + 1, [port - 5 for port in ports]), types)
    return Piece(0)


def _paint(reader: _Reader, outputs: list[_Wire]) -> Canvas:
    canvas, row = Canvas(), reader.row
    for slot in row:
        slot.piece = _piece(slot)
    narrow = {
        ("edge", "word"),
        ("word", "edge"),
        ("edge", "edge"),
        ("edge", "riser"),
        ("legs", "legs"),
    }
    inward = {
        edge
        for step in reader.steps
        if isinstance(step, _Copy) and step.edges
        for edge in step.edges[:1]
    }
    gaps = [
        5.0
        if (a.kind, b.kind) in narrow and (a in inward) == (a.kind == "edge" and b.kind == "word")
        else words.GAP
        for a, b in itertools.pairwise(row)
    ]
    gaps = [
        words.GAP if b in inward and a not in inward else gap
        for gap, a, b in zip(gaps, row, row[1:])
    ]
    words.line_up(canvas, [slot.piece for slot in row], gaps)
    for slot in row:
        for wire, end in zip(slot.wires, slot.piece.ends()):
            wire.end = end
    arcs = Arcs(canvas, words.FLOOR)
    for step in reader.steps:
        if isinstance(step, _Copy):
            _copy_bar(arcs, step)
        else:
            arcs.join([wire.end for wire in step])
    arcs.run_out([wire.end for wire in outputs], arcs.skyline.deepest + 10)
    above = Skyline(max(slot.piece.height for slot in row))
    _caps(canvas, reader.caps, above)
    _links(canvas, [step for step in reader.steps if isinstance(step, _Copy)], above)
    return canvas


def _copy_bar(arcs: Arcs, copy: _Copy) -> None:
    xs = [wire.end.real for wire in copy.wires]
    margin = 12 if len(xs) == 1 else 7
    left, right = min(xs) - margin, max(xs) + margin
    start, stop = min(left, copy.edges[0].piece.x) if copy.edges else left, copy.riser.piece.x
    copy.bottom = arcs.skyline.over(start, stop) + (5 if copy.edges else 0)
    top = copy.bottom + (5 if copy.edges else 3)
    bottom = top + _BAR
    corners = [
        complex(left + 1, top),
        complex(right - 1, top),
        complex(right + 3, bottom),
        complex(left - 3, bottom),
    ]
    arcs.canvas.add(Shape("box", line(*corners, corners[0]), copy.colour, copy.colour, name="Copy"))
    arcs.canvas.label("copy", complex((left + right) / 2, top + 7.4), 7.5, colour=PAPER)
    for wire, x in zip(copy.wires, xs):
        arcs.canvas.wire(line(wire.end, complex(x, top)))
        wire.end = complex(x, bottom)
    copy.exit = complex(right + 1, top + _BAR / 2)
    arcs.skyline.reach(start, stop, bottom + 1)


def _caps(canvas: Canvas, caps: Sequence[tuple[_Slot, _Slot]], above: Skyline) -> None:
    arcs = Arcs(canvas, 3, -1)
    for left, right in sorted(caps, key=lambda cap: cap[1].piece.x - cap[0].piece.x):
        for a, b in zip(left.piece.ends()[::-1], right.piece.ends()):
            arcs.join([a, b])
        height = arcs.skyline.over(a.real, b.real) + 4
        canvas.label(italic("λ"), complex((a + b).real / 2, -height))
        arcs.skyline.reach(a.real, b.real, height + 6)
        above.reach(a.real, b.real, height + 8)


def _links(canvas: Canvas, copies: Sequence[_Copy], above: Skyline) -> None:
    """A region encloses the links that begin and end in it. Any other link passes over it."""
    regions = {
        copy: (copy.edges[0].piece.x, copy.edges[1].piece.x) for copy in copies if copy.edges
    }
    links = {}
    for copy in copies:
        if copy.anaphor is None:
            raise NotASentence
        sharing = [other for other in copies if other.anaphor is copy.anaphor]
        x = copy.anaphor.piece.x + copy.anaphor.piece.width * (sharing.index(copy) + 1) / (
            len(sharing) + 1
        )
        links[copy] = copy.riser.piece.x, x
    items = [(False, *item) for item in regions.items()] + [(True, *item) for item in links.items()]

    def order(item: tuple[bool, _Copy, tuple[float, float]]) -> tuple[int, bool, float]:
        is_link, _, ends = item
        return (
            -sum(a < min(ends) and max(ends) < b for a, b in regions.values()),
            is_link,
            abs(ends[1] - ends[0]),
        )

    tints = []
    for is_link, copy, (start, stop) in sorted(items, key=order):
        height = above.over(*sorted((start, stop))) + (STEP if is_link else 5)
        if is_link and copy.anaphor:
            height, tip = max(height, above.floor + 15), complex(stop, -copy.anaphor.piece.height)
            corners = [
                complex(start, copy.exit.imag),
                complex(start, -height),
                complex(stop, -height),
            ]
            canvas.add(
                Shape("link", rounded([copy.exit, *corners, tip - 5j], 9), copy.colour, width=1.3)
            )
            canvas.add(
                Shape("mark", line(tip, tip - 6.5j - 2.9, tip - 6.5j + 2.9, tip), None, copy.colour)
            )
        else:
            outline = rectangle(Bounds(start, -height, stop, copy.bottom), 6)
            tints.append(
                Shape(
                    "region",
                    outline,
                    blend(copy.colour, PAPER, 0.5),
                    blend(copy.colour, PAPER, 0.89),
                    0.6,
                )
            )
        above.reach(min(start, stop), max(start, stop), height)
    for tint in reversed(tints):
        canvas.add(tint)
