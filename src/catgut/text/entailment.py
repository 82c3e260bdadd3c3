"""Graded entailment between two sentences, through CPM(FHilb)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from catgut._arrays import Array, square, to_numpy
from catgut.errors import CatgutError
from catgut.grammar.entries import WIRED_ROLES
from catgut.semantics.compiled import Compiled
from catgut.semantics.compression import RuleChoice
from catgut.semantics.measures import spectrum
from catgut.semantics.sources import prepare, spelling_in
from catgut.text.pairs import Chosen, choose_readings, goal_note, notes_on
from catgut.text.readings import LexiconSource, Reading
from catgut.words.density import WordSpace


@dataclass(frozen=True, eq=False, repr=False)
class Entailment:
    """How far the matrix ``a`` of the premise lies below the matrix ``b`` of the conclusion."""

    k_E: float
    k_BA: float
    holds: bool
    """Whether A ≤ B in the Löwner order."""
    a: Array
    b: Array
    premise: Chosen
    conclusion: Chosen
    rule: str
    hyponyms: Mapping[str, list[str]]
    """For each word, the lemmas whose vectors made its matrix."""
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Entailment k_E={self.k_E:.3f} k_BA={self.k_BA:.3f} by {self.rule}>"


def entails(
    premise: str | Reading,
    conclusion: str | Reading,
    *,
    rule: Any = "mult",
    vectors: Any = None,
    copy: str = "cartesian",
    lexicon: LexiconSource = None,
    grammar: str | None = None,
    goal: str | None = None,
    readings: tuple[int, int] = (0, 0),
    budget: float | None = None,
) -> Entailment:
    """Compose each text's word matrices with ``rule``, and compare the two results.

    ``vectors`` is a `WordSpace`, or what one takes as its vectors; the bundled English pack is the default.
    ``readings`` are the indices of the readings to use where a text has several.

    >>> entails("cats climb", "mammals move").k_BA > 0.3 > -0.3 > entails("mammals move", "cats climb").k_BA
    True
    """
    choice = RuleChoice(rule)
    chosen = choose_readings([premise, conclusion], lexicon, grammar, goal, readings)
    space = vectors if isinstance(vectors, WordSpace) else WordSpace(vectors)
    runs = [Compiled(side.reading, "cpm", choice, copy, budget=budget) for side in chosen]
    entries = [
        node.entry for run in runs for node in run._boxes if node.entry.role not in WIRED_ROLES
    ]
    prepare(space, entries)
    a, b = (run(space) for run in runs)
    if a.ndim != 2 or b.ndim != 2:
        raise CatgutError(
            "entailment compares matrices, so the goal must be one atomic type, such as s or np"
        )
    a, b = square([a, b], ["the premise's matrix", "the conclusion's matrix"])
    if max(float(abs(a).max()), float(abs(b).max())) < 1e-280:
        raise CatgutError(
            "both sentences' matrices are zero, or too small for floating point, so they cannot be compared"
        )
    found = spectrum(a, b)
    names = [name for entry in entries if (name := spelling_in(space, entry))]
    caveats = [note for used in choice.named.values() for note in used.caveats(space.name)]
    return Entailment(
        k_E=float(found.k_E()),
        k_BA=float(found.k_BA()),
        holds=bool(found.is_hyponym()),
        a=to_numpy(a),
        b=to_numpy(b),
        premise=chosen[0],
        conclusion=chosen[1],
        rule=str(choice),
        hyponyms={name: space.hyponyms(name) for name in names},
        notes=notes_on(chosen, space) + goal_note(chosen) + caveats,
    )
