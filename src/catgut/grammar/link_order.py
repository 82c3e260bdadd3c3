"""The links that the prover can try in a sequent, the most natural first.

Only the order of the readings depends on this order. A sloppy reading comes before its strict twin,
and a near antecedent before a far one.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from catgut._limits import Work
from catgut.grammar.sequents import ALIAS, FLAG_BITS, FRESH, Facts, Items, Span

_SLOPPY, _NEAREST, _IN_OWN_CLAUSE, _ANY = range(4)
"""The ranks of links, best first."""


def candidates(
    items: Items, balances: Sequence[int], table: Mapping[int, Facts], work: Work
) -> list[tuple[int, Span]]:
    """The links that pass the count check, in the order in which to try them.

    Args:
        items: The sequent's items.
        balances: The sum of the balances of the items before each index.
        table: The facts of each formula.
        work: The budget of the search.

    Returns:
        For each link, the index of its anaphor and the span of its antecedent.
    """
    facts = [table[item >> FLAG_BITS] for item in items]
    anaphors = [index for index, one in enumerate(facts) if one.is_anaphor]
    pronouns = {index for index in anaphors if not table[facts[index].parts[0]].parts}
    starts: dict[int, list[int]] = {}
    for index, balance in enumerate(balances):
        starts.setdefault(balance, []).append(index)
    # How many of the items before each index are fresh, are copied functions, and join clauses.
    fresh = _running([item & FRESH for item in items])
    aliases = _running([item & ALIAS if one.parts else 0 for item, one in zip(items, facts)])
    clause = _running([1 if one.joins_clauses else 0 for one in facts])

    def is_plain(span: Span) -> bool:
        """Whether a stretch lies within one clause, and is no copy itself."""
        start, stop = span
        return aliases[stop] == aliases[start] and clause[stop] == clause[start]

    found = []
    for order, anaphor in enumerate(anaphors):
        work.spend(1 + anaphor // 4)
        wanted = table[facts[anaphor].parts[0]].balance
        spans = [
            (start, stop)
            for stop in range(1, anaphor + 1)
            for start in starts.get(balances[stop] - wanted, ())
            if start < stop and (fresh[stop] > fresh[start] or items[anaphor] & FRESH)
        ]
        is_ellipsis = anaphor not in pronouns
        follows_pronouns = is_ellipsis and order > 0 and pronouns.issuperset(anaphors[:order])
        # An ellipsis looks to the nearest earlier clause, past a relative clause in its subject.
        home = clause[anaphor]
        if is_ellipsis and (order == 0 or follows_pronouns):
            earlier = [clause[span[1]] for span in spans if is_plain(span)]
            home = max((one for one in earlier if one < home), default=home)
        for start, stop in spans:
            holds_pronouns = follows_pronouns and start <= anaphors[0] <= anaphors[order - 1] < stop
            if holds_pronouns and clause[stop] == home and is_plain((start, stop)):
                rank = _SLOPPY, -stop, start  # The pronouns are then bound inside the copy.
            elif order == 0 and is_plain((start, stop)):
                rank = _NEAREST if clause[stop] <= home else _IN_OWN_CLAUSE, -stop, start
            else:
                rank = _ANY, stop, -start
            found.append((rank, anaphor, (start, stop)))
    work.spend(len(found) // 2)
    return [(anaphor, span) for _, anaphor, span in sorted(found)]


def _running(counts: Sequence[int]) -> list[int]:
    return [0, *itertools.accumulate(counts)]
