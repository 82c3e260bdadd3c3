"""The commands on two texts: entails and similar."""

from __future__ import annotations

import re
from typing import Annotated, Any

from catgut._files import check_target
from catgut.cli import common
from catgut.cli.common import argument, option, print_json, print_notes, print_table, say
from catgut.cli.sentences import describe, structure
from catgut.errors import CatgutError, excerpt

_SHOWN_HYPONYMS = 6

First = Annotated[str, argument("A", "The first sentence, in quotes.")]
Second = Annotated[str, argument("B", "The second sentence.")]
Goal = Annotated[
    str | None, option("--goal", "TYPE", "The type to derive. [default: s, or else np, or else n]")
]
Numbers = Annotated[
    str, option("--reading", "N[,M]", "The readings of A and of B to use, as parse numbers them.")
]


def _indices(numbers: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?", numbers)
    if not match:
        raise CatgutError(f"--reading takes a number, or two as in 2,1, not {excerpt(numbers)}")
    return common.index_of(int(match[1])), common.index_of(int(match[2] or match[1]))


def _described(chosen: Any) -> dict[str, Any]:
    return {
        "text": chosen.reading.text,
        "reading": chosen.index + 1,
        "of": chosen.count,
        **describe(chosen.reading),
    }


def _print_readings(sides: list[Any], title: str, details: list[str]) -> None:
    rows = []
    for name, chosen, detail in zip("AB", sides, details):
        which = (
            f"{chosen.index + 1} of {chosen.count}{'+' * chosen.more} {chosen.reading.label or ''}"
        )
        rows.append(
            [name, chosen.reading.paraphrase, which.strip() if chosen.count > 1 else None, detail]
        )
    print_table(["", "sentence", "reading", title], rows)


def _ambiguity(sides: list[Any]) -> list[str]:
    return ["a sentence is ambiguous; choose its reading with --reading"] * any(
        side.count > 1 for side in sides
    )


def entails(
    a: First,
    b: Second,
    rule: common.Rules = None,
    vectors: common.VectorsFile = None,
    taxonomy: common.Taxonomy = None,
    pos: common.Pos = None,
    depth: common.Depth = 10,
    normalise: common.Normalise = "eigenvalue",
    weights: common.Weights = "equal",
    whiten: common.Whiten = False,
    copy: common.Copy = "cartesian",
    reading: Numbers = "1",
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: Goal = None,
    budget: common.Budget = None,
    draw: Annotated[str | None, option("--draw", "FILE", "Plot the eigenvalues of B − A.")] = None,
    json: common.Json = False,
) -> None:
    """Grade how far sentence A entails sentence B."""
    import catgut

    found = catgut.entails(
        a,
        b,
        rule=common.rules_of(rule),
        vectors=catgut.WordSpace(
            vectors,
            taxonomy,
            pos=pos,
            depth=depth,
            normalise=normalise,
            weights=weights,
            whiten=whiten,
        ),
        copy=copy,
        lexicon=common.lexicon_of(lexicon, extend),
        grammar=grammar,
        goal=goal,
        readings=_indices(reading),
        budget=common.bytes_of(budget),
    )
    if draw is not None:
        check_target(draw, [lexicon, vectors, taxonomy])
        catgut.draw(found, draw)
    sides = [found.premise, found.conclusion]
    if json:
        scores = {"k_E": found.k_E, "k_BA": found.k_BA, "holds": found.holds, "rule": found.rule}
        details = {"a": _described(sides[0]), "b": _described(sides[1]), "hyponyms": found.hyponyms}
        return print_json(scores | details | {"notes": found.notes})
    _print_readings(sides, "parse", [structure(side.reading) for side in sides])
    say()
    rows = [
        [
            word,
            len(lemmas),
            ", ".join(lemmas[:_SHOWN_HYPONYMS]) + ", …" * (len(lemmas) > _SHOWN_HYPONYMS),
        ]
        for word, lemmas in found.hyponyms.items()
    ]
    print_table(["word", "hyponyms", "nearest"], rows)
    say(f"\nrule  {found.rule}")
    say(f"k_E  {found.k_E: .3f}   from 0 to 1, and 1 when A ≤ B")
    say(f"k_BA {found.k_BA: .3f}   from -1 when B ≤ A, to 1 when A ≤ B")
    print_notes([*found.notes, *_ambiguity(sides)])


def similar(
    a: First,
    b: Second,
    model: Annotated[
        str,
        option(
            "--model",
            "MODEL",
            "verb-only, additive, multiplicative, kronecker, tensor or kartsaklis.",
        ),
    ] = "additive",
    coordinator: Annotated[
        str, option("--coordinator", "add|mult", "How clauses combine.")
    ] = "mult",
    copy: common.Copy = "cartesian",
    vectors: common.VectorsFile = None,
    arrays: Annotated[
        str | None, option("--arrays", "FILE.npz", "For the tensor model: one axis a wire.")
    ] = None,
    reading: Numbers = "1",
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: Goal = None,
    json: common.Json = False,
) -> None:
    """Give the cosine between two sentences in a vector model."""
    import catgut
    from catgut._files import read_arrays

    found = catgut.similar(
        a,
        b,
        model=model,
        coordinator=coordinator,
        copy=copy,
        vectors=vectors,
        arrays=None if arrays is None else read_arrays(arrays),
        lexicon=common.lexicon_of(lexicon, extend),
        grammar=grammar,
        goal=goal,
        readings=_indices(reading),
    )
    meanings = [found.first, found.second]
    sides, notes = [meaning.chosen for meaning in meanings], found.notes
    if json:
        details = {
            name: _described(m.chosen) | {"expression": m.expression}
            for name, m in zip("ab", meanings)
        }
        options = {"model": model, "coordinator": coordinator, "copy": copy}
        return print_json({"cosine": found.cosine, **options, **details, "notes": notes})
    _print_readings(sides, "meaning", [meaning.expression for meaning in meanings])
    say(
        f"\ncosine {found.cosine:.4f}   {model} model, coordinator {coordinator}, {copy.capitalize()} copying"
    )
    print_notes([*notes, *_ambiguity(sides)])
