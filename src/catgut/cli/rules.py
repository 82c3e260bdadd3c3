"""The commands on composition rules: rules and laws."""

from __future__ import annotations

import dataclasses
import re
from typing import TYPE_CHECKING, Annotated

import typer

from catgut.cli import common
from catgut.cli.common import argument, option, print_json, print_table, say

if TYPE_CHECKING:
    from catgut.compr.laws import Law
    from catgut.compr.structural import Properties, StructuralRule

_SHOWN_ITERATIONS = 2


def rules(
    inputs: Annotated[
        int, option("--inputs", "K", "The number of input matrices, from 1 to 6.")
    ] = 2,
    env: Annotated[str, option("--env", "N|all", "The number of environment wires.")] = "1",
    spiders: Annotated[
        int | None, option("--spiders", "N", "Only the rules with this many spiders.")
    ] = None,
    properties: Annotated[
        bool, typer.Option("--properties", help="Show each rule's properties.")
    ] = False,
    json: common.Json = False,
) -> None:
    """Enumerate the Compr rules made of cups, caps, swaps and spiders."""
    import catgut

    is_number = re.fullmatch(r"-?\d{1,9}", env) is not None
    found = list(catgut.rules(inputs, int(env) if is_number else env.lower(), spiders))
    if json:
        print_json({"rules": [_describe_rule(rule, properties) for rule in found]})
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


def _describe_rule(rule: StructuralRule, with_properties: bool) -> dict[str, object]:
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


def _equation_cell(rule: StructuralRule) -> str | None:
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
    seed: common.Seed = 0,
    json: common.Json = False,
) -> None:
    """Search for counterexamples to positivity, bilinearity, complete positivity and hyponymy
    preservation.
    """
    import catgut

    checked = catgut.check_laws(rule, trials=trials, seed=seed)
    if json:
        print_json({"laws": {name: _describe_law(law) for name, law in vars(checked).items()}})
    else:
        say(checked)


def _describe_law(law: Law) -> dict[str, object]:
    matrices = {
        name: {"real": matrix.real.tolist(), "imag": matrix.imag.tolist()}
        for name, matrix in law.counterexample.items()
    }
    return {"holds": law.holds, "reason": law.reason, "counterexample": matrices}
