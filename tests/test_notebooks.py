"""Results as a notebook shows them: short reprs, HTML tables, plain data and pandas."""

import json
from xml.etree import ElementTree

import pytest

import catgut
from catgut.experiments import Result, score_similarity

ELLIPSIS = "Gary loves his code and Bob does too"


@pytest.fixture(scope="module")
def results():
    compared = catgut.copying(ELLIPSIS)
    return {
        "entailment": catgut.entails("cats climb", "mammals move"),
        "similarity": catgut.similar("cats climb", "dogs run"),
        "composed": catgut.compose("cats climb"),
        "copying": compared,
        "copied": compared.frobenius,
        "copying laws": compared.frobenius.laws,
        "laws": catgut.check_laws("fuzz", dims=2),
        "judgement": catgut.prove("every dog barks", "every poodle barks"),
        "scores": score_similarity(models="additive", bootstrap=10),
    }


def cells(result):
    page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def test_every_result_is_strict_json(results):
    data = {
        name: json.loads(json.dumps(result.to_dict(), allow_nan=False))
        for name, result in results.items()
    }
    found = results["entailment"]
    assert data["entailment"]["k_BA"] == found.k_BA
    assert data["entailment"]["verdict"] == found.verdict
    assert data["entailment"]["a"] == found.a.tolist()
    assert data["entailment"]["premise"]["reading"]["term"] == "(climb cats)"
    assert data["copying"]["kinds"]["frobenius"]["meanings"] == [0, 0]
    assert data["laws"]["hyponymy"]["holds"] is results["laws"].hyponymy.holds


def test_tables(results):
    head, row = cells(results["entailment"])
    shown = dict(zip(head, row))
    assert shown["premise"] == "cats climb" and shown["k_E"] == f"{results['entailment'].k_E:.3f}"
    head, *rows = cells(results["copying"])
    assert [row[head.index("cartesian")] for row in rows] == ["0", "1"]
    assert [row[0] for row in cells(results["copying laws"])][:2] == ["law", "linear"]
    assert any("additive" in row for row in cells(results["scores"]))


def test_text_stays_text_in_html():
    name = "<script>$x$ & y</script>"
    result = Result(name, [{name: name}], vectors=name, notes=[name])
    assert cells(result) == [[name], [name]]
    assert "<script>" not in result._repr_html_() and "$x$" not in result._repr_html_()


def test_a_long_table_is_cut():
    result = Result("Scores", [{"place": place} for place in range(1000)], vectors="toy")
    assert len(cells(result)) == 201 and "800 more rows" in result._repr_html_()


def test_no_repr_runs_to_thousands_of_characters(results):
    (reading,) = catgut.parse(" ".join(["Alice has a big cat. She feeds it."] * 40), limit=1)
    many = catgut.copying(f"{ELLIPSIS} and John does too and Bill does too")
    three_inputs = list(catgut.rules(3))
    long_results = [
        *(reading, reading.analysis.term, catgut.similar(reading, reading)),
        *(many, many.readings, many.cartesian, sum(three_inputs[1:], three_inputs[0])),
        catgut.compile(reading, semantics="cpm").plan(catgut.WordSpace()),
    ]
    for result in [*results.values(), *long_results]:
        assert len(repr(result)) < 2000, type(result)
    assert reading.term in str(reading) and many.readings[-1].term in str(many.readings)


def test_pandas(results):
    pytest.importorskip("pandas")
    frames = {name: result.to_pandas() for name, result in results.items()}
    assert frames["entailment"].loc[0, "k_BA"] == results["entailment"].k_BA
    assert len(frames["scores"]) == len(results["scores"].rows)
    assert len(frames["judgement"]) == len(results["judgement"].steps)
    assert list(catgut.parse(ELLIPSIS).to_pandas()["label"]) == ["sloppy", "strict"]
    assert list(catgut.rules().to_pandas()["id"]) == [rule.id for rule in catgut.rules()]
