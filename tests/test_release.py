"""A user's program against the Python interface of release 0.1.0, which must keep working.

Names are written out, never read from the code under test. Adding to the interface passes, and
removing from it fails. The commands and the JSON keys are in test_release_commands.py.
"""

import importlib
import inspect
import json

import numpy as np
import pytest
from discopy import frobenius
from matplotlib.figure import Figure

import catgut

PUBLIC_NAMES = {
    "catgut": """
        CPMFunctor CartesianCopying CatgutError Channel Copy Double FormatError FrobeniusCopying
        Lexicon Lift LimitError MissingExtraError Model NotPositiveError ParseError Reading Rule
        ShapeError Taxonomy TensorFunctor Term UnknownWordError Vectors WordSpace check_laws
        compile compose copying count_space discard draw english_lexicon entails equivalent
        evaluate evaluate_texts from_json identify is_hyponym iter_readings k_BA k_E parse rule
        rules similar simplify to_json""",
    "catgut.experiments": "Result learn score_entailment score_similarity search",
    "catgut.interop.lambeq": "CatgutParser from_ccg from_lambeq to_lambeq",
}

# As in Python, the names after "*" are keywords only, and "=" marks those that may be left out.
# "_" is a parameter that is passed by position here; a test below calls it by name.
WORD_OPTIONS = "vectors= taxonomy= pos= depth= normalise= weights= whiten="
SIGNATURES = {
    "catgut": {
        "CPMFunctor": "dims arrays rule=",
        "CartesianCopying": "",
        "Channel": "choi dom cod",
        "Channel.from_kraus": "operators dom= cod=",
        "Copy": "typ",
        "Double": "",
        "FrobeniusCopying": "",
        "Lexicon.load": "path",
        "Lexicon.lookup": "self phrase",
        "Lexicon.parse": "text",
        "Lift": "rule dim",
        "Model": "name combine transitive= coordinator=",
        "Rule.from_choi": "choi inputs= dim= name=",
        "Rule.from_function": "function inputs= name=",
        "Rule.from_kraus": "operators inputs= name=",
        "Rule.save": "self path",
        "Taxonomy": "pairs= * name=",
        "Taxonomy.hyponyms": "self word pos= depth=",
        "Taxonomy.load": "path",
        "Taxonomy.resolve": "source=",
        "Taxonomy.senses": "self word pos=",
        "TensorFunctor": "dims arrays",
        "Term.normal": "self",
        "Term.parse": "text",
        "Term.substitute": "self name value",
        "Vectors": "words matrix= * name=",
        "Vectors.load": "path only=",
        "Vectors.resolve": "source= only=",
        "Vectors.save": "self path",
        "WordSpace": "vectors= taxonomy= * pos= depth= normalise= weights= whiten=",
        "WordSpace.hyponyms": "self word pos=",
        "WordSpace.matrix": "self word pos=",
        "WordSpace.prepare": "self words",
        "check_laws": "rule * trials= seed=",
        "compile": "diagram * semantics= rule= copy= dims= budget= check=",
        "compose": """text * model= coordinator= copy= vectors= arrays= lexicon= grammar= goal=
            reading=""",
        "copying": "text * lexicon= goal= limit= dim= seed=",
        "count_space": "_ * window= contexts= min_count= smoothing= dim= progress=",
        "discard": "typ",
        "draw": "thing path= * ax= view= rule= title=",
        "english_lexicon": "extend=",
        "entails": "_ _ * rule= vectors= copy= lexicon= grammar= goal= readings= budget=",
        "equivalent": "a b * copy=",
        "evaluate": "diagram arrays= * semantics= rule= copy= dims= budget= check=",
        "evaluate_texts": "texts arrays * semantics= rule= copy= lexicon= grammar= goal= budget=",
        "from_json": "text",
        "identify": "diagram",
        "is_hyponym": "a b * check=",
        "iter_readings": "text * grammar= lexicon= goal= all_types=",
        "k_BA": "a b * check=",
        "k_E": "a b * check=",
        "parse": "text * grammar= lexicon= goal= limit= all_types=",
        "rule": "source",
        "rules": "inputs= env= spiders=",
        "similar": """_ _ * model= coordinator= copy= vectors= arrays= lexicon= grammar= goal=
            readings=""",
        "simplify": "diagram * copy=",
        "to_json": "diagram",
    },
    "catgut.experiments": {
        "Result.plot": "self path",
        "Result.save": "self path",
        "Result.to_csv": "self",
        "Result.to_dict": "self",
        "Result.to_json": "self",
        "Result.to_latex": "self",
        "learn": f"""files= model= * operators= size= measure= margins= steps= passes= folds= test=
            split= shape= {WORD_OPTIONS} bootstrap= seed= progress=""",
        "score_entailment": f"""files= rules= * measures= shape= {WORD_OPTIONS} bootstrap= seed=
            published= paper= baselines= senses= progress=""",
        "score_similarity": "files= models= * vectors= triples= bootstrap= seed= progress=",
        "search": f"""files= rules= * measures= {WORD_OPTIONS} test= top= shape= bootstrap= seed=
            checkpoint= workers= scheduler= executor= progress=""",
    },
    "catgut.interop.lambeq": {
        "CatgutParser": "* root_cats= verbose= lexicon= grammar= copy=",
        "CatgutParser.sentence2diagram": """self sentence tokenised= planar= collapse_noun_phrases=
            suppress_exceptions=""",
        "CatgutParser.sentences2diagrams": """self sentences tokenised= planar=
            collapse_noun_phrases= suppress_exceptions= verbose=""",
        "from_ccg": "tree * planar= collapse_noun_phrases=",
        "from_lambeq": "diagram",
        "to_lambeq": "diagram * copy= collapse_noun_phrases= keep_caps=",
    },
}

ELLIPSIS = "Alice drinks and Bob does too"
LEXICON = "cats : np\nmammals : np\nclimb : np\\s\nmove : np\\s\n"
CATS = np.array([1.0, 2.0])
CLIMB = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
NOUN = np.array([[0.5, 0.25], [0.25, 0.5]])
VERB = np.array([[0.5, -0.125], [-0.125, 0.25]])


def assert_has(thing, attributes):
    assert [name for name in attributes.split() if not hasattr(thing, name)] == []


@pytest.fixture
def lexicon():
    return catgut.Lexicon.parse(LEXICON)


@pytest.fixture
def reading(lexicon):
    return catgut.parse("cats climb", lexicon=lexicon)[0]


@pytest.mark.parametrize("module_name", PUBLIC_NAMES)
def test_public_names(module_name):
    module = importlib.import_module(module_name)
    assert set(PUBLIC_NAMES[module_name].split()) <= set(module.__all__)
    assert_has(module, PUBLIC_NAMES[module_name])
    assert isinstance(catgut.__version__, str)


@pytest.mark.parametrize(
    ("module_name", "name"),
    [(module_name, name) for module_name, names in SIGNATURES.items() for name in names],
)
def test_parameters(module_name, name):
    function = importlib.import_module(module_name)
    for part in name.split("."):
        function = getattr(function, part)
    signature = inspect.signature(function)
    released = SIGNATURES[module_name][name]
    positional, _, keywords = released.replace("=", "").partition("*")

    for parameter, today in zip(positional.split(), signature.parameters):
        assert parameter in (today, "_"), "the order of the parameters changed"
    named = [word for word in (positional + keywords).split() if word not in ("_", "self")]
    assert set(named) <= set(signature.parameters)

    # `bind` raises TypeError for a call that the function would not take.
    required = [word for word in released.split() if word != "*" and not word.endswith("=")]
    signature.bind(*required)
    signature.bind(*positional.split(), **dict.fromkeys(keywords.split()))
    unnamed = [word for word in positional.split() if word in ("_", "self")]
    signature.bind(*unnamed, **dict.fromkeys(named))


def test_errors(lexicon):
    assert issubclass(catgut.CatgutError, ValueError)
    kinds = "FormatError ParseError ShapeError NotPositiveError LimitError MissingExtraError"
    for kind in kinds.split():
        assert issubclass(getattr(catgut, kind), catgut.CatgutError)
    assert issubclass(catgut.UnknownWordError, catgut.ParseError)
    assert issubclass(catgut.MissingExtraError, ImportError)
    with pytest.raises(catgut.ParseError):
        catgut.parse("climb cats", lexicon=lexicon)
    with pytest.raises(catgut.UnknownWordError):
        catgut.entails("cats climb", "cats xyzzyplugh")
    with pytest.raises(catgut.FormatError):
        catgut.from_json("{}")
    with pytest.raises(catgut.NotPositiveError):
        catgut.k_E(-NOUN, VERB)
    with pytest.raises(catgut.ShapeError):
        catgut.k_E(NOUN, np.eye(3))


def test_parsing(lexicon):
    readings = catgut.parse(ELLIPSIS, grammar="lcc", goal="s", limit=10, all_types=False)
    assert readings.truncated is False
    first = readings[0]
    assert (first.text, first.grammar) == (ELLIPSIS, "lcc")
    assert first.words[0] == ("Alice", "np")
    assert first.paraphrase == "Alice drinks and Bob drinks"
    assert_has(first, "term label notes diagram resolved frobenius")
    assert_has(first.proof, "latex rule formula term premises")
    assert "Alice" in str(first.proof).title()
    assert next(catgut.iter_readings(ELLIPSIS)).term == first.term

    pregroup = catgut.parse("cats climb", lexicon=lexicon, grammar="pregroup")[0]
    assert isinstance(pregroup, catgut.Reading)
    assert [tuple(cup) for cup in pregroup.cups] == [(0, 1)]


def test_lexicons_and_terms(tmp_path):
    path = tmp_path / "small.lexicon"
    path.write_text(LEXICON, encoding="utf-8")
    for lexicon in (catgut.Lexicon.load(path), catgut.english_lexicon(extend=path)):
        assert any("np" in str(entry) for entry in lexicon.lookup("cats"))
    term = catgut.Term.parse("(\\x. climb x) cats").normal()
    assert term == catgut.Term.parse(str(term)) == catgut.Term.parse("climb cats")
    assert term.substitute("cats", catgut.Term.parse("dogs")) == catgut.Term.parse("climb dogs")


def test_values(reading, lexicon):
    arrays = {"cats": CATS, "climb": CLIMB}
    options = {"semantics": "tensor", "copy": "frobenius", "budget": 1e9}
    for diagram in (reading, reading.diagram, reading.resolved, reading.frobenius):
        assert np.allclose(catgut.evaluate(diagram, arrays, **options), CATS @ CLIMB)
    compiled = catgut.compile(reading, check=False, **options)
    assert np.allclose(compiled(arrays), CATS @ CLIMB)
    plan = compiled.plan(arrays)
    assert plan.cost > 0 and plan.peak_bytes > 0 and tuple(plan.shape) == (3,)
    rows = catgut.evaluate_texts(["cats climb"], arrays, lexicon=lexicon, **options)
    assert np.allclose(rows, [CATS @ CLIMB])
    matrices = {"cats": NOUN, "climb": VERB}
    value = catgut.evaluate(reading, matrices, semantics="cpm", rule="mult")
    assert np.allclose(value, NOUN * VERB)


def test_entails():
    found = catgut.entails(premise="cats climb", conclusion="mammals move", readings=(0, 0))
    assert found.holds == catgut.is_hyponym(found.a, found.b)
    assert found.k_E == pytest.approx(catgut.k_E(found.a, found.b))
    assert found.k_BA == pytest.approx(catgut.k_BA(found.a, found.b))
    assert_has(found, "rule notes")
    assert "cat" in found.hyponyms
    assert found.premise.reading.text == "cats climb"
    assert (found.conclusion.index, found.conclusion.count) == (0, 1)
    assert not found.conclusion.more


def test_vector_models(lexicon):
    words = ["cats", "mammals", "climb", "move"]
    vectors = catgut.Vectors(words, np.array([[1.0, 0], [0, 1], [1, 0], [1, 0]]))
    options = {"vectors": vectors, "lexicon": lexicon, "model": "additive"}
    meaning = catgut.compose("mammals move", reading=0, **options)
    assert np.allclose(meaning.value, [1, 1])
    assert_has(meaning, "expression notes")
    assert_has(meaning.chosen, "reading index count more")
    found = catgut.similar(first="cats climb", second="mammals move", **options)
    assert found.cosine == pytest.approx(0.5**0.5)
    assert np.allclose([found.first.value, found.second.value], [[2, 0], [1, 1]])
    assert_has(found, "notes")
    options["model"] = catgut.Model("product", lambda word, argument: word * argument)
    assert np.allclose(catgut.compose("cats climb", **options).value, [1, 0])


def test_copying():
    found = catgut.copying("Gary loves his code and Bob does too", dim=3, seed=1)
    assert len(found.readings) == 2
    assert (found.cartesian.distinct, found.frobenius.distinct) == (2, 1)
    for side in (found.cartesian, found.frobenius):
        assert_has(side, "forms meanings cosines confirmed")


def test_channels():
    operator = np.array([[1.0, 2.0], [0.0, 1.0]])
    channel = catgut.Channel.from_kraus([operator])
    assert_has(channel, "kraus")
    again = catgut.Channel(channel.choi, channel.dom, channel.cod)
    assert np.allclose(again(NOUN), operator @ NOUN @ operator.T)


def test_rules(tmp_path):
    mult, diag = catgut.rule("mult"), catgut.rule("nvse")
    assert isinstance(mult, catgut.Rule)
    assert (mult.name, mult.inputs, mult.id) == ("mult", 2, "nvs")
    assert_has(mult, "formula spiders equation model diagram doubled scaled_form")
    assert_has(mult.closed_form, "latex power")
    assert_has(
        mult.properties,
        "commutative associative keeps diagonal constant trace_preserving pure iterated",
    )
    assert np.allclose(diag.unscaled(NOUN, VERB), np.diag(np.diag(NOUN * VERB)))
    assert len(list(catgut.rules(inputs=2, env=1))) == 15
    assert len(list(catgut.rules(2, "all"))) == 22

    mixture = (2 * mult + diag) / 3
    mixture.save(tmp_path / "mixture.npz")
    expected = (2 * mult(NOUN, VERB) + diag(NOUN, VERB)) / 3
    assert np.allclose(catgut.rule(tmp_path / "mixture.npz")(NOUN, VERB), expected)

    spider = np.array([[1.0, 0, 0, 0], [0, 0, 0, 1]])
    for own in (catgut.Rule.from_kraus([spider]), catgut.Rule.from_function(np.multiply)):
        assert np.allclose(own(NOUN, VERB), NOUN * VERB)

    found = catgut.identify(diag.diagram)
    assert (found.rule.id, found.factor, found.power) == ("nvse", 1, 0)
    laws = catgut.check_laws("mult", trials=2, seed=0)
    for law in (laws.positivity, laws.bilinearity, laws.complete_positivity, laws.hyponymy):
        assert law.holds
        assert_has(law, "reason counterexample")


def test_diagrams_and_functors(reading):
    elliptical = catgut.parse(ELLIPSIS)[0]
    diagram = elliptical.diagram
    assert any(isinstance(box, catgut.Copy) for box in diagram.boxes)
    assert catgut.from_json(catgut.to_json(diagram)) == diagram
    assert isinstance(json.loads(catgut.to_json(diagram)), dict)
    assert catgut.equivalent(catgut.FrobeniusCopying()(diagram), elliptical.frobenius)
    assert str(catgut.CartesianCopying()(diagram)()) == elliptical.term
    assert catgut.equivalent(catgut.simplify(elliptical.frobenius), elliptical.frobenius)

    tensors = catgut.TensorFunctor({"np": 2, "s": 3}, {"cats": CATS, "climb": CLIMB})
    assert np.allclose(tensors(reading.frobenius).array, CATS @ CLIMB)
    wire = frobenius.Ty("x")
    state = frobenius.Box("rho", frobenius.Ty(), wire)
    trace = catgut.evaluate(state >> catgut.discard(wire), {"rho": NOUN}, semantics="cpm")
    assert np.allclose(trace, 1)
    assert len(catgut.Double()(frobenius.Spider(2, 1, wire)).dom) == 4


def test_drawing(reading, tmp_path):
    catgut.draw(reading, tmp_path / "a.svg", view="wiring", rule="mult", title="A title")
    catgut.draw(catgut.rule("mult"), path=tmp_path / "a.tikz")
    assert "<svg" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "tikzpicture" in (tmp_path / "a.tikz").read_text(encoding="utf-8")
    axes = Figure().add_subplot()
    catgut.draw(reading, ax=axes)
    assert axes.patches


def test_words(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("cat chases mouse\ndog chases cat\nanimal eats\n", encoding="utf-8")
    catgut.count_space(corpus, corpus, window=2, min_count=1).save(tmp_path / "space.npz")
    vectors = catgut.Vectors.load(tmp_path / "space.npz")
    assert "cat" in vectors and vectors["cat"].shape == (vectors.dim,)
    assert_has(catgut.Vectors.resolve("toy"), "dim name keys items")

    (tmp_path / "pairs.csv").write_text("cat,animal\ndog,animal\n", encoding="utf-8")
    taxonomy = catgut.Taxonomy.resolve(catgut.Taxonomy.load(tmp_path / "pairs.csv"))
    assert {"cat", "dog"} <= set(taxonomy.hyponyms("animal"))
    assert taxonomy.senses("animal")

    space = catgut.WordSpace(vectors, taxonomy, normalise="trace")
    space.prepare(["animal"])
    assert np.trace(space["animal"]) == pytest.approx(1)
    assert space.matrix("animal").shape == (space.dim, space.dim)
    assert "cat" in space.hyponyms("animal")
    assert_has(space, "name")
