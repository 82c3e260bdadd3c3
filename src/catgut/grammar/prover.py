r"""Proof search for LCC.

The search is cut-free, so it ends. It runs on types alone, is memoised, and is lazy. Four things
keep it small, and none of them loses a reading:

- **Focusing.** Invertible rules come first, and a head takes all its arguments in one step.
- **Counts.** Each atom occurs as often positively as negatively in a provable sequent.
- **Erasure.** A provable sequent stays provable when each ``A|B`` becomes ``B``, so that is asked
  first.
- **One order of links.** Uses of ``|L`` commute. They are made as low in the proof as they can be,
  and in the order in which their antecedents end. Flags on the items and two floors on the sequent
  enforce this.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catgut._limits import Work
from catgut.grammar.derivations import (
    Abstraction,
    Application,
    Binding,
    Lexical,
    Pairing,
    Phrase,
    Unpairing,
    Variable,
)
from catgut.grammar.formulas import Formula, Function, Product, without_features
from catgut.grammar.link_order import candidates
from catgut.grammar.sequents import (
    ALIAS,
    FLAG_BITS,
    FLAGS,
    FRESH,
    IDENTITY,
    FormulaTable,
    Items,
    Rule,
    Sequent,
    Span,
    Step,
)

_Balances = Sequence[int]
"""For each index of a sequent, the sum of the balances of the items before it."""


class _Tree(NamedTuple):
    """A proof: its last step, and a proof of each premise."""

    step: Step
    below: tuple[_Tree, ...]


class Prover:
    r"""Finds every derivation of a sequent. Two derivations may still share a term.

    Args:
        work: The budget of the search, which raises `LimitError` when it is spent.

    >>> from catgut.grammar.formulas import parse_formula
    >>> formulas = [parse_formula(text) for text in ("np", r"(np\s)/np", "np|np")]
    >>> prover = Prover(Work("the search"))
    >>> goal = parse_formula("s")
    >>> prover.proves(formulas, goal), prover.proves(formulas[::-1], goal)
    (True, False)
    """

    def __init__(self, work: Work) -> None:
        self.work = work
        self._table = FormulaTable()
        self._facts = self._table.facts
        self._memo: dict[Sequent, tuple[list[Step], Iterator[Step]]] = {}
        """For each sequent, the last steps that have been found, and the search for more."""

    def proves(self, formulas: Sequence[Formula], goal: Formula) -> bool:
        """Whether words of these types, in this order, derive the goal."""
        return self._is_provable(self._root(formulas, goal, ()))

    def derivations(
        self, formulas: Sequence[Formula], goal: Formula, identities: Sequence[bool] = ()
    ) -> Iterator[Phrase]:
        """The derivations of a goal, lazily.

        Args:
            formulas: The type of each word.
            goal: The type to derive.
            identities: For each word, whether it is an anaphor that means ``λx. x``. Saying so
                spares derivations that would only repeat a term.
        """
        words = [Lexical(without_features(one), index) for index, one in enumerate(formulas)]
        for tree in self._trees(self._root(formulas, goal, identities)):
            self.work.spend(10 * len(words))
            yield _derivation(tree, words, without_features(goal))

    # Making sequents

    def _root(
        self, formulas: Sequence[Formula], goal: Formula, identities: Sequence[bool]
    ) -> Sequent:
        items = [self._table.number(formula) << FLAG_BITS | FRESH for formula in formulas]
        for index, is_identity in enumerate(identities):
            if is_identity:
                items[index] |= IDENTITY
        return self._sequent(tuple(items), self._table.number(goal))

    def _sequent(
        self, items: Items, goal: int, end_floor: int = 0, anaphor_floor: int = 0
    ) -> Sequent:
        """Where nothing can be linked, flags and floors are dropped, so that more is shared."""
        facts = self._facts
        if facts[goal].is_plain and all(facts[item >> FLAG_BITS].is_plain for item in items):
            return Sequent(tuple(item & ~FLAGS for item in items), goal)
        return Sequent(items, goal, end_floor, anaphor_floor)

    def _premise(self, items: Items, goal: int) -> Sequent:
        """A sequent whose items have all had their chance to be linked."""
        return Sequent(tuple(item & ~(FRESH | ALIAS) for item in items), goal)

    def _restart(self, before: Items, new: Sequence[int], after: Items, goal: int) -> Sequent:
        """A sequent with new formulas, which may be anaphors that no earlier link has served."""
        items = (*before, *(number << FLAG_BITS | FRESH for number in new), *after)
        return self._sequent(tuple(item & ~ALIAS for item in items), goal)

    # The search

    def _step(self, sequent: Sequent, index: int) -> Step | None:
        """One of the last steps of a sequent's proofs. Indices are asked for in order."""
        if sequent not in self._memo:
            self._memo[sequent] = [], self._search(sequent)
        known, more = self._memo[sequent]
        if index == len(known) and (step := next(more, None)):
            known.append(step)
        return known[index] if index < len(known) else None

    def _is_provable(self, sequent: Sequent) -> bool:
        return self._step(sequent, 0) is not None

    def _search(self, sequent: Sequent) -> Iterator[Step]:
        """The last steps of the proofs of a sequent. Each has provable premises."""
        items, goal, facts = sequent.items, sequent.goal, self._facts
        self.work.spend(4 + len(items))
        numbers = [item >> FLAG_BITS for item in items]
        balances = [0, *itertools.accumulate(facts[number].balance for number in numbers)]
        if balances[-1] != facts[goal].balance:
            return
        if step := self._invert(items, goal):
            if self._step(step.premises[0], 0):
                yield step
            return
        if any(facts[number].erased != number for number in numbers):
            erased = tuple(facts[number].erased << FLAG_BITS | FRESH for number in numbers)
            if not self._is_provable(self._sequent(erased, facts[goal].erased)):
                return
            yield from self._links(sequent, balances)
        if isinstance(facts[goal].formula, Product):
            for spans, premises in self._cover(items, balances, 0, len(items), facts[goal].parts):
                yield Step(Rule.PAIR, premises, spans=spans)
        for head, number in enumerate(numbers):
            target = facts[number].target
            if target == goal or self._table.meet(target, goal):
                yield from self._focus(items, balances, head, (0, len(items)))
            if facts[target].parts and target != number:
                yield from self._expose(items, balances, head, goal)

    def _invert(self, items: Items, goal: int) -> Step | None:
        """A step that loses no proof, if there is one."""
        formula, parts = self._facts[goal].formula, self._facts[goal].parts
        if isinstance(formula, Function) and formula.slash != "|":
            before, after = (items, ()) if formula.slash == "/" else ((), items)
            return Step(Rule.ABSTRACT, (self._restart(before, parts[:1], after, parts[1]),))
        for index, item in enumerate(items):
            facts = self._facts[item >> FLAG_BITS]
            if isinstance(facts.formula, Product):
                premise = self._restart(items[:index], facts.parts, items[index + 1 :], goal)
                return Step(Rule.UNPAIR, (premise,), pivot=index)
        return None

    def _cover(
        self, items: Items, balances: _Balances, start: int, stop: int, goals: Sequence[int]
    ) -> Iterator[tuple[tuple[Span, ...], tuple[Sequent, ...]]]:
        """The ways to cut a stretch into non-empty pieces that prove these goals in order."""
        if not goals:
            if start == stop:
                yield (), ()
            return
        self.work.spend(1 + (stop - start) // 8)
        wanted = balances[start] + self._facts[goals[0]].balance
        earliest = start + 1 if len(goals) > 1 else max(stop, start + 1)
        for cut in range(earliest, stop - len(goals) + 2):
            if balances[cut] != wanted:
                continue
            self.work.spend(1 + (cut - start) // 4)
            premise = self._premise(items[start:cut], goals[0])
            if self._step(premise, 0):
                for spans, premises in self._cover(items, balances, cut, stop, goals[1:]):
                    yield ((start, cut), *spans), (premise, *premises)

    def _focus(self, items: Items, balances: _Balances, head: int, stretch: Span) -> Iterator[Step]:
        """The head takes everything else in the stretch as its arguments."""
        start, stop = stretch
        facts = self._facts[items[head] >> FLAG_BITS]
        wanted = sum(self._facts[number].balance for number in facts.right_arguments)
        if balances[stop] - balances[head + 1] != wanted:
            return
        for left_spans, left in self._cover(items, balances, start, head, facts.left_arguments):
            rights = self._cover(items, balances, head + 1, stop, facts.right_arguments)
            for right_spans, right in rights:
                yield Step(Rule.FOCUS, left + right, head, stretch, spans=left_spans + right_spans)

    def _expose(self, items: Items, balances: _Balances, head: int, goal: int) -> Iterator[Step]:
        """A head that ends in a product or an anaphor takes its arguments, and stays."""
        target = self._facts[items[head] >> FLAG_BITS].target
        for start, stop in itertools.product(range(head + 1), range(head + 1, len(items) + 1)):
            self.work.spend()
            if balances[stop] - balances[start] != self._facts[target].balance:
                continue
            if not any(item & FRESH for item in items[start:stop]):
                continue
            rest = self._restart(items[:start], [target], items[stop:], goal)
            for step in self._focus(items, balances, head, (start, stop)):
                if not self._is_provable(rest):
                    break
                yield step._replace(rule=Rule.EXPOSE, premises=(*step.premises, rest))

    def _links(self, sequent: Sequent, balances: _Balances) -> Iterator[Step]:
        """The uses of ``|L`` that keep to the one order of links."""
        items, facts = sequent.items, self._facts
        for anaphor, (start, stop) in candidates(items, balances, facts, self.work):
            self.work.spend(1 + len(items) // 4)
            given, result = facts[items[anaphor] >> FLAG_BITS].parts
            # An antecedent that is one item of the right type needs no proof of its own.
            is_in_place = (
                stop == start + 1
                and facts[given].is_simple
                and self._table.meet(items[start] >> FLAG_BITS, given)
            )
            if is_in_place and items[start] & ALIAS:
                continue
            # A new product or anaphor may open links that no earlier step could have made.
            reopens = any(facts[one].parts and facts[one].target == one for one in (given, result))
            is_repeated = is_in_place and stop == sequent.end_floor
            is_late = stop < sequent.end_floor or (is_repeated and anaphor < sequent.anaphor_floor)
            if is_late and not reopens:
                continue
            kept = items[start] & ~FLAGS if is_in_place else given << FLAG_BITS
            resolved = result << FLAG_BITS
            if items[anaphor] & IDENTITY and facts[given].shape == facts[result].shape:
                resolved |= ALIAS
            between, tail = items[stop:anaphor], items[anaphor + 1 :]
            linked = (*items[:start], kept | FRESH, *between, resolved | FRESH, *tail)
            if reopens:
                rest = self._restart(linked, (), (), sequent.goal)
            else:
                rest = self._sequent(linked, sequent.goal, start + 1, start + 1 + len(between))
            antecedent = () if is_in_place else (self._premise(items[start:stop], given),)
            if all(map(self._is_provable, antecedent)) and self._step(rest, 0):
                yield Step(Rule.LINK, (*antecedent, rest), anaphor, (start, stop))

    def _trees(self, sequent: Sequent) -> Iterator[_Tree]:
        """Every proof of a sequent, lazily."""
        for index in itertools.count():
            step = self._step(sequent, index)
            if step is None:
                return
            # An odometer over the premises, each of which has at least one proof.
            streams = [self._trees(premise) for premise in step.premises]
            trees = list(map(next, streams))
            while True:
                yield _Tree(step, tuple(trees))
                for place in reversed(range(len(streams))):
                    if tree := next(streams[place], None):
                        trees[place] = tree
                        for later in range(place + 1, len(streams)):
                            streams[later] = self._trees(step.premises[later])
                            trees[later] = next(streams[later])
                        break
                else:
                    break


def _derivation(tree: _Tree, items: Sequence[Phrase], goal: Formula) -> Phrase:
    """The derivation that a proof stands for, given one for each item of its sequent."""
    step, below = tree
    start, stop = step.stretch
    if step.rule is Rule.FOCUS:
        return _applied(tree, items)
    if step.rule is Rule.EXPOSE:
        return _derivation(below[-1], [*items[:start], _applied(tree, items), *items[stop:]], goal)
    if step.rule is Rule.ABSTRACT:
        assert isinstance(goal, Function)
        variable = Variable(goal.argument)
        with_variable = [*items, variable] if goal.slash == "/" else [variable, *items]
        body = _derivation(below[0], with_variable, goal.result)
        if isinstance(body, Application) and body.argument is variable and body.slash == goal.slash:
            return body.function  # η
        return Abstraction(goal, variable, body)
    if step.rule is Rule.PAIR:
        assert isinstance(goal, Product)
        cut = step.spans[0][1]
        first = _derivation(below[0], items[:cut], goal.left)
        return Pairing(goal, first, _derivation(below[1], items[cut:], goal.right))
    pivot, after = items[step.pivot], items[step.pivot + 1 :]
    if step.rule is Rule.UNPAIR:
        assert isinstance(pivot.formula, Product)
        left, right = Variable(pivot.formula.left), Variable(pivot.formula.right)
        body = _derivation(below[0], [*items[: step.pivot], left, right, *after], goal)
        return Unpairing(goal, pair=pivot, first=left, second=right, body=body)
    assert isinstance(pivot.formula, Function)
    kept, resolved = Variable(pivot.formula.argument), Variable(pivot.formula.result)
    antecedent = items[start]
    if len(below) > 1:
        antecedent = _derivation(below[0], items[start:stop], kept.formula)
    linked = [*items[:start], kept, *items[stop : step.pivot], resolved, *after]
    body = _derivation(below[-1], linked, goal)
    return Binding(goal, antecedent, kept=kept, anaphor=pivot, resolved=resolved, body=body)


def _applied(tree: _Tree, items: Sequence[Phrase]) -> Phrase:
    """The head of a focus with its arguments, which it takes from the nearest outwards."""
    step, below = tree
    node = items[step.pivot]
    next_right = sum(1 for _, stop in step.spans if stop <= step.pivot)
    next_left = next_right - 1
    while isinstance(formula := node.formula, Function) and formula.slash != "|":
        if formula.slash == "/":
            index, next_right = next_right, next_right + 1
        else:
            index, next_left = next_left, next_left - 1
        start, stop = step.spans[index]
        argument = _derivation(below[index], items[start:stop], formula.argument)
        node = Application(formula.result, formula.slash, node, argument)
    return node
