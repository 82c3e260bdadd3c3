"""Rewrite the generated parts of the docs: the table of rules, and the command reference."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

import catgut
from catgut.cli.app import app

DOCS = Path(__file__).resolve().parent.parent / "docs"


def table_row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table_header(*titles: str) -> str:
    return table_row(*titles) + "\n" + "|---" * len(titles) + "|"


def rule_lines() -> Iterator[str]:
    """The table of the 22 rules with two inputs."""
    yield table_header("Equation", "Id", "Spiders", "Closed form", "Name", "Keeps", "Properties")
    for rule in catgut.rules(env="all"):
        yield table_row(
            f"({rule.equation})" if rule.equation else "new",
            f"`{rule.id}`",
            str(rule.spiders),
            f"`{rule.closed_form}`",
            f"`{rule.model}`" if rule.model else "",
            ", ".join(rule.properties.keeps),
            rule.properties.flags,
        )


def command_lines(command: TyperCommand | TyperGroup, name: str) -> Iterator[str]:
    """A section for a command, or for each command of a group."""
    if isinstance(command, TyperGroup):
        for word, subcommand in command.commands.items():
            yield from command_lines(subcommand, f"{name} {word}")
        return
    options = [parameter for parameter in command.params if isinstance(parameter, TyperOption)]
    arguments = [parameter for parameter in command.params if parameter not in options]
    usage = [name, *(argument.metavar or argument.name.upper() for argument in arguments)]
    yield f"## `{' '.join(usage)}`\n"
    yield " ".join(command.help.split()) + "\n"
    yield table_header("Option", "Meaning")
    for option in options:
        yield option_row(option)
    yield ""


def option_row(option: TyperOption) -> str:
    usage, meaning = ", ".join(option.opts), option.help
    if not option.is_flag:
        usage += f" {option.metavar or option.name.upper()}"
        if option.default is not None and not option.required:
            meaning += f" [default: {option.default}]"
    return table_row(f"`{usage}`", meaning)


def with_block(path: Path, marker: str, lines: Iterator[str]) -> str:
    """A page's text, with these lines between ``<!-- marker -->`` and ``<!-- /marker -->``."""
    opening, closing = f"<!-- {marker} -->", f"<!-- /{marker} -->"
    text = path.read_text(encoding="utf-8")
    before, after = re.split(f"{opening}.*{closing}", text, flags=re.DOTALL)
    return before + "\n".join([opening, *lines, closing]) + after


def updated() -> Iterator[tuple[Path, str]]:
    """Each page that has a generated part, and the text that it should have."""
    rules_page, commands_page = DOCS / "compr.md", DOCS / "commands.md"
    yield rules_page, with_block(rules_page, "rules", rule_lines())
    commands = command_lines(typer.main.get_command(app), "catgut")
    yield commands_page, with_block(commands_page, "commands", commands)


if __name__ == "__main__":
    for path, text in updated():
        path.write_text(text, encoding="utf-8")
