"""A clause of which only a phrase or a few are left: stripping and gapping.

Each remnant replaces the phrase of an earlier clause that is most like it, and the rest of that
clause is copied. "Ann gave Tom a book and Sue a pen" keeps its subject, as Sue answers to Tom.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from catgut.english.ellipsis.likeness import Noun, describe, likeness, modifier_kind
from catgut.english.ellipsis.markers import Kind, Marker, marker_of
from catgut.english.ellipsis.meanings import (
    VP_MODIFIER,
    Rebuilding,
    Resolution,
    connective,
    constant,
)
from catgut.english.names import GIVEN_NAMES
from catgut.english.syntax import NP, VP, N, S, Syntax
from catgut.grammar.derivations import Application, Lexical, Phrase
from catgut.grammar.links import Part
from catgut.grammar.terms import Apply, Term, fresh_variable

CLOSE = 0.5
"""Correlates that score within this of the best give readings too."""

_SUBJECT_FORMS = ("i", "he", "she", "we", "they")
_UNCOUNTED = ("food", "substance", "feeling", "cognition", "communication", "act", "plant")


class _Match(NamedTuple):
    """A correlate for each remnant. An adjunct may have none, and is then simply added."""

    score: float
    correlates: tuple[Phrase | None, ...]


def resolve_remnants(
    sentence: Syntax, site: Lexical, marker: Marker, earlier: Sequence[Syntax], all_types: bool
) -> Iterator[Resolution]:
    """The readings of a stripped or gapped clause, best first.

    Args:
        sentence: The sentence that has it.
        site: The node of its marker: "too" or "not", or the "and" before a gap.
        marker: What that is.
        earlier: The earlier sentences that it may copy from, in their order.
        all_types: Whether to go on to correlates that are less alike.
    """
    arguments = sentence.arguments(sentence.whole(site))
    if marker.kind is Kind.GAPPING:
        *remnants, left = arguments
        clauses = [(sentence, clause) for clause in _clauses(sentence, left)]
    else:
        remnants = arguments
        clauses = [
            (syntax, clause)
            for syntax in (sentence, *reversed(earlier))
            for clause in _clauses(syntax, syntax.tree)
            if syntax is not sentence or syntax.stop[clause] <= site.position
        ]
    # The nearest clause that answers the remnants well, or else the nearest that answers at all.
    readings = [_Fragment(sentence, site, marker, remnants, *clause) for clause in clauses[:6]]
    answered = [reading for reading in readings if reading.matches]
    good = [reading for reading in answered if reading.matches[0].score >= len(remnants)]
    for reading in (good or answered)[:1]:
        for match in reading.matches:
            if all_types or match.score >= reading.matches[0].score - CLOSE:
                yield from reading.resolutions(match)


def noun_correlates(syntax: Syntax, phrase: Phrase) -> list[Phrase]:
    """The noun phrases of a clause or a predicate that are inside no other noun phrase."""
    found: list[Phrase] = []
    for node in syntax.descendants(phrase):
        is_inner = found and syntax.contains(found[-1], node)
        if node.formula == NP and not is_inner and "expletive" not in syntax.tags(node):
            found.append(node)
    return found


def _clauses(syntax: Syntax, within: Phrase) -> list[Application]:
    """The clauses that have a subject and a verb of their own, nearest and largest first."""
    found = [
        node
        for node in syntax.descendants(within)
        if isinstance(node, Application)
        and node.function.formula == VP
        and not marker_of(syntax.entry(node.function))
    ]
    return sorted(found, key=lambda node: (-syntax.stop[node], syntax.start[node]))


class _Fragment:
    """The remnants of one marker, beside one earlier clause."""

    def __init__(
        self,
        sentence: Syntax,
        site: Lexical,
        marker: Marker,
        remnants: Sequence[Phrase],
        syntax: Syntax,
        clause: Application,
    ) -> None:
        self.sentence, self.site, self.marker, self.remnants = sentence, site, marker, remnants
        self.syntax, self.clause = syntax, clause
        self.top: Phrase = clause
        """The clause with any modifier in front of it that a remnant answers."""
        taker = syntax.taker(clause)
        if taker and any(remnant.formula == taker.function.formula for remnant in remnants):
            self.top = taker
        self.matches = sorted(self._matches(), key=lambda match: -match.score)

    def _matches(self) -> Iterator[_Match]:
        """Correlates come in the order of their remnants. Of equal ones, the later comes first."""
        options = [list(self._options(remnant))[::-1] for remnant in self.remnants]
        for choice in itertools.product(*options):
            correlates = tuple(node for _, node in choice)
            nodes = [node for node in correlates if node is not None]
            if all(map(self._precedes, nodes, nodes[1:])):
                yield _Match(sum(score for score, _ in choice), correlates)

    def _precedes(self, first: Phrase, second: Phrase) -> bool:
        return self.syntax.stop[first] <= self.syntax.start[second]

    def _options(self, remnant: Phrase) -> Iterator[tuple[float, Phrase | None]]:
        """Each phrase that a remnant can replace, with how well it does."""
        syntax = self.syntax
        if remnant.formula == NP:
            noun = describe(self.sentence, remnant)
            for node in noun_correlates(syntax, self.clause):
                taker = syntax.parent[node]
                if taker.formula != S and self.sentence.word(remnant) in _SUBJECT_FORMS:
                    continue
                score = likeness(noun, describe(syntax, node))
                is_first_of_several = remnant is self.remnants[0] and len(self.remnants) > 1
                if syntax.role(taker) == "preposition":
                    score -= 1.25 if is_first_of_several else 0.25
                elif node is self.clause.argument and is_first_of_several and self._is_set_off():
                    score += 0.25
                yield score, node
        elif remnant.formula == VP:
            for node in syntax.descendants(self.clause.function):
                if node.formula == VP and syntax.taker(node):
                    yield from self._predicate_option(remnant, node)
        else:
            if remnant.formula == VP_MODIFIER:
                yield 0.0, None
            yield from self._adjunct_options(remnant)

    def _is_set_off(self) -> bool:
        """Whether a comma stands before the marker, as it tends to where the subject changes."""
        before = self.sentence.analysis.tokens[self.site.position - 1].text
        return before.endswith(",")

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
            is_fit = modifier.formula == remnant.formula or (
                remnant.formula == VP_MODIFIER and (is_on_noun or syntax.is_modified(node))
            )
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

    def resolutions(self, match: _Match) -> Iterator[Resolution]:
        """The reading with these correlates, if its copies are in reach."""
        rebuilding = Rebuilding(self.syntax)
        parameters = [fresh_variable() for _ in self.remnants]
        added: list[Term] = []
        different = {}
        for remnant, correlate, variable in zip(self.remnants, match.correlates, parameters):
            if correlate is not None and correlate.formula == remnant.formula:
                rebuilding.replaced[correlate] = variable
                different[remnant] = Part(correlate)
            else:
                added.append(variable)
                rebuilding.dropped.update([correlate] if correlate else [])
        self._wrap_predicate(rebuilding, added)
        body = rebuilding.term(self.top)
        if self.marker.kind is Kind.GAPPING:
            word = "and" if self.marker.phrase == "," else self.marker.phrase
            body = Apply(connective(word), body)
        if resolution := rebuilding.resolve(self.sentence, self.site, parameters, body):
            yield replace(resolution, is_convincing=self._is_convincing(match), different=different)

    def _wrap_predicate(self, rebuilding: Rebuilding, added: Sequence[Term]) -> None:
        """Put the added adjuncts and any "not" on the verb phrase, under its first auxiliary."""
        syntax, predicate = self.syntax, self.clause.function
        has_auxiliary = "auxiliary" in syntax.tags(predicate) and not syntax.is_modified(predicate)
        if has_auxiliary and isinstance(predicate, Application):
            predicate = predicate.argument
        layers = syntax.layers(predicate)
        is_denied = any(
            syntax.word(one) == "not" or "negative" in syntax.tags(one) for one in layers
        )
        denies = self.marker.is_negative and not is_denied
        support = None if has_auxiliary else _support(syntax, layers[-1])

        def wrap(term: Term) -> Term:
            for adjunct in added:
                term = Apply(adjunct, term)
            if denies:
                term = Apply(constant("not"), term)
            return Apply(constant(support), term) if denies and support else term

        if added or denies:
            rebuilding.wrapped[predicate] = wrap

    def _is_convincing(self, match: _Match) -> bool:
        """Whether the remnants are more like their correlates than part of a coordination."""
        first, correlate = self.remnants[0], match.correlates[0]
        if self.marker.is_negative or first.formula != NP or correlate is None:
            return self.marker.kind is Kind.STRIPPING or None not in match.correlates
        noun = describe(self.sentence, first)
        alike = likeness(noun, describe(self.syntax, correlate))
        # Without ellipsis, the first remnant would be coordinated with a last noun phrase.
        rivals = [
            node
            for node in self.syntax.descendants(self.clause.function)
            if node.formula == NP and self.syntax.stop[node] == self.syntax.stop[self.clause]
        ]
        rival = max((likeness(noun, describe(self.syntax, one)) for one in rivals), default=-2.0)
        if self.marker.kind is Kind.STRIPPING:
            return alike > rival or self.sentence.analysis.text.count(" , ") > 0
        second, answer = self.remnants[1], match.correlates[1]
        if alike < 0 or answer is None:
            return False
        if second.formula == NP:
            other = describe(self.syntax, answer)
            return self._are_two_phrases(noun, describe(self.sentence, second), other, alike)
        is_same = self.sentence.word(second) == self.syntax.word(answer)
        if correlate is not self.clause.argument:
            return is_same and answer.formula == second.formula
        return alike > rival or (is_same and alike >= rival)

    def _are_two_phrases(self, first: Noun, second: Noun, answer: Noun, alike: float) -> bool:
        """Whether "Bob coffee" is no compound like "cat food", and no name like "Mary Smith"."""
        start = self.sentence.start[self.remnants[1]]
        if self.sentence.analysis.tokens[start - 1].text.endswith(","):
            return likeness(second, answer) >= 1 and not second.is_animate
        if second.form in ("determined", "pronoun") or first.form == "pronoun":
            return likeness(second, answer) >= 0 or first.form in ("name", "pronoun")
        if second.form == "name":
            genders = (first.features | second.features) & {"male", "female"}
            is_first_name = second.lemma in GIVEN_NAMES
            if is_first_name:
                return answer.form == "name" and (len(genders) > 1 or self._is_set_off())
            is_known = second.kind not in (None, "person") and second.kind == answer.kind
            return is_known or (answer.form == "name" and self._is_set_off())
        if _is_bare_count_noun(first) and not _is_bare_count_noun(self._subject()):
            return False
        if _is_bare_count_noun(second) and answer.form != "bare":
            return False
        is_sure = first.form == "name" or "pl" in first.features or self._is_set_off()
        return (alike >= 1 if is_sure else alike >= 2.5 and first.is_animate) and (
            likeness(second, answer) >= (-2 if first.kind == "person" and is_sure else 1)
        )

    def _subject(self) -> Noun:
        return describe(self.syntax, self.clause.argument)


def _is_bare_count_noun(noun: Noun) -> bool:
    return noun.form == "bare" and "sg" in noun.features and noun.kind not in _UNCOUNTED


def _support(syntax: Syntax, verb: Phrase) -> str | None:
    """The form of "do" that a finite verb needs before "not". The copula needs none."""
    if syntax.lemma(verb) == "be":
        return None
    tags = syntax.tags(verb)
    return "does" if "sg" in tags else "do" if "plain" in tags else "did"
