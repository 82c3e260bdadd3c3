"""A sentence with SymPy's symbols for entries, so that its value is a formula. It needs sympy."""

import sympy

import catgut

alice, bob = sympy.symarray("a", 2), sympy.symarray("b", 2)
words = {"alice": alice, "bob": bob, "drinks": sympy.symarray("d", (2, 1))}
reading = catgut.parse("Alice drinks and Bob does too")[0]

for copy in ("cartesian", "frobenius"):
    (value,) = catgut.evaluate(reading, words, copy=copy)
    degree = sympy.Poly(value, *words["drinks"].flat).total_degree()
    print(f"{copy}: {value}, of degree {degree} in the verb")
    assert degree == (2 if copy == "cartesian" else 1)

# Rules are exact too: Traced noun divides by m as a fraction.
p, q = sympy.symbols("p q", positive=True)
matrices = {"cats": sympy.diag(p, q, 0), "climb": sympy.eye(3)}
sentence = catgut.parse("cats climb")[0]
value = catgut.evaluate(sentence, matrices, semantics="cpm", rule="traced-noun")
print("traced-noun:", sympy.Matrix(value))
assert sympy.expand(value[0, 0]) == (p + q) / 3
