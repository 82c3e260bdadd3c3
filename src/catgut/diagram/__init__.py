"""Derivations as networks and as DisCoPy diagrams; Copy; equality; JSON."""
