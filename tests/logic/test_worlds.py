"""Worlds as users write them, rightly and wrongly."""

import random

import numpy as np
import pytest

import catgut
from catgut import truth
from catgut._limits import MAX_ENTITIES

WORLD = {"owl": {"a"}, "mouse": {"b"}, "hunt": {("a", "b")}}
TEXT = "every owl hunts a mouse"


@pytest.mark.parametrize(
    "world",
    [
        {"owl": ["a"], "mouse": ["b"], "hunt": [["a", "b"]]},
        {"Owl": "a", "mouse": frozenset("b"), "hunts": {("a", "b")}},
        {"owl": {(1,)}, "mouse": {np.int64(2)}, "hunt": [(1, 2)]},
        {"owl": set(), "mouse": set(), "hunt": set()},
    ],
)
def test_ways_to_write_one(world):
    assert truth(TEXT, world) is True


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (
            {"hunt": {"a"}},
            catgut.ShapeError,
            "'hunt' single entities, but the sentence needs pairs",
        ),
        ({"owl": {("a", "b")}}, catgut.ShapeError, "'owl' pairs"),
        ({"hunt": {"a", ("a", "b")}}, catgut.ShapeError, "one length"),
        ({"hunt": ("a", "b")}, catgut.CatgutError, "a set or a list"),
        ({"owl": {None}}, catgut.CatgutError, "a string or a whole number"),
        ({"OWL": {"a"}}, catgut.CatgutError, "'owl' twice"),
        ({3: {"a"}}, catgut.CatgutError, "keys of a world are words"),
        ({"ant": range(MAX_ENTITIES)}, catgut.LimitError, "more entities"),
        ({"ant": range(10**12)}, catgut.LimitError, "more facts"),
    ],
)
def test_a_fault_is_named(change, error, message):
    with pytest.raises(error, match=message):
        truth(TEXT, WORLD | change)


def test_a_missing_word_is_an_error_even_where_it_could_not_matter():
    with pytest.raises(catgut.UnknownWordError, match=r"lacks 'mouse' \(did you mean 'mous'"):
        truth(TEXT, {"owl": set(), "mous": set(), "hunt": set()})
    with pytest.raises(catgut.UnknownWordError, match="no entity for the name 'alice'"):
        truth("Alice hunts a mouse", WORLD)
    with pytest.raises(catgut.ShapeError, match="one entity"):
        truth("Alice hunts a mouse", WORLD | {"alice": {"a", "b"}})


def test_a_name_can_be_its_own_entity():
    assert truth("Alice hunts a mouse", WORLD | {"hunt": {("Alice", "b")}})


def test_the_largest_world():
    owls, mice = range(MAX_ENTITIES // 2), range(MAX_ENTITIES // 2, MAX_ENTITIES)
    world = {"owl": owls, "mouse": mice, "hunt": list(zip(owls, mice)), "give": set()}
    assert truth("every owl hunts exactly one mouse", world)
    with pytest.raises(catgut.LimitError, match="3 entities at once"):
        truth("every owl gives an owl a mouse", world)


def test_any_world_gives_a_truth_value_or_a_clear_error():
    rng = random.Random(0)
    texts = [TEXT, "Alice sleeps in a barn", "most owls are not hunted", "there are two mice"]
    readings = [catgut.parse(text)[0] for text in texts]
    atoms = ["a", "b", "Alice", "", 0, -1, 2**70, 1.5, None, True, b"x", (), "é\x00"]
    keys = ["owl", "mouse", "hunt", "alice", "sleep", "sleep in", "in", "barn", "hunt/verb/2"]

    def value(depth):
        if not depth or rng.random() < 0.1:
            return rng.choice(atoms if rng.random() < 0.2 else "ab")
        return rng.choice([list, list, tuple])(value(depth - 1) for _ in range(rng.randrange(3)))

    outcomes = set()
    for _ in range(1500):
        world = WORLD | {"alice": "a", "sleep": {"a"}, "barn": {"b"}, "in": set()}
        world |= {rng.choice(keys): value(rng.randrange(4)) for _ in range(rng.randrange(3))}
        try:
            outcomes.add(truth(rng.choice(readings), rng.choice([world] * 20 + [value(2)])))
        except catgut.CatgutError as error:
            outcomes.add(type(error))
    assert {True, False, catgut.ShapeError, catgut.CatgutError} <= outcomes
