"""The whole road from text to a value: readings, entailment, similarity, and copying compared."""
