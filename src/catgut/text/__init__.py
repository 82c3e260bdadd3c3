"""The whole road from text to a value: readings, entailment, similarity, and the two kinds of copying."""
