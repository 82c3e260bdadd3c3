"""A derivation as a network of its words, under any way of copying. This needs no DisCoPy."""

from __future__ import annotations

import functools
from collections.abc import Callable

from catgut._limits import bounded_depth
from catgut.diagram.copying import FROBENIUS, Copying, CopyingSource, find_copying
from catgut.diagram.reflection import Bundle, Plugboard, reflect, reify
from catgut.errors import CatgutError
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.derivations import Tangle, interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Formula
from catgut.grammar.pregroup import Simple, to_formula, turned_back
from catgut.grammar.terms import Const, Project, Term, Value, evaluate
from catgut.network.graph import Builder, Network, Node


def word_node(entry: Entry, wires: tuple[int, ...], position: int | None = None) -> Node:
    """A word's node. Its key is its position, or its entry if another word's meaning brings it."""
    key = entry if position is None else position
    return Node(entry.word, wires, entry.wires, key=key, entry=entry)


def sentence_network(analysis: Analysis, copy: CopyingSource = "cartesian") -> Network:
    """A node for each word. A word with a lexical meaning gives way to that meaning.

    Under a linear copying each word occurs once. Under Cartesian copying the copies are pushed up
    to the words, by taking the reading's normal term, and so words repeat.
    """
    copying = find_copying(copy)
    if not copying.is_linear and not copying.repeats_words:
        raise CatgutError(
            f"the copying {copying.name} is a function on Python values, so it needs a direct "
            "semantics; for tensors use Copying.from_array or Copying.from_diagram"
        )
    with bounded_depth("the reading"):
        if copying.is_linear or isinstance(analysis.derivation, Tangle):
            return with_meanings(words_network(analysis, copying))
        return term_network(analysis.term, analysis.goal_formula)


def words_network(analysis: Analysis, copying: Copying = FROBENIUS) -> Network:
    """The words in a row, as they stand, and under them the wires of the derivation."""
    board = Plugboard()
    builder, rows = board.builder, []
    for position, (_, entry) in enumerate(analysis.tokens):
        rows.append(builder.wires(entry.wires))
        builder.add(word_node(entry, rows[-1], position))
    if isinstance(analysis.derivation, Tangle):
        return _joined_by_cups(builder, analysis.derivation, analysis)

    def word(position: int) -> Value:
        return reflect(
            board, formula_of_word(analysis.tokens[position].entry), Bundle(rows[position])
        )

    with bounded_depth("the reading"):
        value = interpret(analysis.derivation, word, functools.partial(board.copy, copying))
        return board.network(analysis.goal_formula, reify(board, analysis.goal_formula, value))


def _joined_by_cups(builder: Builder, tangle: Tangle, analysis: Analysis) -> Network:
    cupped = {wire for cup in tangle.cups for wire in cup}
    left_open = [wire for wire in range(len(builder.atoms)) if wire not in cupped]
    for cup in tangle.cups:
        builder.join(*cup)
    return builder.build(left_open, analysis.goal_wires)


def formula_of_word(entry: Entry) -> Formula:
    """The type of a word that is to act as a function of its arguments."""
    formula = entry.formula or to_formula(turned_back(entry.wires))
    if formula is None:
        raise CatgutError(
            f"{entry.word!r} cannot be lifted to the type {entry.type_text}, which is no function "
            "of its arguments: give it an array, or a Channel, on all its wires"
        )
    return formula


def with_meanings(network: Network) -> Network:
    """The network with each word's lexical meaning in the word's place."""
    if not any(map(has_meaning, network.boxes())):
        return network

    def image(node: Node) -> Network | Node:
        return term_network(node.entry.meaning, node.entry.formula) if has_meaning(node) else node

    return network.substitute(image)


def has_meaning(node: Node) -> bool:
    """Whether this is a word that the lexicon defines by a term."""
    return node.entry is not None and node.entry.meaning is not None


def term_network(term: Term, formula: Formula) -> Network:
    """The network of a normal term: a node for each occurrence of a word, in spoken order.

    A variable that stays bound, as in "everyone loves his code", cannot be pushed up to a word. The
    word that binds it is a tensor, which tries it on basis vectors only, and on those a spider is
    an exact copy. So it is a spider.
    """
    board = Plugboard()
    other_halves: dict[tuple[int, Term], list[Value]] = {}

    def occurrence(word: Const) -> Value:
        node = word_node(word.entry, board.builder.wires(word.entry.wires), word.position)
        board.builder.add(node)
        return reflect(board, word.entry.formula, Bundle(node.wires, words=(node,)))

    def half(projection: Project, evaluate_pair: Callable[[], Value]) -> Value:
        """The two projections of one pair are the two halves of one tensor."""
        index, pair = projection.index, projection.parts[0]
        if waiting := other_halves.get((index, pair)):
            return waiting.pop(0)
        halves = evaluate_pair()
        other_halves.setdefault((1 - index, pair), []).append(halves[1 - index])
        return halves[index]

    result = reify(board, formula, evaluate(term, occurrence, half=half))
    board.builder.nodes = list(dict.fromkeys([*result.words, *board.builder.nodes]))
    return board.network(formula, result)


def as_reduction(network: Network) -> Analysis | None:
    """The analysis of a network that is nothing but words and cups, if it is one."""
    if network.inputs or any(node.entry is None or node.conjugate for node in network.nodes):
        return None
    ends: dict[int, list[int]] = {}
    for place, wire in enumerate(wire for node in network.nodes for wire in node.wires):
        ends.setdefault(wire, []).append(place)
    left_open = [wire for wire, places in ends.items() if len(places) == 1]
    has_spiders = any(len(places) > 2 for places in ends.values())
    has_loops = len(ends) < len(network.atoms)
    if has_spiders or has_loops or left_open != list(network.boundary):
        return None
    tokens = [Token(node.name, node.entry) for node in network.nodes]
    cups = tuple((places[0], places[1]) for places in ends.values() if len(places) == 2)
    return Analysis.from_cups(tokens, tuple(Simple(*port) for port in network.ports), cups)
