"""What sentences say: the logical words, truth in a world, polarity and proofs."""
