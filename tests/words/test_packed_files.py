"""Archives are read, other formats are named, and one odd word does not spoil a file."""

import bz2
import gzip
import io
import lzma
import pickle
import struct
import tarfile
import zipfile

import pytest

from catgut import Taxonomy, Vectors
from catgut.errors import FormatError

TEXT = b"cat 0.5 0.25\ndog 0.125 0.75\n"
PETS = {"cat": [0.5, 0.25], "dog": [0.125, 0.75]}
BINARY = b"2 2\n" + b"".join(
    word.encode() + b" " + struct.pack("<2f", *row) for word, row in PETS.items()
)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return buffer.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda body: zipped({"data": body, "README.txt": "Hello", "__MACOSX/._data": "x"}),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, body):
        (tmp_path / name).write_bytes(body)
        return tmp_path / name

    return save


@pytest.mark.parametrize("ending", PACKERS)
def test_archives_are_read(saved, ending):
    pack = PACKERS[ending]
    assert Vectors.load(saved(f"v.{ending}", pack(TEXT))) == PETS
    assert Taxonomy.load(saved(f"t.{ending}", pack(b"cat,pet"))).hyponyms("pet") == ["pet", "cat"]
    with pytest.raises(FormatError, match="cannot read"):
        Vectors.load(saved(f"cut.{ending}", pack(TEXT)[:-12]))


@pytest.mark.parametrize("ending", PACKERS)
def test_binary_word2vec_is_told_by_its_content(saved, ending):
    pytest.importorskip("gensim")
    assert Vectors.load(saved(f"v.{ending}", PACKERS[ending](BINARY))) == PETS


def test_one_of_several_files_in_a_zip_is_named(saved):
    path = saved("glove.zip", zipped({"1d.txt": "cat 1\n", "2d.txt": TEXT}))
    assert Vectors.resolve(f"{path}/2d.txt") == PETS
    for wrong in (path, path / "3d.txt"):
        with pytest.raises(FormatError, match="'1d.txt', '2d.txt': name one.*glove.zip/1d.txt"):
            Vectors.load(wrong)


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("v.xlsx", zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "spreadsheet"),
        ("v.kv", pickle.dumps(PETS), "gensim"),
        ("v.bin", struct.pack("<2i", 793712314, 12), r"fastText.*\.vec"),
        ("v.bin.gz", gzip.compress(struct.pack("<2i", 793712314, 12)), r"fastText.*\.vec"),
        ("v.tar.gz", gzip.compress(tarfile.TarInfo("v.txt").tobuf()), "tar archive"),
        ("v.txt", TEXT.decode().encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(saved, name, body, message):
    with pytest.raises(FormatError, match=message):
        Vectors.load(saved(name, body))


def test_a_header_lets_a_word_hold_numbers(saved):
    path = saved("v.vec", b"3 2\nroute 66 1.5 2\n" + TEXT)
    assert Vectors.load(path) == PETS | {"route 66": [1.5, 2]}
    assert Vectors.load(path, only=["Route 66"]) == {"route 66": [1.5, 2]}
    with pytest.warns(UserWarning, match="line 4: 'web 2.0' is read as a word"):
        assert "web 2.0" in Vectors.load(saved("v.vec", b"3 2\n" + TEXT + b"web 2.0 1 2\n"))
    with pytest.raises(FormatError, match="line 2: expected a word and 2 numbers"):
        Vectors.load(saved("v.vec", b"2 2\ncat 1 2 3\ndog 4 5 6\n"))


@pytest.mark.parametrize("only", [None, ["cat", "dog"]])
def test_a_badly_cut_word_is_left_out(saved, only):
    with pytest.warns(UserWarning, match="line 2: a word that is not UTF-8"):
        assert Vectors.load(saved("v.vec", b"3 2\ncaf\xc3 1 2\n" + TEXT), only) == PETS


def test_a_badly_cut_binary_word_is_left_out(saved):
    pytest.importorskip("gensim")
    body = b"3" + BINARY[1:] + b"caf\xc3 " + struct.pack("<2f", 1, 2)
    with pytest.warns(UserWarning, match="word 3: a word that is not UTF-8"):
        assert Vectors.load(saved("v.bin", body)) == PETS


def test_a_bad_byte_in_a_table_is_reported_with_its_line(saved):
    with pytest.raises(FormatError, match="line 2"):
        Taxonomy.load(saved("t.csv", b"cat,pet\ncaf\xe9,place\n"))
