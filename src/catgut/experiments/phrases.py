"""The matrices of many phrases of one shape, from the engine that evaluates any sentence.

Each shape is parsed once, as a sentence whose words are named after their roles. That reading is
compiled with the rule, and called on batches of the real words' matrices.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from catgut._arrays import require_psd
from catgut._pieces import pieces
from catgut.compr import baselines
from catgut.compr.base import FunctionRule, Mixture, Rule
from catgut.compr.structural import StructuralRule
from catgut.experiments.entailment_sets import SHAPES
from catgut.experiments.phrase_models import PhraseRule, by_role, users_functions
from catgut.grammar.lexicon import Lexicon
from catgut.semantics.compiled import compile
from catgut.text.readings import Reading, parse

# The verb's type and the phrase's, in each shape. "chase mice" is a verb phrase and no sentence.
_TYPES = {"SV": (r"np\s", "s"), "VO": ("vp/np", "vp"), "SVO": (r"(np\s)/np", "s")}


@functools.cache
def reading_of(shape: str) -> Reading:
    """The one reading of the phrases of a shape: SV, VO or SVO.

    >>> reading_of("SVO").text
    'subject verb object'
    """
    verb_type, goal = _TYPES[shape]
    lexicon = Lexicon.parse(f"subject, object : np \n verb : {verb_type} {{verb}}")
    (reading,) = parse(" ".join(SHAPES[shape]), lexicon=lexicon, goal=goal)
    return reading


class WordStack:
    """Words' matrices, of shape (words, m, m), which Fuzz and Phaser factorise at most once."""

    def __init__(self, matrices: np.ndarray) -> None:
        self.matrices = matrices

    def factorise(self, batch: np.ndarray) -> baselines.Eigensystem:
        """The eigensystem of a batch of words, or of phrases. Equal matrices share the work."""
        places = self._find(batch)
        if places is not None:
            return self._eigensystem[places]
        # Equal phrases stand side by side, because `phrase_matrices` is given them in order.
        is_new = np.append(True, (batch[1:] != batch[:-1]).any(axis=(1, 2)))
        return baselines.Eigensystem(batch[is_new], "a phrase's matrix")[is_new.cumsum() - 1]

    def _find(self, batch: np.ndarray) -> np.ndarray | None:
        """Where each matrix of the batch is in the stack, if they all are."""
        guesses = [self._places.get(matrix.diagonal().tobytes(), 0) for matrix in batch]
        places = np.array(guesses)
        return places if np.array_equal(self.matrices[places], batch) else None

    @functools.cached_property
    def _places(self) -> dict[bytes, int]:
        return {matrix.diagonal().tobytes(): place for place, matrix in enumerate(self.matrices)}

    @functools.cached_property
    def _eigensystem(self) -> baselines.Eigensystem:
        return baselines.Eigensystem(self.matrices, "a word's matrix")


def phrase_matrices(
    shape: str, rule: PhraseRule, words: WordStack, phrases: np.ndarray
) -> Iterator[np.ndarray]:
    """Compose phrases, a few at a time so that they stay in the processor's cache.

    Args:
        shape: SV, VO or SVO.
        rule: What composes them.
        words: The matrices of their words.
        phrases: An array [phrase, role] of places in ``words``.

    Yields:
        Stacks of the phrases' matrices, in order.
    """
    evaluate = _compiled(shape, rule, words)
    unchecked = " or ".join(function.name for function in users_functions(rule))
    for piece in pieces(len(phrases), words.matrices[0].nbytes):
        columns = zip(SHAPES[shape], phrases[piece].T)
        # What has overflowed is refused when it is compared.
        with np.errstate(over="ignore", invalid="ignore"):
            matrices = evaluate({role: words.matrices[places] for role, places in columns})
        if unchecked:
            require_psd(matrices, f"the result of {unchecked}")
        yield matrices


_Evaluator = Callable[[Mapping[str, np.ndarray]], np.ndarray]
_Terms = tuple[tuple[float, Rule], ...]


def _compiled(shape: str, rule: PhraseRule, words: WordStack) -> _Evaluator:
    sums = {role: _terms(own) for role, own in by_role(rule).items()}
    if all(isinstance(term, StructuralRule) for terms in sums.values() for _, term in terms):
        return _compiled_structural(shape, tuple(sums.items()))
    sharing = {role: _sharing(own, words) for role, own in by_role(rule).items()}
    return compile(reading_of(shape), semantics="cpm", rule=sharing, check=False)


@functools.lru_cache(maxsize=1024)
def _compiled_structural(shape: str, sums: tuple[tuple[str, _Terms], ...]) -> _Evaluator:
    """Sums of structural rules never change, so their plans serve every round of a search."""
    rules = {
        role: terms[0][1] if len(terms) == 1 and terms[0][0] == 1 else Mixture(terms)
        for role, terms in sums
    }
    return compile(reading_of(shape), semantics="cpm", rule=rules, check=False)


def _terms(rule: Rule) -> _Terms:
    return tuple(rule.terms) if isinstance(rule, Mixture) else ((1.0, rule),)


def _sharing(rule: Rule, words: WordStack) -> Rule:
    """The same rule. A variant of Fuzz or Phaser is made to share the words' factorisations."""
    if not isinstance(rule, FunctionRule):
        return rule
    variants: dict[object, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
        baselines.fuzz: lambda n, v: baselines.fuzz(n, words.factorise(v)),
        baselines.fuzz_switched: lambda n, v: baselines.fuzz(v, words.factorise(n)),
        baselines.phaser: lambda n, v: baselines.phaser(n, words.factorise(v)),
        baselines.phaser_switched: lambda n, v: baselines.phaser(v, words.factorise(n)),
    }
    for plain, shared in variants.items():
        if rule.function is plain:
            return FunctionRule(shared, 2, rule.name, batched=True)
    return rule
