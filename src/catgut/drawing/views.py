"""The views of a reading or a diagram, and the choice of a layout for each."""

from __future__ import annotations

from dataclasses import replace

from discopy import rigid

from catgut.compr.base import Rule
from catgut.compr.partitions import open_rule
from catgut.compr.structural import StructuralRule
from catgut.diagram.boundary import diagram_network
from catgut.diagram.category import Box, Diagram, is_lcc, placed_boxes
from catgut.diagram.sentences import sentence_network, term_network, words_network
from catgut.diagram.to_diagram import to_diagram
from catgut.diagram.to_network import has_phase, to_network
from catgut.drawing.anaphora import NotASentence, linked_sentence
from catgut.drawing.canvas import Canvas
from catgut.drawing.layers import Layout, kind_of
from catgut.drawing.rules import require_diagram
from catgut.drawing.sentences import is_row, sentence
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.entries import WIRED_ROLES
from catgut.network.graph import Network, Node
from catgut.semantics.compression import RuleChoice, RulesSource
from catgut.semantics.passes import LiftPass
from catgut.semantics.wiring import Wirer
from catgut.text.readings import Reading


def reading_view(reading: Reading, view: str, rule: RulesSource) -> Canvas:
    """A reading in one of its views, with its words as they were typed."""
    analysis = reading.analysis
    if view == "layers":
        return Layout(reading.diagram).canvas
    if view == "reading" and analysis.grammar == "lcc":
        try:
            return linked_sentence(reading.diagram, list(map(_spelling, analysis.tokens)))
        except NotASentence:
            return Layout(reading.diagram).canvas
    if view == "frobenius" and analysis.grammar == "lcc":
        return _frobenius(analysis)
    network = words_network(analysis) if view == "reading" else sentence_network(analysis)
    return _network_view(_as_typed(network, analysis), view, rule)


def diagram_view(diagram: Diagram, view: str, rule: RulesSource) -> Canvas:
    """A diagram of words is drawn as a sentence, unless that would hide something that is in it."""
    if view in ("resolved", "frobenius", "wiring"):
        return _network_view(
            diagram_network(diagram, "frobenius" if view == "frobenius" else "cartesian"),
            view,
            rule,
        )
    if view == "reading" and is_lcc(diagram):
        try:
            return linked_sentence(diagram)
        except NotASentence:
            return Layout(diagram).canvas
    if view == "reading" and all(_fits_a_row(box) for box, _ in placed_boxes(diagram)):
        network = to_network(diagram)
        if is_row(network) and all(node.wires for node in network.nodes):
            return sentence(network)
    return Layout(diagram).canvas


def _fits_a_row(box: Box) -> bool:
    if kind_of(box) == "box":
        return not (box.dom or box.is_dagger or getattr(box, "z", 0) or has_phase(box))
    return kind_of(box) in ("cup", "swap", "spider") and isinstance(box.dom, rigid.Ty)


def _spelling(token: Token) -> str:
    return token.text.replace(" ,", ",")


def _as_typed(network: Network, analysis: Analysis) -> Network:
    def named(node: Node) -> Node:
        return (
            replace(node, name=_spelling(analysis.tokens[node.key]))
            if isinstance(node.key, int)
            else node
        )

    return network.substitute(named)


def _frobenius(analysis: Analysis) -> Canvas:
    """Every word keeps its place. One whose meaning is nothing but wires shows them."""
    insides = {
        position: inner
        for position, (_, entry) in enumerate(analysis.tokens)
        if entry.meaning
        and entry.formula
        and not (inner := term_network(entry.meaning, entry.formula)).nodes
    }
    tokens = tuple(
        Token(text, replace(entry, meaning=None) if position in insides else entry)
        for position, (text, entry) in enumerate(analysis.tokens)
    )
    network = _as_typed(sentence_network(replace(analysis, tokens=tokens), "frobenius"), analysis)
    if is_row(network):
        return sentence(
            network, lambda node: insides.get(node.key) if isinstance(node.key, int) else None
        )
    return _network_view(sentence_network(analysis, "frobenius"), "frobenius", None)


def _network_view(network: Network, view: str, rule: RulesSource) -> Canvas:
    if view != "wiring":
        return (
            sentence(network)
            if is_row(network)
            else Layout(to_diagram(network, adjoints=True)).canvas
        )
    chosen = RuleChoice(rule)
    chosen.require_words(node.entry for node in network.boxes() if node.entry is not None)
    named = chosen.named
    choice = RuleChoice(
        {role: r if isinstance(r, StructuralRule) else _Boxed(r) for role, r in named.items()}
    )

    wirer = Wirer(choice)

    def inside(node: Node) -> Network | None:
        if node.entry is None or len(node.ports) == 1:
            return None
        return wirer.wired(node) if node.entry.role in WIRED_ROLES else wirer.lifted(node)

    return (
        sentence(network, inside)
        if is_row(network)
        else Layout(to_diagram(LiftPass(choice).apply(network, m=1))).canvas
    )


class _Boxed(Rule):
    """A sum of rules, or Kraus operators, as one box with the rule's name."""

    def __init__(self, rule: Rule) -> None:
        require_diagram(rule)
        self.name, self.inputs = rule.name, rule.inputs

    def network(self, m: int) -> Network:
        builder, wires, ports = open_rule(self.inputs)
        builder.add(Node(self.name, wires, ports, self.inputs))
        return builder.build(wires, ports, self.inputs)
