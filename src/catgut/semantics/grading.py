"""The recommended graded score: the Löwner order, taken word by word through the diagram.

Rules keep the order, and negation reverses it. So a premise lies below a conclusion if each word of
the conclusion is above some word of the premise, and each negation of the conclusion holds
something smaller than a negation of the premise does. The score asks how nearly that is so of the
words' matrices. Whole sentences' matrices would not do: Mult shrinks with each word, so a long
premise lies below anything.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from catgut._limits import bounded_depth
from catgut._pieces import pieces
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import Tangle
from catgut.grammar.entries import WIRED_ROLES, Entry, Tag
from catgut.grammar.formulas import Atom, spine
from catgut.grammar.terms import Const, Term
from catgut.semantics.comparisons import compare
from catgut.semantics.connectives import Connective, negation_in
from catgut.semantics.scopes import scoped_term

# Costs, where a word that nothing in the premise resembles costs 1.
_PREPOSITION = 0.5
_LONE_NEGATION = 3.0
_SWAPPED_ROLES = 3.0

_LENGTH_POWER = 0.75
"""The cost is divided by this power of the conclusion's length."""
_STEEPNESS = 2.0
"""It puts an unrelated conclusion near 0.1, and changes no ranking."""

WordMatrix = Callable[[Entry], np.ndarray | None]
"""Gives a word's matrix, or None if its meaning is no matrix."""


@dataclass(eq=False)
class Region:
    """What lies within one negation, or within none: words that meet, and further negations."""

    words: list[Entry] = field(default_factory=list)
    negations: list[Region] = field(default_factory=list)

    def all_words(self) -> Iterator[Entry]:
        """Its words at any depth."""
        yield from self.words
        for inner in self.negations:
            yield from inner.all_words()

    @property
    def cases(self) -> list[Region]:
        """If it holds nothing but negations, then its own negation is the "or" of these."""
        return [] if self.words else self.negations


@dataclass(frozen=True)
class Skeleton:
    """A sentence's regions, and the lemmas within its subjects and within its objects."""

    whole: Region = field(default_factory=Region)
    subjects: set[str] = field(default_factory=set)
    objects: set[str] = field(default_factory=set)

    @property
    def words(self) -> list[Entry]:
        """Each use of a content word."""
        return list(self.whole.all_words())


def skeleton(analysis: Analysis) -> Skeleton:
    """What the score needs of a reading's diagram, once its copies have been made."""
    found = Skeleton()
    if isinstance(analysis.derivation, Tangle):
        found.whole.words += [entry for _, entry in analysis.tokens if _is_content(entry)]
        return found
    by_role = {"subject": found.subjects, "object": found.objects}
    whole = scoped_term(analysis, keeps_pronouns=True)
    waiting: list[tuple[Term, Region, set[str]]] = [(whole, found.whole, set())]
    while waiting:
        term, region, lemmas = waiting.pop()
        head, arguments = term.unapply()
        if (negated := _negated_in(term)) is not None:
            if (twice := _negated_in(negated)) is not None:
                waiting.append((twice, region, lemmas))
            else:
                region.negations.append(Region())
                waiting.append((negated, region.negations[-1], lemmas))
            continue
        roles = _roles(head.entry) if isinstance(head, Const) else {}
        if isinstance(head, Const) and _is_content(head.entry):
            region.words.append(head.entry)
            lemmas.add(head.entry.lemma)
        waiting += [(part, region, lemmas) for part in head.parts]
        for place, argument in enumerate(arguments):
            waiting.append((argument, region, by_role.get(roles.get(place, ""), lemmas)))
    return found


def _negated_in(term: Term) -> Term | None:
    return term.parts[1] if negation_in(term) else None


def _is_content(entry: Entry) -> bool:
    """The "there" of "there is" says nothing, and nor does the noun of "something"."""
    is_anything = entry.lemma == "thing" and Tag.PLACEHOLDER in entry.tags
    return entry.role not in WIRED_ROLES and "expletive" not in entry.tags and not is_anything


def _roles(entry: Entry) -> dict[int, str]:
    """Which of a word's arguments are subjects and objects."""
    if isinstance(entry, Connective):
        return {0: entry.operand}
    steps, result = spine(entry.formula or Atom(""))
    if result != Atom("s"):
        return {}
    return {
        place: "object" if step.slash == "/" else "subject"
        for place, step in enumerate(steps)
        if isinstance(step.argument, Atom)
        and step.argument != result
        and (step.slash != "/" or entry.role == "verb")
    }


def graded_score(premise: Skeleton, conclusion: Skeleton, matrix_of: WordMatrix) -> float:
    """From 0 to 1, and 1 where the conclusion only repeats or drops words in upward places."""
    with bounded_depth("the reading"):
        cost = _Costs(matrix_of).of_region(premise.whole, conclusion.whole)
    became_object = (premise.subjects - conclusion.subjects) & conclusion.objects - premise.objects
    became_subject = (premise.objects - conclusion.objects) & conclusion.subjects - premise.subjects
    if became_object and became_subject:
        cost += _SWAPPED_ROLES
    return math.exp(-_STEEPNESS * cost / max(len(conclusion.words), 1) ** _LENGTH_POWER)


def graded_likeness(first: Skeleton, second: Skeleton, matrix_of: WordMatrix) -> float:
    """The score in both directions, with no regard to negation: what contradicts is related."""
    one, other = Region(first.words), Region(second.words)
    costs = _Costs(matrix_of)
    cost = costs.of_region(one, other) + costs.of_region(other, one)
    return math.exp(-_STEEPNESS * cost / max(len(one.words) + len(other.words), 1))


class _Costs:
    """How far one thing is from lying below another."""

    def __init__(self, matrix_of: WordMatrix) -> None:
        self.matrix_of = functools.cache(matrix_of)
        self.inclusions: dict[tuple[Entry, Entry], float] = {}

    def of_region(self, lower: Region, upper: Region, may_split: bool = True) -> float:
        cost = sum(self.of_word(lower.words, word) for word in upper.words)
        cost += sum(self.of_negation(lower, negated) for negated in upper.negations)
        for either in lower.negations if may_split else ():
            if cost and either.cases:  # What follows from each case follows from their "or".
                others = [negated for negated in lower.negations if negated is not either]
                cases = [
                    Region(lower.words + case.words, others + case.negations)
                    for case in either.cases
                ]
                cost = min(cost, max(self.of_region(case, upper, False) for case in cases))
        return cost

    def of_negation(self, lower: Region, negated: Region) -> float:
        all_lower = list(lower.all_words())
        unsupported = sum(self.of_word(all_lower, word) for word in negated.all_words())
        return min(
            _LONE_NEGATION + unsupported,
            *(self.of_region(negated, other) for other in lower.negations),
            *(self.of_region(lower, case, False) for case in negated.cases),
            math.inf,
        )

    def of_word(self, lower: Sequence[Entry], word: Entry) -> float:
        if any(self.is_same(one, word) for one in lower):
            return 0.0
        self.compare([one for one in set(lower) if (one, word) not in self.inclusions], word)
        best = max((self.inclusions[one, word] for one in lower), default=0.0)
        return (1 - best) * (_PREPOSITION if word.role == "preposition" else 1)

    def is_same(self, first: Entry, second: Entry) -> bool:
        """A user may give two spellings of one lemma matrices of their own."""
        if first.lemma.casefold() != second.lemma.casefold():
            return False
        if first.word == second.word or first.role != second.role:
            return True
        matrices = self.matrix_of(first), self.matrix_of(second)
        return np.array_equal(*matrices)  # type: ignore[arg-type]

    def compare(self, lower: Sequence[Entry], word: Entry) -> None:
        """``k_E`` says how far a word is inside another, and ``k_corr`` that this is no chance."""
        self.inclusions |= {(one, word): 0.0 for one in lower}
        upper = self.matrix_of(word)
        if upper is None:
            return
        known = [
            (one, matrix)
            for one in lower
            if (matrix := self.matrix_of(one)) is not None
            and matrix.shape == upper.shape
            and matrix.any()
        ]
        for piece in pieces(len(known), upper.nbytes):
            comparison = compare(
                np.stack([matrix for _, matrix in known[piece]]), upper, check=False
            )
            inclusions = (comparison.k_E() + np.clip(2 * comparison.k_corr(), 0, 1)) / 2
            for (one, _), inclusion in zip(known[piece], inclusions.tolist()):
                self.inclusions[one, word] = inclusion
