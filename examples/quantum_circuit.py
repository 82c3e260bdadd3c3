"""A functor from LCC diagrams to DisCoPy's quantum circuits, with a qubit for each wire.

A word prepares a state, evaluation is a Bell effect, and `Copy` is a CNOT onto a fresh qubit. That
copies the basis states and nothing else, so the circuit has the value of Frobenius copying.
"""

import numpy as np
from discopy.cat import Category
from discopy.quantum import CX, Circuit, Ket, Ry, qubit
from discopy.quantum.circuit import Ty

import catgut

lexicon = catgut.Lexicon.parse(
    r"""
    alice : np
    admires : (np\s)/np
    herself : np|np = \x. x
    """
)
(reading,) = catgut.parse("alice admires herself", lexicon=lexicon)


def prepare(*angles):
    """A rotation of each qubit, and then a chain of CNOTs."""
    state = Ket(*[0] * len(angles)) >> Circuit.id().tensor(*map(Ry, angles))
    for left in range(len(angles) - 1):
        state >>= qubit**left @ CX @ qubit ** (len(angles) - left - 2)
    return state


words = {"alice": prepare(0.2), "admires": prepare(0.1, 0.3, 0.15)}
identity = Circuit.caps(qubit, qubit)  # "herself" passes its antecedent on.
to_circuits = catgut.LCCFunctor(
    lambda atom: qubit, lambda word: words.get(word.name, identity), cod=Category(Ty, Circuit)
)

circuit = to_circuits(reading.diagram)
amplitudes = circuit.eval().array
print(f"{len(circuit.boxes)} gates give the amplitudes {amplitudes.real.round(4)}")

states = {word: state.eval().array for word, state in words.items()}
assert np.allclose(amplitudes, catgut.evaluate(reading, states, copy="frobenius"))
assert np.allclose(amplitudes, catgut.evaluate(circuit))  # catgut contracts a pure circuit too.
