"""Diagrams to versioned JSON and back. See docs/formats.md."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np
from discopy import cat, closed, frobenius, monoidal, rigid, symmetric
from discopy.grammar import pregroup
from discopy.utils import AxiomError

from catgut._arrays import inexact, require_finite, to_numpy
from catgut._limits import MAX_NESTING, MAX_WIRES, Work, bounded_depth, check_count
from catgut.diagram import category as lcc
from catgut.diagram.category import (
    Values,
    annotate,
    annotation,
    closed_type,
    discard,
    formula_of,
    is_discard,
)
from catgut.diagram.equality import is_lcc
from catgut.diagram.to_network import ports
from catgut.errors import CatgutError, FormatError, LimitError, choose
from catgut.grammar.entries import CONTENT_ROLES, WIRED_ROLES, Entry
from catgut.grammar.formulas import parse_formula
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.pregroup import Simple, parse_type
from catgut.grammar.terms import Const, Term
from catgut.grammar.typecheck import check_meaning

FORMAT, VERSION = "catgut-diagram", 1
_CATEGORIES: dict[str, Any] = {"pregroup": pregroup, "frobenius": frobenius, "lcc": lcc}
_MAX_WIRE_LAYERS = 20_000_000


def to_json(diagram: Any) -> str:
    """A pregroup, frobenius or LCC diagram, or a reading's, as text that `from_json` reads back to an equal one."""
    diagram = getattr(diagram, "diagram", diagram)
    kinds = [
        name for name, category in _CATEGORIES.items() if isinstance(diagram, category.Diagram)
    ]
    if not kinds:
        raise CatgutError(
            f"only pregroup, frobenius and LCC diagrams can be saved, not {type(diagram).__name__}"
        )
    with bounded_depth("the diagram"):
        return json.dumps(
            {"format": FORMAT, "version": VERSION, "category": kinds[0], **_write(diagram)}
        )


def _write(diagram: Any) -> dict[str, Any]:
    """A layer lists its boxes, each with the number of plain wires on its left since the box before."""
    layers = (
        [[diagram.dom[:0], diagram]]
        if isinstance(diagram, monoidal.Box)
        else map(list, diagram.inside)
    )
    rows = [
        [{"gap": len(gap), **_write_box(box)} for gap, box in zip(row[::2], row[1::2])]
        for row in layers
    ]
    return {"dom": _write_type(diagram.dom), "layers": rows}


def _write_type(typ: Any) -> list[Any]:
    if isinstance(typ, rigid.Ty):
        return list(map(list, ports(typ)))
    return [str(formula_of(closed.Ty(ob))) for ob in typ.inside]


def _write_box(box: Any) -> dict[str, Any]:
    sides = {"dom": _write_type(box.dom), "cod": _write_type(box.cod)}
    if isinstance(box, cat.Sum):
        return {"kind": "sum", **sides, "terms": list(map(_write, box.terms))}
    if isinstance(box, closed.Curry):
        return {"kind": "curry", "wires": box.n, "left": box.left, "inside": _write(box.arg)}
    if isinstance(box, cat.Bubble) or (isinstance(box, frobenius.Spider) and box.phase is not None):
        raise CatgutError("bubbles and spiders with phases cannot be saved")
    if isinstance(box, symmetric.Swap | lcc.Swap):
        return {"kind": "swap", "left": _write_type(box.left), "right": _write_type(box.right)}
    if isinstance(box, frobenius.Spider):
        return {
            "kind": "spider",
            "type": _write_type(box.typ),
            "legs": [len(box.dom), len(box.cod)],
        }
    if isinstance(box, closed.Eval):
        return {"kind": "eval", "type": sides["dom"][:1] if box.left else sides["dom"][-1:]}
    for kind, cls in (("cup", rigid.Cup), ("cap", rigid.Cap), ("copy", lcc.Copy)):
        if isinstance(box, cls):
            return {"kind": kind, "type": sides["dom"] or sides["cod"]}
    if is_discard(box):
        return {"kind": "discard", "type": sides["dom"] or sides["cod"]} | (
            {"dagger": True} if box.is_dagger else {}
        )
    entry, mixed = annotation(box)
    options = {
        "dagger": box.is_dagger,
        "z": getattr(box, "z", 0),
        "mixed": mixed,
        "entry": entry and _write_entry(entry),
        "data": None if box.data is None else _write_data(box),
    }
    kind = "word" if isinstance(box, pregroup.Word | lcc.Word) else "box"
    return {
        "kind": kind,
        "name": box.name,
        **sides,
        **{key: value for key, value in options.items() if value},
    }


def _write_data(box: Any) -> dict[str, Any]:
    array = to_numpy(box.data)
    require_finite(inexact(array, f"the data of {box.name!r}"), f"the data of {box.name!r}")
    parts = {"real": array.real.ravel().tolist()} | (
        {"imag": array.imag.ravel().tolist()} if array.dtype.kind == "c" else {}
    )
    return {"shape": array.shape, "dtype": array.dtype.name, **parts}


def _write_entry(entry: Entry) -> dict[str, Any]:
    type_ = list(map(list, entry.type)) if isinstance(entry.type, tuple) else str(entry.type)
    written: dict[str, Any] = {
        "word": entry.word,
        "type": type_,
        "lemma": entry.lemma,
        "role": entry.role,
        "tags": sorted(entry.tags),
    }
    if entry.meaning is not None:
        constants = dict.fromkeys(
            term.entry for term in entry.meaning.walk() if isinstance(term, Const)
        )
        written |= {"meaning": str(entry.meaning), "constants": list(map(_write_entry, constants))}
    return written


def from_json(text: str | bytes) -> Any:
    """The diagram that `to_json` wrote."""
    try:
        with bounded_depth("the JSON"):
            tree = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
            if tree["format"] != FORMAT:
                raise KeyError("format")
            if tree["version"] != VERSION:
                raise FormatError(
                    f"the diagram's format has version {tree['version']!r}, and this catgut reads {VERSION}"
                )
            return _Reader(_CATEGORIES[choose("category", tree["category"], _CATEGORIES)]).diagram(
                tree, 0
            )
    except CatgutError:
        raise
    except json.JSONDecodeError as error:
        raise FormatError(f"the diagram is not JSON: {error}") from None
    except (AxiomError, LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise FormatError(
            f"this is not a catgut diagram, or it is damaged ({type(error).__name__}: {error})"
        ) from None


class _Reader:
    def __init__(self, category: Any) -> None:
        self.category, self.work = category, Work("reading the diagram", _MAX_WIRE_LAYERS)

    def diagram(self, tree: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            raise LimitError(f"the diagram is nested more than {MAX_NESTING} deep")
        factory = self.category.Diagram
        dom = cod = self.type(tree["dom"])
        layers: list[Any] = []
        for row in tree["layers"]:
            self.work.spend((len(cod) + 1) * (len(row) + 1) * 5)
            parts, at = [], 0
            for written in row:
                gap, box = check_count(written["gap"], "a gap", 0), self.box(written, depth)
                parts += [self.slice(cod, at, at + gap), box]
                at += gap + len(box.dom)
                if at > len(cod) or cod.inside[at - len(box.dom) : at] != box.dom.inside:
                    raise FormatError(
                        f"in layer {len(layers) + 1}, {box.name[:60]!r} does not fit the wires above it"
                    )
            layers.append(factory.layer_factory(*parts, self.slice(cod, at, None)))
            cod = layers[-1].cod
        if (
            len(layers) == 1
            and layers[0].boxes[0].dom == dom
            and layers[0].boxes[0].cod == cod
            and len(row) == 1
        ):
            return layers[0].boxes[0]
        return factory(tuple(layers), dom, cod, _scan=False)

    def slice(self, typ: Any, start: int, stop: int | None) -> Any:
        return self.category.Diagram.ty_factory(*typ.inside[start:stop])

    def type(self, written: Any) -> Any:
        if self.category is lcc:
            return closed.Ty(
                *(ob for text in written for ob in closed_type(parse_formula(text)).inside)
            )
        return self.category.Ty(*(self.category.Ty.ob_factory(*port) for port in _simples(written)))

    def box(self, tree: Any, depth: int) -> Any:
        category, kind = self.category, tree["kind"]
        if kind == "sum":
            terms = tuple(self.diagram(term, depth + 1) for term in tree["terms"])
            return category.Diagram.sum_factory(
                terms, self.type(tree["dom"]), self.type(tree["cod"])
            )
        if kind == "curry":
            inside = self.diagram(tree["inside"], depth + 1)
            return category.Curry(
                inside, check_count(tree["wires"], "wires", 1, len(inside.dom)), bool(tree["left"])
            )
        if kind == "swap":
            return category.Swap(self.type(tree["left"]), self.type(tree["right"]))
        if kind in ("word", "box"):
            return self.named(tree)
        typ = self.type(tree["type"])
        if kind == "spider":
            legs_in, legs_out = (
                check_count(legs, "a spider's legs", 0, 10_000) for legs in tree["legs"]
            )
            return category.Spider(legs_in, legs_out, typ)
        if kind == "discard":
            (box,) = discard(typ).boxes
            return box.dagger() if tree.get("dagger") else box
        maker = {"cup": "Cup", "cap": "Cap", "copy": "Copy", "eval": "Eval"}[kind]
        return getattr(category, maker)(*{"copy": [typ], "eval": typ.inside}.get(kind, typ))

    def named(self, tree: Any) -> Any:
        name, dom, cod = tree["name"], self.type(tree["dom"]), self.type(tree["cod"])
        options = {
            "data": _read_data(tree["data"]) if "data" in tree else None,
            "is_dagger": bool(tree.get("dagger")),
        }
        if self.category is lcc:
            box = (
                lcc.Word(name, cod)
                if tree["kind"] == "word"
                else lcc.Box(name, dom, cod, **options)
            )
        else:
            maker = self.category.Word if tree["kind"] == "word" else self.category.Box
            box = maker(name=name, dom=dom, cod=cod, z=_winding(tree.get("z", 0)), **options)
        entry: Any = _read_entry(tree["entry"]) if "entry" in tree else None
        if entry and (
            closed_type(entry.formula) != cod if is_lcc(box) else entry.wires != ports(cod)
        ):
            raise FormatError(f"the entry of {name!r} does not have the type of its box")
        return annotate(box, entry, bool(tree.get("mixed")))


def _winding(z: Any) -> int:
    return check_count(z + MAX_WIRES, "an adjoint", 0, 2 * MAX_WIRES) - MAX_WIRES


def _simples(written: Any) -> tuple[Simple, ...]:
    return tuple(Simple(name + "", _winding(z)) for name, z in written)


def _read_data(tree: Any) -> Any:
    dtype = np.dtype(str(tree["dtype"]))
    if dtype.kind not in "fciub" or math.prod(tree["shape"]) != len(tree["real"]):
        raise FormatError("a box's data is not an array of numbers of its stated shape")
    array = np.array(tree["real"], dtype)
    array = (
        array + 1j * np.array(tree["imag"], array.real.dtype) if dtype.kind == "c" else array
    ).reshape(tree["shape"])
    return Values(array) if array.ndim else array.item()


def _read_entry(tree: Any) -> Entry:
    type_: Any = (
        parse_type(tree["type"]) if isinstance(tree["type"], str) else _simples(tree["type"])
    )
    check_count(len(type_) if isinstance(type_, tuple) else 1, "the length of a type", 1, MAX_WIRES)
    meaning = None
    if "meaning" in tree:
        constants = Lexicon(map(_read_entry, tree["constants"]))
        meaning = check_meaning(Term.parse(tree["meaning"]), type_, constants.lookup)
    role = choose("role", tree["role"], CONTENT_ROLES + WIRED_ROLES)
    return Entry(
        tree["word"] + "",
        type_,
        meaning,
        tree["lemma"] + "",
        role,
        tags=frozenset(tag + "" for tag in tree["tags"]),
    )
