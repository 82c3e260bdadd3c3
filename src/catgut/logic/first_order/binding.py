"""Connectives under which a pronoun finds an antecedent that is out of its scope.

They follow dynamic predicate logic (Groenendijk and Stokhof 1991). "A mouse" stays available to
what is conjoined with it, and is read as "every mouse" from an if-clause or a restrictor:

    (∃x A) ∧ B  becomes  ∃x (A ∧ B)        (∃x A) → B  becomes  ∀x (A → B)

After another determiner a pronoun stands for all the things that were spoken of (Evans 1980).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from catgut.logic.first_order.printing import show
from catgut.logic.first_order.propositions import (
    TRUE,
    And,
    Binder,
    Counted,
    Equal,
    Exists,
    ForAll,
    Holds,
    Implies,
    Kind,
    Not,
    Predicate,
    Proposition,
    Quantity,
    Term,
    Variable,
    all_of,
    conjuncts,
    exists,
    for_all,
    substitute,
)

SLOT = "_"
"""Where an argument goes in the name of an opaque predicate."""
_DOWNWARD = (Quantity.AT_MOST, Quantity.FEW, Quantity.EXACTLY)


def conjoin(first: Proposition, second: Proposition) -> Proposition:
    """The conjunction of two formulas, in the order in which they were said."""
    for conjunct in conjuncts(second):
        variables, matrix = _opened(first, set(conjunct.free))
        first = exists(variables, all_of([matrix, _of_groups(matrix, conjunct)]))
    return first


def imply(condition: Proposition, consequence: Proposition) -> Proposition:
    """The conditional of two formulas."""
    variables, matrix = _opened(condition, set(consequence.free))
    if matrix == TRUE:
        return for_all(variables, consequence)
    return for_all(variables, Implies((matrix, _of_groups(matrix, consequence))))


def counted(
    quantity: Quantity,
    number: int | None,
    variable: Variable,
    restrictor: Proposition,
    scope: Proposition,
) -> Proposition:
    """So many of the restrictor's things. One witness is enough for a pronoun in the scope."""
    if _opened(restrictor, set(scope.free))[0]:
        scope = conjoin(restrictor, scope)
    return Counted(variable, (restrictor, scope), quantity, number)


def _opened(proposition: Proposition, wanted: set[Variable]) -> tuple[list[Variable], Proposition]:
    """Variables and a matrix whose existential closure is the formula, with ``wanted`` set free.

    Each variable that is found is taken out of ``wanted``, so that its latest binder is the one.
    """
    if not wanted:
        return [], proposition
    if isinstance(proposition, And):
        variables: list[Variable] = []
        matrices: list[Proposition] = []
        for operand in reversed(proposition.operands):
            found, matrix = _opened(operand, wanted)
            variables, matrices = [*found, *variables], [matrix, *matrices]
        return (variables, all_of(matrices)) if variables else ([], proposition)
    is_any = isinstance(proposition, Counted) and proposition.quantity == Quantity.ANY
    is_existential = is_any or isinstance(proposition, Exists)
    if not is_existential or not isinstance(proposition, Binder):
        return [], proposition
    variable, body = proposition.variable, all_of(proposition.bodies)
    is_wanted = variable in wanted
    wanted.discard(variable)
    inner, matrix = _opened(body, wanted)
    if is_wanted:
        return [variable, *inner], matrix
    if not inner:
        return [], proposition
    fresh = Variable()  # An ellipsis may have bound the same variable beside this formula.
    return [fresh, *inner], substitute(matrix, variable, fresh)


def _of_groups(earlier: Proposition, later: Proposition) -> Proposition:
    """The later formula, said of each member of any group that the earlier one counted."""
    if not later.free:
        return later
    for part in reversed(conjuncts(earlier)):
        if isinstance(part, Counted) and part.variable in later.free:
            later = ForAll(part.variable, (imply(all_of(part.bodies), later),))
        elif isinstance(part, ForAll) and part.variable in later.free:
            (body,) = part.bodies
            members = body.operands[0] if isinstance(body, Implies) else TRUE
            later = ForAll(part.variable, (imply(members, later),))
    return later


def settled(proposition: Proposition, is_licensed: bool = False) -> Proposition:
    """A finished formula: "any" has its force, and "is a man" is no longer an equation.

    Args:
        proposition: The formula.
        is_licensed: Whether it is under a negation or the like, where "any" means "some".
    """
    match proposition:
        case Not((operand,)):
            return Not((settled(operand, True),))
        case Implies((condition, consequence)):
            return Implies((settled(condition, True), settled(consequence, is_licensed)))
        case Counted(variable, (restrictor, scope), Quantity.ANY):
            if is_licensed:
                return settled(Exists(variable, (all_of([restrictor, scope]),)), True)
            return settled(ForAll(variable, (imply(restrictor, scope),)))
        case Counted(variable, (restrictor, scope), quantity, number):
            in_scope = is_licensed or quantity in _DOWNWARD
            in_restrictor = in_scope or quantity == Quantity.MOST
            bodies = settled(restrictor, in_restrictor), settled(scope, in_scope)
            return Counted(variable, bodies, quantity, number)
        case Exists(variable, (body,)):
            return _without_equation(variable, settled(body, is_licensed))
        case And(operands):
            return all_of(settled(operand, is_licensed) for operand in operands)
    return proposition.rebuild(lambda part: settled(part, is_licensed))


def _without_equation(variable: Variable, body: Proposition) -> Proposition:
    """∃x (x = t ∧ A) is A with t for x."""
    parts = conjuncts(body)
    for part in parts:
        if isinstance(part, Equal) and (part.left is variable) != (part.right is variable):
            other = part.right if part.left is variable else part.left
            return substitute(all_of(one for one in parts if one is not part), variable, other)
    return Exists(variable, (body,))


def opaque(
    word: str,
    contents: Iterable[Proposition],
    terms: Sequence[Term] = (),
    bound: Term | None = None,
) -> Holds:
    """A word with no logical meaning and all that it governs, as one predicate.

    Nothing follows from such a predicate but itself. Its arguments are ``terms`` and then each
    name and free variable in the contents, so "Ann can fly" is an instance of "every owl can fly".

    Args:
        word: The word.
        contents: What its arguments say.
        terms: Its arguments that are entities.
        bound: A variable of the contents that the word binds.
    """
    arguments = list(terms)

    def slot(term: Term) -> str:
        if term is bound:
            return "·"
        arguments.append(term)
        return SLOT

    finished = [settled(content, True) for content in contents]
    shown = [show(content, outer=slot) for content in finished]
    atoms = [content for content in finished if isinstance(content, Holds)]
    is_of_one = len(set(arguments)) == 1 and len(arguments) == len(terms) + len(atoms)
    if bound is None and atoms == finished and is_of_one and all(one.terms for one in atoms):
        head = " ".join([word, *(atom.predicate.text for atom in atoms)])
        arguments = arguments[:1]
    else:
        head = f"{word}[{'; '.join(shown)}]" if shown else word
    return Holds(Predicate(head, Kind.OPAQUE, len(arguments)), tuple(arguments))
