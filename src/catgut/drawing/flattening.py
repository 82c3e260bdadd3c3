"""An LCC diagram flattened to a row of words, with the cups, caps and copies that join them.

Evaluation becomes cups, and currying becomes caps. Nothing is measured or drawn here: `anaphora`
does that.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from discopy import closed

from catgut.diagram import category as lcc
from catgut.diagram.category import formula_of, has_formula, placed_boxes
from catgut.drawing.canvas import BLUE, RED
from catgut.grammar.pregroup import Simple, left_adjoint, right_adjoint, to_wires

_PHRASE_COLOURS = (BLUE, "#1d7a55", "#7146a6")
_PRONOUN_COLOURS = (RED, "#946400", "#ad2f6b")

SlotKind = Literal["word", "legs", "edge", "riser"]


class NotASentence(Exception):
    """The diagram is more than words, evaluations, curryings, and copies that go to anaphors."""


@dataclass(eq=False)
class Slot:
    """A place in the row.

    Attributes:
        kind: A ``word``, the ``legs`` on one side of a cap, an ``edge`` of a copied region, or the
            ``riser`` where a link goes up through the row.
        name: A word as it was typed.
        formula: A word's type.
        wires: The pregroup wires that hang from it.
    """

    kind: SlotKind
    name: str = ""
    formula: str = ""
    wires: list[Wire] = field(default_factory=list)


@dataclass(eq=False)
class Wire:
    """A pregroup wire, and the slot from which it hangs."""

    type: Simple
    slot: Slot
    is_copied: bool = False


@dataclass(eq=False)
class Cup:
    """Two wires that are joined under the row."""

    wires: list[Wire]


class Sides(NamedTuple):
    """Two slots that belong together: the legs of a cap, or the edges of a region."""

    left: Slot
    right: Slot


@dataclass(eq=False, kw_only=True)
class Link:
    """A `Copy`, and the way from it to its anaphor.

    Attributes:
        wires: The wires that are copied.
        riser: Where the second copy goes up through the row.
        region: The edges of the copied words, or None if there is nothing new to tint.
        colour: That of the link and its region.
        anaphor: The word that takes the second copy, once that is known.
    """

    wires: list[Wire]
    riser: Slot
    region: Sides | None
    colour: str
    anaphor: Slot | None = None


class FlatSentence(NamedTuple):
    """The row, the cups and copies under it in the order in which they happen, and the rest."""

    row: list[Slot]
    steps: list[Cup | Link]
    caps: list[Sides]
    outputs: list[Wire]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Phrase:
    """What one wire of the closed diagram carries.

    That is pregroup ``wires`` from a stretch of the row, which ``slots`` span, or else the second
    copy of a ``link``. It has a ``colour`` if it has just been copied.
    """

    wires: Sequence[Wire] = ()
    slots: Sequence[Slot] = ()
    link: Link | None = None
    colour: str | None = None


def flatten_sentence(diagram: closed.Diagram, names: Sequence[str] = ()) -> FlatSentence:
    """Flatten an LCC diagram. ``names`` are the words as they were typed.

    Raises:
        NotASentence: If the diagram cannot be shown in one row.
    """
    if diagram.dom:
        raise NotASentence
    flattener = _Flattener(names)
    outputs = _wires_of(flattener.read(diagram, inputs=[]))
    if not flattener.row:
        raise NotASentence
    flattener.pull_straight(outputs)
    return FlatSentence(
        row=flattener.row, steps=flattener.steps, caps=flattener.caps, outputs=outputs
    )


def _wires_of(phrases: Sequence[_Phrase]) -> list[Wire]:
    """The wires of phrases, of which none may be a copy on its way to an anaphor."""
    if any(phrase.link for phrase in phrases):
        raise NotASentence
    return [wire for phrase in phrases for wire in phrase.wires]


def _pregroup_types(typ: closed.Ty) -> tuple[Simple, ...]:
    if not has_formula(typ):
        raise NotASentence
    return to_wires(formula_of(typ)) if typ else ()


def _phrases(typ: closed.Ty, wires: Sequence[Wire], slots: Sequence[Slot]) -> list[_Phrase]:
    """Share out pregroup wires among the wires of a closed type."""
    phrases = []
    start = 0
    for part in typ:
        stop = start + len(_pregroup_types(part))
        phrases.append(_Phrase(wires=wires[start:stop], slots=slots))
        start = stop
    return phrases


class _Flattener:
    """Reads a diagram box by box, and builds up the parts of a `FlatSentence`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.row: list[Slot] = []
        self.steps: list[Cup | Link] = []
        self.caps: list[Sides] = []
        self._names = iter(names)
        self._legs_in_copying: set[Slot] = set()
        self._pronoun_colours = itertools.cycle(_PRONOUN_COLOURS)
        self._phrase_colours = itertools.cycle(_PHRASE_COLOURS)

    def read(self, diagram: closed.Diagram, inputs: Sequence[_Phrase]) -> list[_Phrase]:
        """The phrases on a diagram's outputs, given those on its inputs."""
        phrases = list(inputs)
        for box, offset in placed_boxes(diagram):
            given = phrases[offset : offset + len(box.dom)]
            if isinstance(box, lcc.Swap):
                made = given[len(box.left) :] + given[: len(box.left)]
            elif isinstance(box, lcc.Copy) and given:
                made = self._copy(given)
            elif isinstance(box, closed.Eval):
                made = self._evaluate(box, given)
            elif isinstance(box, closed.Curry) and given:
                made = self._curry(box, given)
            elif isinstance(box, lcc.Word) and box.cod:
                made = self._word(box, on_its_left=phrases[:offset])
            else:
                raise NotASentence
            phrases[offset : offset + len(given)] = made
        return phrases

    def _insert_slot(self, index: int, kind: SlotKind, types: Sequence[Simple] = ()) -> Slot:
        slot = Slot(kind)
        slot.wires = [Wire(typ, slot) for typ in types]
        self.row.insert(index, slot)
        return slot

    def _span(self, phrases: Sequence[_Phrase]) -> tuple[int, int]:
        """The indices of the first and the last slot of some phrases."""
        indices = [self.row.index(slot) for phrase in phrases for slot in phrase.slots]
        if not indices:
            raise NotASentence
        return min(indices), max(indices)

    def _word(self, box: lcc.Word, on_its_left: Sequence[_Phrase]) -> list[_Phrase]:
        index = 0
        if on_its_left:
            _, last = self._span(on_its_left)
            index = last + 1
        slot = self._insert_slot(index, "word", _pregroup_types(box.cod))
        slot.name = next(self._names, box.name)
        slot.formula = str(formula_of(box.cod))
        return _phrases(box.cod, slot.wires, [slot])

    def _evaluate(self, box: closed.Eval, given: list[_Phrase]) -> list[_Phrase]:
        """Cup a function's inputs to its argument, or end a link on them."""
        function_is_on_the_left = box.left
        count = len(_pregroup_types(box.exponent))
        if function_is_on_the_left:
            function, *arguments = given
            wires = _wires_of([function])
            result, inputs = wires[: len(wires) - count], wires[len(wires) - count :]
        else:
            *arguments, function = given
            wires = _wires_of([function])
            inputs, result = wires[:count], wires[count:]

        if arguments and arguments[0].link:
            _end_link(arguments[0].link, arguments, inputs)
            return _phrases(box.cod, result, function.slots)
        if function_is_on_the_left:
            left, right = inputs, _wires_of(arguments)
        else:
            left, right = _wires_of(arguments), inputs
        self.steps += [Cup(list(pair)) for pair in zip(reversed(left), right)]
        first, last = self._span(given)
        return _phrases(box.cod, result, [self.row[first], self.row[last]])

    def _curry(self, box: closed.Curry, given: list[_Phrase]) -> list[_Phrase]:
        """Add a cap. Its inner legs are the bound variable, and its outer legs join the result."""
        body = box.arg
        first, last = self._span(given)
        steps_before = len(self.steps)
        variable_is_on_the_right = box.left
        if variable_is_on_the_right:
            variable_type = body.dom[len(given) :]
            types = _pregroup_types(variable_type)
            inner = self._insert_slot(last + 1, "legs", types)
            outer = self._insert_slot(last + 2, "legs", left_adjoint(types))
            self.caps.append(Sides(left=inner, right=outer))
            variable = _phrases(variable_type, inner.wires, [inner])
            wires = _wires_of(self.read(body, given + variable)) + outer.wires
        else:
            variable_type = body.dom[: len(body.dom) - len(given)]
            types = _pregroup_types(variable_type)
            outer = self._insert_slot(first, "legs", right_adjoint(types))
            inner = self._insert_slot(first + 1, "legs", types)
            self.caps.append(Sides(left=outer, right=inner))
            variable = _phrases(variable_type, inner.wires, [inner])
            wires = outer.wires + _wires_of(self.read(body, variable + given))

        if any(isinstance(step, Link) for step in self.steps[steps_before:]):
            self._legs_in_copying |= {inner, outer}
        slots = [outer, *(slot for phrase in given for slot in phrase.slots)]
        return [_Phrase(wires=wires, slots=slots)]

    def _copy(self, given: list[_Phrase]) -> list[_Phrase]:
        """Start a link. The first copy keeps the wires, and the second travels along the link."""
        wires = _wires_of(given)
        for wire in wires:
            wire.is_copied = True
        first, last = self._span(given)
        stretch = self.row[first : last + 1]
        self._legs_in_copying |= {slot for slot in stretch if slot.kind == "legs"}

        riser = self._insert_slot(last + 1, "riser")
        region = None
        # A phrase that is copied again keeps its colour, and needs no second region.
        colour = given[0].colour if len(given) == 1 else None
        if colour is None:
            colour = next(self._pronoun_colours if len(wires) == 1 else self._phrase_colours)
            if any(slot.kind == "word" for slot in stretch):
                right_edge = self._insert_slot(last + 1, "edge")
                region = Sides(left=self._insert_slot(first, "edge"), right=right_edge)
        link = Link(wires=wires, riser=riser, region=region, colour=colour)
        self.steps.append(link)

        slots = [self.row[first], riser]
        kept = [_Phrase(wires=phrase.wires, slots=slots, colour=colour) for phrase in given]
        return kept + [_Phrase(link=link) for _ in given]

    def pull_straight(self, outputs: list[Wire]) -> None:
        """Remove the caps that have nothing to do with copying, by the snake equation."""
        for cap in list(self.caps):
            left, right = cap
            if not self._legs_in_copying & {left, right}:
                for left_leg, right_leg in list(zip(reversed(left.wires), right.wires)):
                    self._yank(left_leg, right_leg, outputs)
            if not left.wires:
                self.caps.remove(cap)
                self.row = [slot for slot in self.row if slot not in cap]

    def _yank(self, left_leg: Wire, right_leg: Wire, outputs: list[Wire]) -> None:
        """Remove one wire of a cap with a cup that it meets. A closed loop or a bare cap stays."""
        legs = (left_leg, right_leg)
        all_cups = [step for step in self.steps if isinstance(step, Cup)]
        cups = [cup for cup in all_cups if left_leg in cup.wires or right_leg in cup.wires]
        far_ends = [wire for cup in cups for wire in cup.wires if wire not in legs]
        if not far_ends:
            return
        if len(far_ends) == 2:
            cups[1].wires = far_ends
        else:
            output_leg = left_leg if left_leg in outputs else right_leg
            outputs[outputs.index(output_leg)] = far_ends[0]
        self.steps.remove(cups[0])
        for leg in legs:
            leg.slot.wires.remove(leg)


def _end_link(link: Link, arguments: Sequence[_Phrase], inputs: Sequence[Wire]) -> None:
    """End a link on the word whose ``inputs`` take it. The arrow is drawn in place of those."""
    anaphor = inputs[0].slot
    takes_the_whole_copy = len(inputs) == len(link.wires) and all(
        argument.link is link for argument in arguments
    )
    is_one_word = anaphor.kind == "word" and all(wire.slot is anaphor for wire in inputs)
    if not takes_the_whole_copy or not is_one_word or any(wire.is_copied for wire in inputs):
        raise NotASentence
    link.anaphor = anaphor
    anaphor.wires = [wire for wire in anaphor.wires if wire not in inputs]
