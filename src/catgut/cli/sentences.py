"""The commands on one text: parse, eval and copying."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from catgut.cli import common
from catgut.cli.common import option, print_json, print_notes, print_table, say
from catgut.errors import CatgutError

_SHOWN_COSINES = 12


def describe(reading: Any) -> dict[str, Any]:
    words = [{"word": word, "type": type_} for word, type_ in reading.words]
    if reading.grammar == "pregroup":
        return {"cups": reading.cups, "words": words, "notes": reading.notes}
    details = {
        "label": reading.label,
        "paraphrase": reading.paraphrase,
        "words": words,
        "notes": reading.notes,
    }
    return {"term": reading.term, **details}


def structure(reading: Any) -> str:
    return (
        " ".join(f"{a}–{b}" for a, b in reading.cups)
        if reading.grammar == "pregroup"
        else str(reading.term)
    )


def _print_ending(readings: Any) -> None:
    more = [
        f"there are more than these {len(readings)} readings; raise --limit to see them"
    ] * readings.truncated
    print_notes([*(note for reading in readings for note in reading.notes), *more])


def parse(
    text: common.Text,
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: common.Goal = "s",
    limit: common.Limit = 1000,
    all_types: common.AllTypes = False,
    proof: Annotated[
        bool, typer.Option("--proof", help="Show each reading's natural-deduction proof.")
    ] = False,
    latex: Annotated[
        bool, typer.Option("--latex", help="Print only the proofs, as LaTeX.")
    ] = False,
    save: Annotated[
        str | None, option("--save", "FILE", "Save the first reading's diagram as JSON.")
    ] = None,
    json: common.Json = False,
) -> None:
    """List the readings of a sentence."""
    import catgut
    from catgut._files import check_target, write_text

    words = common.lexicon_of(lexicon, extend)
    readings = catgut.parse(
        text, grammar=grammar, lexicon=words, goal=goal, limit=limit, all_types=all_types
    )
    proofs = (
        [reading.proof.latex if latex else str(reading.proof) for reading in readings]
        if proof or latex
        else []
    )
    if save is not None:
        check_target(save, [lexicon])
        write_text(save, catgut.to_json(readings[0]))
    if json:
        rows = list(map(describe, readings))
        for row, tree in zip(rows, proofs):
            row["proof"] = tree
        return print_json({"readings": rows, "truncated": readings.truncated})
    if latex:
        return say("\n\n".join(proofs))
    typings = list(dict.fromkeys(tuple(reading.words) for reading in readings))
    for number, typing in enumerate(typings, 1):
        say(
            (f"Types {number}: " if len(typings) > 1 else "")
            + "   ".join(f"{w} : {t}" for w, t in typing)
        )
    say()
    is_lcc = readings[0].grammar == "lcc"
    resolved = is_lcc and any("|" in type_ for typing in typings for _, type_ in typing)
    print_table(
        ["#", "types", "kind", "resolved", "term" if is_lcc else "cups"],
        [
            [
                n,
                len(typings) > 1 and typings.index(tuple(r.words)) + 1 or None,
                r.label,
                resolved and r.paraphrase or None,
                structure(r),
            ]
            for n, r in enumerate(readings, 1)
        ],
    )
    for number, tree in enumerate(proofs, 1):
        say(f"\nReading {number}\n\n{tree}")
    _print_ending(readings)


def evaluate(
    text: common.Text,
    semantics: Annotated[
        str, option("--semantics", "tensor|cpm", "Where the diagram is sent.")
    ] = "tensor",
    arrays: Annotated[
        str | None,
        option(
            "--arrays",
            "FILE.npz",
            "For each word, a tensor with one axis a wire, or a density matrix.",
        ),
    ] = None,
    vectors: common.VectorsFile = None,
    rule: common.Rules = None,
    copy: common.Copy = "cartesian",
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: common.Goal = "s",
    limit: common.Limit = 1000,
    all_types: common.AllTypes = False,
    budget: common.Budget = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Show each contraction's plan, and do not run it.")
    ] = False,
    json: common.Json = False,
) -> None:
    """Evaluate each reading as a tensor or a density matrix."""
    import numpy as np

    import catgut
    from catgut._arrays import require_finite
    from catgut.text.evaluation import single_value, word_arrays

    if arrays is not None and vectors is not None:
        raise CatgutError("give --arrays or --vectors, not both")
    words = common.lexicon_of(lexicon, extend)
    readings = catgut.parse(
        text, grammar=grammar, lexicon=words, goal=goal, limit=limit, all_types=all_types
    )
    options: dict[str, Any] = {
        "semantics": semantics,
        "rule": common.rules_of(rule),
        "copy": copy,
        "budget": common.bytes_of(budget),
    }
    # single_value checks the arrays itself, so only a plan leaves that to the run.
    runs = [catgut.compile(reading, check=plan, **options) for reading in readings]
    source = word_arrays(readings, semantics, arrays, vectors)
    with np.errstate(all="ignore"):
        results: list[Any] = [
            run.plan(source) if plan else single_value(run, source) for run in runs
        ]
    for value in () if plan else results:
        require_finite(value, "the value, which overflowed,")
    ending = {"readings": list(map(describe, readings)), "truncated": readings.truncated}
    if json and plan:
        return print_json(
            {
                "plans": [
                    {"cost": p.cost, "peak_bytes": p.peak_bytes, "shape": p.shape} for p in results
                ],
                **ending,
            }
        )
    if json:
        is_complex = any(np.iscomplexobj(value) for value in results)
        values = [np.stack([v.real, v.imag], -1) if is_complex else v for v in results]
        return print_json(
            {"values": [value.tolist() for value in values], "complex": is_complex, **ending}
        )
    for number, (reading, result) in enumerate(zip(readings, results), 1):
        say(f"Reading {number}{f' ({reading.label})' * bool(reading.label)}: {structure(reading)}")
        say(
            result
            if plan
            else f"shape {result.shape}\n{np.array2string(result, 110, 4, threshold=100)}"
        )
        say()
    _print_ending(readings)


def copying(
    text: common.Text,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: common.Goal = "s",
    limit: common.Limit = 1000,
    dim: Annotated[int, option("--dim", "N", "The dimension of the random tensors.")] = 4,
    seed: common.Seed = 0,
    json: common.Json = False,
) -> None:
    """Compare Frobenius and Cartesian copying on a sentence's readings."""
    import catgut

    found = catgut.copying(
        text, lexicon=common.lexicon_of(lexicon, extend), goal=goal, limit=limit, dim=dim, seed=seed
    )
    sides, readings = {"cartesian": found.cartesian, "frobenius": found.frobenius}, found.readings
    if json:
        rows = [
            describe(reading)
            | {
                name: {"form": s.forms[i], "meaning": s.meanings[i] + 1}
                for name, s in sides.items()
            }
            for i, reading in enumerate(readings)
        ]
        return print_json(
            {
                "distinct": {name: side.distinct for name, side in sides.items()},
                "confirmed": all(side.confirmed for side in sides.values()),
                "cosines": {name: side.cosines.tolist() for name, side in sides.items()},
                "readings": rows,
                "truncated": readings.truncated,
            }
        )
    print_table(
        ["#", "kind", "resolved"], [[n, r.label, r.paraphrase] for n, r in enumerate(readings, 1)]
    )
    for name, side in sides.items():
        check = (
            "confirmed on random tensors"
            if side.confirmed
            else "but random tensors do not show the same"
        )
        say(
            f"\n{name.capitalize()} copying: {side.distinct} meaning{'s' * (side.distinct > 1)}, {check}\n"
        )
        numbers = range(1, len(readings) + 1)
        groups = [
            [n for n in numbers if side.meanings[n - 1] == meaning]
            for meaning in range(side.distinct)
        ]
        print_table(
            ["readings", "closed form"],
            [[" = ".join(map(str, g)), side.forms[g[0] - 1]] for g in groups],
        )
        if 1 < len(readings) <= _SHOWN_COSINES:
            say()
            print_table(
                ["cosine", *map(str, numbers)],
                [[n, *(f"{c: .3f}" for c in side.cosines[n - 1])] for n in numbers],
            )
    print_notes(
        ["--json gives the cosines between all the readings"] * (len(readings) > _SHOWN_COSINES)
    )
    _print_ending(readings)
