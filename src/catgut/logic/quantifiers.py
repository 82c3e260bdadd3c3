"""Noun phrases: each opens the boxes that its determiner calls for, and hands one to its scope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catgut.logic.builder import UNTENSED, Builder, Scope, signs_of
from catgut.logic.forms import EQUALS, Box, Claim, Count, Description, Or
from catgut.logic.modifiers import (
    Modifier,
    conjuncts,
    is_bare,
    is_name,
    is_whole,
    split_modifier,
    stacked,
)
from catgut.logic.nouns import SOMEONE, Nouns
from catgut.logic.trees import NP, N, Referent, Tree, Word
from catgut.logic.vocabulary import NONE, SIGNS, UP, Operator, Sign, numeral_value

QUANTIFIERS = frozenset(
    Operator(name)
    for name in [
        "some",
        "every",
        "no",
        "any",
        "the",
        "both",
        "neither",
        "most",
        "many",
        "few",
        "number",
    ]
)
_BOUNDS = {
    Operator.AT_LEAST: (0, None),
    Operator.MORE_THAN: (1, None),
    Operator.AT_MOST: (None, 1),
    Operator.FEWER_THAN: (None, 0),
    Operator.EXACTLY: (0, 1),
    Operator.ONLY: (0, 1),
}
"""What to add to a numeral for the count that is asserted, and for the count that is denied."""


@dataclass(frozen=True)
class Quantified:
    """A noun phrase in two parts.

    Args:
        word: The determiner.
        operator: What it means, or None if that is unknown.
        describe: Says the noun of a thing, in a box.
        number: The numeral's value.
        label: What an unknown determiner is compared by.
    """

    word: Word
    operator: Operator | None
    describe: Scope
    number: int = 1
    label: str = ""


class NounPhrases:
    """Reads noun phrases.

    Args:
        builder: The form so far.
        nouns: The reader of nouns.
    """

    def __init__(self, builder: Builder, nouns: Nouns) -> None:
        self.builder, self.nouns = builder, nouns
        self._latest: dict[frozenset[int | None], Referent] = {}
        self._described: dict[tuple[str, frozenset[Referent]], Referent] = {}

    def read(self, tree: Tree, box: Box, scope: Scope, extra: Sequence[Modifier] = ()) -> None:
        """Put in a noun phrase with its scope. The ``extra`` modifiers narrow its noun."""
        word = tree.word

        def remembered(thing: Referent, inner: Box) -> None:
            if word is not None and not conjuncts(tree):
                self._latest[_positions(tree)] = thing
            scope(thing, inner)

        def modified(thing: Referent, inner: Box) -> None:
            self.nouns.modify(extra, thing, inner)
            remembered(thing, inner)

        if tree.referent is not None:
            modified(tree.referent, box)
        elif word is None or not is_whole(tree):
            self._unread(tree, box, modified)
        elif word.is_anaphor and len(word.steps) == 1:
            self.builder.place(word, box)
            self._again(word, tree.arguments[0], box, modified)
        elif is_name(word) and not _counts(word, extra):
            self.builder.place(word, box)
            modified(self._name(word), box)
        elif (pair := conjuncts(tree) or _shared_determiner(tree)) and not stacked(tree):
            self._coordination(tree, pair, box, scope, extra)
        elif word.steps and word.steps[-1].argument == NP and (split := split_modifier(tree)):
            self._modified(tree, *split, box, remembered, extra)
        elif (phrase := self._parts(tree, word, extra)) is not None:
            self.quantify(phrase, tree, box, remembered)
        else:
            self._unread(tree, box, modified)

    def particular(self, tree: Tree, box: Box, scope: Scope) -> None:
        """As `read`, but "a man" and "two men" name particular ones, as "the man" does."""
        phrase = self._plain(tree, ())
        word = None if phrase is None else phrase.word
        is_counted = word is not None and numeral_value(word.spelling) is not None
        if phrase is None or word is None or not (is_counted or word.spelling in ("a", "an")):
            self.read(tree, box, scope)
            return

        def describe(thing: Referent, inner: Box) -> None:
            inner.conditions.append(Claim(f"{phrase.number} in number", (thing,), words=(word,)))
            phrase.describe(thing, inner)

        self.builder.place(word, box)
        self._definite(replace(phrase, describe=describe), tree, box, scope)

    def predicate(
        self, tree: Tree, thing: Referent, box: Box, extra: Sequence[Modifier], tense: str
    ) -> None:
        """Say that a thing is a noun phrase: "is a cat" is "cat", and "is Tom" is an equation."""
        word = tree.word
        if is_bare(tree):
            self.nouns.noun(tree, thing, box, extra, tense)
        elif word is not None and word.operator == Operator.SOME and _takes_noun(word):
            self.builder.place(word, box)
            self.nouns.noun(tree.arguments[0], thing, box, extra, tense)
        else:

            def equal(other: Referent, inner: Box) -> None:
                inner.conditions.append(Claim(EQUALS, (thing, other), tense=tense))

            self.read(tree, box, equal, extra)

    def quantify(self, phrase: Quantified, tree: Tree, box: Box, scope: Scope) -> None:
        """Open the boxes of a determiner."""
        word, operator = phrase.word, phrase.operator
        if not is_bare(tree):
            self.builder.place(word, box)
        if operator == Operator.ANY:
            operator = Operator.SOME if box.is_licensed else Operator.EVERY
        if operator == Operator.SOME:
            self._some(phrase, box, scope)
        elif operator == Operator.NO or (operator == Operator.NUMBER and phrase.number == 0):
            self._some(phrase, box.negated(word), scope)
        elif operator == Operator.EVERY:
            self._some(
                phrase, box.negated(word), lambda thing, noun: scope(thing, noun.consequent(word))
            )
        elif operator == Operator.THE:
            self._definite(phrase, tree, box, scope)
        elif operator == Operator.NUMBER:
            self._at_least(phrase, phrase.number, box, scope)
        elif operator == Operator.FEW:
            self._count(phrase, "more than a few", (UP, UP), box.negated(word), scope)
        elif operator == Operator.NEITHER:
            self._count(
                phrase, "both", (NONE, UP), box, lambda x, inner: scope(x, inner.negated(word))
            )
        elif operator in (Operator.MOST, Operator.MANY, Operator.BOTH):
            signs = signs_of(word, 2)
            amount = operator.value if signs == SIGNS[operator] else "a large number"
            self._count(phrase, amount, signs, box, scope)
        else:
            self._count(phrase, phrase.label or word.spelling, signs_of(word, 2), box, scope)

    def _some(self, phrase: Quantified, box: Box, scope: Scope) -> None:
        thing = self.builder.introduce(box)
        phrase.describe(thing, box)
        scope(thing, box)

    def _at_least(self, phrase: Quantified, number: int, box: Box, scope: Scope) -> None:
        if number == 1:
            self._some(phrase, box, scope)
        else:
            self._count(phrase, number, (UP, UP), box, scope)

    def _count(
        self, phrase: Quantified, amount: int | str, signs: Sequence[Sign], box: Box, scope: Scope
    ) -> None:
        word = phrase.word
        noun, inner = box.inner(signs[0], word), box.inner(signs[1], word)
        inner.parent = noun
        has_witness = amount != 0 and phrase.operator not in (None, Operator.OPAQUE)
        box.conditions.append(Count(amount, tuple(signs), noun, inner, word, has_witness))
        thing = self.builder.introduce(noun)
        phrase.describe(thing, noun)
        scope(thing, inner)

    def _definite(self, phrase: Quantified, tree: Tree, box: Box, scope: Scope) -> None:
        """A description is taken for granted, unless it depends on a quantifier around it."""
        form = self.builder.form
        described = box.inner(NONE, phrase.word)
        thing = self.builder.introduce(described)
        phrase.describe(thing, described)
        free = described.free()
        if not all(map(form.box.can_see, free)):
            box.referents += described.referents
            box.conditions += described.conditions
            scope(thing, box)
            return
        lemmas = " ".join(sorted(claim.lemma for claim in described.claims()))
        earlier = self._described.setdefault((f"{lemmas} {_number(tree)}", frozenset(free)), thing)
        if earlier == thing:
            is_definite = phrase.operator == Operator.THE
            form.descriptions.append(Description(described, tree, box.sign, is_definite))
            form.box.referents += described.referents
        scope(earlier, box)

    def _parts(self, tree: Tree, word: Word, extra: Sequence[Modifier]) -> Quantified | None:
        """The determiner and the noun of a phrase that has just one of each."""
        nouns = self.nouns

        def of(noun: Tree) -> Scope:
            return lambda thing, box: nouns.noun(noun, thing, box, extra)

        if word.entry.role == "possessive":
            return Quantified(word, Operator.THE, lambda x, box: self._owned(tree, x, box, extra))
        if word.logic is not None and word.logic.noun is not None:
            return Quantified(word, word.operator, lambda x, box: self._any(tree, x, box, extra))
        split = split_modifier(tree)
        if split is not None and split[0].word.operator in QUANTIFIERS:  # Very few cats.
            quantifier = (*split[0].degrees, split[0].word)
            label = " ".join(one.spelling for one in quantifier)
            return Quantified(split[0].word, None, of(split[1]), label=label)
        if is_bare(tree) or stacked(tree):
            return Quantified(word, Operator.SOME, of(tree))
        if word.entry.role == "verb":  # Eating fish.
            return Quantified(word, Operator.SOME, lambda x, box: self._act(tree, x, box, extra))
        number = numeral_value(word.spelling)
        operator = word.operator if number is None else Operator.NUMBER
        if number is None:
            number = word.logic.number or 1 if word.logic else 1
        if not word.steps:
            return Quantified(word, operator, lambda x, box: self._part(x, box, extra), number)
        if not _takes_noun(word):
            return None
        noun = tree.arguments[0]
        numerals = []
        while operator in (Operator.NUMBER, Operator.SOME) and (split := split_modifier(noun)):
            more = numeral_value(split[0].word.spelling)
            if more is None or split[0].degrees or not split[0].precedes:
                break
            if operator == Operator.SOME and more not in (12, 100, 1000, 10**6, 10**9):
                break
            number = number + more if more < min(number, 100) else number * more
            operator, noun = Operator.NUMBER, split[1]
            numerals.append(split[0].word)

        def describe(thing: Referent, box: Box) -> None:
            self.builder.place(numerals, box)
            nouns.noun(noun, thing, box, extra)

        return Quantified(word, operator, describe, number)

    def _owned(self, tree: Tree, thing: Referent, box: Box, extra: Sequence[Modifier]) -> None:
        word = tree.word
        assert word is not None
        self.nouns.noun(tree.arguments[-1], thing, box, extra)

        def owns(owner: Referent, inner: Box) -> None:
            inner.conditions.append(Claim("of", (thing, owner), words=(word,)))

        if len(tree.arguments) == 1:
            owns(self._name(word), box)
        elif word.is_anaphor:
            self._again(word, tree.arguments[0], box, owns)
        else:
            self.read(tree.arguments[0], box, owns)

    def _any(self, tree: Tree, thing: Referent, box: Box, extra: Sequence[Modifier]) -> None:
        """The noun within "someone" or "nothing", and what follows it."""
        word = tree.word
        assert word is not None and word.logic is not None
        if word.logic.noun != "thing":
            box.conditions.append(Claim(word.logic.noun or "", (thing,), "n", (word,)))
        for argument, step in zip(tree.arguments, word.steps):
            self.nouns.complement(argument, step.argument, box, thing)
        self.nouns.modify(extra, thing, box)

    def _act(self, tree: Tree, thing: Referent, box: Box, extra: Sequence[Modifier]) -> None:
        assert tree.word is not None
        (inner,) = self.builder.within(Claim("act", (thing,)), tree.word, [UP], box)
        verb = Modifier(tree.word, tree.arguments)
        self.nouns.phrases.event(verb, Tree(referent=SOMEONE), inner, UNTENSED)
        self.nouns.modify(extra, thing, box)

    def _part(self, thing: Referent, box: Box, extra: Sequence[Modifier]) -> None:
        """The noun of a determiner that stands alone, as in "none of the cats"."""
        if extra and extra[0].word.spelling == "of" and extra[0].formulas == [NP]:
            self.builder.place(extra[0].word, box)
            self._among(extra[0].complements[0], thing, box, extra[1:])
        else:
            box.conditions.append(Claim("what is spoken of", (thing,)))
            self.nouns.modify(extra, thing, box)

    def _among(self, group: Tree, thing: Referent, box: Box, extra: Sequence[Modifier]) -> None:
        phrase = self._plain(group, extra)
        if phrase is not None and (phrase.operator == Operator.THE or is_bare(group)):
            self.builder.place(phrase.word, box)
            phrase.describe(thing, box)
        else:
            self.read(
                group, box, lambda x, inner: inner.conditions.append(Claim("among", (thing, x)))
            )
            self.nouns.modify(extra, thing, box)

    def _modified(
        self,
        tree: Tree,
        modifier: Modifier,
        rest: Tree,
        box: Box,
        scope: Scope,
        extra: Sequence[Modifier],
    ) -> None:
        word, operator = modifier.word, modifier.word.operator
        is_plain = operator in (None, Operator.RELATIVE, Operator.WITHOUT)
        if (
            word.lemma != "except"
            and is_plain
            and not (modifier.precedes and word.has("placeholder"))
        ):
            self.read(rest, box, scope, [modifier, *extra])
            return
        self.builder.place([word, *modifier.degrees], box)
        counted = self._counted(rest, extra)
        if operator == Operator.SAME:
            self.read(rest, box, scope, extra)
        elif operator == Operator.NOT:
            self.read(rest, box.negated(word), scope, extra)
        elif operator == Operator.EVERY:
            phrase = Quantified(word, operator, lambda x, inner: self._among(rest, x, inner, extra))
            self.quantify(phrase, tree, box, scope)
        elif operator in _BOUNDS and counted is not None:
            self._bounded(word, counted, box, scope)
        elif operator == Operator.ONLY:
            self._only(word, rest, box, scope, extra)
        else:
            claim = Claim(word.spelling, (), words=(word,))
            signs = [*signs_of(word), *[NONE] * len(modifier.complements)]
            if operator in _BOUNDS:
                signs[0] = UP if operator == Operator.AT_LEAST else NONE
            inner, *others = self.builder.within(claim, word, signs, box)
            self.read(rest, inner, scope, extra)
            for part, formula, other in zip(modifier.complements, modifier.formulas, others):
                self.nouns.complement(part, formula, other, SOMEONE)

    def _plain(self, tree: Tree, extra: Sequence[Modifier]) -> Quantified | None:
        """The parts of a noun phrase that is a determiner, a noun and what follows the noun."""
        word, split = tree.word, split_modifier(tree)
        if word is None or not is_whole(tree) or conjuncts(tree):
            return None
        if is_name(word) and not _counts(word, extra):
            return None
        if split is not None and not split[0].precedes and word.lemma != "except":
            return self._plain(split[1], [split[0], *extra])
        is_pronoun = word.is_anaphor and len(word.steps) == 1
        return None if is_pronoun else self._parts(tree, word, extra)

    def _counted(self, tree: Tree, extra: Sequence[Modifier]) -> Quantified | None:
        """The parts of a noun phrase that starts with a numeral."""
        phrase = self._plain(tree, extra)
        if phrase is None or phrase.operator != Operator.NUMBER:
            return None
        return None if phrase.word.spelling in ("several", "a few", "a couple of") else phrase

    def _bounded(self, word: Word, phrase: Quantified, box: Box, scope: Scope) -> None:
        """Exactly two is at least two, and not at least three."""
        assert word.operator is not None
        asserted, denied = _BOUNDS[word.operator]
        was_licensed = box.is_licensed
        box.is_licensed = was_licensed or denied is not None
        for more, inner in [(asserted, box), (denied, None)]:
            if more is not None:
                inner = inner or box.negated(word)
                self.builder.place(phrase.word, Box(inner.sign.times(Sign.DOWN)))
                self._at_least(phrase, phrase.number + more, inner, scope)
        box.is_licensed = was_licensed

    def _only(
        self, word: Word, rest: Tree, box: Box, scope: Scope, extra: Sequence[Modifier]
    ) -> None:
        """Whatever satisfies the scope is this. Of a name or a description, that satisfies it."""
        if not is_bare(rest) and not (rest.word and rest.word.operator == Operator.SOME):
            if conjuncts(rest) or (rest.word and rest.word.operator not in (None, Operator.THE)):
                claim = Claim("only", (), words=(word,))
                self.read(rest, self.builder.within(claim, word, [NONE], box)[0], scope, extra)
                return
            was_licensed, box.is_licensed = box.is_licensed, True
            self.read(rest, box, scope, extra)
            box.is_licensed = was_licensed
        satisfying = box.negated(word)
        thing = self.builder.introduce(satisfying)
        scope(thing, satisfying)
        self.predicate(rest, thing, satisfying.consequent(word), extra, "")

    def _coordination(
        self, tree: Tree, pair: tuple[Tree, Tree], box: Box, scope: Scope, extra: Sequence[Modifier]
    ) -> None:
        word = tree.word if conjuncts(tree) else tree.arguments[0].word
        assert word is not None
        right, left = pair
        is_apposition = word.spelling == "," and not word.has("and")
        if word.operator not in (Operator.AND, Operator.OR, Operator.NOR):
            self._unread(tree, box, scope)
            return
        self.builder.place(word, box)
        if is_apposition:

            def also(thing: Referent, inner: Box) -> None:
                self.predicate(right, thing, inner, (), "")
                scope(thing, inner)

            self.read(left, box, also, extra)
            return
        for part, inner in zip((left, right), branches(word, box, joins=_list_operator(tree))):
            self.read(part, inner, scope, extra)

    def _again(self, pronoun: Word, antecedent: Tree, box: Box, scope: Scope) -> None:
        """The thing that a pronoun refers to. Where that is out of reach it is an unknown name."""
        while antecedent.word and antecedent.word.is_anaphor and len(antecedent.arguments) == 1:
            antecedent = antecedent.arguments[0]
        known = antecedent.referent
        if known is None:
            known = self._latest.get(_positions(antecedent))
        word, pair = antecedent.word, conjuncts(antecedent)
        is_shared = pronoun.has("reflexive") or pronoun.entry.role == "possessive"
        if pronoun.has("placeholder"):
            scope(f"{pronoun.spelling} of {antecedent.key}", box)
        elif known is not None and box.can_see(known):
            scope(known, box)
        elif word is not None and (is_name(word) or word.operator == Operator.THE):
            with self.builder.quietly():
                read: list[Referent] = []
                self.read(antecedent, box, lambda thing, _: read.append(thing))
            scope(read[0], box)
        elif pair and word is not None and word.operator == Operator.AND and not is_shared:
            for part in reversed(pair):
                self._again(pronoun, part, box, scope)
        else:
            scope(f"what {antecedent.key} speaks of", box)

    def _name(self, word: Word) -> str:
        name = _SPEAKERS.get(word.spelling, word.spelling)
        if not word.has("thing") and name not in ("it", "this", "that", "these", "those", "they"):
            self.builder.form.people.add(name)
        return name

    def _unread(self, tree: Tree, box: Box, scope: Scope) -> None:
        """A noun phrase of unknown construction could be any quantifier."""
        word = next(tree.words(), None)
        if word is None:
            scope(tree.key, box)
            return

        def describe(thing: Referent, noun: Box) -> None:
            self.builder.unread(tree, noun, thing)

        self._count(Quantified(word, None, describe), tree.key, (NONE, NONE), box, scope)


_SPEAKERS = {"me": "i", "my": "i", "us": "we", "our": "we", "your": "you", "him": "he"}
_SPEAKERS |= {"his": "he", "her": "she", "its": "it", "them": "they", "their": "they"}


def branches(word: Word, box: Box, joins: Operator | None = None) -> tuple[Box, Box]:
    """The boxes for the two sides of "and", "or" or "nor"."""
    operator = joins or word.operator
    if operator == Operator.NOR:
        return box.negated(word), box.negated(word)
    if operator == Operator.AND:
        return box, box
    boxes = box.inner(UP, word), box.inner(UP, word)
    box.conditions.append(Or(boxes, word))
    return boxes


def _list_operator(tree: Tree) -> Operator | None:
    """A comma in a list means what the conjunction at the list's end does."""
    while tree.word is not None and tree.word.spelling == "," and conjuncts(tree):
        tree = tree.arguments[0]
    is_or = tree.word is not None and tree.word.operator == Operator.OR and conjuncts(tree)
    return Operator.OR if is_or else None


def _shared_determiner(tree: Tree) -> tuple[Tree, Tree] | None:
    """A man and woman are a man and a woman."""
    word = tree.word
    if word is None or not _takes_noun(word) or len(tree.arguments) != 1:
        return None
    noun = tree.arguments[0]
    pair = conjuncts(noun)
    is_nouns = noun.word is not None and noun.word.operator == Operator.AND and not stacked(noun)
    shares = word.has("bare") or word.operator in (Operator.SOME, Operator.THE, Operator.EVERY)
    if pair is None or not is_nouns or not (shares or word.operator == Operator.NO):
        return None
    return tree.with_argument(0, pair[0]), tree.with_argument(0, pair[1])


def _counts(word: Word, extra: Sequence[Modifier]) -> bool:
    """Whether digits are a quantity, as in "5 of the cats", and not a name like "1991"."""
    return word.spelling.isdigit() and bool(extra) and extra[0].word.spelling == "of"


def _takes_noun(word: Word) -> bool:
    return len(word.steps) == 1 and word.steps[0].argument == N


def _number(tree: Tree) -> str:
    return " ".join(word.spelling for word in tree.words() if word.entry.role == "noun")


def _positions(tree: Tree) -> frozenset[int | None]:
    return frozenset(word.position for word in tree.words())
