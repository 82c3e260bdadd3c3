"""Reading a lambeq diagram or CCG derivation as a DisCoPy pregroup diagram."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from discopy.grammar import pregroup

from catgut._files import read_text
from catgut.diagram.category import Layers, annotate
from catgut.diagram.to_network import ports
from catgut.errors import CatgutError, FormatError
from catgut.grammar.entries import Entry
from catgut.grammar.pregroup import Wires
from catgut.interop._names import ccg_type, collapsed, lambeq_module
from catgut.text.readings import english_lexicon


def from_lambeq(diagram: Any) -> Any:
    """The DisCoPy pregroup diagram of a lambeq grammar diagram, box for box.

    A word that the English lexicon knows gets its lemma and role, so a space of words finds "mouse" for "mice".
    """
    grammar = lambeq_module("backend.grammar")
    if (
        not isinstance(diagram, grammar.Diagram | grammar.Box)
        or diagram.category is not grammar.grammar
    ):
        kind = f"{type(diagram).__module__}.{type(diagram).__name__}"
        raise CatgutError(
            f"expected a lambeq grammar diagram, as it is before an ansatz, not {kind}"
        )
    layers = Layers(pregroup.Diagram, _type(diagram.dom))
    for left, box, _ in (layer.unpack() for layer in diagram.to_diagram().layers):
        layers.add(_box(box, grammar), len(left))
    return layers.diagram()


def from_ccg(tree: Any, *, planar: bool = False, collapse_noun_phrases: bool = True) -> Any:
    """The DisCoPy pregroup diagram of a ``CCGTree``, or of its JSON: a dictionary, a string or a file's `Path`.

    The options are those of ``CCGTree.to_diagram``.
    """
    lambeq = lambeq_module()
    if not isinstance(tree, lambeq.CCGTree | Mapping | str | os.PathLike):
        raise CatgutError(f"expected a CCGTree or its JSON, not {type(tree).__name__}")
    name, tree = (str(tree), read_text(tree)) if isinstance(tree, os.PathLike) else ("this", tree)
    try:
        if not isinstance(tree, lambeq.CCGTree):
            tree = _tree(json.loads(tree) if isinstance(tree, str) else tree, lambeq)
        diagram = tree.to_diagram(planar=planar, collapse_noun_phrases=collapse_noun_phrases)
    except Exception as error:  # A malformed tree can raise almost anything.
        raise FormatError(
            f"{name} is no CCG derivation with a diagram: {type(error).__name__}: {error}"
        ) from error
    return from_lambeq(diagram)


def _tree(node: Mapping[str, Any], lambeq: Any) -> Any:
    children = [_tree(child, lambeq) for child in node.get("children") or ()]
    rule = node.get("rule", lambeq.CCGRule.UNKNOWN)
    return lambeq.CCGTree(
        node.get("text"), rule=rule, biclosed_type=ccg_type(node["type"]), children=children
    )


def _type(typ: Any) -> Any:
    return pregroup.Ty(*(pregroup.Ty.ob_factory(atom.name, atom.z) for atom in typ))


def _box(box: Any, grammar: Any) -> Any:
    dom, cod = _type(box.dom), _type(box.cod)
    if isinstance(box, grammar.Frame):
        raise CatgutError(
            f"{box.name!r} is a frame, which is no tensor: turn frames into boxes first (sandwich=True)"
        )
    if isinstance(box, grammar.Swap):
        return pregroup.Swap(*dom)
    if isinstance(box, grammar.Cup):
        return pregroup.Cup(*dom)
    if isinstance(box, grammar.Cap):
        return pregroup.Cap(*cod)
    if isinstance(box, grammar.Spider):
        return pregroup.Spider(len(dom), len(cod), _type(box.type))
    is_dagger = isinstance(box, grammar.Daggered)
    plain = box.box if is_dagger else box
    if isinstance(box, grammar.Word) and not box.z:
        return annotate(pregroup.Word(box.name, cod), _entry(box.name, ports(cod)))
    # lambeq rotates a box by conjugating it, and DisCoPy by transposing it: the two differ by a dagger.
    return pregroup.Box(plain.name, dom, cod, is_dagger=is_dagger != bool(box.z % 2), z=box.z)


def _entry(word: str, wires: Wires) -> Entry | None:
    """The word at this type, with what English knows of it at the same type, or else at its commonest."""

    def shape(wires: Wires) -> list[tuple[str, int]]:
        return [(collapsed(name), z) for name, z in wires]

    known = [entry.unbound for entry in english_lexicon().lookup(word) if entry.meaning is None]
    if not known or not wires:
        return None
    best = min(known, key=lambda entry: (shape(entry.wires) != shape(wires), entry.cost))
    role = best.role if shape(best.wires) == shape(wires) else ""
    return Entry(word, wires, lemma=best.lemma, role=role, tags=best.tags)
