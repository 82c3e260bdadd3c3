"""Parse a sentence, draw its diagram, and evaluate it in tensors and in CPM."""

import numpy as np

import catgut

(reading,) = catgut.parse("cats chase mice that squeak", grammar="pregroup", limit=1)
catgut.draw(reading, "sentence.svg")

# One axis a wire. The relative pronoun needs no array: it is wired with spiders.
rng = np.random.default_rng(0)
shapes = {"cats": 4, "chase": (4, 2, 4), "mice": 4, "squeak": (4, 2)}
arrays = {word: rng.random(shape) for word, shape in shapes.items()}
run = catgut.compile(reading.diagram)
print(run.plan(arrays))
print("tensor value:", run(arrays))

# In CPM each word is a density matrix from the bundled pack, and a rule lifts the verbs.
matrix = catgut.evaluate(
    reading.diagram, catgut.WordSpace(), semantics="cpm", rule="traced-addition"
)
catgut.draw(matrix, "matrix.png")
print("density matrix:", matrix.shape, "with trace", matrix.trace().round(3))
