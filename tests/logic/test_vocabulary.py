import pytest

import catgut
from catgut.grammar.lexicon import Lexicon
from catgut.logic.vocabulary import logic_of


def described(entry):
    logic = logic_of(entry)
    return logic and f"{logic.operator} {''.join(sign.arrow for sign in logic.signs)}"


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("every cat sleeps", "every", "every ↓↑"),
        ("nobody sleeps", "nobody", "no ↓↓"),
        ("at most three cats sleep", "at most", "at-most ↓↓"),
        ("at most three cats sleep", "three", "number ↑↑"),
        ("cats do not sleep", "not", "not ↓"),
        ("cats sleep if dogs bark", "if", "if ↓↑"),
        ("Mary doubts that cats sleep", "doubts", "opaque ↓"),
        ("Mary sold a fake gun", "fake", "opaque ="),
        ("Mary sold a red gun", "red", None),
        ("Mary left before the party", "before", None),
    ],
)
def test_english_words(text, word, expected):
    entries = dict(catgut.parse(text)[0].analysis.tokens)
    assert described(entries[word]) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("aucun : np/n {logic=no}", "no ↓↓"),
        ("trois : np/n {logic=3}", "number ↑↑"),
        (r"doute : (np\s)/s {monotone=down}", "opaque ↓"),
        ("peu : np/n {monotone=down/down}", "opaque ↓↓"),
        (r"every : (s/(np\s))/n", "every ↓↑"),
        ("no : np/n {logic=plain}", None),
        (r"a : (np\s)/np", None),
    ],
)
def test_a_lexicon_declares_its_words(line, expected):
    assert described(*Lexicon.parse(line)) == expected


@pytest.mark.parametrize("option", ["logic=evry", "monotone=left", "logic=no monotone=up/up"])
def test_a_wrong_declaration_is_refused(option):
    with pytest.raises(catgut.CatgutError):
        logic_of(*Lexicon.parse(f"tout : np/n {{{option}}}"))
