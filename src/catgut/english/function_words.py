"""The closed classes of English, from ``function-words.lexicon``. A line is parsed when a word needs it."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from catgut._files import read_lines
from catgut.english.features import spelling, typed
from catgut.grammar.entries import Entry
from catgut.grammar.lexicon import _options
from catgut.grammar.terms import Term
from catgut.grammar.typecheck import check_meaning

FILE = Path(__file__).parent / "function-words.lexicon"

# How an auxiliary stands for a verb phrase: the words around it, and the cost.
_ELLIPSES = {"{}": 1, "{} too": 0, "{} also": 0, "{} as well": 0, "{} not": 1, "{} not either": 0}
_ELLIPSES |= {"so {}": 0, "neither {}": 0, "nor {}": 0}
_FINITE = r"(np\s_vfin_mfin_clauses_joined)"


@functools.cache
def definitions() -> dict[str, list[str]]:
    """What follows the colon on each line of each word."""
    found: dict[str, list[str]] = {}
    for _, line in read_lines(FILE):
        names, colon, definition = line.partition("#")[0].rpartition(":")
        for word in [name.strip() for name in names.split(",") if name.strip()] or names.split()[
            :1
        ]:
            found.setdefault(word, []).append(definition.strip())
    return found


@functools.cache
def ellipses() -> dict[str, tuple[str, str]]:
    """Each phrase such as "will too", with its pattern and its auxiliary."""
    words = [
        word for word, lines in definitions().items() if any("auxiliary" in line for line in lines)
    ]
    return {
        form.format(word): (form, word) for word in words if word[0] != "'" for form in _ELLIPSES
    }


def function_entries(word: str) -> list[Entry]:
    entries = [
        entry for definition in definitions().get(word, ()) for entry in _read(word, definition)
    ]
    return entries + list(_elliptical(word, *ellipses()[word]) if word in ellipses() else ())


def _read(word: str, definition: str) -> Iterator[Entry]:
    definition, _, braces = definition.removesuffix("}").partition("{")
    type_, _, meaning = definition.partition("=")
    options = {"role": "", "lemma": word, "cost": 0.0, **_options(braces.split())}
    for entry in typed(word, type_.strip(), **options):
        yield _meaning(entry, meaning.strip()) if meaning else entry


def _meaning(entry: Entry, text: str) -> Entry:
    return replace(entry, meaning=check_meaning(Term.parse(text), entry.formula, _constants))  # type: ignore[arg-type]


@functools.cache
def _constants(word: str) -> list[Entry]:
    lines = [line for line in definitions().get(word, ()) if "=" not in line.partition("{")[0]]
    return [entry for line in lines for entry in _read(word, line)]


def _elliptical(phrase: str, form: str, word: str) -> Iterator[Entry]:
    r"""An auxiliary of type ``(np\s)/P`` as an anaphor of type ``P|(np\s)``, or ``P|(s/np)`` after "so"."""
    auxiliary = next(entry for entry in _constants(word) if "auxiliary" in entry.tags)
    spelled = spelling(auxiliary)
    complement = spelled.rpartition("/")[2]
    result = r"(np\s)" if form.startswith("{}") else "(s/np_nom)"
    negative = bool(re.search("not|neither|nor", form))
    tags = (
        auxiliary.tags - {f"as={spelled}", "auxiliary"}
        | {"ellipsis"}
        | ({"placeholder"} if negative else set())
    )
    spoken = f"{word} (not p)" if negative else f"{word} p"
    # An antecedent that starts with "not" or another auxiliary is the last resort.
    plain = re.sub(r"_(\w+?)(?=[_)])", r"_v\1_m\1", complement)
    if auxiliary.lemma == "do":
        choices = [(_FINITE, spoken if negative else "p"), (plain, spoken)]
    elif auxiliary.lemma == "be":
        choices = [
            (plain, spoken),
            (r"(np\s_copula)", "not p" if negative else "p"),
            (complement, spoken),
        ]
    else:
        choices = [(plain, spoken), (_FINITE, spoken), (complement, spoken)]
    for rank, (antecedent, meaning) in enumerate(choices):
        for entry in typed(
            phrase, f"{antecedent}|{result}", "verb", auxiliary.lemma, _ELLIPSES[form] + rank, tags
        ):
            yield _meaning(entry, rf"\p. {meaning}")
