"""What English knows of a word that came in a diagram, and so brought no lemma and no role."""

from __future__ import annotations

from collections.abc import Callable

from catgut.english.lexicon import english
from catgut.grammar.entries import Entry
from catgut.grammar.pregroup import Wires, turned_back
from catgut.network.graph import Network, Node
from catgut.semantics.sources import Space, prepare, spelling_in


def english_entry(word: str, wires: Wires, rename: Callable[[str], str] = str) -> Entry | None:
    """The word on these wires, with the lemma that English gives it there, or else its commonest.

    Atoms are compared once ``rename`` has been applied to them.
    """

    def shape(some: Wires) -> list[tuple[str, int]]:
        return [(rename(atom), adjoints) for atom, adjoints in some]

    known = _entries(word)
    if not known or not wires:
        return None
    best = min(known, key=lambda entry: (shape(entry.wires) != shape(wires), entry.cost))
    role = best.role if shape(best.wires) == shape(wires) else ""
    if turned_back(wires) != wires and (verbs := [one for one in known if one.role == "verb"]):
        best, role = verbs[0], "verb"
    return Entry(word, wires, lemma=best.lemma, role=role, tags=best.tags)


def _entries(word: str) -> list[Entry]:
    return [entry.unbound for entry in english().lookup(word) if entry.meaning is None]


def with_english_words(network: Network, space: Space) -> Network:
    """A diagram that is equal to an English reading's must have the value of that reading.

    So a word at exactly one of its English types is the English word. At any other type it is
    looked up as it is spelled, and by its English lemma only if the space lacks that.
    """
    guessed = [node.entry for node in network.boxes() if is_guessed(node)]
    prepare(space, guessed)

    def image(node: Node) -> Node:
        if not is_guessed(node):
            return node
        is_english = any(entry.wires == node.entry.wires for entry in _entries(node.name))
        if not is_english and spelling_in(space, node.entry):
            return node
        return node.but(entry=english_entry(node.name, node.entry.wires) or node.entry)

    return network.substitute(image)


def is_guessed(node: Node) -> bool:
    """Whether this is a word whose entry was made up from its box."""
    return node.entry is not None and node.data is None and getattr(node.key, "noted", True) is None
