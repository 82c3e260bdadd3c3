"""Which phrase of an earlier clause each remnant replaces: the one that is most like it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut.english.ellipsis.likeness import describe, likeness, modifier_kind
from catgut.english.ellipsis.markers import Marker, marker_of
from catgut.english.ellipsis.meanings import (
    VP_MODIFIER,
)
from catgut.english.ellipsis.word_classes import SUBJECT_PRONOUNS
from catgut.english.features import Feature
from catgut.english.mentions import Relation, relation_of
from catgut.english.syntax import NP, VP, N, S, Syntax
from catgut.grammar.derivations import Application, Lexical, Phrase


class Match(NamedTuple):
    """A correlate for each remnant. An adjunct may have none, and is then simply added."""

    score: float
    correlates: tuple[Phrase | None, ...]


def noun_correlates(syntax: Syntax, phrase: Phrase) -> list[Phrase]:
    """The noun phrases of a clause or a predicate that are inside no other noun phrase."""
    found: list[Phrase] = []
    for node in syntax.descendants(phrase):
        is_inner = found and syntax.contains(found[-1], node)
        if node.formula == NP and not is_inner and Feature.EXPLETIVE not in syntax.tags(node):
            found.append(node)
    return found


class Clause(NamedTuple):
    """A statement, a question or a command. A command has no subject, and is its own predicate."""

    node: Application
    subject: Phrase | None
    predicate: Phrase


def clauses_of(syntax: Syntax, within: Phrase) -> list[Clause]:
    """The clauses that have a verb of their own, nearest and largest first."""
    found = []
    for node in syntax.descendants(within):
        if not isinstance(node, Application) or node.formula != S or marker_of(syntax.entry(node)):
            continue
        arguments = syntax.arguments(node)
        if node.function.formula == VP:
            found.append(Clause(node, subject=node.argument, predicate=node.function))
        elif (
            syntax.role(node) == "transparent"
            and len(arguments) == 2
            and arguments[0].formula == NP
        ):
            found.append(Clause(node, subject=arguments[0], predicate=arguments[1]))
        elif syntax.role(node) == "verb" and node.slash == "/":
            found.append(Clause(node, subject=None, predicate=node))
    return sorted(found, key=lambda one: (-syntax.stop[one.node], syntax.start[one.node]))


class Correlation:
    """The remnants of one marker, beside one earlier clause.

    Args:
        sentence: The marker's sentence.
        site: The marker's node.
        marker: What it is.
        remnants: The phrases that it takes, from left to right.
        syntax: The earlier clause's sentence.
        clause: That clause.

    Attributes:
        matches: The ways to give each remnant a correlate in the clause, the best first.
    """

    def __init__(
        self,
        sentence: Syntax,
        site: Lexical,
        marker: Marker,
        remnants: Sequence[Phrase],
        syntax: Syntax,
        clause: Clause,
    ) -> None:
        self.sentence, self.site, self.marker, self.remnants = sentence, site, marker, remnants
        self.syntax = syntax
        self.clause, self.subject, self.predicate = clause
        self.top: Phrase = self.clause
        """The clause with any modifier in front of it that a remnant answers."""
        taker = syntax.taker(self.clause)
        if taker and any(remnant.formula == taker.function.formula for remnant in remnants):
            self.top = taker
        self.matches = sorted(self._matches(), key=lambda match: -match.score)

    def _matches(self) -> Iterator[Match]:
        """Correlates come in the order of their remnants. Of equal ones, the later comes first."""
        options = [list(self._options(remnant))[::-1] for remnant in self.remnants]
        for choice in itertools.product(*options):
            correlates = tuple(node for _, node in choice)
            nodes = [node for node in correlates if node is not None]
            if all(map(self._precedes_or_ends_in, nodes, nodes[1:])):
                yield Match(sum(score for score, _ in choice), correlates)

    def precedes(self, first: Phrase, second: Phrase) -> bool:
        """Whether one phrase of the earlier clause ends before another starts."""
        return self.syntax.stop[first] <= self.syntax.start[second]

    def _precedes_or_ends_in(self, first: Phrase, second: Phrase) -> bool:
        """A correlate may have been parsed as part of the one before it: "a book *to Tom*"."""
        is_tail = first.formula == NP and self.syntax.role(second) == "preposition"
        is_tail &= self.syntax.stop[first] == self.syntax.stop[second]
        return self.precedes(first, second) or (is_tail and self.syntax.contains(first, second))

    def _options(self, remnant: Phrase) -> Iterator[tuple[float, Phrase | None]]:
        """Each phrase that a remnant can replace, with how well it does."""
        syntax = self.syntax
        if remnant.formula == NP:
            noun = describe(self.sentence, remnant)
            for node in noun_correlates(syntax, self.clause):
                taker = syntax.parent[node]
                is_subject = relation_of(syntax, node) is Relation.SUBJECT
                if not is_subject and self.sentence.word(remnant) in SUBJECT_PRONOUNS:
                    continue
                score = likeness(noun, describe(syntax, node))
                is_first_of_several = remnant is self.remnants[0] and len(self.remnants) > 1
                if syntax.role(taker) == "preposition" and not is_subject:
                    score -= 1.25 if is_first_of_several else 0.25
                elif node is self.subject and is_first_of_several and self.is_set_off():
                    score += 0.25
                yield score, node
        elif remnant.formula == VP:
            for node in syntax.descendants(self.predicate):
                if node.formula == VP and syntax.taker(node):
                    yield from self._predicate_option(remnant, node)
        else:
            is_adjunct = self.sentence.role(remnant) == "preposition" or (
                modifier_kind(self.sentence, remnant) != self.sentence.word(remnant)
            )
            if is_adjunct and remnant.formula == VP_MODIFIER and self.predicate.formula == VP:
                yield 0.0, None
            yield from self._adjunct_options(remnant)

    def is_set_off(self) -> bool:
        """Whether a comma stands before the marker, as it tends to where the subject changes."""
        before = self.sentence.analysis.tokens[self.site.position - 1].text
        return before.endswith(",") or not self.marker.phrase.isalpha()

    def _predicate_option(self, remnant: Phrase, node: Phrase) -> Iterator[tuple[float, Phrase]]:
        own, other = self.sentence.layers(remnant)[-1], self.syntax.layers(node)[-1]
        if self.sentence.role(own) == self.syntax.role(other):
            is_same = self.sentence.word(own) == self.syntax.word(other)
            if is_same or "to" not in (self.sentence.word(own), self.syntax.word(other)):
                pairs = zip(self.sentence.words(own), self.syntax.words(other))
                shared = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
                yield 2.0 + 0.75 * shared + (0.25 if self._objects_alike(own, other) else 0.0), node

    def _adjunct_options(self, remnant: Phrase) -> Iterator[tuple[float, Phrase]]:
        syntax, kind = self.syntax, modifier_kind(self.sentence, remnant)
        for node in syntax.descendants(self.top):
            if not isinstance(node, Application) or node.formula != node.argument.formula:
                continue
            modifier = node.function
            is_same = syntax.word(modifier) == self.sentence.word(remnant)
            is_on_noun = node.formula in (N, NP) and syntax.role(node) == "preposition"
            is_movable = remnant.formula == VP_MODIFIER and self.predicate.formula == VP
            is_adjunct = is_on_noun or syntax.is_modified(node)
            is_fit = modifier.formula == remnant.formula or (is_movable and is_adjunct)
            if not is_fit or syntax.role(node) == "coordinator":
                continue
            score = 2.0 if modifier_kind(syntax, modifier) == kind else 1.0 if is_same else 0.0
            if score and not (is_on_noun and kind != "when" and not is_same):
                score += 0.75 if is_same else 0.0
                score += 0.25 if self._objects_alike(remnant, modifier) else 0.0
                yield score - (0.75 if is_on_noun else 0.0), modifier

    def _objects_alike(self, remnant: Phrase, correlate: Phrase) -> bool:
        own = noun_correlates(self.sentence, remnant)[:1]
        other = noun_correlates(self.syntax, correlate)[:1]
        return any(
            likeness(describe(self.sentence, one), describe(self.syntax, two)) > 2
            for one, two in zip(own, other)
        )
