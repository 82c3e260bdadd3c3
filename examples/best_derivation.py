"""The best derivation of a sentence, in the max-plus semiring.

Each wire ranges over some senses, and each word scores the senses on its wires. With max for plus
and plus for times, a reading's value is the score of its best choice of senses. The reading with
the highest value wins, so the senses also decide where a prepositional phrase belongs.
"""

import numpy as np

import catgut

lexicon = catgut.Lexicon.parse(
    r"""
    ann, pizza, forks, olives : np
    eats : (np\s)/np
    with : (np\np)/np
    with : ((np\s)\(np\s))/np
    """
)
PERSON, FOOD, TOOL = range(3)  # The senses of a noun phrase. A sentence has only one.
KIND = {"ann": PERSON, "pizza": FOOD, "olives": FOOD, "forks": TOOL}


def scores(word: catgut.Lexeme) -> np.ndarray:
    """Log probabilities, with an axis for each of the word's wires."""
    array = np.full([3 if wire == "np" else 1 for wire in word.wires], -np.inf)
    if word.name in KIND:
        array[KIND[word.name]] = 0
    elif word.name == "eats":
        array[PERSON, 0, FOOD] = np.log(0.9)
    elif word.type == r"(np\np)/np":  # Food with food is food, and rarely comes with a tool.
        array[FOOD, FOOD, [FOOD, TOOL]] = np.log([0.8, 0.1])
    else:  # A person does things with a tool, and rarely with food.
        array[0, PERSON, PERSON, 0, [FOOD, TOOL]] = np.log([0.1, 0.8])
    return array


viterbi = catgut.Semantics("viterbi", semiring="max-plus", words=scores)

for text, expected in {
    "ann eats pizza with olives": "(eats (with olives pizza) ann)",
    "ann eats pizza with forks": "(with forks (eats pizza) ann)",
}.items():
    readings = catgut.parse(text, lexicon=lexicon)
    values = [catgut.evaluate(reading, semantics=viterbi).item() for reading in readings]
    best = readings[np.argmax(values)]
    print(f"{best.term} has probability {np.exp(max(values)):.2f}")
    assert best.term == expected
