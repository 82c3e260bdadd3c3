import pytest

from catgut.errors import FormatError
from catgut.words.tables import read_rows


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.txt").write_bytes(text.encode())
        return read_rows(tmp_path / "t.txt", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "a b,c,T\nd,e f,F\n",
        "\ufeffa b ; c ; T;\r\n;;\r\nd;e f;F\r\n",
        "# a comment\na b\tc\tT\n\nd\te f\tF",
        'My own data\n"a b","c","T"\nd, "e f",F\n',
        'Data made by me today\n\n  "a b"  c T \nd "e f" F\n',
    ],
)
def test_layouts(read, text):
    assert [fields for _, fields in read(text)] == [["a b", "c", "T"], ["d", "e f", "F"]]


def test_line_numbers_and_a_title_above_a_header(read):
    rows = read("Made by me\nx y\n\n1 2\n", header=lambda fields: fields[0] == "x")
    assert rows == [(2, ["x", "y"]), (4, ["1", "2"])]


def test_ragged_rows(read):
    assert len(read("a b c\nd e\nf g h\n", ragged=True)) == 3
    with pytest.raises(FormatError, match="t.txt, line 2: expected 3 fields, found 2"):
        read("a b c\nd e\nf g h\n")
    with pytest.raises(FormatError, match="line 1: expected 3"):
        read("a,b\nc,d,e\nf,g,h\n")


@pytest.mark.parametrize(
    ("text", "message"), [("\n,,\n", "is empty"), ("a\nb\n", "line 1: expected 2")]
)
def test_no_table(read, text, message):
    with pytest.raises(FormatError, match=message):
        read(text)
