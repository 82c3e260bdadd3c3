"""A functor from derivations to terms in which each logical word has taken its scope.

What is left of "not", "no", "every", "or" and "if" are the constants of `connectives`. The term
then goes to a network like any other, and the engine cuts that network at each negation.

A verb phrase is negated *without* its subject: "cats do not climb" is ``C(cats, I − climb)``.
Quantifiers take surface scope within their clause.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from catgut._limits import bounded_depth
from catgut.diagram.copying import Copying
from catgut.diagram.sentences import term_network
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import WIRED_ROLES, Entry
from catgut.grammar.formulas import Atom, Formula, Function, Product, spine
from catgut.grammar.terms import Apply, Const, Project, Term, Value, evaluate, quote
from catgut.logic.vocabulary import DOWN, Logic, Operator, logic_of
from catgut.network.graph import Network, Node
from catgut.semantics import connectives
from catgut.semantics.connectives import Connective, Kind, absent, kind_of, meeting, negation
from catgut.semantics.quantifiers import EVERY, NO, QUANTIFIERS, Quantified, Quantifier

_S, _NP = Atom("s"), Atom("np")
_CONNECTIVES = (Operator.OR, Operator.UNLESS, Operator.NOR, Operator.IF)
_LINEAR = {
    **dict.fromkeys((Operator.SOME, Operator.THE, Operator.MANY), "transparent"),
    **dict.fromkeys((Operator.AT_LEAST, Operator.MORE_THAN), "transparent"),
    Operator.AND: "coordinator",
}
"""Words that are only wires, and the role that makes them so."""

_Saturated = Callable[[Sequence[Value]], Term]
"""A word's value, given all its arguments."""


@functools.lru_cache(maxsize=8192)
def takes_scope(entry: Entry) -> bool:
    """Whether a word's meaning in CPM is more than what its role alone would give it."""
    if isinstance(entry, Connective) or entry.meaning is not None or entry.formula is None:
        return False
    logic, (steps, result) = logic_of(entry), spine(entry.formula)
    if logic is None or not isinstance(result, Atom):
        return False
    if logic.operator in _LINEAR:
        return bool(steps) and logic.noun is None and entry.role not in WIRED_ROLES
    if logic.operator in QUANTIFIERS or logic.operator is Operator.ANY:
        return True
    if logic.operator in _CONNECTIVES:
        return len(steps) > 1
    return bool(steps) and DOWN in logic.signs


def has_own_matrix(entry: Entry) -> bool:
    """Whether a word that takes scope, such as "doubt", also brings a matrix as any verb does."""
    logic = logic_of(entry)
    is_content = entry.role not in WIRED_ROLES
    return is_content and logic is not None and logic.operator in _WITH_CONTENT


_WITH_CONTENT = (Operator.OPAQUE, Operator.VERIDICAL)


def scoped_term(analysis: Analysis, plain: Collection[Entry] = (), copies: bool = False) -> Term:
    """The reading as a normal term over its content words and the connectives.

    Args:
        analysis: The reading.
        plain: Words to leave as they are, since the user has given them meanings.
        copies: Whether each act of copying stays in the term, for a linear map to do.
    """
    with bounded_depth("the reading"):
        scoper = _Scoper(analysis, plain, copies)
        term = scoper.term()
        if scoper.met_any:  # "Any" is "some" where it is downward, and "every" elsewhere.
            scoper.universal = {
                place for place, is_upward in _signs(term, True) if is_upward
            } & scoper.met_any
            term = scoper.term()
        return _copies_apart(term) if copies else term


def scoped_network(analysis: Analysis, copying: Copying, plain: Collection[Entry]) -> Network:
    """The network of `scoped_term`, with this copying's map for each act of copying."""

    def image(node: Node) -> Network | Node:
        if not (isinstance(node.entry, Connective) and node.entry.kind is Kind.COPY):
            return node
        count = len(node.ports) // 3
        copy = copying.network(node.entry.wires[:count])
        boundary = copy.boundary[count:] + copy.boundary[:count][::-1]
        return Network(copy.atoms, copy.nodes, boundary, node.ports)

    term = scoped_term(analysis, plain, copies=copying.is_linear)
    with bounded_depth("the reading"):
        return term_network(term, analysis.goal_formula).substitute(image)


class _Scoper:
    """Gives each word its value among terms, in which a noun phrase may be `Quantified`."""

    def __init__(self, analysis: Analysis, plain: Collection[Entry], copies: bool) -> None:
        self.analysis, self.plain, self.copies = analysis, plain, copies
        self.numbers = itertools.count()
        self.met_any: set[str] = set()
        self.universal: set[str] = set()
        """Each "any" is known by the name of the wire that is left in its place."""

    def term(self) -> Term:
        return quote(interpret(self.analysis.derivation, self.word, self.copy))

    def word(self, position: int) -> Value:
        entry = self.analysis.tokens[position].entry
        if entry.meaning is None:
            return self.constant(self.analysis.constant(position))
        return evaluate(entry.meaning, self.constant)

    def copy(self, value: Value, formula: Formula) -> tuple[Value, Value]:
        if isinstance(value, Quantified):  # A bound pronoun adds no restriction of its own.
            return value, absent(formula)
        if not self.copies:
            return value, value
        pair = Apply(connectives.copier(formula, f"Δ{next(self.numbers)}"), quote(value))
        kept, sent = (_ordinary(Project(index, pair), formula, "verb") for index in (0, 1))
        return kept, sent

    def constant(self, word: Const) -> Value:
        entry: Entry = word.entry
        logic = logic_of(entry) if takes_scope(entry) and entry not in self.plain else None
        formula = entry.formula
        assert formula is not None
        if logic is None:
            return _ordinary(word, formula, entry.role)
        if logic.operator in _LINEAR:
            role = _LINEAR[logic.operator]
            return _ordinary(_wired(entry, role), formula, role)
        if logic.operator in QUANTIFIERS:
            return _determiner(word, logic, QUANTIFIERS[logic.operator])
        if logic.operator is Operator.ANY:
            name = f"any{word.position}"
            self.met_any.add(name)
            return _determiner(word, logic, EVERY if name in self.universal else None, name)
        if logic.operator is Operator.NOT or logic.operator in _CONNECTIVES:
            return _connective(entry, logic.operator)
        return _downward(word if has_own_matrix(entry) else _wired(entry), logic)


def _wired(entry: Entry, role: str = "transparent") -> Const:
    """The word as nothing but wires."""
    role = entry.role if entry.role in WIRED_ROLES else role
    return Const(entry.constant, replace(entry, role=role, lemma=entry.word))


def _curried(count: int, saturated: _Saturated, given: tuple[Value, ...] = ()) -> Value:
    if len(given) == count:
        return saturated(given)
    return lambda argument: _curried(count, saturated, (*given, argument))


def _applied(function: Value, arguments: Sequence[Value]) -> Term:
    return quote(functools.reduce(lambda partial, value: partial(value), arguments, function))


def _nothing(formula: Formula) -> Value:
    """No value, at any type."""
    if isinstance(formula, Function):
        return lambda _: _nothing(formula.result)
    if isinstance(formula, Product):
        return _nothing(formula.left), _nothing(formula.right)
    return absent(formula)


def _bare(value: Value, formula: Formula) -> Term:
    """A phrase's own matrix: what it gives when its arguments are absent."""
    return _applied(value, [_nothing(step.argument) for step in spine(formula)[0]])


def _ordinary(word: Term, formula: Formula, role: str) -> Value:
    """A word that is not logical. It is where a quantified argument takes its scope."""
    steps, result = spine(formula)
    if not isinstance(result, Atom):
        return word
    scoping = _Scoping(steps, result, role, functools.partial(_applied, word))
    return _curried(len(steps), scoping.of)


class _Scoping:
    """Lets a word's quantified arguments take scope over it: the subject, and then left to right.

    The *outer* argument is the subject, or the phrase that the word modifies. It stays outside the
    scope of the others.
    """

    def __init__(
        self, steps: Sequence[Function], result: Formula, role: str, saturated: _Saturated
    ) -> None:
        self.steps, self.result, self.role, self.saturated = steps, result, role, saturated
        self.outer: int | None = None
        last = steps[-1].argument if steps else None
        if role == "possessive" and steps and isinstance(steps[0].argument, Atom):
            self.outer = 0
        elif result == _S and role == "verb":
            lefts = [at for at, step in enumerate(steps) if step.slash != "/"]
            self.outer = lefts[-1] if lefts else None
        elif isinstance(last, Atom) and last != _S and role != "verb":
            self.outer = len(steps) - 1

    def of(self, arguments: Sequence[Value]) -> Term:
        places = [at for at, value in enumerate(arguments) if isinstance(value, Quantified)]
        if not places:
            return self.saturated(arguments)
        if self.role == "coordinator" and self.result != _S:
            return _coordinated(arguments, self.saturated)
        place = self.outer if self.outer in places else places[0]
        phrase: Quantified = arguments[place]
        given = list(arguments)

        def scope(noun: Term) -> Term:
            return self.of([*given[:place], noun, *given[place + 1 :]])

        if place == self.outer and self.result != _S:  # As in "no cat in the house".
            return Quantified(phrase.quantifier, scope(phrase.noun), self.result)
        if place == self.outer:
            return phrase.over(scope, "subject", self.result)
        role = "preposition" if self.role == "preposition" else "object"
        if self.outer is None:
            return phrase.over(scope, role, self.result)
        formula = self.steps[self.outer].argument
        given[self.outer] = _nothing(formula)
        clause = phrase.over(scope, role, self.result)
        return _met([self.steps[self.outer]], [arguments[self.outer]], clause, self.result)


def _coordinated(phrases: Sequence[Value], joined: _Saturated) -> Term:
    """Noun phrases with one quantifier share it. Others each stand for their own term."""
    first = phrases[0]
    if all(isinstance(one, Quantified) and one.quantifier == first.quantifier for one in phrases):
        return Quantified(first.quantifier, joined([one.noun for one in phrases]), first.atom)
    return joined(phrases)


def _met(
    steps: Sequence[Function], arguments: Sequence[Value], predicate: Term, result: Formula
) -> Term:
    """A predicate's matrix, once it has met the arguments that were kept from it."""
    for step, argument in zip(steps, arguments):
        atom = spine(step.argument)[1]
        if not isinstance(atom, Atom):
            continue
        role = "adjective"
        if result == _S:
            role = "adverb" if atom == _S else "object" if step.slash == "/" else "subject"
        predicate = meeting(role, _bare(argument, step.argument), atom, predicate, result)
    return predicate


def _connective(entry: Entry, operator: Operator) -> Value:
    """ "Not" on its first argument, or a connective on its first two. Any others meet the result."""
    assert entry.formula is not None
    steps, result = spine(entry.formula)
    count = 1 if operator is Operator.NOT else 2

    def combined(operands: Sequence[Value]) -> Term:
        if operator is Operator.NOT:
            return negation(_bare(operands[0], steps[0].argument), result)
        first, second = (_bare(value, step.argument) for value, step in zip(operands, steps))
        if operator is Operator.IF:
            exception = connectives.conjunction(first, negation(second, result), result)
            return negation(exception, result)
        either = connectives.disjunction(first, second, result)
        return negation(either, result) if operator is Operator.NOR else either

    def saturated(arguments: Sequence[Value]) -> Term:
        operands = arguments[:count]
        if len(steps) == count and steps[0].argument == result == _NP:
            return _on_noun_phrases(operator, operands, combined)
        predicate = combined(operands)
        scoping = _Scoping(
            steps[count:], result, "verb", lambda rest: _met(steps[count:], rest, predicate, result)
        )
        return scoping.of(arguments[count:])

    return _curried(len(steps), saturated)


def _on_noun_phrases(operator: Operator, phrases: Sequence[Term], combined: _Saturated) -> Term:
    """ "Not every cat" and "neither cats nor dogs" negate the clause that they are in."""
    first = phrases[0]
    if operator is Operator.NOT and isinstance(first, Quantified):
        return Quantified(first.quantifier.negated(), first.noun, _NP)
    if operator is Operator.NOT:
        return Quantified(NO, first, _NP)
    if operator is Operator.NOR:
        return Quantified(NO, connectives.disjunction(first, phrases[1], _NP), _NP)
    return _coordinated(phrases, combined)


def _determiner(word: Const, logic: Logic, quantifier: Quantifier | None, name: str = "") -> Value:
    r"""A quantifier of type ``np/n``, ``np/np`` or ``np``, or raised as in ``(s/(np\s))/n``.

    With no ``quantifier`` it is "some", and leaves a wire of this ``name`` in its place.
    """
    entry: Entry = word.entry
    assert entry.formula is not None
    steps, result = spine(entry.formula)
    is_raised = result == _S and bool(steps)
    own_steps = steps[:-1] if is_raised else steps
    atom = _NP if is_raised else result

    def noun_of(arguments: Sequence[Value]) -> Term:
        noun = absent(atom)
        if logic.noun not in (None, "thing"):
            own = replace(entry, type=atom, refined=None, role="noun", lemma=logic.noun)
            noun = Const(word.name, own, word.position if own == entry else None)
        if len(own_steps) == 1 and kind_of(noun) is Kind.ABSENT:
            (argument,) = arguments
            is_quantified = isinstance(argument, Quantified)
            return argument.noun if is_quantified else _bare(argument, own_steps[0].argument)
        for step, argument in zip(own_steps, arguments):
            noun = meeting("adjective", noun, atom, _bare(argument, step.argument), atom)
        return noun

    def saturated(arguments: Sequence[Value]) -> Term:
        phrase = noun_of(arguments[: len(own_steps)])
        if quantifier is not None:
            phrase = Quantified(quantifier, phrase, atom)
        else:
            wire = Entry(entry.word, Function("/", atom, atom), role="transparent")
            phrase = Apply(Const(name, wire), phrase)
        if not is_raised:
            return phrase

        def scope(noun: Term) -> Term:
            if isinstance(steps[-1].argument, Function):
                return _applied(arguments[-1], [noun])
            return meeting("adverb", noun, atom, quote(arguments[-1]), result)

        is_quantified = isinstance(phrase, Quantified)
        return phrase.over(scope, "subject", result) if is_quantified else scope(phrase)  # type: ignore[attr-defined]

    return _curried(len(steps), saturated)


def _downward(word: Const, logic: Logic) -> Value:
    """A word such as "doubt" or "without" meets the negation of its downward arguments."""
    entry: Entry = word.entry
    assert entry.formula is not None
    steps, _ = spine(entry.formula)
    ordinary = _ordinary(word, entry.formula, entry.role)
    signs = dict(enumerate(logic.signs))
    if entry.role == "verb" and len(logic.signs) == 1:  # That is the sign of its complement.
        clauses = [at for at, step in enumerate(steps) if spine(step.argument)[1] == _S]
        signs = {clauses[0] if clauses else 0: logic.signs[0]}

    def saturated(arguments: Sequence[Value]) -> Term:
        given = [
            _negated(value, step.argument) if signs.get(at) == DOWN else value
            for at, (step, value) in enumerate(zip(steps, arguments))
        ]
        return _applied(ordinary, given)

    return _curried(len(steps), saturated)


def _negated(value: Value, formula: Formula) -> Value:
    """The negation of a phrase of any type."""
    steps, result = spine(formula)
    if not isinstance(result, Atom):
        return value
    predicate = negation(_bare(value, formula), result)
    return _curried(len(steps), lambda arguments: _met(steps, arguments, predicate, result))


def _signs(term: Term, is_upward: bool) -> Iterator[tuple[str, bool]]:
    """Each constant's name, and whether an even number of negations is above it."""
    waiting = [(term, is_upward)]
    while waiting:
        term, is_upward = waiting.pop()
        if isinstance(term, Const):
            yield term.name, is_upward
        flips = kind_of(term) is Kind.NOT
        waiting += [(part, is_upward != flips) for part in term.parts]


def _copies_apart(whole: Term) -> Term:
    """Let two copies stay entangled only where no negation parts them.

    ``I − ρ`` is affine, but its linear extension to half of an entangled pair is not positive. So a
    copy under a negation of its own is the copying map's *marginal*: the other copy is deleted.
    """
    numbers = itertools.count(1)
    pairs: dict[tuple[str, int], Term] = {}

    def walk(term: Term, region: int) -> Term:
        kind = kind_of(term) if isinstance(term, Apply) else None
        if kind is Kind.COPY and isinstance(copier := term.parts[0], Const):
            if (copier.name, region) not in pairs:
                renamed = Const(f"{copier.name}.{region}", copier.entry)
                pairs[copier.name, region] = Apply(renamed, walk(term.parts[1], region))
            return pairs[copier.name, region]
        if not term.parts:
            return term
        inner = next(numbers) if kind in (Kind.NOT, Kind.MEAN) else region
        return term.rebuild([walk(part, inner) for part in term.parts])

    return walk(whole, 0)
