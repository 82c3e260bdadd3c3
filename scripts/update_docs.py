"""Rewrite the generated parts of the docs: the table of rules, and the command reference."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import catgut
from catgut.cli.app import app

DOCS = Path(__file__).resolve().parent.parent / "docs"


def rules() -> Iterator[str]:
    yield "| Equation | Id | Spiders | Closed form | Name | Keeps | Properties |\n|---|---|---|---|---|---|---|"
    for rule in catgut.rules(env="all"):
        number = f"({rule.equation})" if rule.equation else "new"
        flags = rule.properties.flags
        name, keeps = f"`{rule.model}`" if rule.model else "", ", ".join(rule.properties.keeps)
        yield f"| {number} | `{rule.id}` | {rule.spiders} | `{rule.closed_form}` | {name} | {keeps} | {flags} |"


def commands(command: Any = None, name: str = "catgut") -> Iterator[str]:
    command = command or typer.main.get_command(app)
    if hasattr(command, "commands"):
        for word, subcommand in command.commands.items():
            yield from commands(subcommand, f"{name} {word}")
        return
    options = [param for param in command.params if param.opts[0].startswith("-")]
    arguments = [
        param.metavar or param.name.upper() for param in command.params if param not in options
    ]
    yield f"## `{' '.join([name, *arguments])}`\n\n{' '.join(command.help.split())}\n\n| Option | Meaning |\n|---|---|"
    for option in options:
        value = "" if option.is_flag else f" {option.metavar or option.name.upper()}"
        default = (
            ""
            if option.is_flag or option.default is None or option.required
            else f" [default: {option.default}]"
        )
        cells = [f"`{', '.join(option.opts)}{value}`", option.help + default]
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield ""


def updated() -> Iterator[tuple[Path, str]]:
    for page, part in (("compr.md", rules), ("commands.md", commands)):
        block = f"<!-- {part.__name__} -->\n" + "\n".join(part()) + f"\n<!-- /{part.__name__} -->"
        before, after = re.split(
            r"<!-- \w+ -->.*<!-- /\w+ -->", (DOCS / page).read_text(encoding="utf-8"), flags=re.S
        )
        yield DOCS / page, before + block + after


if __name__ == "__main__":
    for path, text in updated():
        path.write_text(text, encoding="utf-8")
