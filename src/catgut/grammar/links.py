r"""A derivation as a tree without copying, and the links from its anaphors to their antecedents.

The prover finds a sentence's structure and its links in one search. Where they are chosen apart,
`with_links` puts them together again as a derivation of LCC, in which each link is one use of
``E|``, and `without_links` takes such a derivation apart.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catgut.grammar.derivations import (
    Abstraction,
    Application,
    Binding,
    Lexical,
    Pairing,
    Phrase,
    Unpairing,
    Variable,
)
from catgut.grammar.formulas import Function


@dataclass(frozen=True)
class Part:
    r"""What is copied: the phrase ``node``, less the phrase ``hole`` if there is one.

    The hole is at the phrase's right edge if ``slash`` is ``/``, and at its left if it is ``\``.
    So "wants to buy" is "wants to buy a car" with a hole for "a car".
    """

    node: Phrase
    hole: Phrase | None = None
    slash: str = "/"


@dataclass(frozen=True)
class Subject:
    """The hypothetical subject of a predicate. A pronoun that takes it follows each copy."""

    predicate: Part


Antecedent = Part | Subject


class Link(NamedTuple):
    """An anaphor in a tree, and the antecedent that it is applied to."""

    antecedent: Antecedent
    anaphor: Phrase


def children(node: Phrase) -> tuple[Phrase, ...]:
    """The parts of a node in a tree without copying, in the order of their words."""
    if isinstance(node, Application):
        if node.slash == "/":
            return node.function, node.argument
        return node.argument, node.function
    if isinstance(node, Abstraction):
        return (node.body,)
    if isinstance(node, Pairing):
        return node.first, node.second
    if isinstance(node, Unpairing):
        return node.pair, node.body
    return ()


def without_links(derivation: Phrase) -> tuple[Phrase, list[Link]]:
    """A new, η-reduced tree in which each anaphor has the type that it stands for, and the links.

    Args:
        derivation: The derivation to take apart.
    """
    links: list[Link] = []
    stands_for: dict[Phrase, Phrase] = {}

    def tree(node: Phrase) -> Phrase:
        while isinstance(node, Binding):
            antecedent, anaphor = tree(node.antecedent), tree(node.anaphor)
            links.append(Link(Part(antecedent), anaphor))
            if isinstance(anaphor, Lexical | Application):
                anaphor.formula = node.resolved.formula
            stands_for[node.kept], stands_for[node.resolved] = antecedent, anaphor
            node = node.body
        if isinstance(node, Lexical):
            return Lexical(node.formula, node.position)
        if isinstance(node, Variable):
            return stands_for.get(node, node)
        parts = [tree(child) for child in children(node)]
        if isinstance(node, Abstraction) and not any(_binds(node, link) for link in links):
            return _abstraction(node, parts[0])
        return _rebuilt(node, parts)

    return tree(derivation), links


def with_links(
    tree: Phrase, links: Sequence[Link], words: Mapping[Phrase, Lexical]
) -> Phrase | None:
    r"""The derivation that copies each link's antecedent for its anaphor.

    Args:
        tree: A derivation without copying, in which an anaphor has the type that it stands for.
        links: The links. Those of one anaphor are in the order of their antecedents.
        words: What takes the place of each word of the tree: the word at its final position, and
            with its full type if it is an anaphor.

    Returns:
        The derivation, or None if LCC has none with all these links: an antecedent must end before
        its anaphor starts, and no copy may carry a hypothesis out of its scope.

    >>> from catgut.grammar.formulas import parse_formula
    >>> np, s, verb, itself = map(parse_formula, ["np", "s", r"(np\s)/np", "np|np"])
    >>> alice, loves, herself = Lexical(np, 0), Lexical(verb, 1), Lexical(np, 2)
    >>> tree = Application(s, "\\", Application(verb.result, "/", loves, herself), alice)
    >>> words = {alice: alice, loves: loves, herself: Lexical(itself, 2)}
    >>> binding = with_links(tree, [Link(Part(alice), herself)], words)
    >>> binding.antecedent.position, binding.anaphor.position
    (0, 2)
    """
    expansion = _Expansion(link.antecedent for link in links)
    expanded = expansion.expand(tree)
    pairs = [
        _Pair(expansion.antecedents[link.antecedent], expansion.nodes[link.anaphor])
        for link in links
    ]
    scopes = _scopes(expanded, pairs)
    return None if scopes is None else _Binder(scopes, words).scope(None, expanded)


class _Pair(NamedTuple):
    """A link whose antecedent has been made a node of the tree."""

    antecedent: Phrase
    anaphor: Phrase


def _binds(node: Abstraction, link: Link) -> bool:
    return link.antecedent == Part(node.variable)


def _rebuilt(node: Phrase, parts: Sequence[Phrase]) -> Phrase:
    """The node on other `children`."""
    if isinstance(node, Application):
        function, argument = parts if node.slash == "/" else reversed(parts)
        return Application(node.formula, node.slash, function, argument)
    if isinstance(node, Abstraction):
        return Abstraction(node.formula, node.variable, parts[0])
    if isinstance(node, Pairing):
        return Pairing(node.formula, parts[0], parts[1])
    if isinstance(node, Unpairing):
        return Unpairing(node.formula, parts[0], node.first, node.second, parts[1])
    return node


def _abstraction(node: Abstraction, body: Phrase) -> Phrase:
    """The abstraction over another body, where ``λx. f x`` is ``f``."""
    if (
        isinstance(body, Application)
        and body.argument is node.variable
        and body.slash == node.formula.slash
    ):
        return body.function
    return Abstraction(node.formula, node.variable, body)


class _Expansion:
    """Makes each antecedent a node of its own: ``M[N]`` becomes ``(λy. M[y]) N``."""

    def __init__(self, antecedents: Iterable[Antecedent]) -> None:
        self.parts: dict[Phrase, list[Part]] = {}
        self.with_subject: set[Part] = set()
        for antecedent in antecedents:
            part = antecedent.predicate if isinstance(antecedent, Subject) else antecedent
            if isinstance(antecedent, Subject):
                self.with_subject.add(part)
            known = self.parts.setdefault(part.node, [])
            if part not in known:
                known.insert(0 if part.hole is None else len(known), part)
        self.variables: dict[Phrase, Variable] = {}
        """The hypothesis that stands in each hole, while its part is expanded."""
        self.nodes: dict[Phrase, Phrase] = {}
        self.antecedents: dict[Antecedent, Phrase] = {}

    def expand(self, node: Phrase) -> Phrase:
        return self.variables.get(node) or self._around(node, self.parts.get(node, []))

    def _around(self, node: Phrase, parts: Sequence[Part]) -> Phrase:
        """The node, inside an expansion for each of its parts. The first is outermost."""
        if not parts:
            self.nodes[node] = _rebuilt(node, [self.expand(child) for child in children(node)])
            return self.nodes[node]
        part = parts[0]
        if part.hole is None:
            self.antecedents[part] = self._over_subject(part, self._around(node, parts[1:]))
            return self.antecedents[part]
        filler = self.expand(part.hole)
        variable = self.variables[part.hole] = Variable(part.hole.formula)
        body = self._around(node, parts[1:])
        if part.slash == "/":
            body = self._over_subject(part, body)
        else:
            self.antecedents[Subject(part)] = variable
        formula = Function(part.slash, variable.formula, body.formula)
        self.antecedents[part] = Abstraction(formula, variable, body)
        return Application(body.formula, part.slash, self.antecedents[part], filler)

    def _over_subject(self, part: Part, predicate: Phrase) -> Phrase:
        """``λx. predicate x``, if a pronoun is to take ``x``."""
        formula = predicate.formula
        if part not in self.with_subject or not isinstance(formula, Function):
            return predicate
        subject = self.antecedents[Subject(part)] = Variable(formula.argument)
        clause = Application(formula.result, formula.slash, predicate, subject)
        return Abstraction(formula, subject, clause)


_Scopes = dict[Phrase | None, list[_Pair]]
"""The links that are made just inside each node that binds a hypothesis, or at the root (None)."""


def _scopes(tree: Phrase, pairs: Sequence[_Pair]) -> _Scopes | None:
    """Each link goes as near to the root as its hypotheses allow, in the order of antecedents."""
    by_anaphor: dict[Phrase, list[_Pair]] = {}
    for pair in pairs:
        by_anaphor.setdefault(pair.anaphor, []).append(pair)
    hypotheses: dict[Phrase, frozenset[Variable]] = {}  # What each finished node depends on.
    order: dict[Phrase, int] = {}
    open_binders: list[tuple[Phrase, set[Variable], int]] = []
    scopes: _Scopes = {}

    def place(pair: _Pair, needed: frozenset[Variable]) -> bool:
        for binder, bound, opened in reversed(open_binders):
            if needed & bound:
                scopes.setdefault(binder, []).append(pair)
                return order[pair.antecedent] >= opened
        scopes.setdefault(None, []).append(pair)
        return True

    def visit(node: Phrase) -> bool:
        needed = frozenset([node] if isinstance(node, Variable) else [])
        for child in children(node):
            bound = _bound_in(node, child)
            if bound:
                open_binders.append((node, bound, len(order)))
            if not visit(child):
                return False
            if bound:
                open_binders.pop()
            needed |= hypotheses[child] - bound
        for pair in by_anaphor.get(node, ()):
            if pair.antecedent not in hypotheses:
                return False
            needed |= hypotheses[pair.antecedent]
            if not place(pair, needed):
                return False
        hypotheses[node], order[node] = needed, len(order)
        return True

    if not visit(tree) or hypotheses[tree]:
        return None
    for found in scopes.values():
        found.sort(key=lambda pair: order[pair.antecedent])
    return scopes


def _bound_in(node: Phrase, child: Phrase) -> set[Variable]:
    if isinstance(node, Abstraction):
        return {node.variable}
    if isinstance(node, Unpairing) and child is node.body:
        return {node.first, node.second}
    return set()


class _Binder:
    """Writes the derivation, with a `Binding` for each link."""

    def __init__(self, scopes: _Scopes, words: Mapping[Phrase, Lexical]) -> None:
        self.scopes = scopes
        self.written: dict[Phrase, Phrase] = dict(words.items())

    def scope(self, binder: Phrase | None, body: Phrase) -> Phrase:
        copies = []
        for pair in self.scopes.get(binder, ()):
            antecedent, anaphor = self.write(pair.antecedent), self.write(pair.anaphor)
            assert isinstance(anaphor.formula, Function)
            kept, resolved = Variable(antecedent.formula), Variable(anaphor.formula.result)
            self.written[pair.antecedent], self.written[pair.anaphor] = kept, resolved
            copies.append((antecedent, kept, anaphor, resolved))
        result = self.write(body)
        for antecedent, kept, anaphor, resolved in reversed(copies):
            result = Binding(result.formula, antecedent, kept, anaphor, resolved, result)
        return result

    def write(self, node: Phrase) -> Phrase:
        if node in self.written:
            return self.written[node]
        if isinstance(node, Abstraction):
            return _abstraction(node, self.scope(node, node.body))
        if isinstance(node, Unpairing):
            return _rebuilt(node, [self.write(node.pair), self.scope(node, node.body)])
        written = _rebuilt(node, [self.write(child) for child in children(node)])
        if isinstance(written, Application) and isinstance(written.function.formula, Function):
            written.formula = written.function.formula.result
        return written
