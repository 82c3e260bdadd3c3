"""The commands that make figures: draw and gallery."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from catgut.cli import common
from catgut.cli.common import argument, option, print_json, say
from catgut.errors import CatgutError, choose, excerpt

_VIEWS = ("reading", "resolved", "frobenius", "wiring", "layers", "proof")


def draw(
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="Ends in svg, png, pdf, tex or tikz."),
    ],
    text: Annotated[str | None, argument("[TEXT]", "A sentence, or several, in quotes.")] = None,
    grammar: common.Grammar = None,
    lexicon: common.LexiconFile = None,
    extend: common.Extend = False,
    goal: common.Goal = "s",
    all_types: common.AllTypes = False,
    reading: Annotated[
        str | None, option("--reading", "N|all", "Which reading, from 1. [default: 1]")
    ] = None,
    view: Annotated[str | None, option("--view", "VIEW", f"One of {', '.join(_VIEWS)}.")] = None,
    rule: Annotated[
        list[str] | None,
        option(
            "--rule",
            "[ROLE=]RULE",
            "Alone, a rule to draw; repeat it for more. With TEXT, the words' wiring.",
        ),
    ] = None,
    sheet: Annotated[
        bool, typer.Option("--sheet", help="Draw every rule with --inputs and --env.")
    ] = False,
    inputs: Annotated[
        int | None, option("--inputs", "K", "The inputs of the sheet's rules. [default: 2]")
    ] = None,
    env: Annotated[
        str | None, option("--env", "N|all", "Their environment wires. [default: 1]")
    ] = None,
    diagram: Annotated[
        str | None, option("--diagram", "FILE", "Draw a diagram that was saved as JSON.")
    ] = None,
    title: Annotated[
        str | None, option("--title", "TEXT", "The title; an empty one leaves it out.")
    ] = None,
    json: common.Json = False,
) -> None:
    """Draw a sentence, a rule, the sheet of rules or a saved diagram."""
    import catgut
    from catgut._files import check_target, read_text
    from catgut.drawing.figures import format_of

    format_of(output)
    check_target(output, [lexicon, diagram])
    is_sentence = text is not None or diagram is not None
    if [text is not None, diagram is not None, sheet, bool(rule) and not is_sentence].count(
        True
    ) != 1:
        raise CatgutError("say what to draw with one of TEXT, --rule, --sheet and --diagram")
    if not sheet and (inputs is not None or env is not None):
        raise CatgutError("--inputs and --env need --sheet")
    view = view and choose("view", view, _VIEWS)
    if text is None and (reading is not None or view == "proof"):
        raise CatgutError("--reading and --view proof need a sentence")
    note = ""
    if text is not None:
        options = {"grammar": grammar, "lexicon": common.lexicon_of(lexicon, extend), "goal": goal}
        thing, note = _readings(text, reading or "1", all_types=all_types, **options)
        if view == "proof":
            thing, view = [found.proof for found in thing], None
    elif diagram is not None:
        thing = [catgut.from_json(read_text(diagram))]
    elif sheet:
        thing = catgut.rules(2 if inputs is None else inputs, _count(env or "1", "--env"))
    else:
        thing = [catgut.rule(source) for source in rule or ()]
    wiring = common.rules_of(rule) if is_sentence else None
    catgut.draw(thing[0] if len(thing) == 1 else thing, output, view=view, rule=wiring, title=title)
    if json:
        return print_json({"files": [output]})
    say(f"Wrote {output}{note}.")


def _count(text: str, name: str) -> Any:
    if text != "all" and not (text.isdecimal() and len(text) < 10):
        raise CatgutError(f"{name} takes a whole number or all, not {excerpt(text)}")
    return text if text == "all" else int(text)


def _readings(text: str, wanted: str, **options: Any) -> tuple[Any, str]:
    """The readings to draw, and what to say about the rest."""
    from catgut.drawing.figures import MAX_PARTS
    from catgut.text.readings import parse, pick

    number = _count(wanted, "--reading")
    readings = parse(text, limit=MAX_PARTS if number == "all" else max(number, 20), **options)
    total = "more than " * readings.truncated + str(len(readings))
    if number == "all":
        return readings, f": the first {len(readings)} readings" * readings.truncated
    note = f": reading {number} of {total} (choose with --reading)"
    return [pick(readings, common.index_of(number))], note * (len(readings) > 1)


def gallery(
    folder: Annotated[str, argument("DIR", "The folder to write to.")],
    json: common.Json = False,
) -> None:
    """Draw the figures of both papers as SVG and TikZ, with an index page."""
    from catgut.drawing.gallery import gallery

    files = gallery(folder)
    if json:
        return print_json({"files": list(map(str, files))})
    say(f"Wrote {len(files)} files. The index is {files[-1]}.")
