"""A Montague semantics in Python's sets, with quantifiers as functions on predicates.

Nothing here is a tensor. The interpreter applies the words' values to one another as the derivation
says, and an anaphor uses its antecedent's value a second time.
"""

import catgut

lexicon = catgut.Lexicon.parse(
    r"""
    ann, bob : np
    owl, mouse : n
    grey : n/n
    sleeps : np\s
    hunts, likes : (np\s)/np
    every, some, no : (s/(np\s))/n
    that : (n\n)/(np\s)
    and : (s\s)/s
    itself : np|np = \x. x
    does too : (np\s)|(np\s) = \x. x
    """
)
hunting, liking = {("Ann", "Bob")}, {("Ann", "Ann"), ("Bob", "Ann")}

# A word takes its arguments innermost first, so a verb takes its object and then its subject.
meanings = {
    "ann": "Ann",
    "bob": "Bob",
    "owl": {"Ann", "Olly"},
    "mouse": {"Bob"},
    "grey": lambda noun: noun & {"Olly", "Bob"},
    "sleeps": lambda subject: subject in {"Olly", "Bob"},
    "hunts": lambda prey, hunter: (hunter, prey) in hunting,
    "likes": lambda liked, liker: (liker, liked) in liking,
    "every": lambda noun, predicate: all(map(predicate, noun)),
    "some": lambda noun, predicate: any(map(predicate, noun)),
    "no": lambda noun, predicate: not any(map(predicate, noun)),
    "that": lambda clause, noun: set(filter(clause, noun)),
    "and": lambda right, left: left and right,
}

for text, expected in {
    "every owl sleeps": False,
    "every grey owl sleeps": True,
    "no owl that hunts bob sleeps": True,
    "some owl likes itself": True,
    "every owl likes itself": False,
    "ann likes ann and bob does too": True,
}.items():
    truth = catgut.evaluate(catgut.parse(text, lexicon=lexicon)[0], meanings, semantics="direct")
    print(f"{truth!s:6}{text}")
    assert truth is expected
