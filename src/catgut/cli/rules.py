"""The commands on composition rules: rules and laws."""

from __future__ import annotations

import dataclasses
import re
from typing import Annotated, Any

import typer

from catgut.cli import common
from catgut.cli.common import argument, option, print_json, print_table, say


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

    found = list(
        catgut.rules(inputs, int(env) if re.fullmatch(r"-?\d{1,9}", env) else env.lower(), spiders)
    )
    if json:
        return print_json({"rules": [_described(rule, properties) for rule in found]})
    rows = []
    for rule in found:
        number = f"({rule.equation})" if rule.equation else "new" if inputs == 2 else None
        row = [number, rule.id, rule.spiders, rule.closed_form, rule.model]
        rows.append(row + (_properties(rule.properties) if properties else [None] * 3))
    print_table(
        ["eq.", "id", "spiders", "closed form", "model", "keeps", "properties", "outer∘inner"], rows
    )
    say(
        f"\n{len(found)} rules. m is the dimension, J is the all-ones matrix, and sum adds all the entries."
    )


def _described(rule: Any, properties: bool) -> dict[str, Any]:
    named = {key: getattr(rule, key) for key in ("id", "spiders", "formula", "equation", "model")}
    form = {"power_of_m": rule.closed_form.power, "latex": rule.closed_form.latex}
    return (
        named | form | ({"properties": dataclasses.asdict(rule.properties)} if properties else {})
    )


def _properties(found: Any) -> list[Any]:
    pairs = ["∘".join(pair) for pair in found.iterated or ()]
    return [" ".join(found.keeps), found.flags, ", ".join(pairs[:2]) + ", …" * (len(pairs) > 2)]


def laws(
    rule: Annotated[str, argument("RULE", "A name, id, weighted sum or saved file.")],
    trials: Annotated[
        int, option("--trials", "N", "Random inputs for each law, size and field.")
    ] = 200,
    seed: common.Seed = 0,
    json: common.Json = False,
) -> None:
    """Search for counterexamples to positivity, bilinearity, complete positivity and hyponymy preservation."""
    import catgut

    found = catgut.check_laws(rule, trials=trials, seed=seed)
    if not json:
        return say(found)
    report = {}
    for name, law in vars(found).items():
        matrices = {
            key: {"real": m.real.tolist(), "imag": m.imag.tolist()}
            for key, m in law.counterexample.items()
        }
        report[name] = {"holds": law.holds, "reason": law.reason, "counterexample": matrices}
    print_json({"laws": report})
