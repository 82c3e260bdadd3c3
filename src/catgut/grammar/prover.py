r"""Proof search for LCC.

The search is cut-free, so it ends. It runs on types alone, is memoised, and is lazy. Four things keep it small,
and none of them loses a reading:

- **Focusing.** Invertible rules come first, and a head takes all its arguments in one step.
- **Counts.** Each atom occurs as often positively as negatively in a provable sequent.
- **Erasure.** A provable sequent stays provable when each ``A|B`` becomes ``B``, so that is asked first.
- **One order of links.** Uses of ``|L`` commute. They are made as low in the proof as they can be, and in the order
  in which their antecedents end. Flags on the formulas and two floors on the sequent enforce this.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from catgut._limits import Work
from catgut.grammar import derivations as d
from catgut.grammar.formulas import (
    Atom,
    Formula,
    Function,
    Product,
    is_anaphor,
    spine,
    without_anaphora,
    without_features,
)

# An item of a sequent is an int: the number of its formula, times 8, plus these flags.
FRESH = 1  # It is new since the last focus. A link among old items belongs lower in the proof.
ALIAS = 2  # It has the value of an earlier item, which later anaphors can take in its place.
IDENTITY = 4  # It is an anaphor that only repeats its antecedent.

Items = tuple[int, ...]
Span = tuple[int, int]


class _Sequent(NamedTuple):
    items: Items
    goal: int
    end_floor: int = 0  # The next antecedent ends here or later,
    anaphor_floor: int = (
        0  # and if it is the last one again, its anaphor lies further right than this.
    )


class _Step(NamedTuple):
    rule: str
    premises: tuple[_Sequent, ...]
    places: Any = None


class _Facts(NamedTuple):
    """What the search asks of a formula."""

    formula: Formula
    parts: tuple[int, ...]  # Argument and result, or the two factors.
    balance: int  # Positive less negative occurrences of each atom, packed into one int.
    erased: int
    arguments: tuple[tuple[str, int], ...]  # As far as slashes go.
    target: int  # What is left after those.
    is_anaphor: bool
    is_plain: bool  # It has neither | nor *.
    is_simple: bool  # It is plain and first-order, so that A ⇒ A has one proof.
    shape: int  # The formula without its features.


class Prover:
    """Finds every derivation of a sequent. Two derivations may still share a term."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.numbers: dict[Formula, int] = {}
        self.facts: dict[int, _Facts] = {}
        self.units: dict[str, int] = {}
        self.memo: dict[_Sequent, tuple[list[_Step], Iterator[_Step]]] = {}

    def proves(self, formulas: Sequence[Formula], goal: Formula) -> bool:
        return self._provable(self._root(formulas, goal, ()))

    def derivations(
        self, formulas: Sequence[Formula], goal: Formula, identities: Sequence[bool] = ()
    ) -> Iterator[d.Derivation]:
        """Derivations, lazily. ``identities`` marks anaphors that mean ``λx. x``, which spares duplicates."""
        words: list[d.Derivation] = [
            d.Lexical(without_features(f), index) for index, f in enumerate(formulas)
        ]
        for tree in self._trees(self._root(formulas, goal, identities)):
            self.work.spend(10 * len(words))
            yield _build(tree, words, without_features(goal))

    def _root(
        self, formulas: Sequence[Formula], goal: Formula, identities: Sequence[bool]
    ) -> _Sequent:
        pairs = itertools.zip_longest(formulas, identities, fillvalue=False)
        items = [self._number(f) << 3 | FRESH | IDENTITY * bool(same) for f, same in pairs]  # type: ignore[arg-type]
        return self._sequent(tuple(items), self._number(goal))

    def _number(self, formula: Formula) -> int:
        if (known := self.numbers.get(formula)) is not None:
            return known
        bare = without_features(formula)
        shape = len(self.numbers) if bare == formula else self._number(bare)
        number = self.numbers[formula] = len(self.numbers)
        erased, bar = self._number(without_anaphora(formula)), is_anaphor(formula)
        if isinstance(formula, Atom):
            count = self.units.setdefault(formula.name, 1 << 20 * len(self.units))
            facts = _Facts(formula, (), count, erased, (), number, False, True, True, shape)
        elif isinstance(formula, Product):
            parts = self._number(formula.left), self._number(formula.right)
            count = self.facts[parts[0]].balance + self.facts[parts[1]].balance
            facts = _Facts(formula, parts, count, erased, (), number, False, False, False, shape)
        else:
            parts = self._number(formula.argument), self._number(formula.result)
            argument, result = self.facts[parts[0]], self.facts[parts[1]]
            if bar:
                facts = _Facts(
                    formula, parts, result.balance, erased, (), number, True, False, False, shape
                )
            else:
                arguments = ((formula.slash, parts[0]), *result.arguments)
                plain, simple = (
                    argument.is_plain and result.is_plain,
                    not argument.parts and result.is_simple,
                )
                count = result.balance - argument.balance
                facts = _Facts(
                    formula,
                    parts,
                    count,
                    erased,
                    arguments,
                    result.target,
                    False,
                    plain,
                    simple,
                    shape,
                )
        self.facts[number] = facts
        return number

    def _sequent(
        self, items: Items, goal: int, end_floor: int = 0, anaphor_floor: int = 0
    ) -> _Sequent:
        facts = self.facts
        if facts[goal].is_plain and all(facts[item >> 3].is_plain for item in items):
            return _Sequent(tuple(item & ~7 for item in items), goal)
        return _Sequent(items, goal, end_floor, anaphor_floor)

    def _premise(self, items: Items, goal: int) -> _Sequent:
        """A sequent whose items have all had their chance to be linked."""
        return _Sequent(tuple(item & ~(FRESH | ALIAS) for item in items), goal)

    def _restart(self, before: Items, new: Sequence[int], after: Items, goal: int) -> _Sequent:
        """A sequent with new formulas, which may be anaphors that no earlier link could have served."""
        items = (*before, *(number << 3 | FRESH for number in new), *after)
        return self._sequent(tuple(item & ~ALIAS for item in items), goal)

    def _step(self, sequent: _Sequent, index: int) -> _Step | None:
        if sequent not in self.memo:
            self.memo[sequent] = [], self._search(sequent)
        known, more = self.memo[sequent]
        if index == len(known) and (step := next(more, None)):
            known.append(step)
        return known[index] if index < len(known) else None

    def _provable(self, sequent: _Sequent) -> bool:
        return self._step(sequent, 0) is not None

    def _search(self, sequent: _Sequent) -> Iterator[_Step]:
        """The last steps of the proofs of a sequent. Each has provable premises."""
        items, goal, facts = sequent.items, sequent.goal, self.facts
        self.work.spend(4 + len(items))
        counts = [0, *itertools.accumulate(facts[item >> 3].balance for item in items)]
        if counts[-1] != facts[goal].balance:
            return
        if step := self._invert(items, goal):
            if self._step(step.premises[0], 0):
                yield step
            return
        if any(facts[item >> 3].erased != item >> 3 for item in items):
            erased = tuple(facts[item >> 3].erased << 3 | FRESH for item in items)
            if not self._provable(self._sequent(erased, facts[goal].erased)):
                return
            yield from self._links(sequent, counts)
        if isinstance(facts[goal].formula, Product):
            for spans, premises in self._cover(items, counts, 0, len(items), facts[goal].parts):
                yield _Step("pair", premises, spans)
        for head, item in enumerate(items):
            target = facts[item >> 3].target
            if target == goal or self._meets(target, goal):
                yield from self._focus(items, counts, 0, head, len(items))
            if facts[target].parts and target != item >> 3:
                yield from self._expose(items, counts, head, goal)

    def _meets(self, first: int, second: int) -> bool:
        """Whether two formulas differ only in features, and those overlap at every atom."""
        one, other = self.facts[first], self.facts[second]
        if one.shape != other.shape:
            return False
        if isinstance(one.formula, Atom) and isinstance(other.formula, Atom):
            return bool(
                one.formula.features & other.formula.features
                and one.formula.sorts & other.formula.sorts
            )
        return all(map(self._meets, one.parts, other.parts))

    def _invert(self, items: Items, goal: int) -> _Step | None:
        formula, parts = self.facts[goal][:2]
        if isinstance(formula, Function) and formula.slash != "|":
            before, after = (items, ()) if formula.slash == "/" else ((), items)
            return _Step("abstract", (self._restart(before, parts[:1], after, parts[1]),))
        for index, item in enumerate(items):
            formula, parts = self.facts[item >> 3][:2]
            if isinstance(formula, Product):
                return _Step(
                    "unpair",
                    (self._restart(items[:index], parts, items[index + 1 :], goal),),
                    index,
                )
        return None

    def _cover(
        self, items: Items, counts: list[int], start: int, stop: int, goals: Sequence[int]
    ) -> Iterator[tuple[tuple[Span, ...], tuple[_Sequent, ...]]]:
        """The ways to cut a stretch into non-empty pieces that prove these goals in order."""
        if not goals:
            if start == stop:
                yield (), ()
            return
        self.work.spend(1 + (stop - start) // 8)
        wanted = counts[start] + self.facts[goals[0]].balance
        for cut in range(
            start + 1 if len(goals) > 1 else max(stop, start + 1), stop - len(goals) + 2
        ):
            if counts[cut] == wanted:
                self.work.spend(1 + (cut - start) // 4)
                premise = self._premise(items[start:cut], goals[0])
                if self._step(premise, 0):
                    for spans, premises in self._cover(items, counts, cut, stop, goals[1:]):
                        yield ((start, cut), *spans), (premise, *premises)

    def _focus(
        self, items: Items, counts: list[int], start: int, head: int, stop: int
    ) -> Iterator[_Step]:
        """The head takes everything else from ``start`` to ``stop`` as its arguments."""
        arguments = self.facts[items[head] >> 3].arguments
        lefts = [number for slash, number in reversed(arguments) if slash == "\\"]
        rights = [number for slash, number in arguments if slash == "/"]
        if counts[stop] - counts[head + 1] != sum(self.facts[number].balance for number in rights):
            return
        for left_spans, left in self._cover(items, counts, start, head, lefts):
            for right_spans, right in self._cover(items, counts, head + 1, stop, rights):
                yield _Step("focus", left + right, (start, head, stop, left_spans + right_spans))

    def _expose(self, items: Items, counts: list[int], head: int, goal: int) -> Iterator[_Step]:
        """A head that ends in a product or an anaphor takes its arguments and stays in the sequent."""
        target = self.facts[items[head] >> 3].target
        for start, stop in itertools.product(range(head + 1), range(head + 1, len(items) + 1)):
            self.work.spend()
            if counts[stop] - counts[start] == self.facts[target].balance and _any_fresh(
                items[start:stop]
            ):
                rest = self._restart(items[:start], [target], items[stop:], goal)
                for step in self._focus(items, counts, start, head, stop):
                    if not self._provable(rest):
                        break
                    yield _Step("expose", (*step.premises, rest), step.places)

    def _links(self, sequent: _Sequent, counts: list[int]) -> Iterator[_Step]:
        """Uses of ``|L``: the stretch from ``start`` to ``stop`` is the antecedent of the item at ``anaphor``."""
        items, goal, end_floor, anaphor_floor = sequent
        for start, stop, anaphor in self._candidates(sequent, counts):
            self.work.spend(1 + len(items) // 4)
            given, result = self.facts[items[anaphor] >> 3].parts
            in_place = (
                stop == start + 1
                and self.facts[given].is_simple
                and self._meets(items[start] >> 3, given)
            )
            exposes = any(
                self.facts[n].parts and self.facts[n].target == n for n in (given, result)
            )
            if in_place and items[start] & ALIAS:
                continue
            if not exposes and (
                stop < end_floor or (in_place and stop == end_floor and anaphor < anaphor_floor)
            ):
                continue
            same = items[anaphor] & IDENTITY and self.facts[given].shape == self.facts[result].shape
            alias = ALIAS if same else 0
            kept, resolved = (
                (items[start] & ~7 if in_place else given << 3) | FRESH,
                result << 3 | FRESH | alias,
            )
            after = (*items[:start], kept, *items[stop:anaphor], resolved, *items[anaphor + 1 :])
            if exposes:
                rest = self._restart(after, (), (), goal)
            else:
                rest = self._sequent(after, goal, start + 1, anaphor - (stop - start - 1))
            antecedent = () if in_place else (self._premise(items[start:stop], given),)
            if all(map(self._provable, antecedent)) and self._step(rest, 0):
                yield _Step("link", (*antecedent, rest), (start, stop, anaphor))

    def _candidates(self, sequent: _Sequent, counts: list[int]) -> list[tuple[int, int, int]]:
        """Links that pass the count check, the most natural first."""
        items, facts = sequent.items, self.facts
        anaphors = [index for index, item in enumerate(items) if facts[item >> 3].is_anaphor]
        pronouns = {
            index for index in anaphors if not facts[facts[items[index] >> 3].parts[0]].parts
        }
        starts: dict[int, list[int]] = {}
        for index, count in enumerate(counts):
            starts.setdefault(count, []).append(index)
        fresh = [0, *itertools.accumulate(item & FRESH for item in items)]
        aliases = [
            0,
            *itertools.accumulate(item & ALIAS if facts[item >> 3].parts else 0 for item in items),
        ]
        joints = [
            0,
            *itertools.accumulate(_joins_clauses(facts[item >> 3].formula) for item in items),
        ]
        ranked = []
        for order, anaphor in enumerate(anaphors):
            wanted = facts[facts[items[anaphor] >> 3].parts[0]].balance
            after_pronouns = anaphor not in pronouns and pronouns.issuperset(anaphors[:order])
            self.work.spend(1 + anaphor // 4)
            spans = [
                (start, stop)
                for stop in range(1, anaphor + 1)
                for start in starts.get(counts[stop] - wanted, ())
                if start < stop and (fresh[stop] > fresh[start] or items[anaphor] & FRESH)
            ]
            for start, stop in spans:
                is_plain = aliases[stop] == aliases[start] and joints[stop] == joints[start]
                is_near = joints[stop] == joints[spans[-1][1]]
                if (
                    order
                    and after_pronouns
                    and is_plain
                    and is_near
                    and start <= anaphors[0] <= anaphors[order - 1] < stop
                ):
                    rank = (
                        0,
                        -stop,
                        start,
                    )  # A sloppy reading: the pronouns are bound inside the copy.
                elif not order and is_plain:
                    rank = (
                        1,
                        -stop,
                        start,
                    )  # The nearest antecedent of the first anaphor, within one clause.
                else:
                    rank = 2, stop, -start
                ranked.append((rank, anaphor, start, stop))
        self.work.spend(len(ranked) // 2)
        return [(start, stop, anaphor) for _, anaphor, start, stop in sorted(ranked)]

    def _trees(self, sequent: _Sequent) -> Iterator[tuple[_Step, tuple[Any, ...]]]:
        for index in itertools.count():
            step = self._step(sequent, index)
            if step is None:
                return
            # A lazy product: an odometer over the premises, each of which has at least one proof.
            streams = [self._trees(premise) for premise in step.premises]
            trees = list(map(next, streams))
            while True:
                yield step, tuple(trees)
                for place in reversed(range(len(streams))):
                    if tree := next(streams[place], None):
                        trees[place] = tree
                        for later in range(place + 1, len(streams)):
                            streams[later] = self._trees(step.premises[later])
                            trees[later] = next(streams[later])
                        break
                else:
                    break


def _joins_clauses(formula: Formula) -> bool:
    """Whether it is ``(s\\s)/s``, whatever its atoms' features."""
    steps, result = spine(formula)
    atoms = [step.argument for step in steps] + [result]
    return [step.slash for step in steps] == ["/", "\\"] and all(
        getattr(atom, "name", "") == "s" for atom in atoms
    )


def _any_fresh(items: Items) -> bool:
    return any(item & FRESH for item in items)


def _build(tree: Any, items: list[Any], goal: Any) -> d.Phrase:
    """The derivation that a tree of steps stands for, given one for each item of its sequent."""
    (rule, _, places), below = tree
    if rule == "abstract":
        variable = d.Variable(goal.argument)
        body = _build(
            below[0], [*items, variable] if goal.slash == "/" else [variable, *items], goal.result
        )
        if (
            isinstance(body, d.Application)
            and body.argument is variable
            and body.slash == goal.slash
        ):
            return body.function  # η
        return d.Abstraction(goal, variable, body)
    if rule == "unpair":
        pair = items[places]
        first, second = d.Variable(pair.formula.left), d.Variable(pair.formula.right)
        body = _build(below[0], [*items[:places], first, second, *items[places + 1 :]], goal)
        return d.Unpairing(goal, pair, first, second, body)
    if rule == "pair":
        cut = places[0][1]
        return d.Pairing(
            goal,
            _build(below[0], items[:cut], goal.left),
            _build(below[1], items[cut:], goal.right),
        )
    if rule == "link":
        start, stop, place = places
        formula = items[place].formula
        antecedent = (
            _build(below[0], items[start:stop], formula.argument)
            if len(below) > 1
            else items[start]
        )
        kept, resolved = d.Variable(formula.argument), d.Variable(formula.result)
        body = _build(
            below[-1],
            [*items[:start], kept, *items[stop:place], resolved, *items[place + 1 :]],
            goal,
        )
        return d.Binding(goal, antecedent, kept, items[place], resolved, body)
    start, head, stop, spans = places
    node = items[head]
    left = right = sum(span[1] <= head for span in spans)
    while isinstance(formula := node.formula, Function) and formula.slash != "|":
        left, right = (left, right + 1) if formula.slash == "/" else (left - 1, right)
        index = right - 1 if formula.slash == "/" else left
        argument = _build(below[index], items[spans[index][0] : spans[index][1]], formula.argument)
        node = d.Application(formula.result, formula.slash, node, argument)
    return (
        node if rule == "focus" else _build(below[-1], [*items[:start], node, *items[stop:]], goal)
    )
