"""The gallery: the figures of both papers, drawn from small lexicons of its own."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from catgut._files import PathLike, write_text
from catgut.compr.catalogue import rule
from catgut.compr.structural import rules
from catgut.drawing.figures import draw
from catgut.errors import CatgutError
from catgut.grammar.lexicon import Lexicon
from catgut.text.readings import Reading, parse

PREGROUP = """
clowns, truth, cats : n
the : n n.l
tell, chase : n.r s n.l
laugh : n.r s
who : n.r n s.l n
"""
LCC = r"""
Alice, Bob, Gary : np
code, student : n
the : np/n
drinks : np\s
loves, revised : (np\s)/np
and, before : (s\s)/s
his : np|(np/n)
does too, did too, did : (np\s)|(np\s) = \x. x
"""
_INTRODUCTION = """# Gallery

`catgut gallery diagrams` makes every file in this folder. [Drawing](../docs/drawing.md) says how to read the figures
and how to make your own. To use one in a paper, load `tikz` and `\\input` its TikZ file.
"""


class Exhibit(NamedTuple):
    name: str
    heading: str
    caption: str
    picture: Any


def exhibits() -> Iterator[Exhibit]:
    def pregroup(text: str) -> Reading:
        return parse(text, grammar="pregroup", lexicon=Lexicon.parse(PREGROUP))[0]

    def lcc(text: str) -> list[Reading]:
        return parse(text, lexicon=Lexicon.parse(LCC))

    (ellipsis,), clowns = (
        lcc("Alice drinks and Bob does too"),
        pregroup("Clowns who tell the truth laugh"),
    )
    readings = {reading.label: reading for reading in lcc("Gary loves his code and Bob does too")}
    strict, sloppy = readings["strict"], readings["sloppy"]
    yield Exhibit(
        "pregroup",
        "A pregroup reduction",
        "Each cup cancels a type against its adjoint.",
        draw(pregroup("Clowns tell the truth")),
    )
    yield Exhibit(
        "wiring",
        "Inside the words",
        "The relative pronoun and the article are only wires and spiders. Mult lifts each verb's own state, the "
        "triangle, to the verb's type.",
        draw(clowns, rule="mult"),
    )
    yield Exhibit(
        "lift",
        "A lift with an environment",
        "Traced noun discards the subject and the object, and passes the verb's state on.",
        draw(pregroup("Cats chase clowns"), rule="traced-noun"),
    )
    yield Exhibit(
        "ellipsis",
        "Ellipsis",
        "The tinted phrase is copied. One copy stays in its clause, and the arrow takes the other to the anaphor.",
        draw(ellipsis),
    )
    yield Exhibit(
        "strict-and-sloppy",
        "Strict and sloppy",
        'In the strict reading "his" gets its antecedent from outside the copied phrase. In the sloppy one it gets '
        "the phrase's own bound variable, so the link is copied with the phrase.",
        draw([draw(strict), draw(sloppy)]),
    )
    yield Exhibit(
        "cascaded",
        "Cascaded ellipsis",
        "Every reading of a sentence with two elliptical clauses.",
        draw(lcc("Gary revised his code before the student did and Bob did too")),
    )
    yield Exhibit(
        "frobenius-and-cartesian",
        "Frobenius against Cartesian copying",
        "Spiders copy a basis, so strict and sloppy fuse to one diagram. Cartesian copying repeats the words, and "
        "keeps the two apart.",
        draw(
            [
                draw(sloppy, view="frobenius", title="Frobenius: strict and sloppy alike"),
                draw(strict, view="resolved", title="Cartesian: strict"),
                draw(sloppy, view="resolved", title="Cartesian: sloppy"),
            ]
        ),
    )
    yield Exhibit(
        "proof",
        "A natural-deduction proof",
        "The sloppy reading. A subscript ties an antecedent to its anaphor, and a superscript marks a hypothesis.",
        draw(sloppy.proof),
    )
    yield Exhibit(
        "mult",
        "One Compr rule",
        "The Kraus diagram, the inputs between it and its mirror image, the same after spider fusion, and its value.",
        draw(rule("mult")),
    )
    yield Exhibit(
        "rules",
        "The 15 rules with one environment wire",
        "The numbers are those of the equations in the Compr paper. A loop is the dimension *m*, **I** is the "
        "identity, and **J** is the matrix of ones.",
        draw(rules()),
    )
    yield Exhibit(
        "all-rules",
        "All 22 rules",
        "With any number of environment wires there are seven more. They have no equation number.",
        draw(rules(env="all")),
    )


def write_gallery(folder: PathLike) -> list[Path]:
    """Write each figure as SVG and TikZ, and an index page. Return the files."""
    files, index = {}, [_INTRODUCTION]
    for name, heading, caption, picture in exhibits():
        files[f"{name}.svg"], files[f"{name}.tikz"] = picture.svg, picture.tikz
        index.append(
            f"## {heading}\n\n{caption} ([TikZ]({name}.tikz))\n\n![{heading}]({name}.svg)\n"
        )
    files["README.md"] = "\n".join(index)
    readme = Path(folder, "README.md")
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        if readme.exists() and not readme.read_bytes().startswith(_INTRODUCTION[:30].encode()):
            raise CatgutError(
                f"{readme} is not a gallery's index and would be lost: choose another folder"
            )
    except OSError as error:
        raise CatgutError(f"cannot write to the folder {folder}: {error.strerror}") from error
    for name, text in files.items():
        write_text(Path(folder, name), text)
    return [Path(folder, name) for name in files]
