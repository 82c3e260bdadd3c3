"""Write a DisCoPy functor of your own, and compose it with catgut's.

This one lifts each word's vector to its type by spiders, so a sentence is its words' product.
"""

import numpy as np
from discopy import frobenius
from discopy.grammar import pregroup

import catgut

space = frobenius.Ty("space")


def lift(word):
    return frobenius.Box(word.name, frobenius.Ty(), space) >> frobenius.Spider(
        1, len(word.cod), space
    )


by_spiders = frobenius.Functor(lambda _: space, lift, dom=pregroup.Category())

words = {
    "alice": np.array([1.0, 2.0]),
    "bob": np.array([3.0, 1.0]),
    "drinks": np.array([2.0, 5.0]),
    "and": np.ones(2),
}
to_tensors = catgut.TensorFunctor({space: 2}, words)
(reading,) = catgut.parse("Alice drinks and Bob does too")

frobenius_value = (catgut.FrobeniusCopying() >> by_spiders >> to_tensors)(reading.diagram).array
cartesian_value = (by_spiders >> to_tensors)(reading.resolved).array
print("Frobenius copying uses the verb once: ", frobenius_value)
print("Cartesian copying uses the verb twice:", cartesian_value)
assert np.allclose(frobenius_value * words["drinks"], cartesian_value)
