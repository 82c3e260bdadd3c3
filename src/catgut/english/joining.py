r"""The parses of several sentences as one, with each full stop as a word of type ``(s\s)/s``."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from catgut.english.ellipsis.meanings import connective
from catgut.english.sentences import Sentence
from catgut.english.syntax import S
from catgut.english.tokens import STOPS
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.derivations import Application, Lexical, Phrase, Tangle
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Function
from catgut.grammar.links import Link, with_links

LONGEST_CHAIN = 64
"""Up to this many sentences branch to the right. A longer text is halved until its parts do, so
that no term or derivation is deeper than Python can recurse."""


def joint(tokens: Sequence[str]) -> Token:
    """The word between two sentences or clauses: a stop, with any "And" after it, or "and"."""
    return Token(" ".join(tokens), connective(tokens[0]).entry)


class Text:
    """One parse of each sentence, joined. A conjunction binds more tightly than a stop.

    Args:
        sentences: The parses.
        joints: The word between each two.

    Attributes:
        tokens: The words of the whole text.
    """

    def __init__(self, sentences: Sequence[Sentence], joints: Sequence[Token]) -> None:
        self.sentences, self.joints = sentences, joints
        self.is_tangled = any(isinstance(one.analysis.derivation, Tangle) for one in sentences)
        self.tokens: list[Token] = []
        self._starts: list[int] = []
        for sentence, following in itertools.zip_longest(sentences, joints):
            self._starts.append(len(self.tokens))
            self.tokens += sentence.analysis.tokens
            if following is not None:
                self.tokens.append(following)
        self._positions: dict[Phrase, int] = {}
        self._heads: dict[Phrase, int] = {}
        """For a joined tree, the position of its joint. For a sentence, -1 less its index."""
        self._joins: list[tuple[Phrase, int, Phrase]] = []
        self._tree = self._join(0, len(sentences))

    def _join(self, start: int, stop: int) -> Phrase:
        """The tree of the sentences from ``start`` up to ``stop``."""
        if stop - start == 1:
            return self._sentence(start)
        cuts = [cut for cut in range(start + 1, stop) if self.joints[cut - 1].entry.word in STOPS]
        cuts = cuts or list(range(start + 1, stop))
        if len(cuts) >= LONGEST_CHAIN:
            cuts = [cuts[len(cuts) // 2]]
        bounds = [start, *cuts, stop]
        trees = [self._join(first, last) for first, last in itertools.pairwise(bounds)]
        tree = trees.pop()
        for cut in reversed(cuts):
            tree = self._joined(trees.pop(), self._starts[cut] - 1, tree)
        return tree

    def _sentence(self, place: int) -> Phrase:
        sentence = self.sentences[place]
        if self.is_tangled:
            tree: Phrase = Lexical(S, place)
        else:
            tree = sentence.syntax.tree
            for leaf in sentence.syntax.leaves:
                self._positions[leaf] = self._starts[place] + leaf.position
        self._heads[tree] = -1 - place
        return tree

    def _joined(self, left: Phrase, position: int, right: Phrase) -> Phrase:
        """A heading or a fragment is no clause, so the joint takes whatever type each side has."""
        taking_left = Function("\\", left.formula, S)
        formula = Function("/", right.formula, taking_left)
        text, entry = self.tokens[position]
        if formula != entry.type:
            self.tokens[position] = Token(text, replace(entry, type=formula, refined=formula))
        word = Lexical(formula, position)
        self._positions[word] = position
        tree = Application(S, "\\", Application(taking_left, "/", word, right), left)
        self._heads[tree] = position
        self._joins.append((left, position, right))
        return tree

    def analysis(self, links: Sequence[Link], entries: Mapping[Phrase, Entry]) -> Analysis | None:
        """The reading with these links, or None if LCC has none.

        Args:
            links: The links between nodes of the sentences' trees.
            entries: The entry of each word that a link has made an anaphor.
        """
        tokens = list(self.tokens)
        for node, entry in entries.items():
            tokens[self._positions[node]] = Token(tokens[self._positions[node]].text, entry)
        words = {
            node: Lexical(tokens[position].entry.formula or node.formula, position)
            for node, position in self._positions.items()
        }
        derivation = with_links(self._tree, links, words)
        goal = S if self.joints else self.sentences[0].analysis.goal
        return None if derivation is None else Analysis(tuple(tokens), goal, derivation)

    def reduction(self) -> Analysis:
        """The pregroup reduction: each sentence's cups, and cups from each joint to its sides."""
        sizes = (len(token.entry.wires) for token in self.tokens)
        first_wire = [0, *itertools.accumulate(sizes)]
        cups: list[tuple[int, int]] = []
        open_wires: dict[int, list[int]] = {}
        for place, (sentence, start) in enumerate(zip(self.sentences, self._starts)):
            offset, end = first_wire[start], first_wire[start + len(sentence.analysis.tokens)]
            own = [(i + offset, j + offset) for i, j in sentence.analysis.cups or ()]
            open_wires[-1 - place] = sorted(set(range(offset, end)).difference(*own))
            cups += own
        for left, position, right in self._joins:
            lefts, rights = open_wires[self._heads[left]], open_wires[self._heads[right]]
            middle = first_wire[position] + len(lefts)
            cups += [(wire, middle - 1 - index) for index, wire in enumerate(lefts)]
            cups += [(middle + len(rights) - index, wire) for index, wire in enumerate(rights)]
            open_wires[position] = [middle]
        ordered = tuple(sorted(cups))
        plain = None if self.is_tangled else self.analysis((), {})
        derivation = plain.derivation if plain else Tangle(ordered)
        return Analysis(tuple(self.tokens), S, derivation, ordered)
