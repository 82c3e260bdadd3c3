"""Readings: nothing collides, and the ink connects what the diagram connects."""

from dataclasses import replace

import pytest
from geometry import Tracing, bare, collisions, contains, extent, shapes, texts, traced
from support import REFERENCE, clauses, reference

import catgut
from catgut.diagram.boundary import diagram_network
from catgut.diagram.sentences import sentence_network
from catgut.diagram.to_network import to_network
from catgut.drawing.canvas import bounds_of, strokes
from catgut.drawing.curves import Bounds
from catgut.grammar.analysis import Token
from catgut.network.compare import same_network
from catgut.network.graph import Builder
from catgut.semantics.compression import RuleChoice
from catgut.semantics.passes import LiftPass

LCC = catgut.Lexicon.load(REFERENCE / "lcc.lexicon")
PREGROUP = catgut.Lexicon.load(REFERENCE / "pregroup.lexicon")
LONG_WORD = "pseudopseudohypoparathyroidism"
ODD = catgut.Lexicon.parse(
    rf"""
    {LONG_WORD}, WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW, i : np
    x : (np\s)/np
    pair : np*np
    meet : (np*np)\s
    they : (np*np)|(np*np)
    and : (s\s)/s
    so : s|s
    he : np|np
    ditto : ((np\s)/np)|((np\s)/np)
    same : ((np\s)|(np\s))/np
    """
)
LCC_CASES = [
    (case["sentence"], LCC) for case in reference("lcc-readings.json")["cases"] if case["readings"]
] + [
    (f"{LONG_WORD} x WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", ODD),
    ("pair meet and they meet", ODD),
    ("pair meet and he x i", ODD),
    ("i x he and so", ODD),
    ("i x i and i ditto he", ODD),
    ("i x i and i same i", ODD),
]
LONG = (
    "the old clowns who tell the old truth saw the old men with the hats "
    "that the old women who laugh loudly saw and bob"
)
PREGROUP_CASES = ["clowns tell the truth", "clowns who laugh loudly saw men that bob likes", LONG]


def only_one_at(point, candidates):
    (found,) = [shape for shape in candidates if extent(shape).meets(Bounds.of([point]))]
    return found


def traced_links(picture, reading):
    """Read an LCC picture with each copy as spiders, whose third legs follow the arrow."""
    tracing = Tracing(picture)
    bars = [box for box in shapes(picture, "box") if box.name == "Copy"]
    words = [box for box in shapes(picture, "box") if box.name != "Copy"]
    links = shapes(picture, "link")
    assert len(links) == len(bars)
    copies_for = {}
    for link in links:
        above, below = tracing.sides(only_one_at(link.curve[0], bars))
        wires = [tracing.builder.join(*pair) for pair in zip(above, below, strict=True)]
        anaphor = only_one_at(link.curve[-1] + 6j, words)  # Past the arrow's head.
        copies_for[anaphor] = wires[::-1]

    in_order = sorted(words, key=lambda box: extent(box).left)
    assert [box.name for box in in_order] == [word for word, _ in reading.words]
    assert len({extent(box).bottom for box in words}) == 1
    for box in words:
        _, below = tracing.sides(box)
        tracing.add(box.name.lower(), copies_for.get(box, []) + below)
    return tracing.network()


def opaque(reading):
    """The Frobenius network with every word as a box, whatever it means."""
    tokens = tuple(
        Token(text, replace(entry, meaning=None)) for text, entry in reading.analysis.tokens
    )
    return bare(sentence_network(replace(reading.analysis, tokens=tokens), "frobenius"))


def wire_pieces(picture):
    """The wires as they are drawn, with a break at each crossing."""
    return [shape for shape in strokes(picture) if shape.kind == "wire"]


def check_reading(reading):
    picture = catgut.draw(reading)
    assert collisions(picture) == []
    assert same_network(traced_links(picture, reading), opaque(reading))
    return picture


@pytest.mark.parametrize(("text", "lexicon"), LCC_CASES, ids=[text for text, _ in LCC_CASES])
def test_lcc_readings_are_clean_and_faithful_in_every_view(text, lexicon):
    for reading in catgut.parse(text, lexicon=lexicon):
        bounds = bounds_of(check_reading(reading))
        assert bounds.width > bounds.height
        for view, copy in (("resolved", "cartesian"), ("frobenius", "frobenius")):
            picture = catgut.draw(reading, view=view)
            assert collisions(picture) == []
            assert same_network(traced(picture), bare(diagram_network(reading.diagram, copy)))
    assert collisions(catgut.draw(reading, view="layers")) == []
    assert collisions(catgut.draw(reading.proof)) == []


def test_a_long_elliptical_sentence():
    text = clauses(6)
    assert len(text.split()) > 25
    for reading in catgut.parse(text, lexicon=LCC, limit=40)[::13]:
        assert len(shapes(check_reading(reading), "link")) == 7


@pytest.mark.parametrize("text", PREGROUP_CASES)
def test_a_reduction_is_one_row_over_cups_that_never_cross(text):
    assert len(LONG.split()) == 25
    for reading in catgut.parse(text, lexicon=PREGROUP, limit=3):
        picture = catgut.draw(reading)
        assert collisions(picture) == []
        assert same_network(traced(picture), bare(to_network(reading.diagram)))
        assert [box.name for box in shapes(picture, "box")] == text.split()
        assert len({extent(box).top for box in shapes(picture, "box")}) == 1
        assert len(wire_pieces(picture)) == len(reading.cups) + 1


def test_adjoints_are_superscripts():
    picture = catgut.draw(catgut.parse("men that bob likes laugh", lexicon=PREGROUP)[0])
    scripts = {
        run.text for label in picture.labels for run in label.text if run.script == "superscript"
    }
    assert scripts == {"r", "l", "ll"}


def test_only_the_sloppy_link_lies_inside_the_copied_phrase():
    for reading in catgut.parse(clauses(1), lexicon=LCC):
        picture = catgut.draw(reading)
        phrase = max(map(extent, shapes(picture, "region")), key=lambda bounds: bounds.width)
        inside = [box.name for box in shapes(picture, "box") if contains(phrase, extent(box))]
        links_inside = [link for link in shapes(picture, "link") if contains(phrase, extent(link))]
        if reading.label == "sloppy":
            assert (inside, len(links_inside)) == (["loves", "his", "code", "Copy"], 1)
        else:
            assert (inside, len(links_inside)) == (["loves", "his", "code"], 0)
        assert any(text.startswith(reading.label) for text in texts(picture))
        assert not shapes(picture, "dot")


def test_a_crossing_is_a_break_in_one_wire():
    picture = catgut.draw(catgut.parse("alice loves herself", lexicon=LCC)[0], view="frobenius")
    assert len(shapes(picture, "dot")) == 1
    assert len(wire_pieces(picture)) == len(shapes(picture, "wire")) + 2


def test_a_diagram_is_drawn_as_its_reading_is():
    for text, lexicon in ((clauses(2), LCC), (PREGROUP_CASES[1], PREGROUP)):
        for reading in catgut.parse(text, lexicon=lexicon, limit=4):
            saved = catgut.from_json(catgut.to_json(reading.diagram))
            assert catgut.draw(saved).svg == catgut.draw(reading, title="").svg


def discarded_once(network):
    """Without its weights, and with one discard where a wire has several."""
    builder = Builder(network.atoms)
    discarded = set()
    for node in network.nodes:
        if node.name == "discard":
            if node.wires in discarded:
                continue
            discarded.add(node.wires)
        if node.wires:
            builder.add(node)
    return bare(builder.build(network.boundary, network.ports))


@pytest.mark.parametrize("rule", [*catgut.rules(env="all"), "nvose", "nv-os", "ne-vs-oe"], ids=str)
def test_the_wiring_shown_is_the_lift(rule):
    reading = catgut.parse("the old clowns who laugh loudly saw men", lexicon=PREGROUP)[0]
    picture = catgut.draw(reading, rule=rule)
    assert collisions(picture) == []
    lifted = LiftPass(RuleChoice(rule)).apply(to_network(reading.diagram), m=1)
    assert same_network(discarded_once(traced(picture)), discarded_once(lifted))


def test_other_rules_are_boxes_in_the_wiring(rng):
    reading = catgut.parse("clowns saw men", lexicon=PREGROUP)[0]
    three = catgut.Rule.from_kraus(rng.normal(size=(2, 2, 8)), 3, "learnt")
    for rule, names in (("traced-addition", ["traced-addition"] * 2), (three, ["learnt"])):
        picture = catgut.draw(reading, rule=rule)
        assert collisions(picture) == []
        assert [box.name for box in shapes(picture, "box")] == ["clowns", *names, "saw", "men"]
        tracing = Tracing(picture)
        ends = [tracing.take(extent(box)) for box in shapes(picture, "box")]
        subject, *boxes, verb, object_ = [set(map(tracing.builder.find, wires)) for wires in ends]
        assert subject <= boxes[0]
        assert verb | object_ <= boxes[-1]
        assert len(tracing.loose) == 1


def test_phrases_of_other_types():
    for text, goal in (
        ("loves his code", r"np\s"),
        ("gary loves", "s/np"),
        ("gary bob", "np*np"),
        ("gary", "np"),
    ):
        assert shapes(check_reading(catgut.parse(text, lexicon=LCC, goal=goal)[0]), "wire")
