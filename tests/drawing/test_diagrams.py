"""Any diagram, box by box."""

import numpy as np
import pytest
from discopy import closed, frobenius
from discopy.frobenius import Box, Cap, Cup, Id, Spider, Swap, Ty
from discopy.grammar import pregroup
from geometry import ATOM, bare, collisions, extent, shapes, texts, traced
from random_diagrams import random_diagram

import catgut
from catgut.diagram.category import closed_type, placed_boxes
from catgut.diagram.to_network import to_network
from catgut.drawing.canvas import Canvas
from catgut.drawing.curves import Bounds, line
from catgut.grammar.formulas import parse_formula
from catgut.network.compare import same_network
from catgut.network.graph import Builder, Node

x, y = Ty("x"), Ty("y")


def as_drawn(diagram):
    """The diagram's network, with each dagger and rotation left as it lies on the page."""
    builder = Builder()
    dom = builder.wires([ATOM] * len(diagram.dom))
    scan = list(dom)
    for box, offset in placed_boxes(diagram):
        above, inner = scan[offset : offset + len(box.dom)], to_network(box)
        below = builder.wires([ATOM] * len(box.cod))
        if inner.nodes:
            builder.add(Node(box.name, (*above, *below), (), len(above)))
        else:
            builder.inline(bare(inner), [*above, *below])
        scan[offset : offset + len(box.dom)] = below
    return bare(builder.build([*dom, *scan], [ATOM] * (len(dom) + len(scan)), len(dom)))


@pytest.mark.parametrize("category", [frobenius, pregroup])
def test_random_diagrams_are_clean_and_faithful(category):
    for seed in range(40):
        diagram, _ = random_diagram(np.random.default_rng(seed), category, steps=12, sums=False)
        picture = catgut.draw(diagram)
        assert collisions(picture) == [], seed
        assert same_network(traced(picture), as_drawn(diagram)), seed


def test_random_diagrams_with_sums_are_clean():
    for seed in range(25):
        diagram, _ = random_diagram(np.random.default_rng(seed), steps=10)
        assert collisions(catgut.draw(diagram)) == [], seed


def test_a_sum_shows_its_terms_and_the_empty_sum_is_zero():
    f, g = Box("f", x, y), Box("g", x, y)
    assert [text for text in texts(catgut.draw(f + g)) if text not in "xy"] == ["f", "+", "g"]
    assert "0" in texts(catgut.draw(frobenius.Diagram.sum_factory((), x, y)))


def test_daggers_and_rotations_are_marked():
    f = Box("f", x, y)
    assert {"f", "f†", "fr"} <= set(texts(catgut.draw(f @ f.dagger() @ f.r)))


def test_nothing_is_simplified_away():
    snake = Cap(x, x) @ x >> x @ Cup(x, x)
    assert catgut.draw(snake).svg != catgut.draw(Id(x)).svg
    for diagram in (
        snake,
        Cap(x, x) >> Cup(x, x),
        Spider(0, 0, x),
        Swap(x, y) >> Swap(y, x),
        catgut.discard(x @ y),
    ):
        picture = catgut.draw(diagram)
        assert collisions(picture) == []
        assert same_network(traced(picture), bare(to_network(diagram)))


def test_the_empty_diagram_is_an_empty_page():
    assert "<path" not in catgut.draw(Id(Ty())).svg


def test_words_make_no_staircase():
    n, s = pregroup.Ty("n"), pregroup.Ty("s")
    words = [
        pregroup.Word(name, typ)
        for name, typ in (("Alice", n), ("loves", n.r @ s @ n.l), ("Bob", n))
    ]
    diagram = pregroup.Id().tensor(*words) >> pregroup.Cup(n, n.r) @ s @ pregroup.Cup(n.l, n)
    for view in ("reading", "layers"):
        picture = catgut.draw(diagram, view=view)
        assert collisions(picture) == []
        assert len({extent(box).top for box in shapes(picture, "box")}) == 1


def test_outputs_of_a_row_come_out_in_order():
    a, b = Box("a", Ty(), x @ y), Box("b", Ty(), x)
    diagram = a @ b >> Swap(x, y) @ x >> y @ Spider(2, 1, x) >> Swap(y, x)
    for each in (diagram, diagram >> Swap(x, y)):
        assert same_network(traced(catgut.draw(each)), bare(to_network(each)))


def test_a_closed_diagram_that_is_no_sentence_is_drawn_box_by_box():
    a = closed.Ty("a")
    assert {"λ", "f", "a/a"} <= set(texts(catgut.draw(closed.Box("f", a @ a, a).curry())))
    assert collisions(catgut.draw(closed.Box("f", a, closed.Ty()).curry())) == []


def test_copy_and_a_spider_differ_in_shape():
    copy = catgut.draw(catgut.Copy(closed_type(parse_formula("np"))))
    spider = catgut.draw(Spider(1, 2, x))
    assert "copy" in texts(copy) and not shapes(copy, "dot")
    assert len(shapes(spider, "dot")) == 1 and not shapes(spider, "box")


def test_the_check_for_collisions_finds_each_kind():
    canvas = Canvas()
    canvas.label("one", 0)
    canvas.label("two", 8)
    canvas.wire(line(100 - 50j, 100 + 150j))
    canvas.label("three", 100)
    canvas.box(Bounds(90, 40, 110, 60), "box")
    canvas.dot(101 + 100j)
    assert [first for first, _ in collisions(canvas)] == ["one", "three", "box", "dot"]
