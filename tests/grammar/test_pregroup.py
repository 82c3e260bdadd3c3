import itertools
import random

import pytest
from support import REFERENCE, reference

from catgut._limits import Work
from catgut.errors import CatgutError, ParseError
from catgut.grammar.assignments import Chart, Goal
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.parser import analyses
from catgut.grammar.pregroup import Simple, parse_wires, to_formula, to_wires
from catgut.grammar.ranking import Ranking
from catgut.grammar.reductions import reductions

LEXICON = Lexicon.load(REFERENCE / "pregroup.lexicon")


def brute_force(wires, goal):
    """Cancel neighbours in every possible order."""
    found = set()

    def cancel(row, cups):
        if tuple(wires[index] for index in row) == goal:
            found.add(tuple(sorted(cups)))
        for at, (a, b) in enumerate(itertools.pairwise(row)):
            if wires[b] == (wires[a].name, wires[a].z + 1):
                cancel(row[:at] + row[at + 2 :], [*cups, (a, b)])

    cancel(list(range(len(wires))), [])
    return found


def random_wires(rng, goal):
    row = list(goal)
    for _ in range(rng.randint(1, 5)):
        at, name, z = rng.randint(0, len(row)), rng.choice("aab"), rng.choice([-1, 0, 0, 1])
        row[at:at] = [Simple(name, z), Simple(name, z + 1)]
    if rng.random() < 0.3:
        rng.shuffle(row)
    return tuple(row)


@pytest.mark.parametrize(
    "case", reference("pregroup-reductions.json")["cases"], ids=lambda case: case["sentence"]
)
def test_reference_reductions(case):
    if not case["cups"]:
        with pytest.raises(ParseError, match="reduce as far as"):
            list(analyses(case["sentence"], LEXICON))
    else:
        found = [
            [list(cup) for cup in analysis.cups] for analysis in analyses(case["sentence"], LEXICON)
        ]
        assert sorted(found) == case["cups"]


def test_random_type_strings_match_brute_force():
    rng, ambiguous = random.Random(0), 0
    for _ in range(400):
        goal = parse_wires(rng.choice(["a", "b", "a.r b", "a.l a"]))
        wires = random_wires(rng, goal)
        found = list(reductions(wires, goal))
        assert sorted(found) == sorted(brute_force(wires, goal))
        ambiguous += len(found) > 1
    assert ambiguous > 20


def test_assignments_come_once_each_and_cheapest_first():
    rng, goal, total = random.Random(1), parse_wires("s"), 0
    types = [
        parse_wires(text)
        for text in ["n", "n n.l", "n.r s", "n.r s n.l", "n.r n n.l", "s.r s", "n.r n"]
    ]
    for _ in range(40):
        options = [
            [Entry("w", t, cost=rng.randint(0, 5)) for t in rng.sample(types, 4)] for _ in range(5)
        ]
        lattice = [
            [(index + 1, entry) for entry in entries] for index, entries in enumerate(options)
        ]
        chart = Chart(Ranking().choices(lattice), len(lattice), Goal(goal), Work(""))
        found = [
            (cost, tuple(choice.entry for choice in choices))
            for cost, choices in chart.assignments()
        ]
        expected = {
            (sum(entry.cost for entry in choice), choice)
            for choice in itertools.product(*options)
            if any(True for _ in reductions(sum((entry.wires for entry in choice), ()), goal))
        }
        assert set(found) == expected and len(found) == len(expected)
        assert [cost for cost, _ in found] == sorted(cost for cost, _ in found)
        total += len(found)
    assert total > 50


def test_several_types_and_multiword_entries():
    lexicon = Lexicon.parse(
        "new york, york, fish : n\nnew, fish : n n.l\nfish : n.r s\nfish : n.r s n.l {cost=1}"
    )
    assert sorted(len(a.tokens) for a in analyses("New York fish", lexicon)) == [2, 3]
    assert len(list(analyses("fish fish fish", lexicon))) == 1
    assert len(list(analyses("fish fish fish", lexicon, all_types=True))) == 2


def test_reductions_are_lazy():
    text = " and ".join(["men"] * 90) + " laugh"  # More reductions than could ever be listed.
    assert len({a.cups for a in itertools.islice(analyses(text, LEXICON), 20)}) == 20


def test_a_failure_shows_how_far_the_types_reduce():
    with pytest.raises(ParseError, match="reduce as far as s n, not to s"):
        next(analyses("clowns laugh bob", LEXICON))


def test_pregroup_types_are_read_back_as_formulas():
    for entry in LEXICON:
        assert to_wires(entry.formula) == entry.wires
    assert to_formula(parse_wires("n n")) is None


def test_a_reduction_has_the_term_of_its_derivation():
    assert str(next(analyses("clowns that bob likes laugh", LEXICON)).term) == (
        r"(laugh (that (\x0. (likes x0 bob)) clowns))"
    )
    assert str(next(analyses("clowns laugh loudly", LEXICON)).term) == "(loudly laugh clowns)"
    assert str(next(analyses("tell the truth", LEXICON, goal="n.r s")).term) == "(tell (the truth))"
    with pytest.raises(CatgutError, match="no term"):
        _ = next(
            analyses("loop it", Lexicon.parse("loop : n n.l.l n.l n.r\nit : s"), goal="n n.r s")
        ).term


def test_slash_types_serve_the_pregroup_grammar():
    lexicon = Lexicon.load(REFERENCE / "lcc.lexicon")
    assert [a.cups for a in analyses("alice loves the code", lexicon, "pregroup")] == [
        ((0, 1), (3, 4), (5, 6))
    ]
    with pytest.raises(CatgutError, match="use the pregroup grammar"):
        next(analyses("clowns laugh", LEXICON, "lcc"))
