"""Short generated sentences with their trees, for ``train_tagger.py``.

Web text has few sentences like "Dogs that bark never bite", in the present tense and with hardly
a function word, yet they are what users of catgut type. These are made of WordNet's commoner words
at random, so they teach grammar and no meaning.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from catgut.english.conjugation import Form, conjugate
from catgut.english.function_words import definitions
from catgut.english.names import GIVEN_NAMES
from catgut.english.verbs import INTRANSITIVE, TRANSITIVE
from catgut.grammar.conllu import Row, Tree
from catgut.words.pack import Analysis, english_pack

FORMS = {"past": Form.PAST, "ing": Form.ING}
CONCRETE = ("artifact", "food", "plant", "object", "substance", "communication", "body")
PREPOSITIONS = ("in", "on", "at", "with", "from", "to", "for", "near", "after", "through", "into")
TIMES = ("day", "night", "week", "morning", "evening", "year", "month", "summer", "weekend")
TIME_WORDS = ("every", "last", "next", "this", "all", "each")
PRONOUNS = {True: ("we", "they", "you"), False: ("he", "she", "it")}
DETERMINERS = {True: ("the", "some", "all", "no", "most", "many", "few", "these")}
DETERMINERS[False] = ("the", "the", "a", "a", "every", "no", "this", "each", "some")


@dataclass(eq=False)
class Word:
    """A word with its dependents, in order on each side."""

    form: str
    upos: str
    xpos: str = "_"
    relation: str = "root"
    left: list[Word] = field(default_factory=list)
    right: list[Word] = field(default_factory=list)

    def before(self, other: Word, relation: str) -> Word:
        other.relation = relation
        self.left.insert(0, other)
        return self

    def after(self, other: Word, relation: str) -> Word:
        other.relation = relation
        self.right.append(other)
        return self

    def words(self, head: Word | None = None) -> list[tuple[Word, Word | None]]:
        """Each word of the phrase with its head."""
        left = [pair for one in self.left for pair in one.words(self)]
        return [*left, (self, head), *(pair for one in self.right for pair in one.words(self))]


def inflected(lemma: str, pos: str, inflection: str) -> str | None:
    """The form, if the pack reads it back as that."""
    form = conjugate(lemma, FORMS.get(inflection, Form.THIRD_PERSON))
    if pos == "n" and lemma.endswith("man"):
        form = lemma.removesuffix("man") + "men"
    return form if Analysis(lemma, pos, inflection) in english_pack().analyses(form) else None


class Generator:
    def __init__(self, rng: random.Random) -> None:
        self.rng, pack = rng, english_pack()
        self.lists: dict[str, list[str]] = {}
        for lemma in pack:
            if not lemma.isalpha() or len(lemma) < 3 or lemma in definitions():
                continue
            for pos, senses in pack.senses(lemma).items():
                # A commoner word is listed more often.
                for kind in self._kinds(lemma, pos) if senses.tags >= 2 else ():
                    self.lists.setdefault(kind, []).extend([lemma] * round(senses.tags**0.5))

    @staticmethod
    def _kinds(lemma: str, pos: str) -> list[str]:
        pack = english_pack()
        if pos == "v":
            frames = pack.frames(lemma)
            return [
                kind
                for kind, numbers in (("intransitive", (1, 2)), ("transitive", TRANSITIVE.numbers))
                if 3 * sum(frames.get(number, 0) for number in numbers) >= max(frames.values())
                and (kind == "transitive" or set(INTRANSITIVE.numbers) & set(frames))
            ]
        if pos == "n" and not pack.is_proper(lemma):
            kind = pack.noun_class(lemma)
            if kind in ("food", "substance"):
                return ["thing", "mass"]
            return (
                ["agent"] if kind in ("person", "animal") else ["thing"] if kind in CONCRETE else []
            )
        return (
            ["adjective"] if pos == "a" else ["adverb"] if pos == "r" and lemma[-2:] == "ly" else []
        )

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, kind: str, pos: str = "", inflection: str = "") -> str:
        while True:
            lemma = self.rng.choice(self.lists[kind])
            if form := inflected(lemma, pos, inflection) if inflection else lemma:
                return form

    def one_of(self, forms: Sequence[str], upos: str, xpos: str = "_") -> Word:
        return Word(self.rng.choice(forms), upos, xpos)

    def noun_phrase(self, kind: str, is_plural: bool, depth: int) -> Word:
        if not is_plural and self.chance(0.3 if kind == "agent" else 0.03):
            return Word(self.rng.choice(list(GIVEN_NAMES)).title(), "PROPN")
        is_mass = kind == "thing" and not is_plural and self.chance(0.25)
        form = self.pick("mass" if is_mass else kind, "n", "plural" if is_plural else "")
        noun = Word(form, "NOUN")
        if self.chance(0.07):
            noun.before(Word(self.pick("thing"), "NOUN"), "compound")
        if self.chance(0.25):
            noun.before(Word(self.pick("adjective"), "ADJ"), "amod")
        if self.chance(0.05):
            owner = self.noun_phrase("agent", False, depth=1).after(
                Word("'s", "PART", "POS"), "case"
            )
            noun.before(owner, "nmod:poss")
        elif self.chance(0.1):
            noun.before(self.one_of(("his", "her", "their", "my"), "PRON"), "nmod:poss")
        elif self.chance(0.35 if is_plural or is_mass else 0.9):
            noun.before(self.one_of(DETERMINERS[is_plural], "DET"), "det")
        if depth < 1 and self.chance(0.2 if kind == "agent" else 0.05):
            noun.after(self.relative_clause(kind, is_plural), "acl:relcl")
        elif depth < 1 and self.chance(0.08):
            noun.after(
                self.prepositional(("of", "in", "with", "from") if kind == "agent" else ["of"]),
                "nmod",
            )
        elif depth < 1 and is_plural and self.chance(0.1):
            other = self.noun_phrase(kind, is_plural, depth + 1)
            noun.after(other.before(self.one_of(("and", "and", "or"), "CCONJ"), "cc"), "conj")
        return noun

    def time(self) -> Word:
        return self.one_of(TIMES, "NOUN").before(self.one_of(TIME_WORDS, "DET"), "det")

    def subject(self, is_plural: bool, depth: int) -> Word:
        """A subject with its relation, which for a clause is ``csubj``."""
        draw = self.rng.random()
        if is_plural or depth or draw > 0.12:
            if self.chance(0.12):
                subject = self.one_of(PRONOUNS[is_plural], "PRON")
            else:
                subject = self.noun_phrase(
                    "agent" if self.chance(0.8) else "thing", is_plural, depth
                )
            subject.relation = "nsubj"
            return subject
        if draw < 0.04:
            subject = self.clause(1).before(
                self.one_of(("that", "that", "whether"), "SCONJ"), "mark"
            )
        elif draw < 0.06:
            subject = self.predicate(False, "base", 1).before(Word("to", "PART"), "mark")
        elif draw < 0.1:
            subject = self.predicate(False, "ing", 1)
        else:
            name = Word(self.rng.choice(list(GIVEN_NAMES)).title(), "PROPN", relation="nsubj")
            other = self.noun_phrase("agent", False, 1).before(Word(",", "PUNCT"), "punct")
            return name.after(other, "appos").after(Word(",", "PUNCT"), "punct")
        subject.relation = "csubj"
        return subject

    def prepositional(self, prepositions: Sequence[str]) -> Word:
        noun = self.noun_phrase("thing", self.chance(0.3), depth=1)
        return noun.before(self.one_of(prepositions, "ADP"), "case")

    def relative_clause(self, kind: str, is_plural: bool) -> Word:
        pronoun = self.one_of(
            ("who", "that") if kind == "agent" else ("that", "which"), "PRON", "WDT"
        )
        if self.chance(0.06):
            owned = Word(self.pick("agent"), "NOUN").before(Word("whose", "PRON"), "nmod:poss")
            return self.predicate(False, self.tense(), depth=1).before(owned, "nsubj")
        if self.chance(0.7):
            return self.predicate(is_plural, self.tense(), depth=1).before(pronoun, "nsubj")
        has_plural_subject = self.chance(0.5)
        verb = self.verb("transitive", has_plural_subject, self.tense())
        verb.before(self.noun_phrase("agent", has_plural_subject, depth=1), "nsubj")
        return verb.before(pronoun, "obj")

    def tense(self) -> str:
        return "past" if self.chance(0.3) else "present"

    def verb(self, kind: str, is_plural: bool, tense: str) -> Word:
        if tense == "present":
            form = self.pick(kind, "v", "" if is_plural else "s")
            return Word(form, "VERB", "VBP" if is_plural else "VBZ")
        xpos = {"past": "VBD", "ing": "VBG", "base": "VB"}[tense]
        return Word(self.pick(kind, "v", "" if tense == "base" else tense), "VERB", xpos)

    def predicate(self, is_plural: bool, tense: str, depth: int, has_object: bool = False) -> Word:
        has_object = has_object or self.chance(0.55)
        verb = self.verb("transitive" if has_object else "intransitive", is_plural, tense)
        if has_object and depth < 1 and self.chance(0.06):
            other = self.verb("transitive", is_plural, tense)
            verb.after(other.before(Word("and", "CCONJ"), "cc"), "conj")
        if has_object:
            kind = "agent" if self.chance(0.4) else "thing"
            verb.after(self.noun_phrase(kind, self.chance(0.5), depth), "obj")
        if self.chance(0.12):
            verb.after(Word(self.pick("adverb"), "ADV"), "advmod")
        if self.chance(0.2 if depth < 1 else 0.05):
            verb.after(self.prepositional(PREPOSITIONS), "obl")
        if self.chance(0.05):
            verb.after(self.time(), "obl:unmarked")
        if self.chance(0.08):
            verb.before(self.one_of(("never", "often", "always", "also"), "ADV"), "advmod")
        if depth < 1 and self.chance(0.15):
            other = self.predicate(is_plural, tense, depth + 1)
            verb.after(other.before(self.one_of(("and", "and", "or"), "CCONJ"), "cc"), "conj")
        return verb

    def clause(self, depth: int) -> Word:
        is_plural = self.chance(0.5)
        tense = self.rng.choice(["ing", "base", "adjective"]) if self.chance(0.25) else self.tense()
        copula = self.one_of(["are"] if is_plural else ("is", "is", "was", "'s"), "AUX", "VBZ")
        if tense == "adjective":
            head = Word(self.pick("adjective"), "ADJ").before(copula, "cop")
        else:
            head = self.predicate(is_plural, tense, depth)
        if tense in ("ing", "base"):
            modal = self.one_of(("can", "will", "must", "should", "may"), "AUX", "MD")
            head.before(copula if tense == "ing" else modal, "aux")
        subject = self.subject(is_plural, depth)
        if copula.form == "'s" and (subject.right or subject.upos not in ("PRON", "PROPN")):
            copula.form = "is"
        return head.before(subject, subject.relation)

    def sentence(self) -> Tree:
        draw = self.rng.random()
        root = self.predicate(True, "base", 1, has_object=True) if draw < 0.04 else self.clause(0)
        if 0.04 < draw < 0.16:
            root.after(self.clause(1).before(self.one_of(("and", "but"), "CCONJ"), "cc"), "conj")
        elif 0.16 < draw < 0.22:
            condition = self.clause(1).before(
                self.one_of(("if", "because", "while"), "SCONJ"), "mark"
            )
            if self.chance(0.5):
                root.after(condition, "advcl")
            else:
                root.before(Word(",", "PUNCT"), "punct").before(condition, "advcl")
        pairs = root.words()
        places = {word: place for place, (word, _) in enumerate(pairs)}
        first = pairs[0][0]
        first.form = first.form[0].upper() + first.form[1:]
        rows = [
            Row(
                form=word.form,
                head=None if head is None else places[head],
                relation=word.relation,
                upos=word.upos,
                xpos=word.xpos,
            )
            for word, head in pairs
        ]
        return Tree(" ".join(row.form for row in rows).replace(" ,", ","), rows)
