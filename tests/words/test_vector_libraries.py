"""Vectors from gensim, pandas and sentence-transformers."""

import io

import numpy as np
import pytest

import catgut
from catgut import CatgutError, Vectors, WordSpace
from catgut.errors import FormatError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PETS = [("cat", "pet"), ("guinea_pig", "pet")]


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def model():
    library = pytest.importorskip("sentence_transformers")
    try:
        return library.SentenceTransformer(MODEL)
    except OSError as error:
        pytest.skip(f"{MODEL} cannot be downloaded: {error}")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CATGUT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_keyed_vectors_and_their_model():
    models = pytest.importorskip("gensim.models")
    keyed = models.KeyedVectors(2)
    keyed.add_vectors(["Cat", "dog"], np.array([[1, 0], [0.5, 2]]))
    assert Vectors.resolve(keyed) == {"cat": [1, 0], "dog": [0.5, 2]}
    trained = models.Word2Vec([["cats", "climb"]], vector_size=3, min_count=1, workers=1)
    assert np.array_equal(Vectors.resolve(trained)["climb"], trained.wv["climb"])


def test_a_frame_has_its_words_in_the_index_or_in_a_column(pandas):
    expected = {"cat": [1, 0], "dog": [0.5, 2]}
    frame = pandas.DataFrame.from_dict(expected, orient="index")
    assert Vectors.resolve(frame) == expected
    assert Vectors.resolve(frame.reset_index()) == expected
    assert Vectors.resolve(pandas.read_csv(io.StringIO(frame.to_csv()))) == expected
    assert WordSpace(frame, PETS, normalise="none")["pet"].tolist() == [[1, 0], [0, 0]]


@pytest.mark.parametrize(
    "text, message",
    [
        ("cat,dog\n1,0\n0,1\n", "frame.T"),
        ("word,pos,x\ncat,n,1\n", "one column"),
        ("word,x\nnull,1\ncat,2\n", "keep_default_na"),
        (",word,x\n0,cat,1.5\n1,dog,2\n", "number its rows"),
        ("word,x,y\ncat,1,\n", "NaN"),
    ],
)
def test_a_frame_that_would_be_misread_is_refused(pandas, text, message):
    with pytest.raises(CatgutError, match=message):
        Vectors.resolve(pandas.read_csv(io.StringIO(text)))


def test_a_model_by_name_by_folder_and_as_it_is(model, tmp_path):
    model.save(str(tmp_path / "saved"))
    rows = model.encode(["cat", "guinea pig", "pet"])
    for source in (MODEL, f"model:{MODEL}", "all-MiniLM-L6-v2", tmp_path / "saved", model):
        matrix = WordSpace(source, PETS, normalise="none")["pet"]
        assert np.allclose(matrix, rows.T @ rows, atol=1e-5)


def test_a_model_finds_near_sentences_nearer(model):
    near = catgut.similar("cats sleep", "kittens nap", vectors=model).cosine
    assert near > catgut.similar("cats sleep", "prices rise", vectors=model).cosine


def test_what_is_encoded_is_kept_until_the_weights_change(model, monkeypatch):
    torch = pytest.importorskip("torch")
    encoded, encode = [], model.encode
    monkeypatch.setattr(
        model, "encode", lambda texts, **options: encoded.extend(texts) or encode(texts, **options)
    )
    first = Vectors.resolve(model, only=["cat", "dog"])
    again = Vectors.resolve(model, only=["cat", "hen"])
    assert encoded == ["cat", "dog", "hen"]
    assert np.array_equal(first["cat"], again["cat"])

    weights = next(model.parameters())
    with torch.no_grad():
        weights *= 2
        trained = Vectors.resolve(model, only=["cat"])
        weights /= 2
    assert not np.allclose(trained["cat"], first["cat"], atol=1e-3)


def test_a_damaged_cache_is_named(model, cache):
    Vectors.resolve(model, only=["cat"])
    (file,) = cache.iterdir()
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(FormatError, match="delete it"):
        Vectors.resolve(model, only=["cat"])


def test_a_folder_that_holds_no_model_is_named(model, tmp_path):
    (tmp_path / "modules.json").write_text("{")
    with pytest.raises(FormatError, match="cannot load the model"):
        Vectors.resolve(tmp_path, only=["cat"])
