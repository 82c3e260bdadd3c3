import pytest

from catgut.text.proving import prove

VERDICTS = {"<": "entailment", "!": "contradiction", "?": "unknown"}
PAIRS = r"""
no mammals fly < no black cats fly
no cats fly ? no mammals fly
cats climb ! cats do not climb
dogs chase cats ? cats chase dogs
Every man is mortal. Socrates is a man. < Socrates is mortal
Ann owns a poodle and Bob does too < Bob owns a dog
Ann owns a dog and Bob does not < Bob does not own a poodle
Mary sold a fake gun ? Mary sold a gun
Mary doubts that it rains ? It rains
Mary doubts that a dog barks < Mary doubts that a poodle barks
Not all dogs bark < Some dogs do not bark
Some dogs bark ? Some dogs do not bark
At most two dogs bark ! Three poodles bark loudly
Most dogs bark loudly < Most dogs bark
Most dogs bark ? Most poodles bark
"""


def pairs(text):
    for line in text.strip().splitlines():
        mark = next(mark for mark in VERDICTS if f" {mark} " in line)
        premise, conclusion = line.split(f" {mark} ")
        yield premise, conclusion, VERDICTS[mark]


@pytest.mark.parametrize(("premise", "conclusion", "verdict"), list(pairs(PAIRS)))
def test_verdicts(premise, conclusion, verdict):
    judgement = prove(premise, conclusion)
    assert judgement.verdict == verdict
    assert bool(judgement.steps) == (verdict != "unknown")
