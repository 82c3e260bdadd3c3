"""First-order search: its verdicts, its assumptions and its countermodels."""

import functools

import pytest

import catgut
from catgut import truth
from catgut.logic import solver

BELOW = {("owl", "bird"), ("bird", "animal"), ("owl", "animal"), ("sprint", "run")}
DISJOINT = {("fast", "slow"), ("slow", "fast"), ("small", "large"), ("large", "small")}


def knowledge(one, other, pos):
    return "below" if (one, other) in BELOW else "disjoint" if (one, other) in DISJOINT else None


@functools.cache
def search(premise, conclusion):
    first, second = (catgut.parse(text, limit=1)[0].analysis for text in (premise, conclusion))
    return solver.search(first, second, knowledge)


ENTAILED = [
    ("Every bird sings. Alice is an owl.", "Alice sings"),
    ("Not every owl sleeps", "Some bird does not sleep"),
    ("Alice sings or Bob sings. Alice does not sing.", "Bob sings"),
    ("If Alice sings, Bob does too. Bob does not sing.", "Alice does not sing"),
    ("An owl hunts every mouse", "Every mouse is hunted by a bird"),
    ("Three owls sleep", "At least two birds sleep"),
    ("More than forty owls sleep", "At least forty-one animals sleep"),
    ("At most ten birds sleep", "Fewer than twelve owls sleep"),
    ("Most owls sleep. Most owls sing.", "Some owl that sleeps sings"),
    ("Only owls hunt mice. Alice hunts a mouse.", "Alice is a bird"),
    ("Alice sprinted to Paris. Bob did too.", "Bob ran"),
    ("The owl is sleeping", "A bird is sleeping"),
    ("Every owl can fly. Alice is an owl.", "Alice can fly"),
    ("Alice knows that Bob sleeps", "Bob sleeps"),
    ("Alice is faster than Bob. Bob is faster than Carl.", "Carl is slower than Alice"),
    ("Alice is as fast as Bob. Bob is fast.", "Alice is fast"),
    ("Alice is a small animal. Bob is a large animal.", "Alice is smaller than Bob"),
    ("Alice won more races than Bob did. Bob won ten races.", "Alice won at least eleven races"),
    ("Alice won more races than Bob lost", "Alice won a race"),
    ("Nobody sleeps", "Alice does not sleep"),
]
CONTRADICTED = [
    ("No bird sleeps", "An owl sleeps"),
    ("Cats climb", "Cats do not climb"),
    ("The man is singing", "The man is not singing"),
    ("Exactly two birds sleep", "Five owls sleep"),
    ("Few owls sleep", "Many owls sleep"),
    ("Only Alice sleeps", "Bob sleeps"),
    ("Alice is a small animal", "Alice is a large animal"),
    ("Alice is as fast as Bob", "Alice is slower than Bob"),
    ("Alice is faster than Bob. Alice is slow.", "Bob is fast"),
    ("Alice is less famous than Bob", "Alice is more famous than Bob"),
    ("Alice cannot swim", "Alice can swim"),
]
OPEN = [
    ("Every owl hunts a mouse", "A mouse is hunted by every owl"),
    ("Every owl sleeps", "Every bird sleeps"),
    ("Most birds sleep", "Most owls sleep"),
    ("Two owls sleep", "Three owls sleep"),
    ("Dogs chase cats", "Cats chase dogs"),
    ("Alice does not sing loudly", "Alice does not sing"),
    (
        "Alice spoke to Bob on Monday. Alice spoke to Carl on Friday.",
        "Alice spoke to Bob on Friday",
    ),
    ("Alice is a small owl", "Alice is a small animal"),
    ("Alice is faster than Bob", "Alice is fast"),
    ("Alice is a dog owner", "Alice is a dog"),
]
OPAQUE = [
    ("Alice has a fake gun", "Alice has a gun"),
    ("Alice doubts that Bob sleeps", "Bob sleeps"),
    ("Alice may sleep", "Alice sleeps"),
    ("Alice seeks a unicorn", "There is a unicorn"),
    ("Alice sleeps. Alice does not sleep.", "Bob sings"),
]


@pytest.mark.parametrize(
    ("pair", "verdict"),
    [(pair, "entailment") for pair in ENTAILED]
    + [(pair, "contradiction") for pair in CONTRADICTED]
    + [(pair, "unknown") for pair in OPEN + OPAQUE],
    ids=str,
)
def test_verdict(pair, verdict):
    outcome = search(*pair)
    assert outcome.premise is not None
    assert outcome.verdict == verdict


@pytest.mark.parametrize("pair", OPEN, ids=str)
def test_truth_confirms_a_countermodel(pair):
    world = search(*pair).countermodel
    assert [truth(text, world) for text in pair] == [True, False]


@pytest.mark.parametrize("pair", OPAQUE + ENTAILED[:2], ids=str)
def test_no_countermodel_where_none_can_be_trusted(pair):
    assert search(*pair).countermodel is None


def test_only_the_assumptions_that_are_used_are_named():
    outcome = search("Every bird sings. Alice is an owl. Bob is an animal.", "Alice sings")
    assert list(map(str, outcome.assumptions)) == ["'owl' implies 'bird'"]
    assert len(outcome.offered) == 3


def test_the_limit_gives_unknown(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SOLVER_STEPS", 1)
    assert search.__wrapped__(*ENTAILED[4]).verdict == "unknown"
