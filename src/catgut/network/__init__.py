"""Wires as shared indices: plan, price and run a contraction, batched."""
