"""A Universal Dependencies tree, bent towards the grammar, and plain facts about its words.

It is bent in three ways: a conjunct hangs on the one before it, a comma that joins hangs on what it
joins, and what follows the subject of "there is" hangs on that subject.
"""

from __future__ import annotations

from catgut.english.uses import WordClass
from catgut.grammar.conllu import Tree

_CLASSES = {
    "NOUN": WordClass.NOUN,
    "PROPN": WordClass.NAME,
    "X": WordClass.NAME,
    "NUM": WordClass.NUMBER,
    "SYM": WordClass.NUMBER,
    "ADJ": WordClass.ADJECTIVE,
    "ADV": WordClass.ADVERB,
    "INTJ": WordClass.ADVERB,
    "PRON": WordClass.PRONOUN,
    "PUNCT": WordClass.MARK,
}
_CLAUSAL = ("root", "ccomp", "xcomp", "advcl", "acl", "parataxis", "csubj")
ARGUMENTS = ("nsubj", "obj", "iobj", "expl")
_QUESTION_WORDS = {"who", "whom", "whose", "what", "which", "when", "where", "why", "how"}
_QUESTION_WORDS |= {"whatever", "whoever", "whenever", "wherever", "whereby"}
_COMMAS = (",", "(", "[", "-", "--", "–", "—")


class BentTree:
    """Questions about the words of one tree, each of which is known by its index."""

    def __init__(self, tree: Tree) -> None:
        self.rows = tree.rows
        self.heads = [row.head for row in tree.rows]
        self.relations = [row.relation.partition(":")[0] for row in tree.rows]
        self.children: list[list[int]] = [[] for _ in tree.rows]
        for word, head in enumerate(self.heads):
            if head is not None:
                self.children[head].append(word)
        self.joining_commas: set[int] = set()
        for word in range(len(self.rows)):
            self._chain_conjuncts(word)
            self._lower_after_existential(word)
        for word in range(len(self.rows)):
            self._give_comma(word)

    # Bending the tree

    def _move(self, word: int, head: int) -> None:
        if (old := self.heads[word]) is not None:
            self.children[old].remove(word)
        self.heads[word] = head
        self.children[head] = sorted([*self.children[head], word])

    def _chain_conjuncts(self, word: int) -> None:
        conjuncts = self.find(word, "conj")
        for previous, conjunct in zip(conjuncts, conjuncts[1:]):
            self._move(conjunct, previous)

    def _lower_after_existential(self, word: int) -> None:
        if self.rows[word].lemma == "be" and self.find(word, "expl"):
            for subject in self.find(word, "nsubj")[:1]:
                for phrase in self.find(word, "obl"):
                    if word < subject < phrase:
                        self._move(phrase, subject)
                        self.relations[phrase] = "nmod"

    def _give_comma(self, word: int) -> None:
        """A phrase that no word introduces may be introduced by the comma beside it."""
        head, relation = self.heads[word], self.relations[word]
        if head is None or self.introducers(word) or self.find(word, "cc"):
            return
        inside = [one for one in self.subtree(word) if self.relations[one] != "punct"]
        if not inside:
            return
        if word > head and relation in ("conj", "appos", "parataxis", "list", "advcl", "nmod"):
            if relation == "parataxis" and self.is_quoting(word):
                return
            place, step = min(inside) - 1, -1
        elif word < head and relation == "advcl" and len(inside) > 1:
            place, step = max(inside) + 1, 1
        else:
            return
        while 0 <= place < len(self.rows) and self.relations[place] == "punct":
            if self.rows[place].form in _COMMAS and not self.children[place]:
                self._move(place, word)
                self.joining_commas.add(place)
                return
            place += step

    # Plain facts

    def find(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def subtree(self, word: int) -> list[int]:
        return [word, *(one for child in self.children[word] for one in self.subtree(child))]

    def depth(self, word: int) -> int:
        head = self.heads[word]
        return 0 if head is None else 1 + self.depth(head)

    def first_conjunct(self, word: int) -> int:
        head = self.heads[word]
        is_later = head is not None and self.relations[word] == "conj"
        return self.first_conjunct(head) if head is not None and is_later else word

    def subject(self, word: int) -> int | None:
        return next(iter(self.find(word, "expl", "nsubj", "csubj")), None)

    def is_question_word(self, word: int) -> bool:
        row = self.rows[word]
        is_relative = "PronType=Rel" in row.features or row.xpos == "WDT"
        return row.form.lower() in _QUESTION_WORDS or is_relative

    def question_word(self, word: int) -> int | None:
        """The question word or relative pronoun that this phrase is, or that opens it."""
        if self.is_question_word(word):
            return word
        before = [one for one in self.find(word, "det", "advmod", "amod", "nmod") if one < word]
        return self.question_word(before[0]) if before and not self.is_clause(word) else None

    def introducers(self, word: int) -> list[int]:
        """The prepositions, subordinators and question words at the front of a word's phrase."""
        found = self.find(word, "case", "mark")
        if self.is_clause(word):
            found += [
                child
                for child in self.find(word, "advmod", "obl", *ARGUMENTS)
                if child < word and self.question_word(child) is not None
            ]
        return sorted(found)

    def has_comma(self, word: int) -> bool:
        return any(child in self.joining_commas for child in self.children[word])

    def is_clause(self, word: int) -> bool:
        """Whether the word is the predicate of a clause, finite or not."""
        upos, relation = self.rows[word].upos, self.relations[self.first_conjunct(word)]
        if self.find(word, "cop", "nsubj", "csubj", "aux"):
            return True
        if upos in ("VERB", "AUX"):
            return relation not in ("amod", "compound", "case", "mark", "aux", "cop")
        return upos in ("ADJ", "ADV") and relation in _CLAUSAL

    def is_quoting(self, word: int) -> bool:
        """Whether it is a verb of saying whose clause comes first."""
        if any(clause < word for clause in self.find(word, "ccomp")):
            return True
        return (
            self.relations[word] == "parataxis"
            and self.rows[word].lemma in ("say", "add", "ask", "write", "explain", "tell", "think")
            and self.subject(word) is not None
            and not self.find(word, "ccomp", "obj")
        )

    def word_class(self, word: int) -> WordClass:
        row = self.rows[word]
        if row.upos == "_":
            return ~WordClass(0)
        if row.upos not in ("VERB", "AUX"):
            return _CLASSES.get(row.upos, WordClass.FUNCTION)
        if row.xpos == "VBG" or (row.xpos == "_" and row.form.lower().endswith("ing")):
            return WordClass.ING
        if row.xpos == "VBN" or "VerbForm=Part" in row.features:
            holder = self.heads[word] if self.relations[word] in ("aux", "cop") else word
            if holder is not None and not self.find(holder, "aux"):
                holder = self.first_conjunct(holder)
            before = [] if holder is None else [a for a in self.find(holder, "aux") if a < word]
            is_perfect = before and self.rows[before[-1]].lemma == "have"
            return WordClass.PERFECT if is_perfect else WordClass.PASSIVE
        if row.xpos == "VB" or "VerbForm=Inf" in row.features or "Mood=Imp" in row.features:
            return WordClass.BASE
        return ~WordClass(0) if row.xpos == row.features == "_" else WordClass.FINITE
