"""Random small diagrams, and DisCoPy's own dense evaluation of them as the oracle."""

import numpy as np
from discopy import frobenius, tensor
from discopy.grammar import pregroup
from support import random_array

DIMS = {"x": 2, "y": 3}


def random_diagram(rng, category=frobenius, steps=8, sums=True, complex_=True, dom=None):
    """A diagram of all the generators, and an array for each of its boxes."""
    arrays = {}

    def atom():
        typ = category.Ty(str(rng.choice(list(DIMS))))
        return [typ, typ.r, typ.l][rng.integers(3)]

    def types(most):
        return category.Ty().tensor(*[atom() for _ in range(rng.integers(most + 1))])

    def box(dom, cod):
        name, style = f"f{rng.integers(10**9)}", rng.integers(4)
        sides = {0: (cod, dom), 1: (cod.l, dom.l)}.get(style, (dom, cod))
        arrays[name] = random_array(
            rng, [DIMS[ob.name] for side in sides for ob in side.inside], complex_
        )
        plain = category.Box(name, *sides)
        return plain.dagger() if style == 0 else plain.r if style == 1 else plain

    diagram = category.Id(types(2) if dom is None else dom)
    for _ in range(steps):
        cod = diagram.cod
        at = int(rng.integers(len(cod) + 1))
        pair, kind = cod[at : at + 2], rng.integers(7)
        if kind == 0 and len(pair) == 2:
            piece = category.Swap(*pair)
        elif kind == 1 and len(pair) == 2 and pair[1] in (pair[0].r, pair[0].l):
            piece = category.Cup(*pair)
        elif kind == 2 and len(cod) < 4:
            typ = atom()
            piece = category.Cap(typ.r, typ)
        elif kind in (3, 4):
            typ = pair[0] if pair else atom()
            legs = rng.integers(1 + (2 if pair == typ @ typ else len(pair[:1])))
            piece = category.Spider(
                int(legs), int(rng.integers(not legs, 3 if len(cod) < 4 else 2)), typ
            )
        elif kind == 5 and sums and len(pair):
            typ = pair[0]
            options = [
                box(typ, typ),
                category.Id(typ),
                category.Spider(1, 0, typ) >> category.Spider(0, 1, typ),
            ]
            terms = tuple(options[index] for index in rng.integers(3, size=2))
            piece = category.Diagram.sum_factory(terms, typ, typ)
        else:
            piece = box(pair[: int(rng.integers(3))], types(2 if len(cod) < 4 else 0))
        layer = category.Diagram.layer_factory(cod[:at], piece, cod[at + len(piece.dom) :])
        diagram = category.Diagram((*diagram.inside, layer), diagram.dom, layer.cod, _scan=False)
    return diagram, arrays


def dense(diagram, arrays):
    functor = tensor.Functor(
        lambda typ: tensor.Dim(DIMS[typ.inside[0].name]),
        lambda box: arrays[box.name],
        dom=pregroup.Category() if isinstance(diagram, pregroup.Diagram) else frobenius.Category(),
        dtype=complex,
    )
    return np.asarray(functor(diagram).array).reshape(
        [DIMS[ob.name] for ob in diagram.dom.inside + diagram.cod.inside]
    )
