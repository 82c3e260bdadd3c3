"""The *use* of a word in a sentence: its class, where its phrase attaches, and what it takes.

A use is what a dependency tree and a type have in common. The tagger learns uses from trees, and
each entry of the lexicon says which uses it serves. So the lexicon can change with no new training.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np


class WordClass(Flag):
    """A part of speech, and for a verb its form."""

    NOUN = auto()
    NAME = auto()
    NUMBER = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    FINITE = auto()
    BASE = auto()
    ING = auto()
    PERFECT = auto()
    PASSIVE = auto()
    PRONOUN = auto()
    FUNCTION = auto()
    MARK = auto()


class Site(Flag):
    """Where the phrase goes that a word heads, or that it introduces as a preposition does."""

    ARGUMENT = auto()  # the *cat* sleeps
    PREDICATE = auto()  # the cat *sleeps*; is *old*; is *in* bed
    COMMAND = auto()  # *feed* dogs
    QUOTING = auto()  # "I won," *said* Tom
    AUXILIARY = auto()  # *has* eaten; *is* old; *to* eat; said *that* it rained
    INVERTED = auto()  # *has* it eaten?
    QUESTION = auto()  # *who* won?; I know *what* it ate
    BEFORE_NOUN = auto()  # *the* cat; *old* cat; Tom*'s* cat
    AFTER_NOUN = auto()  # cat *in* bed; cat *that* sleeps; cat *sleeping* here
    BEFORE_VERB = auto()  # it *often* sleeps; it is *very* old
    AFTER_VERB = auto()  # it sleeps *well*; *in* bed; *because* it rains
    BEFORE_OBJECT = auto()  # picked *up* the pen
    BEFORE_CLAUSE = auto()  # said *on* Monday that it rained
    BEFORE_PREDICATE = auto()  # agreed *today* to leave
    FRONTED = auto()  # *in* May, it rained
    DEGREE = auto()  # a *very* old cat
    JOINS = auto()  # cats *and* dogs
    PART = auto()  # Mary *Smith*
    PAUSE = auto()  # a comma that joins nothing


class Takes(Flag):
    """The complements of a word. The last few are those of function words."""

    NOTHING = auto()
    OBJECT = auto()
    TWO_OBJECTS = auto()
    ADJECTIVE = auto()
    OBJECT_ADJECTIVE = auto()
    INFINITIVE = auto()
    OBJECT_INFINITIVE = auto()
    BASE = auto()
    OBJECT_BASE = auto()
    ING = auto()
    OBJECT_ING = auto()
    PASSIVE = auto()
    OBJECT_PASSIVE = auto()
    THAT = auto()
    OBJECT_THAT = auto()
    CLAUSE = auto()
    OBJECT_CLAUSE = auto()
    MEASURE = auto()  # two years *ago*
    GAP = auto()  # the film *that* we saw; the *film* we saw
    PREDICATE = auto()  # the cat *that* sleeps; sleeps *and* eats
    MODIFIER = auto()  # black *and* white cats
    VERB = auto()  # washes *and* dries the dishes


@dataclass(frozen=True)
class Use:
    """A set of uses. In each field, any of the flags will do, and by default all are set."""

    word_class: WordClass = ~WordClass(0)
    site: Site = ~Site(0)
    takes: Takes = ~Takes(0)

    def completed(self, other: Use) -> Use:
        """This use, with the other's site and complements where it leaves them open.

        An auxiliary, a question word and the like are known by their sites alone.
        """
        keeps_takes = self.takes != ~Takes(0) or bool(
            self.site != ~Site(0) and self.site & (Site.AUXILIARY | Site.INVERTED | Site.QUESTION)
        )
        return Use(
            self.word_class,
            other.site if self.site == ~Site(0) else self.site,
            self.takes if keeps_takes else other.takes,
        )

    @functools.cached_property
    def rows(self) -> tuple[int, int, int]:
        """The rows of `LABEL_SETS` for the three fields."""
        return (
            LABEL_SETS.row(self.word_class),
            LABEL_SETS.row(self.site),
            LABEL_SETS.row(self.takes),
        )

    def __reduce__(self) -> tuple[type[Use], tuple[WordClass, Site, Takes]]:
        return Use, (self.word_class, self.site, self.takes)  # The rows differ by process.


LABELS: list[Flag] = [*WordClass, *Site, *Takes]
"""Every flag, in the order of the tagger's outputs."""
FIELDS = (
    slice(0, len(WordClass)),
    slice(len(WordClass), len(WordClass) + len(Site)),
    slice(len(WordClass) + len(Site), len(LABELS)),
)
"""The labels of each field of a use."""


class LabelSets:
    """Every set of labels that an entry may ask for, so that one product scores them all."""

    def __init__(self, unions: Iterable[Flag]) -> None:
        sets = [*LABELS, ~WordClass(0), ~Site(0), ~Takes(0), *unions]
        self._rows = {flags: row for row, flags in enumerate(sets)}
        self.members = np.array(
            [[type(one) is type(flags) and one in flags for flags in sets] for one in LABELS],
            np.float32,
        )
        """``(len(LABELS), sets)``, with a 1 where a label is in a set."""

    def row(self, flags: Flag) -> int:
        """The number of a set."""
        return self._rows[flags]


LABEL_SETS = LabelSets(
    [
        WordClass.NOUN | WordClass.NAME,
        WordClass.NOUN | WordClass.ING,
        WordClass.FINITE | WordClass.BASE,
        WordClass.FINITE | WordClass.PERFECT,
        WordClass.ADJECTIVE | WordClass.ADVERB,
        WordClass.ADJECTIVE | WordClass.PASSIVE,
        WordClass.ADJECTIVE | WordClass.ING,
        WordClass.ADJECTIVE | WordClass.ING | WordClass.NOUN,
        WordClass.NOUN | WordClass.ADVERB,
        Site.BEFORE_NOUN | Site.DEGREE,
        Site.BEFORE_VERB | Site.DEGREE,
        Site.PREDICATE | Site.AUXILIARY,
        Site.PREDICATE | Site.INVERTED,
        Site.PREDICATE | Site.AUXILIARY | Site.INVERTED,
        Site.PREDICATE | Site.ARGUMENT,
        Site.PAUSE | Site.JOINS,
        Site.ARGUMENT | Site.QUESTION,
        Site.AUXILIARY | Site.QUESTION,
        Site.AFTER_NOUN | Site.PART,
        Takes.VERB | Takes.PREDICATE,
        Takes.NOTHING | Takes.OBJECT,
    ]
)
