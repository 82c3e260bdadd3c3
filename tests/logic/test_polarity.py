import re

import pytest

import catgut
from catgut.logic.polarity import marked_words

MARKED = [
    "every↑ owl↓ hunts↑ some↑ mouse↑",
    "no↑ owl↓ hunts↓ every↓ mouse↑",
    "most↑ owls= do↑ not↑ hunt↓ mice↓",
    "every↑ owl↓ that↓ hunts↑ no↓ mouse↑ sleeps↑",
    "at most↑ two↑ owls↓ sleep↓",
    "exactly↑ two= owls= sleep=",
    "if↑ an↓ owl↓ sings↓ Ann↑ leaves↑",
    "Ann↑ doubts↑ that↓ no↓ owl↑ sings↑",
    "Ann↑ sold↑ a↑ fake↑ gun=",
    "no↑ cat↓ 's↓ tail↓ moves↓",
    "Ann↑ owns↑ a↑ cat↑ and↑ Bob↑ does not↑ [owns↓ a↓ cat↓]",
]


@pytest.mark.parametrize("marked", MARKED)
def test_signs_multiply(marked):
    text = re.sub(r" \[.*\]|[↑↓=]", "", marked).replace(" 's", "'s")
    assert " ".join(marked_words(catgut.parse(text)[0].analysis)) == marked


def test_the_two_copies_of_a_word_have_their_own_signs():
    reading = catgut.parse("Ann owns a cat and Bob does not")[0]
    assert [sign for word, sign in reading.polarity if word == "cat"] == ["up", "down"]


@pytest.mark.parametrize("grammar", ["lcc", "pregroup"])
def test_a_figure_has_the_arrows(grammar):
    reading = catgut.parse("every owl sleeps", grammar=grammar)[0]
    assert "owl↓" in catgut.draw(reading, view="polarity").svg
    assert r"\downarrow" in catgut.draw(reading, view="polarity").tikz
