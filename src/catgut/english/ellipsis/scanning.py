"""The rough shape of a sentence, from its words alone."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from catgut.english.ellipsis.markers import (
    CONNECTIVES,
    FAMILIES,
    Family,
)
from catgut.english.ellipsis.word_classes import (
    DETERMINERS,
    can_be_verb,
    closed,
    commonest,
    has_form,
    has_role,
    is_whole_noun_phrase,
    noun_class,
    starts_noun_phrase,
)

RELATIVES = ("that", "who", "whom", "which")
_WITH_DO = ("away", "up", "without", "well", "badly", "more", "much", "so", "as", "over")
"""After "do" these are its own complements, and no adjuncts of an ellipsis."""


class Words:
    """The words of one sentence, and guesses at where its clauses and phrases start.

    Args:
        tokens: The sentence.
        earlier: The tokens of the text just before it.
        own_verbs: The places where a word of the user's may be a verb, whatever WordNet says.
    """

    def __init__(
        self, tokens: Sequence[str], earlier: Sequence[str], own_verbs: Sequence[int] = ()
    ) -> None:
        self.own_verbs = own_verbs
        self.tokens, self.earlier = tokens, [token.lower() for token in earlier]
        self.words = [token.lower() for token in tokens]

    def word(self, place: int) -> str:
        """The word at a place in lower case, or the empty string past either end."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def is_name(self, place: int) -> bool:
        """Whether a word has a name's capital."""
        token = self.tokens[place]
        return token[0].isupper() and not closed(self.words[place]) and not token[1:].isupper()

    def ends_clause(self, place: int) -> bool:
        """Whether the end, a comma or a conjunction is here."""
        word = self.word(place)
        if not word or word in CONNECTIVES:
            return True
        is_something_else = word in (*RELATIVES, "to", "so", "as", "then", "once", "like", "for")
        return has_role(word, "coordinator") and not is_something_else

    def is_adjunct(self, place: int) -> bool:
        """Whether an adverb, a time or a prepositional phrase probably starts here."""
        word, following = self.word(place), self.word(place + 1)
        if word in _WITH_DO or (
            word in ("to", "not") and commonest(following) == "v" and not self.is_name(place + 1)
        ):
            return False
        if word in ("last", "next", "this", "that", "every", "all"):
            return noun_class(following) == "time" or following == "time"
        if word in ("too", "also", "either", "instead"):
            return True
        if closed(word):
            is_adverbial = has_role(word, "preposition") or has_role(word, "adverb")
            return is_adverbial and word != "like" and not starts_noun_phrase(word)
        return commonest(word) == "r"

    def start_of_clause(self, place: int) -> int:
        """The place after the last comma or conjunction."""
        while place > 0 and not self.ends_clause(place - 1):
            place -= 1
        return place

    def end_of_conjunct(self, start: int) -> int:
        """The next connective. A comma just after one word may mark a gap: "Bob, coffee"."""
        for place in range(start + 1, len(self.words)):
            is_gap_comma = self.words[place] == "," and place == start + 1
            if self.ends_clause(place) and not (is_gap_comma and not self.ends_clause(place + 1)):
                return place
        return len(self.words)

    def starts_remnant(self, place: int) -> bool:
        """Whether a noun phrase or an adjunct probably starts here."""
        word = self.word(place)
        is_nominal = starts_noun_phrase(word) or (bool(word) and self.is_name(place))
        return is_nominal or self.is_adjunct(place)

    def is_remnant(self, start: int) -> bool:
        """Whether all from here on is a phrase with no verb, as in "And on Friday"."""
        is_marked = self.words[-1] in ("too", "well", "either")
        return (
            self.starts_remnant(start)
            and self.is_verbless(start, len(self.words))
            and not is_marked
        )

    def is_verbless(self, start: int, stop: int, is_strict: bool = False) -> bool:
        """Whether no word is likely to be a verb, outside any relative clause.

        If ``is_strict``, the words follow an auxiliary, so the first is a verb if it can be.
        """
        for place in range(start, stop):
            word, previous = self.words[place], self.word(place - 1)
            if word in RELATIVES and place > start:
                return True
            if place in self.own_verbs or (word in FAMILIES and word not in ("to", "'s")):
                return False
            if word == "'s" and is_whole_noun_phrase(previous):
                return False
            if is_strict and place == start and can_be_verb(word) and not self.is_name(place):
                if not has_form(word, "n", "plural") and commonest(word, verb_bias=10) != "n":
                    return False
            elif closed(word) or self.is_name(place) or not can_be_verb(word):
                continue
            elif not (
                previous in DETERMINERS
                or has_role(previous, "preposition")
                or self._is_noun_here(place)
            ):
                return False
        return True

    def _is_noun_here(self, place: int) -> bool:
        """Whether a word that can be a verb is probably none: "Bob water", "a red dress"."""
        word, previous = self.words[place], self.word(place - 1)
        pairs = itertools.pairwise(self.words[:place])
        if word.endswith("ing") and any(
            FAMILIES.get(first) is Family.BE and second.endswith("ing") for first, second in pairs
        ):
            return True  # It may be a remnant: "Ann was singing and Bob dancing".
        if not has_form(word, "n"):
            return commonest(word) == "a"
        if has_form(word, "v", "past") or self.word(place + 1) in DETERMINERS:
            return False
        is_name = self.is_name(place - 1)
        if commonest(previous) == "a" and not is_name and not closed(previous):
            return True
        is_singular = previous in ("he", "she") or (
            self.word(place - 2) in DETERMINERS and not has_form(previous, "n", "plural")
        )
        if has_form(word, "v", "base") and (is_name or is_singular):
            return True  # As a verb it would not agree.
        return commonest(word, verb_bias=2) == "n"
