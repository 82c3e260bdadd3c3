r"""A reading as a CCG tree.

CCG cannot copy, so an anaphor is a plain word there. Nor has it hypotheses: in "that the cat
chases _", the gap is passed up by raising "the cat" to ``S/(S\NP)`` and composing it with "chases".
"""

from __future__ import annotations

from collections.abc import Sequence

from catgut._limits import bounded_depth
from catgut.errors import ParseError, excerpt
from catgut.grammar.analysis import Analysis
from catgut.grammar.derivations import Abstraction, Application, Lexical, Phrase, Tangle, Variable
from catgut.grammar.links import children, without_links
from catgut.interop._categories import to_category
from catgut.interop._names import CCGTree, CCGType, lambeq_module

_OTHER_SLASH = {"/": "\\", "\\": "/"}
# The first letter of the name of a rule whose function has this slash: forward, or backward.
_DIRECTION = {"/": "F", "\\": "B"}


def ccg_tree(analysis: Analysis, spellings: Sequence[Sequence[str]] | None = None) -> CCGTree:
    """The ``lambeq.CCGTree`` whose diagram is the reading's, with its anaphors unresolved.

    Args:
        analysis: The reading.
        spellings: For each word, the leaves that stand for it. Of several, each but the last
            modifies the rest. By default a word is one leaf, spelled as in the reading's diagram.

    Raises:
        ParseError: If the reading needs more than application, raising and composition.
    """
    writer = TreeWriter(analysis.text, spellings or [[entry.word] for _, entry in analysis.tokens])
    if isinstance(analysis.derivation, Tangle):
        raise writer.refusal()
    with bounded_depth("the reading"):
        return writer.tree(without_links(analysis.derivation)[0])


class TreeWriter:
    """Writes the phrases of one text, given the leaves that stand for each of its words."""

    def __init__(self, text: str, words: Sequence[Sequence[str]]) -> None:
        self.text, self.words = text, words

    def refusal(self) -> ParseError:
        """The error for a reading that CCG cannot derive."""
        return ParseError(f"the reading of {excerpt(self.text)} has no CCG tree")

    def tree(self, node: Phrase) -> CCGTree:
        """The tree of a phrase that has no gap."""
        if isinstance(node, Lexical):
            return _leaves(self.words[node.position], to_category(node.formula))
        if isinstance(node, Application):
            function, argument = self.tree(node.function), self.tree(node.argument)
            return _combined("A", function, argument, to_category(node.formula))
        if isinstance(node, Abstraction):
            return self.lacking(node.body, node.variable, node.formula.slash)
        raise self.refusal()

    def lacking(self, node: Phrase, gap: Variable, slash: str) -> CCGTree:
        """The tree of a phrase as a function of its gap, which is at the slash's edge."""
        if not isinstance(node, Application):
            raise self.refusal()
        result = to_category(node.formula)
        left, right = children(node)
        whole, with_gap = (left, right) if slash == "/" else (right, left)
        function = self.tree(whole)
        if whole is node.argument:
            function = _raised(function, result, slash)
        if with_gap is gap:
            return function
        rest = self.lacking(with_gap, gap, slash)
        return _combined("C", function, rest, result.slash(slash, to_category(gap.formula)))


def _leaves(words: Sequence[str], category: CCGType) -> CCGTree:
    def leaf(word: str, own: CCGType) -> CCGTree:
        return lambeq_module().CCGTree(word, rule="L", biclosed_type=own)

    tree = leaf(words[-1], category)
    for word in reversed(words[:-1]):
        tree = _combined("A", leaf(word, category.slash("/", category)), tree, category)
    return tree


def _combined(rule: str, function: CCGTree, other: CCGTree, category: CCGType) -> CCGTree:
    """Application (``A``) or composition (``C``), in the direction of the function's slash."""
    slash = function.biclosed_type.direction
    parts = [function, other] if slash == "/" else [other, function]
    return lambeq_module().CCGTree(
        rule=_DIRECTION[slash] + rule, biclosed_type=category, children=parts
    )


def _raised(argument: CCGTree, result: CCGType, slash: str) -> CCGTree:
    """An argument as a function of the function that would take it."""
    category = result.slash(slash, result.slash(_OTHER_SLASH[slash], argument.biclosed_type))
    return lambeq_module().CCGTree(
        rule=_DIRECTION[slash] + "TR", biclosed_type=category, children=[argument]
    )
