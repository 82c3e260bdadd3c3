"""Proofs in a terminal, in LaTeX and as figures."""

from geometry import texts
from support import REFERENCE, clauses

import catgut
from catgut.grammar.trees import COLUMNS


def proof(text):
    return catgut.parse(text, lexicon=REFERENCE / "lcc.lexicon")[0].proof


def test_the_tree_in_a_terminal():
    assert str(proof("Alice loves herself")).splitlines() == [
        "                  herself",
        "                  ───────",
        "         loves     np|np",
        "       ─────────   ─────E|,1",
        r"Alice  (np\s)/np    np",
        "─────  ───────────────E/",
        r"[np]₁       np\s",
        "────────────────E\\",
        "       s",
        "",
        "(loves (herself alice) alice) : s",
    ]


def test_a_wide_proof_is_an_outline_with_a_line_for_each_step():
    wide = proof(clauses(6))
    *lines, _, _ = str(wide).splitlines()
    assert len(lines) == len(list(wide.walk())) and max(map(len, lines)) <= COLUMNS
    words = [line.split("─ ")[1].split(" : ")[0] for line in lines if " : " in line]
    assert " ".join(words) == clauses(6)


def test_every_rendering_has_every_step():
    found = proof(clauses(2))
    barred = [step for step in found.walk() if step.rule != "Hyp"]
    assert found.latex.count(r"\hline") == len(barred)
    shown = texts(catgut.draw(found))
    assert len([text for text in shown if text.startswith("E|")]) == 3
    assert str(found).count("E|") == 3
    assert found.latex.count("E{|}") == 3
