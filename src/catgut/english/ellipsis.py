"""The entries that stand for an elided phrase."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import replace

from catgut.english.features import spelling, typed
from catgut.english.function_words import definitions, function_entries
from catgut.grammar.entries import Entry
from catgut.grammar.terms import Term
from catgut.grammar.typecheck import check_meaning

# How an auxiliary stands for a verb phrase: the words around it, and the cost.
_ELLIPSES = {"{}": 1, "{} too": 0, "{} also": 0, "{} as well": 0, "{} not": 1, "{} not either": 0}
_ELLIPSES |= {"so {}": 0, "neither {}": 0, "nor {}": 0}
_FINITE = r"(np\s_vfin_mfin_clauses_joined)"


@functools.cache
def ellipses() -> dict[str, tuple[str, str]]:
    """Each phrase such as "will too", with its pattern and its auxiliary."""
    words = [
        word for word, lines in definitions().items() if any("auxiliary" in line for line in lines)
    ]
    return {
        form.format(word): (form, word) for word in words if word[0] != "'" for form in _ELLIPSES
    }


def elliptical_entries(phrase: str) -> list[Entry]:
    """The entries of a lower-case phrase such as "will too". Most phrases have none."""
    return list(_elliptical(phrase, *ellipses()[phrase])) if phrase in ellipses() else []


def _elliptical(phrase: str, form: str, word: str) -> Iterator[Entry]:
    r"""An auxiliary of type ``(np\s)/P`` as an anaphor of type ``P|(np\s)``, or ``P|(s/np)`` after "so"."""
    auxiliary = next(entry for entry in function_entries(word) if "auxiliary" in entry.tags)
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
            term = Term.parse(rf"\p. {meaning}")
            assert entry.formula is not None
            yield replace(entry, meaning=check_meaning(term, entry.formula, function_entries))
