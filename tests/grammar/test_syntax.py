import pytest

from catgut.errors import FormatError, LimitError
from catgut.grammar.formulas import parse_formula
from catgut.grammar.lexicon import Lexicon
from catgut.grammar.parser import analyses
from catgut.grammar.pregroup import parse_wires
from catgut.grammar.terms import Term, Var

term = Term.parse


@pytest.mark.parametrize("text", ["np", r"(np\s)/np", r"(np\s)|(np\s)", "(a*b)/c", r"a\(b*(c|d))"])
def test_formulas_print_as_they_are_read(text):
    assert str(parse_formula(text)) == text


def test_pregroup_notations_agree():
    assert parse_wires("n.r s n.l.l") == parse_wires("nʳ s nˡˡ") == parse_wires("n^r @ s @ n^ll")


def test_alpha_beta_and_eta():
    assert term(r"\x y. f y x") == term(r"λa. λb. f b a") != term(r"\x y. f x y")
    assert term(r"(\x. <x, x>) a").normal() == term("<a, a>")
    assert term(r"\x. f x").normal() == term("f")
    assert term(r"\x. f x x").normal() == term(r"\x. f x x")
    assert term("<fst p, snd p>").normal() == term("p")
    assert term("<snd p, fst p>").normal() == term("<snd p, fst p>")
    assert term("snd <a, b>").normal() == term("b")


def test_substitution_captures_nothing():
    assert str(term(r"\x. f y x").substitute("y", Var("x"))) == r"(\x0. (f x x0))"
    assert term(r"\y. y").substitute("y", term("a")) == term(r"\y. y")
    assert str(term(r"(\y. \x. y) x0").normal()) == r"(\x0'. x0)"


def test_a_term_with_no_normal_form_is_refused():
    with pytest.raises(LimitError):
        term(r"(\x. x x) (\x. x x)").normal()


def test_meanings_are_put_in():
    lexicon = Lexicon.parse(
        "al : np\nloves : (np\\s)/np\nprimps : np\\s = \\x. loves x x\n"
        "fancies : (np\\s)/np = \\y x. want (loves y x) x\nboth : np*np = <al, al>"
    )
    assert str(next(analyses("al primps", lexicon)).term) == "(loves al al)"
    assert str(next(analyses("al fancies al", lexicon)).term) == "(want (loves al al) al)"
    assert str(next(analyses("both", lexicon, goal="np*np")).term) == "<al, al>"


@pytest.mark.parametrize(
    "line, cause",
    [
        (r"it : np|np = \x. \y. x", "does not have the type"),
        (r"it : np|s = \x. x", "does not have the type"),
        (r"it : np|np = \x. x x", "does not have the type"),
        (r"it : s = al", "does not have the type"),
        (r"it : np|np = \x. y", "y is not bound"),
        ("it : s = foo bar", "cannot tell the type"),
        ("it : n.r s = al", "needs a type with slashes"),
        ("it np", "expected 'words : type'"),
        ("it :", "cannot read the type"),
        ("it : (np", "expected '\\)'"),
        (r"it : a/b\c", "ambiguous"),
        ("it : n.x", "cannot read the type"),
        ("it : np {role=nuon}", "did you mean 'noun'"),
        ("it : np {cost=-1}", "a cost is a number"),
        ("it : np {rol=noun}", "did you mean 'role'"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(ValueError, match=f"line 2: .*{cause}"):
        Lexicon.parse(f"al : np\n{line}")


def test_a_lexicon_as_people_save_it(tmp_path):
    path = tmp_path / "words.lexicon"
    path.write_bytes(
        "\ufeff# names\r\n\r\n  Al ;C#,  St. Ives,\t:\tnp  # people\r\ncafé\t: np\\s\r\n".encode()
    )
    lexicon = Lexicon.load(path)
    for text in ("AL café.", "“c# cafe\u0301”", "st. ives Café!"):
        assert len(list(analyses(text, lexicon))) == 1
    path.write_text("# nothing\n")
    with pytest.raises(FormatError, match="has no entries"):
        Lexicon.load(path)


@pytest.mark.parametrize("parse", [parse_formula, term])
def test_deep_nesting_is_refused(parse):
    with pytest.raises(LimitError):
        parse("(" * 5000 + "a" + ")" * 5000)


def test_clitics_and_stops():
    lexicon = Lexicon.parse(
        "al : np\n's : np\\(np/n)\nl' : np/n\ndog, ami : n\nruns : np\\s\n. : (s\\s)/s"
    )
    assert (
        str(next(analyses("«Al's dog runs. L’ami runs.»", lexicon)).term)
        == "(. (runs (l' ami)) (runs ('s al dog)))"
    )
    assert str(next(analyses("al runs。", lexicon)).term) == "(runs al)"
