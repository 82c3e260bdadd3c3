"""Graded entailment between two sentences, through CPM(FHilb)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catgut._arrays import Array, detach, require_psd, square, to_numpy
from catgut.diagram.copying import CopyingSource
from catgut.errors import CatgutError
from catgut.grammar.entries import WIRED_ROLES
from catgut.semantics.catalogue import SEMANTICS
from catgut.semantics.comparisons import compare
from catgut.semantics.compiled import Compiled
from catgut.semantics.compression import RuleChoice, RulesSource
from catgut.semantics.functions import Meaning
from catgut.semantics.measures import MeasureSource, find_measure
from catgut.semantics.sources import Meanings, prepare, spelling_in
from catgut.text.evaluation import single_value
from catgut.text.pairs import Chosen, Text, choose_readings, goal_note, notes_on, one_text
from catgut.text.readings import LexiconSource
from catgut.words.density import WordSpace
from catgut.words.vectors import VectorSource

_TOO_SMALL = 1e-280


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Entailment:
    """What `entails` gives: how far the premise's matrix lies below the conclusion's.

    Args:
        score: The value of the measure that was asked for.
        measure: Its name.
        k_E: The paper's measure from 0 to 1.
        k_BA: The paper's measure from -1 to 1.
        holds: Whether ``a ≤ b`` in the Löwner order.
        a: The premise's matrix, of shape (m, m).
        b: The conclusion's.
        premise: Which reading of the premise was used.
        conclusion: And of the conclusion.
        rule: The rules, in words.
        hyponyms: For each word from the space, the lemmas whose vectors made its matrix.
        notes: Warnings, such as that a word has only a placeholder meaning.

    Example:
        >>> found = entails("cats climb", "mammals move")
        >>> found.a.shape, found.rule, "lion" in found.hyponyms["cat"]
        ((50, 50), 'mult', True)
    """

    score: float
    measure: str
    k_E: float
    k_BA: float
    holds: bool
    a: np.ndarray
    b: np.ndarray
    premise: Chosen
    conclusion: Chosen
    rule: str
    hyponyms: Mapping[str, list[str]]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Entailment k_E={self.k_E:.3f} k_BA={self.k_BA:.3f} by {self.rule}>"


def entails(
    premise: Text | None = None,
    conclusion: Text | None = None,
    *,
    a: Text | None = None,
    b: Text | None = None,
    rule: RulesSource = "mult",
    measure: MeasureSource | None = None,
    vectors: WordSpace | VectorSource = None,
    arrays: Mapping[str, Meaning] | None = None,
    copy: CopyingSource = "cartesian",
    lexicon: LexiconSource = None,
    grammar: str | None = None,
    goal: str | None = None,
    readings: tuple[int, int] = (0, 0),
    budget: float | None = None,
) -> Entailment:
    """Compose the density matrices of each text's words, and compare the two results.

    Args:
        premise: A text, or a reading.
        conclusion: Another.
        a: Another name for ``premise``.
        b: Another name for ``conclusion``.
        rule: A rule, or a mapping from roles and words to rules.
        measure: What gives the ``score``: a measure's name, or a function of the two matrices. The
            default is ``k_BA``.
        vectors: A `WordSpace`, or what one takes as its vectors; the English pack by default.
        arrays: Meanings of your own for some words, or for all: matrices of shape (m, m), channels
            or functions, as for `evaluate`. The other words come from ``vectors``.
        copy: ``"cartesian"``, ``"frobenius"`` or a `Copying`.
        lexicon: A `Lexicon` or a file; English by default.
        grammar: ``"lcc"`` or ``"pregroup"``, as for `parse`.
        goal: The type to derive. By default both are sentences, or else noun phrases, or nouns.
        readings: The index of the reading to use, for each text.
        budget: The most bytes that a contraction may allocate.

    Example:
        >>> round(entails("cats climb", "mammals move").k_BA, 2)
        0.42
        >>> own = {"cats": np.diag([1, 0]), "mammals": np.eye(2), "fly": np.eye(2)}
        >>> own["no"] = lambda rho: np.eye(2) - rho
        >>> entails("no mammals fly", "no cats fly", arrays=own).holds
        True
    """
    texts = [one_text("premise", premise, "a", a), one_text("conclusion", conclusion, "b", b)]
    choice, scorer = RuleChoice(rule), find_measure("k_BA" if measure is None else measure)
    chosen = choose_readings(texts, lexicon, grammar, goal, readings)
    space = vectors if isinstance(vectors, WordSpace) else WordSpace(vectors)
    semantics = SEMANTICS["cpm"].with_options(choice, copy)
    runs = [Compiled(side.reading, semantics, budget=budget, check=False) for side in chosen]
    choice.require_words(entry for run in runs for entry in run.entries())

    own = Meanings([arrays])
    boxes = [node for run in runs for node in run.evaluator(own).boxes]
    given = {node.name for node in boxes if own.given(node) is not None}
    from_space = [n.entry for n in boxes if n.name not in given and n.entry.role not in WIRED_ROLES]
    prepare(space, from_space)
    first, second = _comparable(*(single_value(run, [arrays, space]) for run in runs))

    comparison = compare(first, second, check=False)
    names = [name for entry in from_space if (name := spelling_in(space, entry))]
    caveats = [note for used in choice.named.values() for note in used.caveats(space.name)]
    return Entailment(
        score=float(scorer(first, second, check=False)),
        measure=scorer.name,
        k_E=float(comparison.k_E()),
        k_BA=float(comparison.k_BA()),
        holds=bool(comparison.is_hyponym()),
        a=to_numpy(first),
        b=to_numpy(second),
        premise=chosen[0],
        conclusion=chosen[1],
        rule=str(choice),
        hyponyms={name: space.hyponyms(name) for name in names},
        notes=notes_on(chosen, space, given) + goal_note(chosen) + caveats,
    )


def _comparable(premise: Array, conclusion: Array) -> list[Array]:
    """The two values, once they are known to be psd matrices of one size that are not both zero."""
    if premise.ndim != 2 or conclusion.ndim != 2:
        raise CatgutError(
            "entailment compares matrices, so the goal must be one atomic type, such as s or np"
        )
    names = ["the premise's matrix", "the conclusion's matrix"]
    matrices = square([detach(premise), detach(conclusion)], names)
    for matrix, name in zip(matrices, names):
        require_psd(matrix, name)
    if max(float(abs(matrix).max()) for matrix in matrices) < _TOO_SMALL:
        raise CatgutError(
            "both sentences' matrices are zero, or too small for floating point, so they cannot be "
            "compared"
        )
    return matrices
