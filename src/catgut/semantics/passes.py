"""The two passes that take a network of words to CPM: lifting, and doubling.

They work on networks and need no DisCoPy. `catgut.Lift` and `catgut.Double` are these same passes,
with a diagram read in before and written out after.
"""

from __future__ import annotations

import enum
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from catgut.compr.base import Rule
from catgut.grammar.entries import WIRED_ROLES
from catgut.grammar.formulas import Function
from catgut.network.graph import Network, Node, doubled
from catgut.semantics.compression import RuleChoice
from catgut.semantics.wiring import Call, Wirer


class Given(enum.Enum):
    """What a box is given as its meaning."""

    NOTHING = "it is wired by its role"
    CONNECTIVE = "nothing, for it is a constant such as negation"
    DATA = "the data that it carries"
    TENSOR = "an array with an axis for each of its wires"
    OWN = "one vector or density matrix, which is lifted to its type"
    STATE = "a Channel with no inputs: a density matrix on all its wires"
    CHANNEL = "a Channel from its inputs to its outputs"
    FUNCTION = "a function of the values of its arguments"


@dataclass(frozen=True)
class LiftPass:
    """Each word becomes a box on one wire and the Kraus diagrams of its rules, or only spiders.

    With no ``choice`` of rules, a spider lifts each word.
    """

    choice: RuleChoice | None

    def apply(
        self,
        network: Network,
        m: int,
        given: Mapping[Hashable, Given] | None = None,
        sizes: Mapping[Hashable, int] | None = None,
    ) -> Network:
        """Lift at dimension m. Unless ``given`` says what each box has, its role decides.

        ``sizes`` has each word's own dimension, by its key, if the rules let them differ.
        """
        if sizes:
            nouns = (node.key for node in network.boxes() if len(node.ports) == 1)
            m = next((sizes[key] for key in nouns if key in sizes), m)
        directed = given is not None and self.has_functions(given, m)
        wirer = Wirer(self.choice, m, directed, sizes)

        def image(node: Node) -> Network | Node:
            if given is None:
                return by_role(node)
            return _as_given(wirer, node, given[node.key]) if node.key in given else node

        def by_role(node: Node) -> Network | Node:
            if node.entry is None or node.mixed or len(node.ports) == 1:
                return node
            is_wired = node.entry.role in WIRED_ROLES and node.data is None
            return wirer.wired(node) if is_wired else wirer.lifted(node)

        return network.substitute(image)

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules that were asked for."""
        return list(self.choice.named.values()) if self.choice else []

    @cached_property
    def has_types(self) -> bool:
        """Whether some rule lets words differ in size."""
        return any(rule.has_types for rule in self.rules)

    def has_functions(self, given: Mapping[Hashable, Given], m: int) -> bool:
        """Whether some meaning or rule is a function. An m of 0 says that no word is lifted."""
        if Given.FUNCTION in given.values() or Given.CONNECTIVE in given.values():
            return True
        return m > 0 and not all(rule.has_network for rule in self.rules)


def _as_given(wirer: Wirer, node: Node, given: Given) -> Network | Node:
    if given is Given.DATA:
        return node
    if node.data is not None:
        node = node.but(data=None)
    if given is Given.TENSOR:
        return node
    if given in (Given.NOTHING, Given.CONNECTIVE):
        return wirer.wired(node)
    if given is Given.OWN:
        return node if len(node.ports) == 1 else wirer.lifted(node)
    if given is Given.FUNCTION:
        return wirer.called(node) if node.entry is not None else node.but(key=Call(node.key))
    axes = list(range(len(node.ports)))
    if given is Given.CHANNEL and not node.inputs:  # A word's inputs are its adjoint wires.
        axes.sort(key=lambda axis: node.ports[axis][1] % 2 == 0)
    wires, ports = (tuple(side[axis] for axis in axes) for side in (node.wires, node.ports))
    return node.but(wires=wires, ports=ports, mixed=True)


@dataclass(frozen=True)
class DoublePass:
    """Each wire becomes a ket and a bra.

    A word is a state of CPM already, so it becomes one box on both. Any other box is a linear map,
    and gets its conjugate beside it.
    """

    def apply(self, network: Network) -> Network:
        """The doubled network, with each bra on the right of its ket."""
        return doubled(network, is_mixed=_is_word)


def _is_word(node: Node) -> bool:
    """A state of several wires that is no function of arguments is a pure state."""
    entry = node.entry
    return entry is not None and (len(node.ports) == 1 or isinstance(entry.formula, Function))
