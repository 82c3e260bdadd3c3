"""A direct semantics: words mean any Python values, which the interpreter applies."""

from __future__ import annotations

from collections.abc import Callable

from catgut._limits import bounded_depth
from catgut.diagram.copying import Copying
from catgut.diagram.sentences import formula_of_word, word_node
from catgut.errors import CatgutError, UnknownWordError, suggest
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import interpret
from catgut.grammar.entries import Entry
from catgut.grammar.formulas import Formula, Function, Product, spine
from catgut.grammar.terms import Value, evaluate
from catgut.semantics.functions import takes
from catgut.semantics.sources import Meanings

_MANY = 20
"""More arguments than a function with named parameters would take."""


def direct_value(analysis: Analysis, meanings: Meanings, copying: Copying) -> Value:
    """A derivation's value, with Python's functions for function types and pairs for products."""
    if meanings.space is not None:
        raise CatgutError("a direct semantics takes a mapping from words to values, not a space")

    def meaning(entry: Entry) -> Value:
        value = meanings.given(word_node(entry, ()))
        if value is None:
            near = suggest(entry.word, meanings.names())
            raise UnknownWordError(f"there is no meaning for {entry.word!r}{near}")
        return _checked(value, formula_of_word(entry), entry)

    def word(position: int) -> Value:
        entry = analysis.tokens[position].entry
        if entry.meaning is None or meanings.defines(entry) is not None:
            return meaning(entry)
        return evaluate(entry.meaning, lambda constant: meaning(constant.entry))

    with bounded_depth("the reading"):
        return interpret(analysis.derivation, word, lambda value, _: copying.split(value))


def _checked(value: Value, formula: Formula, entry: Entry) -> Value:
    """A user's value as a curried function, which names the word if it does not fit its type."""
    if isinstance(formula, Product):
        if not isinstance(value, tuple) or len(value) != 2:
            raise _misfit(entry, "a pair", value)
        return _checked(value[0], formula.left, entry), _checked(value[1], formula.right, entry)
    if not isinstance(formula, Function):
        return value
    if not callable(value):
        raise _misfit(entry, "a function", value)
    most = len(spine(formula)[0])
    counts = [count for count in range(1, most + 1) if takes(value, count)]
    if not counts:
        raise _misfit(entry, f"a function of {most} or fewer arguments", value)
    takes_any_number = takes(value, 1) and takes(value, _MANY)  # As ``max`` does.
    count = most if takes_any_number else counts[0]
    return _collecting(value, count, formula, entry, ())


def _collecting(
    function: Callable[..., Value], count: int, formula: Formula, entry: Entry, given: tuple
) -> Value:
    """Take arguments one at a time until the function has its ``count``."""
    if len(given) == count:
        return _checked(function(*given), formula, entry)
    assert isinstance(formula, Function)
    return lambda argument: _collecting(function, count, formula.result, entry, (*given, argument))


def _misfit(entry: Entry, wanted: str, value: Value) -> CatgutError:
    return CatgutError(
        f"{entry.word!r} has the type {entry.type_text}, so its meaning needs {wanted} where it "
        f"has this {type(value).__name__}"
    )
