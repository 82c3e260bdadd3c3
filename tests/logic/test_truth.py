"""Truth in a world, against conditions written out in plain Python."""

import contextlib
import itertools
import random

import pytest

import catgut
from catgut import truth

ENTITIES = "abcde"


def random_world(rng):
    def some(things):
        density = rng.choice([0.2, 0.5, 0.8])
        return {thing for thing in things if rng.random() < density}

    world = {word: some(ENTITIES) for word in ("owl", "mouse", "cat", "sleep", "sing", "grey")}
    pairs = list(itertools.product(ENTITIES, repeat=2))
    world |= {word: some(pairs) for word in ("hunt", "eat", "love", "with", "near")}
    return world | {"alice": "a", "bob": "b"}


class Facts:
    def __init__(self, world):
        self.__dict__.update(world)
        self.beside = world["with"]
        self.hunters = {x for x, y in self.hunt if y in self.mouse}

    def prey(self, x):
        return {y for y in self.mouse if (x, y) in self.hunt}


CONDITIONS = {
    "every owl hunts a mouse": lambda w: w.owl <= w.hunters,
    "some owl hunts every mouse": lambda w: any(w.prey(x) == w.mouse for x in w.owl),
    "no owl hunts no mouse": lambda w: w.owl <= w.hunters,
    "not every owl sleeps": lambda w: not w.owl <= w.sleep,
    "every owl does not sleep": lambda w: not w.owl & w.sleep,
    "some owls do not hunt any mice": lambda w: w.owl - w.hunters,
    "owls never sleep": lambda w: not w.owl & w.sleep,
    "Alice does not hunt every mouse": lambda w: w.prey("a") != w.mouse,
    "most owls hunt a mouse": lambda w: len(w.owl & w.hunters) > len(w.owl - w.hunters),
    "most of the owls sleep": lambda w: len(w.owl & w.sleep) > len(w.owl - w.sleep),
    "few owls sleep": lambda w: len(w.owl & w.sleep) < 3,
    "two owls sleep": lambda w: len(w.owl & w.sleep) >= 2,
    "at least three owls sleep": lambda w: len(w.owl & w.sleep) >= 3,
    "at most one owl sleeps": lambda w: len(w.owl & w.sleep) <= 1,
    "every owl hunts at most two mice": lambda w: all(len(w.prey(x)) <= 2 for x in w.owl),
    "no fewer than two owls sleep": lambda w: len(w.owl & w.sleep) >= 2,
    "Alice sleeps if and only if Bob sings": lambda w: ("a" in w.sleep) == ("b" in w.sing),
    "it is not the case that no owl sleeps": lambda w: w.owl & w.sleep,
    "more than 2 owls sleep": lambda w: len(w.owl & w.sleep) > 2,
    "fewer than two owls sleep": lambda w: len(w.owl & w.sleep) < 2,
    "exactly one owl hunts exactly two mice": lambda w: (
        sum(len(w.prey(x)) == 2 for x in w.owl) == 1
    ),
    "more owls than cats sleep": lambda w: len(w.owl & w.sleep) > len(w.cat & w.sleep),
    "only owls hunt mice": lambda w: w.hunters <= w.owl,
    "only Alice sleeps": lambda w: w.sleep == {"a"},
    "Alice loves only Bob": lambda w: {y for x, y in w.love if x == "a"} == {"b"},
    "every owl sleeps or sings": lambda w: w.owl <= w.sleep | w.sing,
    "Alice or Bob sleeps": lambda w: w.sleep & {"a", "b"},
    "neither Alice nor Bob sleeps": lambda w: not w.sleep & {"a", "b"},
    "Alice does not love Bob or Alice": lambda w: not w.love & {("a", "a"), ("a", "b")},
    "if Alice sleeps, Bob sings": lambda w: "a" not in w.sleep or "b" in w.sing,
    "Bob sings unless Alice sleeps": lambda w: "a" in w.sleep or "b" in w.sing,
    "every owl sleeps without singing": lambda w: w.owl <= w.sleep - w.sing,
    "every owl without a mouse is grey": lambda w: all(
        x in w.grey for x in w.owl if not any((x, y) in w.beside for y in w.mouse)
    ),
    "there is a grey owl": lambda w: w.owl & w.grey,
    "there are no owls": lambda w: not w.owl,
    "every owl that hunts a mouse sleeps": lambda w: w.owl & w.hunters <= w.sleep,
    "a mouse that every owl hunts is grey": lambda w: any(
        all((x, y) in w.hunt for x in w.owl) for y in w.mouse & w.grey
    ),
    "every mouse is hunted by an owl": lambda w: w.mouse <= {y for x, y in w.hunt if x in w.owl},
    "no mouse is hunted": lambda w: not w.hunters,
    "every owl loves itself": lambda w: all((x, x) in w.love for x in w.owl),
    "every owl that hunts a mouse eats it": lambda w: all(
        (x, y) in w.eat for x in w.owl for y in w.prey(x)
    ),
    "Alice hunts a mouse. It is grey.": lambda w: w.prey("a") & w.grey,
    "Alice hunts a mouse and Bob does too": lambda w: {"a", "b"} <= w.hunters,
    "Alice sleeps but Bob does not": lambda w: "a" in w.sleep and "b" not in w.sleep,
    "no owl sleeps but every cat does": lambda w: not w.owl & w.sleep and w.cat <= w.sleep,
    "Alice and Bob love each other": lambda w: {("a", "b"), ("b", "a")} <= w.love,
    "the owl sleeps": lambda w: len(w.owl) == 1 and w.owl <= w.sleep,
    "both owls sleep": lambda w: len(w.owl) == 2 and w.owl <= w.sleep,
    "owls are cats": lambda w: w.owl and w.owl <= w.cat,
    "not a single owl sleeps": lambda w: not w.owl & w.sleep,
    "every owl except Alice sleeps": lambda w: w.owl - {"a"} <= w.sleep and "a" not in w.sleep,
    "Alice is not an owl but a cat": lambda w: "a" in w.cat - w.owl,
    "Alice sleeps only if Bob sings": lambda w: "a" not in w.sleep or "b" in w.sing,
    "Alice hunted more mice than Bob": lambda w: len(w.prey("a")) > len(w.prey("b")),
    "Bob is not an owl": lambda w: "b" not in w.owl,
    "nobody loves everybody": lambda w: (
        not any(all((x, y) in w.love for y in ENTITIES) for x in ENTITIES)
    ),
    "Alice sleeps near a cat": lambda w: "a" in w.sleep and any(("a", y) in w.near for y in w.cat),
}


@pytest.mark.parametrize("text", CONDITIONS)
def test_a_sentence_has_its_truth_conditions(text):
    reading, rng, seen = catgut.parse(text, limit=1)[0], random.Random(0), set()
    for _ in range(60):
        world = random_world(rng) | {"entity": set(ENTITIES)}
        value = truth(reading, world)
        assert value is bool(CONDITIONS[text](Facts(world))), (world, reading.formula)
        seen.add(value)
    assert seen == {True, False}


def test_the_contract():
    world = {"owl": {"a"}, "mouse": {"b"}, "hunt": {("a", "b")}}
    assert truth("every owl hunts a mouse", world) is True
    assert truth("Owls hunted mice.", world) is True
    assert truth("a mouse hunts an owl", world) is False


def test_scopes():
    reading = catgut.parse("every owl hunts a mouse")[0]
    assert list(map(str, reading.scopes)) == [
        "∀x (owl(x) → ∃y (mouse(y) ∧ hunt(x, y)))",
        "∃x (mouse(x) ∧ ∀y (owl(y) → hunt(y, x)))",
    ]
    world = {"owl": {"a", "b"}, "sleep": {"a"}}
    assert [truth("every owl does not sleep", world, scope=s) for s in (0, 1)] == [False, True]
    assert truth("every owl does not sleep", world, scope="inverse")
    assert len(catgut.parse("an owl hunts a mouse")[0].scopes) == 1
    assert len(catgut.parse("every boy loves his mother")[0].scopes) == 1
    with pytest.raises(catgut.CatgutError, match="no scope 2"):
        truth(reading, world, scope=2)


def test_strict_and_sloppy_differ():
    world = {"gary": "g", "bob": "b", "code": {1, 2}, "have": {("g", 1), ("b", 2)}}
    world["love"] = {("g", 1), ("b", 2)}
    readings = catgut.parse("Gary loves his code and Bob does too")
    assert {one.label: truth(one, world) for one in readings} == {"sloppy": True, "strict": False}


def test_an_adjunct_goes_with_its_verb():
    world = {"alice": "a", "bob": "b", "mary": "m", "love": {("a", "b"), ("a", "m")}}
    world["love deeply"] = {("a", "b")}
    assert truth("Alice loves Bob deeply", world)
    assert not truth("Alice loves Mary deeply", world)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("every owl can sleep", "can"),
        ("a fake owl sleeps", "fake"),
        ("Alice doubts that an owl sleeps", "doubt"),
        ("almost every owl sleeps", "almost"),
        ("Alice allegedly sleeps", "allegedly"),
        ("Alice sleeps because an owl sleeps", "because"),
    ],
)
def test_a_word_with_no_meaning_is_never_dropped(text, word):
    with pytest.raises(catgut.UnknownWordError, match=f"'{word}' has no logical meaning"):
        truth(text, {"owl": {"a"}, "sleep": {"a"}, "alice": "a"})


def test_a_world_can_list_an_opaque_phrase():
    assert truth("no owl can swim", {"owl": {"a"}, "can swim": {"b"}})


def test_formulas_print():
    formula = catgut.parse("at least two owls do not sleep")[0].formula
    assert str(formula) == "∃≥2 x (owl(x) ∧ ¬sleep(x))"
    assert formula.latex == r"\exists^{\geq 2}\, x\, (\textrm{owl}(x) \land \neg \textrm{sleep}(x))"
    assert formula.is_first_order
    assert not catgut.parse("most owls sleep")[0].formula.is_first_order
    assert (
        r"\textrm{r\&d}"
        in catgut.parse("R&D", lexicon=catgut.Lexicon.parse("R&D : s"))[0].formula.latex
    )


FRENCH = r"""
chaque : np/n {logic=every}
une, un : np/n {logic=some}
aucun : np/n {logic=no}
deux : np/n {logic=2}
hibou, souris : n
hiboux : n {lemma=hibou}
marie : np {name}
chasse : (np\s)/np {lemma=chasser}
dort, dorment : np\s {lemma=dormir}
pas : (np\s)\(np\s) {logic=not}
ou : (s\s)/s {logic=or}
si : (s/s)/s {logic=if}
qui : (n\n)/(np\s) {role=relative}
aussi : (np\s)|(np\s) = \x. x
et : (s\s)/s {role=coordinator}
doute : (np\s)/s {monotone=down}
"""
MONTAGUE = r"""
every : (s/(np\s))/n
a : (((np\s)/np)\(np\s))/n {logic=some}
owl, mouse : n
hunts : (np\s)/np
"""


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("chaque hibou chasse une souris", "∀x (hibou(x) → ∃y (souris(y) ∧ chasser(x, y)))"),
        ("aucun hibou qui dort chasse marie", "¬∃x (hibou(x) ∧ dormir(x) ∧ chasser(x, marie))"),
        ("deux hiboux dorment pas", "∃≥2 x (hibou(x) ∧ ¬dormir(x))"),
        ("si marie dort un hibou dort", "dormir(marie) → ∃x (hibou(x) ∧ dormir(x))"),
        ("marie dort ou un hibou aussi", "dormir(marie) ∨ ∃x (hibou(x) ∧ dormir(x))"),
        ("marie doute marie dort", "doute[dormir(_)](marie, marie)"),
    ],
)
def test_a_lexicon_declares_its_logical_words(text, formula):
    reading = catgut.parse(text, lexicon=catgut.Lexicon.parse(FRENCH))[0]
    assert str(reading.formula) == formula


def test_quantifiers_of_montagues_types():
    lexicon = catgut.Lexicon.parse(MONTAGUE)
    world = {"owl": {"a", "b"}, "mouse": {"m", "n"}, "hunts": {("a", "m"), ("b", "n")}}
    assert truth("every owl hunts a mouse", world, lexicon=lexicon)
    assert not truth("every owl hunts a mouse", world, lexicon=lexicon, scope="inverse")


def test_a_pregroup_lexicon_with_one_type_of_noun():
    lexicon = catgut.Lexicon.parse(
        "alice, clowns, jokes : n \n tell, tells : n.r s n.l {lemma=tell}"
    )
    world = {"clowns": {"c"}, "jokes": {"j"}, "tell": {("alice", "j")}}
    assert truth("alice tells jokes", world, lexicon=lexicon)
    assert not truth("clowns tell jokes", world, lexicon=lexicon)


def test_any_lexicon_gives_a_formula_or_a_clear_error():
    rng, formulas = random.Random(0), 0
    meanings = ["some", "every", "the", "2", "at-least", "only", "not", "or", "if", "without"]
    roles = ["transparent", "coordinator", "relative", "possessive", "verb", "preposition"]
    options = ["", *(f"{{logic={one}}}" for one in meanings), *(f"{{role={one}}}" for one in roles)]

    def formula(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(["n", "np", "np", "s", "s"])
        return "(" + formula(depth - 1) + rng.choice("//\\\\*") + formula(depth - 1) + ")"

    for _ in range(300):
        left, right = formula(2), formula(2)
        types = {"x": left, "f": rf"({left}\{left})/{right}", "y": right, "z": rf"{left}\s"}
        lines = [f"{word} : {one} {rng.choice(options)}" for word, one in types.items()]
        with contextlib.suppress(catgut.CatgutError):
            lexicon = catgut.Lexicon.parse("\n".join(lines))
            formulas += len(catgut.parse("x f y z", lexicon=lexicon, limit=1)[0].scopes)
    assert formulas > 50
