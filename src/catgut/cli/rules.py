"""The commands on composition rules: rules and laws."""

from __future__ import annotations

import dataclasses
import re
from tokenize import TokenError
from typing import TYPE_CHECKING, Annotated

import typer

from catgut.cli import common
from catgut.cli.common import argument, option, print_json, print_table, say
from catgut.errors import CatgutError, FormatError, excerpt

if TYPE_CHECKING:
    from catgut.compr.kraus_diagrams import BoxArray
    from catgut.compr.laws import Law
    from catgut.compr.listing import ListedRule
    from catgut.compr.properties import Properties

_SHOWN_ITERATIONS = 2
_TWO_COLOURS = (
    "⊛ is circular convolution, rev negates each index, and E has a single 1, in its corner. Two "
    "spiders share at most one wire, once those of one colour have fused. With up to three inputs "
    "and four spiders, the count holds for every m that has no prime factor below 7. At other m "
    "each rule still has its value, but some are equal, and an even m allows a few more."
)


def rules(
    inputs: Annotated[
        int, option("--inputs", "K", "The number of input matrices, from 1 to 6.")
    ] = 2,
    env: Annotated[str, option("--env", "N|all", "The number of environment wires.")] = "1",
    spiders: Annotated[
        int | None, option("--spiders", "N", "Only the rules with this many spiders.")
    ] = None,
    colours: Annotated[
        int, option("--colours", "1|2", "With 2, adding spiders too: 0 to 4 spiders by default.")
    ] = 1,
    box: Annotated[
        list[str] | None,
        option("--box", "shift|NAME=FILE", "A box for the legs, or a matrix in .npy; repeat it."),
    ] = None,
    uses: Annotated[int, option("--uses", "K", "The most boxes on one rule.")] = 1,
    where: Annotated[
        list[str] | None,
        option("--where", "PROPERTY", "Only such rules: keeps-all, sees-order, 'not diagonal', …"),
    ] = None,
    properties: Annotated[
        bool, typer.Option("--properties", help="Show each rule's properties.")
    ] = False,
    json: common.Json = False,
) -> None:
    """Enumerate the Compr rules made of cups, caps, swaps and spiders."""
    import catgut

    is_number = re.fullmatch(r"-?\d{1,9}", env) is not None
    legs, boxes = int(env) if is_number else env.lower(), _read_boxes(box) if box else None
    listed = catgut.rules(inputs, legs, spiders, colours=colours, boxes=boxes, uses=uses)
    found = list(listed.where(*(where or ())))
    if json:
        described: dict[str, object] = {"rules": [_describe_rule(r, properties) for r in found]}
        print_json(described | {"note": _TWO_COLOURS} if colours == 2 else described)
        return

    header = ["eq.", "id", "spiders", "closed form", "model"]
    if properties:
        header += ["keeps", "properties", "outer∘inner"]
    rows = []
    for rule in found:
        row = [_equation_cell(rule), rule.id, rule.spiders, rule.closed_form, rule.model]
        if properties:
            row += _property_cells(rule.properties)
        rows.append(row)
    print_table(header, rows)
    say(
        f"\n{len(found)} rules. "
        "m is the dimension, J is the all-ones matrix, and sum adds all the entries."
    )
    if colours == 2:
        say(_TWO_COLOURS)


def _read_boxes(texts: list[str]) -> dict[str, BoxArray]:
    from catgut.compr.boxed import find_boxes

    boxes: dict[str, BoxArray] = {}
    for text in texts:
        name, equals, path = text.partition("=")
        if name in boxes:
            raise CatgutError(f"--box names {excerpt(name)} twice")
        boxes |= {name: _read_matrix(path)} if equals else find_boxes(name)
    return boxes


def _read_matrix(path: str) -> BoxArray:
    import numpy as np

    try:
        return np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError, SyntaxError, TokenError) as error:
        raise FormatError(f"cannot read {path} as a matrix in a .npy file: {error}") from None


def _describe_rule(rule: ListedRule, with_properties: bool) -> dict[str, object]:
    record: dict[str, object] = {
        "id": rule.id,
        "spiders": rule.spiders,
        "formula": rule.formula,
        "equation": rule.equation,
        "model": rule.model,
        "power_of_m": rule.closed_form.power,
        "latex": rule.closed_form.latex,
    }
    if with_properties:
        record["properties"] = dataclasses.asdict(rule.properties)
    return record


def _equation_cell(rule: ListedRule) -> str | None:
    """The rule's equation in the Compr paper, which lists rules of two inputs only."""
    if rule.equation:
        return f"({rule.equation})"
    return "new" if rule.inputs == 2 else None


def _property_cells(properties: Properties) -> list[str]:
    iterations = [f"{outer}∘{inner}" for outer, inner in properties.iterated or ()]
    return [
        " ".join(properties.keeps),
        properties.flags,
        common.first_few(iterations, _SHOWN_ITERATIONS),
    ]


def laws(
    rule: Annotated[str, argument("RULE", "A name, id, weighted sum or saved file.")],
    trials: Annotated[
        int, option("--trials", "N", "Random inputs for each law, size and field.")
    ] = 200,
    dims: Annotated[
        list[int] | None,
        option("--dims", "M", "A size to try; repeat it. [default: 2 to 16, 24 and 32]"),
    ] = None,
    seed: common.Seed = 0,
    json: common.Json = False,
) -> None:
    """Search for counterexamples to positivity, bilinearity, complete positivity and hyponymy
    preservation.
    """
    import catgut

    checked = catgut.check_laws(rule, trials=trials, seed=seed, dims=dims or None)
    if json:
        each = {name: _describe_law(law) for name, law in vars(checked).items()}
        print_json({"laws": each, "dims": checked.dims, "by_construction": checked.by_construction})
    else:
        say(checked)


def _describe_law(law: Law) -> dict[str, object]:
    matrices = {
        name: {"real": matrix.real.tolist(), "imag": matrix.imag.tolist()}
        for name, matrix in law.counterexample.items()
    }
    return {"holds": law.holds, "reason": law.reason, "counterexample": matrices}
