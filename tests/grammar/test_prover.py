import itertools
import random
from dataclasses import replace

import pytest
from plain_search import plain_readings
from support import REFERENCE, clauses, reference

from catgut.errors import CatgutError, LimitError, ParseError
from catgut.grammar.analysis import Analysis, Token
from catgut.grammar.checker import check_proof
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Atom, Function, Product, parse_formula
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.paraphrase import label
from catgut.grammar.parser import analyses
from catgut.grammar.proofs import natural_deduction
from catgut.grammar.terms import Term
from catgut.text.readings import Reading

LEXICON = Lexicon.load(REFERENCE / "lcc.lexicon")


def paraphrase(analysis):
    return Reading(analysis).paraphrase


def read(text, lexicon=LEXICON, **options):
    try:
        return list(analyses(text, lexicon, **options))
    except ParseError:
        return []


def check(analysis):
    check_proof(
        natural_deduction(analysis), [entry.type for _, entry in analysis.tokens], analysis.goal
    )


@pytest.mark.parametrize(
    "case", reference("lcc-readings.json")["cases"], ids=lambda case: case["sentence"]
)
def test_reference_readings(case):
    found = read(case["sentence"])
    assert sorted(str(analysis.term) for analysis in found) == sorted(case["readings"])
    for analysis in found:
        check(analysis)


def test_readings_of_repeated_ellipsis():
    assert [len(read(clauses(count))) for count in (1, 2, 3, 4)] == [2, 7, 38, 295]


def test_a_long_sentence_yields_its_first_readings_lazily():
    first = list(itertools.islice(analyses(clauses(9), LEXICON), 50))
    assert len({str(analysis.term) for analysis in first}) == 50
    check(first[0])


def random_formula(rng, depth, connectives):
    if not depth or rng.random() < 0.4:
        return Atom(rng.choice("aaaab"))
    first, second = (random_formula(rng, depth - 1, connectives) for _ in range(2))
    connective = rng.choice(connectives)
    return Product(first, second) if connective == "*" else Function(connective, first, second)


def random_sequent(rng, connectives):
    """A sequent grown from an axiom by undoing rules, and now and then spoilt."""
    goal = random_formula(rng, rng.choice([0, 0, 1, 2]), connectives)
    items = [goal]
    for _ in range(rng.randint(3, 6)):
        at, move = rng.randrange(len(items)), rng.random()
        other = random_formula(rng, rng.choice([0, 1, 1, 2]), connectives)
        if move < 0.25:
            items[at : at + 1] = [Function("/", other, items[at]), other]
        elif move < 0.5:
            items[at : at + 1] = [other, Function("\\", other, items[at])]
        elif move < 0.85 and at:
            items[at] = Function("|", rng.choice([*items[:at], *items[:at], other]), items[at])
        elif "*" in connectives and at:
            items[at - 1 : at + 1] = [Product(items[at - 1], items[at])]
    if rng.random() < 0.1:
        rng.shuffle(items)
    return items, goal


def agrees_with_plain_search(formulas, goal, rng):
    entries = []
    for index, formula in enumerate(formulas):
        repeats = (
            isinstance(formula, Function)
            and formula.argument == formula.result
            and rng.random() < 0.7
        )
        entries.append(Entry(f"w{index}", formula, Term.parse(r"\x. x") if repeats else None))
    words = Analysis(tuple(Token(entry.word, entry) for entry in entries), goal, derivation=None)
    found = read(words.text, Lexicon(entries), goal=str(goal))
    expected = plain_readings(
        formulas, goal, [words.meaning(index) for index in range(len(entries))]
    )
    assert sorted(str(analysis.term) for analysis in found) == sorted(expected), list(
        map(str, entries)
    )
    for analysis in found:
        check(analysis)
        assert paraphrase(analysis) is not None and label(analysis) in (
            None,
            "strict",
            "sloppy",
            "mixed",
        )
    return len(found)


@pytest.mark.parametrize("connectives", ["/\\", "/\\|", "/\\*", "/\\|*"])
def test_random_sequents_match_the_plain_search(connectives):
    rng = random.Random(connectives)
    counts = [agrees_with_plain_search(*random_sequent(rng, connectives), rng) for _ in range(150)]
    assert 0 in counts and sum(count > 1 for count in counts) > 5


def test_random_sentences_match_the_plain_search():
    rng = random.Random(1)
    subjects = ["np", "np", "np|np", r"s/(np\s)", "np|(np/n) n"]
    predicates = [
        r"np\s",
        r"(np\s)/np np|np",
        r"(np\s)|(np\s)",
        r"(np\s)/np (s/np)\s",
        r"np\s (np\s)\(np\s)",
    ]
    total = 0
    for _ in range(40):
        first = f"np {rng.choice(predicates)}"
        link = rng.choice([r"(s\s)/s", r"(s\s)/s np (np\s)/s"])
        types = f"{first} {link} {rng.choice(subjects)} {rng.choice(predicates)}".split()
        total += agrees_with_plain_search([parse_formula(text) for text in types], Atom("s"), rng)
    assert total > 60


def test_paraphrases_and_labels():
    found = [(label(a), paraphrase(a)) for a in read("Gary loves his code and Bob does too.")]
    assert found == [
        ("sloppy", "Gary loves Gary's code and Bob loves Bob's code"),
        ("strict", "Gary loves Gary's code and Bob loves Gary's code"),
    ]
    (plain,) = read("The student drinks and Bob does too")
    assert (label(plain), paraphrase(plain)) == (None, "The student drinks and Bob drinks")
    assert paraphrase(read("everyone loves his code")[0]) == "everyone loves his own code"


@pytest.mark.parametrize(
    "text",
    [
        "the student who drinks loves his code and bob does too",
        "the student who loves alice revised his code and bob did too",
        "gary loves his code and the student who drinks does too",
    ],
)
def test_sloppy_comes_before_strict_past_a_relative_clause(text):
    assert [label(analysis) for analysis in read(text)][:2] == ["sloppy", "strict"]


def test_a_pronoun_is_strict_even_if_its_antecedent_has_a_gap():
    lexicon = Lexicon([*LEXICON, Entry("whom", parse_formula(r"(n\n)/(s/np)"))])
    found = read("the student whom alice loves revised his code and bob did too", lexicon)
    assert [label(analysis) for analysis in found][:2] == ["sloppy", "strict"]


def test_a_paraphrase_adds_no_english_to_another_language():
    french = Lexicon.parse(r"""
        Jean, Paul : np
        aime : (np\s)/np
        son : np|(np/n) {role=possessive}
        chat : n
        et : (s\s)/s
        aussi : (np\s)|(np\s) = \x. x
        chacun : s/(np\s)
    """)
    assert [paraphrase(one) for one in read("Jean aime son chat et Paul aussi", french)] == [
        "Jean aime son [= Jean] chat et Paul aime son [= Paul] chat",
        "Jean aime son [= Jean] chat et Paul aime son [= Jean] chat",
    ]
    assert paraphrase(read("chacun aime son chat", french)[0]) == "chacun aime son chat"


def test_the_three_cascaded_readings_of_the_paper():
    found = {
        paraphrase(a): label(a)
        for a in read("Gary revised his code before the student did and Bob did too")
    }
    frame = "Gary revised Gary's code before the student revised {}'s code "
    frame += "and Bob revised {}'s code before the student revised {}'s code"
    assert found[frame.format("Gary", "Gary", "Gary")] == "strict"
    assert found[frame.format("Gary", "Bob", "Bob")] == "mixed"
    assert found[frame.format("the student", "Bob", "the student")] == "sloppy"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("herself drinks", "the pronoun 'herself' has no antecedent"),
        ("bob does too and alice drinks", "'does too' has no antecedent"),
        ("he drinks and " + clauses(9), "the pronoun 'he' has no antecedent"),
        ("alice loves", "reduce as far as s np.l, not to s"),
        ("alice drinkz", "'drinkz' is not in the lexicon .did you mean 'drinks'"),
        ("alice drinks and bob does", "only as part of 'does too'"),
        (" . ", "empty"),
    ],
)
def test_a_failure_names_its_cause(text, cause):
    with pytest.raises(ParseError, match=cause):
        list(analyses(text, LEXICON))


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="limit is 200"):
        next(analyses(clauses(60), LEXICON))


def test_the_checker_rejects_damaged_proofs():
    (analysis,) = read("alice drinks and bob does too")
    proof, formulas = natural_deduction(analysis), [entry.type for _, entry in analysis.tokens]

    def damage(node, change):
        return change(replace(node, premises=tuple(damage(part, change) for part in node.premises)))

    changes = [
        lambda node: replace(node, marks=()),
        lambda node: replace(node, premises=node.premises[::-1]),
        lambda node: replace(node, rule="E/") if node.rule == "E\\" else node,
        lambda node: replace(node, index=3) if node.word == "alice" else node,
        lambda node: replace(node, term=Term.parse("bob")) if node.rule == "E|" else node,
    ]
    for change in changes:
        with pytest.raises(CatgutError, match="misuses"):
            check_proof(damage(proof, change), formulas, analysis.goal)
