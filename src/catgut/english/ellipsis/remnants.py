"""A clause of which only a phrase or a few are left: stripping and gapping.

Each remnant replaces the phrase of an earlier clause that is most like it, and the rest of that
clause is copied. "Ann gave Tom a book and Sue a pen" keeps its subject, as Sue answers to Tom.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from catgut.english.ellipsis.likeness import Noun, Shape, describe, likeness, modifier_kind
from catgut.english.ellipsis.markers import Kind, Marker, marker_of
from catgut.english.ellipsis.meanings import (
    VP_MODIFIER,
    Rebuilding,
    Resolution,
    connective,
    constant,
)
from catgut.english.ellipsis.word_classes import DETERMINERS, commonest, has_form
from catgut.english.features import Feature
from catgut.english.mentions import Relation, relation_of
from catgut.english.names import GIVEN_NAMES
from catgut.english.syntax import NP, VP, N, S, Syntax
from catgut.grammar.derivations import Application, Lexical, Phrase
from catgut.grammar.formulas import Function
from catgut.grammar.links import Part
from catgut.grammar.terms import Apply, Term, fresh_variable

CLOSE = 0.5
"""Correlates that score within this of the best give readings too."""

_SUBJECT_FORMS = ("i", "he", "she", "we", "they")
_UNCOUNTED = ("food", "substance", "feeling", "cognition", "communication", "act", "plant")


class _Pair(NamedTuple):
    remnant: Noun
    correlate: Noun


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
    if any(not sentence.words(argument) for argument in arguments):
        return
    if marker.kind is Kind.GAPPING:
        *remnants, left = arguments
        clauses = [(sentence, clause) for clause in _clauses(sentence, left)]
    else:
        remnants = arguments
        clauses = [
            (syntax, clause)
            for syntax in (sentence, *reversed(earlier))
            for clause in _clauses(syntax, syntax.tree)
            if syntax is not sentence or syntax.stop[clause.node] <= site.position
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
        if node.formula == NP and not is_inner and Feature.EXPLETIVE not in syntax.tags(node):
            found.append(node)
    return found


class _Clause(NamedTuple):
    """A statement, a question or a command. A command has no subject, and is its own predicate."""

    node: Application
    subject: Phrase | None
    predicate: Phrase


def _clauses(syntax: Syntax, within: Phrase) -> list[_Clause]:
    """The clauses that have a verb of their own, nearest and largest first."""
    found = []
    for node in syntax.descendants(within):
        if not isinstance(node, Application) or node.formula != S or marker_of(syntax.entry(node)):
            continue
        arguments = syntax.arguments(node)
        if node.function.formula == VP:
            found.append(_Clause(node, subject=node.argument, predicate=node.function))
        elif (
            syntax.role(node) == "transparent"
            and len(arguments) == 2
            and arguments[0].formula == NP
        ):
            found.append(_Clause(node, subject=arguments[0], predicate=arguments[1]))
        elif syntax.role(node) == "verb" and node.slash == "/":
            found.append(_Clause(node, subject=None, predicate=node))
    return sorted(found, key=lambda one: (-syntax.stop[one.node], syntax.start[one.node]))


class _Fragment:
    """The remnants of one marker, beside one earlier clause."""

    def __init__(
        self,
        sentence: Syntax,
        site: Lexical,
        marker: Marker,
        remnants: Sequence[Phrase],
        syntax: Syntax,
        clause: _Clause,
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

    def _matches(self) -> Iterator[_Match]:
        """Correlates come in the order of their remnants. Of equal ones, the later comes first."""
        options = [list(self._options(remnant))[::-1] for remnant in self.remnants]
        for choice in itertools.product(*options):
            correlates = tuple(node for _, node in choice)
            nodes = [node for node in correlates if node is not None]
            if all(map(self._precedes_or_ends_in, nodes, nodes[1:])):
                yield _Match(sum(score for score, _ in choice), correlates)

    def _precedes(self, first: Phrase, second: Phrase) -> bool:
        return self.syntax.stop[first] <= self.syntax.start[second]

    def _precedes_or_ends_in(self, first: Phrase, second: Phrase) -> bool:
        """A correlate may have been parsed as part of the one before it: "a book *to Tom*"."""
        is_tail = first.formula == NP and self.syntax.role(second) == "preposition"
        is_tail &= self.syntax.stop[first] == self.syntax.stop[second]
        return self._precedes(first, second) or (is_tail and self.syntax.contains(first, second))

    def _options(self, remnant: Phrase) -> Iterator[tuple[float, Phrase | None]]:
        """Each phrase that a remnant can replace, with how well it does."""
        syntax = self.syntax
        if remnant.formula == NP:
            noun = describe(self.sentence, remnant)
            for node in noun_correlates(syntax, self.clause):
                taker = syntax.parent[node]
                is_subject = relation_of(syntax, node) is Relation.SUBJECT
                if not is_subject and self.sentence.word(remnant) in _SUBJECT_FORMS:
                    continue
                score = likeness(noun, describe(syntax, node))
                is_first_of_several = remnant is self.remnants[0] and len(self.remnants) > 1
                if syntax.role(taker) == "preposition":
                    score -= 1.25 if is_first_of_several else 0.25
                elif node is self.subject and is_first_of_several and self._is_set_off():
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

    def _is_set_off(self) -> bool:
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
        rebuilding.dropped.update(self._answered_inside(match))
        self._wrap_predicate(rebuilding, added)
        body = rebuilding.term(self.top)
        if self.marker.kind is Kind.GAPPING:
            word = "and" if self.marker.phrase == "," else self.marker.phrase
            body = Apply(connective(word), body)
        if resolution := rebuilding.resolve(self.sentence, self.site, parameters, body):
            yield replace(resolution, is_convincing=self._is_convincing(match), different=different)

    def _answered_inside(self, match: _Match) -> Iterator[Phrase]:
        """The adjuncts that a phrase at the end of the last remnant replaces.

        "Ann gave a rose to Sue and Bob a tulip to Jo" may be parsed with "a tulip to Jo" as one
        remnant. Bob still gave nothing to Sue.
        """
        last, correlate = self.remnants[-1], match.correlates[-1]
        if last.formula != NP or correlate is None:
            return
        for node in self.sentence.descendants(last):
            is_at_end = self.sentence.stop[node] == self.sentence.stop[last]
            if is_at_end and isinstance(node, Application) and node.slash == "\\":
                kind = modifier_kind(self.sentence, node.function)
                for layer in self.syntax.ancestors(correlate):
                    if not isinstance(layer, Application) or not self.syntax.is_modified(layer):
                        continue
                    is_later = self._precedes(correlate, layer.function)
                    if is_later and modifier_kind(self.syntax, layer.function) == kind:
                        yield layer.function

    def _wrap_predicate(self, rebuilding: Rebuilding, added: Sequence[Term]) -> None:
        """Put the added adjuncts and any "not" on the verb phrase, under its first auxiliary."""
        syntax, predicate = self.syntax, self.predicate
        has_auxiliary = self.clause.slash == "/"
        is_auxiliary = Feature.AUXILIARY in syntax.tags(predicate) and not syntax.is_modified(
            predicate
        )
        if isinstance(predicate, Application) and is_auxiliary and not has_auxiliary:
            predicate, has_auxiliary = predicate.argument, True
        layers = syntax.layers(predicate)
        is_denied = any(
            syntax.word(one) == "not" or Feature.NEGATIVE in syntax.tags(one) for one in layers
        )
        denies = self.marker.is_negative and not is_denied
        support = None if has_auxiliary else _support(syntax, layers[-1])
        if predicate.formula != VP:
            predicate = self.clause
        negation = Function("/", predicate.formula, predicate.formula)

        def wrap(term: Term) -> Term:
            for adjunct in added:
                term = Apply(adjunct, term)
            if denies:
                term = Apply(constant("not", negation), term)
            return Apply(constant(support), term) if denies and support else term

        if added or denies:
            rebuilding.wrapped[predicate] = wrap

    def _is_convincing(self, match: _Match) -> bool:
        """Whether the remnants are more like their correlates than part of a plain phrase."""
        first, correlate = self.remnants[0], match.correlates[0]
        if self.marker.kind is Kind.GAPPING and not self._may_be_gapped(match):
            return False
        if correlate is None:  # An adjunct that is simply added.
            tokens = self.sentence.analysis.tokens
            return self.marker.is_additive or tokens[self.site.position - 1].entry.word == "but"
        if first.formula != NP:
            return True
        noun, answer = describe(self.sentence, first), describe(self.syntax, correlate)
        alike = likeness(noun, answer)
        if self.marker.kind is Kind.STRIPPING:
            is_set_off = any(text.endswith(",") for text, _ in self.sentence.analysis.tokens)
            return alike >= 0.5 and (
                self.marker.is_negative or is_set_off or alike > self._rival(noun)
            )
        if _is_bare_count_noun(noun) and not _is_bare_count_noun(answer):
            return False
        if (
            noun.form is Shape.BARE
            and Feature.SINGULAR in noun.features
            and answer.form is not Shape.BARE
        ):
            return False
        if len(self.remnants) == 1:
            return alike >= 1 and alike > self._rival(noun)
        second, other = self.remnants[1], match.correlates[1]
        assert other is not None
        if second.formula == NP:
            nouns = _Pair(describe(self.sentence, second), describe(self.syntax, other))
            return self._are_two_phrases(_Pair(noun, answer), nouns)
        is_same = self.sentence.word(second) == self.syntax.word(other)
        is_sure = (
            noun.form in (Shape.NAME, Shape.PRONOUN) or self._is_set_off() or second.formula == VP
        )
        if alike < (1.0 if is_sure else 1.5 if is_same else 2.0):
            return False
        if correlate is not self.subject:
            # Not "saw a man with a hat and a woman with a dog", which needs no gap.
            is_time = modifier_kind(self.sentence, second) == "when"
            return is_time or (is_same and self.syntax.word(other) in ("to", "for", "into"))
        return is_same or alike > self._rival(noun)

    def _may_be_gapped(self, match: _Match) -> bool:
        """Each remnant has its correlate, and a comma or a stop has more to show for itself."""
        if None in match.correlates[:2]:
            return False
        later = self.sentence.analysis.tokens[self.site.position + 1 :]
        if self.marker.phrase == ",":
            return any(entry.word in ("and", "or") and marker_of(entry) for _, entry in later)
        if self.marker.phrase.isalpha() or self.remnants[0].formula != NP:
            return True
        return describe(self.sentence, self.remnants[0]).is_animate

    def _rival(self, noun: Noun) -> float:
        """How like a remnant is to a last noun phrase, with which it could just be coordinated."""
        rivals = [
            likeness(noun, describe(self.syntax, node))
            for node in self.syntax.descendants(self.predicate)
            if node.formula == NP and self.syntax.stop[node] == self.syntax.stop[self.clause]
        ]
        return max(rivals, default=-2.0)

    def _are_two_phrases(self, first: _Pair, second: _Pair) -> bool:
        """Whether "Bob coffee" is no compound like "cat food", no name, and no clause."""
        one, two = first.remnant, second.remnant
        alike, also_alike = likeness(*first), likeness(*second)
        start = self.sentence.start[self.remnants[1]]
        word = self.sentence.analysis.tokens[start].entry.word
        if self.sentence.analysis.tokens[start - 1].text.endswith(","):
            return also_alike >= 1 and not two.is_animate
        if two.form in (Shape.DETERMINED, Shape.PRONOUN):
            # Without a gap these would be two objects, as in "Ann gave Tom and Sue a book".
            if self._is_set_off():
                return alike + also_alike >= 1
            is_recipient = second.correlate.kind == "person" and not two.is_animate
            return alike >= 1 and (also_alike >= 0 or (alike >= 2.5 and not is_recipient))
        if alike < (1.0 if one.form in (Shape.NAME, Shape.PRONOUN) or self._is_set_off() else 2.0):
            return False
        if two.form is Shape.NAME and one.form is Shape.NAME:
            genders = (one.features | two.features) & {Feature.MALE, Feature.FEMALE}
            is_known = two.lemma in GIVEN_NAMES and len(genders) > 1
            is_known |= two.kind not in (None, "person") and two.kind == second.correlate.kind
            is_repeated = two.lemma == first.correlate.lemma
            return second.correlate.form is Shape.NAME and (
                is_known or is_repeated or self._is_set_off()
            )
        if _is_bare_count_noun(two) and second.correlate.form is not Shape.BARE:
            return False
        is_determiner = self.sentence.words(self.remnants[0])[-1] in DETERMINERS
        is_complement = second.correlate.is_animate and second.correlate.form in (
            Shape.NAME,
            Shape.PRONOUN,
        )
        if is_determiner or (is_complement and two.form is Shape.BARE and not self._is_set_off()):
            return False  # "his friends", and "They made Tom and Ann members".
        agreeing = (
            "s"
            if Feature.SINGULAR in one.features and Feature.FIRST not in one.features
            else "base"
        )
        if has_form(word, "v", agreeing) and commonest(word, verb_bias=10) == "v":
            return also_alike >= 2.5  # It may be a verb: "Men like beer and women dance".
        is_whole = (
            one.form in (Shape.NAME, Shape.PRONOUN)
            or Feature.PLURAL in one.features
            or self._is_set_off()
        )
        if is_whole:
            is_recipient = second.correlate.kind == "person" and not two.is_animate
            return also_alike >= 1 or (one.kind == "person" and alike >= 2.5 and not is_recipient)
        has_same_forms = one.form == first.correlate.form and two.form == second.correlate.form
        return one.is_animate and has_same_forms and alike >= 2.5 and also_alike >= 1


def _is_bare_count_noun(noun: Noun) -> bool:
    return (
        noun.form is Shape.BARE
        and Feature.SINGULAR in noun.features
        and noun.kind not in _UNCOUNTED
    )


def _support(syntax: Syntax, verb: Phrase) -> str | None:
    """The form of "do" that a finite verb needs before "not". The copula needs none."""
    if syntax.lemma(verb) == "be":
        return None
    tags = syntax.tags(verb)
    return "does" if Feature.SINGULAR in tags else "do" if Feature.PLAIN in tags else "did"
