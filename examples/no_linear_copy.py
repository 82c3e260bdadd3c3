"""No linear map copies every vector.

A spider copies the basis vectors, and that fixes all that it does.
"""

import numpy as np
from discopy.frobenius import Box, Spider, Ty

import catgut

x = Ty("x")
v = Box("v", Ty(), x)
frobenius, cartesian = catgut.compile(v >> Spider(1, 2, x)), catgut.compile(v @ v)

a, b = np.eye(2)
for name, vector in {"a": a, "b": b, "a + b": a + b}.items():
    spider, copy = frobenius({"v": vector}), cartesian({"v": vector})
    verdict = "agree" if (spider == copy).all() else "differ"
    print(f"{name:6} spider {spider.tolist()}  copy {copy.tolist()}  {verdict}")

# A linear map that copies a and b sends a + b to a⊗a + b⊗b. A copy of a + b also has a⊗b + b⊗a.
missing = cartesian({"v": a + b}) - (cartesian({"v": a}) + cartesian({"v": b}))
assert (missing == np.outer(a, b) + np.outer(b, a)).all()

# So the two kinds of copying agree on a sentence when the copied word is a basis vector.
(reading,) = catgut.parse("Alice loves herself")
loves = np.random.default_rng(0).random((2, 3, 2))
for name, alice in {"a basis vector": a, "a + b": a + b}.items():
    values = [
        catgut.evaluate(reading, {"alice": alice, "loves": loves}, copy=c)
        for c in ("frobenius", "cartesian")
    ]
    verdict = "agree" if np.allclose(*values) else "differ"
    print(f"Alice as {name}: the sentence's two values {verdict}")
