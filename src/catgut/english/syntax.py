"""The parts of a parsed sentence, by their names in grammar: heads, subjects and modifiers."""

from __future__ import annotations

from collections.abc import Iterator

from catgut.english.agreement import NUMBERS, PERSONS, binds
from catgut.english.features import Feature
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import Abstraction, Application, Lexical, Phrase, Tangle, Variable
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Function
from catgut.grammar.links import Antecedent, Part, Subject, children, without_links

N, NP, S = Atom("n"), Atom("np"), Atom("s")
VP = Function("\\", NP, S)

_THING = frozenset((Feature.SINGULAR, Feature.THING))


class Syntax:
    """One analysis of one sentence, as a tree that can be walked in any direction.

    Args:
        analysis: A reading whose derivation is no `Tangle`.

    Attributes:
        tree: The derivation without copying. ``links`` are the copies that it had.
        nodes: Every node of the tree, each after its parts.
        leaves: The node of each word.
        start: For each node, the position of its first word. ``stop`` is just past its last.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        assert not isinstance(analysis.derivation, Tangle)
        self.tree, self.links = without_links(analysis.derivation)
        self.nodes: list[Phrase] = []
        self.leaves: list[Lexical] = []
        self.parent: dict[Phrase, Phrase] = {}
        self.start: dict[Phrase, int] = {}
        self.stop: dict[Phrase, int] = {}
        self._visit(self.tree)

    def _visit(self, node: Phrase) -> None:
        self.start[node] = len(self.leaves)
        if isinstance(node, Lexical):
            self.leaves.append(node)
        for child in children(node):
            self.parent[child] = node
            self._visit(child)
        self.stop[node] = len(self.leaves)
        self.nodes.append(node)

    def entry(self, node: Phrase) -> Entry | None:
        """The entry of the word that takes the rest of a phrase as its arguments."""
        while isinstance(node, Application):
            node = node.function
        return self.analysis.tokens[node.position].entry if isinstance(node, Lexical) else None

    def word(self, node: Phrase) -> str:
        """That word in lower case, or the empty string."""
        entry = self.entry(node)
        return entry.word.lower() if entry else ""

    def role(self, node: Phrase) -> str:
        """That word's role, or the empty string."""
        entry = self.entry(node)
        return entry.role if entry else ""

    def tags(self, node: Phrase) -> frozenset[str]:
        """That word's tags."""
        entry = self.entry(node)
        return entry.tags if entry else frozenset()

    def lemma(self, node: Phrase) -> str:
        """That word's lemma, or the empty string."""
        entry = self.entry(node)
        return entry.lemma if entry else ""

    def words(self, node: Phrase) -> tuple[str, ...]:
        """All the words of a phrase."""
        tokens = self.analysis.tokens[self.start[node] : self.stop[node]]
        return tuple(token.entry.word for token in tokens)

    def arguments(self, node: Phrase) -> list[Phrase]:
        """The arguments that the phrase's word has taken, in the order in which it took them."""
        found = []
        while isinstance(node, Application):
            found.append(node.argument)
            node = node.function
        return found[::-1]

    def projections(self, node: Phrase) -> Iterator[Phrase]:
        """The node, and then the node with each further argument that it takes."""
        yield node
        while isinstance(parent := self.parent.get(node), Application) and parent.function is node:
            node = parent
            yield node

    def whole(self, node: Phrase) -> Phrase:
        """The node with all its arguments."""
        return list(self.projections(node))[-1]

    def taker(self, node: Phrase) -> Application | None:
        """The application in which the node is the argument."""
        parent = self.parent.get(node)
        return parent if isinstance(parent, Application) and parent.argument is node else None

    def ancestors(self, node: Phrase) -> Iterator[Phrase]:
        """The nodes above a node, nearest first."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def contains(self, outer: Phrase, inner: Phrase) -> bool:
        """Whether one node is another, or is above it. Either may be of another sentence."""
        return outer is inner or any(node is outer for node in self.ancestors(inner))

    def descendants(self, node: Phrase) -> Iterator[Phrase]:
        """The node and all below it, outermost first, but for what is under an abstraction."""
        yield node
        if not isinstance(node, Abstraction):
            for child in children(node):
                yield from self.descendants(child)

    def free_variables(self, node: Phrase) -> set[Variable]:
        """The hypotheses in a phrase that are discharged above it, as a relative's gap may be."""
        if isinstance(node, Variable):
            return {node}
        found = {variable for child in children(node) for variable in self.free_variables(child)}
        return found - {node.variable} if isinstance(node, Abstraction) else found

    # Noun phrases

    def modified_noun(self, node: Phrase) -> Phrase | None:
        """The noun or noun phrase that a determiner or a modifier has made into this one."""
        if not isinstance(node, Application) or node.argument.formula not in (N, NP):
            return None
        if node.formula not in (N, NP) or self.role(node) in ("noun", "verb"):
            return None
        is_coordination = self.role(node) == "coordinator" and not self.is_apposition(node)
        return None if is_coordination else node.argument

    def is_apposition(self, node: Phrase) -> bool:
        """Whether a phrase has a comma and a second name for the same: "Sue, a nurse"."""
        is_comma = self.word(node) == "," and self.role(node) == "coordinator"
        return is_comma and Feature.AND not in self.tags(node) and self.whole(node).formula == NP

    def head_noun(self, node: Phrase) -> Phrase:
        """What is left of a noun phrase without its determiner and its modifiers."""
        while inner := self.modified_noun(node):
            node = inner
        return node

    def noun_phrase(self, node: Phrase) -> Phrase:
        """The largest phrase that has this one's head noun."""
        while (taker := self.taker(node)) and self.modified_noun(taker) is node:
            node = taker
        return node

    def features(self, node: Phrase) -> frozenset[str]:
        """The tags of a noun phrase: number, person, gender, and the like."""
        if inner := self.modified_noun(node):
            features = self.features(inner) | self.tags(node) & {Feature.INDEFINITE, Feature.BARE}
            is_determiner = self.role(node) != "possessive" and inner.formula == N
            if is_determiner and not features & NUMBERS:
                return features | self.tags(node) & NUMBERS
            return features
        if self.role(node) == "noun":
            return self.tags(node)
        if self.role(node) != "coordinator":
            return _THING
        conjuncts = [self.features(conjunct) for conjunct in self.arguments(node)]
        persons = sorted(frozenset().union(*conjuncts) & PERSONS)[:1]
        is_plural = Feature.AND in self.tags(node) and (
            node.formula == NP or Feature.PLURAL in conjuncts[-1]
        )
        return frozenset([Feature.PLURAL, *persons] if is_plural else persons)

    # Predicates

    def is_modified(self, node: Phrase) -> bool:
        """Whether a predicate is another with an adverb, a negation, a phrase or a conjunct."""
        if not isinstance(node, Application) or not node.formula == node.argument.formula == VP:
            return False
        if node.slash == "\\" or self.role(node) == "adverb":
            return True
        takes_a_verb = self.tags(node) & {Feature.AUXILIARY, Feature.GOVERNS} or self.lemma(
            node
        ) in (
            "be",
            "going",
        )
        return self.role(node) == "transparent" and not takes_a_verb

    def layers(self, predicate: Phrase) -> list[Phrase]:
        """The predicate, and then what is left as each of its modifiers is taken away."""
        found = [predicate]
        while isinstance(node := found[-1], Application) and self.is_modified(node):
            found.append(node.argument)
        return found

    def predicate_of(self, node: Phrase) -> Phrase | None:
        """The predicate that a word makes once it has its complements, if it makes one."""
        return next((one for one in self.projections(node) if one.formula == VP), None)

    def subject(self, predicate: Phrase) -> Antecedent | None:
        """Whom a predicate is said of, through any auxiliaries, modifiers and control verbs."""
        parent = self.parent.get(predicate)
        if not isinstance(parent, Application):
            return None
        if parent.function is predicate:
            return self._named(parent.argument)
        entry, whole = self.entry(parent), self.whole(parent)
        if entry is not None and binds(entry):
            head = self.arguments(whole)[-1]
            return Part(head) if head.formula == NP else Subject(Part(predicate))
        objects = [node for node in self.arguments(parent) if node.formula == NP]
        is_controlled = self.role(parent) == "verb" and self.lemma(parent) != "promise"
        is_inverted = parent.formula == S and self.role(parent) == "transparent"
        if objects and (is_controlled or is_inverted):
            return self._named(objects[0])
        outer = self.predicate_of(parent)
        return None if outer is None else self.subject(outer)

    def _named(self, subject: Phrase) -> Antecedent | None:
        """A hypothetical subject is that of the predicate which discharges it."""
        if not isinstance(subject, Variable):
            return Part(subject)
        for node in self.ancestors(subject):
            if isinstance(node, Abstraction) and node.variable is subject and node.formula == VP:
                return self.subject(node)
        return None

    def features_of(self, antecedent: Antecedent) -> frozenset[str]:
        """The tags of a noun phrase, or of the noun that a relative clause is said of."""
        if isinstance(antecedent, Part):
            return self.features(antecedent.node)
        taker = self.taker(antecedent.predicate.node)
        head = self.arguments(self.whole(taker))[-1] if taker else None
        return self.features(head) if head and head.formula in (N, NP) else frozenset()
