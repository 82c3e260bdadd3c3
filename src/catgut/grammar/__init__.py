"""Types, lexicons, lambda terms, the pregroup parser and the LCC prover."""
