"""A clause of which only a phrase or a few are left: stripping and gapping.

Each remnant replaces the phrase of an earlier clause that is most like it, and the rest of that
clause is copied. "Ann gave Tom a book and Sue a pen" keeps its subject, as Sue answers to Tom.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from catgut.english.ellipsis.correlates import Correlation, Match, clauses_of
from catgut.english.ellipsis.likeness import Noun, Shape, describe, likeness, modifier_kind
from catgut.english.ellipsis.markers import ADVERBS, Kind, Marker, marker_of
from catgut.english.ellipsis.meanings import (
    Rebuilding,
    Resolution,
    connective,
    constant,
)
from catgut.english.ellipsis.word_classes import DETERMINERS, SUBJECT_PRONOUNS, commonest, has_form
from catgut.english.features import Feature
from catgut.english.mentions import Relation, relation_of
from catgut.english.names import GIVEN_NAMES
from catgut.english.syntax import NP, VP, S, Syntax
from catgut.grammar.derivations import Application, Lexical, Phrase
from catgut.grammar.formulas import Function
from catgut.grammar.links import Part
from catgut.grammar.terms import Apply, Term, fresh_variable

SHORT_SENTENCE = 15
LONGEST_REMNANT = 6
"""Both are counted in words."""
CLOSE = 0.5
"""Correlates that score within this of the best give readings too."""

_UNCOUNTED = ("food", "substance", "feeling", "cognition", "communication", "act", "plant")


class _Pair(NamedTuple):
    remnant: Noun
    correlate: Noun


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
        clauses = [(sentence, clause) for clause in clauses_of(sentence, left)]
    else:
        remnants = arguments
        clauses = [
            (syntax, clause)
            for syntax in (sentence, *reversed(earlier))
            for clause in clauses_of(syntax, syntax.tree)
            if syntax is not sentence or syntax.stop[clause.node] <= site.position
        ]
    # The nearest clause that answers the remnants well, or else the nearest that answers at all.
    readings = [_Fragment(sentence, site, marker, remnants, *clause) for clause in clauses[:6]]
    answered = [reading for reading in readings if reading.matches]
    good = [reading for reading in answered if reading.matches[0].score >= len(remnants)]
    for reading in (good or answered)[:1]:
        least = reading.matches[0].score - CLOSE
        for match in reading.matches:
            if all_types or match.score >= least:
                yield from reading.resolutions(match)


class _Fragment(Correlation):
    """The readings of some remnants with their correlates, and whether each is convincing."""

    def resolutions(self, match: Match) -> Iterator[Resolution]:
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
        elif self.marker.phrase in ADVERBS:
            body = Apply(constant(self.marker.phrase, Function("/", S, S)), body)
        if resolution := rebuilding.resolve(self.sentence, self.site, parameters, body):
            yield replace(resolution, is_convincing=self._is_convincing(match), different=different)

    def _answered_inside(self, match: Match) -> Iterator[Phrase]:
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
                    is_later = self.precedes(correlate, layer.function)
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
        denial = "never" if self.marker.phrase == "never" else "not"
        support = None if has_auxiliary or denial == "never" else _support(syntax, layers[-1])
        if predicate.formula != VP:
            predicate = self.clause
        negation = Function("/", predicate.formula, predicate.formula)

        def wrap(term: Term) -> Term:
            for adjunct in added:
                term = Apply(adjunct, term)
            if denies:
                term = Apply(constant(denial, negation), term)
            return Apply(constant(support), term) if denies and support else term

        if added or denies:
            rebuilding.wrapped[predicate] = wrap

    def _is_convincing(self, match: Match) -> bool:
        """Whether the remnants are more like their correlates than part of a plain phrase."""
        first, correlate = self.remnants[0], match.correlates[0]
        if self.marker.kind is Kind.GAPPING and not (
            self._may_be_gapped(match) and self._is_plain_enough(match)
        ):
            return False
        if correlate is None:  # An adjunct that is simply added.
            tokens = self.sentence.analysis.tokens
            return self.marker.is_additive or tokens[self.site.position - 1].entry.word == "but"
        if first.formula != NP:
            return self.marker.phrase not in ADVERBS
        noun, answer = describe(self.sentence, first), describe(self.syntax, correlate)
        alike = likeness(noun, answer)
        if self.marker.kind is Kind.STRIPPING:
            is_set_off = any(text.endswith(",") for text, _ in self.sentence.analysis.tokens)
            if self.marker.phrase in ADVERBS:  # "Ann ate soup, and then fish" needs no ellipsis.
                return alike >= 1 and alike > self._rival(noun)
            is_marked = self.marker.is_negative or is_set_off or self.site.position == 0
            return alike >= 0.5 and (is_marked or alike > self._rival(noun))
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
            noun.form in (Shape.NAME, Shape.PRONOUN) or self.is_set_off() or second.formula == VP
        )
        if alike < (1.0 if is_sure else 1.5 if is_same else 2.0):
            return False
        if correlate is not self.subject:
            # Not "saw a man with a hat and a woman with a dog", which needs no gap.
            is_time = modifier_kind(self.sentence, second) == "when"
            is_goal = self.syntax.word(other) in ("to", "for", "into")
            return is_time or (is_same and (is_goal or self.is_set_off()))
        return is_same or alike > self._rival(noun)

    def _may_be_gapped(self, match: Match) -> bool:
        """Each remnant has its correlate, and a comma or a stop has more to show for itself."""
        if None in match.correlates[:2]:
            return False
        later = self.sentence.analysis.tokens[self.site.position + 1 :]
        if self.marker.phrase == ",":
            is_listed = any(entry.word in ("and", "or") and marker_of(entry) for _, entry in later)
            return is_listed or later[0].entry.word in SUBJECT_PRONOUNS
        if self.marker.phrase.isalpha() or self.remnants[0].formula != NP:
            return True
        return describe(self.sentence, self.remnants[0]).is_animate

    def _is_plain_enough(self, match: Match) -> bool:
        """Whether a gap is likelier than one of the many other ways to parse a long sentence.

        Remnants are short and have no verb. Unless the first is a person or an animal in place of
        the subject, the whole sentence must be short, and hold no list.
        """
        sentence, tokens = self.sentence, self.sentence.analysis.tokens
        first, correlate = self.remnants[0], match.correlates[0]
        for remnant in self.remnants:
            inside = tokens[sentence.start[remnant] : sentence.stop[remnant]]
            has_clause = any(entry.role == "relative" or entry.lemma == "be" for _, entry in inside)
            if remnant.formula != VP and (has_clause or len(inside) > LONGEST_REMNANT):
                return False
        if first.formula != NP or correlate is None:
            return len(tokens) <= 2 * SHORT_SENTENCE
        following = sentence.stop[first]
        last = tokens[following - 1].text
        is_in_name = (
            following < len(tokens) and last[0].isupper() and tokens[following].text[0].isupper()
        )
        if last[0].isdigit() or (is_in_name and following - sentence.start[first] > 1):
            return False
        noun, answer = describe(sentence, first), describe(self.syntax, correlate)
        is_alive = _may_be_alive(noun) and _may_be_alive(answer)
        if correlate is self.subject and is_alive and likeness(noun, answer) >= 1.5:
            return True
        before = tokens[: self.site.position - 1]
        is_list = any(text.endswith(",") and not marker_of(entry) for text, entry in before[1:])
        is_list &= not any(marker_of(entry) for _, entry in before)
        most = SHORT_SENTENCE + (4 if self.is_set_off() else 0)
        return (
            len(tokens) <= most
            and not is_list
            and relation_of(self.syntax, correlate) is not Relation.OBLIQUE
        )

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
            if self.is_set_off():
                return alike + also_alike >= 1
            is_recipient = second.correlate.kind == "person" and not two.is_animate
            return alike >= 1 and (also_alike >= 0 or (alike >= 2.5 and not is_recipient))
        if alike < (1.0 if one.form in (Shape.NAME, Shape.PRONOUN) or self.is_set_off() else 2.0):
            return False
        if two.form is Shape.NAME and one.form is Shape.NAME:
            genders = (one.features | two.features) & {Feature.MALE, Feature.FEMALE}
            is_known = two.lemma in GIVEN_NAMES and len(genders) > 1
            is_known |= two.kind not in (None, "person") and two.kind == second.correlate.kind
            is_repeated = two.lemma == first.correlate.lemma
            return second.correlate.form is Shape.NAME and (
                is_known or is_repeated or self.is_set_off()
            )
        if _is_bare_count_noun(two) and second.correlate.form is not Shape.BARE:
            return False
        is_determiner = self.sentence.words(self.remnants[0])[-1] in DETERMINERS
        is_complement = second.correlate.is_animate and second.correlate.form in (
            Shape.NAME,
            Shape.PRONOUN,
        )
        if is_determiner or (is_complement and two.form is Shape.BARE and not self.is_set_off()):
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
            or self.is_set_off()
        )
        if is_whole:
            is_recipient = second.correlate.kind == "person" and not two.is_animate
            return also_alike >= 1 or (one.kind == "person" and alike >= 2.5 and not is_recipient)
        has_same_forms = one.form == first.correlate.form and two.form == second.correlate.form
        return one.is_animate and has_same_forms and alike >= 2.5 and also_alike >= 1


def _may_be_alive(noun: Noun) -> bool:
    is_unknown = noun.kind is None and noun.form in (Shape.NAME, Shape.PRONOUN)
    return is_unknown or noun.kind in ("person", "animal")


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
