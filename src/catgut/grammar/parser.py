"""From text to its analyses, in either grammar."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from catgut._limits import WORK_PER_READING, Work, bounded_depth, check_sentence_length, check_text
from catgut.errors import CatgutError, ParseError, choose, excerpt
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.assignments import Arc, Chart
from catgut.grammar.formulas import Formula, is_anaphor, wire_features, without_anaphora
from catgut.grammar.lexicon import Lattice, Lexicon
from catgut.grammar.pregroup import Wires, parse_type, show, to_formula, to_wires
from catgut.grammar.prover import Prover
from catgut.grammar.reductions import reductions

GRAMMARS = ("lcc", "pregroup")


def analyses(
    text: str,
    lexicon: Lexicon,
    grammar: str | None = None,
    goal: str = "s",
    all_types: bool = False,
) -> Iterator[Analysis]:
    """Each reading once, lazily. Raises `ParseError`, with the cause, if there is none.

    Only the cheapest choices of entries that parse are read, unless ``all_types``. The grammar defaults to LCC,
    or to pregroups where the lexicon or the goal has pregroup types.
    """
    tokens = tokenize(text, lexicon)
    yield from lexicon._analyses(tokens, Reader(lexicon, grammar, goal, all_types))


def tokenize(text: str, lexicon: Lexicon) -> list[str]:
    tokens = lexicon._tokenize(check_text(text, "the sentence"))
    if not tokens:
        raise ParseError("the sentence is empty")
    return tokens


class Reader:
    """Reads one sentence at a time, as the user asked. It is the lexicon's `SentenceReader`."""

    def __init__(self, lexicon: Lexicon, grammar: str | None, goal: str, all_types: bool) -> None:
        self.lexicon, self.goal, self.all_types = lexicon, goal, all_types
        self.grammar = Search(lexicon, grammar, goal).grammar

    def lattice(self, tokens: Sequence[str]) -> Lattice:
        check_sentence_length(tokens)
        return self.lexicon._lattice(tokens)

    def read(
        self,
        tokens: Sequence[str],
        lattice: Lattice,
        *,
        goal: str | None = None,
        admits: Callable[[Analysis], bool] | None = None,
    ) -> Iterator[Analysis]:
        search = Search(self.lexicon, self.grammar, goal or self.goal, admits)
        best = math.inf
        with bounded_depth("the sentence"):
            for cost, arcs in search.assignments(lattice):
                if cost > best + 1e-6 and not self.all_types:
                    break
                for analysis in search.read(
                    [Token(" ".join(tokens[i:j]), entry) for i, j, entry in arcs]
                ):
                    best = min(best, cost)
                    yield analysis
            if best == math.inf:
                raise ParseError(
                    f"no reading of {excerpt(' '.join(tokens), 120)}: {search.explain(lattice)}"
                )


class Search:
    """The state of the search for one sentence's readings."""

    def __init__(
        self,
        lexicon: Lexicon,
        grammar: str | None,
        goal: str,
        admits: Callable[[Analysis], bool] | None = None,
    ) -> None:
        self.admits = admits
        self.lexicon, self.work = lexicon, Work("the search for readings")
        self.goal: Any = parse_type(goal)
        needs_pregroups = lexicon._is_pregroup or isinstance(self.goal, tuple)
        self.grammar = choose("grammar", grammar or GRAMMARS[needs_pregroups], GRAMMARS)
        if self.grammar == "lcc" and needs_pregroups:
            raise CatgutError(
                "LCC needs types with slashes, and these are pregroup types: use the pregroup grammar"
            )
        self.wires: Wires = (
            self.goal if isinstance(self.goal, tuple) else to_wires(without_anaphora(self.goal))
        )
        self.refined: Any = self.goal
        self.features: Sequence[int] = [-1] * len(self.wires)  # Of the goal's adjoint.
        self.prover = Prover(self.work)
        self.seen: set[str] = set()
        self.causes: dict[int, str] = {}  # Why assignments failed, by how far they came.

    def assignments(self, lattice: Lattice) -> Iterable[tuple[float, list[Arc]]]:
        if formula := to_formula(self.goal) if isinstance(self.goal, tuple) else self.goal:
            self.refined = self.lexicon._refine(formula, lattice)
            self.features = wire_features(self.refined)[::-1]
        if all(len(arcs) == 1 and arcs[0][0] == start + 1 for start, arcs in enumerate(lattice)):
            return [(0.0, [(start, *arcs[0]) for start, arcs in enumerate(lattice)])]
        ceiling = self.lexicon._ceiling(lattice)
        choices = Chart(lattice, self.wires, self.work, self.features).assignments()
        return itertools.takewhile(lambda choice: choice[0] <= ceiling, choices)

    def read(self, tokens: Sequence[Token]) -> Iterator[Analysis]:
        """The new readings under one choice of entries."""
        self.work.spend(10 * len(tokens))
        for analysis in (
            self._prove(tuple(tokens)) if self.grammar == "lcc" else self._reduce(tokens)
        ):
            if not self.lexicon._admits(analysis) or (self.admits and not self.admits(analysis)):
                self.causes.setdefault(
                    3, "wherever its types fit, its words do not agree or an anaphor fits nothing"
                )
                self.work.spend(10 * len(tokens))
            elif (key := self._key(analysis)) not in self.seen:
                self.seen.add(key)
                self.work.spend(-WORK_PER_READING)
                yield analysis

    def _key(self, analysis: Analysis) -> str:
        if analysis.cups is not None:
            return repr(
                ([(entry.word, entry.wires) for _, entry in analysis.tokens], analysis.cups)
            )
        self.work.spend(analysis.term.size)
        return str(analysis.term)

    def _reduce(self, tokens: Sequence[Token]) -> Iterator[Analysis]:
        unbound = tuple(Token(text, entry.unbound) for text, entry in tokens)
        goal = self.goal if isinstance(self.goal, tuple) else without_anaphora(self.goal)
        wires = tuple(wire for _, entry in unbound for wire in entry.wires)
        narrowed = zip(self.lexicon._narrow([entry for _, entry in tokens]), tokens)
        rows = [
            wire_features(f) if e.refined and not isinstance(e.type, tuple) else e.features
            for f, (_, e) in narrowed
        ]
        features = [*(bits for row in rows for bits in row), *self.features]
        for cups in reductions(wires, self.wires, features):
            yield Analysis.from_cups(unbound, goal, cups)

    def _prove(self, tokens: tuple[Token, ...]) -> Iterator[Analysis]:
        formulas = self.lexicon._narrow([entry for _, entry in tokens])
        erased = [without_anaphora(formula) for formula in formulas]
        if not self.prover.proves(erased, without_anaphora(self.refined)):
            return
        if (position := self._stranded(formulas, erased)) is not None:
            word, entry = tokens[position]
            kind = "pronoun" if entry.is_pronoun else "anaphor"
            wanted = formulas[position].argument
            self.causes.setdefault(
                2, f"the {kind} {excerpt(word)} has no antecedent (an earlier {wanted})"
            )
            return
        if erased != formulas:
            self.causes.setdefault(1, "its anaphors cannot all have an antecedent at once")
        identities = [entry.is_identity for _, entry in tokens]
        for derivation in self.prover.derivations(formulas, self.refined, identities):
            yield Analysis(tokens, self.goal, derivation)

    def _stranded(self, formulas: list[Any], erased: list[Formula]) -> int | None:
        """An anaphor that has no antecedent even when all the others are excused theirs."""
        inner = [
            part for f in formulas for part in ((f.argument, f.result) if is_anaphor(f) else (f,))
        ]
        if any(without_anaphora(formula) != formula for formula in (*inner, self.goal)):
            return None  # An anaphor may then be an argument, and need no antecedent.
        for position, formula in enumerate(formulas):
            if is_anaphor(formula) and formulas.index(formula) == position:
                alone = [*erased[:position], formula, *erased[position + 1 :]]
                if not self.prover.proves(alone, self.refined):
                    return position
        return None

    def explain(self, lattice: Lattice) -> str:
        if self.causes:
            return self.causes[max(self.causes)]
        chart = Chart(lattice, self.wires, Work("the search for readings"), self.features)
        cheapest = next(chart.assignments(), None)
        if cheapest and cheapest[0] > self.lexicon._ceiling(lattice):
            return "its types reduce only if too many words take rare ones"
        if chart.residue() == self.wires and not cheapest:
            return "the forms of its words do not fit together"
        if self.grammar == "lcc" and cheapest:
            return "its types reduce as a pregroup's, but have no proof in LCC"
        return f"its types reduce as far as {show(chart.residue())}, not to {show(self.wires)}"
